-- What differs between the games.
local carom = require("carom")
local games = require("carom.quake.games")
local map_text = require("spec.support.files.map_text")

describe("the game of a .map", function()
  local function game_of(paint, ...)
    local text = map_text.world(map_text.cube(paint))
    for _, classname in ipairs({ ... }) do
      text = text .. map_text.entity(classname)
    end
    return games.of(carom.world(assert(carom.parse(text))))
  end

  it("is told by its dialect, or else by most of its entities", function()
    assert.equal("quake", game_of("wall", "light", "func_door"))
    assert.equal("quake2", game_of({ texture = "e1u1/wall", flags = "1 0 0" }, "monster_ogre"))
    assert.equal("quake3", game_of({ dialect = "brush_def", flags = "0 0 0" }))
    assert.equal("quake2", game_of("wall", "monster_soldier"))
    assert.equal("halflife", game_of({ dialect = "valve" }, "multi_manager"))
    assert.equal("quake", game_of({ dialect = "valve" }, "multi_manager", "item_shells", "monster_ogre"))
  end)

  it("is told by TrenchBroom's header", function()
    for name, game in pairs({ ["Half-Life"] = "halflife", ["Quake 2"] = "quake2" }) do
      local text = ("// Game: %s\n"):format(name) .. map_text.world(map_text.cube("wall"))
      assert.equal(game, games.of(carom.world(assert(carom.parse(text)))))
    end
  end)

  it("is refused if the script names an unknown one", function()
    local world = carom.world()
    world.state.game = "doom"
    assert.error_matches(function()
      games.of(world)
    end, '"halflife", not doom')
  end)
end)

