-- The names by which a snapshot refers to the functions and shapes of classes, such as "door.open" or
-- "monster.states.idle". A value that has several names goes by the first in sorted order.
local shape = require("carom.shape")
local stored_keys = require("carom.stored_keys")
local next = require("carom.traverse").next

---@class carom.Catalog
---@field names table<function|carom.Shape, string>
---@field values table<string, function|carom.Shape>

local catalog = {}

local function sorted_keys(fields)
  local keys = {}
  for key in next, fields do
    keys[#keys + 1] = type(key) == "string" and key or nil
  end
  table.sort(keys, stored_keys.before)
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

---@param records table<string, carom.ClassRecord>
---@return carom.Catalog
function catalog.build(records)
  local found = { names = {}, values = {} }
  for _, name in ipairs(sorted_keys(records)) do
    gather(found, name, records[name].whole, {})
  end
  return found
end

return catalog
