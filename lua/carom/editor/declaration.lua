-- A class's `editor` table: its keys, and how a level editor shows it. docs/editor.md has the form.
local check = require("carom.check")
local pairs = require("carom.traverse").pairs

---@alias carom.KeyKind "string"|"number"|"length"|"point"|"direction"|"boolean"|"color"|"choice"|"flags"|"name"|"target"

---@class carom.KeyDeclaration
---@field kind carom.KeyKind
---@field default? string|number|boolean|number[] As the map would have it, in the map's units.
---@field help? string
---@field choices? table<string|number, string> The label of each value.
---@field flags? table<integer, string> The name of each bit, by its value.

---@class carom.Declaration
---@field kind? "point"|"brush"|"base"
---@field help? string
---@field color? number[] Red, green and blue, from 0 to 255.
---@field size? number[][] The two corners of a point entity's box.
---@field model? string The path of a model for the editor to show.
---@field keys? table<string, carom.KeyDeclaration|false>

local declaration = {}

local function set_of(words)
  local set = {}
  for word in words:gmatch("[%w_]+") do
    set[word] = true
  end
  return set
end

local CLASS_KINDS = "point, brush, base"
local KEY_KINDS = "string, number, length, point, direction, boolean, color, choice, flags, name, target"
local IS_CLASS_KIND, IS_KEY_KIND = set_of(CLASS_KINDS), set_of(KEY_KINDS)
local CLASS_FIELDS, KEY_FIELDS =
  set_of("kind help color size model keys"), set_of("kind default help choices flags")

declaration.FLAG_BITS = 32

---Whether a class's `editor` field is a declaration. Any other value is an ordinary field of the script's own.
---@param value any
---@return boolean
function declaration.is(value)
  if type(value) ~= "table" or getmetatable(value) ~= nil then
    return false
  end
  for _, key in pairs(type(value.keys) == "table" and value.keys or {}) do
    if type(key) == "table" and IS_KEY_KIND[rawget(key, "kind")] then
      return true
    end
  end
  return IS_CLASS_KIND[value.kind] == true
end

---The text that a map would have for a default.
---@param value string|number|boolean|number[]
---@return string
function declaration.text(value)
  if type(value) == "table" then
    local words = {}
    for index, number in ipairs(value) do
      words[index] = declaration.text(number)
    end
    return table.concat(words, " ")
  elseif type(value) == "number" then
    local short = ("%.15g"):format(value)
    return ((tonumber(short) == value and short or ("%.17g"):format(value)):gsub(",", "."))
  elseif type(value) == "boolean" then
    return value and "1" or "0"
  end
  return value
end

---The text of a key's default, if it has one. Flags that are not given are all off.
---@param key carom.KeyDeclaration
---@return string?
function declaration.default_text(key)
  if key.default == nil then
    return key.kind == "flags" and "0" or nil
  end
  return declaration.text(key.default)
end

local function check_triple(value, label, low, high)
  if #check.table(value, label) ~= 3 then
    check.wrong(value, label, "a list of three numbers")
  end
  for index = 1, 3 do
    check.between(value[index], ("%s[%d]"):format(label, index), low, high)
  end
end

local function check_choices(choices, label)
  for value, name in pairs(check.table(choices, label)) do
    if type(value) ~= "string" then
      check.number(value, "each value in " .. label)
    end
    check.string(name, "each label in " .. label)
  end
end

local IS_BIT = {}
for bit = 0, declaration.FLAG_BITS - 1 do
  IS_BIT[2 ^ bit] = true
end

local function check_flags(flags, label)
  for bit, name in pairs(check.table(flags, label)) do
    if not IS_BIT[bit] then
      check.wrong(bit, "each index in " .. label, "the value of one bit, such as 1, 2 or 4")
    end
    if name ~= false then
      check.string(name, "each name in " .. label)
    end
  end
end

