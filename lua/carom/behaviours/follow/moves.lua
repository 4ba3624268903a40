-- The input that takes a follower to its waypoint: on foot, through the air, in water or on a ladder.
local carom = require("carom")
local crowd = require("carom.behaviours.follow.crowd")
local lifts = require("carom.behaviours.follow.lifts")
local obstacles = require("carom.behaviours.follow.obstacles")
local steering = require("carom.behaviours.steering")
local view = require("carom.behaviours.follow.view")

local heading, waypoint, setting = view.heading, view.waypoint, carom.check.setting
local FLOWN, JUMP, SNAGGED = view.FLOWN, view.JUMP, view.SNAGGED
local sqrt, min, max, abs = math.sqrt, math.min, math.max, math.abs

-- Braking is planned with this share of the walker's acceleration. The rest is a margin.
local BRAKING = 0.6

-- A share of a speed that is too small to see.
local CREEP = 1e-6

-- One who lands at over this share of its speed brakes in a straight line, for which the graph has left room.
local SKID = 1.1

local moves = {}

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
  -- Speed falls in a step for each tick, which takes as much room as starting faster by half a step. A waypoint
  -- that is not stopped at is passed up to a tick early.
  local lag = final == 0 and BRAKING * braking * v.dt / 2 or 0.0
  local room = max(v.distance - final * v.dt, 0.0)
  local speed = min(sqrt(final * final + lag * lag + 2 * BRAKING * braking * room) - lag, v.speed)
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
  local x, y = heading(v, v.position, landing)
  local _, _, length = heading(v, v.target, landing)
  local _, _, rise = v.split(landing - v.target)
  local time = steering.air_time(rise, setting(v.self, "jump_speed", 270 * v.unit), v.gravity)
  local share = min(length / time / v.speed, 1.0)
  return x * share, y * share
end

---The move that stops a walker. With no move at all, it would only slide to a stop.
---@param v carom.FollowView
---@return number x, number y
function moves.halt(v)
  local share = abs(v.vx) + abs(v.vy) > v.unit and CREEP / v.speed or 0.0
  return 0.0 - v.vx * share, 0.0 - v.vy * share
end

local function walk(v)
  local self = v.self
  local x, y
  if v.kind == "run" then
    return run_up(v)
  elseif v.vx * v.vx + v.vy * v.vy > SKID * SKID * v.speed * v.speed then
    return moves.halt(v)
  elseif v.kind == "drop" and (v.dz < -v.unit or v.distance > 16 * v.unit) or v.kind == "enter" then
    x, y =
      approach(v, v.kind == "enter" and 30 * v.unit or 0.0, setting(self, "air_acceleration", 640 * v.unit))
  else
    x, y = approach(v, v.passing, setting(self, "acceleration", steering.ACCELERATION * v.unit))
  end
  if v.route.stalled > SNAGGED then
    x, y = obstacles.round_corner(v, x, y)
  end
  if abs(x) + abs(y) < CREEP * v.speed then
    return moves.halt(v)
  end
  return x / v.speed, y / v.speed
end

local function swim(v)
  local rise = v.kind == "swim" and v.dz > 0 and max(v.dz, v.distance) or v.dz
  -- One who shot out of the water at the foot of a bank could fall back under it.
  local surfaces = v.kind == "swim" and view.kind_of(v.path, v.route.index + 1) == "swim"
  local length = max(sqrt(v.distance * v.distance + rise * rise), (surfaces and 64 or 16) * v.unit)
  -- As in `fly`, a diver does not push against the bank.
  local across = rise < 0 and v.distance < v.unit and 0.0 or 1 / length
  return v.dx * across, v.dy * across, rise / length
end

---@param v carom.FollowView
---@return number x, number y, number z, boolean jump
function moves.toward_waypoint(v)
  local self, route = v.self, v.route
  if v.swimming then
    local x, y, z = swim(v)
    return x, y, z, false
  elseif self.on_ladder or v.kind == "climb" or v.kind == "swim" and not v.ground and v.dz > 0 then
    local length = max(v.distance, v.unit)
    return v.dx / length, v.dy / length, 0.0, v.kind == "drop"
  end
  local jump = v.ground ~= nil
    and (
      v.kind == "jump" and (not route.airborne or v.dz > 18 * v.unit)
      or route.stalled > JUMP
        and view.is_brought_up(v)
        and v.kind ~= "lift"
        and not lifts.is_landing_away(v)
        and not crowd.is_jostled(v)
    )
  route.airborne = route.airborne or not v.ground
  local x, y
  if jump and v.kind == "jump" then
    v.vz = setting(self, "jump_speed", 270 * v.unit)
    x, y = fly(v)
  elseif v.ground then
    x, y = walk(v)
  else
    x, y = fly(v)
  end
  return x, y, 0.0, jump
end

return moves
