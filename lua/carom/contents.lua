-- Contents and masks. The bit values are private, and are those of carom.h.
local check = require("carom.check")

---A name of contents or of a group, or an integer from `carom.mask`.
---@alias carom.Mask integer|"solid"|"sky"|"water"|"slime"|"lava"|"player_clip"|"monster_clip"|"ladder"|"body"|"trigger"|"shot"|"player"|"monster"|"liquid"|"all"|"none"|string

local NAMES =
  { "solid", "sky", "water", "slime", "lava", "player_clip", "monster_clip", "ladder", "body", "trigger" }
for number = 1, 8 do
  NAMES[#NAMES + 1] = "user" .. number
end

local bits, ALL = { none = 0 }, 0
for _, name in ipairs(NAMES) do
  bits[name] = ALL + 1
  ALL = 2 * ALL + 1
end
bits.all = ALL
bits.shot = bits.solid + bits.sky + bits.body
bits.player = bits.shot + bits.player_clip
bits.monster = bits.shot + bits.monster_clip
bits.liquid = bits.water + bits.slime + bits.lava

-- Lua 5.4's operators are not syntax that LuaJIT can parse.
local library = package.loaded.jit and require("bit")
local either = library and library.bor or load("local a, b = ... return a | b")
local both = library and library.band or load("local a, b = ... return a & b")
---@cast either fun(a: integer, b: integer): integer
---@cast both fun(a: integer, b: integer): integer

local contents = { bits = bits, either = either, both = both }

---@param value any
---@param name string
---@return integer
function contents.read(value, name)
  if type(value) == "number" then
    local whole = math.floor(value)
    if whole == value and value >= 0 and value <= ALL then
      return whole
    end
  elseif bits[value] then
    return bits[value]
  elseif type(value) == "string" then
    check.fail(
      "%s has the unknown contents %s; known are %s, shot, player, monster, liquid, all and none",
      name,
      check.describe(value),
      table.concat(NAMES, ", ")
    )
  end
  ---@diagnostic disable-next-line: missing-return
  check.wrong(value, name, "a name of contents or a mask from carom.mask")
end

local function join(mask, position, count, first, ...)
  if position > count then
    return mask
  end
  return join(either(mask, bits[first] or contents.read(first, "mask")), position + 1, count, ...)
end

---Joins names and masks into one mask.
---@param ... carom.Mask
---@return integer
function contents.mask(...)
  return (join(0, 1, select("#", ...), ...))
end

---Whether a mask has any of the named contents.
---@param mask carom.Mask
---@param name carom.Mask
---@return boolean
function contents.has(mask, name)
  return both(contents.read(mask, "mask"), contents.read(name, "name")) ~= 0
end

---The names of the contents in a mask.
---@param mask carom.Mask
---@return string[]
function contents.names(mask)
  local names = {}
  for _, name in ipairs(NAMES) do
    names[#names + 1] = contents.has(mask, name) and name or nil
  end
  return names
end

return contents
