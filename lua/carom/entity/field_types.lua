-- How a value that a script gives for an entity's field is checked, by the field's type in the schema.
local check = require("carom.check")
local contents = require("carom.contents")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

---@alias carom.FieldType "boolean"|"number"|"vector"|"rotation"|"entity"|"contents"|"shape"|"callback"|"scale"

---Turns a given value into the one that the entity holds, or raises an error that has `name` in it.
---@alias carom.FieldReader fun(value: any, name: string, world: carom.World): any

local field_types = {}

local function read_entity(value, name, world)
  return entity.read(value, name, world)._self
end

local function read_callback(value, name)
  return value and check.callable(value, name)
end

-- These get every value, nil included.
local STRICT = { boolean = check.boolean, vector = vec3.from, rotation = quat.from, callback = read_callback }

-- For these types, nil stands for the field's default.
local OPTIONAL = { number = check.number, entity = read_entity, contents = contents.read, shape = shape.read }

---@param field carom.EntityField Not of the type "scale", which depends on the entity's shape: see `read_scale`.
---@return carom.FieldReader
function field_types.reader(field)
  local read, default = OPTIONAL[field.type], field.default
  if not read then
    return assert(STRICT[field.type], "an unknown type of field")
  end
  return function(value, name, world)
    if value == nil then
      return default
    end
    return (read(value, name, world))
  end
end

---The scale of placed geometry: one factor, or one for each axis.
---@param value any
---@param placed carom.Shape?
---@return carom.Vec3
function field_types.read_scale(value, placed)
  local scale = type(value) == "number" and vec3.new(check.number(value, "scale"), value, value)
    or vec3.from(value, "scale")
  local x, y, z = math.abs(scale.x), math.abs(scale.y), math.abs(scale.z)
  if math.min(x, y, z) < 1e-9 or math.max(x, y, z) > 1e9 then
    check.fail("scale must be from 1e-9 to 1e9 in size on every axis, not %s", tostring(scale))
  elseif placed and placed.radius and (x ~= y or y ~= z) then
    check.fail("scale must be the same on every axis for a %s", placed.kind)
  elseif placed and placed._is_round and (x ~= y or y ~= z) then
    check.fail("scale must be the same on every axis for a compound with a sphere or a capsule")
  end
  return scale
end

return field_types
