-- Converters for argparse: each gives a value, or nil and what is wrong.
local carom = require("carom")
local core = require("carom.core")

local arguments = {}

-- Far beyond any level, and far within what the library takes.
local COORDINATE_LIMIT = 1e12

local function refuse(word, wanted)
  return nil, ("'%s' is not %s"):format(word:match("^ ?(.*)"), wanted)
end

---@param low number
---@param high number
---@param whole? boolean
---@return fun(word: string): number?, string?
function arguments.number(low, high, whole)
  return function(word)
    local number = tonumber(word)
    if number and number >= low and number <= high and (not whole or number % 1 == 0) then
      return whole and math.floor(number) or number
    end
    return refuse(word, ("a %snumber from %.14g to %.14g"):format(whole and "whole " or "", low, high))
  end
end

local coordinate = arguments.number(-COORDINATE_LIMIT, COORDINATE_LIMIT)

---"X,Y,Z", or "X Y Z" as a map writes it.
---@param word string
---@return carom.Vec3?, string?
function arguments.point(word)
  local first, second, third = word:match("^%s*([^%s,]+)[%s,]+([^%s,]+)[%s,]+([^%s,]+)%s*$")
  local x, y, z = coordinate(first or ""), coordinate(second or ""), coordinate(third or "")
  if x and y and z then
    return carom.vec3(x, y, z)
  end
  return refuse(word, "a point: three numbers, as in 0,-16,24")
end

---Names of contents, with commas between them.
---@param word string
---@return integer?, string?
function arguments.mask(word)
  local mask = 0
  for name in (word .. ","):gmatch("(.-),") do
    if not pcall(carom.mask, name) then
      local known = table.concat(carom.contents_names("all"), ", ")
      return refuse(name, ("one of %s, shot, player, monster, liquid and all"):format(known))
    end
    mask = carom.mask(mask, name)
  end
  return mask
end

---The words after the script's name, as UTF-8. On Windows, `arg` has lost what the system's code page lacks.
---@param arg table
---@return string[]
function arguments.words(arg)
  local line, before, words = core.command_line(), 1, {}
  while arg[-before] do
    before = before + 1
  end
  for i = before + 1, #line do
    words[#words + 1] = line[i]
  end
  return #line > 0 and words or arg
end

return arguments
