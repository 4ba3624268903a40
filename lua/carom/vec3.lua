-- Vectors: values that never change. What they are made of is up to the backend.
local check = require("carom.check")
local backend = require("carom.backend")
local lerp = require("carom.math").lerp

---@class carom.Vec3
---@field x number
---@field y number
---@field z number
---@operator add(carom.Vector): carom.Vec3
---@operator sub(carom.Vector): carom.Vec3
---@operator mul(number|carom.Vector): carom.Vec3
---@operator div(number|carom.Vector): carom.Vec3
---@operator unm: carom.Vec3
local Vec3 = {}

---A `carom.vec3`, `{ 1, 2, 3 }`, or anything with `x`, `y` and `z`.
---@alias carom.Vector carom.Vec3|number[]|{ x: number, y: number, z: number }

local sqrt, type = math.sqrt, type
local LIMIT_SQUARED = check.LIMIT * check.LIMIT

---@type fun(x: number, y: number, z: number): carom.Vec3
local new
---@type fun(value: any): number, number, number
local parts

local function named_fields(value)
  return value.x, value.y, value.z
end

local function foreign_parts(value, name)
  local x, y, z
  if type(value) == "table" then
    x, y, z = rawget(value, 1), rawget(value, 2), rawget(value, 3)
    if x == nil then
      x, y, z = value.x, value.y, value.z
    end
  elseif type(value) == "userdata" or type(value) == "cdata" then
    x, y, z = select(2, pcall(named_fields, value))
  end
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    check.wrong(value, name, "a vector of three numbers")
  end
  return x * 1.0, y * 1.0, z * 1.0
end

local function operand(value, name)
  local x, y, z = parts(value)
  if x then
    return x, y, z
  end
  x, y, z = foreign_parts(value, name)
  return x, y, z
end

---The three numbers of a vector argument, which must be finite.
---@param value any
---@param name string
---@return number x, number y, number z
local function read(value, name)
  local x, y, z = parts(value)
  if not x then
    x, y, z = foreign_parts(value, name)
  end
  if x * x + y * y + z * z <= LIMIT_SQUARED then
    return x, y, z
  end
  ---@diagnostic disable-next-line: missing-return
  check.fail("%s must be a finite vector no longer than 1e15, not (%g, %g, %g)", name, x, y, z)
end

---A vector argument as a `carom.vec3`.
---@param value any
---@param name string
---@return carom.Vec3
local function from(value, name)
  local x, y, z = parts(value)
  if x and x * x + y * y + z * z <= LIMIT_SQUARED then
    return value
  end
  return (new(read(value, name)))
end

local function factor(value, name)
  if type(value) == "number" then
    return value, value, value
  elseif type(value) == "table" and check.describe(value) == "a carom.quat" then
    check.fail("%s must be a number or a vector; to turn a vector, write rotation * vector", name)
  end
  local x, y, z = operand(value, name)
  return x, y, z
end

local meta = { __name = "carom.vec3", __newindex = check.read_only("vector", "make a new one") }

function meta.__add(a, b)
  local ax, ay, az = operand(a, "the left side of +")
  local bx, by, bz = operand(b, "the right side of +")
  return (new(ax + bx, ay + by, az + bz))
end

function meta.__sub(a, b)
  local ax, ay, az = operand(a, "the left side of -")
  local bx, by, bz = operand(b, "the right side of -")
  return (new(ax - bx, ay - by, az - bz))
end

function meta.__mul(a, b)
  local ax, ay, az = factor(a, "the left side of *")
  local bx, by, bz = factor(b, "the right side of *")
  return (new(ax * bx, ay * by, az * bz))
end

function meta.__div(a, b)
  local ax, ay, az = factor(a, "the left side of /")
  local bx, by, bz = factor(b, "the right side of /")
  return (new(ax / bx, ay / by, az / bz))
end

function meta.__unm(a)
  local x, y, z = parts(a)
  return (new(0 - x, 0 - y, 0 - z))
end

function meta.__eq(a, b)
  local ax, ay, az = parts(a)
  local bx, by, bz = parts(b)
  return ax == bx and ay == by and az == bz
