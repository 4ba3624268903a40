require("spec.support.scenes.quake_level")(describe, "Quake's monsters and breakables", function(build)
  local LAMP, WALL = { "lamp", targetname = "a" }, { 200, -64, 0, 208, 64, 128 }

  local function shoot(scene, y)
    scene.world:spawn("rocket", { position = scene:vector(0, y or 0, 30), direction = { 1, 0, 0 } })
    scene.world:step(30)
  end

  it("stand on the floor or hang in the air, and stop a player", function()
    local scene, ogre, scrag =
      build({ { "monster_ogre", origin = "200 0 60" }, { "monster_wizard", origin = "0 300 200" } })
    local player = scene:player(0, 0)
    scene:walk(player, 1, 0, 60)
    scene:expect(200, 0, 24.125, ogre.position, 1e-6)
    scene:expect(0, 300, 200, scrag.position, 1e-9)
    scene:expect(200 - 32 - 16.125, 0, 24.125, player.position, 1e-6)
    assert.is_true(ogre.sleeping and scrag.sleeping)
  end)

  it("open a door through a counter when the last is killed", function()
    local scene, _, ogre, _, door = build({
      { "monster_army", origin = "200 0 24", target = "count" },
      { "monster_ogre", origin = "200 500 24", target = "count" },
      { "trigger_counter", targetname = "count", target = "gate" },
      { "func_door", { 900, 0, 0, 908, 64, 128 }, targetname = "gate", angle = -1 },
    })
    shoot(scene)
    shoot(scene, 500)
    assert.same({ 1, 90, "home" }, { scene.world.state.kills, ogre.health, door.phase })
    shoot(scene, 500)
    assert.same({ 2, false, "leaving" }, { scene.world.state.kills, ogre.valid, door.phase })
  end)

  it("are not in deathmatch, and as zombies only die of a heavy blow", function()
    assert.is_false(select(2, build({ { "monster_dog" } }, { deathmatch = true })).valid)
    local _, zombie = build({ { "monster_zombie" } })
    zombie:hurt(59)
    zombie:hurt(59)
    assert.is_true(zombie.valid)
    zombie:hurt(60)
    assert.is_false(zombie.valid)
  end)

  it("come out of a closet by teleporter, and are thrown by a monster jump", function()
    local scene, knight, teleporter = build({
      { "monster_knight", origin = "0 0 24" },
      { "trigger_teleport", { -8, -8, 0, 8, 8, 64 }, targetname = "closet", target = "b" },
      { "info_teleport_destination", origin = "500 0 0", targetname = "b" },
      { "trigger_monsterjump", { 492, -8, 0, 508, 8, 8 }, angle = 90, speed = 300 },
    })
    scene.world:step(30)
    teleporter:use()
    scene.world:step(120)
    -- Half a second in the air.
    scene:expect(500, 150, 24.125, knight.position, 1e-6)
  end)

  it("in Quake 2, appear when used, and leave a key that a lock takes", function()
    local scene, gunner, lock, lamp = build({
      { "monster_gunner", origin = "100 0 25", spawnflags = 2, item = "key_blue_key", deathtarget = "a" },
      { "trigger_key", item = "key_blue_key", target = "a" },
      LAMP,
    }, { game = "quake2" })
    local player = scene:player(0, 0)
    lock:use(player)
    gunner:hurt(500)
    assert.same({ true, 0, "You need the blue key" }, { gunner.valid, lamp.uses, player.message })
    gunner:use()
    gunner:hurt(500)
    scene:walk(player, 1, 0, 40)
    lock:use(player)
    assert.same({ 2, {} }, { lamp.uses, player.inventory })
  end)

  it("in Half-Life, fire their TriggerTarget", function()
    local crab = { "monster_headcrab", origin = "200 0 0", TriggerTarget = "a", TriggerCondition = 4 }
    local scene, monster, lamp = build({ crab, LAMP }, { game = "halflife" })
    monster:hurt(10)
    scene.world:step()
    assert.equal(1, lamp.uses)
  end)

  it("as Chthon, die of three strokes of lightning between lowered electrodes", function()
    local scene, boss, lightning, electrode, lamp = build({
      { "monster_boss", origin = "500 0 24", target = "a" },
      { "event_lightning" },
      { "func_door", WALL, target = "lightning", targetname = "e", wait = -1 },
      LAMP,
    })
    boss:use()
    lightning:use()
    electrode:use()
    scene.world:step(10)
    for uses = 1, 3 do
      assert.equal(4 - uses, boss.health)
      lightning:use()
    end
    assert.equal(1, lamp.uses)
  end)

  it("as Shub-Niggurath, die of a teleport to the ball that passes through her", function()
    local scene, _, ball, _, _, teleporter = build({
      { "monster_oldone", origin = "900 0 24" },
      { "misc_teleporttrain", targetname = "ball", target = "p", speed = 900 },
      { "path_corner", origin = "300 0 100", targetname = "p", target = "q" },
      { "path_corner", origin = "900 0 100", targetname = "q" },
      { "trigger_teleport", WALL, target = "ball" },
    })
    ball:use()
    scene.world:step(60)
    teleporter:send(scene:player(0, 0))
    assert.equal("start", scene.world.state.next_map)
  end)

  it("as barrels, blow each other up and hurt what is near", function()
    local scene, first, second =
      build({ { "misc_explobox", origin = "200 -16 9" }, { "misc_explobox2", origin = "200 150 9" } })
    local player = scene:player(216, 266)
    scene.world:step(15)
    scene:expect(200, -16, 0.125, first.position, 1e-6)
    first:hurt(20, scene:player(-900, 0))
    scene.world:step(2)
    assert.same({ false, false }, { first.valid, second.valid })
    assert.near(100 - (160 - 101 / 2), player.health, 0.5)
  end)

  it("as brushes, are shot or used to pieces, and fire their targets", function()
    for _, case in ipairs({
      { "func_explosive", shot = true },
      { "func_explosive", targetname = "b" },
      { "func_breakable", health = 50, shot = true },
      { "func_breakable", spawnflags = 1 },
    }) do
      case[2], case.target, case.shot = WALL, "a", case.shot and "yes"
      local scene, brush, lamp = build({ case, LAMP })
      shoot(scene)
      assert.equal(not case.shot, brush.valid)
      if brush.valid then
        brush:use()
      end
      assert.same({ false, 1 }, { brush.valid, lamp.uses })
    end
  end)
end)
