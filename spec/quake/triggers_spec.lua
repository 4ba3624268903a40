require("spec.support.scenes.quake_level")(describe, "Quake's triggers", function(build)
  local HERE, LAMP = { -32, -32, 0, 32, 32, 64 }, { "lamp", targetname = "a" }

  it("fire once, or again after each wait, and only for players", function()
    local scene, once, _, first, second = build({
      { "trigger_once", HERE, target = "a", message = "hello" },
      { "trigger_multiple", HERE, target = "b", wait = 0.5 },
      LAMP,
      { "lamp", targetname = "b" },
    })
    scene.world:spawn("grenade", { position = scene:vector(0, 0, 9) }):after(0.1, "remove")
    scene.world:step(10)
    assert.equal(0, first.uses)
    local player = scene:player(0, 0)
    scene.world:step(100)
    assert.same({ false, 1, 4, "hello" }, { once.valid, first.uses, second.uses, player.message })
  end)

  it("pass a use through counters, relays and delays, and kill targets", function()
    local scene, counter, _, _, wall, lamp = build({
      { "trigger_counter", target = "r", count = 3 },
      { "trigger_relay", targetname = "r", target = "d", killtarget = "w", delay = 1 },
      { "target_delay", targetname = "d", target = "a", wait = 0.5 },
      { "func_wall", HERE, targetname = "w" },
      LAMP,
    })
    local player = scene:player(200, 0)
    for _ = 1, 3 do
      scene.world:step(70)
      counter:use(player)
    end
    scene.world:step(59)
    assert.is_true(wall.valid)
    scene.world:step(60)
    assert.same({ false, 1, 300, player.id }, { wall.valid, lamp.uses, lamp.used_tick, lamp.activator.id })
  end)

  it("can be shot, count secrets and name the next level", function()
    local scene, _, _, _, lamp = build({
      { "trigger_once", { 200, -32, 0, 208, 32, 64 }, health = 1, target = "a" },
      { "trigger_secret", HERE },
      { "trigger_changelevel", HERE, map = "e1m2", spawnflags = 1 },
      LAMP,
    })
    local player = scene:player(0, 0)
    scene.world:spawn("rocket", { position = player.position, owner = player, direction = { 1, 0, 0 } })
    scene.world:step(20)
    assert.same({ 1, { secrets = 1, next_map = "e1m2" } }, { lamp.uses, scene.world.state })
  end)

  it("hurt all who are in them, each second in Quake and ten times as often in Quake 3", function()
    for game, health in pairs({ quake = 100 - 2 * 3, quake3 = 100 - 15 * 3 }) do
      local scene = build({ { "trigger_hurt", HERE, dmg = 3 } }, { game = game })
      local a, b = scene:player(-20, 0), scene:player(20, 0)
      scene.world:step(90)
      assert.same({ health, health }, { a.health, b.health })
    end
  end)

  it("throw a player along an angle, or through a target", function()
    local scene, gust, pad = build({
      { "trigger_push", { 900, 0, 0, 964, 64, 64 }, angle = -1, speed = 50 },
      { "trigger_push", { -8, -8, 23, 8, 8, 25 }, target = "a" },
      { "target_position", origin = "300 100 424", targetname = "a" },
    })
    scene:expect(0, 0, 500, gust.launch, 1e-9)
    scene:expect(300, 100, 800, pad.launch, 1e-9)
    local player = scene:player(0, 0)
    scene.world:step(61)
    scene:expect(300, 100, 424, player.position, 30)
  end)

  it("teleport, kill whoever is in the way, and if named work only when used", function()
    local scene, gate = build({
      { "trigger_teleport", HERE, target = "a", targetname = "gate" },
      { "info_teleport_destination", origin = "500 0 0", angle = 90, targetname = "a" },
    })
    local player, victim = scene:player(0, 0), scene:player(500, 0)
    scene.world:step(5)
    scene:expect(0, 0, 24.125, player.position, 1e-6)
    gate:use()
    scene.world:step()
    scene:expect(500, 0, 27, player.position, 1e-9)
    scene:expect(0, 300, 0, player.velocity, 1e-9)
    assert.equal(player, victim.killer)
  end)

  it("put a player of any shape down by its feet, and outside the walls", function()
    local scene = build({
      { "trigger_teleport", HERE, target = "a" },
      { "misc_teleporter_dest", origin = "500 0 24", targetname = "a" },
      { "func_wall", { 510, -64, 0, 600, 64, 128 } },
    })
    local player = scene:player(0, 0, 40)
    player.shape = require("carom").capsule(15 * scene.scale, 56 * scene.scale)
    scene.world:step()
    scene:expect(495, 0, 29, player.position, 0.13)
  end)

  it("do nothing when their target is missing", function()
    local scene =
      build({ { "trigger_teleport", HERE, target = "nowhere" }, { "func_train", { 99, 0, 0, 164, 8, 8 } } })
    local player = scene:player(0, 0)
    scene.world:step(5)
    scene:expect(0, 0, 24.125, player.position, 1e-6)
  end)
end)
