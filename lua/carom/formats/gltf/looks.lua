-- What the scene looks like, for the `draw` option: the visible meshes, with their normals, texture coordinates and
-- colours.
local contents = require("carom.contents")
local core = require("carom.core")
local exact = require("carom.math")
local json = require("carom.formats.gltf.json")
local plans = require("carom.formats.gltf.plans")
local transform = require("carom.formats.gltf.transform")

---@class carom.gltf.Look
---@field normals? carom.gltf.Accessor
---@field uvs? carom.gltf.Accessor
---@field colors? carom.gltf.Accessor
---@field uv_transform number[]

---@param moved carom.gltf.Item KHR_texture_transform, which may be missing
---@return number[]
local function uv_transform(moved)
  local offset, scale = moved:get("offset"):numbers(2, { 0, 0 }), moved:get("scale"):numbers(2, { 1, 1 })
  local angle = moved:get("rotation"):exists() and moved:get("rotation"):number() or 0
  if math.abs(angle) > 1e6 then
    moved:get("rotation"):expect("from -1e6 to 1e6")
  end
  local sine, cosine = exact.sin(angle), exact.cos(angle)
  local u, v = scale[1], scale[2]
  return { cosine * u, -sine * u, 0, sine * v, cosine * v, 0, 0, 0, 1, offset[1], offset[2], 0 }
end

---@param reader carom.gltf.Reader
---@param index carom.gltf.Item
---@param kind "VEC2"|"VEC3"|"VEC4"
---@return carom.gltf.Accessor?
local function optional(reader, index, kind)
  return index:exists() and reader.buffers:accessor(index, kind) or nil
end

---The texture coordinates are those that the material's base colour uses.
---@param reader carom.gltf.Reader
---@param item carom.gltf.Item a primitive
---@return carom.gltf.Look
local function read_look(reader, item)
  local attributes, material = item:get("attributes"), item:get("material")
  material = material:exists() and material:follow("materials") or material
  local texture = material:get("pbrMetallicRoughness"):get("baseColorTexture")
  local moved, colors = texture:get("extensions"):get("KHR_texture_transform"), attributes:get("COLOR_0")
  local set = moved:get("texCoord"):integer(texture:get("texCoord"):integer(0))
  local has_alpha = colors:exists() and colors:follow("accessors"):get("type").value == "VEC4"
  return {
    normals = optional(reader, attributes:get("NORMAL"), "VEC3"),
    uvs = optional(reader, attributes:get(("TEXCOORD_%.0f"):format(set)), "VEC2"),
    colors = optional(reader, colors, has_alpha and "VEC4" or "VEC3"),
    uv_transform = uv_transform(moved),
  }
end

---@param accessor? carom.gltf.Accessor
---@return integer
local function sparse_count(accessor)
  return accessor and accessor.sparse_count or 0
end

---@param reader carom.gltf.Reader
---@param node carom.gltf.Node
---@return carom.gltf.Plan
local function plan_node(reader, node)
  local plan = plans.new(reader, node.item:get("mesh"):follow("meshes"), node.item)
  for index, primitive in ipairs(plan.primitives) do
    local look = primitive.look or read_look(reader, primitive.item)
    local cost = sparse_count(look.normals) + sparse_count(look.uvs) + sparse_count(look.colors)
    for _, morph in ipairs(plan.morphs[index]) do
      morph.normals = optional(reader, morph.item:get("NORMAL"), "VEC3")
      cost = cost + sparse_count(morph.normals)
    end
    primitive.look = look
    plans.spend(reader, 0, (plan.copies or 1.0) * cost)
  end
  return plan
end

---@param reader carom.gltf.Reader
---@param node carom.gltf.Node
---@param plan carom.gltf.Plan
local function draw_node(reader, node, plan)
  local body, placement = node.shown_by, node.mesh_transform
  if body then
    placement = transform.join(body.from_world, placement, node.item)
  else
    json.need(core.gltf_part(reader.builder, node.part))
  end
  local target = { model = body and body.model or 0, draws = true }
  target.is_liquid = contents.has(node.contents or 0, "liquid")
  plans.each_copy(reader, plan, placement, node.item, function(copy)
    plans.add(reader, plan, copy, target)
  end)
end

---Call it after the colliders are added. What is drawn is counted against the limits by itself.
---@param reader carom.gltf.Reader
---@param nodes carom.gltf.Node[]
return function(reader, nodes)
  reader.cost, reader.instances, reader.buffers.only_to_draw = 0, 0, true
  local planned = {}
  for index, node in ipairs(nodes) do
    planned[index] = node.is_drawn and node.item:get("mesh"):exists() and plan_node(reader, node)
  end
  for index, node in ipairs(nodes) do
    if planned[index] then
      draw_node(reader, node, planned[index])
    end
  end
end
