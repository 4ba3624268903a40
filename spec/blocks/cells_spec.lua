-- Editing and reading cells, what a trace tells of them, limits and bad input.
local carom = require("carom")
local core = require("carom.core")
local dice_of = require("spec.support.dice")
local held = require("spec.support.held")
local near = require("spec.support.near")(1e-9)
local scene = require("spec.support.scenes.blocks")

local LIMIT = 4194304

describe("the cells of blocks", function()
  local world, blocks

  before_each(function()
    world, blocks = scene.world()
  end)

  it("hold what a plain table would, through sets, fills and reverts", function()
    local dice, model, marks = dice_of(1), {}, {}
    local function corner()
      return dice.whole(-9, 8), dice.whole(-9, 8), dice.whole(-3, 2)
    end
    local function each_cell(visit)
      for index = 0, 18 * 18 * 6 - 1 do
        visit(index + 1, index % 18 - 9, math.floor(index / 18) % 18 - 9, math.floor(index / 324) - 3)
      end
    end
    for step = 1, 300 do
      local kind, a, b, c = dice.whole(0, 2), corner()
      local x, y, z, former = a, b, c, model
      if step % 3 == 0 then
        x, y, z = corner()
        blocks:fill(a, b, c, x, y, z, kind)
      else
        blocks:set(a, b, c, kind)
      end
      model = {}
      each_cell(function(index, i, j, k)
        local within = (i - a) * (i - x) <= 0 and (j - b) * (j - y) <= 0 and (k - c) * (k - z) <= 0
        model[index] = within and kind or former[index] or 0
      end)
      marks[#marks + 1] = step % 7 == 0 and { blocks:mark(), model } or nil
      if step % 20 == 0 then
        local chosen = dice.pick(marks)
        blocks:revert(chosen[1])
        model = chosen[2]
      end
      each_cell(function(index, i, j, k)
        assert(blocks:get(i, j, k) == model[index], step)
        if index % 97 == 0 then
          assert(world:overlaps(blocks:center(i, j, k)) == (model[index] > 0), step)
        end
      end)
    end
  end)

  it("span from an index times the side to the next, also below zero", function()
    blocks:set(-1, 2, -3, scene.STONE)
    local mins, maxs = blocks:bounds()
    assert.same({ -32, 64, -96, 0, 96, -64 }, { mins.x, mins.y, mins.z, maxs:unpack() })
    assert.same({ -1, 2, -3 }, { blocks:locate({ -0.5, 64, -65 }) })
    near({ -16, 80, -80 }, blocks:center(-1, 2, -3))
  end)

  it("tell a ray its cell and face, in a merged chunk and at the ends of the grid", function()
    blocks:fill(0, 0, 0, 15, 15, 15, scene.STONE)
    assert.same({ 3, 9, 15, 0, 0, 1 }, { blocks:struck(world:trace({ 100, 300, 900 }, { 100, 300, 0 })) })
    assert.same({ 0, 9, 1, -1, 0, 0 }, { blocks:struck(world:trace({ -90, 300, 40 }, { 90, 300, 40 })) })
    assert.same({ 2, 9, 1, 0, 0, 0 }, { blocks:struck(world:trace({ 70, 300, 40 }, { 90, 300, 40 })) })
    assert.same({ 15, 1, 2, 1, 0, 0 }, { blocks:struck(world:nearest({ 600, 40, 70 }, 200)) })
    assert.is_nil(blocks:struck(world:trace({ -90, 0, 0 }, { -80, 0, 0 })))
    blocks:set(LIMIT - 1, -LIMIT, 5000, scene.DIRT)
    local middle = blocks:center(LIMIT - 1, -LIMIT, 5000)
    local trace = world:trace(middle + { 0, 99, 0 }, middle)
    blocks:clear()
    assert.same({ LIMIT - 1, -LIMIT, 5000, 0, 1, 0 }, { blocks:struck(trace) })
    assert.same({ "dirt", true }, { trace.surface, trace.entity == blocks })
  end)

  it("go with their entity when that is moved and turned, and are met where it was at a past tick", function()
    world, blocks = scene.world({ history = 4 })
    blocks:set(2, 0, 0, scene.STONE)
    world:step()
    blocks.position, blocks.rotation = { 0, 0, 100 }, { 0, 0, 1, 1 }
    world:step()
    near({ -16, 80, 116 }, blocks:center(2, 0, 0))
    assert.same({ 2, 0, 0, -1, 0, 0 }, { blocks:struck(world:trace({ -16, 0, 116 }, { -16, 200, 116 })) })
    assert.is_false(world:overlaps({ 80, 16, 16 }))
    assert.is_true(world:overlaps({ 80, 16, 16 }, nil, { at_tick = 1 }))
  end)

  it("take about a byte each at random, under half in hills, and far less in uniform chunks", function()
    local dice, before = dice_of(2), held()
    for index = 0, 32 ^ 3 - 1 do
      blocks:set(index % 32, math.floor(index / 32) % 32, math.floor(index / 1024), dice.whole(9))
    end
    assert.is_true(held() - before < 1.25 * 32 ^ 3)
    blocks:clear()
    assert.is_true(scene.hills(blocks, 64, 24) / 2 > held() - before)
    blocks:fill(0, 0, 0, 255, 255, 159, scene.STONE)
    assert.is_true(held() - before < 500000)
    assert.equal(2560, blocks:stats().chunks)
    assert.near(held() - before, blocks:stats().bytes, 50000)
    blocks:remove()
    assert.is_true(held() - before < 100000)
  end)

  it("refuse bad input, and stay as they were", function()
    blocks:set(0, 0, 0, 1)
    local before = world:checksum()
    for message, arguments in pairs({
      ["kind must be a whole number from 0 to 9, not 10"] = { "set", 0, 0, 0, 10 },
      ['kind must be a whole number from 0 to 9, not "1"'] = { "set", 0, 0, 0, "1" },
      ["j must be a whole number from -4194304 to 4194303, not 0.5"] = { "set", 0, 0.5, 0, 1 },
      ["k must be a whole number from -4194304 to 4194303, not 4194304"] = { "get", 0, 0, LIMIT },
      ["i1 must be a whole number from -4194304 to 4194303, not NaN"] = { "fill", 0, 0, 0, 0 / 0, 0, 0, 1 },
      ["a fill may reach into 65536 chunks, and this one takes"] = { "fill", 0, 0, 0, 1e6, 1e6, 1e6, 1 },
      ["i must be a whole number from -262144 to 262143"] = { "read_chunk", 262144, 0, 0 },
      ["mark is a mark of other blocks"] = { "revert", select(2, scene.world()):mark() },
    }) do
      assert.error_matches(function()
        blocks[arguments[1]](blocks, (table.unpack or unpack)(arguments, 2))
      end, message, 1, true)
    end
    assert.equal(before, world:checksum())
  end)

  local function sheets(count)
    local corners = {}
    for number = 1, count do
      for _, corner in ipairs({ { 0, 0 }, { 1, 0 }, { 0, 1 } }) do
        corners[#corners + 1] = { corner[1], corner[2], number / 10 }
      end
    end
    return carom.mesh(corners)
  end

  it("refuse kinds that cannot be, by name", function()
    for message, kinds in pairs({
      ["options.kinds must be a list of 1 to 255"] = { stone = {} },
      ['options.kinds[1] has the unknown option "colour"'] = { { colour = 1 } },
      ["options.kinds[2].shape must lie within its cell, from 0 to 32"] = { {}, { shape = carom.sphere(4) } },
      ["options.kinds[1].shape has 257 triangles or parts"] = { { shape = sheets(257) } },
      ["options.kinds[1].shape must be one that cannot be edited"] = { { shape = blocks.shape } },
      ["options.kinds[1].rotation must be made of quarter turns"] = { { rotation = { 0, 0, 0.3, 1 } } },
      ["options.kinds[1].contents cannot have trigger"] = { { contents = "trigger" } },
    }) do
      assert.error_matches(function()
        world:add_blocks({ kinds = kinds })
      end, message, 1, true)
    end
    assert.equal(2, #world:entities())
  end)

  it("stop at their limit of chunks, and the fill that passes it changes nothing", function()
    blocks = world:add_blocks({ kinds = { {}, { shape = sheets(256) } } })
    assert.equal(4096, blocks:stats().chunk_limit)
    blocks:fill(0, 0, 0, 255, 255, 239, 1)
    assert.error_matches(function()
      blocks:fill(0, 0, 200, 255, 255, 256, 2)
    end, "more than its limit of 4096 chunks")
    assert.same({ 3840, 1 }, { blocks:stats().chunks, blocks:get(0, 0, 200) })
    blocks:fill(0, 0, 240, 255, 255, 255, 2)
    assert.near(255 * 32 + 25.6, world:trace({ 8160.2, 8160.2, 9000 }, { 8160.2, 8160.2, 0 }).point.z, 1e-6)
  end)

  it("stay whole wherever memory runs out", function()
    blocks:fill(-3, -3, -3, 3, 3, 3, scene.STONE)
    local start = blocks:mark()
    blocks:fill(-20, 0, 0, 20, 1, 1, scene.DIRT)
    local bytes = blocks:changes(start)
    for _, edit in ipairs({ { "set", 9999, 0, 0, 1 }, { "fill", -20, 0, 0, 20, 1, 1, 2 }, { "apply", bytes } }) do
      blocks:revert(start)
      local allowed = 0
      repeat
        assert.is_nil(blocks:changes(start))
        assert.is_true(world:overlaps({ -90, 9, 9 }))
        core.fail_allocations(allowed)
        local done, result, message = pcall(blocks[edit[1]], blocks, (table.unpack or unpack)(edit, 2))
        core.fail_allocations()
        assert(done and not message or (message or result):find("memory"))
        allowed = allowed + 1
      until done and not message
      assert.is_true(allowed > 5 and blocks:changes(start) ~= nil)
    end
  end)
end)
