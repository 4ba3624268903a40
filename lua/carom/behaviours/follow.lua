-- Path following: steers a walker from waypoint to waypoint by setting its `input`. docs/navigation.md lists the
-- kinds of waypoint. All that it remembers is in the entity's `route`, a plain table, so snapshots hold it.
local carom = require("carom")
local crowd = require("carom.behaviours.crowd")
local obstacles = require("carom.behaviours.obstacles")
local steering = require("carom.behaviours.steering")

local check, setting = carom.check, carom.check.setting
local sqrt, min, max, abs = math.sqrt, math.min, math.max, math.abs

-- These lengths are at 32 units a metre. A walker that must stop on a waypoint has to come this near to it.
local EXACT = 0.05
-- A waypoint that is farther than this above or below the walker has not been reached.
local LEVEL = 40
-- A walker that has arrived, and is then taken this far from the end, starts the path again.
local STRAYED = 64

-- After this many seconds without getting nearer to its waypoint, a walker looks for a corner that it has caught,
-- accepts being close, tries a jump, and reports that it is stuck.
local SNAGGED, SETTLE, JUMP, STUCK = 0.1, 0.25, 1, 4

-- Braking is planned with this share of the walker's acceleration. The rest is a margin.
local BRAKING = 0.6

-- One who is still gaining speed covers in the next tick what would take this many at its present speed.
local STRIDE_TICKS = 1.25

-- A share of a speed that is too small to see.
local CREEP = 1e-6

-- A walker that others have put off its path looks for the way back this many times a second. It goes back by at most
-- so many waypoints, skips only those within this length, and is lost after this many seconds without progress.
local REJOIN_RATE, BACKTRACK, SHORTCUT, LOST = 16, 4, 72, 0.4

-- The kinds of waypoint that are reached through the air.
local FLOWN = { jump = true, pad = true, teleport = true, coast = true }

local function waypoint(path, index)
  return (check.vector(path[index], "a waypoint of path"))
end

local function kind_of(path, index)
  return path[index] and (path.kinds and path.kinds[index] or "walk")
end

local function is_on_lift(path, index)
  local entity = path.entities and path.entities[index]
  return entity and (path.lifts and path.lifts[index] or carom.role_of(entity) == "lift")
end

local function head_for(route, index)
  route.index, route.nearest, route.stalled, route.airborne = index, nil, 0.0, false
  route.missed = nil
end

