-- The custom properties that the reader itself acts on. Any of them may also be a game's own, with another
-- meaning, so a value that makes no sense here is a warning and never a refusal.
local contents = require("carom.contents")
local core = require("carom.core")
local json = require("carom.formats.gltf.json")

local properties = {}

local FORMS = { mesh = true, hull = true, box = true, none = true }

local bits = contents.bits
local CLASS_CONTENTS = { func_water = bits.water, func_ladder = bits.ladder }

---@param node carom.gltf.Node
---@param name string
---@return any
local function value_of(node, name)
  return node.item:get("extras"):peek(name).value
end

---@param builder userdata
---@param node carom.gltf.Node
---@param format string
function properties.warn(builder, node, format, ...)
  local name = node.name ~= "" and (' ("%s")'):format(node.name:match("^[^%c]*")) or ""
  name = #name <= 80 and name or ""
  json.need(core.gltf_warn(builder, node.item:path() .. name .. ": " .. format:format(...)))
end

---@param node carom.gltf.Node
---@return string?
function properties.classname(node)
  local classname = value_of(node, "classname")
  return type(classname) == "string" and classname or nil
end

---The node's name, without the number that Blender gives a copy.
---@param node carom.gltf.Node
---@return string
function properties.class_in_name(node)
  return node.name:match("^(.+)%.%d%d%d+$") or node.name
end

---@param builder userdata
---@param node carom.gltf.Node
---@return "mesh"|"hull"|"box"|"none"|nil
function properties.collision(builder, node)
  local value = value_of(node, "collision")
  local form = type(value) == "string" and value:lower():match("^%s*(%a+)%s*$")
  if FORMS[form] then
    return form --[[@as any]]
  elseif value ~= nil then
    properties.warn(builder, node, 'ignored `collision`, which must be "mesh", "hull", "box" or "none"')
  end
end

---@param text string
---@return integer? # nil unless it has names of contents, and nothing else
local function mask_in(text)
  local mask
  for name in text:lower():gmatch("[^%s,]+") do
    if not bits[name] then
      return nil
    end
    mask = contents.either(mask or 0, bits[name])
  end
  return mask
end

---What the node's `contents` say, or else its class.
---@param builder userdata
---@param node carom.gltf.Node
---@return integer?
function properties.contents(builder, node)
  local value, classname = value_of(node, "contents"), properties.classname(node) or ""
  local mask = type(value) == "string" and mask_in(value)
  if value ~= nil and not mask then
    properties.warn(
      builder,
      node,
      'ignored `contents`, which must be names such as "water" or "ladder solid"'
    )
  end
  return mask or CLASS_CONTENTS[classname] or classname:find("^trigger_") and bits.trigger or nil
end

---@param node carom.gltf.Node
---@return boolean? # nil if the node does not say
function properties.visible(node)
  local value = value_of(node, "visible")
  if value == nil then
    return nil
  end
  return not (value == false or value == 0 or value == "false" or value == "0")
end

---@param name string
---@return boolean
local function needs_shape(name)
  return (name:find("^func_") or name:find("^trigger_")) ~= nil
end

---@param node carom.gltf.Node that has a mesh
---@param form? string
---@return string?
local function slip_on_mesh(node, form)
  local mask = value_of(node, "contents")
  if node.item:get("mesh"):follow("meshes"):get("extras"):peek("collision"):exists() and not form then
    return "`collision` is a property of its mesh data; it must be one of the object"
  elseif not node.bodies and needs_shape(properties.classname(node) or "") then
    return "has no `collision` property, so its mesh is not that entity's shape"
  elseif form and not node.owner and needs_shape(node.name) then
    return "has no `classname` property, so it is part of the level"
  elseif not node.contents and type(mask) == "string" and mask_in(mask) then
    return "ignored `contents`, which needs a `collision` property"
  end
end

---Warns of the mistakes that would leave a level quietly without its door or its water.
---@param builder userdata
---@param node carom.gltf.Node with its colliders assigned
---@param form? string that which the node itself asks for
function properties.warn_of_slips(builder, node, form)
  local slip
  if node.item:get("mesh"):exists() then
    slip = slip_on_mesh(node, form)
  elseif form and form ~= "none" and #node.colliders == 0 and node.item:get("children"):count() == 0 then
    slip = 'has no mesh to collide as; an empty needs the `collision` "box"'
  end
  if slip then
    properties.warn(builder, node, "%s", slip)
  end
end

return properties
