-- Writes a zip file. It records no times, so the same files give the same bytes.
local core = require("carom.core")
local failure = require("carom.cli.failure")
local installation = require("carom.cli.project.installation")

local MOST_FILES, MOST_BYTES = 65534, 2 ^ 30
local VERSION, NAMES_IN_UTF8, DEFLATED, FIRST_DAY_OF_1980 = 20, 0x800, 8, 0x21

-- Little-endian numbers: `sizes` has a digit for each, its count of bytes.
local function pack(sizes, ...)
  local bytes = {}
  for index, value in ipairs({ ... }) do
    for _ = 1, tonumber(sizes:sub(index, index)) do
      bytes[#bytes + 1], value = string.char(value % 256), math.floor(value / 256)
    end
  end
  return table.concat(bytes)
end

---@param contents table<string, string> By name.
---@return string
return function(contents)
  local names, members, directory, offset = installation.sorted_names(contents), {}, {}, 0
  if #names > MOST_FILES then
    failure.stop("the game has %d files, and the limit is %d", #names, MOST_FILES)
  end
  for index, name in ipairs(names) do
    local packed, crc = core.archive_deflate(contents[name])
    packed = packed:sub(3, -5) -- A zip has no use for zlib's header and checksum.
    local facts = pack("22222", VERSION, NAMES_IN_UTF8, DEFLATED, 0, FIRST_DAY_OF_1980)
      .. pack("44422", crc, #packed, #contents[name], #name, 0)
    members[index] = "PK\3\4" .. facts .. name .. packed
    directory[index] = "PK\1\2" .. pack("2", VERSION) .. facts .. pack("22244", 0, 0, 0, 0, offset) .. name
    offset = offset + #members[index]
    if offset > MOST_BYTES then
      failure.stop("the packed game is larger than the limit of 1 GiB")
    end
  end
  local listing = table.concat(directory)
  members[#members + 1] = listing .. "PK\5\6" .. pack("2222442", 0, 0, #names, #names, #listing, offset, 0)
  return table.concat(members)
end
