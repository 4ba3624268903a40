-- What the source files of a checkout include and require. Each function gives a list of { from, to }.
local dir = require("pl.dir")
local path = require("pl.path")
local read = require("pl.file").read

local sources = {}

-- The text of each file under a folder whose name matches, by its path from there; and those paths, in order.
local function files_under(folder, pattern)
  local texts, names = {}, {}
  for _, file in ipairs(path.isdir(folder) and dir.getallfiles(folder) or {}) do
    if file:find(pattern) then
      local name = file:sub(#folder + 2):gsub("\\", "/")
      names[#names + 1], texts[name] = name, assert(read(file))
    end
  end
  assert(#names > 0, "there are no sources in " .. folder)
  table.sort(names)
  return texts, names
end

-- Both ends are paths from src/. Like the compiler, this looks beside the including file first.
function sources.includes(root)
  local texts, names = files_under(root .. "/src", "%.%a+$")
  local uses = {}
  for _, name in ipairs(names) do
    for included in ("\n" .. texts[name]):gmatch('\n%s*#%s*include%s*["<](.-)[">]') do
      local beside = path.normpath(path.join(path.dirname(name), included)):gsub("\\", "/")
      local found = texts[beside] and beside or texts[included] and included
      uses[#uses + 1] = found and { from = name, to = found } or nil
    end
  end
  return uses
end

local function module_of(file)
  return (("carom/" .. file):gsub("%.lua$", ""):gsub("/init$", ""):gsub("/", "."))
end

local function without_comments(text)
  return (text:gsub("%-%-%[(=*)%[.-%]%1%]", ""):gsub("%-%-[^\n]*", ""))
end

-- Both ends are names of carom's modules. A `require` inside a function counts, and so does one through `pcall`.
-- `require("carom.x." .. name)` counts as requiring every module whose name starts so.
function sources.requires(root)
  local texts, names = files_under(root .. "/lua/carom", "%.lua$")
  local uses = {}
  for _, name in ipairs(names) do
    local from = module_of(name)
    for to in without_comments(texts[name]):gmatch("require[%s(,]*[\"'](carom[%w_.]*)[\"']") do
      if to:sub(-1) ~= "." then
        uses[#uses + 1] = { from = from, to = to }
      else
        for _, other in ipairs(names) do
          local module = module_of(other)
          uses[#uses + 1] = module:sub(1, #to) == to and { from = from, to = module } or nil
        end
      end
    end
  end
  return uses
end

-- The modules that give `ipairs` a list of constants that is written in place, inside a function or a block.
function sources.with_constant_loops(root)
  local texts, names = files_under(root .. "/lua/carom", "%.lua$")
  local found = {}
  for _, name in ipairs(names) do
    for list in without_comments(texts[name]):gmatch("\n +for [%w_, ]+ in ipairs%((%b{})%)") do
      local is_constant = list:gsub('"[^"]*"', ""):gsub("%-?%d[%d.]*", ""):find("^{[%s,]*}$")
      found[#found + 1] = is_constant and module_of(name) or nil
    end
  end
  return found
end

-- The set of public modules, which are those that the reference names.
function sources.public_modules(root)
  local public = {}
  for name in assert(read(root .. "/docs/reference.md")):gmatch('require[ (]"(carom[%w_.]*)"') do
    public[name] = true
  end
  return public
end

return sources
