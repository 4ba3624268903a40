local carom = require("carom")

require("spec.support.scenes.quake_level")(describe, "Quake's movers", function(build)
  local function pair(keys)
    local left = { "func_door", { 200, 0, 0, 208, 64, 128 }, angle = 90 }
    local right = { "func_door", { 200, -64, 0, 208, 0, 128 }, angle = 270 }
    for key, value in pairs(keys) do
      left[key] = value
    end
    return left, right
  end

  it("open both leaves of a door for a player, and close them after", function()
    local scene, left, right = build({ pair({}) })
    scene:walk(scene:player(0, 0), 1, 0, 120)
    scene:expect(0, 56, 0, left.position, 1e-9)
    scene:expect(0, -56, 0, right.position, 1e-9)
    assert.is_true(scene:read(scene.world:find("player")[1].position).x > 300)
    scene.world:step(240)
    assert.same({ carom.vec3(), "home", true }, { left.position, right.phase, left.sleeping })
  end)

  it("link doors by team in Quake 3, and not when told not to", function()
    local scene, left, right = build({ pair({ spawnflags = 4, targetname = "a" }) })
    left:use()
    scene.world:step(5)
    assert.same({ "leaving", "home" }, { left.phase, right.phase })
    scene, left, right = build({
      { "func_door", { 0, 0, 0, 8, 64, 128 }, angle = -1, team = "t" },
      { "func_door", { 900, 0, 0, 908, 64, 128 }, angle = -2, team = "t", lip = 0 },
    }, { game = "quake3" })
    scene:player(4, -100)
    scene.world:step(25)
    scene:expect(0, 0, 120, left.position, 1e-9)
    scene:expect(0, 0, -128, right.position, 1e-9)
  end)

  it("keep a door shut without its key, and open for good with it", function()
    local left, right = pair({ spawnflags = 8 })
    local scene, door = build({ left, right, { "item_key2", origin = "-100 20 24" } })
    local player = scene:player(100, 20)
    scene:walk(player, 1, 0, 40)
    assert.same({ "home", "You need the gold key" }, { door.phase, player.message })
    scene:walk(player, -1, 0, 70)
    scene:walk(player, 1, 0, 150)
    scene.world:step(300)
    assert.same({ "away", {} }, { door.phase, player.inventory })
  end)

  it("start open, toggle, and turn back from what they would crush", function()
    local scene, door = build({
      { "func_door", { 0, -64, 0, 8, 64, 128 }, angle = -1, targetname = "a", spawnflags = 1, dmg = 7 },
    })
    scene:expect(0, 0, 120, door.position, 1e-9)
    local player = scene:player(4, 0)
    door:use()
    scene.world:step(100)
    assert.same({ "home", 93 }, { door.phase, player.health })
    scene, door = build({ pair({ spawnflags = 32, targetname = "a" }) })
    for _, phase in ipairs({ "away", "home" }) do
      door:use()
      scene.world:step(300)
      assert.equal(phase, door.phase)
    end
  end)

  it("open a secret door in two strokes when it is shot", function()
    local scene, door = build({ { "func_door_secret", { 200, -32, 0, 216, 32, 128 }, angle = 90 } })
    scene.world:spawn("rocket", { position = scene:vector(0, 0, 50), direction = scene:vector(1, 0, 0) })
    scene.world:step(150)
    scene:expect(16, 64, 0, door.position, 1e-9)
    scene.world:step(400)
    assert.equal(carom.vec3(), door.position)
  end)

  it("fire a button's targets once it is pressed in, by touch or by damage", function()
    local scene, button, shootable, lamp = build({
      { "func_button", { 100, -32, 8, 108, 32, 64 }, target = "a", wait = 2 },
      { "func_button", { -108, -32, 8, -100, 32, 64 }, target = "a", angle = 180, health = 30 },
      { "lamp", targetname = "a" },
    })
    local player = scene:player(0, 0)
    scene:walk(player, 1, 0, 45)
    scene:expect(4, 0, 0, button.position, 1e-9)
    assert.same({ 1, player.id }, { lamp.uses, lamp.activator.id })
    scene:walk(player, -1, 0, 140)
    shootable:hurt(20)
    assert.same({ "home", "home" }, { button.phase, shootable.phase })
    shootable:hurt(20)
    scene.world:step(10)
    assert.equal(2, lamp.uses)
  end)

  it("take a player and an item up on a lift, which waits for them to leave", function()
    local scene, lift, item = build({
      { "func_plat", { -64, -64, 128, 64, 64, 136 }, height = 128 },
      { "item_cells", origin = "-60 -60 30" },
    })
    scene.world:step(20)
    local player = scene:player(20, 20, 32.125)
    scene.world:step(400)
    scene:expect(20, 20, 160.125, player.position, 1e-6)
    scene:expect(-60, -60, 136.125, item.position, 1e-6)
    player:remove()
    scene.world:step(120)
    scene:expect(0, 0, -128, lift.position, 1e-9)
  end)

  it("hold a named lift at the top until it is used", function()
    local scene, lift = build({ { "func_plat", { -64, -64, 0, 64, 64, 108 }, targetname = "a" } })
    scene.world:step(300)
    assert.equal(carom.vec3(), lift.position)
    lift:use()
    scene.world:step(40)
    scene:expect(0, 0, -100, lift.position, 1e-9)
  end)

  it("run a train round its corners, with a rider", function()
    local scene, train = build({
      { "func_train", { 500, 500, 500, 628, 628, 508 }, target = "a", speed = 200, targetname = "t" },
      { "path_corner", origin = "0 0 16", targetname = "a", target = "b" },
      { "path_corner", origin = "200 0 16", targetname = "b", target = "c", wait = 1 },
      { "path_corner", origin = "200 200 16", targetname = "c", target = "a", wait = -1 },
    })
    local player = scene:player(64, 64, 48.125)
    scene.world:step(10)
    train:use()
    scene.world:step(100)
    scene:expect(-300, -500, -484, train.position, 1e-9)
    scene.world:step(200)
    scene:expect(-300, -300, -484, train.position, 1e-9)
    scene:expect(264, 264, 48.125, player.position, 1e-6)
    train:use()
    assert.equal("a", train.corner.keys.targetname)
  end)

  it("spin and bob", function()
    local scene, spinner, bobber, wall, illusion = build({
      { "func_rotating", { -64, -64, 8, 64, 64, 16 }, speed = 90 },
      { "func_bobbing", { 200, -64, 108, 300, 64, 116 }, height = 50 },
      { "func_wall", { 400, -64, 0, 410, 64, 64 } },
      { "func_illusionary", { 350, -64, 0, 360, 64, 64 } },
    })
    scene.world:step(60)
    scene:expect(0, 1, 0, spinner.rotation * scene:vector(1, 0, 0), 1e-9)
    scene:expect(0, 0, 50, bobber.position, 1e-9)
    assert.equal(wall, scene.world:trace(scene:vector(320, 0, 32), scene:vector(500, 0, 32)).entity)
    assert.equal(0, illusion.contents)
  end)

  it("swing a pendulum at the rate of its length", function()
    local scene, pendulum =
      build({ { "func_pendulum", { -8, -8, 100, 8, 8, 300 }, origin = "0 0 300", angle = 90 } })
    local angle = math.rad(30) * math.sin(math.sqrt(800 / (3 * 200)))
    scene.world:step(60)
    scene:expect(-math.sin(angle), 0, -math.cos(angle), pendulum.rotation * scene:vector(0, 0, -1), 1e-6)
  end)

  it("turn a door about its origin; in Half-Life, away from the player", function()
    for game, x in pairs({ quake2 = -1, halflife = 1 }) do
      local scene, door = build(
        { { "func_door_rotating", { 200, 0, 0, 208, 64, 128 }, origin = "204 0 0" } },
        { game = game }
      )
      door:use(scene:player(0, 32))
      scene.world:step(60)
      assert.equal("away", door.phase)
      scene:expect(x, 0, 0, door.rotation * scene:vector(0, 1, 0), 1e-9)
      scene.world:step(300)
      assert.same({ "home", carom.quat.identity }, { door.phase, door.rotation })
    end
  end)

  it("call a func_plat2 to the other end, and carry a rider both ways", function()
    local scene, lift =
      build({ { "func_plat2", { -64, -64, 200, 64, 64, 208 }, height = 200, spawnflags = 2 + 4 } })
    lift:use(scene:player(300, 0))
    scene.world:step(70)
    assert.equal("home", lift.phase)
    local player = scene:player(0, 0, 32.125)
    scene.world:step(100)
    scene:expect(0, 0, 232.125, player.position, 1e-6)
    scene.world:step(220)
    scene:expect(0, 0, 32.125, player.position, 1e-6)
  end)

  it("in Half-Life, put a train's middle on a corner, fire the corner, and stop at a use", function()
    local scene, train, _, _, lamp = build({
      { "func_train", { 0, 0, 0, 64, 64, 8 }, target = "p" },
      { "path_corner", origin = "32 32 104", targetname = "p", target = "q" },
      { "path_corner", origin = "132 32 104", targetname = "q", message = "a" },
      { "lamp", targetname = "a" },
    }, { game = "halflife" })
    scene.world:step(30)
    train:use()
    scene.world:step(60)
    scene:expect(50, 0, 100, train.position, 1e-6)
    train:use()
    scene.world:step(40)
    scene:expect(100, 0, 100, train.position, 1e-9)
    assert.equal(1, lamp.uses)
  end)

  it("go on bit for bit after a restore, and after a reload of the classes", function()
    local function level()
      local left, right = pair({ target = "t", delay = 1 })
      return build({
        left,
        right,
        { "misc_fireball", origin = "0 300 8", speed = 300 },
        { "func_plat", { 300, -64, 64, 900, 64, 72 }, height = 64 },
        { "func_bobbing", { -300, -64, 108, -200, 64, 116 } },
        { "weapon_nailgun", origin = "100 0 40" },
      })
    end
    local scene, copy = level(), level()
    scene:player(0, 0).input.move = scene:vector(1, 0, 0):normalized()
    scene.world:step(50)
    assert(copy.world:restore(scene.world:snapshot()))
    copy.world:define(require("carom.quake"))
    for _ = 1, 5 do
      scene.world:step(50)
      copy.world:step(50)
      assert.equal(scene.world:checksum(), copy.world:checksum())
    end
  end)
end)