require("spec.support.scenes.quake_level")(describe, "Each game", function(build)
  local HERE, DOOR, LAMP =
    { -32, -32, 0, 32, 32, 64 }, { 200, -64, 0, 208, 64, 128 }, { "lamp", targetname = "a" }

  it("has its own door flags", function()
    local function door_in(game, flags)
      return select(2, build({ { "func_door", DOOR, spawnflags = flags } }, { game = game }))
    end
    assert.equal("gold_key", door_in("quake", 8).needs)
    assert.same({ nil, carom.mask("solid") }, { door_in("quake2", 8).needs, door_in("quake2", 8).contents })
    assert.same({ nil, 0 }, { door_in("halflife", 8).needs, door_in("halflife", 8).contents })
    assert.is_false(door_in("quake", 512).valid or door_in("quake2", 512).valid)
    assert.is_true(door_in("halflife", 512).valid)
  end)

  it("has its own trigger flags", function()
    for _, case in ipairs({
      { "quake", 1, 0 },
      { "quake2", 1, 1 },
      { "halflife", 1, 1 },
      { "quake", 2, 1 },
      { "quake2", 2, 0 },
      { "halflife", 2, 0 },
      { "quake2", 4, 0 },
    }) do
      local trigger = { "trigger_multiple", HERE, target = "a", spawnflags = case[2] }
      local scene, _, lamp = build({ trigger, LAMP }, { game = case[1] })
      scene:player(0, 0)
      scene.world:step(2)
      assert.equal(case[3], lamp.uses, case[1] .. " " .. case[2])
    end
  end)

  it("wakes Quake 2's dormant trigger with a use", function()
    local scene, trigger, lamp = build(
      { { "trigger_once", HERE, target = "a", spawnflags = 4 }, LAMP },
      { game = "quake2" }
    )
    trigger:use(scene:player(0, 0))
    assert.equal(0, lamp.uses)
    scene.world:step(2)
    assert.equal(1, lamp.uses)
  end)

  it("has its own item box", function()
    for game, size in pairs({ quake = { 32, 56 }, quake2 = { 30, 30 }, halflife = { 32, 16 } }) do
      local scene, item = build({ { "item_health", origin = "0 0 40" } }, { game = game })
      local mins, maxs = item:bounds()
      local actual = scene:read(maxs - mins)
      assert.near(size[1], actual.x, 1e-9)
      assert.near(size[2], actual.z, 1e-9)
    end
  end)

  it("lets an item fall out of a shelf, but not in Quake 3", function()
    for game, failure in pairs({ quake = false, quake3 = "start_solid" }) do
      local scene, _, item = build(
        { { "func_wall", { -64, -64, 80, 64, 64, 96 } }, { "item_health", origin = "0 0 70" } },
        { game = game }
      )
      scene.world:step(15)
      assert.equal(failure, item.drop_failure or false)
      scene:expect(0, 0, failure and 70 or 0.125, item.position, 1e-6)
    end
  end)

  it("has its own respawn times", function()
    for game, times in pairs({
      quake = {
        item_artifact_invulnerability = 300,
        item_artifact_invisibility = 300,
        item_artifact_envirosuit = 60,
      },
      quake2 = { item_health = 30, item_armor_body = 20, item_quad = 60, weapon_railgun = 30, key_pass = -1 },
      quake3 = {
        item_armor_body = 25,
        item_health_mega = 35,
        ammo_slugs = 40,
        item_quad = 120,
        weapon_bfg = 5,
      },
    }) do
      for classname, seconds in pairs(times) do
        local _, item = build({ { classname, wait = 0 } }, { game = game })
        assert.equal(seconds, item.respawn_delay, classname)
      end
    end
  end)

  it("leaves alone the defaults that a script has changed", function()
    local world = build({}, { game = "quake3" }).world
    world:define("quick_armor", { extends = "item_armor_body", respawn_delay = 3 })
    world:define("plain_armor", { extends = "item_armor_body" })
    assert.same(
      { 3, 25 },
      { world:spawn("quick_armor").respawn_delay, world:spawn("plain_armor").respawn_delay }
    )
    assert.same({ 100, 7 }, { world:spawn("rocket").damage, world:spawn("rocket", { damage = 7 }).damage })
  end)

  it("limits ammunition, and adds it and armour and power-ups up in its own way", function()
    local function after(game, times, ...)
      local scene = build({}, { game = game })
      local player = scene:player(0, 0)
      for _, classname in ipairs({ ... }) do
        for _ = 1, times do
          scene.world:spawn(classname):give(player)
        end
      end
      return player
    end
    assert.same({ rockets = 100, nails = 200 }, after("quake", 45, "item_rockets", "item_spikes").ammo)
    assert.same({ rockets = 50 }, after("quake2", 45, "ammo_rockets").ammo)
    assert.same({ rockets = 200 }, after("quake3", 45, "ammo_rockets").ammo)
    assert.same({ rockets = 12 }, after("quake3", 3, "weapon_rocketlauncher").ammo)
    assert.equal(30, after("quake", 2, "item_artifact_super_damage").powerups.quad)
    assert.equal(60, after("quake3", 2, "item_quad").powerups.quad)
    local armored = after("quake2", 1, "item_armor_jacket", "item_armor_combat", "item_armor_jacket")
    assert.same({ 50 + 12 + 12, 0.6 }, { armored.armor, armored.protection })
  end)

  it("measures a diagonal stroke in its own way", function()
    local across = 64 * math.sqrt(2) - 4
    for _, case in ipairs({ { "quake", 45, across }, { "quake", 135, -4 }, { "quake2", 135, across } }) do
      local scene, button = build(
        { { "func_button", { 0, 0, 0, 64, 64, 8 }, angle = case[2] } },
        { game = case[1] }
      )
      local angle = math.rad(case[2])
      scene:expect(case[3] * math.cos(angle), case[3] * math.sin(angle), 0, button.ends[2], 1e-9)
    end
  end)

  it("sends a lift down after its own wait, or a second after its rider has left", function()
    local function ticks_at_top(game, ridden)
      local scene, lift = build(
        { { "func_plat", { -64, -64, 64, 64, 64, 72 }, height = 64, wait = 10 } },
        { game = game }
      )
      local player = ridden and scene:player(0, 0, 32.125)
      lift:use()
      local ticks = 0
      for _ = 1, 400 do
        scene.world:step()
        ticks = ticks + (lift.phase == "away" and 1 or 0)
        if player and ticks == 1 then
          player:remove()
        end
      end
      return ticks
    end
    assert.same(
      { 180, 60, 60 },
      { ticks_at_top("quake"), ticks_at_top("quake3"), ticks_at_top("quake", true) }
    )
  end)

  it("burns in lava and slime at its own rate, less in a suit", function()
    -- The loss in two seconds, ankle deep: without a suit, and with one.
    for _, case in ipairs({
      { "quake", "*lava1", 100, 20 },
      { "quake", "*slime0", 8, 0 },
      { "quake", "*water0", 0, 0 },
      { "halflife", "!slime", 8, 0 },
      { "quake2", "*lava1", 60, 20 },
      { "quake2", "*slime0", 20, 0 },
      { "quake3", "*lava1", 90, 0 },
      { "quake3", "*slime0", 30, 0 },
    }) do
      local scene = build(
        { { "func_group", { -99, -99, 0, 99, 99, 8, texture = case[2] } } },
        { game = case[1] }
      )
      local bare, suited = scene:player(-40, 0), scene:player(40, 0)
      bare.health, suited.health, suited.powerups.suit = 500, 500, 30
      scene.world:step(120)
      assert.same({ case[3], case[4] }, { 500 - bare.health, 500 - suited.health }, case[1] .. case[2])
    end
  end)

  it("burns a player more the deeper it is, to death", function()
    local scene = build({ { "func_group", { -99, -99, 0, 99, 99, 200, texture = "*lava1" } } })
    local player = scene:player(0, 0)
    scene.world:step()
    assert.equal(70, player.health)
    scene.world:step(50)
    assert.same({ 1, -20 }, { player.deaths, player.health })
  end)

  it("takes gravity from the level in Quake 2 and 3, unless the script has set it", function()
    for _, case in ipairs({ { "quake3", 200 }, { "quake2", 200 }, { "quake", 800 }, { "quake3", 500, 500 } }) do
      local scene = build({}, { game = case[1] })
      local world = scene.world
      world.worldspawn.keys.gravity = "200"
      world.gravity = case[3] and case[3] * scene.scale or world.gravity
      scene:player(0, 0)
      assert.equal(case[2], world.gravity / scene.scale)
    end
  end)

  it("leaves out what is not for Quake 3 Arena", function()
    local _, left_out, kept = build(
      { { "item_quad", notq3a = 1 }, { "item_quad", notta = 1 } },
      { game = "quake3" }
    )
    assert.same({ false, true }, { left_out.valid, kept.valid })
  end)

  it("hurts and pushes at its own rate", function()
    for game, expected in pairs({ quake2 = { 40, 500 }, halflife = { 4, 50 } }) do
      local scene, _, pad = build({
        { "trigger_hurt", HERE, dmg = 4 },
        { "trigger_push", DOOR, speed = 50 },
      }, { game = game })
      local player = scene:player(0, 0)
      scene.world:step(60)
      assert.equal(100 - expected[1], player.health)
      scene:expect(expected[2], 0, 0, pad.launch, 1e-9)
    end
  end)

  it("has Half-Life's doors and buttons opened by touch or by hand", function()
    local scene, touched, pressed, button, lamp = build({
      { "func_door", DOOR, angle = -1 },
      { "func_door", { -208, -64, 0, -200, 64, 128 }, angle = -1, spawnflags = 256 },
      { "func_button", { -8, 100, 20, 8, 108, 40 }, angle = 90, target = "a" },
      LAMP,
    }, { game = "halflife" })
    local east, west, north = scene:player(150, 0), scene:player(-150, 0), scene:player(0, 50)
    scene.world:step(5)
    assert.equal("home", touched.phase)
    east.input.move, west.input.move = scene:vector(1, 0, 0):normalized(), scene:vector(-1, 0, 0):normalized()
    scene:walk(north, 0, 1, 30)
    assert.same({ "leaving", "home", "home" }, { touched.phase, pressed.phase, button.phase })
    west.input.use, north.input.use = true, true
    scene.world:step(200)
    assert.same({ "away", 1 }, { pressed.phase, lamp.uses })
  end)
end)
