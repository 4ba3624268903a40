-- Blocks as strings, and in snapshots, checkpoints and replays.
local carom = require("carom")
local dice_of = require("spec.support.dice")
local held = require("spec.support.held")
local scene = require("spec.support.scenes.blocks")
local scratch = require("spec.support.files.scratch")

-- What the fixtures hold, so it must not change.
local function build(blocks)
  blocks:fill(-3, 0, 0, 15, 15, 5, 1)
  for i = 0, 15 do
    blocks:set(i, i, 6, i % 9 + 1)
  end
  blocks:set(-70000, 9, 123456, 2)
  return blocks
end

local function fixture(name)
  return scratch.read("spec/fixtures/stored/blocks-1." .. name)
end

describe("stored blocks", function()
  local world, blocks, other_world, other

  before_each(function()
    world, blocks = scene.world()
    other_world, other = scene.world()
    build(blocks)
  end)

  it("open from the fixtures of format 1, which are also what is written", function()
    assert(other:write_chunk(0, 0, 0, fixture("chunk")))
    assert.same({ 1, 0, 8 }, { other:get(15, 0, 5), other:get(15, 0, 6), other:get(7, 7, 6) })
    other:clear()
    assert(other:apply(fixture("changes")))
    assert.equal(world:checksum(), other_world:checksum())
    assert.equal(fixture("chunk"), blocks:read_chunk(0, 0, 0))
    assert.equal(fixture("changes"), blocks:changes())
    other:clear()
    assert(other_world:restore(fixture("snapshot")))
    assert.equal(fixture("changes"), other:changes())
  end)

  it("stream out and in by the chunk", function()
    local before, saved = world:checksum(), {}
    assert.same({ { -1, 0, 0 }, { 0, 0, 0 }, { -4375, 0, 7716 } }, blocks:chunks())
    for _, at in ipairs(blocks:chunks()) do
      saved[at] = blocks:read_chunk(at[1], at[2], at[3])
      blocks:clear_chunk(at[1], at[2], at[3])
    end
    assert.same({}, blocks:chunks())
    for at, bytes in pairs(saved) do
      assert(blocks:write_chunk(at[1], at[2], at[3], bytes))
    end
    assert.equal(before, world:checksum())
    assert(blocks:write_chunk(0, 0, 0, blocks:read_chunk(9, 9, 9)))
    assert.equal(2, blocks:stats().chunks)
  end)

  it("tell what has changed since a mark, and nothing that has changed back", function()
    local mark = blocks:mark()
    blocks:set(1, 2, 3, 0)
    blocks:set(40, 0, 0, 3)
    blocks:set(-1, 0, 0, 2)
    blocks:set(-1, 0, 0, 1)
    assert.same({ { 1, 2, 3, 0 }, { 40, 0, 0, 3 } }, blocks:edits(mark))
    assert.same({ { 0, 0, 0 }, { 2, 0, 0 } }, blocks:chunks(mark))
    assert.is_true(#blocks:changes(mark) < 48)
    assert.is_true(blocks:mark(mark) == mark)
    assert.is_nil(blocks:changes(mark))
    assert.is_true(other:apply(blocks:changes(mark)))
  end)

  it("keep a copy in step through changes alone, also across rewinds", function()
    local dice, mark, saved = dice_of(1), nil, world:checkpoint()
    for round = 1, 60 do
      for _ = 1, dice.whole(200) do
        blocks:set(dice.whole(-5, 5), dice.whole(-5, 5), dice.whole(-2, 7), dice.whole(0, 3))
      end
      blocks:fill(0, 0, 0, dice.whole(-40, 40), dice.whole(-40, 40), dice.whole(-20, 20), dice.whole(0, 2))
      if round % 9 == 0 then
        world:rewind(saved)
      end
      assert(other:apply(blocks:changes(mark)))
      mark = blocks:mark(mark)
      assert.equal(world:checksum(), other_world:checksum())
    end
  end)

  it("refuse a string that is damaged or of another sort, and change nothing", function()
    local chunk, changes, before = blocks:read_chunk(0, 0, 0), blocks:changes(), other_world:checksum()
    for at = 1, #changes do
      local altered = changes:sub(1, at - 1)
        .. string.char((changes:byte(at) + 1) % 256)
        .. changes:sub(at + 1)
      assert.is_nil((other:apply(altered)))
      assert.is_nil((other:apply(changes:sub(1, at - 1))))
    end
    local function refusal(...)
      return (select(2, ...))
    end
    assert.equal("this is not a list of block changes", refusal(other:apply(chunk)))
    assert.equal("this is not a chunk of blocks", refusal(other:write_chunk(0, 0, 0, changes)))
    assert.matches("cut short or altered", refusal(other:write_chunk(0, 0, 0, chunk:sub(1, -2))))
    assert.matches(
      "format version 2",
      refusal(other:write_chunk(0, 0, 0, chunk:sub(1, 7) .. "\2" .. chunk:sub(9)))
    )
    assert.equal(before, other_world:checksum())
    local plain = carom.world():add_blocks({ kinds = { {} } })
    assert.matches("unknown kind 2: the grid's kinds end at 1", refusal(plain:apply(changes)))
    assert.same({}, plain:chunks())
  end)

  for _, way in ipairs({ { "snapshot", "restore" }, { "checkpoint", "rewind" } }) do
    it("come back by " .. way[2] .. ", with their entity, whatever was added or removed", function()
      world.state.ground = blocks
      local saved, before = world[way[1]](world), world:checksum()
      blocks:set(0, 0, 0, 0)
      assert.not_equal(before, world:checksum())
      local second = build(world:add_blocks({ cell = 32, kinds = scene.kinds(32) }))
      blocks:remove()
      local later, after = world[way[1]](world), world:checksum()
      for _ = 1, 2 do
        assert(world[way[2]](world, saved))
        assert.same({ before, 1, false }, { world:checksum(), world.state.ground:get(0, 0, 0), second.valid })
        assert.is_true(world:trace({ 9, 9, 900 }, { 9, 9, 0 }).entity == blocks)
        assert(world[way[2]](world, later))
        assert.equal(after, world:checksum())
        assert.is_true(world:trace({ 9, 9, 900 }, { 9, 9, 0 }).entity == second)
      end
    end)
  end

  it("restore only into a world with the same kinds", function()
    local plain = carom.world()
    assert.matches("call add_blocks with the same options", (select(2, plain:restore(world:snapshot()))))
    plain:add_blocks({ kinds = { {} } })
    assert.matches("call add_blocks with the same options", (select(2, plain:restore(world:snapshot()))))
    assert(other_world:restore(world:snapshot()))
    assert.equal(world:checksum(), other_world:checksum())
  end)

  it("cost a checkpoint only what has changed", function()
    scene.hills(blocks, 96, 24)
    local kept = { world:checkpoint() }
    local before = held()
    for number = 1, 20 do
      blocks:set(number, 50, 20, scene.WATER)
      kept[number + 1] = world:checkpoint()
    end
    assert.is_true((held() - before) / 20 < 12000 and blocks:stats().bytes > 50000)
    world:rewind(kept[6])
    assert.same(
      { true, false },
      { blocks:get(5, 50, 20) == scene.WATER, blocks:get(6, 50, 20) == scene.WATER }
    )
  end)

  it("are edited in callbacks under a replay", function()
    for _, each in ipairs({ world, other_world }) do
      each:define("digger", {
        update = function(self)
          self.blocks:set(self.world:random(0, 15), 3, 3, 0)
        end,
      })
    end
    world:spawn("digger", { blocks = blocks })
    scratch.within(function(folder)
      local recorder = assert(carom.replay.record(world, folder .. "/dig.replay"))
      for _ = 1, 10 do
        recorder:step()
      end
      recorder:close()
      assert(carom.replay.play(other_world, folder .. "/dig.replay"))
    end)
    assert.equal(world:checksum(), other_world:checksum())
  end)

  it("stay when the map is reloaded", function()
    world:reload(assert(carom.load("spec/fixtures/stored/room.map")))
    assert.equal(1, blocks:get(0, 0, 0))
  end)
end)
