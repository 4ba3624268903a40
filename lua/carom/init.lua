-- carom: collision and gameplay scheduling for Lua. docs/reference.md describes every call.
if _VERSION ~= "Lua 5.4" and not package.loaded.jit then
  error("carom needs Lua 5.4 or LuaJIT, not " .. _VERSION)
end

local contents = require("carom.contents")
local heightfield = require("carom.heightfield")
local map = require("carom.map")
local role = require("carom.role")
local shape = require("carom.shape")
local solids = require("carom.solids")
local world = require("carom.world")

-- These add methods to rotations, worlds and entities.
require("carom.angles")
require("carom.blocks")
require("carom.checkpoint")
require("carom.snapshot")
require("carom.snapshot.check_move")

---@class carom
local carom = {
  version = require("carom.version"),
  ---The instruction set in use: `"avx2"`, `"sse2"`, `"neon"` or `"scalar"`.
  simd = world.simd,

  vec3 = require("carom.vec3").construct,
  quat = require("carom.quat").public,
  math = require("carom.math"),
  check = require("carom.public_checks"),
  motion = require("carom.mover"),
  ---The methods of entities, to call where a script may have given one a field of the same name.
  entity = require("carom.entity.class").methods,

  mask = contents.mask,
  has = contents.has,
  contents_names = contents.names,

  load = map.load,
  parse = map.parse,
  watch = map.watch,

  box = shape.box,
  sphere = shape.sphere,
  capsule = shape.capsule,
  obb = shape.obb,
  obb_from_points = solids.obb_from_points,
  hull = shape.hull,
  mesh = require("carom.mesh"),
  compound = require("carom.compound"),
  heightfield = heightfield.new,
  load_heightfield = heightfield.load,
  parse_heightfield = heightfield.parse,

  world = world.create,
  ROLE = role.KEY,
  role_of = role.of,
  replay = require("carom.replay"),

  threads = require("carom.batch.threads").new,
  trace_batch = require("carom.batch.traces").new,
  box_batch = require("carom.batch.boxes").new,
  voxelize = require("carom.voxels").voxelize,
}

return carom
