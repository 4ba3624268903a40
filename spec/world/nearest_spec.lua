local carom = require("carom")
local hills = require("spec.support.scenes.hills")
local new_dice = require("spec.support.dice")

local CUBE = carom.box({ -8, -8, -8 }, { 8, 8, 8 })

local function assert_at(wanted, vector)
  assert.near(0, vector:distance(wanted), 1e-6)
end

describe("world:nearest", function()
  it("gives the closest point, its normal, and the gap as a share of the distance", function()
    local world = carom.world()
    local near = world:add(CUBE, { position = { 11, 12, 0 } })
    world:add(carom.sphere(4), { position = { -10, 0, 0 } })
    local found = world:nearest({ 0, 0, 0 }, 20)
    assert.same({ true, near, 1 }, { found.hit, found.entity, found.piece })
    assert.near(0.25, found.fraction, 1e-9)
    assert_at({ 3, 4, 0 }, found.point)
    assert_at({ -0.6, -0.8, 0 }, found.normal)
    assert_at({ -6, 0, 0 }, world:nearest({ 0, 0, 0 }, 20, nil, { ignore = near }).point)
    found = world:nearest({ 0, 0, 0 }, 20, carom.sphere(2))
    assert.near(0.15, found.fraction, 1e-9)
    assert_at({ 1.8, 2.4, 0 }, found.position)
  end)

  it("misses what is farther, or hidden by the filter", function()
    local world = carom.world()
    world:add(CUBE, { position = { 0, 0, 1e6 } })
    local function no()
      return false
    end
    local found = world:nearest({ 1, 2, 3 }, 1e5)
    assert.same({ false, 1, carom.vec3(1, 2, 3) }, { found.hit, found.fraction, found.position })
    assert.is_true(world:nearest({ 1, 2, 3 }, 1e15).hit)
    assert.is_false(world:nearest({ 1, 2, 3 }, 1e15, nil, "water").hit)
    assert.is_false(world:nearest({ 1, 2, 3 }, 1e15, nil, { test = no }).hit)
  end)

  it("has a normal for a shape that touches, and tells of one that is inside", function()
    local world = carom.world()
    world:add(CUBE)
    local found = world:nearest({ 3, 0, 16 }, 0, CUBE)
    assert.same({ true, false, 0 }, { found.hit, found.start_solid, found.fraction })
    assert_at({ 0, 0, 1 }, found.normal)
    assert.near(8, found.point.z, 1e-9)
    assert.is_true(world:nearest({ 0, 0, 1 }, 5).start_solid)
  end)

  it("heeds back faces, the past and each part of a compound", function()
    local world = carom.world({ history = 4 })
    local sheet = world:add(carom.mesh({ -99, -99, 0, 99, -99, 0, 0, 99, 0 }, nil, { surfaces = "tin" }))
    assert.equal("tin", world:nearest({ 0, 0, -5 }, 9).surface)
    assert.is_false(world:nearest({ 0, 0, -5 }, 9, nil, { back_faces = false }).hit)
    local pair = carom.compound({ CUBE, { shape = carom.sphere(1), position = { 20, 0, -30 } } })
    assert_at({ 20, 0, 0 }, world:nearest({ 0, 0, 40 }, 50, pair).point)
    world:step(2)
    sheet.position = { 0, 0, -50 }
    world:step()
    assert_at({ 0, 0, 0 }, world:nearest({ 0, 0, 5 }, 99, nil, { at_tick = 1 }).point)
  end)

  it("finds on terrain the radius at which a sphere starts to overlap", function()
    local dice, world, brute = new_dice(1), carom.world(), carom.world({ simd = "brute" })
    local field = carom.heightfield(hills.heights(40, 40, 150), 40, 24)
    world:add(field, { rotation = carom.quat(0.1, 0, 0, 1) })
    brute:add(carom.mesh(field:triangles()), { rotation = carom.quat(0.1, 0, 0, 1) })
    for _ = 1, 40 do
      local position = dice.vector(500) + { 480, 480, 0 }
      local found = world:nearest(position, 1e4)
      local gap = found.fraction * 1e4
      assert.near(gap, found.point:distance(position), 1e-6)
      assert.is_false(world:overlaps(position, carom.sphere(gap)))
      assert.is_true(world:overlaps(position, carom.sphere(gap + 0.02)))
      assert.same({ brute:nearest(position, 1e4):unpack() }, { found:unpack() })
    end
  end)
end)
