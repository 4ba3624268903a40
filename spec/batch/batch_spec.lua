local carom = require("carom")
local seeded = require("spec.support.random")
local solids = require("spec.support.reference.solids")

local COUNT = 600

local function cluttered_world()
  local dice, world = solids.dice(seeded(3)), carom.world()
  for i = 1, 40 do
    local addition = solids.piece(dice, solids.PIECES[i % 6 + 1], dice:vector(-200, 200))[1]
    addition[2].contents = i % 5 == 0 and "water" or "solid"
    world:add(addition[1], addition[2])
  end
  return world, dice
end

describe("a batch of traces", function()
  local world, dice = cluttered_world()
  local lines = {}
  for i = 1, COUNT do
    lines[i] = { dice:vector(-200, 200), dice:vector(-200, 200) }
  end

  local function filled(pool)
    local batch = carom.trace_batch(COUNT, pool)
    for i, line in ipairs(lines) do
      batch:set(i, line[1], line[2])
    end
    return batch
  end

  local function assert_as_single(batch, shape, filter)
    local found, hits = world:trace_batch(batch, shape, filter), 0
    for i, line in ipairs(lines) do
      local trace = world:trace(line[1], line[2], shape, filter)
      local fraction, x, y, z, contents, entity = batch:get(i)
      local start_solid, all_solid = batch:solid(i)
      assert(fraction == trace.fraction and carom.vec3(x, y, z) == trace.normal and entity == trace.entity, i)
      assert(tostring(contents) == tostring(trace.contents) and batch:position(i) == trace.position, i)
      assert(
        batch:surface(i) == trace.surface
          and start_solid == trace.start_solid
          and all_solid == trace.all_solid,
        i
      )
      hits = hits + (trace.hit and 1 or 0)
    end
    assert.equal(hits, found)
    assert.is_true(hits > 20 and hits < COUNT)
  end

  it("has the bits of single traces, on any count of threads", function()
    for _, count in ipairs({ 1, 2, 5 }) do
      local batch = filled(carom.threads(count))
      assert_as_single(batch)
      assert_as_single(batch, carom.box({ -8, -8, -8 }, { 8, 8, 16 }))
      assert_as_single(batch, carom.capsule(6, 40), { rotation = { 1, 2, 3, 4 } })
    end
  end)

  it("heeds the filter", function()
    local batch = filled()
    assert_as_single(batch, carom.sphere(20), "water")
    assert_as_single(batch, nil, { ignore = { world:entity(2), world:entity(7) }, back_faces = false })
    assert_as_single(batch, carom.sphere(4), {
      test = function(entity)
        return entity.id % 2 == 0
      end,
    })
  end)

  it("goes on without its pool once that is closed", function()
    local pool = carom.threads()
    local batch = filled(pool)
    pool:close()
    pool:close()
    assert_as_single(batch)
  end)

  it("takes numbers and flat arrays, and keeps its lines when it grows", function()
    local floor, batch = carom.world(), carom.trace_batch(0)
    local slab = floor:add(carom.box({ -64, -64, -8 }, { 64, 64, 0 }))
    assert.equal(0, floor:trace_batch(batch))
    batch:load({ 0, 0, 8.125, 0, 0, -7.875, 99, 0, 8, 99, 0, -8 })
    batch:resize(3)
    batch:set(3, 1, 1, 4.125, 1, 1, -11.875)
    assert.equal(2, floor:trace_batch(batch))
    assert.same({ 0.5, 0, 0, 1, carom.mask("solid"), slab }, { batch:get(1) })
    assert.same({ 1, 0, 0, 0, 0 }, { batch:get(2) })
    assert.equal(0.25, (batch:get(3)))
    slab:remove()
    floor:add(carom.sphere(1))
    assert.is_nil((select(6, batch:get(1))))
  end)

  it("names a mistake", function()
    local batch = carom.trace_batch(2)
    for message, call in pairs({
      ["index must be a whole number from 1 to 2"] = { batch.set, batch, 3, { 0, 0, 0 }, { 0, 0, 0 } },
      ["to must be a finite vector"] = { batch.set, batch, 1, 0, 0, 0, 0, 0 / 0, 0 },
      ["from must be a vector"] = { batch.set, batch, 1, "here", { 0, 0, 0 } },
      ["has not been run"] = { batch.get, batch, 1 },
      ["with a colon"] = { batch.get, 1 },
      ["6 at a time"] = { batch.load, batch, { 1, 2, 3 } },
      ["numbers[2] must be"] = { batch.load, batch, { 1, "2", 3, 4, 5, 6 } },
      ["carom.trace_batch"] = { world.trace_batch, world, carom.box_batch(1) },
      ["threads must be a pool"] = { carom.trace_batch, 1, 4 },
      ["count must be a whole number from 1"] = { carom.threads, 0 },
    }) do
      local _, problem = pcall((table.unpack or unpack)(call)) -- luacheck: ignore
      assert.matches(message, problem, 1, true)
    end
  end)
end)

describe("a batch of boxes", function()
  local world, dice = cluttered_world()

  local function random_boxes(count, spread, pool)
    local batch, list = carom.box_batch(count, pool), {}
    for i = 1, count do
      list[i] = { dice:vector(-spread, spread), dice:vector(1, 24), i % 3 > 0 and dice:rotation() or nil }
      batch:set(i, list[i][1], list[i][2], list[i][3])
    end
    return batch, list
  end

  it("overlaps a world where single boxes do", function()
    local function odd(entity)
      return entity.id % 2 == 1
    end
    for _, filter in ipairs({ "all", { mask = "shot", test = odd } }) do
      local batch, list = random_boxes(COUNT, 200, carom.threads(3))
      local found, inside = world:overlaps_batch(batch, filter), 0
      for i, box in ipairs(list) do
        local expected = world:contents(box[1], carom.obb({ 0, 0, 0 }, box[2], box[3]), filter)
        local overlaps, contents = batch:get(i)
        assert(contents == expected and overlaps == (expected ~= 0), i)
        inside = inside + (overlaps and 1 or 0)
      end
      assert.equal(inside, found)
      assert.is_true(found > 10)
    end
  end)

  it("intersects another where single pairs do", function()
    local batch, list = random_boxes(2500, 32, carom.threads(2))
    local others, other_list = random_boxes(2500, 32)
    local found, meeting = batch:intersects(others), 0
    for i, a in ipairs(list) do
      local b = other_list[i]
      assert(batch:get(i) == carom.obb(a[1], a[2], a[3]):intersects(carom.obb(b[1], b[2], b[3])), i)
      meeting = meeting + (batch:get(i) and 1 or 0)
    end
    assert.equal(meeting, found)
    assert.is_true(found > 100 and found < 2400)
  end)

  it("takes numbers and flat arrays", function()
    local beams, cubes = carom.box_batch(0), carom.box_batch(2)
    beams:load({ 0, 0, 0, 10, 1, 1, 0, 0, 0, 1, 0, 0, 0, 10, 1, 1, 0, 0, 1, 1 })
    cubes:set(1, 0, 8, 0, 1, 1, 1)
    cubes:set(2, 0, 8, 0, 1, 1, 1)
    assert.equal(1, beams:intersects(cubes))
    assert.same({ false, true }, { beams:get(1), (beams:get(2)) })
    assert.error_matches(function()
      beams:intersects(carom.box_batch(3))
    end, "as many boxes")
    assert.error_matches(function()
      beams:set(1, { 0, 0, 0 }, { 1, -1, 1 })
    end, "must not be negative")
  end)
end)
