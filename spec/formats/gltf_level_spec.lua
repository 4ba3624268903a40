-- maps/sluice.glb, as Blender exported it, played from the start to the exit.
local carom = require("carom")
local quake = require("carom.quake")

local function open(map_options, world_options)
  map_options.colliders = true
  local world = carom.world(assert(carom.load("maps/sluice.glb", map_options)), world_options)
  world:define(quake)
  world:spawn_map()
  return world
end

local function named(world, name)
  return world:find({ name = name })[1]
end

-- In Blender's axes and metres.
local function place_of(entity)
  local x, y, z = (entity.position / entity.world.meter):unpack()
  return entity.world.up == "z" and carom.vec3(x, y, z) or carom.vec3(x, -z, y)
end

-- It walks the way that it faces, and waits on the lift.
local function play(world, observe)
  local player, lift = world:find("player")[1], named(world, "Lift")
  while not world.state.next_map and world.time < 30 do
    local riding = player.ground == lift and lift.phase == "leaving"
    player.input.move = player.rotation * carom.vec3(riding and 0 or 1, 0, 0)
    world:step()
    observe(player)
  end
end

describe("the level from Blender", function()
  it("loads without a warning", function()
    assert.same({}, open({}).map.warnings)
  end)

  it("has meshes to draw for the level and its entities, and none for its tools", function()
    local world = open({ draw = true })
    local function surfaces(name)
      local keys, list = name and named(world, name).keys or {}, {}
      for index, mesh in ipairs(world.map:meshes(keys.model or keys.visual)) do
        list[index] = mesh.surface
      end
      table.sort(list)
      return table.concat(list, " ")
    end
    assert.same({ "brick cloth iron stone water wood", "iron wood" }, { surfaces(), surfaces("Left") })
    assert.same({ "medkit", "" }, { surfaces("Medkit"), surfaces("Plate") })
  end)

  for name, options in pairs({
    ["as it is"] = { {} },
    ["loaded in Quake's units"] = { { up = "z", meter = 32 } },
    ["in a world of centimetres"] = { {}, { up = "z", meter = 100, tick_rate = 30 } },
  }) do
    it("is played through, " .. name, function()
      local world, seen = open(options[1], options[2]), { left = 0, right = 0 }
      local player = world:spawn("player")
      play(world, function()
        seen.swam = seen.swam or player.water_level >= 2
        seen.climbed = seen.climbed or player.on_ladder
        seen.rode = seen.rode or player.ground == named(world, "Lift") and place_of(player).z > 5
        seen.left = math.min(seen.left, place_of(named(world, "Left")).x)
        seen.right = math.max(seen.right, place_of(named(world, "Right")).x)
      end)
      assert.same({ "foundry", 100, 0 }, { world.state.next_map, player.health, player.deaths })
      assert.same({ true, true, true }, { seen.swam, seen.climbed, seen.rode })
      assert.near(-1.75, seen.left, 1e-6)
      assert.near(1.75, seen.right, 1e-6)
      assert.near(2.75, place_of(named(world, "Grate")).z, 1e-6)
      assert.is_truthy(named(world, "Medkit").ground)
    end)
  end

  it("stops a player at the grate, if its trigger is gone", function()
    local world = open({})
    named(world, "Plate"):remove()
    local player = world:spawn("player")
    player.input.move = { 0, 0, -1 }
    world:step(240)
    assert.near(9.4, place_of(player).y, 0.01)
  end)

  it("goes on in another world from a snapshot taken on the lift", function()
    local world, copy, saved = open({}), open({}), nil
    world:spawn("player")
    play(world, function(player)
      saved = saved or player.ground == named(world, "Lift") and world:snapshot()
    end)
    assert(copy:restore(saved))
    play(copy, function() end)
    assert.same({ "foundry", world:checksum() }, { copy.state.next_map, copy:checksum() })
  end)

  it("is another map to a snapshot without the option", function()
    local other = carom.world(assert(carom.load("maps/sluice.glb")))
    other:define(quake)
    local restored, message = other:restore(open({}):snapshot())
    assert.is_nil(restored)
    assert.matches("map", message)
  end)
end)
