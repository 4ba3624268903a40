-- Where a skinned mesh stands. glTF places it by its joints, and ignores the transform of its own node.
local core = require("carom.core")
local json = require("carom.formats.gltf.json")
local transform = require("carom.formats.gltf.transform")

---@param reader carom.gltf.Reader
---@param skin carom.gltf.Item
---@return number[]
local function first_inverse_bind(reader, skin)
  if not skin:get("inverseBindMatrices"):exists() then
    return transform.identity
  end
  -- It is read as four columns.
  local accessor = reader.buffers:accessor(skin:get("inverseBindMatrices"), "MAT4")
  accessor.count, accessor.width, accessor.stride, accessor.sparse_count = 4, 4, 0, 0
  return transform.from_matrix(json.need(core.gltf_components(reader.builder, accessor)))
end

---In the bind pose all the joints move the mesh alike, so the first stands for them.
---@param reader carom.gltf.Reader
---@param node carom.gltf.Node
---@param nodes table<integer, carom.gltf.Node> those of the scene, by their index in the file
---@return number[] # to the world
return function(reader, node, nodes)
  local skin = node.item:get("skin"):follow("skins")
  local joint = skin:get("joints"):count() > 0 and nodes[skin:get("joints"):at(0):integer()]
  if not joint then
    return transform.identity
  end
  return transform.join(joint.transform, first_inverse_bind(reader, skin), node.item)
end
