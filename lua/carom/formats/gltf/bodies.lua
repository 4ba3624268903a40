-- Decides what each node collides as, and whether that is part of the level or of a body: an entity with a model
-- of its own. A node's `collision` property decides first, then its physics extension, then its name's suffix,
-- and then the nearest `collision` above it.
local contents = require("carom.contents")
local core = require("carom.core")
local find_suffix = require("carom.formats.gltf.suffixes")
local json = require("carom.formats.gltf.json")
local physics = require("carom.formats.gltf.physics")
local properties = require("carom.formats.gltf.properties")
local shapes = require("carom.formats.gltf.shapes")

---@class carom.gltf.Body
---@field node carom.gltf.Node
---@field classname? string in place of the node's
---@field has_shape? boolean
---@field has_mesh? boolean
---@field model? integer
---@field from_world? number[] to its model
---@field members? table<integer, true>|"all" of a compound trigger

---@class carom.gltf.Collider
---@field geometry carom.gltf.Geometry
---@field contents integer
---@field body? carom.gltf.Body nil for the level

---@class carom.gltf.Node
---@field colliders carom.gltf.Collider[]
---@field bodies? carom.gltf.Body[] those that it starts
---@field owner? carom.gltf.Body takes its solid colliders
---@field shown_by? carom.gltf.Body takes its mesh for drawing
---@field compound? carom.gltf.Body the nearest compound trigger, at or above it
---@field form? string its own `collision`, or the nearest above it
---@field contents? integer likewise
---@field visible? boolean likewise
---@field is_drawn boolean
---@field omitted? boolean

local bits = contents.bits
local UNSEEN = contents.mask("trigger", "player_clip", "monster_clip")

local OWN_MESH = { mesh = { form = "mesh" }, hull = { form = "hull" }, box = { form = "box" } }

-- What Blender shows for an empty whose display is a cube.
local EMPTY_CUBE = shapes.box({ 2, 2, 2 })

local NOTHING = {}

---@param node carom.gltf.Node
---@return carom.gltf.Body
local function start_body(node)
  local body = { node = node }
  node.bodies = node.bodies or {}
  table.insert(node.bodies, body)
  node.shown_by = node.bodies[1]
  return body
end

---@param node carom.gltf.Node
---@param geometry? carom.gltf.Geometry
---@param mask integer
---@param body? carom.gltf.Body
local function add_collider(node, geometry, mask, body)
  if geometry then
    table.insert(node.colliders, { geometry = geometry, contents = mask, body = body })
    if body then
      body.has_shape = true
    end
  end
end

---@param node carom.gltf.Node
local function inherit(node)
  local parent = node.parent or NOTHING
  node.colliders, node.owner, node.shown_by = {}, parent.owner, parent.shown_by
  node.compound, node.form, node.contents = parent.compound, parent.form, parent.contents
  node.visible = properties.visible(node)
  if node.visible == nil then
    node.visible = parent.visible
  end
end

---A trigger is a body of its own, unless it is a part of a compound one.
---@param node carom.gltf.Node
---@param found carom.gltf.Physics
local function add_trigger(node, found)
  local body = node.compound
  if found.members or not (body and (body.members == "all" or body.members[node.item.key])) then
    body = start_body(node)
    if node.bodies[2] then
      body.classname = (properties.classname(node) or properties.class_in_name(node)) .. "_trigger"
    end
  end
  if found.members then
    body.members, node.compound = found.members, body
  end
  add_collider(node, found.trigger, bits.trigger, body)
end

---The earlier OMI form does not say of a shape whether it is solid: the nearest body does.
---@param node carom.gltf.Node
---@param found carom.gltf.Physics
local function settle_shape(node, found)
  if found.is_body then
    node.compound = node.compound and node.compound.members ~= "all" and node.compound or nil
  end
  if found.members or node.compound and node.compound.members == "all" then
    found.trigger = found.trigger or found.shape
  else
    found.collider = found.collider or found.shape
  end
end

---@param node carom.gltf.Node
---@param form? string
---@param is_marked boolean whether the node itself asks for that form
---@return carom.gltf.Geometry?
local function geometry_for(node, form, is_marked)
  if node.item:get("mesh"):exists() then
    return OWN_MESH[form]
  end
  return is_marked and form == "box" and node.item:get("children"):count() == 0 and EMPTY_CUBE or nil
end

---@param builder userdata
---@param node carom.gltf.Node
---@param found carom.gltf.Physics
---@param suffix carom.gltf.Suffix|{}
---@param default "mesh"|"none" for a mesh of which nothing is said
local function assign(builder, node, found, suffix, default)
  inherit(node)
  settle_shape(node, found)
  local own_form = properties.collision(builder, node)
  local form = own_form or not (found.collider or found.trigger) and suffix.form or nil
  local is_marked = form or found.collider or found.is_body
  if found.moves or suffix.moves or is_marked and properties.classname(node) then
    node.owner, node.contents = start_body(node), nil
  end
  node.form = own_form or node.form
  if is_marked or node.form then
    node.contents = properties.contents(builder, node) or node.contents
  end
  local mask = node.contents or bits.solid
  if form or not (found.collider or found.trigger) then
    add_collider(node, geometry_for(node, form or node.form or default, form ~= nil), mask, node.owner)
  else
    add_collider(node, found.collider, mask, node.owner)
  end
  if found.trigger or found.members then
    add_trigger(node, found)
  end
  local is_tool = #node.colliders > 0 and mask ~= 0 and contents.both(mask, UNSEEN) == mask
  node.is_drawn = node.visible or node.visible == nil and not (suffix.hidden or is_tool)
  if node.shown_by and node.is_drawn and node.item:get("mesh"):exists() then
    node.shown_by.has_mesh = true
  end
  properties.warn_of_slips(builder, node, form)
end

---One warning for each kind of mark, at the first node that has it.
---@param builder userdata
---@param nodes carom.gltf.Node[]
local function warn_of_option(builder, nodes)
  local warned = {}
  local function warn(node, mark)
    if mark and not warned[mark] then
      warned[mark] = true
      properties.warn(builder, node, "ignored %s, as on every node; the option `colliders` reads it", mark)
    end
  end
  for _, node in ipairs(nodes) do
    local suffix = find_suffix(node)
    warn(node, suffix and "the suffix -" .. suffix.word)
    warn(node, physics.extension_of(node))
  end
end

---@param builder userdata
---@param nodes carom.gltf.Node[]
---@return carom.gltf.Node[]
local function assign_by_marks(builder, nodes)
  local kept, reader, collides = {}, physics.reader(builder), false
  for _, node in ipairs(nodes) do
    local suffix = find_suffix(node) or NOTHING
    node.omitted = suffix.omitted or node.parent and node.parent.omitted
    if not node.omitted then
      assign(builder, node, reader:read(node), suffix, "none")
      kept[#kept + 1], collides = node, collides or #node.colliders > 0
    end
  end
  if not collides then
    json.need(
      core.gltf_warn(builder, "nothing collides: the option `colliders` is on, and the file marks none")
    )
  end
  return kept
end

---@param builder userdata
---@param nodes carom.gltf.Node[] each before its children
---@param by_marks? boolean the `colliders` option
---@return carom.gltf.Node[] # without those that are left out
return function(builder, nodes, by_marks)
  if by_marks then
    return assign_by_marks(builder, nodes)
  end
  warn_of_option(builder, nodes)
  for _, node in ipairs(nodes) do
    assign(builder, node, {}, NOTHING, "mesh")
  end
  return nodes
end
