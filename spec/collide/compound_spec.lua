local behaviours = require("carom.behaviours")
local carom = require("carom")
local new_dice = require("spec.support.dice")

local function cube(half)
  return carom.box({ -half, -half, -half }, { half, half, half })
end

-- Two legs and a beam, open between x = -16 and 16 up to z = 32.
local ARCH = carom.compound({
  carom.box({ -24, -8, 0 }, { -16, 8, 32 }),
  { shape = carom.box({ -4, -8, 0 }, { 4, 8, 32 }), position = { 20, 0, 0 }, surface = "leg" },
  { shape = carom.box({ -24, -8, 32 }, { 24, 8, 40 }), surface = "beam" },
})

local SOLIDS = {
  carom.sphere(9),
  carom.capsule(5, 30),
  carom.obb({ 1, 2, 3 }, { 12, 4, 7 }),
  carom.hull({ 0, 0, 0, 20, 0, 0, 0, 20, 0, 0, 0, 20 }),
}

local function random_parts(dice)
  local parts = {}
  for index = 1, 4 do
    parts[index] = { shape = dice.pick(SOLIDS), position = dice.vector(25), rotation = dice.rotation() }
  end
  return parts
end

local function with_floor(options)
  local world = carom.world(options)
  world:add(carom.box({ -999, -999, -16 }, { 999, 999, 0 }))
  return world
end

