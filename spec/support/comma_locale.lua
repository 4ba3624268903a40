-- Runs Lua in a process whose locale has a decimal comma. Few machines have one installed, so a minimal one is
-- written in glibc's format; only a new process can be told where it is.
local FALLBACKS = '"comma", "de_DE.UTF-8", "fr_FR.UTF-8"'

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

local function write(path, bytes)
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  file:close()
end

local function interpreter()
  local first = 0
  while arg[first - 1] do
    first = first - 1
  end
  return arg[first]
end

local PROLOGUE = [[
package.path, package.cpath = %q, %q
for _, name in ipairs({ %s }) do
  if os.setlocale(name, "numeric") then break end
end
assert(string.match(os.setlocale(nil, "numeric"), "^[^CP]"), "no locale with a decimal comma")
]]

-- Gives all that the program prints, its errors included.
return function(program)
  local folder = os.tmpname()
  os.remove(folder)
  os.execute(("mkdir -p '%s/comma'"):format(folder))
  write(folder .. "/comma/LC_NUMERIC", numeric_category())
  write(folder .. "/program.lua", PROLOGUE:format(package.path, package.cpath, FALLBACKS) .. program)
  local pipe =
    assert(io.popen(("LOCPATH='%s' '%s' '%s/program.lua' 2>&1"):format(folder, interpreter(), folder)))
  local output = pipe:read("*a")
  pipe:close()
  for _, path in ipairs({ "/comma/LC_NUMERIC", "/comma", "/program.lua", "" }) do
    os.remove(folder .. path)
  end
  return output
end
