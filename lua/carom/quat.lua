-- Rotations: unit quaternions that never change.
local check = require("carom.check")
local exact = require("carom.math")
local vec3 = require("carom.vec3")

---@class carom.Quat
---@field x number
---@field y number
---@field z number
---@field w number
---@field package _x number
---@field package _y number
---@field package _z number
---@field package _w number
---@operator mul(carom.Quat): carom.Quat
---@operator mul(carom.Vec3): carom.Vec3
local Quat = {}

---A `carom.quat`, `{ x, y, z, w }`, or anything with those four fields.
---@alias carom.Rotation carom.Quat|number[]|{ x: number, y: number, z: number, w: number }

local sqrt = math.sqrt
local meta = { __name = "carom.quat", __newindex = check.read_only("rotation", "make a new one") }
local STORED_AS = { x = "_x", y = "_y", z = "_z", w = "_w" }

-- A squared length this near 1 is left alone, so that reading a rotation twice gives the same bits.
local UNIT_SLACK = 1e-14

local function normalize(x, y, z, w)
  local square = x * x + y * y + z * z + w * w
  if math.abs(square - 1) <= UNIT_SLACK then
    return x, y, z, w
  end
  local length = sqrt(square)
  return x / length, y / length, z / length, w / length
end

---@return carom.Quat
local function new(x, y, z, w)
  x, y, z, w = normalize(x * 1.0, y * 1.0, z * 1.0, w * 1.0)
  return (setmetatable({ _x = x, _y = y, _z = z, _w = w }, meta))
end

local function named_fields(value)
  return value.x, value.y, value.z, value.w
end

local function foreign_parts(value)
  if type(value) == "table" and rawget(value, 1) ~= nil then
    return value[1], value[2], value[3], value[4]
  end
  return select(2, pcall(named_fields, value))
end

---The four numbers of a rotation argument, scaled to unit length.
---@param value any
---@param name string
---@return number x, number y, number z, number w
local function read(value, name)
  if getmetatable(value) == meta then
    return value._x, value._y, value._z, value._w
  end
  local x, y, z, w = foreign_parts(value)
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" or type(w) ~= "number" then
    check.wrong(value, name, "a rotation of four numbers")
  end
  x, y, z, w = x * 1.0, y * 1.0, z * 1.0, w * 1.0
  local square = x * x + y * y + z * z + w * w
  if not (square > 1e-200 and square < 1e200) then
    check.fail("%s must be a finite rotation that is not zero, not (%g, %g, %g, %g)", name, x, y, z, w)
  end
  x, y, z, w = normalize(x, y, z, w)
  return x, y, z, w
end

---A rotation argument as a `carom.quat`.
---@param value any
---@param name string
---@return carom.Quat
local function from(value, name)
  return getmetatable(value) == meta and value or new(read(value, name))
end

function meta.__index(self, key)
  local stored = STORED_AS[key]
  return stored and self[stored] or Quat[key]
end

local function is_rotation(value)
  return getmetatable(value) == meta or not vec3.is(value) and select(4, foreign_parts(value)) ~= nil
end

function meta.__mul(a, b)
  local x, y, z, w = read(a, "the left side of *")
  if is_rotation(b) then
    local bx, by, bz, bw = read(b, "the right side of *")
    return (
      new(
        w * bx + x * bw + y * bz - z * by,
        w * by - x * bz + y * bw + z * bx,
        w * bz + x * by - y * bx + z * bw,
        w * bw - x * bx - y * by - z * bz
      )
    )
  end
  local vx, vy, vz = vec3.read(b, "the right side of *")
  local tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
  return (
    vec3.new(
      vx + w * tx + (y * tz - z * ty),
      vy + w * ty + (z * tx - x * tz),
      vz + w * tz + (x * ty - y * tx)
    )
  )
end

function meta.__eq(a, b)
  return getmetatable(a) == getmetatable(b)
    and a._x == b._x
    and a._y == b._y
    and a._z == b._z
    and a._w == b._w
end

function meta.__tostring(self)
  return ("quat(%.14g, %.14g, %.14g, %.14g)"):format(self._x + 0, self._y + 0, self._z + 0, self._w + 0)
end

---@return number x, number y, number z, number w
function Quat:unpack()
  check.self(self, meta, "rotation")
  return self._x, self._y, self._z, self._w
end

