local carom = require("carom")
local reference = require("spec.support.reference.distance")
local seeded = require("spec.support.random")
local solids = require("spec.support.reference.solids")

local function each_cell(grid, visit)
  for k = 1, grid.size.z do
    for j = 1, grid.size.y do
      for i = 1, grid.size.x do
        visit(i, j, k, grid.origin + carom.vec3(i - 0.5, j - 0.5, k - 0.5) * grid.cell_size)
      end
    end
  end
end

local function world_of(...)
  local world = carom.world()
  for _, geometry in ipairs({ ... }) do
    world:add(geometry)
  end
  return world
end

describe("voxelize", function()
  for _, kind in ipairs(solids.PIECES) do
    it("fills exactly the cells that a " .. kind .. " overlaps", function()
      for seed = 1, 3 do
        local dice, world = solids.dice(seeded(seed)), carom.world()
        local additions, solid = solids.piece(dice, kind, dice:vector(-500, 500))
        local mins, maxs = world:add(additions[1][1], additions[1][2]):bounds()
        local half = mins:distance(maxs) / 30
        local obstacle = reference.obstacle(solids.box({ 0, 0, 0 }, { half, half, half }), solid)
        local grid, count = carom.voxelize(world, 2 * half), 0
        each_cell(grid, function(i, j, k, center)
          local inside = obstacle:depth(center:unpack()) < 0
          assert(grid:cell(i, j, k) == inside and grid:occupied(center) == inside, tostring(center))
          count = count + (inside and 1 or 0)
        end)
        assert.equal(count, grid.count)
        for _, point in ipairs(solid.points) do
          assert.is_true(grid:occupied(point))
        end
      end
    end)
  end

  it("leaves the cells free that a solid only touches", function()
    local world = world_of(carom.box({ 0, -16, -8 }, { 800, 16, 0 }))
    local grid = carom.voxelize(world, 8, { mins = { -16, -32, -16 }, maxs = { 900, 32, 16 } })
    assert.equal(100 * 4, grid.count)
    assert.same({ 0, -16, -8, 800, 16, 0 }, grid:boxes())
    assert.same({ 3, 5, 2 }, { grid:locate({ 1, 1, -1 }) })
    assert.equal(carom.vec3(904, 32, 16), select(2, grid:bounds()))
    assert.is_false(grid:occupied({ 5000, 0, -4 }))
    assert.is_false(grid:cell(0, 1, 1))
  end)

  it("misses no thin wall, even exactly between cells", function()
    for _, x in ipairs({ 16, 16 - 1e-7, 16 + 1e-7, 19 }) do
      local square = carom.mesh({ x, 0, 0, x, 16, 0, x, 16, 16, x, 0, 16 }, { 1, 2, 3, 1, 3, 4 })
      for _, wall in ipairs({ square, carom.box({ x, 0, 0 }, { x + 1e-9, 16, 16 }) }) do
        assert.same({ 16, 0, 0, 24, 16, 16 }, carom.voxelize(world_of(wall), 8):boxes())
      end
    end
  end)

  it("lists each occupied cell once, merged or not", function()
    local grid = carom.voxelize(world_of(carom.sphere(10), carom.box({ 0, 0, 0 }, { 200, 3, 3 })), 2)
    local merged, volume = grid:boxes(), 0
    assert.equal(6 * grid.count, #grid:boxes(false))
    assert.is_true(#merged < grid.count)
    local rebuilt = carom.world()
    for at = 1, #merged, 6 do
      local low = carom.vec3(merged[at], merged[at + 1], merged[at + 2])
      local size = carom.vec3(merged[at + 3], merged[at + 4], merged[at + 5]) - low
      volume = volume + size.x * size.y * size.z
      rebuilt:add(carom.box(low, low + size))
    end
    assert.equal(8 * grid.count, volume)
    assert.same(merged, carom.voxelize(rebuilt, 2):boxes())
  end)

  it("heeds the filter", function()
    local world, cube = carom.world(), carom.box({ 0, 0, 0 }, { 8, 8, 8 })
    local first = world:add(cube)
    world:add(cube, { position = { 64, 0, 0 } })
    world:add(cube, { position = { 128, 0, 0 }, contents = "water" })
    local function is_first(entity)
      return entity == first
    end
    assert.equal(2, carom.voxelize(world, 8).count)
    assert.same({ 128, 0, 0, 136, 8, 8 }, carom.voxelize(world, 8, { filter = "water" }):boxes())
    assert.same({ 64, 0, 0, 72, 8, 8 }, carom.voxelize(world, 8, { filter = { ignore = first } }):boxes())
    assert.same({ 0, 0, 0, 8, 8, 8 }, carom.voxelize(world, 8, { filter = { test = is_first } }):boxes())
    assert.same({}, carom.voxelize(world, 8, { filter = "lava" }):boxes())
  end)

  it("makes a map's grid once", function()
    local map = solids.brushes({ solids.box({ 0, 0, 0 }, { 32, 32, 8 }) })
    local grid = carom.voxelize(map, 8)
    assert.equal(128, grid.count)
    assert.equal(grid, carom.voxelize(map, 8))
    assert.equal(32, carom.voxelize(map, 8, { mins = { 0, 0, -8 }, maxs = { 64, 64, 8 } }).count)
    assert.equal(0, carom.voxelize(map, 8, { filter = "water" }).count)
  end)

  it("names a mistake", function()
    local world = world_of(carom.sphere(1000))
    for message, arguments in pairs({
      ["source must be a map or a world"] = { carom.sphere(1), 8 },
      ["cell_size must be a positive"] = { world, 0 },
      ["too large"] = { world, 0.01 },
      ["options.maxs must be a vector"] = { world, 8, { mins = { 0, 0, 0 } } },
      ["must not be above"] = { world, 8, { mins = { 0, 0, 9 }, maxs = { 1, 1, 1 } } },
    }) do
      assert.matches(
        message,
        select(2, pcall(carom.voxelize, arguments[1], arguments[2], arguments[3])),
        1,
        true
      )
    end
  end)
end)
