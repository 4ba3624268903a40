-- Blocks against the same blocks placed one by one, and against themselves however they are searched or built.
local carom = require("carom")
local core = require("carom.core")
local dice_of = require("spec.support.dice")
local scene = require("spec.support.scenes.blocks")

local REACH = 7

-- Scattered blocks of all kinds, among slabs of cubes that are large enough to be merged. Gives a list of cells.
local function scatter(dice, blocks, kind_count)
  blocks:fill(-4, -4, -4, 3, 3, -1, scene.STONE)
  blocks:fill(4, -4, -4, 7, -1, -1, scene.WATER)
  for _ = 1, 160 do
    local i, j, k = dice.whole(-REACH, REACH), dice.whole(-REACH, REACH), dice.whole(0, 3)
    blocks:set(i, j, k, dice.whole(kind_count))
  end
  blocks:set(-1, -1, -1, 0)
  local cells = {}
  for i = -REACH, REACH do
    for j = -REACH, REACH do
      for k = -REACH, REACH do
        cells[#cells + 1] = blocks:get(i, j, k) > 0 and { i, j, k, blocks:get(i, j, k) } or nil
      end
    end
  end
  return cells
end

local function as_shape(kind, cell)
  local rotation, middle = carom.quat(kind.rotation or carom.quat()), carom.vec3(cell, cell, cell) / 2
  if kind.shape and kind.shape.kind == "box" then
    local mins, maxs = kind.shape:bounds()
    return carom.obb((mins + maxs) / 2, (maxs - mins) / 2), rotation, middle - rotation * middle
  end
  return kind.shape or carom.box({ 0, 0, 0 }, middle * 2), rotation, middle - rotation * middle
end

local function place_each(options, cells, cell)
  local world, kinds = carom.world(options), scene.kinds(cell)
  for _, at in ipairs(cells) do
    local kind = kinds[at[4]]
    local shape, rotation, shift = as_shape(kind, cell)
    local position = carom.vec3(at[1], at[2], at[3]) * cell + shift
    world:add(shape, { position = position, rotation = rotation, contents = kind.contents, at = at })
  end
  return world
end

local function movers(cell)
  local c = cell
  return {
    false,
    carom.box({ -c / 3, -c / 4, -c / 2 }, { c / 3, c / 4, c / 2 }),
    carom.sphere(c / 3),
    carom.capsule(c / 4, c * 1.5),
    carom.obb({ 0, 0, 0 }, { c / 2, c / 4, c / 8 }, { 0.3, 0.1, 0.2, 0.9 }),
    carom.compound({ carom.sphere(c / 4), { shape = carom.sphere(c / 5), position = { c / 2, 0, c / 3 } } }),
  }
end

local function line(dice, cell)
  local from = dice.vector(REACH * cell * 1.2)
  return from, dice.whole(2) == 1 and dice.vector(REACH * cell) or from + dice.vector(2 * cell)
end

local function everything(trace)
  return { trace.start_solid, trace.all_solid, trace.contents, trace.surface, trace.piece, trace:unpack() }
end

describe("blocks", function()
  for _, case in ipairs({ { 32, { up = "z" } }, { 0.7, { up = "y", meter = 1 } } }) do
    local cell, options = case[1], case[2]

    it(("of side %g answer as the same blocks do when they are placed one by one"):format(cell), function()
      local dice, world, blocks = dice_of(1), scene.world(options, cell)
      local placed = place_each(options, scatter(dice, blocks, #scene.kinds(cell)), cell)
      local shapes, hits, inside = movers(cell), 0, 0
      for number = 1, 2500 do
        local shape, mask = dice.pick(shapes) or nil, dice.pick({ "solid", "solid", "all", "water" })
        local from, to = line(dice, cell)
        local ours, theirs = world:trace(from, to, shape, mask), placed:trace(from, to, shape, mask)
        local label = "query " .. number
        assert.equal(placed:contents(from, shape, mask), world:contents(from, shape, mask), label)
        assert.equal(theirs.hit, ours.hit, label)
        assert.equal(theirs.start_solid, ours.start_solid, label)
        assert.equal(theirs.all_solid, ours.all_solid, label)
        assert.near(0, ours.position:distance(theirs.position), cell * 1e-6, label)
        assert.near(0, ours.normal:distance(theirs.normal), 1e-4, label)
        if number % 10 == 0 then
          local near = placed:nearest(from, 2 * cell, shape, mask).fraction
          assert.near(near, world:nearest(from, 2 * cell, shape, mask).fraction, 1e-6, label)
        end
        if ours.hit and not shape and not ours.all_solid then
          local i, j, k = blocks:struck(ours)
          assert.same(theirs.entity.at, { i, j, k, blocks:get(i, j, k) }, label)
          assert.equal(scene.kinds(cell)[blocks:get(i, j, k)].surface, ours.surface, label)
        end
        hits, inside = hits + (ours.hit and 1 or 0), inside + (ours.start_solid and 1 or 0)
      end
      assert.is_true(hits > 500 and inside > 100)
    end)
  end

  -- Lines between corners of cells run along faces and through edges, where ties are the rule.
  local function lines(count)
    local dice, list = dice_of(2), {}
    local function corner()
      return carom.vec3(dice.whole(-16, 16), dice.whole(-16, 16), dice.whole(-10, 10)) * 16
    end
    for number = 1, count do
      list[number] = number % 2 == 0 and { corner(), corner() } or { line(dice, 32) }
    end
    return list
  end

  local function answers(world)
    local list, shapes = {}, movers(32)
    for number, ends in ipairs(lines(300)) do
      local shape = shapes[number % #shapes + 1] or nil
      list[#list + 1] = everything(world:trace(ends[1], ends[2], shape, "all"))
      list[#list + 1] = number % 4 == 0 and everything(world:nearest(ends[1], 64, shape)) or nil
      for _, hit in ipairs(number % 7 == 0 and world:trace_all(ends[1], ends[2], shape, "all") or {}) do
        list[#list + 1] = everything(hit)
      end
    end
    return list
  end

  local function scattered(simd)
    local world, blocks = scene.world({ simd = simd })
    return world, scatter(dice_of(3), blocks, 9)
  end

  it("give the same bits on every instruction set, and with nothing culled", function()
    local expected = answers((scattered("brute")))
    for _, simd in ipairs({ "scalar", "sse2", "avx2", "neon" }) do
      if core.simd(simd) then
        assert.same(expected, answers((scattered(simd))), simd)
      end
    end
  end)

  it("give the same bits and checksum in whatever order they were built", function()
    local world, cells = scattered()
    local other, blocks = scene.world()
    blocks:fill(-40, -40, -40, 40, 40, 40, scene.DIRT)
    blocks:fill(-40, -40, -40, 40, 40, 40, 0)
    for index = #cells, 1, -1 do
      blocks:set(cells[index][1], cells[index][2], cells[index][3], cells[index][4])
    end
    assert.same(answers(world), answers(other))
    assert.equal(world:checksum(), other:checksum())
  end)

  it("are found by long rays among far-flung blocks, as with nothing culled", function()
    local dice, worlds, targets = dice_of(4), {}, {}
    for number = 1, 60 do
      local reach = 4 ^ (number % 10 + 1)
      targets[number] = { dice.whole(-reach, reach), dice.whole(-reach, reach), dice.whole(-reach, reach) }
    end
    for index, simd in ipairs({ "brute", carom.simd }) do
      local world, blocks = scene.world({ simd = simd, meter = 1 }, 1)
      for _, at in ipairs(targets) do
        blocks:set(at[1], at[2], at[3], scene.STONE)
      end
      worlds[index] = world
    end
    for _ = 1, 300 do
      local aim = carom.vec3(dice.pick(targets)) + { 0.5, 0.5, 0.5 } + dice.vector(0.45)
      local away = dice.vector(10 ^ dice.whole(0, 6))
      local trace = worlds[2]:trace(aim + away, aim - away)
      assert.is_true(trace.hit or trace.start_solid)
      assert.same(everything(worlds[1]:trace(aim + away, aim - away)), everything(trace))
    end
  end)

  it("answer batches, on threads, as they do single rays", function()
    local world, list, pool = scattered(), lines(400), carom.threads(2)
    local rays = carom.trace_batch(#list, pool)
    for index, ends in ipairs(list) do
      rays:set(index, ends[1], ends[2])
    end
    world:trace_batch(rays)
    for index, ends in ipairs(list) do
      local trace = world:trace(ends[1], ends[2])
      assert.equal(trace.fraction, (rays:get(index)))
      assert.equal(trace.surface, (rays:surface(index)))
    end
    pool:close()
  end)
end)
