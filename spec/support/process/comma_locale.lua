-- Runs Lua in a process whose locale has a decimal comma. Few machines have one installed, so a minimal one is
-- written in glibc's format; only a new process can be told where it is.
local child_lua = require("spec.support.process.child_lua")
local scratch = require("spec.support.files.scratch")

local function word(value)
  local bytes = {}
  for i = 1, 4 do
    bytes[i], value = string.char(value % 256), math.floor(value / 256)
  end
  return table.concat(bytes)
end

-- A magic number, the count and offsets of the items, then the decimal mark, the thousands mark, the
-- grouping, both marks as wide characters, and the character set.
local function numeric_category()
  local items = { ",\0", ".\0", "\3\3\0\0", word((","):byte()), word(("."):byte()), "UTF-8\0" }
  local header, offset = { word(0x20031114), word(#items) }, 4 * (2 + #items)
  for _, item in ipairs(items) do
    header[#header + 1], offset = word(offset), offset + #item
  end
  return table.concat(header) .. table.concat(items)
end

local PROLOGUE = [[
for _, name in ipairs({ "comma", "de_DE.UTF-8", "fr_FR.UTF-8", "German" }) do
  if os.setlocale(name, "numeric") then break end
end
assert(os.setlocale(nil, "numeric") ~= "C", "no locale with a decimal comma")
]]

-- Gives all that the program prints, its errors included.
return function(program)
  return scratch.within(function(folder)
    scratch.write(folder .. "/comma/LC_NUMERIC", numeric_category())
    return child_lua(PROLOGUE .. program, "LOCPATH=" .. folder)
  end)
end
