local carom = require("carom")
local hills = require("spec.support.scenes.hills")
local new_dice = require("spec.support.dice")

local COLUMNS, ROWS, SPACING = 70, 67, 24

local MOVERS = {
  false,
  carom.box({ -16, -16, -24 }, { 16, 16, 32 }),
  carom.sphere(10),
  carom.capsule(12, 56),
  carom.obb({ 0, 0, 0 }, { 40, 6, 10 }, carom.quat.from_axis_angle({ 1, 2, 3 }, 1)),
}

local function rough_field(dice)
  local heights, holes = hills.heights(COLUMNS, ROWS, 150), {}
  for _ = 1, 300 do
    local sample = dice.whole(#heights)
    heights[sample] = heights[sample] + dice.between(-90, 90)
    holes[dice.whole((COLUMNS - 1) * (ROWS - 1))] = true
  end
  return carom.heightfield(heights, COLUMNS, SPACING, { holes = holes })
end

local function outcome(trace)
  return { trace.hit, trace.start_solid, trace.all_solid, { trace.point:unpack() }, trace:unpack() }
end

local function world_of(shape, options, fields)
  local world = carom.world(options)
  return world, world:add(shape, fields)
end

local function random_line(dice, up, placed)
  local from = hills.point(up, dice.between(-50, 1700), dice.between(-50, 1650), dice.between(-150, 250))
  if dice.whole(4) == 1 then
    from = hills.point(up, dice.whole(COLUMNS) * SPACING, dice.whole(ROWS) * SPACING, 200)
  end
  local move =
    dice.pick({ dice.vector(40), dice.vector(300), dice.vector(2000), hills.point(up, 0, 0, -500) })
  from = placed.position + placed.rotation * (from * placed.scale)
  return from, from + placed.rotation * (move * placed.scale)
end

describe("a height field's queries", function()
  local placings = {
    ["at the origin"] = {},
    ["far out"] = { position = { 1e6, -2e6, 3e5 } },
    ["turned and mirrored"] = {
      rotation = carom.quat.from_axis_angle({ 1, 1, 2 }, 0.7),
      scale = { 2, -1, 0.5 },
    },
  }
  for _, up in ipairs({ "z", "y" }) do
    for name, fields in pairs(placings) do
      it(("have the bits of the same terrain as a mesh, %s with %s up"):format(name, up), function()
        local dice = new_dice(#name)
        local field, hits = rough_field(dice), 0
        local world, placed = world_of(field, { up = up }, fields)
        local meshed = world_of(carom.mesh(field:triangles("all", up)), { up = up }, fields)
        for _ = 1, 500 do
          local mover, from, to = dice.pick(MOVERS) or nil, random_line(dice, up, placed)
          local filter = { back_faces = dice.whole(4) > 1 }
          local trace = world:trace(from, to, mover, filter)
          assert.same(outcome(meshed:trace(from, to, mover, filter)), outcome(trace))
          assert.equal(meshed:overlaps(to, mover), world:overlaps(to, mover))
          hits = hits + (trace.hit and 1 or 0)
        end
        assert.is_true(hits > 100)
      end)
    end
  end

  it("have the same bits on every instruction set, and with nothing culled", function()
    local dice = new_dice(7)
    local field = rough_field(dice)
    local world, placed = world_of(field)
    for simd, count in pairs({ scalar = 300, brute = 25 }) do
      local other = world_of(field, { simd = simd })
      for _ = 1, count do
        local mover, from, to = dice.pick(MOVERS) or nil, random_line(dice, "z", placed)
        assert.same(outcome(other:trace(from, to, mover)), outcome(world:trace(from, to, mover)))
      end
    end
  end)

  it("agree with a mesh when they slide, list and depenetrate", function()
    local dice = new_dice(3)
    local field = rough_field(dice)
    local world, placed = world_of(field)
    local meshed = world_of(carom.mesh(field:triangles()))
    for _ = 1, 60 do
      local mover, from, to = dice.pick(MOVERS) or nil, random_line(dice, "z", placed)
      assert.equal((meshed:slide(from, to - from, mover)), (world:slide(from, to - from, mover)))
      assert.equal(#meshed:trace_all(from, to, mover), #world:trace_all(from, to, mover))
      assert.equal(meshed:depenetrate(from, mover), world:depenetrate(from, mover))
    end
  end)

  it("let nothing through, at any speed, on corners and seams too", function()
    local dice = new_dice(5)
    local world = world_of(carom.heightfield(hills.heights(300, 280, 150), 300, SPACING))
    for _ = 1, 1500 do
      local aim = carom.vec3(dice.whole(500) + 40, dice.whole(480) + 40, 0) * SPACING / 2
      local way = dice.pick({ carom.vec3(0, 0, 1), carom.vec3(1, 1, 1), dice.vector(1) + { 0, 0, 2 } })
      way = way / way.z
      local trace =
        world:trace(aim + way * 250, aim - way * dice.pick({ 250, 1e6, 1e9 }), dice.pick(MOVERS) or nil)
      assert.is_true(trace.hit and not trace.start_solid)
    end
  end)

  it("name the cell's surface and triangle, and pass through holes", function()
    local options = { surfaces = { "grass", "rock", false, "sand" }, holes = { [4] = true } }
    local world = world_of(carom.heightfield({ 0, 0, 0, 0, 0, 0, 0, 0, 0 }, 3, 10, options))
    local function drop(x, y)
      local trace = world:trace({ x, y, 5 }, { x, y, -5 })
      return { trace.hit, trace.surface, trace.piece }
    end
    assert.same({ true, "grass", 1 }, drop(8, 2))
    assert.same({ true, "rock", 4 }, drop(12, 8))
    assert.same({ true, nil, 5 }, drop(8, 12))
    assert.same({ false }, drop(15, 15))
    assert.is_false(world:trace({ 5, 5, 5 }, { 5, 5, -5 }, nil, "water").hit)
  end)

  it("work in batches, in the past, in voxels and in debug lines", function()
    local world, ground =
      world_of(carom.heightfield({ 0, 0, 8, 8 }, 2, 64, { surfaces = "mud" }), { history = 4 })
    local rays = carom.trace_batch(1)
    rays:set(1, { 10, 32, 50 }, { 10, 32, -50 })
    world:trace_batch(rays)
    assert.equal("mud", rays:surface(1))
    assert.equal(4 * 6, #world:debug_lines())
    local grid = carom.voxelize(world, 4)
    assert.is_true(grid:occupied({ 10, 18, 2.2 }))
    assert.is_false(grid:occupied({ 10, 6, 7 }))
    world:step(2)
    ground.position = { 0, 0, -20 }
    world:step()
    assert.near(4, world:trace({ 10, 32, 50 }, { 10, 32, -50 }, nil, { at_tick = 1 }).point.z, 1e-9)
    assert.near(-16, world:trace({ 10, 32, 50 }, { 10, 32, -50 }).point.z, 1e-9)
  end)
end)
