require("spec.support.scenes.quake_level")(describe, "Quake's items and players", function(build)
  it("drop, are picked up, fire their targets and respawn", function()
    local scene, shells, lamp = build({
      { "item_shells", origin = "100 -16 90", spawnflags = 1, target = "a" },
      { "lamp", targetname = "a" },
    })
    local player = scene:player(0, 0)
    scene.world:step(15)
    scene:expect(100, -16, 0.125, shells.position, 1e-6)
    scene:walk(player, 1, 0, 50)
    assert.same({ 40, 1, 0 }, { player.ammo.shells, lamp.uses, shells.contents })
    scene:walk(player, -1, 0, 60)
    assert.equal(40, player.ammo.shells)
    player:sleep()
    scene.world:step(30 * 60)
    player.position = shells.position + scene:vector(0, 0, 24)
    scene.world:step()
    assert.equal(80, player.ammo.shells)
  end)

  it("give what their names say, in both games' spellings", function()
    for classname, given in pairs({
      item_health = { 75, 0, {} },
      item_health_mega = { 150, 0, {} },
      item_armor2 = { 50, 150, {} },
      item_armor_shard = { 50, 5, {} },
      ammo_slugs = { 50, 0, { slugs = 10 } },
      weapon_grenadelauncher = { 50, 0, { rockets = 5 } },
    }) do
      local scene = build({ { classname, origin = "0 0 24" } })
      local player = scene:player(0, 0)
      player.health = 50
      scene.world:step(2)
      assert.same(given, { player.health, player.armor, player.ammo })
    end
    local scene = build({ { "weapon_grenadelauncher" }, { "item_quad" } }, { game = "quake3" })
    local player = scene:player(0, 0)
    scene.world:step(2)
    assert.same({ { grenades = 10 }, { grenadelauncher = true } }, { player.ammo, player.weapons })
    assert.is_true(player:has_powerup("quad"))
  end)

  it("stay for a player who has no use for them, and say why they did not land", function()
    local scene, health, sunken = build({ { "item_health" }, { "item_cells", origin = "200 0 -12" } })
    scene:player(0, 0)
    scene.world:step(20)
    assert.is_true(health.contents ~= 0)
    assert.equal("start_solid", sunken.drop_failure)
  end)

  it("hang, wait for a use, or share a place in Quake 3", function()
    local scene, hanging, named, first, second = build({
      { "item_quad", origin = "300 0 90", spawnflags = 1 },
      { "ammo_cells", origin = "200 0 20", targetname = "a" },
      { "item_armor_shard", origin = "0 0 20", team = "t", wait = 0.5 },
      { "item_armor_shard", origin = "0 0 20", team = "t", wait = 0.5 },
    }, { game = "quake3" })
    assert.is_true(first.contents ~= 0 and second.contents == 0 and named.contents == 0)
    local player = scene:player(0, 0)
    scene.world:step(100)
    scene:expect(300, 0, 90, hanging.position, 1e-9)
    assert.equal(4 * 5, player.armor)
    named:use()
    assert.is_true(named.contents ~= 0)
  end)

  it("are left out by skill, deathmatch and game type", function()
    local function present(state)
      local list = {
        { "item_cells", spawnflags = 256, notfree = 1 },
        { "item_cells", spawnflags = 512, notteam = 1 },
        { "item_cells", spawnflags = 1024, gametype = "ctf oneflag" },
        { "item_cells", spawnflags = 2048 },
      }
      local _, a, b, c, d = build(list, state)
      return { a.valid, b.valid, c.valid, d.valid }
    end
    assert.same({ false, true, true, true }, present({ skill = 0 }))
    assert.same({ true, false, true, true }, present({}))
    assert.same({ true, true, false, true }, present({ skill = 3 }))
    assert.same({ true, true, true, false }, present({ deathmatch = true }))
    assert.same({ false, true, false, true }, present({ game = "quake3" }))
    assert.same({ true, false, true, true }, present({ game = "quake3", gametype = "ctf" }))
  end)

  it("start at a free spawn point, and come back there after dying", function()
    local scene = build({
      { "info_player_start", origin = "500 0 24", angle = 90 },
      { "info_player_deathmatch", origin = "100 0 24" },
      { "info_player_deathmatch", origin = "200 0 24" },
    })
    local world = scene.world
    local player = world:spawn("player")
    scene:expect(500, 0, 25, player.position, 1e-9)
    scene:expect(0, 1, 0, player.rotation * scene:vector(1, 0, 0), 1e-9)
    world.state.deathmatch = true
    local a, b = world:spawn("player"), world:spawn("player")
    scene:expect(300, 0, 50, a.position + b.position, 1e-9)
    world.state.deathmatch, player.armor, player.protection = false, 10, 0.5
    player:hurt(40)
    assert.same({ 70, 0 }, { player.health, player.armor })
    scene:walk(player, 1, 0, 30)
    player:hurt(70)
    world:step(90)
    assert.same({ 100, 1 }, { player.health, player.deaths })
    scene:expect(500, 0, 24.125, player.position, 1e-6)
  end)
end)
