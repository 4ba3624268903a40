-- Plans of the meshes that the scene places. A mesh can have any number of instances, so all of them are planned
-- and counted first. A file that would expand past the limits is refused before any triangle is made.
local core = require("carom.core")
local json = require("carom.formats.gltf.json")
local transform = require("carom.formats.gltf.transform")

---@class carom.gltf.Primitive
---@field item carom.gltf.Item
---@field cost number its triangles, and the sparse elements that are checked for each instance
---@field warned? boolean
---@field look? carom.gltf.Look

---@class carom.gltf.Reader
---@field builder userdata
---@field buffers carom.gltf.Buffers
---@field meshes table<integer, carom.gltf.Primitive[]>
---@field cost number
---@field instances number
---@field concave integer the concave volumes so far

---A mesh as one node shows it.
---@class carom.gltf.Plan
---@field primitives carom.gltf.Primitive[]
---@field morphs table[] for each primitive
---@field copies? integer with EXT_mesh_gpu_instancing
---@field gpu_accessors? table<integer, carom.gltf.Accessor>

local plans = {}

local TRIANGLES, FAN = 4, 6
local DRACO = "KHR_draco_mesh_compression"

local COST_LIMIT = 16777216
local INSTANCE_LIMIT = 1048576

local INSTANCE_PARTS = {
  { attribute = "TRANSLATION", kind = "VEC3", default = transform.defaults.translation },
  { attribute = "ROTATION", kind = "VEC4", default = transform.defaults.rotation },
  { attribute = "SCALE", kind = "VEC3", default = transform.defaults.scale },
}

---@param item carom.gltf.Item
---@param what string
local function warn(reader, item, what)
  json.need(core.gltf_warn(reader.builder, item:path() .. ": " .. what))
end

---Counts instances of primitives, and their triangles, against the limits.
---@param reader carom.gltf.Reader
local function spend(reader, instances, cost)
  reader.instances, reader.cost = reader.instances + instances, reader.cost + cost
  if reader.instances > INSTANCE_LIMIT then
    json.refuse("too many placed primitives: the limit is %d", INSTANCE_LIMIT)
  elseif reader.cost > COST_LIMIT then
    json.refuse("too many triangles, with every placed copy counted: the limit is %d", COST_LIMIT)
  end
end

---@param item carom.gltf.Item
---@return string
local function material_name(item)
  local material = item:get("material")
  return material:exists() and material:follow("materials"):name() or ""
end

---@param reader carom.gltf.Reader
---@param item carom.gltf.Item
---@param mode integer
---@return carom.gltf.Primitive
local function read_triangles(reader, item, mode)
  local positions = reader.buffers:accessor(item:get("attributes"):get("POSITION"), "VEC3")
  local indices = item:get("indices"):exists() and reader.buffers:accessor(item:get("indices"), "SCALAR")
    or nil
  if item:get("extensions"):get(DRACO):exists() and not positions.elements then
    item:refuse("is compressed with Draco (%s), which is not supported", DRACO)
  end
  local corners = (indices or positions).count
  if corners < 3 or (mode == TRIANGLES and corners % 3 ~= 0) then
    warn(reader, item, "skipped the last corners, which make no whole triangle")
  end
  local triangles = mode == TRIANGLES and math.floor(corners / 3) or math.max(corners - 2, 0)
  return {
    item = item,
    mode = mode,
    positions = positions,
    indices = indices,
    material = material_name(item),
    cost = triangles + positions.sparse_count + (indices and indices.sparse_count or 0) + 0.0,
  }
end

