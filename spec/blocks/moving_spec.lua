-- Walkers, projectiles and navigation on blocks.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local nav = require("carom.nav")
local scene = require("spec.support.scenes.blocks")

local BOX, CAPSULE = carom.box({ -15, -15, -28 }, { 15, 15, 28 }), carom.capsule(15, 56)

local function walker(world, shape, position, move)
  world:define("walker", { shape = shape, contents = "body", mask = "player", update = behaviours.walk })
  return world:spawn("walker", { position = position, input = { move = move } })
end

describe("on blocks,", function()
  for _, up in ipairs({ "z", "y" }) do
    for _, meter in ipairs({ 32, 0.9 }) do
      it(
        ("nothing catches on a chequered floor or wall, with %s up and cells of %g"):format(up, meter),
        function()
          local function point(x, y, z)
            return x, up == "z" and y or z, up == "z" and z or y
          end
          local m = meter
          for _, shape in ipairs({
            carom.box({ -m / 2, -m / 2, -m / 2 }, { m / 2, m / 2, m / 2 }),
            carom.capsule(0.4 * m, m),
            carom.obb({ 0, 0, 0 }, { m / 4, m / 4, m / 4 }, { 0.1, 0.3, 0.2, 0.9 }),
          }) do
            local world, blocks = scene.world({ up = up, meter = meter }, meter)
            local flat = carom.world({ up = up, meter = meter })
            for i = -24, 24 do
              for side = -2, 6 do
                local x, y, z = point(i, side, -1)
                blocks:set(x, y, z, 1 + (i + side) % 2)
                x, y, z = point(i, 3, side)
                blocks:set(x, y, z, 1 + (i + side) % 2)
              end
            end
            flat:add(carom.box({ point(-24 * m, -2 * m, -m) }, { point(25 * m, 7 * m, 0) }))
            flat:add(carom.box({ point(-24 * m, 3 * m, -2 * m) }, { point(25 * m, 4 * m, 7 * m) }))
            local start, move = { point(-20 * m, 0, 0.6 * m) }, { point(0.9, 0.3, 0) }
            local ours, theirs = walker(world, shape, start, move), walker(flat, shape, start, move)
            for _ = 1, 200 do
              world:step()
              flat:step()
              assert.near(0, ours.position:distance(theirs.position), 1e-4 * m)
            end
            assert.is_true(ours.position.x > 5 * m and ours.ground == blocks)
          end
        end
      )
    end
  end

  it("a walker goes up slabs and ramps, knows the surface, and swims", function()
    for _, shape in ipairs({ BOX, CAPSULE }) do
      local world, blocks = scene.world()
      blocks:fill(-2, -2, -1, 20, 2, -1, scene.STONE)
      blocks:fill(2, -2, 0, 2, 2, 0, scene.SLAB)
      blocks:fill(3, -2, 0, 20, 2, 0, scene.STONE)
      blocks:fill(6, -2, 1, 6, 2, 1, scene.RAMP)
      blocks:fill(7, -2, 1, 20, 2, 1, scene.DIRT)
      local player = walker(world, shape, { 0, 0, 29 }, { 1, 0, 0 })
      world:step(90)
      assert.near(64 + 28, player.position.z, 0.2)
      assert.equal("dirt", player.ground_surface)
      assert.equal(0, (carom.motion.water_level(player)))
      blocks:fill(7, -2, 2, 20, 2, 5, scene.WATER)
      assert.equal(3, (carom.motion.water_level(player)))
    end
  end)

  it("a walker climbs stairs that are a compound, in each quarter turn", function()
    local stairs =
      carom.compound({ carom.box({ 0, 0, 0 }, { 32, 32, 16 }), carom.box({ 16, 0, 16 }, { 32, 32, 32 }) })
    for turn = 0, 3 do
      local world, rotation = carom.world(), carom.quat.from_axis_angle({ 0, 0, 1 }, turn * math.pi / 2)
      local blocks = world:add_blocks({ kinds = { {}, { shape = stairs, rotation = rotation } } })
      local way = rotation * carom.vec3(1, 0, 0)
      blocks:fill(-2, -2, -1, 2, 2, -1, 1)
      for step = 0, 19 do
        local i, j = blocks:locate(way * (32 * (step + 2)) + { 16, 16, 0 })
        blocks:set(i, j, step, 2)
      end
      local player = walker(world, BOX, { 16, 16, 29 }, way)
      world:step(90)
      assert.is_true(player.position.z > 8 * 32 and player.ground == blocks)
    end
  end)

  it("a walker rides a raft of them that moves and turns, across a restore", function()
    local world, raft = scene.world()
    raft:fill(-4, -4, -1, 3, 3, -1, scene.STONE)
    world:define("raft", { update = behaviours.push })
    raft.update, raft.velocity, raft.angular_velocity = behaviours.push, { 50, 0, 0 }, { 0, 0, 1 }
    local player = walker(world, CAPSULE, { 80, 16, 28.125 }, { 0, 0, 0 })
    world:step(60)
    assert(world:restore(world:snapshot()))
    world:step(60)
    assert.near(100, raft.position.x, 1e-6)
    assert.same({ 2, 0, 0 }, { raft:locate(player.position) })
  end)

  local EDITS = {
    set = function(blocks)
      blocks:set(0, 0, -1, 0)
    end,
    fill = function(blocks)
      blocks:fill(-1, -1, -1, 1, 1, -1, 0)
    end,
    clear_chunk = function(blocks)
      blocks:clear_chunk(0, 0, -1)
    end,
    apply = function(blocks)
      local other = select(2, scene.world())
      other:apply(blocks:changes())
      local mark = other:mark()
      other:set(0, 0, -1, 0)
      assert(blocks:apply(other:changes(mark)))
    end,
  }
  for name, edit in pairs(EDITS) do
    it(name .. " wakes what stood there, and no other sleeper", function()
      local world, blocks = scene.world()
      blocks:fill(-9, -9, -1, 9, 9, -1, scene.STONE)
      world:define("ball", { shape = carom.sphere(4), restitution = 0, update = behaviours.bounce })
      local over, aside =
        world:spawn("ball", { position = { 16, 16, 9 } }), world:spawn("ball", { position = { -80, 16, 9 } })
      world:step(60)
      blocks:set(0, 0, -1, scene.STONE)
      assert.same({ true, true }, { over.sleeping, aside.sleeping })
      local saved = world:checkpoint()
      for _ = 1, 2 do
        edit(blocks)
        assert.same({ false, true }, { over.sleeping, aside.sleeping })
        world:step(60)
        assert.is_true(over.position.z < -100)
        world:rewind(saved)
      end
    end)
  end

  it("a shape that a block is built into is moved out of it", function()
    local world, blocks = scene.world()
    blocks:fill(-8, -8, -8, 7, 7, -1, scene.STONE)
    blocks:set(0, 0, 0, scene.DIRT)
    local free = world:depenetrate({ 16, 16, 50 }, BOX)
    assert.near(60, free.z, 0.2)
    assert.is_false(world:overlaps(free, BOX))
  end)

  it("a path goes round a wall, and through once that is dug", function()
    local world, blocks = scene.world()
    blocks:fill(-6, -6, -1, 6, 6, -1, scene.STONE)
    blocks:fill(0, -6, 0, 0, 3, 3, scene.STONE)
    local graph = nav.build(world)
    local function farthest()
      local most = -math.huge
      for _, waypoint in ipairs(graph:path({ -100, -100, 25 }, { 130, -100, 25 })) do
        most = math.max(most, (waypoint.position or waypoint).y)
      end
      return most
    end
    assert.is_true(farthest() > 128)
    blocks:fill(0, -5, 0, 0, -2, 2, 0)
    graph:update(blocks:center(0, -5, 0), blocks:center(0, -2, 2))
    assert.is_true(farthest() < 0)
  end)

  it("voxels have the cells that are filled", function()
    local world, blocks = scene.world()
    blocks:fill(0, 0, 0, 7, 7, 3, scene.STONE)
    blocks:set(1, 1, 1, 0)
    local grid = carom.voxelize(world, 32)
    assert.same({ true, false }, { grid:occupied({ 16, 16, 16 }), grid:occupied({ 48, 48, 48 }) })
  end)
end)
