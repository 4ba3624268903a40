-- An affine transform is twelve numbers, a 3 x 4 matrix by columns: the three axes, then the translation.
local quat = require("carom.quat").public
local vec3 = require("carom.vec3").new

local transform = {}

transform.identity = { 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0 }

transform.defaults =
  { translation = { 0.0, 0.0, 0.0 }, rotation = { 0.0, 0.0, 0.0, 1.0 }, scale = { 1.0, 1.0, 1.0 } }

-- The core's limit on coordinates, which also keeps every product here finite.
local LARGEST = 1e15

-- An axis scaled below this, or at a smaller sine to another, is too near nothing to give a direction.
local SHORTEST = 1e-12

---Files round their rotations to 32 bits; dividing by the squared length keeps that out of the scale.
---@param translation number[]
---@param rotation number[] one of zero length gives numbers that are not finite
---@param scale number[]
---@return number[]
function transform.from_parts(translation, rotation, scale)
  local x, y, z, w = rotation[1], rotation[2], rotation[3], rotation[4]
  local twice = 2 / (x * x + y * y + z * z + w * w)
  return {
    (1 - twice * (y * y + z * z)) * scale[1],
    twice * (x * y + w * z) * scale[1],
    twice * (x * z - w * y) * scale[1],
    twice * (x * y - w * z) * scale[2],
    (1 - twice * (x * x + z * z)) * scale[2],
    twice * (y * z + w * x) * scale[2],
    twice * (x * z + w * y) * scale[3],
    twice * (y * z - w * x) * scale[3],
    (1 - twice * (x * x + y * y)) * scale[3],
    translation[1],
    translation[2],
    translation[3],
  }
end

---@param m number[] a 4 x 4 matrix by columns
---@return number[]
function transform.from_matrix(m)
  return { m[1], m[2], m[3], m[5], m[6], m[7], m[9], m[10], m[11], m[13], m[14], m[15] }
end

---@param node carom.gltf.Item
---@return number[]
function transform.of_node(node)
  if node:get("matrix"):exists() then
    return transform.from_matrix(node:get("matrix"):numbers(16))
  end
  local defaults = transform.defaults
  return transform.from_parts(
    node:get("translation"):numbers(3, defaults.translation),
    node:get("rotation"):numbers(4, defaults.rotation),
    node:get("scale"):numbers(3, defaults.scale)
  )
end

---The product of two transforms, which applies `inner` and then `outer`.
---@param outer number[]
---@param inner number[]
---@param node carom.gltf.Item is blamed if the result is not finite
---@return number[]
function transform.join(outer, inner, node)
  local joined = {}
  for column = 0, 9, 3 do
    local x, y, z = inner[column + 1], inner[column + 2], inner[column + 3]
    for row = 1, 3 do
      local value = outer[row] * x
        + outer[row + 3] * y
        + outer[row + 6] * z
        + (column == 9 and outer[row + 9] or 0)
      if value ~= value or math.abs(value) > LARGEST then
        node:refuse("has a transform that is too large or not finite, or a rotation of zero length")
      end
      joined[column + row] = value
    end
  end
  return joined
end

---The rotation that is left without scale and shear, found by orthonormalizing the axes from z. A mirror is
---taken to be along x, and a transform that flattens y or z has no rotation.
---@param t number[]
---@return carom.Quat
function transform.rotation(t)
  local y, z = vec3(t[4], t[5], t[6]), vec3(t[7], t[8], t[9])
  local x = y:normalized():cross(z:normalized())
  if math.min(x:length(), y:length(), z:length()) < SHORTEST then
    return quat.identity
  end
  x, z = x:normalized(), z:normalized()
  y = z:cross(x)
  return quat.from_matrix({ { x.x, y.x, z.x }, { x.y, y.y, z.y }, { x.z, y.z, z.z } })
end

---From the world into the space of an entity that stands at a node.
---@param t number[] the node's transform
---@param turned boolean whether the entity also takes the node's rotation
---@return number[]
function transform.into_entity(t, turned)
  local back = turned and transform.rotation(t):inverse() or quat.identity
  local shift = back * vec3(-t[10], -t[11], -t[12])
  return transform.from_parts({ shift:unpack() }, { back:unpack() }, transform.defaults.scale)
end

return transform
