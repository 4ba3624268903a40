-- Shapes: tables around a C handle, which is their first item.
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local quat = require("carom.quat")
local seal = require("carom.seal")
local backend = require("carom.backend")
local vec3 = require("carom.vec3")

---A shape never changes, and any number of entities and worlds can share it.
---@class carom.Shape
---@field kind "box"|"sphere"|"capsule"|"obb"|"hull"|"compound"|"mesh"|"heightfield"|"blocks"|"model"
---@field radius? number Of a sphere or capsule.
---@field height? number Of a capsule.
---@field contents integer Those of its pieces; solid for a convex shape.
---@field [1] userdata
---@field _link any
---@field _convex boolean Whether it can be traced: it is convex, or a compound of convex parts.
---@field _is_round? boolean Of a compound: whether a part is a sphere or a capsule.
---@field _surfaces? string[]
---@field _recipe? number[] The numbers that its constructor was given.
---@field _digest? string Tells it from others of its kind, in place of its numbers.
---@field _stored_kind? string Its row of `shape.rebuild`, where that is not its `kind`.
---@field _stored_numbers? fun(self: carom.Shape): number[] What that row takes.
---@field _edition? fun(self: carom.Shape): any Of a shape that can be edited: a value that changes when it does.
local Shape = {}
local meta =
  { __index = Shape, __name = "carom.shape", __newindex = check.read_only("shape", "make a new one") }

local shape = { methods = Shape, AXES = { y = 1, z = 2 } }

---For each kind that a snapshot can hold, the function that makes it again from `shape.numbers`. A map's model has
---none: it is found in the map.
---@type table<string, fun(numbers: number[], find?: fun(key: string): carom.Shape): carom.Shape>
shape.rebuild = {}

---The numbers that tell a shape from others of its kind: its recipe or, for a mesh, its triangles.
---@param value carom.Shape
---@return number[]
function shape.numbers(value)
  return value._recipe or value._stored_numbers and value:_stored_numbers() or value:triangles()
end