describe("a compound", function()
  for _, up in ipairs({ "z", "y" }) do
    it("is hit where its parts are, placed one by one, with " .. up .. " up", function()
      local dice, hits = new_dice(1), 0
      for _ = 1, 15 do
        local parts, turn, whole, apart =
          random_parts(dice), dice.rotation(), carom.world({ up = up }), carom.world({ up = up })
        whole:add(carom.compound(parts), { rotation = turn })
        for index, part in ipairs(parts) do
          apart:add(
            part.shape,
            { position = turn * part.position, rotation = turn * part.rotation, number = index }
          )
        end
        for _ = 1, 20 do
          local from, to, mover =
            dice.vector(1):normalized() * 150,
            dice.vector(30),
            dice.pick({ false, cube(4), SOLIDS[2] }) or nil
          local ours, theirs = whole:trace(from, to, mover), apart:trace(from, to, mover)
          assert.near(theirs.fraction, ours.fraction, 1e-6)
          assert.equal(theirs.entity and theirs.entity.number, ours.piece)
          hits = hits + (ours.hit and 1 or 0)
        end
      end
      assert.is_true(hits > 80)
    end)

    it("stops where the first of its parts would, on each instruction set, with " .. up .. " up", function()
      local dice, hits = new_dice(2), 0
      local world, plain = carom.world({ up = up }), carom.world({ up = up, simd = "brute" })
      for _ = 1, 25 do
        local solid, fields = dice.pick(SOLIDS), { position = dice.vector(120), rotation = dice.rotation() }
        world:add(solid, fields)
        plain:add(solid, fields)
      end
      for _ = 1, 200 do
        local parts, turn, from, to =
          random_parts(dice), dice.rotation(), dice.vector(1):normalized() * 400, dice.vector(90)
        local compound, least, inside = carom.compound(parts), 1, false
        for _, part in ipairs(parts) do
          local shift, filter = turn * part.position, { rotation = turn * part.rotation }
          least = math.min(least, world:trace(from + shift, to + shift, part.shape, filter).fraction)
          inside = inside or world:overlaps(to + shift, part.shape, filter)
        end
        local trace = world:trace(from, to, compound, { rotation = turn })
        assert.near(least, trace.fraction, 1e-6)
        assert.same({ plain:trace(from, to, compound, { rotation = turn }):unpack() }, { trace:unpack() })
        assert.equal(inside, world:overlaps(to, compound, { rotation = turn }))
        hits = hits + (trace.hit and 1 or 0)
      end
      assert.is_true(hits > 50)
    end)
  end

  it("names its parts' surfaces, and is hollow between them", function()
    local world = carom.world()
    world:add(ARCH)
    assert.is_false(world:trace({ 0, -50, 16 }, { 0, 50, 16 }, cube(8)).hit)
    local trace = world:trace({ 0, 0, 16 }, { 0, 0, 99 })
    assert.same({ 3, "beam" }, { trace.piece, trace.surface })
    assert.is_nil(world:trace({ 0, 0, 16 }, { -99, 0, 16 }).surface)
    assert.equal(3 * 12 * 9, #ARCH:triangles())
  end)

  it("walks over what fits between its legs, and stops at what does not", function()
    local world = with_floor()
    world:add(cube(12), { position = { 0, 100, 12 } })
    local wall = world:add(carom.box({ 18, 300, 0 }, { 22, 310, 99 }))
    world:define("strider", { shape = ARCH, update = behaviours.walk })
    local strider = world:spawn("strider", { position = { 0, 0, 5 }, input = { move = carom.vec3(0, 1, 0) } })
    for _ = 1, 120 do
      world:step()
      assert.is_true(world.tick < 20 or strider.position.z < 1)
    end
    assert.near(292, strider.position.y, 0.2)
    assert.equal(wall, strider:trace(strider.position, strider.position + { 0, 9, 0 }).entity)
    assert.same({ 0, 40 }, { strider:extent({ 0, 0, 1 }) })
  end)

  it("slides, and lists what it passes through", function()
    local world = with_floor()
    local position, hits = world:slide({ 0, 0, 10 }, { 50, 0, -50 }, ARCH)
    assert.near(0, position:distance({ 50, 0, world.skin }), 1e-9)
    assert.equal(1, #hits)
    world:add(cube(2), { position = { 0, 50, 16 } })
    world:add(cube(2), { position = { 20, 80, 16 } })
    hits = world:trace_all({ 0, 0, 1 }, { 0, 200, 1 }, ARCH)
    assert.equal(1, #hits)
    assert.near(78, hits[1].point.y, 1e-9)
  end)

  it("gets out the shortest way that frees every part", function()
    local world = carom.world()
    world:add(carom.box({ -10, -99, -99 }, { 18, 99, 20 }))
    assert.near(0, world:depenetrate({ 0, 0, 0 }, ARCH):distance({ 2, 0, 0 }), 1e-9)
  end)

  it("enters a trigger with a part, and not with the gap between them", function()
    local world, seen = carom.world(), {}
    world:define("strider", { shape = ARCH })
    world:define("sensor", {
      shape = cube(4),
      contents = "trigger",
      enter = function(self)
        seen[#seen + 1] = "enter " .. self.name
      end,
      leave = function(self)
        seen[#seen + 1] = "leave " .. self.name
      end,
    })
    world:spawn("sensor", { name = "low", position = { 0, 100, 10 } })
    world:spawn(
      "sensor",
      { name = "wide", position = { 0, 200, 10 }, shape = carom.box({ -99, 0, 0 }, { 99, 4, 4 }) }
    )
    world:spawn("strider"):move({ 0, 300, 0 })
    world:step()
    assert.same({ "enter wide", "leave wide" }, seen)
  end)

  it("is shoved by a door that meets a part, and shoves as a door", function()
    local world = carom.world()
    world:define("strider", { shape = ARCH, contents = "body" })
    world:define("door", { shape = cube(4), contents = "solid" })
    local strider, door = world:spawn("strider"), world:spawn("door", { position = { 0, 0, 16 } })
    assert.is_true(door:push({ 22, 0, 0 }))
    assert.near(10, strider.position.x, 0.2)
    strider.contents = "solid"
    door.contents = "body"
    assert.is_true(strider:push({ -10, 0, 0 }))
    assert.near(12, door.position.x, 0.3)
  end)

  it("lands on a one-way platform, and rises through it", function()
    local world = carom.world()
    world:add(carom.box({ 10, -99, 100 }, { 99, 99, 104 })):one_way()
    world:define("strider", { shape = ARCH })
    local strider = world:spawn("strider")
    strider:slide({ 0, 0, 200 })
    assert.equal(200, strider.position.z)
    strider:slide({ 0, 0, -200 })
    assert.near(104, strider.position.z, 0.2)
  end)

  it("is in snapshots and batches", function()
    local world, other, rays = carom.world(), with_floor(), carom.trace_batch(1)
    world.state.shapes = { carom.compound(random_parts(new_dice(3))), ARCH }
    local copy = carom.world()
    assert(copy:restore(world:snapshot()))
    assert.same(world.state.shapes[1]:triangles(), copy.state.shapes[1]:triangles())
    copy:add(copy.state.shapes[2])
    assert.equal("leg", copy:trace({ 0, 0, 16 }, { 99, 0, 16 }).surface)
    rays:set(1, { 0, 0, 50 }, { 0, 0, -50 })
    other:trace_batch(rays, ARCH)
    assert.equal(other:trace({ 0, 0, 50 }, { 0, 0, -50 }, ARCH).fraction, (rays:get(1)))
  end)

  it("refuses parts that are not convex, and an uneven scale of round ones", function()
    local function refusal(...)
      return select(2, pcall(...))
    end
    assert.matches("1 to 256", refusal(carom.compound, {}))
    assert.matches(
      "parts[2].shape must be convex, not a compound",
      refusal(carom.compound, { cube(1), ARCH }),
      1,
      true
    )
    assert.matches("unknown option", refusal(carom.compound, { { shape = cube(1), offset = { 0, 0, 0 } } }))
    local world = carom.world()
    assert.matches(
      "the same on every axis",
      refusal(world.add, world, carom.compound(SOLIDS), { scale = { 1, 2, 1 } })
    )
  end)
end)
