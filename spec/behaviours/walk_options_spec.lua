-- The fields of `walk` that a game turns on, and the ways out of water and on to ladders.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local course = require("spec.support.scenes.course")

local holds, near, within, SKIN, vec3 = course.holds, course.near, course.within, course.SKIN, carom.vec3

local function press_jump(scene, player)
  player.input.jump = true
  scene.world:step()
  player.input.jump = false
end

local function is_rising(scene, player)
  return scene:read(player.velocity).z > 0
end

local function jump_specs(new)
  it("jumps for `coyote_time` after it has walked off a ledge, and only once", function()
    for late, expected in pairs({ [0] = true, [7] = true, [8] = false }) do
      local scene = new()
      scene:solid(-256, -64, -16, 0, 64, 0)
      local player = scene:player(-20, 0, 0, { coyote_time = 8 / 64 })
      scene:hold(player, 1, 0, 320)
      scene:run(player, 64, function()
        return not player.ground
      end)
      scene.world:step(late)
      press_jump(scene, player)
      assert.equal(expected, is_rising(scene, player))
      local speed = scene:read(player.velocity).z
      press_jump(scene, player)
      assert.near(speed - 12.5, scene:read(player.velocity).z, 1e-9)
    end
  end)

  it("jumps on landing if that was asked for within `jump_buffer`", function()
    for buffer, expected in pairs({ [0.1] = false, [0.2] = true }) do
      local scene = new()
      scene:floor()
      local player = scene:player(0, 0, 9, { jump_buffer = buffer })
      press_jump(scene, player)
      scene.world:step(14)
      assert.equal(expected, is_rising(scene, player))
      scene.world:step(64)
      assert.truthy(player.ground)
    end
  end)

  local function mounts(fields, top, crouch)
    local scene = new()
    scene:floor()
    scene:solid(16, -64, 0, 512, 64, top)
    local player = scene:player(0, 0, 0, fields)
    scene:hold(player, 1, 0)
    press_jump(scene, player)
    player.input.crouch = crouch
    scene:run(player, 48)
    player.input.crouch = false
    local feet = scene:run(player, 16)
    holds(not player.crouching)
    return feet.z > top - 1
  end

  it("reaches a step higher with `air_step`", function()
    assert.same(
      { false, true, false },
      { mounts({}, 63), mounts({ air_step = true }, 63), mounts({ air_step = true }, 64) }
    )
  end)

  it("reaches higher by crouching with `crouch_lifts_feet`", function()
    local lifts =
      { mounts({ crouch_lifts_feet = true }, 60, true), mounts({ crouch_lifts_feet = true }, 80, true) }
    assert.same({ false, true, false }, { mounts({}, 60, true), lifts[1], lifts[2] })
  end)
end

local function ground_specs(new)
  it("follows a ledge into its corner with `ledge_guard`, but can jump off", function()
    local scene = new()
    scene:solid(-256, -256, -64, 0, 100, 0)
    local player = scene:player(-40, 0, 0, { ledge_guard = true })
    scene:hold(player, 0.8, 0.6)
    local feet = scene:run(player, 96, function()
      holds(player.ground)
    end)
    within(0, 15, feet.x)
    within(100, 115, feet.y)
    press_jump(scene, player)
    within(-1000, -100, scene:run(player, 96).z)
  end)

  it("goes down stairs with `ledge_guard`", function()
    local scene = new()
    scene:floor()
    for i = 1, 3 do
      scene:solid(-256, -64, 0, 128 - 32 * i, 64, 16 * i)
    end
    local player = scene:player(0, 0, 48, { ledge_guard = true })
    scene:hold(player, 1, 0, 320)
    near({ 160, 0, 0 }, scene:run(player, 32), SKIN + 1e-6)
  end)

  it("pushes a crate by `push_force` against its friction, and no faster than it walks", function()
    for mass, expected in pairs({ [5] = 160, [40] = 0 }) do
      local scene = new()
      scene:floor()
      scene.world:define(
        "crate",
        { shape = scene:box(0, -32, 0, 64, 32, 48), contents = "body", update = behaviours.bounce }
      )
      local crate = scene.world:spawn("crate", { position = scene:vector(20, 0, SKIN), mass = mass })
      local player = scene:player(0, 0, 0, { push_force = 10000 * scene.scale })
      scene:hold(player, 0.5, 0)
      scene:run(player, 64)
      local before = scene:read(crate.position).x
      local feet = scene:run(player, 64)
      within(0.95 * expected, expected, scene:read(crate.position).x - before)
      within(15, 19, scene:read(crate.position).x - feet.x)
    end
  end)

  it("walks and jumps on a ceiling with `gravity_direction`, and takes its stairs", function()
    local scene = new()
    scene:solid(-512, -512, 200, 512, 512, 216)
    scene:solid(100, -512, 184, 512, 512, 200)
    local player = scene:player(0, 0, 100, { gravity_direction = scene.world.up_vector })
    scene:run(player, 32)
    scene:expect(0, 0, -1, player.ground_normal * scene.scale, 1e-9)
    scene:hold(player, 1, 0, 320)
    near({ 160, 0, 128 - SKIN }, scene:run(player, 32), 1e-6)
    press_jump(scene, player)
    assert.near(-257.5, scene:read(player.velocity).z, 1e-9)
  end)

  it("has items and balls fall its way too", function()
    local scene = new()
    local ceiling, up = scene:solid(-512, -512, 200, 512, 512, 216), scene.world.up_vector
    local item = scene:player(0, 0, 0, { gravity_direction = up, update = false })
    local ball = scene:player(100, 0, 0, { gravity_direction = up, update = behaviours.bounce })
    assert.is_true(behaviours.drop_to_floor(item))
    scene:run(ball, 192)
    assert.is_true(item.ground == ceiling and ball.ground == ceiling and ball.sleeping)
  end)

  it("goes right round a sphere without leaving it", function()
    local scene = new()
    scene.world:add(carom.sphere(256 * scene.scale))
    local player, axis, lowest = scene:player(0, 0, 257), scene:vector(0, 1, 0):normalized(), 0
    player.update = function(self, dt)
      local outward = self.position:normalized()
      self.gravity_direction, self.input.move = -outward, axis:cross(outward)
      self:turn_to(
        carom.quat.from_axis_angle(axis, carom.math.atan2(outward.x, outward:dot(self.world.up_vector)))
      )
      behaviours.walk(self, dt)
    end
    local leftmost = 0
    scene:run(player, 8)
    local feet = scene:run(player, 400, function(at)
      holds(player.ground)
      lowest, leftmost = math.min(lowest, at.z), math.min(leftmost, at.x)
      return leftmost < -256 and at.x > 0
    end)
    assert.is_true(lowest < -256 and feet.x > 0 and feet.z > 240)
  end)
