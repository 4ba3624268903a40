-- How `follow` steers in the air. Navigation simulates each jump with the same rule before it links two nodes, so
-- a follower can make every jump of a path.
local vec3 = require("carom").vec3

local sqrt = math.sqrt

-- In seconds. With less time left, the speed that is asked for would grow without bound.
local LEAST_TIME = 0.08

-- `ACCELERATION` is that of `behaviours.walk` on the ground, at 32 units a metre.
local steering = { ACCELERATION = 3200 }

local function split_z_up(vector)
  local x, y, z = vector:unpack()
  return x, y, z
end

local function split_y_up(vector)
  local x, y, z = vector:unpack()
  return x, z, y
end

local function join_y_up(x, y, z)
  return (vec3(x, z, y))
end

---@param world carom.World
---@return fun(vector: carom.Vec3): number, number, number split From the world's axes to numbers with z up.
---@return fun(x: number, y: number, z: number): carom.Vec3 join And back.
function steering.axes(world)
  if world.up == "y" then
    return split_y_up, join_y_up
  end
  return split_z_up, vec3
end

local function time_left(rise, vz, gravity)
  return gravity <= 0 and math.huge or (vz + sqrt(math.max(vz * vz - 2 * gravity * rise, 0.0))) / gravity
end

---The time until a body that rises at `vz` falls through the height `rise` above it. If it never gets that high,
---the time until the top of its arc.
---@return number
function steering.air_time(rise, vz, gravity)
  return math.max(time_left(rise, vz, gravity), LEAST_TIME)
end

---The change of velocity that lands a body at an offset from where it is. One that is about to land on the
---very spot is left alone, since braking would bring it down short.
---@return number x, number y
function steering.correction(dx, dy, rise, vx, vy, vz, gravity)
  local left = time_left(rise, vz, gravity)
  local time = math.max(left, LEAST_TIME)
  local kept = rise < 0 and left < time and left / time or 1.0
  return dx / time - vx * kept, dy / time - vy * kept
end

return steering