---Appends strings to a shape's numbers: their count, then each as its length and its bytes.
---@param numbers number[]
---@param names string[]
function shape.append_names(numbers, names)
  numbers[#numbers + 1] = #names
  for _, name in ipairs(names) do
    numbers[#numbers + 1] = #name
    for at = 1, #name do
      numbers[#numbers + 1] = name:byte(at)
    end
  end
end

---Reads them back, or raises an error.
---@param numbers number[]
---@param at integer The place before them.
---@param limit integer How many there may be.
---@return string[] names
---@return integer at Their last place.
function shape.read_names(numbers, at, limit)
  local names, count = {}, check.integer(numbers[at + 1], "count", 0, limit)
  at = at + 1
  for number = 1, count do
    local letters = {}
    for index = 1, check.integer(numbers[at + 1], "length", 1, #numbers - at - 1) do
      letters[index] = string.char(numbers[at + 1 + index])
    end
    names[number], at = table.concat(letters), at + 1 + #letters
  end
  return names, at
end

---@param handle userdata
---@param kind string
---@param surfaces? string[] The name of each surface number.
---@param fields? table More fields: `radius`, `height`, and private ones.
---@param public? table The public fields and methods that only its kind has.
---@return carom.Shape
function shape.wrap(handle, kind, surfaces, fields, public)
  local self, own_contents = fields or {}, core.shape_contents(handle)
  public = public or {}
  public.kind, public.contents = kind, own_contents or contents.bits.solid
  public.radius, public.height, self.radius, self.height = self.radius, self.height, nil, nil
  self[1], self._link, self._surfaces, self._convex =
    handle, backend.shape_link(handle), surfaces, not own_contents
  return (seal(self, public, meta))
end

---@param value any
---@return boolean
function shape.is(value)
  return getmetatable(value) == meta
end

---@param value any
---@param name string
---@return carom.Shape
function shape.read(value, name)
  if getmetatable(value) ~= meta then
    check.wrong(value, name, "a shape")
  end
  return value
end

---A shape that can be swept, or nil, which is a point.
---@param value any
---@param name string
---@return carom.Shape?
function shape.read_convex(value, name)
  if value ~= nil and not shape.read(value, name)._convex then
    check.fail("%s must be convex: a %s can be placed, but not traced", name, value.kind)
  end
  return value
end

---A box that is aligned with the axes, and never turns.
---@param mins carom.Vector
---@param maxs carom.Vector
---@return carom.Shape
function shape.box(mins, maxs)
  local ax, ay, az = vec3.read(mins, "mins")
  local bx, by, bz = vec3.read(maxs, "maxs")
  if ax > bx or ay > by or az > bz then
    check.fail("mins must not be above maxs on any axis")
  end
  return shape.wrap(
    core.shape_box(ax, ay, az, bx, by, bz),
    "box",
    nil,
    { _recipe = { ax, ay, az, bx, by, bz } }
  )
end

function shape.rebuild.box(n)
  return shape.box({ n[1], n[2], n[3] }, { n[4], n[5], n[6] })
end

---@param radius number
---@return carom.Shape
function shape.sphere(radius)
  radius = check.positive(radius, "radius")
  return shape.wrap(
    core.shape_capsule(radius, 2 * radius),
    "sphere",
    nil,
    { radius = radius, _recipe = { radius } }
  )
end

function shape.rebuild.sphere(n)
  return shape.sphere(n[1])
end

---A capsule around its origin, along the world's `up`.
---@param radius number
---@param height number With the caps: at least twice the radius.
---@return carom.Shape
function shape.capsule(radius, height)
  radius, height = check.positive(radius, "radius"), check.positive(height, "height")
  if height < 2 * radius then
    check.fail("height includes the caps, so it must be at least twice the radius, %g", 2 * radius)
  end
  local fields = { radius = radius, height = height, _recipe = { radius, height } }
  return shape.wrap(core.shape_capsule(radius, height), "capsule", nil, fields)
end

function shape.rebuild.capsule(n)
  return shape.capsule(n[1], n[2])
end

---An oriented box.
---@param center carom.Vector
---@param half_extents carom.Vector
---@param rotation? carom.Rotation
---@return carom.Shape
function shape.obb(center, half_extents, rotation)
  local cx, cy, cz = vec3.read(center, "center")
  local hx, hy, hz = vec3.read(half_extents, "half_extents")
  local x, y, z, w = quat.read(rotation == nil and quat.identity or rotation, "rotation")
  if hx < 0 or hy < 0 or hz < 0 then
    check.fail("half_extents must not be negative")
  end
  local fields = { _recipe = { cx, cy, cz, hx, hy, hz, x, y, z, w } }
  return shape.wrap(core.shape_obb(cx, cy, cz, hx, hy, hz, x, y, z, w), "obb", nil, fields)
end

function shape.rebuild.obb(n)
  return shape.obb({ n[1], n[2], n[3] }, { n[4], n[5], n[6] }, { n[7], n[8], n[9], n[10] })
end

local function read_point(flat, at, list, index, name)
  local x, y, z = vec3.parts(list[index])
  if not (x and x * x + y * y + z * z <= check.LIMIT) then
    x, y, z = vec3.read(list[index], name .. "[" .. index .. "]")
  end
  flat[at + 1], flat[at + 2], flat[at + 3] = x, y, z
end

---A list of vectors, or of their numbers, as checked numbers. It may be the list itself.
---@param list any
---@param name string
---@return number[]
function shape.read_points(list, name)
  if type(check.table(list, name)[1]) ~= "number" then
    local flat = {}
    for index = 1, #list do
      read_point(flat, 3 * index - 3, list, index, name)
    end
    return flat
  elseif #list % 3 ~= 0 then
    check.fail("%s must have three numbers for each point, not %d in all", name, #list)
  end
  for index = 1, #list do
    local number = rawget(list, index)
    if type(number) ~= "number" or not (number >= -check.LIMIT and number <= check.LIMIT) then
      check.between(number, name .. "[" .. index .. "]", -check.LIMIT, check.LIMIT)
    end
  end
  return list
end

---The smallest convex solid that holds the points. They must not all lie in one plane.
---@param points carom.Vector[]|number[]
---@return carom.Shape
function shape.hull(points)
  local recipe = {}
  for index, number in ipairs(shape.read_points(points, "points")) do
    recipe[index] = number * 1.0
  end
  local handle, limit = core.solid_hull(recipe)
  if limit then
    check.fail("points make a hull of more than %d corners: use fewer, or place them as a carom.mesh", limit)
  elseif not handle then
    check.fail("points are flat: a hull needs four or more that do not lie in one plane")
  end
  return shape.wrap(handle, "hull", nil, { _recipe = recipe })
end

shape.rebuild.hull = shape.hull

local function axis_of(up)
  return shape.AXES[up == nil and "z" or check.up(up, "up")]
end

---The box around the shape.
---@param up? "z"|"y" The axis along which a capsule lies; `"z"` by default.
---@return carom.Vec3 mins
---@return carom.Vec3 maxs
function Shape:bounds(up)
  check.self(self, meta, "shape")
  local ax, ay, az, bx, by, bz = core.shape_bounds(self[1], axis_of(up))
  return vec3.new(ax, ay, az), vec3.new(bx, by, bz)
end

---The surface as a flat array, nine numbers a triangle, anticlockwise from outside.
---@param mask? carom.Mask Of a model, only what has these contents.
---@param up? "z"|"y" The axis along which a capsule lies; `"z"` by default.
---@return number[]
function Shape:triangles(mask, up)
  check.self(self, meta, "shape")
  return core.shape_triangles(self[1], contents.read(mask == nil and "all" or mask, "mask"), axis_of(up))
end

function meta.__tostring(self)
  return ("carom.shape(%s)"):format(self.kind)
end

return shape
