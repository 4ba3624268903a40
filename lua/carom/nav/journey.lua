-- A journey is the list of waypoints between two nodes, with the detours that open the gates on the way.
local carom = require("carom")
local core = require("carom.core")
local costs = require("carom.nav.costs")
local gates = require("carom.nav.gates")
local navigator = require("carom.nav.navigator")
local state_of = require("carom.entity.class").state_of
local traps = require("carom.nav.traps")
local waypoints = require("carom.nav.waypoints")

-- The most searches for one path. Past that, the gates that are left count as closed.
local MOST_SEARCHES = 48

-- In spacings: the detour that is worth making round a gate whose openers are out of reach.
local SHUT = 2000

local NONE = {}

---@return number? cost
---@return integer[] crossed The ids of the gates on the way.
local function search(trip, start, goal)
  local cost, crossed = core.nav_search(trip.own.handle, start, goal)
  trip.searches = trip.searches + 1
  return cost, crossed or NONE
end

local function is_out_of_the_way(gate)
  if gate.is_called then
    return not gate.source.locked
  end
  return gates.stays_open(gate.source) or gate.is_train and gate.source.position ~= gate.parked
end

local function closed_gate(trip, crossed)
  for _, id in ipairs(crossed) do
    local gate = trip.own.gates[id]
    if gate and not trip.passed[gate] and not is_out_of_the_way(gate) then
      return gate
    end
  end
end

