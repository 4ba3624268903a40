local playground = require("spec.checkpoint.playground")
local random = require("spec.support.random")
local scene = require("spec.determinism.scene")

describe("a world that rewinds, and its twin that restores,", function()
  local SEEDS, ROUNDS, KEPT = tonumber(os.getenv("CAROM_SEEDS")) or 2, 70, 5

  -- Gives what was seen in each round. The same seed does the same things, whatever `save` and `go_back` are.
  local function play(seed, save, go_back)
    local pick, world, saved, seen = random(seed), playground.new(seed % 2 * 6), {}, {}
    for round = 1, ROUNDS do
      local place, choice = pick(KEPT), pick(5)
      if choice <= 2 or not saved[place] then
        saved[place] = save(world, saved[place])
      elseif choice <= 4 then
        assert.is_true(go_back(world, saved[place], round))
      end
      for _ = 1, pick(0, 1) * pick(8) do
        playground.meddle(world, pick)
      end
      world:step(pick(0, 1) * pick(12))
      for _ = 1, pick(0, 2) do
        playground.meddle(world, pick)
      end
      seen[round] = playground.observe(world, pick)
    end
    return seen
  end

  local function save_both(world, former)
    return { checkpoint = world:checkpoint(former and former.checkpoint), bytes = world:snapshot() }
  end

  local function rewind(world, saved)
    return world:rewind(saved.checkpoint)
  end

  local function restore(world, saved)
    return assert(world:restore(saved.bytes))
  end

  local function either(world, saved, round)
    return (round % 4 == 0 and restore or rewind)(world, saved)
  end

  for seed = 1, SEEDS do
    it("stay the same through all that can happen, with seed " .. seed, function()
      local restored = play(seed, function(world)
        return { bytes = world:snapshot() }
      end, restore)
      for _, go_back in ipairs({ rewind, either }) do
        for round, seen in ipairs(play(seed, save_both, go_back)) do
          assert.equal(restored[round], seen, "in round " .. round)
        end
      end
    end)
  end
end)

describe("rolling the sample level back in every frame", function()
  it("ends with the bytes of the straight run", function()
    local TICKS, BACK = 150, 4
    local straight, world, ring = scene.populate(scene.empty(3)), scene.populate(scene.empty(3)), {}
    local function advance()
      local place = world.tick % (BACK + 1)
      ring[place] = world:checkpoint(ring[place])
      scene.step(world)
    end
    for tick = 1, TICKS do
      scene.step(straight)
      advance()
      if tick >= BACK then
        world:rewind(ring[(tick - BACK) % (BACK + 1)])
        for _ = 1, BACK do
          advance()
        end
      end
    end
    assert.equal(TICKS, world.tick)
    assert.is_true(straight:snapshot() == world:snapshot())
  end)
end)
