local behaviours = require("carom.behaviours")
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local map_text = require("spec.support.files.map_text")
local nav = require("carom.nav")
local small_levels = require("spec.support.scenes.small_levels")

local box, entity = map_text.box, map_text.entity
local start, trip = small_levels.start, small_levels.trip

local WEST, EAST = box({ 0, 0, -16 }, { 256, 128, 0 }), box({ 768, 0, -16 }, { 1024, 128, 0 })
local TOWER = box({ 256, 0, -16 }, { 384, 128, 192 })
local CORRIDOR = box({ 0, 0, -16 }, { 512, 128, 0 })
  .. box({ 0, -16, 0 }, { 512, 0, 400 })
  .. box({ 0, 128, 0 }, { 512, 144, 400 })
local LEAF = box({ 248, 0, 0 }, { 264, 128, 128 })

describe("navigation among Quake's entities", function()
  it("goes through a teleporter, one way", function()
    local world, graph = start(
      map_text.world(WEST, EAST),
      entity("trigger_teleport", { target = "far" }, box({ 200, 0, 0 }, { 216, 128, 64 })),
      entity("info_teleport_destination", { targetname = "far", origin = "816 64 0" })
    )
    assert.equal("enter teleport", trip(world, graph, { 976, 48, 24 }))
    assert.is_nil(graph:path({ 976, 48, 24 }, { 16, 48, 24 }))
  end)

  it("flies from a jump pad, and steers off one that only throws it up", function()
    local pad = entity("trigger_push", { target = "top" }, box({ 160, 32, 0 }, { 224, 96, 8 }))
    local world, graph = start(
      map_text.world(WEST, EAST),
      pad,
      entity("info_notnull", { targetname = "top", origin = "540 64 200" })
    )
    assert.equal("enter pad", trip(world, graph, { 976, 48, 24 }))
    world, graph = start(
      map_text.world(WEST, TOWER),
      pad,
      entity("info_notnull", { targetname = "top", origin = "192 64 300" })
    )
    assert.equal("enter pad", trip(world, graph, { 336, 48, 216 }))
  end)

  it("flies on if it slips into a pad before the last waypoint", function()
    local world, graph = start(
      map_text.world(WEST, EAST),
      entity("trigger_push", { target = "top" }, box({ 160, 32, 0 }, { 224, 96, 8 })),
      entity("info_notnull", { targetname = "top", origin = "540 64 200" })
    )
    local path = assert(graph:path({ 16, 48, 24 }, { 976, 48, 24 }))
    local bot = world:spawn("player", { position = path[1] })
    repeat
      behaviours.follow(bot, path)
      world:step()
    until path.kinds[bot.route.index + 1] == "enter"
    bot.position = path[bot.route.index + 1]
    assert.is_true(bots.travel(bot, path))
  end)

  it("jumps on to the bank if it runs aground on a swim", function()
    local world = start(map_text.world(WEST, box({ 256, 0, -16 }, { 384, 128, 32 })))
    local path = { carom.vec3(208, 48, 24), carom.vec3(304, 48, 56), kinds = { "walk", "swim" } }
    assert.is_true(bots.travel(world:spawn("player", { position = { 208, 48, 25 } }), path))
  end)

  it("crosses a turntable, but not one that outruns a walker", function()
    local function crosses(degrees)
      local hub = box({ 508, 60, -12 }, { 516, 68, -4 }, "origin")
      local disc = entity(
        "func_rotating",
        { speed = degrees, spawnflags = 1 },
        box({ 260, 0, -16 }, { 764, 128, 0 }),
        hub
      )
      local world = carom.world(assert(carom.parse(map_text.world(WEST, EAST) .. disc)))
      world:define((require("carom.quake")))
      world:spawn_map()
      return nav.build(world, { jump_speed = 0 }):path({ 16, 48, 24 }, { 976, 48, 24 }) ~= nil
    end
    assert.same({ true, false }, { crosses(10), crosses(200) })
  end)

  it(
    "takes a floor whose `angular_velocity` is the script's own number for one that does not turn",
    function()
      local world = carom.world()
      world:add(carom.box({ 0, 0, -16 }, { 256, 128, 0 }), { update = function() end, angular_velocity = 90 })
      assert.is_table(nav.build(world):path({ 16, 48, 24 }, { 240, 48, 24 }))
    end
  )

  it("first calls down a lift that waits at the top", function()
    local world, graph = start(
      map_text.world(WEST, TOWER),
      entity("func_plat", { height = 184, targetname = "lift" }, box({ 128, 0, 184 }, { 256, 128, 192 })),
      entity("func_button", { angle = 90, target = "lift" }, box({ 32, 120, 16 }, { 64, 128, 48 }))
    )
    assert.equal("lift touch", trip(world, graph, { 336, 48, 216 }))
    assert.equal("lift", trip(world, graph, { 368, 48, 216 }))
  end)

  it("gets out from under a lift that comes down", function()
    local world, graph = start(
      map_text.world(WEST, TOWER),
      entity("func_plat", { height = 184 }, box({ 128, 0, 184 }, { 256, 128, 192 }))
    )
    local lift, path = world:find("func_plat")[1], assert(graph:path({ 144, 48, 32 }, { 336, 48, 216 }))
    lift:go_away()
    world:step(90)
    assert.is_true(bots.travel(world:spawn("player", { position = path[1] }), path))
  end)

  it("rides a lift, or a door that serves as one", function()
    local deck = box({ 128, 0, 184 }, { 256, 128, 192 })
    local world, graph = start(map_text.world(WEST, TOWER), entity("func_plat", { height = 184 }, deck))
    assert.equal("lift", trip(world, graph, { 336, 48, 216 }))
    assert.equal("lift", trip(world, graph, { 368, 48, 216 }))
    world, graph = start(
      map_text.world(WEST, TOWER),
      entity("func_door", { angle = -1, lip = -176, targetname = "up" }, box({ 128, 0, 0 }, { 256, 128, 8 })),
      entity("trigger_multiple", { target = "up" }, box({ 184, 56, 8 }, { 200, 72, 16 }))
    )
    assert.equal("lift", trip(world, graph, { 336, 48, 216 }))
  end)

  it("walks through a door, and first to its button if it has one", function()
    local world, graph = start(map_text.world(CORRIDOR), entity("func_door", { angle = -1 }, LEAF))
    assert.equal("", trip(world, graph, { 496, 48, 24 }))
    world, graph = start(
      map_text.world(CORRIDOR),
      entity("func_door", { angle = -1, targetname = "door", wait = -1 }, LEAF),
      entity("trigger_relay", { targetname = "relay", target = "door" }),
      entity("func_button", { angle = 90, target = "relay" }, box({ 96, 120, 16 }, { 128, 128, 48 }))
    )
    assert.equal("touch", trip(world, graph, { 496, 48, 24 }))
    assert.equal("", trip(world, graph, { 464, 48, 24 }))
  end)

  it("fetches a key, and crosses a door that has to be shot only when asked", function()
    local world, graph = start(
      map_text.world(CORRIDOR),
      entity("func_door", { angle = -1, spawnflags = 16 }, LEAF),
      entity("item_key1", { origin = "64 104 32" })
    )
    assert.equal("touch", trip(world, graph, { 496, 48, 24 }))
    world, graph = start(map_text.world(CORRIDOR), entity("func_door", { angle = -1, health = 1 }, LEAF))
    assert.is_nil(graph:path({ 16, 48, 24 }, { 496, 48, 24 }))
    assert.is_nil(graph:path({ 272, 48, 24 }, { 16, 48, 24 }))
    assert.same(
      { world:find("func_door")[1].id },
      { graph:path({ 16, 48, 24 }, { 496, 48, 24 }, { through_closed = true }).closed[1].id }
    )
  end)

  it("keeps clear of the lip that an open door leaves", function()
    local world, graph = start(
      map_text.world(CORRIDOR, box({ 200, -200, 0 }, { 300, 0, 200 })),
      entity("func_door", { angle = 270, lip = 40 }, LEAF)
    )
    assert.equal("", trip(world, graph, { 496, 16, 24 }))
  end)

  it("keeps clear of the lip of a door that opens into a slot", function()
    local floor, north = box({ 0, 0, -16 }, { 512, 128, 0 }), box({ 0, 128, 0 }, { 512, 144, 400 })
    local world, graph = start(
      map_text.world(
        floor,
        north,
        box({ 0, -200, 0 }, { 246, 0, 400 }),
        box({ 266, -200, 0 }, { 512, 0, 400 })
      ),
      entity("func_door", { angle = 270, lip = 40 }, LEAF)
    )
    assert.equal("", trip(world, graph, { 496, 16, 24 }))
  end)

  it("waits behind a train that stops on its way", function()
    local world, graph = start(
      map_text.world(CORRIDOR),
      entity(
        "func_train",
        { targetname = "train", target = "here", speed = 100 },
        box({ 248, 0, 0 }, { 264, 128, 200 })
      ),
      entity("path_corner", { targetname = "here", target = "pause", origin = "248 0 0" }),
      entity("path_corner", { targetname = "pause", target = "there", wait = 7, origin = "400 0 0" }),
      entity("path_corner", { targetname = "there", wait = -1, origin = "400 0 200" }),
      entity("func_button", { angle = 90, target = "train" }, box({ 96, 120, 16 }, { 128, 128, 48 }))
    )
    assert.equal("touch", trip(world, graph, { 496, 48, 24 }))
  end)

  it("sends off a train that stands in the way", function()
    local world, graph = start(
      map_text.world(CORRIDOR),
      entity("func_train", { targetname = "train", target = "here", speed = 400 }, LEAF),
      entity("path_corner", { targetname = "here", target = "there", origin = "248 0 0" }),
      entity("path_corner", { targetname = "there", wait = -1, origin = "248 0 200" }),
      entity("func_button", { angle = 90, target = "train" }, box({ 96, 120, 16 }, { 128, 128, 48 }))
    )
    assert.equal("touch", trip(world, graph, { 496, 48, 24 }))
    assert.equal("", trip(world, graph, { 496, 48, 24 }))
  end)

  it("drops through a trapdoor", function()
    local world, graph = start(
      map_text.world(
        WEST,
        box({ 0, 0, -144 }, { 400, 128, -128 }),
        box({ -16, -16, -128 }, { 400, 0, 128 }),
        box({ -16, 128, -128 }, { 400, 144, 128 }),
        box({ -16, 0, -128 }, { 0, 128, 128 }),
        box({ 384, 0, -128 }, { 400, 128, 128 })
      ),
      entity(
        "func_door",
        { angle = 0, targetname = "trap", speed = 400 },
        box({ 256, 0, -16 }, { 384, 128, 0 })
      ),
      entity("info_player_start", { origin = "16 48 24" }),
      entity("trigger_once", { target = "trap" }, box({ 96, 0, 0 }, { 128, 128, 64 }))
    )
    assert.equal("drop touch", trip(world, graph, { 48, 48, -104 }))
  end)

  it("does not cross a trapdoor that the button of a door has opened too", function()
    local function path_with(trapdoor_name)
      local _, graph = start(
        map_text.world(CORRIDOR, box({ 768, 0, -16 }, { 1024, 128, 0 })),
        entity("func_door", { angle = -1, targetname = "door", wait = -1 }, LEAF),
        entity("func_door", { angle = 90, targetname = trapdoor_name }, box({ 512, 0, -16 }, { 768, 128, 0 })),
        entity("func_button", { angle = 90, target = "door" }, box({ 96, 120, 16 }, { 128, 128, 48 }))
      )
      return graph:path({ 16, 48, 24 }, { 976, 48, 24 })
    end
    assert.is_table(path_with("other"))
    assert.is_nil(path_with("door"))
  end)

  it("takes bars that are just the shape's width apart for a wall", function()
    local function passes(gap)
      local bars = box({ 248, 0, 0 }, { 264, 32, 400 }) .. box({ 248, 32 + gap, 0 }, { 264, 128, 400 })
      return select(2, start(map_text.world(CORRIDOR, bars))):path({ 16, 48, 24 }, { 496, 48, 24 }) ~= nil
    end
    assert.same({ false, true }, { passes(32), passes(33) })
  end)

  it("jumps in time from a take-off at the very edge", function()
    for edge = 0, 4 do
      local world, graph = start(
        map_text.world(box({ 0, 0, -16 }, { 224.25 + edge, 128, 0 }), box({ 432, 0, -16 }, { 640, 128, 0 }))
      )
      assert.equal("jump run", trip(world, graph, { 560, 48, 24 }))
    end
  end)

  it("never leads through a trigger that hurts", function()
    local _, graph = start(map_text.world(CORRIDOR), entity("trigger_hurt", LEAF))
    assert.is_nil(graph:path({ 16, 48, 24 }, { 496, 48, 24 }))
  end)

  for _, units in ipairs({ { up = "z", meter = 32 }, { up = "y", meter = 1 } }) do
    it("gets a bot about the sample level, and changes nothing by building, " .. units.up .. " up", function()
      local world = bots.start(assert(carom.load("maps/foundry.map", units)))
      local before, graph = world:checksum(), nav.build(world)
      assert.equal(before, world:checksum())
      assert.equal(#graph.points, #nav.walkable(world))
      assert.same({ 12, 12 }, { bots.trial(world, graph, 12, require("spec.support.random")(1)) })
    end)
  end
end)
