-- The rules on what may depend on what, which docs/architecture.md explains. Gives a list of what breaks them.
local graph = require("spec.layers.graph")
local sources = require("spec.layers.sources")

-- Each part of src/ may include only those before it.
local ORDER =
  { "carom.h", "base", "collide", "broadphase", "blocks", "formats", "world", "mover", "nav", "binding" }

-- A world is the same whatever format its map came in.
local FORBIDDEN = { world = "formats" }

-- These folders of lua/carom are written as a user's code would be.
local GAMEPLAY = { behaviours = true, quake = true, net = true }

local RANKS = {}
for rank, part in ipairs(ORDER) do
  RANKS[part] = rank
end

local function check_order(note, includes)
  for _, use in ipairs(includes) do
    local from, to = use.from:match("^[^/]+"), use.to:match("^[^/]+")
    if not (RANKS[from] and RANKS[to]) then
      note("src/%s has no place in the order of spec/layers/rules.lua", RANKS[from] and to or from)
    elseif RANKS[to] > RANKS[from] or FORBIDDEN[from] == to then
      note("src/%s includes %s, but %s may not depend on %s", use.from, use.to, from, to)
    end
  end
end

-- `group` gives the name under which one end of a use counts.
local function circles_among(uses, group)
  local edges, circles = {}, {}
  for _, use in ipairs(uses) do
    graph.link(edges, group(use.from), group(use.to))
  end
  for index, circle in ipairs(graph.circles(edges)) do
    circles[index] = table.concat(circle, " -> ")
  end
  return circles
end

local function c_module(file)
  return (file:gsub("%.[ch]$", ""))
end

-- A folder counts with all that is under it, and a file at the top of lua/carom counts alone.
local function lua_folder(module)
  return module:match("^carom%.([^.]+)") or module
end

local function check_gameplay(note, requires, public)
  for _, use in ipairs(requires) do
    local folder = lua_folder(use.from)
    if GAMEPLAY[folder] and lua_folder(use.to) ~= folder and not public[use.to] then
      note("%s requires %s, which is private", use.from, use.to)
    end
  end
end

return function(root)
  local findings, seen = {}, {}
  local function note(format, ...)
    local finding = format:format(...)
    findings[#findings + 1], seen[finding] = not seen[finding] and finding or nil, true
  end
  local includes, requires = sources.includes(root), sources.requires(root)
  check_order(note, includes)
  for _, circle in ipairs(circles_among(includes, c_module)) do
    note("a circle of C modules: %s", circle)
  end
  for _, circle in ipairs(circles_among(requires, tostring)) do
    note("a circle of Lua modules: %s", circle)
  end
  for _, circle in ipairs(circles_among(requires, lua_folder)) do
    note("a circle of Lua folders: %s", circle)
  end
  check_gameplay(note, requires, sources.public_modules(root))
  -- Debian 12's LuaJIT can compile such a loop, within another, so that it stops after its first item.
  for _, module in ipairs(sources.with_constant_loops(root)) do
    note("%s loops over a list of constants, which must be made once, outside the function", module)
  end
  return findings
end
