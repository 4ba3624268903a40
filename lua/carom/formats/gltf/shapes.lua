-- The shapes of KHR_implicit_shapes, OMI_physics_shape and OMI_collider. A model has only flat faces, so a round
-- shape becomes the hull of points on it.
local exact = require("carom.math")

---One of `points`, `mesh` and `source` says what it is made of; with none, the node's own mesh does.
---@class carom.gltf.Geometry
---@field form "mesh"|"hull"|"box"
---@field points? number[] a flat array
---@field mesh? carom.gltf.Item
---@field source? carom.gltf.Item a node, for its mesh and those below it
---@field remark? string for a warning

local shapes = {}

-- The corners of a ring. With half as many rings, a sphere's faces lie within 2% of its radius.
local SEGMENTS = 24

-- A plane is a slab, of this share of its longer side. One without ends is cut to a length in metres.
local PLANE_THICKNESS, PLANE_LENGTH = 1e-3, 2000

-- The default lengths of each family.
shapes.KHR = { radius = 0.25, capsule = 0.5, cylinder = 0.5 }
shapes.OMI = { radius = 0.5, capsule = 1, cylinder = 2 }

---@param item carom.gltf.Item
---@param default number
---@return number
local function length_of(item, default)
  local length = item:exists() and item:number() or default
  return length >= 0 and length <= 1e15 and length or item:expect("from 0 to 1e15")
end

local function add_point(points, x, y, z)
  local count = #points
  points[count + 1], points[count + 2], points[count + 3] = x, y, z
end

---Whole quarter turns are exact, so that a round shape has its true bounds.
---@param segment integer
---@return number
local function sine(segment)
  return segment % (SEGMENTS / 2) == 0 and 0.0 or exact.sin(2 * math.pi * segment / SEGMENTS)
end

local function add_ring(points, radius, y)
  for segment = 1, SEGMENTS do
    add_point(points, radius * sine(segment + SEGMENTS / 4), y, radius * sine(segment))
  end
end

local function add_ball(points, radius, y)
  for segment = -SEGMENTS / 4, SEGMENTS / 4 do
    add_ring(points, radius * sine(segment + SEGMENTS / 4), y + radius * sine(segment))
  end
end

---@param size number[]
---@param middle? number its height
---@return carom.gltf.Geometry
function shapes.box(size, middle)
  local x, y, z = size[1] / 2, size[2] / 2, size[3] / 2
  return { form = "box", points = { -x, (middle or 0) - y, -z, x, (middle or 0) + y, z } }
end

---@type table<string, fun(item: carom.gltf.Item, defaults: table, is_flat: boolean): carom.gltf.Geometry>
local readers = {}

function readers.box(item)
  return shapes.box(item:get("size"):numbers(3, { 1, 1, 1 }))
end

function readers.plane(item)
  local x, z = length_of(item:get("sizeX"), PLANE_LENGTH), length_of(item:get("sizeZ"), PLANE_LENGTH)
  local thickness = PLANE_THICKNESS * math.max(x, z)
  local slab = shapes.box({ x, thickness, z }, -thickness / 2)
  if not (item:get("sizeX"):exists() and item:get("sizeZ"):exists()) then
    slab.remark = ("cut an endless plane to %d m"):format(PLANE_LENGTH)
  end
  return slab
end

function readers.sphere(item)
  local points = {}
  add_ball(points, length_of(item:get("radius"), 0.5), 0)
  return { form = "hull", points = points }
end

---@param add_end fun(points: number[], radius: number, y: number)
---@return carom.gltf.Geometry
local function with_two_ends(add_end, item, defaults, height)
  local points, radius = {}, length_of(item:get("radius"), defaults.radius)
  add_end(points, length_of(item:get("radiusBottom"), radius), -height / 2)
  add_end(points, length_of(item:get("radiusTop"), radius), height / 2)
  return { form = "hull", points = points }
end

function readers.cylinder(item, defaults)
  return with_two_ends(add_ring, item, defaults, length_of(item:get("height"), defaults.cylinder))
end

---The height lies between the centres of the caps. OMI's earlier form, which Godot writes, has one `radius`, and
---its height includes the caps.
function readers.capsule(item, defaults, is_flat)
  local height = length_of(item:get("height"), defaults.capsule)
  if is_flat or item:get("radius"):exists() then
    height = length_of(item:get("height"), 2) - 2 * length_of(item:get("radius"), defaults.radius)
  end
  return with_two_ends(add_ball, item, defaults, math.max(height, 0))
end

function readers.convex(item)
  return { form = "hull", mesh = item:get("mesh"):follow("meshes") }
end

function readers.trimesh(item)
  return { form = "mesh", mesh = item:get("mesh"):follow("meshes") }
end

readers.hull = readers.convex

---A shape's numbers are in a member named after its type, or in OMI's earlier form flat beside the type.
---@param shape carom.gltf.Item
---@param defaults table `shapes.KHR` or `shapes.OMI`
---@return carom.gltf.Geometry? # nil for an unknown type
function shapes.read(shape, defaults)
  local kind = shape:get("type"):string()
  local is_nested = shape:get(kind):exists()
  return readers[kind]
    and readers[kind](
      is_nested and shape:get(kind) or shape,
      defaults,
      not is_nested and defaults == shapes.OMI
    )
end

return shapes
