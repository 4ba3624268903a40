-- What the physics extensions say of a node: KHR_physics_rigid_bodies, OMI_physics_body in its present and its
-- earlier form, and OMI_collider.
local json = require("carom.formats.gltf.json")
local properties = require("carom.formats.gltf.properties")
local shapes = require("carom.formats.gltf.shapes")

---@class carom.gltf.Physics
---@field is_body? boolean the colliders below it are parts of one thing
---@field moves? boolean
---@field collider? carom.gltf.Geometry
---@field trigger? carom.gltf.Geometry
---@field members? table<integer, true>|"all" of a compound trigger: the nodes below it that are its parts
---@field shape? carom.gltf.Geometry a collider, or a trigger if its body is one

local physics = {}

physics.EXTENSIONS = {
  KHR_implicit_shapes = true,
  KHR_physics_rigid_bodies = true,
  OMI_collider = true,
  OMI_physics_body = true,
  OMI_physics_shape = true,
}

-- A few bytes of JSON make hundreds of corners.
local CORNER_LIMIT = 2097152

local ON_NODES = { "KHR_physics_rigid_bodies", "OMI_physics_body", "OMI_physics_shape", "OMI_collider" }

---@param node carom.gltf.Node
---@return string? # the name of a physics extension that the node has
function physics.extension_of(node)
  local extensions = node.item:get("extensions")
  for _, name in ipairs(extensions:exists() and ON_NODES or {}) do
    if extensions:peek(name):exists() then
      return name
    end
  end
end

---@class carom.gltf.PhysicsReader
---@field package builder userdata
---@field package node carom.gltf.Node
---@field package known table<any, carom.gltf.Geometry|false> by the shape's value in the file
---@field package corners number of the known shapes
---@field package warned table<string, true>
local Reader = {}
Reader.__index = Reader

---@param index carom.gltf.Item
---@param extension string
---@return carom.gltf.Item
local function follow_shape(index, extension)
  local list = extension == "OMI_collider" and "colliders" or "shapes"
  return index:follow(index:root():get("extensions"):get(extension):get(list))
end

---@param index carom.gltf.Item
---@param extension string the one that lists the shapes
---@return carom.gltf.Geometry?
function Reader:shape(index, extension)
  if not index:exists() or index.value == -1 then
    return nil
  end
  local shape = follow_shape(index, extension)
  if self.known[shape.value] == nil then
    local geometry = shapes.read(shape, extension:find("^KHR") and shapes.KHR or shapes.OMI)
    self.known[shape.value] = geometry or false
    self.corners = self.corners + (geometry and geometry.points and #geometry.points / 3 or 0)
    if self.corners > CORNER_LIMIT then
      json.refuse("too many corners in physics shapes: the limit is %d", CORNER_LIMIT)
    end
  end
  if not self.known[shape.value] then
    properties.warn(self.builder, self.node, "skipped %s, which is of an unknown type", shape:path())
  end
  return self.known[shape.value] or nil
end

---@param user carom.gltf.Item a collider or a trigger
---@return carom.gltf.Geometry?
function Reader:khr_geometry(user)
  local geometry = user:get("geometry"):exists() and user:get("geometry") or user
  local form = geometry:get("convexHull").value == true and "hull" or "mesh"
  if geometry:get("mesh"):exists() then
    return { form = form, mesh = geometry:get("mesh"):follow("meshes") }
  elseif geometry:get("node"):exists() then
    return { form = form, source = geometry:get("node"):follow("nodes") }
  end
  return self:shape(geometry:get("shape"), "KHR_implicit_shapes")
end

---@param user carom.gltf.Item
---@return carom.gltf.Geometry?
function Reader:omi_geometry(user)
  return self:shape(user:get("shape"), "OMI_physics_shape")
end

---@param item carom.gltf.Item
---@param what string
function Reader:ignore(item, what)
  if item:exists() and not self.warned[what] then
    self.warned[what] = true
    properties.warn(self.builder, self.node, "ignored its %s, as on every node", what)
  end
end

---@param trigger carom.gltf.Item
---@return table<integer, true>|"all"
local function members_of(trigger)
  local members = {}
  for link in trigger:get("nodes"):each() do
    members[link:follow("nodes").key] = true
  end
  return next(members) and members or "all"
end

---The layout that KHR and OMI share.
---@param found carom.gltf.Physics
---@param body carom.gltf.Item
---@param read_geometry fun(self: carom.gltf.PhysicsReader, user: carom.gltf.Item): carom.gltf.Geometry?
function Reader:body(found, body, read_geometry)
  local motion, collider, trigger = body:get("motion"), body:get("collider"), body:get("trigger")
  if motion:exists() then
    found.is_body, found.moves = true, motion:get("type").value ~= "static"
  end
  if collider:exists() then
    found.is_body, found.collider = true, read_geometry(self, collider)
  end
  if trigger:exists() then
    found.trigger = read_geometry(self, trigger)
    found.members = (trigger:get("nodes"):count() > 0 or not found.trigger) and members_of(trigger) or nil
  end
  self:ignore(body:get("joint"), "joint")
  self:ignore(collider:get("collisionFilter"), "collision filter")
  self:ignore(trigger:get("collisionFilter"), "collision filter")
end

---In OMI's earlier form a body has only a type, and its shapes are on the nodes below it.
---@param found carom.gltf.Physics
---@param extensions carom.gltf.Item
function Reader:earlier_omi(found, extensions)
  local kind, index =
    extensions:get("OMI_physics_body"):get("type").value, extensions:get("OMI_collider"):get("collider")
  if kind == "trigger" then
    found.members = "all"
  elseif kind then
    found.is_body, found.moves = true, kind ~= "static"
  end
  local collider = self:shape(index, "OMI_collider")
  if collider and follow_shape(index, "OMI_collider"):get("isTrigger").value == true then
    found.trigger = collider
  else
    found.shape = collider or self:omi_geometry(extensions:get("OMI_physics_shape"))
  end
end

---@param node carom.gltf.Node
---@return carom.gltf.Physics
function Reader:read(node)
  local found, extensions = {}, node.item:get("extensions")
  if physics.extension_of(node) then
    self.node = node
    self:body(found, extensions:get("OMI_physics_body"), self.omi_geometry)
    self:body(found, extensions:get("KHR_physics_rigid_bodies"), self.khr_geometry)
    self:earlier_omi(found, extensions)
  end
  return found
end

---@param builder userdata
---@return carom.gltf.PhysicsReader
function physics.reader(builder)
  return setmetatable({ builder = builder, known = {}, corners = 0, warned = {} }, Reader)
end

return physics
