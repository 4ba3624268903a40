-- Where conformance checks and benchmarks find files that are not in the repository: the folder ../shared,
-- and the maps of Debian's OpenArena packages.
local shared = {}

-- As in the game, a map in a later package replaces one of the same name.
local PACKAGES = { "openarena-081-maps", "openarena-085-data", "openarena-088-data" }

local function lines_of(command)
  local pipe, lines = assert(io.popen(command)), {}
  for line in pipe:lines() do
    lines[#lines + 1] = line
  end
  pipe:close()
  assert(#lines > 0, "no output from: " .. command)
  return lines
end

local function index_maps()
  local paths = {}
  for _, archive in ipairs(lines_of("dpkg -L " .. table.concat(PACKAGES, " "))) do
    for _, member in ipairs(archive:find("%.pk3$") and lines_of(("unzip -Z1 '%s'"):format(archive)) or {}) do
      local name = member:match("([^/]+)%.bsp$")
      if name then
        paths[name] = archive .. "/" .. member
      end
    end
  end
  return paths
end

local map_paths

local function maps()
  map_paths = map_paths or index_maps()
  return map_paths
end

-- The path of a file in ../shared, such as "corpus/facts.tsv".
function shared.path(relative)
  return "../shared/" .. relative
end

function shared.openarena_names()
  local names = {}
  for name in pairs(maps()) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

-- A path into a .pk3 archive, which carom.load opens.
function shared.openarena(name)
  return maps()[name] or error("no OpenArena map is named " .. name, 2)
end

return shared
