-- dkjson parses the JSON. Its values are then read through items, which check each value's type and know
-- their path in the file, for messages.
-- A fault anywhere in the reader is raised with `refuse`, and `attempt` turns it into a message.
local json = {}

local OBJECT, ARRAY, NULL, REFUSAL = {}, {}, {}, {}

local LARGEST_INTEGER = 4294967295

-- A name is looked up again for each copy of what it names, so a huge one could cost without bound.
local NAME_LIMIT = 1024

---@param format string
function json.refuse(format, ...)
  error(setmetatable({ message = format:format(...) }, REFUSAL), 0)
end

---Passes on the result of a call that gives `nil, message` when it fails.
---@generic T
---@param result T?
---@param message string?
---@return T
function json.need(result, message)
  return result or json.refuse("%s", message)
end

---@param action function
---@return true? succeeded
---@return string? message
function json.attempt(action, ...)
  local succeeded, fault = pcall(action, ...)
  if succeeded then
    return true
  elseif getmetatable(fault) == REFUSAL then
    return nil, fault.message
  elseif fault == "not enough memory" then
    return nil, "out of memory"
  end
  error(fault, 0)
end

---A value of the file.
---@class carom.gltf.Item
---@field value any nil where the file has none, or has null
---@field key string|integer An array's items are numbered from 0, as the file does.
---@field parent? carom.gltf.Item
local Item = {}
Item.__index = Item

---@param text string JSON that `core.gltf_begin` has checked against the limits of depth and size
---@return carom.gltf.Item
function json.parse(text)
  local found, dkjson = pcall(require, "dkjson")
  if not found then
    json.refuse("reading glTF needs the Lua module dkjson, which is not installed")
  end
  local value, _, message = dkjson.decode(text, 1, NULL, OBJECT, ARRAY)
  if message then
    json.refuse("the JSON is malformed: %s", message)
  end
  return setmetatable({ value = value, key = "the JSON" }, Item)
end

---@return carom.gltf.Item
function Item:root()
  return self.parent and self.parent:root() or self
end

---@return string # such as `meshes[2].primitives[0].mode`
function Item:path()
  local parent, key = self.parent, self.key
  if not (parent and parent.parent) then
    return tostring(key)
  end
  return (type(key) == "number" and "%s[%d]" or "%s.%s"):format(parent:path(), key)
end

---@param format string the rest of a sentence that starts with the item's path
---@return any # never: it raises, and can so end an `or`
function Item:refuse(format, ...)
  return json.refuse("%s %s", self:path(), format:format(...))
end

---@param wanted string
---@return any # never: it raises, and can so end an `or`
function Item:expect(wanted)
  return self:refuse(self.value == nil and "is missing: it must be %s" or "must be %s", wanted)
end

function Item:exists()
  return self.value ~= nil
end

function Item:is_object()
  return getmetatable(self.value) == OBJECT
end

function Item:is_array()
  return getmetatable(self.value) == ARRAY
end

---@return carom.gltf.Item
local function child(parent, key, value)
  if value == NULL then
    value = nil
  end
  return setmetatable({ value = value, key = key, parent = parent }, Item)
end

---A member of an object. Every member of a missing object is missing.
---@param key string
---@return carom.gltf.Item
function Item:get(key)
  if self.value ~= nil and not self:is_object() then
    self:expect("an object")
  end
  return child(self, key, self.value and self.value[key])
end

---As `get`, where the file is free to hold anything: what is not an object has no members.
---@param key string
---@return carom.gltf.Item
function Item:peek(key)
  if self:is_object() then
    return self:get(key)
  end
  return child(self, key, nil)
end

---@return string[] # an object's keys, in an order that is the same on every Lua
function Item:keys()
  local keys = {}
  for key in pairs(self.value) do
    if type(key) ~= "string" then
      self:expect("an object whose keys are strings")
    end
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---@return integer # the length of an array; 0 if it is missing
function Item:count()
  if self.value ~= nil and not self:is_array() then
    self:expect("an array")
  end
  return self.value and #self.value or 0
end

---@param index integer from 0
---@return carom.gltf.Item
function Item:at(index)
  return child(self, index, self.value[index + 1])
end

---@return fun(): carom.gltf.Item?
function Item:each()
  local index, count = -1, self:count()
  return function()
    index = index + 1
    return index < count and self:at(index) or nil
  end
end

---@return string
function Item:string()
  return type(self.value) == "string" and self.value or self:expect("a string")
end

---@return string # an object's name; empty if it has none
function Item:name()
  local item = self:get("name")
  local name = item:exists() and item:string() or ""
  return #name <= NAME_LIMIT and name or item:refuse("is longer than the limit of %d bytes", NAME_LIMIT)
end

---Always a float, and never -0: Lua 5.4 would otherwise compute in integers where LuaJIT does not.
---@return number
function Item:number()
  local value = self.value
  return type(value) == "number" and value - value == 0 and value + 0.0 or self:expect("a finite number")
end

---@param default? integer
---@return integer
function Item:integer(default)
  local value = self.value
  if value == nil and default then
    return default
  end
  local is_whole = type(value) == "number" and value >= 0 and value <= LARGEST_INTEGER and value % 1 == 0
  return is_whole and math.floor(value) or self:expect("a whole number from 0 to 4294967295")
end

---@param count integer
---@param default? number[]
---@return number[]
function Item:numbers(count, default)
  if self.value == nil and default then
    return default
  elseif self:count() ~= count then
    self:expect(count .. " numbers")
  end
  local numbers = {}
  for index = 1, count do
    numbers[index] = self:at(index - 1):number()
  end
  return numbers
end

---The object that this index names in an array.
---@param array string|carom.gltf.Item a string names one of the file's top-level arrays
---@return carom.gltf.Item
function Item:follow(array)
  local index = self:integer()
  local targets = type(array) == "string" and self:root():get(array) or array --[[@as carom.gltf.Item]]
  if index >= targets:count() then
    self:refuse("names %s[%d], which the file does not have", targets:path(), index)
  end
  local target = targets:at(index)
  return target:is_object() and target or target:expect("an object")
end

return json
