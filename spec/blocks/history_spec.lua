-- `at_tick` on blocks that have been edited since.
local dice_of = require("spec.support.dice")
local held = require("spec.support.held")
local scene = require("spec.support.scenes.blocks")

local HISTORY = 8

-- What a ray meets on its way down each of some columns, which lie on both sides of a chunk's border.
local function survey(world, blocks, at_tick)
  local found = {}
  for i = -2, 1 do
    for j = -2, 1 do
      local top, bottom = blocks:center(i, j, 5), blocks:center(i, j, -5)
      local trace = world:trace(top, bottom, nil, { at_tick = at_tick })
      found[#found + 1] = { trace.fraction, trace.surface, trace.contents, blocks:struck(trace) }
    end
  end
  return found
end

local function edit(blocks, dice)
  local i, j, k, kind = dice.whole(-2, 1), dice.whole(-2, 1), dice.whole(-2, 1), dice.whole(0, scene.ROOF)
  local way = dice.whole(8)
  if way == 1 then
    blocks:fill(i, j, k, 0, 0, 0, kind)
  elseif way == 2 then
    blocks:clear_chunk(dice.whole(-1, 0), dice.whole(-1, 0), dice.whole(-1, 0))
  elseif way == 3 then
    blocks:write_chunk(0, -1, 0, blocks:read_chunk(0, 0, 0))
  else
    blocks:set(i, j, k, kind)
  end
end

-- Gives a survey of the end of each tick.
local function play(world, blocks, dice, ticks, seen)
  for _ = 1, ticks do
    for _ = 1, dice.whole(0, 3) do
      edit(blocks, dice)
    end
    world:step()
    seen[world.tick] = survey(world, blocks)
  end
  return seen
end

local function assert_history(world, blocks, seen)
  for tick = world.tick - HISTORY, world.tick do
    assert.same(seen[tick], survey(world, blocks, tick))
  end
end

describe("the past of blocks", function()
  for _, up in ipairs({ "z", "y" }) do
    it("has the cells of each tick, with " .. up .. " up", function()
      local world, blocks = scene.world({ history = HISTORY, up = up })
      local dice = dice_of(1)
      local seen = play(world, blocks, dice, HISTORY + 1, {})
      for _ = 1, 30 do
        assert_history(world, blocks, play(world, blocks, dice, 1, seen))
      end
    end)
  end

  it("is in a snapshot and in a checkpoint", function()
    local world, blocks = scene.world({ history = HISTORY })
    local seen = play(world, blocks, dice_of(2), 30, {})
    local bytes, checkpoint = world:snapshot(), world:checkpoint()
    local other, others_blocks = scene.world({ history = HISTORY })
    assert(other:restore(bytes))
    assert_history(other, others_blocks, seen)
    assert.equal(bytes, other:snapshot())
    play(world, blocks, dice_of(3), 20, {})
    collectgarbage()
    world:rewind(checkpoint)
    assert_history(world, blocks, seen)
    assert_history(world, blocks, play(world, blocks, dice_of(4), 3, seen))
  end)

  it("has the cells from before an edit that follows another change in the same tick", function()
    local world, blocks = scene.world({ history = HISTORY })
    blocks:set(0, 0, 0, scene.STONE)
    world:step(2)
    blocks.mask = "none"
    blocks.owner = world:add_blocks({ cell = 32, kinds = scene.kinds(32) })
    blocks:clear()
    world:step()
    assert.is_true(world:overlaps(blocks:center(0, 0, 0), nil, { at_tick = 2 }))
    assert.is_false(world:overlaps(blocks:center(0, 0, 0), nil, { at_tick = 3 }))
  end)

  it("holds no more after ten times as many ticks", function()
    local world, blocks = scene.world({ history = HISTORY })
    local function run(ticks)
      for _ = 1, ticks do
        blocks:set(0, 0, 0, world.tick % 2 + 1)
        world:step()
      end
      return held()
    end
    assert.equal(run(20), run(200))
  end)
end)
