local behaviours = require("carom.behaviours")
local carom = require("carom")
local course = require("spec.support.scenes.course")
local slide_scenes = require("spec.support.scenes.slide_scenes")

local holds, near, within, SKIN = course.holds, course.near, course.within, course.SKIN

local function travel(scene, x, y)
  local normals
  local player = scene:player(x, y, 0, {
    touch = function(_, _, trace)
      normals[#normals + 1] = scene:read(trace.normal) * scene.scale
    end,
  })
  scene:hold(player, 1, 0, 320)
  return function(direction)
    normals = {}
    scene:hold(player, direction, 0)
    scene.world:step()
    normals[#normals + 1] = scene:read(player.ground_normal) * scene.scale
    holds(player.ground)
    return scene:feet(player.position), normals
  end
end

local function walk_to(scene, x, speed)
  local player = scene:player(0, 0, 0)
  scene:hold(player, speed / 320, 0, speed)
  return scene:run(player, math.ceil(x / speed * 64), function()
    holds(player.ground)
  end)
end

local function staircase(scene, first_riser)
  scene:floor()
  for i = 0, 3 do
    scene:solid(64 + 32 * i, -256, 0, 512, 256, i == 0 and first_riser or 18 * i + 18)
  end
end

local function ramp(scene)
  scene:floor()
  scene:profile({ 0, 0, 1024, 0, 1024, 128, 256, 128 })
end

-- The height of the feet over that ramp. A capsule touches the slope beside its lowest point, and rolls over
-- the crest.
local function ramp_height(scene, x)
  if not scene.round then
    return math.max(0, math.min(128, (x + 15) / 2))
  elseif x > 256 - 15 / math.sqrt(5) then
    return 113 + math.sqrt(225 - math.max(256 - x, 0) ^ 2)
  end
  return math.max(0, x / 2 + 15 * (math.sqrt(1.25) - 1))
end

-- A lift whose top is at zero, and its rider, made in either order.
local function lift_and_rider(scene, rider_first)
  local player = rider_first and scene:player(0, 0, 0)
  local shape = scene:solid(-64, -64, -8, 64, 64, 0)
  scene.world:define("lift", { shape = shape.shape, contents = "solid", update = behaviours.push })
  shape:remove()
  return scene.world:spawn("lift"), player or scene:player(0, 0, 0)
end

local function ride(scene, lift, player, cycles)
  local highest = 0
  for _ = 1, cycles do
    for _, leg in ipairs({ { speed = 200, ticks = 64 }, { speed = -400, ticks = 32 } }) do
      lift.velocity = scene:vector(0, 0, leg.speed)
      scene:run(player, leg.ticks, function(feet)
        local top = scene:read(lift.position).z
        highest = math.max(highest, top)
        within(0, SKIN, feet.z - top)
        holds(player.ground == lift)
      end)
    end
  end
  return highest
end

course.each(function(kind, name)
  describe("walk, " .. name, function()
    local scene
    before_each(function()
      scene = course.new(kind)
    end)

    slide_scenes(it, kind, travel)

    it("rests at the foot of a slope that is too steep", function()
      scene:floor()
      scene:profile({ 0, 0, 128, 0, 128, 256 })
      local player = scene:player(-64, 0, 0)
      scene:hold(player, 1, 0, 320)
      local touching = scene.round and -15 * (math.sqrt(5) - 1) / 2 or -15
      local rest = scene:run(player, 32)
      within(touching - SKIN * math.sqrt(1.25), touching, rest.x)
      within(0, SKIN, rest.z)
      scene:run(player, 224, function(feet)
        near(rest, feet, 1e-6)
        holds(player.ground)
      end)
    end)

    for _, speed in ipairs({ 320, 10 }) do
      it(("climbs risers of just the step height at %d"):format(speed), function()
        staircase(scene, 18)
        local feet = walk_to(scene, 200, speed)
        within(72, 72 + SKIN, feet.z)
        within(199.5, 200, feet.x)
      end)

      it(("stops at a higher riser at %d"):format(speed), function()
        staircase(scene, 18.5)
        local feet = walk_to(scene, 60, speed)
        within(49 - SKIN, 49, feet.x)
        within(0, SKIN, feet.z)
      end)

      it(("steps through a doorway with a sill at %d"):format(speed), function()
        scene:floor()
        scene:solid(64, -256, 0, 512, 256, 8)
        scene:solid(64, -256, 66, 512, 256, 128)
        near({ 90, 0, 8 }, walk_to(scene, 90, speed), 2 * SKIN)
      end)

      it(("steps up under a ceiling only if it fits at %d"):format(speed), function()
        scene:floor()
        scene:solid(64, -256, 0, 512, 256, 8)
        local ceiling = scene:solid(-64, -256, 66, 512, 256, 80)
        near({ 90, 0, 8 }, walk_to(scene, 90, speed), 2 * SKIN)
        scene.world:find("player")[1]:remove()
        ceiling.position = scene:vector(0, 0, -3)
        local feet = walk_to(scene, 90, speed)
        -- A capsule's round foot rolls part of the way up the edge before its head meets the ceiling.
        within(49 - SKIN, scene.round and 64 - math.sqrt(29) or 49, feet.x)
      end)
    end

    for _, degrees in ipairs({ 0, 30, 60 }) do
      it(("keeps its pace and its footing over a ramp at %d degrees"):format(degrees), function()
        ramp(scene)
        local x, y = carom.math.cos(math.rad(degrees)), carom.math.sin(math.rad(degrees))
        local player, last = scene:player(-64, 0, 0), carom.vec3(-64, 0, 0)
        for _, sign in ipairs({ 1, -1 }) do
          scene:hold(player, sign * x, sign * y, 320)
          scene:run(player, 1000, function(feet)
            within(4, 5, carom.vec3(feet.x - last.x, feet.y - last.y, 0):length())
            within(0, SKIN * math.sqrt(1.25), feet.z - ramp_height(scene, feet.x))
            holds(player.ground)
            last = feet
            return sign * (feet.x - 118) >= 182
          end)
        end
        within(-69, -64, last.x)
      end)
    end

    it("stands still on a slope", function()
      ramp(scene)
      local player = scene:player(100, 0, ramp_height(scene, 100))
      scene.world:step(3840)
      near({ 100, 0, ramp_height(scene, 100) }, scene:feet(player.position), 1e-6)
      assert.equal(carom.vec3(), player.velocity)
    end)

    it("stays where it stopped on a slope", function()
      ramp(scene)
      local player = scene:player(-64, 0, 0)
      scene:hold(player, 1, 0, 320)
      scene:run(player, 33)
      scene:hold(player, 0, 0)
      local rest = scene:run(player, 64)
      near(rest, scene:run(player, 256), 1e-6)
      assert.equal(carom.vec3(), player.velocity)
    end)

    for _, rider_first in ipairs({ false, true }) do
      local order = rider_first and "after" or "before"
      it(("rides a lift that was made %s it"):format(order), function()
        local lift, player = lift_and_rider(scene, rider_first)
        within(200, 200, ride(scene, lift, player, 20))
      end)

      it(("blocks a lift that was made %s it under a ceiling"):format(order), function()
        local lift, player = lift_and_rider(scene, rider_first)
        scene:solid(-64, -64, 128, 64, 64, 144)
        function lift:blocked(other)
          self.blocker = other
        end
        within(68, 72, ride(scene, lift, player, 1))
        assert.equal(player, lift.blocker)
      end)
    end

    it("comes down on the same spot of a moving platform", function()
      local lift, player = lift_and_rider(scene)
      scene:run(player, 1)
      lift.velocity, player.input.jump = scene:vector(200, 0, 0), true
      scene:run(player, 1)
      player.input.jump = false
      local feet = scene:run(player, 64)
      assert.equal(lift, player.ground)
      -- The platform moves first in a tick, so it lends a tick's travel at take-off and takes it at landing.
      within(-200 / 64, 200 / 64, feet.x - scene:read(lift.position).x)
    end)

    it("creeps far from the origin, and on a huge floor", function()
      local far = course.new(kind, { shift = 1048576 })
      far:floor()
      near({ 3, 0, 0 }, walk_to(far, 3, 3), 0.001)
      scene:solid(-1e6, -1e6, -16, 1e6, 1e6, 0)
      near({ 3, 0, 0 }, walk_to(scene, 3, 3), 0.001)
    end)
  end)
end)
