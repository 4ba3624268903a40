-- A journey is the list of waypoints between two nodes, with the detours that open the gates on the way.
local carom = require("carom")
local gates = require("carom.nav.gates")
local roles = require("carom.quake.roles")

-- The most searches for one path. Past that, the gates that are left count as closed.
local MOST_SEARCHES = 24

-- In spacings: the detour that is worth making round a gate whose openers are out of reach.
local SHUT = 2000

local function cheapest_link(from, to)
  local best
  for _, link in ipairs(from.links) do
    if link.to == to and (not best or link.cost < best.cost) then
      best = link
    end
  end
  return best
end

local function links_between(trip, start, goal)
  local previous, nodes = trip.search:run(start.id, goal.id), trip.field.nodes
  trip.searches = trip.searches + 1
  if not previous then
    return nil
  end
  local links, count, id = {}, 0, goal.id
  while id ~= start.id do
    count, id = count + 1, previous[id]
    links[count] = false
  end
  id = goal.id
  for at = count, 1, -1 do
    links[at], id = cheapest_link(nodes[previous[id]], nodes[id]), previous[id]
  end
  return links
end

local function closed_gate(links, passed)
  for _, link in ipairs(links) do
    local gate = link.gate
    if gate and not passed[gate] and not gates.stays_open(gate.source) then
      return gate
    end
  end
end

local function approaches_of(trip, gate)
  if not gate.approaches then
    gate.approaches = {}
    for _, opener in ipairs(gate.openers) do
      for _, approach in ipairs(opener.valid and gates.approaches(trip.field.scout, trip.field, opener) or {}) do
        gate.approaches[#gate.approaches + 1] = approach
      end
    end
  end
  return gate.approaches
end

local function total_cost(links)
  local cost = 0.0
  for _, link in ipairs(links) do
    cost = cost + link.cost
  end
  return cost
end

local function crosses(links, gate)
  for _, link in ipairs(links) do
    if link.gate == gate then
      return true
    end
  end
  return false
end

---The opener that is nearest on this side of the gate, and from which the goal can still be reached.
local function best_approach(trip, start, goal, gate)
  local best, least, settled = nil, math.huge, {}
  for _, approach in ipairs(approaches_of(trip, gate)) do
    if approach.entity.valid and not settled[approach.entity] and trip.searches < MOST_SEARCHES then
      local there = links_between(trip, start, approach.node)
      local onward = there and not crosses(there, gate) and links_between(trip, approach.node, goal)
      local cost = onward and total_cost(there) + total_cost(onward)
      settled[approach.entity] = cost and true
      if cost and cost < least then
        best, least = approach, cost
      end
    end
  end
  return best
end

local function append(trip, place, kind, entity)
  local path = trip.path
  local at = #path + 1
  path[at], path.kinds[at], path.entities[at] = trip.field.scout.join(place.x, place.y, place.z), kind, entity
  -- `follow` sees only declared roles, so the path points out the lifts that are known by their names.
  if entity and roles.is_lift(entity) and carom.role_of(entity) ~= "lift" then
    path.lifts = path.lifts or {}
    path.lifts[at] = true
  end
end

local function append_links(trip, links)
  for _, link in ipairs(links) do
    if trip.passed[link.gate] == "shut" then
      trip.passed[link.gate], trip.path.closed[#trip.path.closed + 1] = "listed", link.gate.source
    end
    for at = 1, link.via and #link.via or 0 do
      append(trip, link.via[at], link.via[at].kind, link.via[at].entity)
    end
    append(trip, link.to, link.kind, link.entity or link.to.lift or link.gate and link.gate.source)
  end
end

---A gate that cannot be opened is gone round if there is any way round.
local function travel(trip, start, goal)
  local links = links_between(trip, start, goal)
  local gate = links and closed_gate(links, trip.passed)
  if not gate then
    append_links(trip, links or {})
    return links ~= nil
  end
  trip.passed[gate] = "shut"
  local approach = best_approach(trip, start, goal, gate)
  if approach then
    travel(trip, start, approach.node)
    append(trip, approach, "touch", approach.entity)
    append(trip, approach.node, "walk")
    trip.passed[gate] = "open"
  elseif #gate.openers > 0 then
    trip.search:shun(gate.links, SHUT * trip.field.scout.spacing)
  end
  return travel(trip, approach and approach.node or start, goal)
end

---@param field carom.NavField
---@param search carom.Search
---@param start carom.Node
---@param goal carom.Node
---@return carom.Path?
return function(field, search, start, goal)
  local path = { kinds = {}, entities = {}, closed = {} }
  local trip = { field = field, search = search, path = path, passed = {}, searches = 0 }
  append(trip, start, "walk")
  local found = travel(trip, start, goal)
  search:relent()
  return found and path or nil
end
