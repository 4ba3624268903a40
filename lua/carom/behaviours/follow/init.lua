-- Path following: steers a walker from waypoint to waypoint by setting its `input`. docs/navigation.md lists the
-- kinds of waypoint. All that it remembers is in the entity's `route`, a plain table, so snapshots hold it.
local arrival = require("carom.behaviours.follow.arrival")
local carom = require("carom")
local crowd = require("carom.behaviours.follow.crowd")
local lifts = require("carom.behaviours.follow.lifts")
local moves = require("carom.behaviours.follow.moves")
local obstacles = require("carom.behaviours.follow.obstacles")
local rejoin = require("carom.behaviours.follow.rejoin")
local view = require("carom.behaviours.follow.view")

local check, head_for, waypoint = carom.check, view.head_for, view.waypoint
local SETTLE = view.SETTLE

-- In seconds: a walker that has no way back to its path is lost after this long without progress.
local LOST = 0.4

---The walker's progress along a path, which starts again if the path is another. Paths are compared by their ends
---and lengths, since after a restore the same path is a new table.
local function route_for(self, path)
  local route, first, last = self.route, waypoint(path, 1), waypoint(path, #path)
  local same = route and route.count == #path and route.first == first and route.last == last
  local strayed = same
    and route.index > #path
    and self.position:distance(route.rest or last) > view.STRAYED * self.world.meter / 32
  if strayed and route.request then
    route.rest = nil
    head_for(route, #path)
  elseif not same or strayed then
    route = { count = #path, first = first, last = last }
    head_for(route, 1)
    self.route = route
  end
  return route
end

local function waits(v)
  return v.passing == 0 and lifts.is_landing_away(v)
    or v.entity ~= nil and v.entity.phase == "leaving"
    or v.route.stalled > SETTLE and obstacles.will_move_on(v)
end

---Counts the time for which the walker has come no nearer. Waiting counts for an eighth.
local function note_progress(v, waiting)
  local route, distance = v.route, math.sqrt(v.distance * v.distance + v.dz * v.dz)
  local carried = view.FLOWN[v.kind] and not v.ground and math.abs(v.vz) > v.unit
  if not route.nearest or distance < route.nearest - v.unit or carried and v.kind ~= "jump" then
    route.nearest, route.stalled = distance, 0.0
  else
    route.stalled = route.stalled + ((waiting or waits(v)) and v.dt / 8 or v.dt)
  end
end

---Whether the walker is free to leave its line, which it is not in the air, on a ladder or in a run-up.
local function can_avoid(v)
  local self = v.self
  return self.avoids ~= false
    and (v.ground ~= nil or v.swimming)
    and not self.on_ladder
    and v.kind ~= "run"
    and (v.kind ~= "jump" or v.route.airborne)
end

local function wait(v, urgent, x, y)
  v.x, v.y = x, y
  crowd.wait(v, urgent)
end

---One that has come down on the walker's head can get to the pad only if the walker leaves it.
local function leave_pad(v)
  local route = v.route
  local entrance = v.kind == "pad" and route.index - 1 or route.index
  if v.ground and v.kind == "pad" then
    head_for(route, entrance)
  end
  wait(v, true, view.heading(v, waypoint(v.path, entrance), waypoint(v.path, entrance - 1)))
end

---Sets the move of one who must wait for a lift or a pad, and gives whether the walker must.
local function waits_its_turn(v)
  local queues = v.route.jostled ~= nil
  if queues and obstacles.is_at_pad(v) and obstacles.is_pinned(v) then
    leave_pad(v)
    return true
  end
  local lift = (v.entity or queues) and lifts.awaited(v, queues)
  local holds = v.kind == "enter" and v.ground and v.self.avoids ~= false and obstacles.is_pad_busy(v)
  note_progress(v, lift or holds)
  if lift and v.ground then
    local x, y, urgent = lifts.stand_back(v, lift, queues)
    wait(v, urgent, x, y)
  elseif holds then
    wait(v, false, moves.halt(v))
  end
  return v.ground and (lift or holds)
end

local function look(v)
  view.look(v)
  arrival.plan(v)
end

-- A tick is a chain of phases, each of which gives the next or nothing. LuaJIT would compile every path through
-- nested calls on its own, but the paths of a chain meet again at its loop. They pass the move on in the view.
--
-- The phases are in a table, since LuaJIT gives up on the loop if it can tell that the next one is another.
local phases = {}

function phases.begin(v)
  look(v)
  return phases.pass_waypoint
end

function phases.pass_waypoint(v)
  local route = v.route
  v.arrived = route.index > route.count
  if not v.arrived and arrival.has_reached(v) then
    head_for(route, route.index + 1)
    return phases.begin
  elseif v.arrived or v.speed == 0 then
    return route.request and v.speed > 0 and phases.consider_others or phases.set_input
  end
  return (route.jostled or route.stalled > SETTLE) and phases.find_way_back or phases.go_on
end

---Takes another waypoint, if the walker has been jostled or held up, or has got on to its lift early.
function phases.find_way_back(v)
  local route = v.route
  local index, deck = route.index, route.jostled and not route.is_open and lifts.boarded(v)
  if deck then
    head_for(route, deck)
  elseif rejoin.is_due(v) then
    v.lost = not rejoin.find_way(v) and route.stalled > LOST
  elseif route.stalled > SETTLE and view.is_brought_up(v) and not crowd.is_jostled(v) then
    rejoin.cut_across(v)
  end
  return route.index == index and phases.go_on or phases.look_again
end

function phases.look_again(v)
  look(v)
  return phases.go_on
end

function phases.go_on(v)
  if v.route.is_open then
    note_progress(v, false)
  elseif waits_its_turn(v) then
    return phases.consider_others
  end
  return phases.choose_move
end

function phases.choose_move(v)
  crowd.stop_waiting(v)
  v.x, v.y, v.z, v.jump = moves.toward_waypoint(v)
  return phases.consider_others
end

---One who made way on a lift would send it up empty.
function phases.consider_others(v)
  local route = v.route
  if not can_avoid(v) then
    return phases.set_input
  end
  route.request = route.request and crowd.request_of(route, v.world)
  local yields = (route.request or route.stalled > view.SNAGGED) and not lifts.is_riding(v)
  return yields and phases.yield or phases.steer
end

function phases.yield(v)
  crowd.yield(v)
  return phases.steer
end

function phases.steer(v)
  local route = v.route
  crowd.steer(v, (route.is_open or view.is_plain(v.path, route.index + 1)) and math.huge or v.distance)
  return v.blocker and not v.arrived and phases.meet_blocker or phases.set_input
end

---One that gets no further for those who have gathered at its goal has arrived. From further off, it tries for
---longer to get round them.
function phases.meet_blocker(v)
  local route = v.route
  local patience = SETTLE * math.max(v.position:distance(route.last) / (view.STRAYED * v.unit), 1)
  if route.stalled > patience and crowd.has_gathered(v, v.blocker) then
    route.rest = v.position
    head_for(route, route.count + 1)
  end
  v.jump = false
  return phases.set_input
end

function phases.set_input(v)
  if v.x == 0 and v.y == 0 and v.route.jostled and v.ground and v.speed > 0 then
    v.x, v.y = moves.halt(v)
  end
  local input = v.self.input
  if not input then
    input = {}
    v.self.input = input
  end
  input.move, input.jump = v.join(v.x, v.y, v.z), v.jump
end

local shared, next_phase = {}, nil

---Sets `self.input` so that `walk` takes the entity along the path. Call it once a tick, before `walk`.
---@param self carom.Entity
---@param path carom.Path|carom.Vector[]
---@return boolean arrived
---@return "stuck"? trouble It has come no nearer to its waypoint for some seconds, and needs a new path.
local function follow(self, path)
  if type(self) ~= "table" or not self.world then
    check.wrong(self, "self", "an entity")
  elseif #check.table(path, "path") == 0 then
    check.fail("path must have at least one waypoint")
  end
  local v, route = shared, route_for(self, path)
  v.self, v.path, v.route, v.lost, next_phase = self, path, route, false, phases.begin
  v.x, v.y, v.z, v.jump = 0.0, 0.0, 0.0, false
  view.read_walker(v)
  while true do
    local phase = next_phase
    if not phase then
      break
    end
    next_phase = nil
    next_phase = phase(v)
  end
  -- The view must not keep a world alive.
  v.self, v.world, v.ground, v.path, v.entity, v.blocker = nil, nil, nil, nil, nil, nil
  if v.arrived or v.speed == 0 then
    return v.arrived
  end
  return false, (v.lost or route.stalled > view.STUCK) and "stuck" or nil
end

return follow
