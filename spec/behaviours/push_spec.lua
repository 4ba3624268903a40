local arena = require("spec.support.scenes.arena")
local behaviours = require("carom.behaviours")
local carom = require("carom")
local core = require("carom.core")

for _, convention in ipairs(arena.CONVENTIONS) do
  for _, kind in ipairs({ "box", "capsule" }) do
    describe(("pushing a %s, %s up"):format(kind, convention.up), function()
      local scene, world

      before_each(function()
        scene = arena.new(convention, 64)
        world = scene.world
        local box = scene:box(-15, -15, -24, 15, 15, 24)
        world:define({
          pusher = { contents = "solid", update = behaviours.push },
          load = {
            contents = "body",
            shape = kind == "box" and box or carom.capsule(15 * scene.scale, 48 * scene.scale),
          },
        })
      end)

      local function pusher(...)
        return world:spawn("pusher", { shape = scene:box(...) })
      end

      --- Unlike a box, this turns.
      local function slab(x0, y0, z0, x1, y1, z1)
        local mins, maxs = scene:box(x0, y0, z0, x1, y1, z1):bounds()
        return world:spawn("pusher", { shape = carom.obb((mins + maxs) / 2, (maxs - mins) / 2) })
      end

      local function load(x, y, z, ground)
        return world:spawn("load", { position = scene:vector(x, y, z), ground = ground })
      end

      local function about(x, y, z, angle)
        return carom.quat.from_axis_angle(scene:vector(x, y, z), angle)
      end

      for _, first in ipairs({ "lift", "rider" }) do
        it("keeps a rider on a fast lift, the " .. first .. " made first", function()
          local rider = first == "rider" and load(0, 0, 24)
          local lift = pusher(-64, -64, -8, 64, 64, 0)
          rider = rider or load(0, 0, 24)
          rider.update, rider.ground, rider.ground_normal = behaviours.bounce, lift, world.up_vector
          local drift = 0
          for tick = 0, 20 * 96 - 1 do
            lift.velocity = scene:vector(0, 0, tick % 96 < 64 and 200 or -400)
            world:step()
            drift = math.max(drift, scene:read(rider.position - lift.position):distance({ 0, 0, 24 }))
            drift = rider.ground == lift and drift or math.huge
          end
          assert.near(0, drift, 1e-6)
        end)
      end

      it("is blocked under a ceiling, and moves nothing then", function()
        scene:block(-64, -64, 120, 64, 64, 136)
        local lift, blockers = pusher(-64, -64, -8, 64, 64, 0), {}
        local rider = load(0, 0, 24, lift)
        lift.velocity = scene:vector(0, 0, 200)
        function lift.blocked(_, other)
          blockers[#blockers + 1] = other
        end
        world:step(64)
        scene:expect(0, 0, 23 * 3.125, lift.position, 1e-9)
        scene:expect(0, 0, 24, rider.position - lift.position, 1e-9)
        assert.same({ 64 - 23, rider.id }, { #blockers, blockers[1].id })
        assert.is_false(rider:overlaps())
      end)

      it("carries a stack, a row and a trigger, up and down and along", function()
        local lift = pusher(-128, -64, -8, 128, 64, 0)
        local top, a, b = load(0, 0, 72), load(0, 0, 24, lift), load(30, 0, 24, lift)
        local item = load(-64, 0, 24, lift)
        top.ground, item.contents = a, "trigger"
        for _, by in ipairs({ { 0, 0, 100 }, { 0, 0, -300 }, { 200, 0, 0 }, { -90, 40, 7 } }) do
          assert.is_true(lift:push(scene:vector(by[1], by[2], by[3])))
          scene:expect(0, 0, 72, top.position - lift.position, 1e-9)
          scene:expect(30, 0, 24, b.position - lift.position, 1e-9)
          scene:expect(-64, 0, 24, item.position - lift.position, 1e-9)
        end
      end)

      it("goes on when a wall scrapes its riders off", function()
        scene:block(100, -64, 4, 110, 64, 64)
        local train = pusher(-512, -64, -8, 64, 64, 0)
        local behind, ahead = load(0, 0, 24, train), load(40, 0, 24, train)
        for _ = 1, 30 do
          assert.is_true(train:push(scene:vector(7, 0, 0)))
          assert.is_false(behind:overlaps() or ahead:overlaps())
        end
        scene:expect(85, 0, 24, ahead.position, 0.13)
        scene:expect(55, 0, 24, behind.position, 0.26)
      end)

      it("misses nothing, however fast and thin", function()
        local door, victim = pusher(-1, -64, 0, 0, 64, 128), load(200, 0, 24)
        assert.is_true(door:push(scene:vector(1000, 0, 0)))
        scene:expect(1015.125, 0, 24, victim.position, 1e-4)
        scene:block(1100, -64, 0, 1101, 64, 128)
        assert.equal(victim, select(2, door:push(scene:vector(1000, 0, 0))))
        scene:expect(1000, 0, 0, door.position, 1e-9)
        scene:expect(1015.125, 0, 24, victim.position, 1e-4)
      end)

      it("shoves a row until a wall stops it", function()
        scene:block(200, -64, 0, 210, 64, 128)
        local door = pusher(-8, -64, 0, 0, 64, 128)
        local far, near = load(90, 0, 24), load(40, 0, 24)
        door.velocity = scene:vector(64 * 3, 0, 0)
        world:step(64)
        scene:expect(138, 0, 0, door.position, 1e-9)
        assert.is_false(near:overlaps() or far:overlaps())
      end)

      it("shoves up a ramp", function()
        scene:triangles({ { 0, -500, -25 }, { 0, 500, -25 }, { 1000, 0, 475 } })
        local door, victim = pusher(-8, -64, -64, 0, 64, 512), load(16, 0, 24)
        for _ = 1, 50 do
          assert.is_true(door:push(scene:vector(4, 0, 0)))
          assert.is_false(victim:overlaps())
        end
        assert.is_true(scene:read(victim.position).z > 100)
      end)

      it(
        "leaves alone the world, its owner, markers, and what it does not stop or is inside already",
        function()
          local door = pusher(-8, -64, 0, 0, 64, 128)
          local wall, owner, ghost = scene:block(50, -64, 0, 60, 64, 128), load(100, 0, 24), load(150, 0, 24)
          local marker, inside = load(200, 0, 24), load(0, 0, 24)
          door.owner, ghost.mask, marker.shape = owner, "water", nil
          assert.is_true(door:push(scene:vector(300, 0, 0)))
          for each, x in pairs({ [owner] = 100, [ghost] = 150, [marker] = 200, [inside] = 0 }) do
            scene:expect(x, 0, 24, each.position, 1e-9)
          end
          assert.equal(carom.vec3(), wall.position)
        end
      )

      it("carries a rider round on a turntable, and turns it", function()
        local turntable = slab(-128, -128, -8, 128, 128, 0)
        local rider = load(100, 0, 24.125, turntable)
        turntable.angular_velocity = world.up_vector * (math.pi / 2)
        world:step(64)
        scene:expect(0, 100, 24.125, rider.position, 1e-6)
        scene:expect(0, 1, 0, rider.rotation * scene:vector(1, 0, 0), 1e-9)
      end)

      it("keeps a rider upright and free on a platform that tilts", function()
        local platform = slab(-128, -128, -8, 128, 128, 0)
        local rider = load(60, 0, 24, platform)
        for _ = 1, 30 do
          assert.is_true(platform:push(carom.vec3(), about(0, 1, 0, -0.02)))
          assert.is_false(rider:overlaps())
        end
        assert.equal(carom.quat.identity, rider.rotation)
        assert.is_true(rider:trace(rider.position, rider.position - scene:vector(0, 0, 1)).hit)
      end)

      it("sweeps a turn: a swinging door shoves, and a wall blocks it", function()
        local door, victim = slab(0, -1, 0, 128, 1, 128), load(60, 60, 24)
        assert.is_true(door:push(carom.vec3(), about(0, 0, 1, math.pi / 2)))
        assert.is_false(victim:overlaps())
        assert.is_true(scene:read(victim.position).x < -15)
        scene:block(-512, -64, 0, 512, -2, 128)
        local before = door.rotation
        assert.equal(victim, select(2, door:push(carom.vec3(), about(0, 0, 1, math.pi / 2))))
        assert.equal(before, door.rotation)
      end)

      it("tells triggers of what it carries through them, but not of a push that fails", function()
        local events, lift = {}, pusher(-64, -64, -8, 64, 64, 0)
        local rider = load(0, 0, 24, lift)
        local function note(_, other)
          events[#events + 1] = other == rider and other.id or nil
        end
        scene:block(-64, -64, 100, 64, 64, 101, { contents = "trigger", enter = note, leave = note })
        scene:block(-64, -64, 500, 64, 64, 510)
        assert.is_false((lift:push(scene:vector(0, 0, 490))))
        world:step()
        assert.same({}, events)
        assert.is_true(lift:push(scene:vector(0, 0, 300)))
        world:step()
        assert.same({ rider.id, rider.id }, events)
      end)

      --- Stirs a crowd at random, and gives the count of pushes that were blocked.
      local function stir()
        scene:block(-900, -900, -16, 900, 900, 0)
        local paddle, crowd, blocked, inside = slab(-120, -4, 0, 120, 4, 64), {}, 0, false
        for i = 0, 15 do
          crowd[i + 1] = load(i % 8 * 45 - 160, i < 8 and 60 or -60, 24.125)
        end
        for _ = 1, 80 do
          local by = scene:vector(world:random(-20, 20), world:random(-20, 20), 0) - paddle.position / 8
          blocked = blocked + (paddle:push(by, about(0, 0, 1, world:random() * 0.2 - 0.05)) and 0 or 1)
          for _, each in ipairs(crowd) do
            inside = inside or each:overlaps()
          end
        end
        assert.is_false(inside)
        return blocked
      end

      it("is never blocked by a crowd in the open", function()
        assert.equal(0, stir())
      end)

      it("never leaves a crowd in a small room inside anything", function()
        for _, side in ipairs({ -190, 180 }) do
          scene:block(side, -200, 0, side + 10, 200, 128)
          scene:block(-200, side, 0, 200, side + 10, 128)
        end
        local blocked = stir()
        assert.is_true(blocked > 0 and blocked < 80)
      end)

      it("passes through a trigger volume, but shoves an item that lies on the floor", function()
        local door, volume = pusher(-8, -64, 0, 0, 64, 128), load(20, 0, 24)
        local item = load(60, 0, 24, scene:block(-512, -64, -8, 512, 64, 0))
        volume.contents, item.contents = "trigger", "trigger"
        assert.is_true(door:push(scene:vector(100, 0, 0)))
        scene:expect(20, 0, 24, volume.position, 0)
        scene:expect(115.125, 0, 24, item.position, 1e-4)
      end)

      it("wakes a sleeper that it shoves", function()
        local door, victim = pusher(-8, -64, 0, 0, 64, 128), load(20, 0, 24)
        victim:sleep()
        door:push(scene:vector(10, 0, 0))
        assert.is_false(victim.sleeping)
      end)

      it("arrives exactly, once, and later if it is held up", function()
        local door, arrivals = pusher(-8, -64, 0, 0, 64, 128), {}
        function door.arrived()
          arrivals[#arrivals + 1] = world.tick
        end
        local goal = scene:vector(100, 0, 0)
        behaviours.move_to(door, goal, 100 * scene.scale)
        world:step(100)
        assert.equal(goal, door.position)
        assert.equal(carom.vec3(), door.velocity)
        scene:block(130, -64, 0, 140, 64, 128)
        local victim = load(115, 0, 24)
        behaviours.move_to(door, scene:vector(200, 0, 0), 100 * scene.scale)
        world:step(10)
        victim:remove()
        world:step(100)
        assert.same({ 64, 174 }, arrivals)
      end)
    end)
  end
end

describe("entity:push", function()
  local world, lift, rider

  before_each(function()
    world = carom.world()
    world:define("thing", { shape = carom.box({ -8, -8, -8 }, { 8, 8, 8 }), contents = "solid" })
    lift = world:spawn("thing")
    rider = world:spawn("thing", { position = { 0, 0, 16 }, ground = lift })
  end)

  it("names a wrong argument", function()
    for message, call in pairs({
      displacement = { lift.push, lift, { 0, 0 / 0, 0 } },
      rotation = { lift.push, lift, { 0, 0, 1 }, 3 },
      position = { behaviours.move_to, lift, nil, 1 },
      speed = { behaviours.move_to, lift, { 0, 0, 1 }, 0 },
    }) do
      assert.matches(message .. " must be", select(2, pcall(call[1], call[2], call[3], call[4])))
    end
  end)

  it("ends although two entities are each other's ground", function()
    lift.ground = rider
    assert.is_true(lift:push({ 0, 0, 5 }))
    assert.equal(carom.vec3(0, 0, 21), rider.position)
  end)

  it("is all or nothing when memory runs out", function()
    local allowed, done = 0, false
    while not done do
      core.fail_allocations(allowed)
      done = pcall(lift.push, lift, { 0, 0, 100 })
      core.fail_allocations()
      assert.equal(carom.vec3(0, 0, 16), rider.position - lift.position)
      allowed = allowed + 1
    end
    assert.is_true(allowed > 2)
  end)
end)
