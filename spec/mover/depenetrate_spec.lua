local carom = require("carom")
local reference = require("spec.support.reference.distance")
local seeded = require("spec.support.random")
local solids = require("spec.support.reference.solids")

local PLAYER = carom.box({ -15, -15, -24 }, { 15, 15, 32 })

local function assert_near(expected, actual)
  assert(actual and actual:distance(expected) < 1e-4, "got " .. tostring(actual))
end

local function world_of(boxes)
  local world, entities = carom.world(), {}
  for i, box in ipairs(boxes) do
    entities[i] = world:add(carom.box(box[1], box[2]))
  end
  return world, entities
end

describe("a shape that starts sunk in a wall", function()
  local brush = solids.brushes({ solids.box({ 64, 0, 64 }, { 64, 64, 64 }) })
  for kind, geometry in pairs({ brush = brush, mesh = carom.mesh(brush:triangles()) }) do
    for _, shape in ipairs({ PLAYER, carom.capsule(15, 48) }) do
      local world = carom.world()
      world:add(geometry)

      it(("holds a %s that goes deeper into a %s, until it is freed"):format(shape.kind, kind), function()
        local trace = world:trace({ -10, 0, 24 }, { -5, 0, 24 }, shape)
        assert.is_true(trace.start_solid and trace.all_solid and trace.hit)
        assert.same({ 0, -10, 0, 24, 0, 0, 0 }, { trace:unpack() })
        assert_near({ -15, 0, 24 }, world:depenetrate({ -10, 0, 24 }, shape))
      end)

      it(("lets a %s leave a %s, and pass its edge"):format(shape.kind, kind), function()
        local trace = world:trace({ -10, 0, 24 }, { -40, 0, 24 }, shape)
        assert.same({ true, false, -40 }, { trace.start_solid, trace.all_solid, trace.position.x })
        local corner = shape == PLAYER and 15 or 15 / math.sqrt(2)
        trace = world:trace({ -corner, -64 - corner, 24 }, { -corner - 5, -59 - corner, 24 }, shape)
        assert.same({ false, false, 1 }, { trace.hit, trace.start_solid, trace.fraction })
      end)
    end
  end
end)

describe("depenetrate", function()
  it("leaves a free position as it is", function()
    local world = world_of({ { { -64, -64, -16 }, { 64, 64, 0 } } })
    assert.equal(carom.vec3(1, 2, 24), world:depenetrate({ 1, 2, 24 }, PLAYER))
  end)

  it("leaves a corner of three walls at once, and a gap that is too narrow by its end", function()
    local world = world_of({
      { { -500, -500, -90 }, { 500, 500, 0 } },
      { { -90, -500, 0 }, { 0, 500, 500 } },
      { { 0, -90, 0 }, { 500, 0, 500 } },
    })
    assert_near({ 15, 15, 24 }, world:depenetrate({ 10, -3, 20 }, PLAYER))
    assert_near({ 8, 8, 8 }, world:depenetrate({ 1, -3, 2 }, carom.sphere(8)))
    assert_near({ 0, 0, 0 }, world:depenetrate({ -1, -3, -2 }))
    assert.is_false(world:overlaps(world:depenetrate({ -1, -3, -2 })))
    world:add(carom.box({ 29, 0, 0 }, { 500, 60, 500 }))
    assert_near({ 15, 75, 24 }, world:depenetrate({ 14, 20, 24 }, PLAYER))
  end)

  it("finds the crease between two spheres", function()
    local world = carom.world()
    world:add(carom.sphere(6), { position = { -6, 0, 0 } })
    world:add(carom.sphere(6), { position = { 6, 0, 0 } })
    assert.is_true(world:depenetrate({ 0, 0.3, 0.4 }, carom.sphere(4)):distance({ 0, 4.8, 6.4 }) < 0.01)
  end)

  it("heeds the filter", function()
    local world, walls = world_of({
      { { -90, -500, -500 }, { 0, 500, 500 } },
      { { 20, -500, -500 }, { 40, 500, 500 } },
    })
    local function is_first(entity)
      return entity == walls[1]
    end
    local beam = carom.obb({ 0, 0, 0 }, { 30, 2, 2 })
    assert_near({ 55, 0, 0 }, world:depenetrate({ -8, 0, 0 }, PLAYER))
    assert_near({ 15, 0, 0 }, world:depenetrate({ -8, 0, 0 }, PLAYER, { ignore = walls[2] }))
    assert_near({ 15, 0, 0 }, world:depenetrate({ -8, 0, 0 }, PLAYER, { test = is_first }))
    assert_near({ -8, 0, 0 }, world:depenetrate({ -8, 0, 0 }, PLAYER, "water"))
    assert_near({ 2, 0, 0 }, world:depenetrate({ -8, 0, 0 }, beam, { rotation = { 0, 0, 1, 1 } }))
    local sheet = carom.world()
    sheet:add(carom.mesh({ -99, -99, 0, 99, -99, 0, 0, 99, 0 }))
    assert_near({ 0, 0, -4 }, sheet:depenetrate({ 0, 0, -1 }, carom.sphere(4)))
    assert_near({ 0, 0, -1 }, sheet:depenetrate({ 0, 0, -1 }, carom.sphere(4), { back_faces = false }))
  end)

  it("gives nil deep in a mass of more pieces than it will search", function()
    local world, cube = carom.world(), carom.box({ -5, -5, -5 }, { 5, 5, 5 })
    local dice = solids.dice(seeded(1))
    for _ = 1, 5000 do
      world:add(cube, { position = dice:vector(-100, 100) })
    end
    assert.is_nil(world:depenetrate({ 0, 0, 0 }, carom.obb({ 0, 0, 0 }, { 15, 15, 15 }, { 1, 2, 3, 4 })))
  end)

  -- No free place that sampling finds, in any direction, may be nearer.
  for _, kind in ipairs(solids.MOVERS) do
    it("gives the nearest free position for a " .. kind, function()
      local moved = 0
      for seed = 1, 12 do
        local dice, world, obstacles = solids.dice(seeded(seed), seed % 3 == 0), carom.world(), {}
        local shape, filter, mover = solids.mover(dice, kind)
        for i = 1, seed % 4 + 1 do
          local additions, solid = solids.piece(dice, dice:pick(solids.PIECES), dice:vector(-16, 16))
          world:add(additions[1][1], additions[1][2])
          obstacles[i] = reference.obstacle(mover, solid)
        end
        local free = assert(world:depenetrate({ 0, 0, 0 }, shape, filter))
        for _, obstacle in ipairs(obstacles) do
          assert(obstacle:depth(free:unpack()) > -world.skin / 16, seed)
        end
        local directions, nearer = solids.dice(dice.random), free:length() - 0.02
        for sample = 1, nearer > 0 and 200 or 0 do
          local direction = carom.vec3(directions:vector(-1, 1)) + free:normalized() * (sample % 4) * 4
          local place = direction:normalized() * nearer * (sample % 8 == 0 and dice.random() or 1)
          assert(world:overlaps(place, shape, filter), seed)
        end
        moved = moved + (nearer > 0 and 1 or 0)
      end
      assert.is_true(moved >= 5)
    end)
  end
end)