local function add_approaches(own, found, opener)
  local list = core.nav_approaches(own.handle, own.world[1], state_of(opener)._slot, gates.is_trodden(opener))
  for at = 1, #list, 4 do
    found[#found + 1] =
      { node = list[at], toward = carom.vec3(list[at + 1], list[at + 2], list[at + 3]), entity = opener }
  end
end

---Some places from which to touch each of a gate's openers.
local function approaches_of(own, gate)
  if not gate.approaches then
    local found = {}
    for _, opener in ipairs(gate.openers) do
      if opener.valid then
        add_approaches(own, found, opener)
      end
    end
    gate.approaches = found
  end
  return gate.approaches
end

local function crosses(crossed, gate)
  for _, id in ipairs(crossed) do
    if id == gate.source.id then
      return true
    end
  end
  return false
end

---A counter takes each of its openers once.
local function is_fresh(trip, gate, opener)
  if gate.openers.counters[opener] then
    return not (trip.touches and trip.touches[opener] or gates.stays_open(opener))
  end
  return opener.valid
end

---Notes a touch, and gives whether it is the last that the gate needs.
local function completes(trip, gate, opener)
  local counter = gate.openers.counters[opener]
  if not counter then
    return true
  end
  trip.touches = trip.touches or {}
  trip.touches[opener], trip.touches[counter] = 1, (trip.touches[counter] or 0) + 1
  return trip.touches[counter] >= counter.count
end

---The opener that is nearest on this side of the gate, and from which the goal can still be reached.
local function best_approach(trip, start, goal, gate)
  local best, least, settled = nil, math.huge, {}
  for _, approach in ipairs(approaches_of(trip.own, gate)) do
    if
      is_fresh(trip, gate, approach.entity)
      and not settled[approach.entity]
      and trip.searches < MOST_SEARCHES
    then
      local there, crossed = search(trip, start, approach.node)
      local onward = there and not crosses(crossed, gate) and search(trip, approach.node, goal)
      settled[approach.entity] = onward and true
      if onward and there + onward < least then
        best, least = approach, there + onward
      end
    end
  end
  return best
end

local function list_closed(trip, crossed)
  for _, id in ipairs(crossed) do
    local gate = trip.own.gates[id]
    if trip.passed[gate] == "shut" then
      trip.passed[gate], trip.path.closed[#trip.path.closed + 1] = "listed", gate.source
    end
  end
end

---Makes a gate dear for the rest of the trip.
local function shun(trip, gate, toll)
  trip.shunned = trip.shunned or {}
  trip.shunned[#trip.shunned + 1] = gate.source.id
  core.nav_set_toll(trip.own.handle, gate.source.id, toll)
end

local function relent(trip)
  for _, id in ipairs(trip.shunned or NONE) do
    core.nav_set_toll(trip.own.handle, id, trip.own.closed[id] and math.huge or 0)
  end
end

---The trapdoors that an opener opens, as a set; nil if there are none.
local function hatches_of(own, opener)
  local found
  for _, gate in pairs(own.gates) do
    for _, each in ipairs(gate.is_hatch and gate.openers or NONE) do
      if each == opener then
        found = found or {}
        found[gate.source] = true
      end
    end
  end
  return found
end

---Whether the way on from an opener would be over a trapdoor that it has just opened.
local function takes_floor_away(trip, approach, goal)
  local own = trip.own
  local hatches = hatches_of(own, approach.entity)
  if not hatches then
    return false
  end
  local onward, down = waypoints.new_path(approach.toward), own.world.up_vector * (-2 * own.world.skin)
  search(trip, approach.node, goal)
  waypoints.append_route(own, onward, goal)
  for _, point in ipairs(onward) do
    local floor = own.world:trace(point, point + down, own.settings.shape, "solid").entity
    if floor and hatches[gates.first_leaf(floor)] then
      return true
    end
  end
  return false
end

local go_through

local function travel(trip, start, goal)
  local cost, crossed = search(trip, start, goal)
  return cost ~= nil and go_through(trip, start, goal, crossed)
end

---Takes the way that the latest search has found. A gate that cannot be opened is gone round if there is any way round.
function go_through(trip, start, goal, crossed)
  local gate = closed_gate(trip, crossed)
  if not gate then
    list_closed(trip, crossed)
    waypoints.append_route(trip.own, trip.path, goal)
    return true
  end
  trip.passed[gate] = "shut"
  local approach = best_approach(trip, start, goal, gate)
  approach = approach and not takes_floor_away(trip, approach, goal) and approach or nil
  if approach then
    travel(trip, start, approach.node)
    waypoints.append(trip.path, approach.toward, "touch", approach.entity)
    waypoints.append(trip.path, navigator.position(trip.own, approach.node), "walk")
    trip.passed[gate] = completes(trip, gate, approach.entity) and "open" or nil
  elseif #gate.openers > 0 then
    shun(trip, gate, SHUT * trip.own.settings.spacing)
  end
  return travel(trip, approach and approach.node or start, goal)
end

local function plan(own, start, goal)
  local cost, crossed = core.nav_search(own.handle, start, goal)
  if not crossed then
    return cost and waypoints.append_route(own, nil, goal, start)
  end
  local path = waypoints.new_path(navigator.position(own, start))
  local trip = { own = own, path = path, passed = {}, searches = 1 }
  local found = go_through(trip, start, goal, crossed)
  relent(trip)
  return found and path or nil
end

---A path that keeps out of some areas, and is not caught by the trap. `barred` gets the areas if there is one.
local function plan_round(own, start, goal, trap, shunned, barred)
  for _, list in ipairs({ barred, shunned }) do
    for _, area in ipairs(list) do
      costs.bar(own, area)
    end
  end
  local path = plan(own, start, goal)
  for _, list in ipairs({ barred, shunned }) do
    for _, area in ipairs(list) do
      costs.restore(own, area)
    end
  end
  if not path or #path.closed > 0 or traps.catches(trap, path) then
    return nil
  end
  for _, area in ipairs(shunned) do
    barred[#barred + 1] = area
  end
  return path
end

---Goes round where each trap will be, or else round what springs it. Failing both, it counts as a closed door.
local function evade(own, start, goal, path, trap)
  local known, barred = {}, {}
  while trap do
    local other = plan_round(own, start, goal, trap, { trap.shut }, barred)
      or plan_round(own, start, goal, trap, trap.springs, barred)
    path, known[trap] = other or path, true
    trap = traps.first(own, path, known)
  end
  for _, each in ipairs(own.traps) do
    path.closed[#path.closed + 1] = known[each] and traps.catches(each, path) and each.mover or nil
  end
  return path
end

local journey = {}

---@param own carom.Navigator
---@param start integer
---@param goal integer
---@return carom.Path? # Its `closed` lists the gates that it crosses without opening them, and the traps that catch it.
function journey.between(own, start, goal)
  local path = plan(own, start, goal)
  local trap = path and traps.first(own, path)
  return trap and evade(own, start, goal, path, trap) or path
end

-- How many nodes are tried for one that is behind no shut gate.
local MOST_TRIES = 16

---Chooses among the nodes that a walker can get to, and gives the path there. A choice that turns out to lie
---behind a gate that stays shut is made again, without what is behind that gate.
---@param own carom.Navigator
---@param start integer
---@param range number The most that a path may cost.
---@param choose fun(count: integer): integer Gives a node, of the `count` that the latest search has visited.
---@param through_closed? boolean
---@return carom.Path?
function journey.to_chosen(own, start, range, choose, through_closed)
  local barred = { own = own, shunned = {} }
  for _ = 1, MOST_TRIES do
    for _, id in ipairs(barred.shunned) do
      core.nav_set_toll(own.handle, id, math.huge)
    end
    local count = core.nav_flood(own.handle, { start }, range)
    relent(barred)
    local path = journey.between(own, start, choose(count))
    if not path or through_closed or #path.closed == 0 then
      return path
    end
    for _, door in ipairs(path.closed) do
      barred.shunned[#barred.shunned + 1] = door.id
    end
  end
  return (journey.between(own, start, start))
end

return journey
