-- Argument checks. An error points at the first line up the call stack that is outside carom: the user's call.
-- public_checks.lua chooses those that scripts may use too.
local next = require("carom.traverse").next

local check = {}

local OWN_FOLDER = debug.getinfo(1, "S").source:gsub("check%.lua$", "")
require("carom.core").set_own_folder(OWN_FOLDER)

-- The largest coordinate or length; base/base.h has the same.
check.LIMIT = 1e15

---Raises a formatted message at the user's call.
---@param format string
---@param ... any
---@return any never
function check.fail(format, ...)
  local level = 2
  local frame = debug.getinfo(level, "S")
  while frame and (frame.source:sub(1, #OWN_FOLDER) == OWN_FOLDER or frame.what == "C") do
    level = level + 1
    frame = debug.getinfo(level, "S")
  end
  error(format:format(...), frame and level or 0)
end

---What one of carom's own objects is called; nil for any other value.
local function kind_of(value)
  local meta = getmetatable(value)
  if type(meta) == "table" then
    local name = rawget(meta, "_self") and "carom.entity" or rawget(meta, "__name")
    return type(name) == "string" and name:find("^carom%.") and name or nil
  end
  return type(value) == "cdata" and tostring(value):find("^vec3%(") and "carom.vec3" or nil
end

---How a wrong value reads in a message.
---@param value any
---@return string
function check.describe(value)
  if type(value) == "string" then
    return ("%q"):format(#value > 40 and value:sub(1, 40) .. "..." or value)
  elseif value ~= value then
    return "NaN"
  elseif type(value) == "number" or type(value) == "boolean" or type(value) == "nil" then
    return tostring(value)
  end
  return "a " .. (kind_of(value) or type(value))
end

---Raises "NAME must be WHAT, not VALUE", and then any advice.
---@param value any
---@param name string
---@param what string
---@param advice? string
---@return any never
function check.wrong(value, name, what, advice)
  return check.fail(
    "%s must be %s, not %s%s",
    name,
    what,
    check.describe(value),
    advice and ": " .. advice or ""
  )
end

---@param value any
---@param name string
---@return number # A float on every Lua.
function check.number(value, name)
  if type(value) ~= "number" or value - value ~= 0 then
    check.wrong(value, name, "a finite number")
  end
  return value * 1.0
end

---@param value any
---@param name string
---@param low number
---@param high number
---@return number
function check.between(value, name, low, high)
  if type(value) ~= "number" or not (value >= low and value <= high) then
    check.wrong(value, name, ("a number from %g to %g"):format(low, high))
  end
  return value * 1.0
end

---@param value any
---@param name string
---@return number
function check.positive(value, name)
  if type(value) ~= "number" or not (value > 0 and value <= check.LIMIT) then
    check.wrong(value, name, "a positive number, at most 1e15")
  end
  return value * 1.0
end

---@param value any
---@param name string
---@param low number
---@param high number
---@return integer
function check.integer(value, name, low, high)
  if type(value) ~= "number" or not (value >= low and value <= high) or math.floor(value) ~= value then
    check.wrong(value, name, ("a whole number from %.0f to %.0f"):format(low, high))
  end
  return math.floor(value)
end

local function of_type(kind)
  return function(value, name)
    if type(value) ~= kind then
      check.wrong(value, name, "a " .. kind)
    end
    return value
  end
end

---@type fun(value: any, name: string): string
check.string = of_type("string")
---@type fun(value: any, name: string): boolean
check.boolean = of_type("boolean")

---A table of the user's. carom's own objects, such as shapes and entities, are refused though they are tables too.
---@param value any
---@param name string
---@return table
function check.table(value, name)
  if type(value) ~= "table" or getmetatable(value) and kind_of(value) then
    check.wrong(value, name, "a table")
  end
  return value
end

---@param value any
---@param name string
---@return function
function check.callable(value, name)
  local meta = type(value) ~= "function" and getmetatable(value)
  if type(value) ~= "function" and not (type(meta) == "table" and rawget(meta, "__call")) then
    check.wrong(value, name, "a function")
  end
  return value
end

---@param value any
---@param name string
---@return "z"|"y"
function check.up(value, name)
  if value ~= "z" and value ~= "y" then
    check.wrong(value, name, '"z" or "y"')
  end
  return value
end

local function unknown_option(name, key, known)
  local names = {}
  for option in pairs(known) do
    names[#names + 1] = option
  end
  table.sort(names)
  check.fail(
    "%s has the unknown option %s; known are %s",
    name,
    check.describe(key),
    table.concat(names, ", ")
  )
end

---Nil, or a table with no key but the known ones.
---@param options any
---@param name string
---@param known table<string, any>
function check.options(options, name, known)
  if options == nil then
    return
  end
  for key in next, check.table(options, name) do
    if not known[key] then
      unknown_option(name, key, known)
    end
  end
end

---Raises because a method's `self` is not what it should be.
---@param value any
---@param what string
---@return any never
function check.not_self(value, what)
  return check.wrong(value, "self", "the " .. what, "call its methods with a colon")
end

---@param value any
---@param metatable table
---@param what string
function check.self(value, metatable, what)
  if getmetatable(value) ~= metatable then
    check.not_self(value, what)
  end
end

---A `__newindex` for values that never change.
---@param what string
---@param remedy string
---@return fun(self: any, key: any)
function check.read_only(what, remedy)
  return function(_, key)
    check.fail("cannot set %s: a %s never changes; %s", check.describe(key), what, remedy)
  end
end

return check