local function check_default(key, label)
  local default, kind = key.default, key.kind
  if kind == "boolean" then
    check.boolean(default, label)
  elseif kind == "string" or kind == "name" or kind == "target" then
    check.string(default, label)
  elseif kind == "choice" then
    if not key.choices[default] then
      check.wrong(default, label, "one of the choices")
    end
  elseif kind == "color" then
    check_triple(default, label, 0, 255)
  elseif kind == "point" or kind == "direction" and type(default) == "table" then
    check_triple(default, label, -check.LIMIT, check.LIMIT)
  elseif kind == "flags" then
    if check.between(default, label, 0, 2 ^ declaration.FLAG_BITS - 1) % 1 ~= 0 then
      check.wrong(default, label, "a sum of flags")
    end
  else
    check.number(default, label)
  end
end

local function check_key(key, label)
  check.options(key, label, KEY_FIELDS)
  if not IS_KEY_KIND[key.kind] then
    check.wrong(key.kind, label .. ".kind", "one of " .. KEY_KINDS)
  elseif key.kind == "choice" then
    check_choices(key.choices, label .. ".choices")
  elseif key.kind == "flags" then
    check_flags(key.flags, label .. ".flags")
  end
  if key.choices and key.kind ~= "choice" or key.flags and key.kind ~= "flags" then
    check.fail("%s is a %s, which has no %s", label, key.kind, key.choices and "choices" or "flags")
  end
  check.string(key.help or "", label .. ".help")
  if key.default ~= nil then
    check_default(key, label .. ".default")
  end
end

local function check_size(size, label)
  check.table(size, label)
  check_triple(size[1], label .. "[1]", -check.LIMIT, check.LIMIT)
  check_triple(size[2], label .. "[2]", -check.LIMIT, check.LIMIT)
  for axis = 1, 3 do
    if size[1][axis] > size[2][axis] then
      check.fail("%s must have its low corner first", label)
    end
  end
end

local function check_own(own, label)
  check.options(own, label, CLASS_FIELDS)
  if own.kind ~= nil and not IS_CLASS_KIND[own.kind] then
    check.wrong(own.kind, label .. ".kind", "one of " .. CLASS_KINDS)
  end
  check.string(own.help or "", label .. ".help")
  check.string(own.model or "", label .. ".model")
  check_triple(own.color or { 0, 0, 0 }, label .. ".color", 0, 255)
  if own.size then
    check_size(own.size, label .. ".size")
  end
  for name, key in pairs(check.table(own.keys or {}, label .. ".keys")) do
    check.string(name, "each name in " .. label .. ".keys")
    if key ~= false then
      check_key(key, label .. ".keys." .. name)
    end
  end
end

-- A copy of `former` with `changes`, in which `false` removes.
local function changed(former, changes)
  local result = {}
  for _, fields in ipairs({ former or {}, changes or {} }) do
    for name, value in pairs(fields) do
      result[name] = value or nil
    end
  end
  return result
end

local function extend(parent, own)
  local whole = changed(parent, own)
  whole.keys = changed(parent and parent.keys, own.keys)
  for name, key in pairs(own.keys or {}) do
    if key and key.flags then
      local former = parent and parent.keys[name]
      whole.keys[name] = changed(key)
      whole.keys[name].flags = changed(former and former.flags, key.flags)
    end
  end
  return whole
end

---What a class declares, checked, with all that it inherits. It always has `kind` and `keys`.
---@param records table<string, carom.ClassRecord>
---@param name string
---@return carom.Declaration? # Nil if neither the class nor an ancestor declares anything.
function declaration.resolve(records, name)
  local class = records[name] and records[name].own or {}
  local parent = class.extends and declaration.resolve(records, class.extends)
  local own = declaration.is(class.editor) and class.editor or nil
  if not (own or parent) then
    return nil
  elseif own then
    check_own(own, ("class %s.editor"):format(check.describe(name)))
  end
  local whole = extend(parent, own or {})
  if not (own and own.kind) and whole.kind ~= "brush" then
    whole.kind = "point"
  end
  return whole
end

return declaration
