local behaviours = require("carom.behaviours")
local carom = require("carom")
local scratch = require("spec.support.files.scratch")
local text = require("spec.support.files.map_text")

local FLOOR = text.box({ -256, -256, -16 }, { 256, 256, 0 })
local PILLAR = text.box({ -8, -32, 0 }, { 64, 32, 256 }, "pillar")
local LIFT = text.entity("lift", { targetname = "up" }, text.box({ -32, -32, 0 }, { 32, 32, 8 }))
local ZONE = text.entity("zone", text.box({ -64, -64, 0 }, { 64, 64, 64 }, "trigger"))

local function parse(...)
  return assert(carom.parse(table.concat({ ... })))
end

local function start(map, options)
  local world = carom.world(map, options)
  local unit = world.meter / 32
  world:define({
    player = { shape = carom.sphere(16 * unit), contents = "body", update = behaviours.walk, input = {} },
    lift = { contents = "solid" },
    zone = {
      contents = "trigger",
      enter = function(_, other)
        other.entries = (other.entries or 0) + 1
      end,
    },
  })
  world:spawn_map()
  local player = world:spawn("player", { position = world.up_vector * 40 * unit, score = 7 })
  world:step(30)
  return world, player
end

describe("world:reload", function()
  it("keeps the player and placed geometry, and makes all else anew", function()
    local world, player = start(parse(text.world(FLOOR), LIFT, ZONE))
    local crate, stray = world:add(carom.sphere(4), { position = { 200, 0, 0 } }), world:spawn("lift")
    player.lift = player.ground
    local map = parse(text.world({ message = "new" }, FLOOR), ZONE)
    local spawned, stuck = world:reload(map, { player })
    assert.same({ 1, 0, 7, 30 }, { #spawned, #stuck, player.score, world.tick })
    assert.same({ true, true, false, false }, { player.valid, crate.valid, stray.valid, player.lift.valid })
    assert.equal(map, world.map)
    assert.equal("new", world.worldspawn.keys.message)
    assert.is_nil(player.ground)
    world:step(30)
    assert.equal(world.worldspawn, player.ground)
    assert.equal(2, player.entries)
  end)

  for _, options in ipairs({ { up = "z", meter = 32 }, { up = "y", meter = 1 } }) do
    it("moves the player out of a new wall, with " .. options.up .. " up", function()
      local world, player = start(parse(text.world(FLOOR)), options)
      world:reload(parse(text.world(FLOOR, PILLAR)), { player })
      assert.is_false(player:overlaps())
      assert.near(-24, player.position.x * 32 / options.meter, 0.25)
      assert.equal("pillar", player:trace(player.position, player.position + carom.vec3(9, 0, 0)).surface)
    end)
  end

  it("leaves a world whose snapshots work, and refuses those of the former map", function()
    local world, player = start(parse(text.world(FLOOR), LIFT))
    local former, map = world:snapshot(), parse(text.world(FLOOR, PILLAR), ZONE)
    player.lift = player.ground
    world:reload(map, { player })
    assert.is_nil(world:restore(former))
    local other = start(map)
    assert(other:restore(world:snapshot()))
    world:step(10)
    other:step(10)
    assert.equal(world:checksum(), other:checksum())
  end)

  it("refuses an earlier checkpoint, but refills it", function()
    local world, player = start(parse(text.world(FLOOR), LIFT))
    local checkpoint = world:checkpoint()
    player.lift = player.ground
    world:reload(parse(text.world(FLOOR, PILLAR), ZONE), { player })
    assert.error_matches(function()
      world:rewind(checkpoint)
    end, "before world:reload")
    world:checkpoint(checkpoint)
    local before = world:checksum()
    world:step(10)
    world:rewind(checkpoint)
    assert.equal(before, world:checksum())
  end)

  it("changes nothing if it is called wrongly, or during a tick", function()
    local world, player = start(parse(text.world(FLOOR), LIFT))
    local map, before = parse(text.world(PILLAR)), world:checksum()
    for _, keep in ipairs({ player, { player, 5 }, { carom.world().worldspawn } }) do
      assert.error_matches(function()
        world:reload(map, keep)
      end, "keep")
    end
    assert.equal(before, world:checksum())
    function player.update()
      world:reload(map)
    end
    assert.error_matches(function()
      world:step()
    end, "during a tick")
  end)
end)

describe("carom.watch", function()
  it("gives a saved map once it has stopped changing, and each failure once", function()
    scratch.within(function(folder)
      local path = scratch.write(folder .. "/a.map", text.world(FLOOR))
      local saved, whole = carom.watch(path, { meter = 1 }), text.world(FLOOR, PILLAR)
      local function looks(count)
        local results = {}
        for index = 1, count do
          local map, message = saved()
          results[index] = map and map:stats().brushes * map.meter or message and message:sub(1, #path) or "-"
        end
        return results
      end
      assert.same({ "-", "-" }, looks(2))
      -- Cut after an entity, the file would load.
      scratch.write(path, whole)
      assert.same({ "-" }, looks(1))
      scratch.write(path, whole .. LIFT)
      assert.same({ "-", 3, "-" }, looks(3))
      scratch.write(path, whole:sub(1, 99))
      assert.same({ "-", path, "-" }, looks(3))
      os.remove(path)
      assert.same({ "-", path, "-" }, looks(3))
      scratch.write(path, whole)
      assert.same({ "-", 2, "-" }, looks(3))
    end)
  end)
end)
