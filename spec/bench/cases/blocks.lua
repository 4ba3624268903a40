-- Ten million blocks of hills, from Lua: edits, rays, walkers, checkpoints and meshes.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local dice_of = require("spec.support.dice")
local scene = require("spec.support.scenes.blocks")

local SIDE, DEPTH, COUNT = 512, 40, 10000

local cases = {}

-- The seconds of one call.
local function time(count, action)
  local start = os.clock()
  for number = 1, count do
    action(number)
  end
  return (os.clock() - start) / count
end

local function add_walkers(world, dice)
  local shape = carom.box({ -15, -15, -28 }, { 15, 15, 28 })
  world:define("walker", { shape = shape, step_height = 33, update = behaviours.walk })
  for _ = 1, 200 do
    local position = { dice.between(4000, 12000), dice.between(4000, 12000), (DEPTH + 10) * 32 }
    world:spawn("walker", { position = position, input = { move = dice.vector(1) * { 1, 1, 0 } } })
  end
end

local function time_queries(report, world, starts, directions)
  local result, capsule = world:trace(starts[1], starts[2]), carom.capsule(15, 56)
  for _, row in ipairs({
    { "a ray of 8 cells", 256 },
    { "a ray of 512 cells", 16384 },
    { "a capsule over 8 cells", 256, capsule },
  }) do
    report(row[1], 1e9 * time(COUNT, function(number)
      world:trace(starts[number], starts[number] + directions[number] * row[2], row[3], nil, result)
    end), "ns")
  end
end

local function time_edits(report, world, blocks, cells)
  local start = blocks:mark()
  local function edit(number)
    local at = cells[number]
    blocks:set(at[1], at[2], at[3], scene.WATER)
  end
  report("an edit, scattered", 1e9 * time(COUNT, edit), "ns")
  blocks:revert(start)
  local saved = world:checkpoint()
  report("an edit and a checkpoint", 1e6 * time(500, function(number)
    edit(number)
    world:checkpoint(saved)
  end), "us")
  blocks:revert(start)
end

function cases.blocks()
  local dice, world, blocks = dice_of(1), scene.world()
  local count, starts, directions, cells = scene.hills(blocks, SIDE, DEPTH), {}, {}, {}
  for number = 1, COUNT do
    local i, j = dice.whole(0, SIDE - 1), dice.whole(0, SIDE - 1)
    cells[number] = { i, j, dice.whole(0, DEPTH + 8) }
    starts[number] = world:trace(blocks:center(i, j, 99), blocks:center(i, j, 0)).position + { 0, 0, 64 }
    directions[number] = (dice.vector(1) * { 1, 1, 0.2 }):normalized()
  end
  local crowded, copy = scene.world()
  assert(copy:apply(blocks:changes()))
  add_walkers(crowded, dice)
  crowded:step(60)
  return function(report)
    report("memory of a block", blocks:stats().bytes / count, "bytes")
    time_queries(report, world, starts, directions)
    time_edits(report, world, blocks, cells)
    report("a walker's tick", 1e9 / 200 * time(30, function()
      crowded:step()
    end), "ns")
    report("the meshes of a chunk", 1e6 * time(30, function(number)
      blocks:meshes(number, 9, 2)
    end), "us")
  end
end

return cases