end

function meta.__tostring(a)
  local x, y, z = parts(a)
  -- Adding zero drops the sign of a zero.
  return ("vec3(%.14g, %.14g, %.14g)"):format(x + 0, y + 0, z + 0)
end

---@return number x, number y, number z
function Vec3:unpack()
  local x, y, z = parts(self)
  if not x then
    check.not_self(self, "vector")
  end
  return x, y, z
end

local unpack = Vec3.unpack

---@param other carom.Vector
---@return number
function Vec3:dot(other)
  local ax, ay, az = unpack(self)
  local bx, by, bz = read(other, "other")
  return ax * bx + ay * by + az * bz
end

---@param other carom.Vector
---@return carom.Vec3
function Vec3:cross(other)
  local ax, ay, az = unpack(self)
  local bx, by, bz = read(other, "other")
  return (new(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx))
end

---@return number
function Vec3:length()
  local x, y, z = unpack(self)
  return (sqrt(x * x + y * y + z * z))
end

---@param other carom.Vector
---@return number
function Vec3:distance(other)
  local ax, ay, az = unpack(self)
  local bx, by, bz = read(other, "other")
  local x, y, z = ax - bx, ay - by, az - bz
  return (sqrt(x * x + y * y + z * z))
end

---The same direction with length 1. Zero stays zero.
---@return carom.Vec3
function Vec3:normalized()
  local x, y, z = unpack(self)
  local length = sqrt(x * x + y * y + z * z)
  return length == 0 and self or new(x / length, y / length, z / length)
end

---The mirror image in a surface.
---@param normal carom.Vector Of length 1.
---@return carom.Vec3
function Vec3:reflect(normal)
  local x, y, z = unpack(self)
  local nx, ny, nz = read(normal, "normal")
  local twice = 2 * (x * nx + y * ny + z * nz)
  return (new(x - twice * nx, y - twice * ny, z - twice * nz))
end

---The point part of the way to another. Both ends are exact.
---@param other carom.Vector
---@param share number 0 gives this one, 1 the other. It is not clamped.
---@return carom.Vec3
function Vec3:lerp(other, share)
  local ax, ay, az = unpack(self)
  local bx, by, bz = read(other, "other")
  return (new(lerp(ax, bx, share), lerp(ay, by, share), lerp(az, bz, share)))
end

local shortcut = backend.shortcut

meta.__add, meta.__sub = shortcut("add", meta.__add), shortcut("subtract", meta.__sub)
meta.__mul, meta.__div = shortcut("multiply", meta.__mul), shortcut("divide", meta.__div)
meta.__eq = shortcut("equal", meta.__eq)
for method, name in pairs({ unpack = "parts", dot = "dot", cross = "cross", length = "length" }) do
  Vec3[method] = shortcut(name, Vec3[method])
end

new, parts = backend.define_vectors(meta, Vec3)

local zero = new(0, 0, 0)

---Makes a vector from three numbers or from any vector. With no argument it is zero.
---@param x? number|carom.Vector
---@param y? number
---@param z? number
---@return carom.Vec3
local function construct(x, y, z)
  if type(x) == "number" and type(y) == "number" and type(z) == "number" then
    if (x - x) + (y - y) + (z - z) == 0 then
      return (new(x, y, z))
    end
  elseif y == nil and z == nil and type(x) ~= "number" then
    return type(x) == "nil" and zero or from(x, "x")
  end
  return (new(check.number(x, "x"), check.number(y, "y"), check.number(z, "z")))
end

---@param value any
---@return boolean
local function is(value)
  return parts(value) ~= nil
end

return {
  new = new,
  parts = parts,
  ---@type fun(value: any, name: string): number, number, number
  read = shortcut("parts", read),
  ---@type fun(value: any, name: string): carom.Vec3
  from = shortcut("vector", from),
  is = is,
  zero = zero,
  ---@type fun(x?: number|carom.Vector, y?: number, z?: number): carom.Vec3
  construct = shortcut("construct", construct),
  methods = Vec3,
}
