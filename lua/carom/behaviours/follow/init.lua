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
  local route, distance = v.route, v.self.position:distance(v.target)
  local carried = view.FLOWN[v.kind] and not v.self.ground and math.abs(v.vz) > v.unit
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
    and (self.ground ~= nil or v.swimming)
    and not self.on_ladder
    and v.kind ~= "run"
    and (v.kind ~= "jump" or v.route.airborne)
end

-- A tick is a chain of phases, each of which gives the next or nothing. LuaJIT would compile every path through
-- nested calls on its own, but the paths of a chain meet again at its loop. They pass the move on in the view.

local function set_input(v)
  if v.x == 0 and v.y == 0 and v.route.jostled and v.self.ground and v.speed > 0 then
    v.x, v.y = moves.halt(v)
  end
  local input = v.self.input or {}
  input.move, input.jump = v.join(v.x, v.y, v.z), v.jump
  v.self.input = input
end

---One that gets no further for those who have gathered at its goal has arrived.
local function meet_blocker(v)
  local route = v.route
  if route.stalled > SETTLE and crowd.has_gathered(v, v.blocker) then
    route.rest = v.self.position
    head_for(route, #v.path + 1)
  end
  v.jump = false
  return set_input
end

local function share_way(v)
  crowd.steer(v, view.is_plain(v.path, v.route.index + 1) and math.huge or v.distance)
  return v.blocker and not v.arrived and meet_blocker or set_input
end

local function yield_way(v)
  crowd.yield(v)
  return share_way
end

local function consider_others(v)
  if not can_avoid(v) then
    return set_input
  end
  v.route.request = v.route.request and crowd.request_of(v.route, v.self.world)
  -- One who made way on a lift would send it up empty.
  return (v.route.request or v.route.stalled > view.SNAGGED) and not lifts.is_riding(v) and yield_way
    or share_way
end

local function choose_move(v)
  v.x, v.y, v.z, v.jump = moves.toward_waypoint(v)
  return consider_others
end

local function wait_for_lift(v, lift)
  local x, y, urgent = lifts.stand_back(v, lift, v.route.jostled ~= nil)
  v.x, v.y, v.z, v.jump = x, y, 0.0, false
  crowd.wait(v, urgent)
  return consider_others
end

local function wait_for_pad(v)
  v.z, v.jump, v.x, v.y = 0.0, false, moves.halt(v)
  crowd.wait(v, false)
  return consider_others
end

local begin

---One that has come down on the walker's head can get to the pad only if the walker leaves it.
local function leave_pad(v)
  local route = v.route
  local entrance = v.kind == "pad" and route.index - 1 or route.index
  if v.self.ground and v.kind == "pad" then
    head_for(route, entrance)
  end
  v.z, v.jump, v.x, v.y =
    0.0, false, view.heading(v, waypoint(v.path, entrance), waypoint(v.path, entrance - 1))
  crowd.wait(v, true)
  return consider_others
end

local function go_on(v)
  local self, route = v.self, v.route
  if route.jostled and obstacles.is_at_pad(v) and obstacles.is_pinned(v) then
    return leave_pad
  end
  local lift = (v.entity or route.jostled) and lifts.awaited(v, route.jostled ~= nil)
  local holds = v.kind == "enter" and self.ground and self.avoids ~= false and obstacles.is_pad_busy(v)
  note_progress(v, lift or holds)
  if lift and self.ground then
    return wait_for_lift(v, lift)
  elseif holds then
    return wait_for_pad
  elseif route.stalled > SETTLE and self.ground and rejoin.cut_across(v) then
    return begin
  end
  crowd.stop_waiting(v)
  return choose_move
end

local function find_way_back(v)
  local index = v.route.index
  v.lost = not rejoin.find_way(v) and v.route.stalled > LOST
  if v.route.index ~= index then
    view.look(v)
    v.passing = arrival.passing_speed(v)
  end
  return go_on
end

local function stand(v)
  v.x, v.y, v.z, v.jump = 0.0, 0.0, 0.0, false
  return v.route.request and v.speed > 0 and consider_others or set_input
end

local function pass_waypoint(v)
  local route = v.route
  v.arrived = route.index > #v.path
  if not v.arrived and arrival.has_reached(v) then
    head_for(route, route.index + 1)
    return begin
  elseif v.arrived or v.speed == 0 then
    return stand
  end
  return rejoin.is_due(v) and find_way_back or go_on
end

local function plan_turn(v)
  v.passing = arrival.passing_speed(v)
  return pass_waypoint
end

function begin(v)
  view.look(v)
  return plan_turn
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
  v.self, v.path, v.route, v.lost, next_phase = self, path, route, false, begin
  while true do
    local phase = next_phase
    if not phase then
      break
    end
    next_phase = nil
    next_phase = phase(v)
  end
  -- The view must not keep a world alive.
  v.self, v.path, v.entity, v.blocker = nil, nil, nil, nil
  if v.arrived or v.speed == 0 then
    return v.arrived
  end
  return false, (v.lost or route.stalled > view.STUCK) and "stuck" or nil
end

return follow
