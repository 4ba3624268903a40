-- Fills the models with the nodes' colliders, as triangles or as brushes.
local contents = require("carom.contents")
local core = require("carom.core")
local json = require("carom.formats.gltf.json")
local place_skin = require("carom.formats.gltf.skins")
local plans = require("carom.formats.gltf.plans")
local properties = require("carom.formats.gltf.properties")
local transform = require("carom.formats.gltf.transform")

---@class carom.gltf.Node
---@field mesh_transform number[] to the world; it differs from the node's if the mesh is skinned

---A collider that is ready to add.
---@class carom.gltf.Job
---@field node carom.gltf.Node
---@field collider carom.gltf.Collider
---@field to_world number[]
---@field own? carom.gltf.Plan the node's own mesh, each copy of which is a collider
---@field pieces { plan: carom.gltf.Plan, transform: number[], item: carom.gltf.Item }[] or the meshes of one
---@field warned? boolean

-- Cutting up a concave volume costs far more than its few triangles are counted for.
local CONCAVE_LIMIT = 1024

local ADDED = { made = true, carved = true, filled = true }

local REMARKS = {
  filled = "is concave, and open or too detailed to cut up, so its hull is the volume; split it into children",
  flat = "is flat, so it has no inside",
  intricate = "its hull has more than 1,024 faces, so it stays a mesh, which has no inside",
}

---The meshes of a node and of all below it, in that node's own space.
---@param reader carom.gltf.Reader
---@param source carom.gltf.Item
local function plan_subtree(reader, source)
  local pieces, stack = {}, { { item = source, transform = transform.identity } }
  while #stack > 0 do
    local piece = table.remove(stack)
    plans.spend(reader, 1, 0)
    if piece.item:get("mesh"):exists() then
      piece.plan = plans.new(reader, piece.item:get("mesh"):follow("meshes"), piece.item)
      pieces[#pieces + 1] = piece
    end
    for link in piece.item:get("children"):each() do
      local child = link:follow("nodes")
      stack[#stack + 1] =
        { item = child, transform = transform.join(piece.transform, transform.of_node(child), child) }
    end
  end
  return pieces
end

---@param reader carom.gltf.Reader
---@param node carom.gltf.Node
---@param collider carom.gltf.Collider
---@return carom.gltf.Job
local function plan_job(reader, node, collider)
  local job, geometry =
    { node = node, collider = collider, to_world = node.transform, pieces = {} }, collider.geometry
  if geometry.points then
    plans.spend(reader, 1, #geometry.points / 3)
  elseif geometry.source then
    job.pieces = plan_subtree(reader, geometry.source)
  elseif geometry.mesh then
    job.pieces[1] =
      { plan = plans.new(reader, geometry.mesh), transform = transform.identity, item = node.item }
  else
    job.own, job.to_world =
      plans.new(reader, node.item:get("mesh"):follow("meshes"), node.item), node.mesh_transform
  end
  return job
end

---@param reader carom.gltf.Reader
---@param job carom.gltf.Job
---@param placement number[]
---@param target userdata|table
local function add_triangles(reader, job, placement, target)
  if job.own then
    plans.add(reader, job.own, placement, target)
  end
  for _, piece in ipairs(job.pieces) do
    local outer = transform.join(placement, piece.transform, piece.item)
    plans.each_copy(reader, piece.plan, outer, piece.item, function(copy)
      plans.add(reader, piece.plan, copy, target)
    end)
  end
end

---@param mask integer
---@return boolean # whether these contents mean nothing without an inside
local function is_volume(mask)
  return contents.has(mask, "liquid") or contents.has(mask, "trigger") or mask == contents.bits.ladder
end

---A mesh has no inside, so that of a volume gives way to brushes. An entity's class may make a trigger of any
---shape, so its mesh also does where that changes nothing else.
---@param collider carom.gltf.Collider
---@return "hull"|"box"|"volume"|"exact"|nil
local function brush_form(collider)
  local form = collider.geometry.form
  if form ~= "mesh" then
    return form --[[@as "hull"|"box"]]
  end
  return is_volume(collider.contents) and "volume" or collider.body and "exact" or nil
end

---@param reader carom.gltf.Reader
---@param job carom.gltf.Job
---@param remark? string
local function warn_once(reader, job, remark)
  if remark and not job.warned then
    job.warned = true
    properties.warn(reader.builder, job.node, "%s", remark)
  end
end

---@param reader carom.gltf.Reader
---@param job carom.gltf.Job
---@param placement number[] to the model
---@param target { model: integer, contents: integer }
---@return boolean added
local function add_brush(reader, job, placement, target)
  local geometry, form = job.collider.geometry, brush_form(job.collider)
  if not form then
    return false
  end
  local cloud = core.gltf_cloud(geometry.points or {})
  add_triangles(reader, job, transform.identity, cloud)
  local outcome, message = core.gltf_solid(reader.builder, cloud, placement, target, form)
  if not outcome then
    json.refuse("%s: %s", job.node.item:path(), message)
  end
  if form == "volume" and (outcome == "carved" or outcome == "filled") then
    reader.concave = reader.concave + 1
  end
  if reader.concave > CONCAVE_LIMIT then
    json.refuse("too many concave volumes: the limit is %d", CONCAVE_LIMIT)
  end
  local is_expected = form == "exact" or outcome == "filled" and geometry.form ~= "mesh"
  warn_once(reader, job, not is_expected and REMARKS[outcome] or geometry.remark)
  return ADDED[outcome] or false
end

---@param reader carom.gltf.Reader
---@param job carom.gltf.Job
local function add_job(reader, job)
  local body = job.collider.body
  local target = { model = body and body.model or 0, contents = job.collider.contents }
  local function add(placement)
    if not add_brush(reader, job, placement, target) then
      add_triangles(reader, job, placement, target)
    end
  end
  if not body then
    json.need(core.gltf_part(reader.builder, job.node.part))
  end
  local placement = body and transform.join(body.from_world, job.to_world, job.node.item) or job.to_world
  if job.own then
    plans.each_copy(reader, job.own, placement, job.node.item, add)
  else
    add(placement)
  end
end

---@param reader carom.gltf.Reader
---@param node carom.gltf.Node
---@param by_index table<integer, carom.gltf.Node>
---@return number[]
local function place_mesh(reader, node, by_index)
  if not (node.item:get("mesh"):exists() and node.item:get("skin"):exists()) then
    return node.transform
  end
  plans.warn(reader, node.item, "ignored the skin, so the mesh stays in its bind pose")
  return place_skin(reader, node, by_index)
end

---A body's model lies around its node's origin, which is therefore its pivot. One with a shape is spawned unturned,
---like a brush entity, so its model takes the node's rotation.
---@param builder userdata
---@param body carom.gltf.Body
local function start_model(builder, body)
  if body.has_shape or body.has_mesh then
    body.model = json.need(core.gltf_model(builder))
    body.from_world = transform.into_entity(body.node.transform, not body.has_shape)
  end
end

---@param reader carom.gltf.Reader
---@param nodes carom.gltf.Node[]
return function(reader, nodes)
  local jobs, by_index = {}, {}
  for _, node in ipairs(nodes) do
    by_index[node.item.key] = node
    for _, body in ipairs(node.bodies or {}) do
      start_model(reader.builder, body)
    end
  end
  for _, node in ipairs(nodes) do
    node.mesh_transform = place_mesh(reader, node, by_index)
    for _, collider in ipairs(node.colliders) do
      jobs[#jobs + 1] = plan_job(reader, node, collider)
    end
  end
  for _, job in ipairs(jobs) do
    add_job(reader, job)
  end
end