---@param reader carom.gltf.Reader
---@param mesh carom.gltf.Item
---@return carom.gltf.Primitive[]
local function read_mesh(reader, mesh)
  local primitives = {}
  for item in mesh:get("primitives"):each() do
    local mode = item:get("mode"):integer(TRIANGLES)
    if mode > FAN then
      item:get("mode"):expect("from 0 to 6")
    elseif mode < TRIANGLES then
      warn(reader, item, "skipped lines or points")
    elseif not item:get("attributes"):get("POSITION"):exists() then
      warn(reader, item, "skipped a primitive without positions")
    else
      primitives[#primitives + 1] = read_triangles(reader, item, mode)
    end
  end
  return primitives
end

---The morph targets that move the primitive's positions at the given weights.
---@param reader carom.gltf.Reader
---@param primitive carom.gltf.Primitive
---@param weights carom.gltf.Item
---@param copies number
---@return { item: carom.gltf.Item, offsets: carom.gltf.Accessor, weight: number }[]
local function plan_morphs(reader, primitive, weights, copies)
  local morphs, targets = {}, primitive.item:get("targets")
  for index = 0, math.min(weights:count(), targets:count()) - 1 do
    local weight, position = weights:at(index):number(), targets:at(index):get("POSITION")
    spend(reader, 1, 0)
    if weight ~= 0 and position:exists() then
      local offsets = reader.buffers:accessor(position, "VEC3")
      spend(reader, copies, copies * (primitive.cost + offsets.sparse_count))
      morphs[#morphs + 1] = { item = targets:at(index), offsets = offsets, weight = weight }
    end
  end
  return morphs
end

---The accessors of EXT_mesh_gpu_instancing, by their place in INSTANCE_PARTS.
---@param reader carom.gltf.Reader
---@param node carom.gltf.Item
---@return table<integer, carom.gltf.Accessor> accessors
---@return integer? copies nil if the node has no instances
local function plan_gpu_instancing(reader, node)
  local attributes = node:get("extensions"):get("EXT_mesh_gpu_instancing"):get("attributes")
  local accessors, copies = {}, nil
  for index, part in ipairs(attributes:exists() and INSTANCE_PARTS or {}) do
    if attributes:get(part.attribute):exists() then
      local accessor = reader.buffers:accessor(attributes:get(part.attribute), part.kind)
      if accessor.count ~= (copies or accessor.count) then
        attributes:refuse("have different counts")
      end
      accessors[index], copies = accessor, accessor.count
    end
  end
  return accessors, copies
end

---@param builder userdata
---@param buffers carom.gltf.Buffers
---@return carom.gltf.Reader
function plans.reader(builder, buffers)
  return { builder = builder, buffers = buffers, meshes = {}, cost = 0, instances = 0, concave = 0 }
end

---@param reader carom.gltf.Reader
---@param mesh carom.gltf.Item
---@param node? carom.gltf.Item gives the mesh its weights and its copies
---@return carom.gltf.Plan
function plans.new(reader, mesh, node)
  reader.meshes[mesh.key] = reader.meshes[mesh.key] or read_mesh(reader, mesh)
  local plan, weights = { primitives = reader.meshes[mesh.key], morphs = {} }, nil
  if node then
    plan.gpu_accessors, plan.copies = plan_gpu_instancing(reader, node)
    weights = node:get("weights"):exists() and node:get("weights")
  end
  local copies = math.max(plan.copies or 1, 1)
  spend(reader, copies * math.max(#plan.primitives, 1.0), 0)
  for index, primitive in ipairs(plan.primitives) do
    spend(reader, 0, copies * primitive.cost)
    plan.morphs[index] = plan_morphs(reader, primitive, weights or mesh:get("weights"), copies)
  end
  return plan
end

---@param components number[]?
---@param copy integer from 0
---@param default number[]
---@return number[]
local function instance_part(components, copy, default)
  local part = {}
  for index = 1, #default do
    part[index] = components and components[copy * #default + index] or default[index]
  end
  return part
end

---Calls `visit` with the transform of each copy of the mesh.
---@param reader carom.gltf.Reader
---@param plan carom.gltf.Plan
---@param outer number[] the node's transform
---@param node carom.gltf.Item
---@param visit fun(placement: number[])
function plans.each_copy(reader, plan, outer, node, visit)
  if not plan.copies then
    visit(outer)
    return
  end
  local components, parts = {}, {}
  for index = 1, #INSTANCE_PARTS do
    local accessor = plan.gpu_accessors[index]
    components[index] = accessor and json.need(core.gltf_components(reader.builder, accessor))
  end
  for copy = 0, plan.copies - 1 do
    for index, part in ipairs(INSTANCE_PARTS) do
      parts[index] = instance_part(components[index], copy, part.default)
    end
    visit(transform.join(outer, transform.from_parts(parts[1], parts[2], parts[3]), node))
  end
end

---Makes the triangles of one copy.
---@param reader carom.gltf.Reader
---@param plan carom.gltf.Plan
---@param placement number[]
---@param target userdata|table a cloud, or a model to collide or be drawn in
function plans.add(reader, plan, placement, target)
  for index, primitive in ipairs(plan.primitives) do
    local flat, message =
      core.gltf_primitive(reader.builder, primitive, placement, plan.morphs[index], target)
    if not flat then
      json.refuse("%s: %s", primitive.item:path(), message)
    elseif flat > 0 and not primitive.warned then
      primitive.warned = true
      warn(
        reader,
        primitive.item,
        ("skipped %d triangle%s without area"):format(flat, flat == 1 and "" or "s")
      )
    end
  end
end

plans.spend, plans.warn = spend, warn

return plans