end

local function water_and_ladder_specs(new)
  for _, degrees in ipairs({ 50, 60, 80 }) do
    it(("gets out of the water over a bank of %d degrees"):format(degrees), function()
      local scene, run = new(), 136 / math.tan(math.rad(degrees))
      scene:floor()
      scene:block(-512, -512, 0, run, 512, 128, { contents = "water" })
      scene:profile({ 0, 0, 1024, 0, 1024, 136, run, 136 })
      local player = scene:player(-100, 0, 86)
      scene:hold(player, 1, 0)
      player.input.jump = true
      within(run + 16, 1024, scene:run(player, 160).x)
    end)
  end

  for _, contents in ipairs({ "ladder", "solid" }) do
    it(("takes hold of a %s ladder from the roof, and climbs all the way down"):format(contents), function()
      local scene = new()
      scene:floor()
      scene:solid(0, -256, 0, 256, 256, 400)
      scene:block(-2, -16, 0, 0, 16, 400, { contents = carom.mask(contents, "ladder") })
      local player = scene:player(40, 0, 400)
      player.input.move = scene:vector(-0.4, 0, -0.4) / scene.scale
      local feet = scene:run(player, 480, function(at)
        holds(at.z > 380 or at.z < 1 or player.on_ladder)
        return at.z < 1
      end)
      near({ -16, 0, 0 }, feet, 2)
    end)
  end
end

course.each(function(kind, name)
  describe("walk, " .. name, function()
    for _, specs in ipairs({ jump_specs, ground_specs, water_and_ladder_specs }) do
      specs(function()
        return course.new(kind)
      end)
    end
  end)
end)

describe("walk", function()
  local KIND = { shape = "box", solids = "brushes", up = "z", meter = 32 }

  it("names the surface that it stands on", function()
    local scene = course.new(KIND)
    scene:floor()
    local player = scene:player(0, 0, 0)
    scene.world:step()
    assert.equal("stone", player.ground_surface)
    press_jump(scene, player)
    assert.is_nil(player.ground_surface)
  end)

  it("moves an entity that was made from another's fields, and not that other", function()
    local scene, fields = course.new(KIND), {}
    scene:floor()
    local old = scene:player(0, 0, 0)
    scene.world:step(5)
    for key, value in pairs(old) do
      fields[key] = value
    end
    fields.input = { move = { 1, 0, 0 } }
    local new = scene:player(0, 500, 0, fields)
    scene.world:step(30)
    assert.equal(0, old.position.x)
    assert.is_true(new.position.x > 50)
  end)

  it("works for entities whose fields have the names of methods", function()
    for name, update in pairs({ walk = behaviours.walk, bounce = behaviours.bounce, drive = behaviours.drive }) do
      local scene, fields = course.new(KIND), { update = update }
      for method in pairs(carom.entity) do
        fields[method] = name
      end
      local floor, player = scene:floor(), scene:player(0, 0, 20, fields)
      scene.world:step(128)
      assert.equal(floor, player.ground)
    end
  end)
end)

describe("a copy of a behaviour", function()
  for name, most in pairs({ walk = 350, arena_walk = 350, bounce = 200, drive = 200 }) do
    it(("%s.lua needs only carom, is short, and moves as the shipped one does"):format(name), function()
      local file = assert(io.open("lua/carom/behaviours/" .. name .. ".lua"))
      local source, required, paths = file:read("*a"), {}, {}
      file:close()
      local environment = setmetatable({
        require = function(module)
          required[#required + 1] = module
          return require(module)
        end,
      }, { __index = _G })
      local copy = assert(load(source, "=copy", "t", environment))()
      assert.same({ "carom" }, required)
      assert.is_true(select(2, source:gsub("\n", "")) <= most)
      for i, update in ipairs({ copy, behaviours[name] }) do
        local scene = course.new({ shape = "capsule", solids = "meshes", up = "z", meter = 32 })
        scene:floor()
        local input = { move = { 1, 0, 0 }, throttle = 1 }
        paths[i] = scene:run(
          scene:player(0, 0, 20, { update = update, input = input, velocity = vec3(100, 0, 0) }),
          64
        )
      end
      assert.equal(paths[1], paths[2])
      assert.is_true(paths[1].x > 20)
    end)
  end
end)
