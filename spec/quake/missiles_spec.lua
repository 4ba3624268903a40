require("spec.support.scenes.quake_level")(describe, "Quake's missiles", function(build)
  local function shoot(scene, classname, owner, x, y, z)
    return scene.world:spawn(
      classname,
      { position = owner.position, owner = owner, direction = scene:vector(x, y, z) }
    )
  end

  it("hurt what they hit, splash and throw what is near, and spare what is behind a wall", function()
    local scene = build({ { "func_wall", { 300, -60, 0, 500, -50, 128 } } })
    local shooter, struck = scene:player(0, 0), scene:player(400, 0)
    local near, covered = scene:player(384, 100), scene:player(384, -100)
    local rocket = shoot(scene, "rocket", shooter, 1, 0, 0)
    scene.world:step(25)
    assert.is_false(rocket.valid)
    assert.same({ 100, -10, 100 }, { shooter.health, struck.health, covered.health })
    assert.equal(shooter, struck.killer)
    assert.near(100 - (120 - 50), near.health, 0.1)
    assert.is_true(scene:read(near.velocity).y > 400)
  end)

  it("lift whoever shoots at their feet, for half the damage", function()
    local scene = build({})
    local player = scene:player(0, 0)
    shoot(scene, "rocket", player, 0, 0, -1)
    scene.world:step(20)
    assert.near(100 - (120 - 14) / 2, player.health, 0.1)
    assert.is_true(scene:read(player.position).z > 100)
  end)

  it("as grenades, bounce until the fuse ends or they meet a body", function()
    local scene = build({})
    local player = scene:player(0, 0)
    local lobbed, aimed = shoot(scene, "grenade", player, -1, 0, 1), shoot(scene, "grenade", player, 1, 0, 0)
    local victim = scene:player(200, 0)
    scene.world:step(149)
    assert.same({ true, false, 1 }, { lobbed.valid, aimed.valid, victim.deaths })
    scene.world:step()
    assert.is_false(lobbed.valid)
  end)

  it("as fireballs, rise from a spout again and again, and burn", function()
    local scene = build({
      { "misc_fireball", origin = "0 0 8", speed = 400 },
      { "func_wall", { -999, -999, 0, 999, 999, 1 } },
    })
    local burnt = 0
    scene.world:find("func_wall")[1].hurt = function(_, amount)
      burnt = burnt + amount
    end
    scene.world:step(30 * 60)
    assert.is_true(burnt >= 3 * 20 and burnt <= 10 * 20 and burnt % 20 == 0)
  end)

  it("come from a shooter, at its target", function()
    local scene, shooter = build({
      { "shooter_rocket", origin = "0 0 50", target = "a" },
      { "target_position", origin = "0 300 450", targetname = "a" },
    })
    shooter:use()
    scene:expect(0, 600, 800, scene.world:find("rocket")[1].velocity, 1e-9)
  end)
end)
