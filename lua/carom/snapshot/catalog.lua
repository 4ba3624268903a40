-- The names by which a snapshot refers to the functions and shapes of classes, such as "door.open" or
-- "monster.states.idle". What has several names goes by the first.
local layouts = require("carom.snapshot.layouts")
local shape = require("carom.shape")
local next = require("carom.traverse").next
local pairs = require("carom.traverse").pairs

---@class carom.Catalog
---@field names table<function|carom.Shape, string>
---@field values table<string, function|carom.Shape>

local catalog = {}

local function sorted_keys(fields)
  local keys = {}
  for key in next, fields do
    keys[#keys + 1] = type(key) == "string" and key or nil
  end
  table.sort(keys, layouts.before)
  return keys
end

local function gather(found, name, value, seen)
  if (type(value) == "function" or shape.is(value)) and not found.values[name] then
    found.values[name], found.names[value] = value, found.names[value] or name
  elseif type(value) == "table" and getmetatable(value) == nil and not seen[value] then
    seen[value] = true
    for _, key in ipairs(sorted_keys(value)) do
      gather(found, name .. "." .. key, value[key], seen)
    end
    for index, item in ipairs(value) do
      gather(found, name .. "." .. index, item, seen)
    end
  end
end

---@param world carom.World
---@return carom.Catalog
function catalog.of(world)
  if not world._catalog then
    local found = { names = {}, values = {} }
    for _, name in ipairs(sorted_keys(world._classes)) do
      gather(found, name, world._classes[name].whole, {})
    end
    world._catalog = found
  end
  return world._catalog
end

---Call it before classes are defined. A field may still hold a function that is about to be replaced; it keeps
---its name, so that a restore gives the new one.
---@param world carom.World
---@param batch table<string, carom.Class>
function catalog.forget(world, batch)
  local replaces = false
  for name in pairs(batch) do
    replaces = replaces or (world._classes[name] and world._classes[name].own) ~= nil
  end
  if replaces then
    world._former_names = world._former_names or setmetatable({}, { __mode = "k" })
    for value, name in pairs(catalog.of(world).names) do
      world._former_names[value] = name
    end
  end
  world._catalog = nil
end

---@param world carom.World
---@param value function
---@return string? # Nil unless a restore would find a function by that name.
function catalog.function_name(world, value)
  local found = catalog.of(world)
  local name = found.names[value] or world._former_names and world._former_names[value]
  return type(found.values[name]) == "function" and name or nil
end

return catalog
