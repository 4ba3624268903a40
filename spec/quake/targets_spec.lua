require("spec.support.scenes.quake_level")(describe, "Quake's relays and targets", function(build)
  local HERE, LAMP = { -32, -32, 0, 32, 32, 64 }, { "lamp", targetname = "a" }

  it("use one target at random, or only for one team", function()
    local scene, random, red, first, second = build({
      { "target_relay", target = "a", spawnflags = 4 },
      { "target_relay", target = "a", spawnflags = 1 },
      LAMP,
      LAMP,
    }, { game = "quake3" })
    local player = scene:player(0, 0)
    for _ = 1, 40 do
      random:use(player)
      red:use(player)
    end
    assert.is_true(first.uses + second.uses == 40 and first.uses > 10 and second.uses > 10)
    player.team = "red"
    red:use(player)
    assert.equal(42, first.uses + second.uses)
  end)

  it("fire on a timer until it is turned off", function()
    local scene, timer, lamp = build(
      { { "func_timer", target = "a", wait = 0.5, random = 0, spawnflags = 1 }, LAMP },
      { game = "quake3" }
    )
    scene.world:step(120)
    timer:use()
    scene.world:step(120)
    assert.same({ 4, 96 }, { lamp.uses, lamp.used_tick })
    timer:use()
    assert.equal(5, lamp.uses)
  end)

  it("kill, print and take power-ups away", function()
    local scene, kill, public, private, strip = build({
      { "target_kill" },
      { "target_print", message = "all" },
      { "target_print", message = "you", spawnflags = 4 },
      { "target_remove_powerups" },
    }, { game = "quake3" })
    local player, other = scene:player(0, 0), scene:player(99, 0)
    public:use(player)
    private:use(player)
    assert.same({ "you", "all" }, { player.message, other.message })
    player.powerups.quad, other.powerups.invulnerability = 30, 30
    strip:use(player)
    kill:use(other)
    assert.same({ false, 1 }, { player:has_powerup("quad"), other.deaths })
  end)

  it("let the registered pass, and set the skill", function()
    for registered, expected in pairs({ [true] = { 1 }, [false] = { 0, "Buy it" } }) do
      local scene, _, _, lamp = build({
        { "trigger_onlyregistered", HERE, target = "a", message = "Buy it" },
        { "trigger_setskill", HERE, message = 2 },
        LAMP,
      }, { registered = registered })
      local player = scene:player(0, 0)
      scene.world:step(5)
      assert.same(expected, { lamp.uses, player.message })
      assert.equal(2, scene.world.state.skill)
    end
  end)

  it("shoot spikes, lasers and plasma", function()
    for _, case in ipairs({
      { "trap_spikeshooter", damage = 9 },
      { "trap_spikeshooter", spawnflags = 1, damage = 18 },
      { "trap_spikeshooter", spawnflags = 2, damage = 15 },
      { "trap_shooter", wait = 0.5, damage = 27 },
      { "shooter_plasma", game = "quake3", damage = 20 },
    }) do
      case.origin, case.angle = "0 -200 30", 90
      local scene, shooter = build({ case }, { game = case.game })
      local player = scene:player(0, 0)
      shooter:use()
      scene.world:step(100)
      assert.equal(100 - case.damage, player.health)
    end
  end)

  it("give the ammunition that an item_weapon's flags name", function()
    for flags, ammo in pairs({ { shells = 20 }, { rockets = 5 }, [12] = { nails = 40 } }) do
      local scene = build({ { "item_weapon", spawnflags = flags } })
      local player = scene:player(0, 0)
      scene.world:step(2)
      assert.same(ammo, player.ammo)
    end
  end)

  it("in Quake 2, teleport from a disc, raise walls, explode, count and end the level", function()
    local scene, _, _, wall, relay = build({
      { "misc_teleporter", origin = "0 0 24", target = "b" },
      { "misc_teleporter_dest", origin = "500 0 24", targetname = "b", angle = 90 },
      { "func_wall", { 900, 0, 0, 964, 64, 64 }, spawnflags = 1, targetname = "c" },
      { "target_secret", target = "c" },
      { "target_explosion", origin = "500 40 28", targetname = "c", dmg = 50, delay = 1, target = "d" },
      { "target_changelevel", targetname = "d", map = "base2" },
    }, { game = "quake2" })
    local player = scene:player(0, 0)
    scene.world:step()
    scene:expect(500, 0, 34, player.position, 1e-9)
    scene:expect(0, 0, 0, player.velocity, 0)
    scene:expect(0, 1, 0, player.rotation * scene:vector(1, 0, 0), 1e-9)
    assert.equal(0, wall.contents)
    relay:use()
    scene.world:step(62)
    assert.is_true(wall.contents ~= 0)
    assert.near(70, player.health, 0.01)
    assert.same({ game = "quake2", secrets = 1, next_map = "base2" }, scene.world.state)
  end)

  it("in Half-Life, run a list of targets, and hold a door until all inputs are on", function()
    local scene, manager, relay, _, door, lamp = build({
      { "multi_manager", a = 0.5, ["a#1"] = 1, both = 0 },
      { "trigger_relay", target = "both" },
      { "multisource", targetname = "both" },
      { "func_door", HERE, master = "both", targetname = "d" },
      LAMP,
    }, { game = "halflife" })
    manager:use()
    manager:use()
    scene.world:step(90)
    door:use()
    assert.same({ 2, 60, "home" }, { lamp.uses, lamp.used_tick, door.phase })
    relay:use()
    door:use()
    assert.equal("leaving", door.phase)
  end)

  it("let a flag be taken, dropped, returned and captured", function()
    local scene, red, blue = build({
      { "team_CTF_redflag", origin = "0 0 30" },
      { "team_CTF_blueflag", origin = "500 0 30" },
    }, { game = "quake3", gametype = "ctf" })
    local attacker, defender = scene:player(0, 0), scene:player(0, 300)
    attacker.team, defender.team = "red", "blue"
    local function visit(player, x, y)
      player.position = scene:vector(x, y, 24.125)
      scene.world:step(15)
    end
    visit(attacker, 500, 0)
    assert.is_true(blue.carrier == attacker and not red.carrier)
    visit(attacker, 300, 0)
    attacker:hurt(100)
    scene:expect(300, 0, 15.125, blue.position, 1e-6)
    visit(defender, 300, 20)
    scene:expect(500, 0, 15.125, blue.position, 1e-6)
    scene.world:step(60)
    visit(attacker, 500, 0)
    visit(attacker, 0, 0)
    assert.same({ { red = 1 }, true }, { scene.world.state.captures, blue.contents ~= 0 })
    visit(defender, 0, 28)
    defender:remove()
    attacker:remove()
    scene.world:step(60)
    assert.is_true(red.contents ~= 0 and not red.carrier)
  end)
end)
