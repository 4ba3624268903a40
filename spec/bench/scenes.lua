-- The scenes of the side-by-side benchmark: real maps, small to large, and meshes up to a million triangles.
-- Each has a `world`, its `triangles` (the first `solid_count` from brushes), and lines for `rays` and `sweeps`.
local carom = require("carom")
local new_dice = require("spec.support.dice")
local shared = require("spec.support.corpus.shared")
local workloads = require("spec.support.corpus.workloads")

local scenes = {}

scenes.MAPS =
  { "am_galmevish", "oa_dm1", "wrackdm17", "oa_spirit3", "islandctf", "oa_thor", "oa_shouse", "am_thornish" }
local TERRAIN_SIDES, MESH_RAYS, SWEEPS = { 71, 224, 707 }, 20000, 1000

-- From the player's origin to the middle of its box.
local MIDDLE = carom.vec3(0, 0, 4)

local function add_line(lines, from, to)
  for _, number in ipairs({ from.x, from.y, from.z, to.x, to.y, to.z }) do
    lines[#lines + 1] = number
  end
end

local function from_map(name)
  local path = shared.openarena(name)
  local map = assert(carom.load(path))
  local scene = { name = name, family = "maps", world = carom.world(map), rays = {}, sweeps = {} }
  scene.triangles = map:triangles("solid")
  scene.solid_count = #assert(carom.load(path, { curves = false })):triangles("solid") / 9
  for at, query in ipairs(workloads.make(map, 4000, 1)) do
    local kind = workloads.KINDS[math.ceil(at / 4000)]
    if kind == "shot" then
      add_line(scene.rays, query[1], query[2])
    elseif (kind == "move" or kind == "sweep") and at % 4000 < SWEEPS / 2 then
      add_line(scene.sweeps, query[1] + MIDDLE, query[2] + MIDDLE)
    end
  end
  return scene
end

local CELL = 32

local function ground(x, y)
  return 300 * math.sin(x / 700) * math.cos(y / 900)
    + 40 * math.sin(x / 90 + y / 130)
    + 6 * math.sin(x / 17) * math.sin(y / 23)
end

-- The vertices and indices of rolling ground, of `side` by `side` squares.
function scenes.terrain(side)
  local vertices, indices = {}, {}
  for at = 0, (side + 1) * (side + 1) - 1 do
    local x, y = at % (side + 1) * CELL, math.floor(at / (side + 1)) * CELL
    vertices[3 * at + 1], vertices[3 * at + 2], vertices[3 * at + 3] = x, y, ground(x, y)
    if x < side * CELL and y < side * CELL then
      for _, step in ipairs({ 1, 2, side + 3, 1, side + 3, side + 2 }) do
        indices[#indices + 1] = at + step
      end
    end
  end
  return vertices, indices
end

-- Lines start a little above the ground, as a walker's or a driver's do.
local function from_mesh(name, mesh)
  local scene =
    { name = name, family = "meshes", world = carom.world(), rays = {}, sweeps = {}, solid_count = 0 }
  scene.world:add(mesh)
  scene.triangles = mesh:triangles()
  local dice, player = new_dice(1), carom.box({ -15, -15, -28 }, { 15, 15, 28 })
  while #scene.rays < 6 * MESH_RAYS do
    local at = 9 * dice.whole(0, #scene.triangles / 9 - 1)
    local from = carom.vec3(unpack(scene.triangles, at + 1, at + 3)) + { 0, 0, dice.between(40, 200) }
    add_line(scene.rays, from, from + (dice.vector(1) - { 0, 0, 0.3 }):normalized() * 8192)
    if #scene.sweeps < 6 * SWEEPS and not scene.world:overlaps(from, player) then
      add_line(
        scene.sweeps,
        from,
        from + (dice.vector(1) - { 0, 0, 0.3 }):normalized() * dice.pick({ 32, 512 })
      )
    end
  end
  return scene
end

-- These call `visit(scene)` for each, so that only one need be in memory.
function scenes.each_map(visit)
  for _, name in ipairs(scenes.MAPS) do
    visit(from_map(name))
  end
end

function scenes.each_mesh(visit)
  local town = carom.load(shared.path("corpus/gltf/town_model.gltf"), { up = "z", meter = 32 })
  if town then
    visit(from_mesh("town_model", carom.mesh(town:triangles())))
  end
  for _, side in ipairs(TERRAIN_SIDES) do
    visit(from_mesh(("terrain of %d"):format(2 * side * side), carom.mesh(scenes.terrain(side))))
  end
end

return scenes
