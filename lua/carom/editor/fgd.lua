-- Writes declarations as an FGD file, in which level editors take entity definitions. Each class is written with
-- all that it inherits, since an FGD class cannot drop a key of its base.
local check = require("carom.check")
local declaration = require("carom.editor.declaration")

local fgd = {}

local HEADING = "// Written by `carom fgd`. Change the classes' `editor` tables, not this file.\n"

local TYPES = {
  string = "string",
  number = "float",
  length = "float",
  point = "string",
  direction = "string",
  name = "target_source",
  target = "target_destination",
  color = "color255",
  boolean = "choices",
  choice = "choices",
}

local NO_AND_YES = { [0] = "No", [1] = "Yes" }

-- Numbers come before strings.
local function sorted_keys(fields)
  local keys = {}
  for key in pairs(fields) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    if type(a) ~= type(b) then
      return type(a) == "number"
    end
    return a < b
  end)
  return keys
end

-- FGD has no escapes: any quote ends a string. So quotes become apostrophes, and line ends become spaces. Some
-- readers do take a backslash before the closing quote for an escape, so a space parts the two.
local function prose(text)
  return '"' .. text:gsub('"', "'"):gsub("%c+", " "):gsub("\\$", "\\ ") .. '"'
end

-- A value goes into the map, so it cannot be changed to fit.
local function quoted(value, label)
  local text = declaration.text(value)
  if text:find('["%c]') or text:find("\\$") then
    check.fail("%s cannot be written: a value in FGD has no quote, line end or last backslash", label)
  end
  return '"' .. text .. '"'
end

local function choice_value(value, label)
  local text = declaration.text(value)
  return type(value) ~= "string" and text:find("^%-?%d+$") and text or quoted(value, label)
end

local function word(name, label)
  if
    not name:find("^[%w_\128-\255][%w_.#\128-\255-]*$") or not name:find("[^%d.eE-]") and name:find("^%d")
  then
    check.fail("%s cannot be written: a name in FGD is one word, and not a number", label)
  end
  return name
end

local function flags_text(name, key)
  local lines = { ("  %s(flags) =\n  [\n"):format(name) }
  for _, bit in ipairs(sorted_keys(key.flags)) do
    local is_on = math.floor((key.default or 0) / bit) % 2
    lines[#lines + 1] = ("    %.0f : %s : %d\n"):format(bit, prose(key.flags[bit]), is_on)
  end
  return table.concat(lines) .. "  ]\n"
end

local function choices_text(choices, label)
  local lines = { " =\n  [\n" }
  for _, value in ipairs(sorted_keys(choices)) do
    lines[#lines + 1] = ("    %s : %s\n"):format(
      choice_value(value, label .. ".choices"),
      prose(choices[value])
    )
  end
  return table.concat(lines) .. "  ]"
end

-- `name(type) : "caption" : default : "help"`, in which the default may be empty.
local function key_text(name, key, label)
  if key.kind == "flags" then
    return flags_text(word(name, label), key)
  end
  local choices = key.kind == "boolean" and NO_AND_YES or key.choices
  local text = ("  %s(%s) : %s"):format(word(name, label), TYPES[key.kind], prose(name))
  if key.default ~= nil then
    text = text .. " : " .. (choices and choice_value or quoted)(key.default, label .. ".default")
  end
  if key.help then
    text = text .. (key.default == nil and " : : " or " : ") .. prose(key.help)
  end
  return text .. (choices and choices_text(choices, label) or "") .. "\n"
end

-- TrenchBroom takes a component of up to 1 as a share of full brightness.
local function color_text(color)
  local whole = {}
  for index, component in ipairs(color) do
    whole[index] = component < 2 and 0 or math.floor(component)
  end
  return ("color(%s) "):format(declaration.text(whole))
end

local function class_text(name, class)
  local label = ("class %s"):format(check.describe(name))
  local is_point = class.kind == "point"
  local parts =
    { is_point and "@PointClass " or "@SolidClass ", class.color and color_text(class.color) or "" }
  if is_point and class.size then
    parts[#parts + 1] = ("size(%s, %s) "):format(
      declaration.text(class.size[1]),
      declaration.text(class.size[2])
    )
  end
  if is_point and class.model then
    local path = quoted(class.model:gsub("\\", "/"), label .. ".editor.model")
    parts[#parts + 1] = ('model({ "path": %s }) '):format(path)
  end
  parts[#parts + 1] = ("= %s : %s\n[\n"):format(word(name, label), prose(class.help or name))
  for _, key in ipairs(sorted_keys(class.keys)) do
    parts[#parts + 1] = key_text(key, class.keys[key], label .. ".editor.keys." .. key)
  end
  return table.concat(parts) .. "]\n"
end

---Raises if a name or a value has no form in FGD.
---@param classes table<string, carom.Declaration> Resolved point and brush classes.
---@return string
function fgd.write(classes)
  local parts = { HEADING }
  for _, name in ipairs(sorted_keys(classes)) do
    parts[#parts + 1] = class_text(name, classes[name])
  end
  return table.concat(parts, "\n")
end

return fgd
