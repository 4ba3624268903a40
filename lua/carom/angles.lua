-- Rotations from Euler angles and from directions, and back to angles.
--
-- An unturned body faces along x, with its top along `up`. The work is done with z up; where y is up, the point
-- (x, y, z) becomes (x, z, -y), as it does when a map is converted.
local check = require("carom.check")
local exact = require("carom.math")
local quat = require("carom.quat")
local vec3 = require("carom.vec3")

---@class carom.quat
local public = quat.public
---@class carom.Quat
local Quat = quat.methods

local abs, atan2, sqrt, PI = math.abs, exact.atan2, math.sqrt, math.pi

local function is_y_up(up)
  return up ~= nil and check.up(up, "up") == "y"
end

local function half_angle(angle, name)
  local half = check.between(angle, name, -check.LIMIT, check.LIMIT) / 2
  return exact.sin(half), exact.cos(half)
end

---Rolls about x, then pitches, then yaws about `up`. The signs are those of a map's `angles` key.
---@param yaw number Positive turns left.
---@param pitch number Positive looks down.
---@param roll number Positive lowers the right side.
---@param up? "z"|"y" `"z"` by default.
---@return carom.Quat
function public.from_euler(yaw, pitch, roll, up)
  local sy, cy = half_angle(yaw, "yaw")
  local sp, cp = half_angle(pitch, "pitch")
  local sr, cr = half_angle(roll, "roll")
  local x, y = cy * cp * sr - sy * sp * cr, cy * sp * cr + sy * cp * sr
  local z, w = sy * cp * cr - cy * sp * sr, cy * cp * cr + sy * sp * sr
  if is_y_up(up) then
    y, z = z, 0 - y
  end
  return (quat.new(x, y, z, w))
end

-- Within about this angle of straight up or down, rounding decides how a turn is shared between yaw and roll.
local GIMBAL_LOCK = 1e-12

local function wrapped(angle)
  return angle > PI and angle - 2 * PI or angle <= -PI and angle + 2 * PI or angle
end

---The angles that `carom.quat.from_euler` takes. Straight up or down, the roll is 0 and the yaw has the whole turn.
---@param up? "z"|"y" `"z"` by default.
---@return number yaw From -pi to pi.
---@return number pitch From -pi / 2 to pi / 2.
---@return number roll From -pi to pi.
function Quat:to_euler(up)
  local x, y, z, w = Quat.unpack(self)
  if is_y_up(up) then
    y, z = 0 - z, y
  end
  -- (w + y, z - x) is at the angle (yaw - roll) / 2, and (w - y, z + x) at (yaw + roll) / 2. Their lengths give the
  -- pitch. Unlike an arcsine, this loses no digits near the poles.
  local downward = sqrt((w + y) * (w + y) + (z - x) * (z - x))
  local upward = sqrt((w - y) * (w - y) + (z + x) * (z + x))
  local difference, sum = atan2(z - x, w + y), atan2(z + x, w - y)
  if upward < GIMBAL_LOCK then
    sum = difference
  elseif downward < GIMBAL_LOCK then
    difference = sum
  end
  return wrapped(sum + difference), 2 * atan2(downward, upward) - PI / 2, wrapped(sum - difference)
end

-- Dividing by the largest part first keeps the squares of a very short vector from vanishing.
local function read_direction(value, name)
  local x, y, z = vec3.read(value, name)
  local largest = math.max(abs(x), abs(y), abs(z))
  if largest == 0 then
    check.fail("%s must not be zero", name)
  end
  return vec3.new(x / largest, y / largest, z / largest):normalized()
end

---The rotation that faces along a direction, without roll. Straight up or down, it has no yaw.
---@param direction carom.Vector Of any length but zero.
---@param up? "z"|"y" `"z"` by default.
---@return carom.Quat
function public.look_at(direction, up)
  local x, y, z = read_direction(direction, "direction"):unpack()
  if is_y_up(up) then
    y, z = 0 - z, y
  end
  return (public.from_euler(atan2(y, x), atan2(0 - z, sqrt(x * x + y * y)), 0, up))
end

-- A sum of two unit vectors that is shorter than this is only their rounding errors.
local OPPOSITE = 1e-15

---The smallest rotation that turns one direction into another. For opposite ones it is half a turn about an axis
---at right angles to them.
---@param from carom.Vector Of any length but zero.
---@param to carom.Vector Likewise.
---@return carom.Quat
function public.between(from, to)
  local start = read_direction(from, "from")
  local halfway = start + read_direction(to, "to")
  local axis, length = start:cross(halfway), halfway:length()
  if length < OPPOSITE then
    axis, length = start:cross(abs(start.x) > abs(start.y) and { 0, 1, 0 } or { 1, 0, 0 }), 0
  end
  -- This is 1 + the cosine of the angle, without the cancellation that the dot product has near half a turn.
  return (quat.new(axis.x, axis.y, axis.z, length * length / 2))
end