---@return carom.Quat
function Quat:inverse()
  local x, y, z, w = Quat.unpack(self)
  return (new(0 - x, 0 - y, 0 - z, w))
end

-- For rotations nearer than this, slerp and linear interpolation agree to the last bits.
local STRAIGHT_COSINE = 1 - 1e-10

---The rotation part of the way to another, at a steady rate and the short way round.
---@param other carom.Rotation
---@param share number 0 gives this one, 1 the other.
---@return carom.Quat
function Quat:slerp(other, share)
  local ax, ay, az, aw = Quat.unpack(self)
  local bx, by, bz, bw = read(other, "other")
  share = check.between(share, "share", -1e6, 1e6)
  local cosine = ax * bx + ay * by + az * bz + aw * bw
  local of_a, of_b = 1 - share, share
  if math.abs(cosine) < STRAIGHT_COSINE then
    local angle = exact.acos(math.abs(cosine))
    local sine = exact.sin(angle)
    of_a, of_b = exact.sin(of_a * angle) / sine, exact.sin(of_b * angle) / sine
  end
  of_b = cosine < 0 and -of_b or of_b
  return (new(ax * of_a + bx * of_b, ay * of_a + by * of_b, az * of_a + bz * of_b, aw * of_a + bw * of_b))
end

---Call it as `carom.quat(x, y, z, w)`, or with any rotation.
---@class carom.quat
---@field identity carom.Quat
---@overload fun(x?: number|carom.Rotation, y?: number, z?: number, w?: number): carom.Quat
local public = { identity = new(0, 0, 0, 1) }

---@param axis carom.Vector Of any length but zero.
---@param angle number Radians, anticlockwise when the axis points at the eye.
---@return carom.Quat
function public.from_axis_angle(axis, angle)
  local x, y, z = vec3.read(axis, "axis")
  local half, length =
    check.between(angle, "angle", -check.LIMIT, check.LIMIT) / 2, sqrt(x * x + y * y + z * z)
  if length == 0 then
    check.fail("axis must not be zero")
  end
  local sine = exact.sin(half)
  return (new(x / length * sine, y / length * sine, z / length * sine, exact.cos(half)))
end

-- Rows that are this far from unit length or from square are not a rotation, even a rounded one.
local MATRIX_SLACK = 1e-2

local function read_rows(rows)
  check.table(rows, "rows")
  if type(rows[1]) == "number" then
    rows = { { rows[1], rows[2], rows[3] }, { rows[4], rows[5], rows[6] }, { rows[7], rows[8], rows[9] } }
  end
  local a, b, c = vec3.from(rows[1], "rows[1]"), vec3.from(rows[2], "rows[2]"), vec3.from(rows[3], "rows[3]")
  if
    math.abs(a:length() - 1) + math.abs(b:length() - 1) + math.abs(a:dot(b)) + a:cross(b):distance(c)
    > MATRIX_SLACK
  then
    check.fail("rows must be a rotation matrix, without scale, shear or mirroring")
  end
  return a, b, c
end

---@param rows carom.Vector[]|number[] Three rows, or their nine numbers. The matrix multiplies column vectors.
---@return carom.Quat
function public.from_matrix(rows)
  local a, b, c = read_rows(rows)
  if a.x + b.y + c.z > 0 then
    return new(c.y - b.z, a.z - c.x, b.x - a.y, 1 + a.x + b.y + c.z)
  elseif a.x >= b.y and a.x >= c.z then
    return new(1 + a.x - b.y - c.z, a.y + b.x, a.z + c.x, c.y - b.z)
  elseif b.y >= c.z then
    return new(a.y + b.x, 1 + b.y - a.x - c.z, b.z + c.y, a.z - c.x)
  end
  return new(a.z + c.x, b.z + c.y, 1 + c.z - a.x - b.y, b.x - a.y)
end

setmetatable(public --[[@as table]], {
  __call = function(_, x, y, z, w)
    if y == nil and z == nil and w == nil and type(x) ~= "number" then
      return type(x) == "nil" and public.identity or from(x, "the rotation")
    end
    x, y, z, w = check.number(x, "x"), check.number(y, "y"), check.number(z, "z"), check.number(w, "w")
    return (from({ x, y, z, w }, "the rotation"))
  end,
})

---@param value any
---@return boolean
local function is(value)
  return getmetatable(value) == meta
end

return {
  new = new,
  read = read,
  from = from,
  is = is,
  identity = public.identity,
  public = public,
  methods = Quat,
}
