-- Every public function, found by walking the tables that hold them, so that a new one cannot be overlooked.
local carom = require("carom")
local scratch = require("spec.support.files.scratch")

local function methods_of(object)
  return getmetatable(object).__index
end

-- Those that blocks have beyond any entity's.
local function block_methods()
  local methods = {}
  for name, method in pairs(require("carom.blocks.class").methods) do
    methods[name] = not carom.entity[name] and method or nil
  end
  return methods
end

local MODULES = {
  carom = carom,
  behaviours = require("carom.behaviours"),
  nav = require("carom.nav"),
  net = require("carom.net"),
  replication = require("carom.replication"),
}

-- By the name that the reference gives each kind of object.
local METHODS = {
  vector = require("carom.vec3").methods,
  rotation = require("carom.quat").methods,
  trace = require("carom.result").methods,
  entity = require("carom.entity.class").methods,
  blocks = block_methods(),
  timer = require("carom.entity.timers").methods,
  world = methods_of(carom.world()),
  shape = methods_of(carom.sphere(1)),
  map = methods_of(assert(carom.parse("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"))),
  pool = methods_of(carom.threads(1)),
  rays = methods_of(carom.trace_batch(0)),
  boxes = methods_of(carom.box_batch(0)),
  grid = methods_of(carom.voxelize(carom.world(), 1)),
  recorder = methods_of(assert(carom.replay.record(carom.world(), scratch.NULL))),
  graph = require("carom.nav.graph").methods,
  server = require("carom.net.server").methods,
  peer = require("carom.net.peer").methods,
  client = methods_of(MODULES.net.client(carom.world())),
  link = methods_of(MODULES.net.link()),
}

local functions = {}

local function walk(prefix, holder)
  for key, value in pairs(holder) do
    local meta = getmetatable(value)
    -- `carom.entity` is the table of methods, which is walked under its own name.
    if key:sub(1, 1) ~= "_" and value ~= METHODS.entity then
      if type(value) == "function" or type(meta) == "table" and meta.__call then
        functions[prefix .. key] = value
      end
      if type(value) == "table" then
        walk(prefix .. key .. ".", value)
      end
    end
  end
end

for name, module in pairs(MODULES) do
  walk(name .. ".", module)
end
for name, methods in pairs(METHODS) do
  walk(name .. ":", methods)
end

local names = {}
for name in pairs(functions) do
  names[#names + 1] = name
end
table.sort(names)

-- Names are such as "carom.math.sin" and "world:trace".
return { functions = functions, names = names }