---The walker's progress along a path, which starts again if the path is another. Paths are compared by their ends
---and lengths, since after a restore the same path is a new table.
local function route_for(self, path)
  local route, first, last = self.route, waypoint(path, 1), waypoint(path, #path)
  local same = route and route.count == #path and route.first == first and route.last == last
  local strayed = same
    and route.index > #path
    and self.position:distance(route.rest or last) > STRAYED * self.world.meter / 32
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

---Fills the view, `v`, that the functions below share for one tick: the offset to the waypoint (`dx`, `dy`, `dz`),
---the velocity (`vx`, `vy`, `vz`) and the horizontal `distance`. Here z is up, whatever the world's `up` is.
local function look(v)
  local self, path = v.self, v.path
  local world, index = self.world, min(v.route.index, #path)
  v.split, v.join = steering.axes(world)
  v.unit, v.dt = world.meter / 32, world.dt
  v.target, v.kind, v.entity =
    waypoint(path, index), kind_of(path, index), path.entities and path.entities[index]
  if v.kind == "enter" and v.entity and v.entity.shape and (v.route.missed or v.route.stalled > SETTLE) then
    v.route.missed, v.target = true, obstacles.middle_of(v, v.entity, v.target)
  end
  v.dx, v.dy, v.dz = v.split(v.target - self.position)
  v.vx, v.vy, v.vz = v.split(self.velocity)
  v.distance, v.speed = sqrt(v.dx * v.dx + v.dy * v.dy), setting(self, "speed", 320 * v.unit)
  v.gravity, v.swimming = world.gravity * (self.gravity_scale or 1), (self.water_level or 0) >= 2
end

---The horizontal unit direction from one point to another, and the horizontal distance.
local function heading(v, from, to)
  local x, y = v.split(to - from)
  local length = sqrt(x * x + y * y)
  if length == 0 then
    return 0.0, 0.0, 0.0
  end
  return x / length, y / length, length
end

---The speed at which to pass the waypoint: the sharper the turn, the slower.
local function passing_speed(v)
  local index, path = v.route.index, v.path
  local after = kind_of(path, index + 1)
  if
    not after
    or index == 1 and after ~= "walk"
    or after == "jump"
    or after == "run"
    or after == "lift"
    or after == "swim"
  then
    return 0.0
  end
  if is_on_lift(path, index + 1) and path.entities[index + 1] ~= v.entity then
    return 0.0
  end
  if path.exact and (path.exact[index] or path.exact[index + 1]) then
    return 0.0
  end
  local ax, ay = heading(v, index > 1 and waypoint(path, index - 1) or v.self.position, v.target)
  local bx, by = heading(v, v.target, waypoint(path, index + 1))
  local straight = ax * bx + ay * by
  return straight < (after == "walk" and 0.3 or 0.99) and 0.0
    or v.speed * straight * straight * (after == "walk" and 1.0 or 0.4)
end

---Whether the walker is past the waypoint along a direction, or will be in half a tick; and how far it is to the
---side.
local function is_past(v, from, to)
  local x, y = heading(v, from, to)
  return v.dx * x + v.dy * y <= (v.vx * x + v.vy * y) * v.dt / 2, abs(v.dx * y - v.dy * x)
end

---Whether a jump pad or a teleporter has acted on the walker.
local function was_carried(v, carrier)
  local self = v.self
  if not carrier or not (carrier.launch or carrier.destination) then
    return v.distance < v.unit
  elseif carrier.destination then
    return self.position:distance(carrier.destination) < self.position:distance(v.target) - v.unit
      and self.position:distance(carrier.destination) < STRAYED * v.unit
  end
  return not self.ground and self.velocity:distance(carrier.launch) < carrier.launch:length() / 4
end

---The last waypoint before a pad or a teleporter may be so near to it that a walker slips in while it brakes.
local function is_carried_early(v)
  local next_index = v.route.index + 1
  local carrier = v.path.entities and v.path.entities[next_index]
  return kind_of(v.path, next_index) == "enter"
    and carrier
    and (carrier.launch or carrier.destination)
    and was_carried(v, carrier)
end

---A take-off may be nearer to the edge than a runner goes in a tick.
local function is_about_to_fall(v)
  local stride = sqrt(v.vx * v.vx + v.vy * v.vy) * v.dt * STRIDE_TICKS
  if v.distance > stride then
    return false
  end
  local self = v.self
  local ahead = self.position + v.join(v.vx, v.vy, 0.0) * (v.dt * STRIDE_TICKS)
  local step = v.join(0.0, 0.0, setting(self, "step_height", 18 * v.unit))
  return not carom.entity.trace(self, ahead, ahead - step).hit
end

local function is_riding(v)
  return v.entity ~= nil and v.self.ground == v.entity
end

---Whether the next link is through the air on to a lift that is not there. A leap has a run-up before it.
local function is_landing_away(v)
  local path, index = v.path, v.route.index + 1
  index = kind_of(path, index) == "run" and index + 1 or index
  local kind, lift = kind_of(path, index), is_on_lift(path, index) and path.entities[index]
  return (kind == "jump" or kind == "drop")
    and lift
    and lift.valid
    and lift.ends
    and lift ~= v.self.ground
    and not obstacles.is_at_bottom(lift, v.unit)
end

local function has_reached(v)
  local self, path, index, unit = v.self, v.path, v.route.index, v.unit
  if v.kind == "enter" or v.kind == "coast" then
    return was_carried(v, v.entity)
  elseif is_carried_early(v) then
    return true
  elseif v.kind == "touch" then
    return v.distance < 4 * unit
      or v.route.stalled > SETTLE
      or v.entity ~= nil and v.entity.phase == "leaving"
  elseif v.kind == "lift" then
    return v.dz < unit
  elseif v.kind == "swim" and v.swimming and v.dz > 4 * unit and v.route.stalled <= SETTLE then
    -- One who sets off for the bank too low may end up under it.
    return false
  elseif v.kind == "run" then
    return is_past(v, v.target, waypoint(path, min(index + 1, #path))) or is_about_to_fall(v)
  elseif v.passing == 0 and is_landing_away(v) then
    return false
  elseif self.ground and self.ground.input and v.dz < -LEVEL * unit and index < #path then
    -- One who has come down on another's head walks on until it drops off.
    return v.distance < 32 * unit and kind_of(path, index + 1) == "walk"
  elseif abs(v.dz) > LEVEL * unit and not is_riding(v) or not (self.ground or v.swimming) then
    return false
  elseif v.route.stalled > SETTLE and v.distance < 12 * unit then
    return true
  elseif v.passing == 0 then
    local loose = index == #path or v.swimming
    -- Speed that is left over carries the walker aside on the next link, for which a narrow one has no room.
    local slow = ((path.exact and path.exact[index] or kind_of(path, index + 1) == "jump") and 10 or 100)
      * unit
    return v.distance <= (loose and 4 or EXACT) * unit
      and (v.swimming or v.vx * v.vx + v.vy * v.vy < slow * slow)
  end
  local past, aside = is_past(v, v.target, waypoint(path, index + 1))
  if index == 1 then
    return past and aside < 8 * unit or v.distance < 4 * unit
  end
  past, aside = is_past(v, waypoint(path, index - 1), v.target)
  return past and aside < 12 * unit and v.distance < 32 * unit or v.distance < 3 * unit
end

---The `input.move` that changes the velocity by `x, y` in the air. Air control only adds speed along the move, up
---to the speed that the move's length asks for.
local function push(v, x, y)
  -- One who flies faster than it can run gains nothing ahead, and asking for that would spoil the steering aside.
  local square = v.vx * v.vx + v.vy * v.vy
  local ahead = square > v.speed * v.speed and max(x * v.vx + y * v.vy, 0.0) / square or 0.0
  x, y = x - v.vx * ahead, y - v.vy * ahead
  local change = sqrt(x * x + y * y)
  if change < v.unit then
    return 0.0, 0.0
  end
  x, y = x / change, y / change
  local share = max(min((v.vx * x + v.vy * y + change) / v.speed, 1.0), 0.001)
  return x * share, y * share
end

---Arrival steering: the greatest velocity toward the waypoint from which the walker can still brake to `final`.
local function approach(v, final, braking)
  -- Speed falls in a step for each tick, which takes as much room as starting faster by half a step.
  local lag = final == 0 and BRAKING * braking * v.dt / 2 or 0.0
  local speed = min(sqrt(final * final + lag * lag + 2 * BRAKING * braking * v.distance) - lag, v.speed)
  speed = final == 0 and min(speed, v.distance / v.dt) or speed
  local scale = v.distance > 0 and speed / v.distance or 0.0
  return v.dx * scale, v.dy * scale
end

local function fly(v)
  local self = v.self
  if v.kind == "coast" or v.kind == "pad" and v.vz > 0 and v.dz > 0 then
    return 0.0, 0.0
  elseif v.distance < v.unit and v.dz < 0 and (self.water_level or 0) > 0 then
    -- The least push against the bank would make a diver vault out again.
    return 0.0, 0.0
  elseif FLOWN[v.kind] then
    return push(v, steering.correction(v.dx, v.dy, v.dz, v.vx, v.vy, v.vz, v.gravity))
  end
  local x, y = approach(v, 0.0, setting(self, "air_acceleration", 640 * v.unit))
  return push(v, x - v.vx, y - v.vy)
end

---The move before a jump: toward the landing, at the speed that covers the gap in the time of the flight.
local function run_up(v)
  local landing = waypoint(v.path, min(v.route.index + 1, #v.path))
  local x, y = heading(v, v.self.position, landing)
  local _, _, length = heading(v, v.target, landing)
  local _, _, rise = v.split(landing - v.target)
  local time = steering.air_time(rise, setting(v.self, "jump_speed", 270 * v.unit), v.gravity)
  local share = min(length / time / v.speed, 1.0)
  return x * share, y * share
end

---A walker waits until a lift is at the bottom, since it would otherwise come down on the walker's head.
local function waits_for_lift(v)
  local lift = v.entity
  if
    not (lift and lift.valid and lift.ends)
    or obstacles.is_at_bottom(lift, v.unit)
    or v.kind ~= "walk"
    or is_riding(v)
  then
    return false
  end
  local after = kind_of(v.path, v.route.index + 1)
  return is_on_lift(v.path, v.route.index) or after == "lift"
end

---The move toward the place to wait for a lift: a little behind the previous waypoint, clear of the deck.
local function stand_back(v)
  local last = waypoint(v.path, max(v.route.index - 1, 1))
  if obstacles.is_in_shaft(v, v.entity, last) then
    return obstacles.leave_shaft(v, v.entity)
  end
  local ax, ay = heading(v, last, v.target)
  local x, y = v.split(last - v.self.position)
  local scale = 1 / (STRAYED * v.unit)
  return (x - ax * v.unit) * scale, (y - ay * v.unit) * scale
end

local function walk(v)
  local self = v.self
  local x, y
  if v.kind == "run" then
    return run_up(v)
  elseif v.kind == "drop" and (v.dz < -v.unit or v.distance > 16 * v.unit) or v.kind == "enter" then
    x, y =
      approach(v, v.kind == "enter" and 30 * v.unit or 0.0, setting(self, "air_acceleration", 640 * v.unit))
  else
    x, y = approach(v, v.passing, setting(self, "acceleration", steering.ACCELERATION * v.unit))
  end
  if v.route.stalled > SNAGGED then
    x, y = obstacles.round_corner(v, x, y)
  end
  -- With no move at all, a walker would only slide to a stop.
  if abs(x) + abs(y) < CREEP * v.speed then
    x, y = -v.vx * CREEP, -v.vy * CREEP
  end
  return x / v.speed, y / v.speed
end

local function swim(v)
  local rise = v.kind == "swim" and v.dz > 0 and max(v.dz, v.distance) or v.dz
  local length = max(sqrt(v.distance * v.distance + rise * rise), 16 * v.unit)
  local across = rise < 0 and v.distance < v.unit and 0.0 or 1 / length
  return v.dx * across, v.dy * across, rise / length
end

---@return number x, number y, number z, boolean jump
local function steer(v)
  local self, route = v.self, v.route
  if waits_for_lift(v) and self.ground then
    local x, y = stand_back(v)
    return x, y, 0.0, false
  elseif v.swimming then
    local x, y, z = swim(v)
    return x, y, z, false
  elseif self.on_ladder or v.kind == "climb" or v.kind == "swim" and not self.ground and v.dz > 0 then
    local length = max(v.distance, v.unit)
    return v.dx / length, v.dy / length, 0.0, v.kind == "drop"
  end
  local jump = self.ground ~= nil
    and (
      v.kind == "jump" and (not route.airborne or v.dz > 18 * v.unit)
      or route.stalled > JUMP and v.kind ~= "lift" and not is_landing_away(v)
    )
  route.airborne = route.airborne or not self.ground
  local x, y
  if jump and v.kind == "jump" then
    v.vz = setting(self, "jump_speed", 270 * v.unit)
    x, y = fly(v)
  elseif self.ground then
    x, y = walk(v)
  else
    x, y = fly(v)
  end
  return x, y, 0.0, jump
end

local function waits(v)
  return waits_for_lift(v)
    or v.passing == 0 and is_landing_away(v)
    or v.entity ~= nil and v.entity.phase == "leaving"
    or v.route.stalled > SETTLE and obstacles.will_move_on(v)
end

---Counts the time for which the walker has come no nearer. Waiting counts for an eighth.
local function note_progress(v)
  local route, distance = v.route, v.self.position:distance(v.target)
  local carried = FLOWN[v.kind] and not v.self.ground and abs(v.vz) > v.unit
  if not route.nearest or distance < route.nearest - v.unit or carried and v.kind ~= "jump" then
    route.nearest, route.stalled = distance, 0.0
  else
    route.stalled = route.stalled + (waits(v) and v.dt / 8 or v.dt)
  end
end

---Whether a waypoint is reached by walking alone, and from any side.
local function is_plain(path, index)
  return kind_of(path, index) == "walk" and not (path.entities and path.entities[index])
end

---A walker that has been jostled cuts across to the next waypoint if it can, and goes back to an earlier one if a
---wall or a ledge has come between it and its own. Gives whether it has found a way.
local function rejoin(v)
  local path, index = v.path, v.route.index
  if not is_plain(path, index) then
    return not (FLOWN[v.kind] or v.kind == "run") or v.dz < LEVEL * v.unit
  end
  local may_skip = v.distance < SHORTCUT * v.unit and is_plain(path, index + 1)
  for at = may_skip and index + 1 or index, max(index - BACKTRACK, 1), -1 do
    if crowd.can_walk(v, waypoint(path, at)) then
      if at ~= index then
        head_for(v.route, at)
      end
      return true
    elseif not is_plain(path, at) then
      break
    end
  end
  return false
end

local function is_due_to_rejoin(v)
  local self = v.self
  return crowd.is_jostled(v)
    and (self.ground or v.swimming)
    and (self.world.tick + self.id) % math.ceil(self.world.tick_rate / REJOIN_RATE) == 0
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
  local input = v.self.input or {}
  input.move, input.jump = v.join(v.x, v.y, v.z), v.jump
  v.self.input = input
end

---One that gets no further for those who have gathered at its goal has arrived. Swimmers pass over and under.
local function meet_blocker(v)
  local route, blocker = v.route, v.blocker
  if route.stalled > SETTLE and crowd.has_gathered(v, blocker) then
    route.rest = v.self.position
    head_for(route, #v.path + 1)
  end
  if v.swimming and v.kind == "walk" then
    local _, _, above = v.split(blocker.position - v.self.position)
    v.z = (above < -v.unit or above <= v.unit and v.self.id < blocker.id) and 0.7 or -0.7
  end
  v.jump = false
  return set_input
end

local function share_way(v)
  local reach = is_plain(v.path, v.route.index + 1) and math.huge or v.distance
  v.x, v.y, v.blocker = crowd.steer(v, v.x, v.y, reach)
  return v.blocker and not v.arrived and meet_blocker or set_input
end

local function consider_others(v)
  return can_avoid(v) and share_way or set_input
end

local function choose_move(v)
  v.x, v.y, v.z, v.jump = steer(v)
  return consider_others
end

---One who cannot get on to a waypoint, such as one on the side of a steep bank, may be able to do without it.
local function can_skip(v)
  local path, index = v.path, v.route.index
  return v.route.stalled > SETTLE
    and v.self.ground ~= nil
    and v.distance < SHORTCUT * v.unit
    and is_plain(path, index)
    and is_plain(path, index + 1)
    and crowd.can_walk(v, waypoint(path, index + 1))
end

local begin

local function go_on(v)
  note_progress(v)
  if can_skip(v) then
    head_for(v.route, v.route.index + 1)
    return begin
  end
  return choose_move
end

local function find_way_back(v)
  local index = v.route.index
  v.lost = not rejoin(v) and v.route.stalled > LOST
  if v.route.index ~= index then
    look(v)
    v.passing = passing_speed(v)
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
  if not v.arrived and has_reached(v) then
    head_for(route, route.index + 1)
    return begin
  elseif v.arrived or v.speed == 0 then
    return stand
  end
  return is_due_to_rejoin(v) and find_way_back or go_on
end

local function plan_turn(v)
  v.passing = passing_speed(v)
  return pass_waypoint
end

function begin(v)
  look(v)
  return plan_turn
end

local view, next_phase = {}, nil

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
  local v, route = view, route_for(self, path)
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
  return false, (v.lost or route.stalled > STUCK) and "stuck" or nil
end

return follow
