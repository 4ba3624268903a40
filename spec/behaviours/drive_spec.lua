local behaviours = require("carom.behaviours")
local carom = require("carom")
local course = require("spec.support.scenes.course")

local vec3, holds, within = carom.vec3, course.holds, course.within

-- Scenes are in metres here, and the course's are in 32nds of one.
local M, TOP_SPEED, RIDE = 32, 300 / 3.6, 0.8

local function yaw(scene, angle)
  return carom.quat.from_axis_angle(scene.world.up_vector, angle)
end

local function obb(scene, x, y, z)
  return carom.obb(vec3(), select(2, scene:box(-x * M, -y * M, -z * M, x * M, y * M, z * M):bounds()))
end

local function new_car(scene, x, speed, fields)
  scene.world:define("car", { shape = obb(scene, 2, 0.9, 0.5), contents = "body", update = behaviours.drive })
  fields = fields or {}
  fields.position, fields.velocity = scene:vector(x * M, 0, RIDE * M), scene:vector(speed * M, 0, 0)
  fields.input = fields.input or { throttle = 1 }
  return scene.world:spawn("car", fields)
end

-- Runs for a time, calling `each(position, speed)`, which may give true to stop. Gives the last of those.
local function run(scene, car, seconds, each)
  local position, speed
  for _ = 1, math.ceil(seconds * scene.world.tick_rate) do
    scene.world:step()
    holds(not car:overlaps())
    position, speed = scene:read(car.position) / M, car.velocity:length() / scene.world.meter
    if each and each(position, speed) then
      break
    end
  end
  return position, speed
end

-- Blocks 16 m wide, whose tops run through the points x, z, x, z...
local function road(scene, points)
  for i = 1, #points - 2, 2 do
    local x0, z0, x1, z1 = points[i] * M, points[i + 1] * M, points[i + 2] * M, points[i + 3] * M
    scene:profile({ x0, z0, x1, z1, x1, z1 - M, x0, z0 - M }, -8 * M, 8 * M)
  end
end

local function flat(scene)
  scene:solid(-1000 * M, -1000 * M, -M, 1000 * M, 1000 * M, 0)
end

local function handling_specs(new)
  it("settles at its ride height, and is held on a slope by the brake", function()
    local scene = new()
    road(scene, { -50, -10, 50, 10 })
    local car = new_car(scene, 0, 0, { input = { brake = true } })
    local rest = run(scene, car, 2)
    course.near(rest, run(scene, car, 1), 1e-6)
    within(RIDE, RIDE, rest:dot(vec3(-1, 0, 5):normalized()))
    assert.equal(4, car.wheels_down)
  end)

  it("reaches 300 km/h, brakes to a stop, and reverses", function()
    local scene = new()
    flat(scene)
    local car = new_car(scene, 0, 0)
    within(TOP_SPEED, TOP_SPEED, select(2, run(scene, car, 4.5)))
    car.input = { brake = 1 }
    within(0, 0, select(2, run(scene, car, 2.1)))
    car.input = { throttle = -1 }
    run(scene, car, 2)
    within(-TOP_SPEED / 4, -TOP_SPEED / 4, car.forward_speed / scene.world.meter)
  end)

  it("turns left on its turning circle, and no tighter than its grip allows", function()
    for speed, radius in pairs({ [10] = 5, [60] = 60 * 60 / 45 }) do
      local scene, widest = new(), 0
      flat(scene)
      local car = new_car(scene, 0, speed, { top_speed = speed * scene.world.meter })
      car.input.steer = 1
      run(scene, car, 3.3 * radius / speed, function(position)
        widest = math.max(widest, position.y)
      end)
      within(1.98 * radius, 2.02 * radius, widest)
    end
  end)

  it("glances off a wall, and is stopped by a thin one head on", function()
    local scene = new()
    flat(scene)
    scene:solid(-10 * M, 4 * M, 0, 300 * M, 4.01 * M, 4 * M)
    scene:solid(200 * M, -100 * M, 0, 200.01 * M, 4 * M, 4 * M)
    local car = new_car(scene, 0, TOP_SPEED, { rotation = yaw(scene, 0.2) })
    within(0.95 * TOP_SPEED, TOP_SPEED, select(2, run(scene, car, 1.5)))
    within(197, 198, run(scene, car, 2).x)
  end)

  it("gets back on to its wheels", function()
    local scene = new()
    flat(scene)
    local car =
      new_car(scene, 0, 0, { rotation = carom.quat.from_axis_angle({ 1, 0, 0 }, math.pi), input = {} })
    within(RIDE - 1e-3, RIDE + 1e-3, run(scene, car, 4).z)
    assert.equal(4, car.wheels_down)
  end)
end

local function speed_specs(new)
  it("does not feel the seams of a flat road at 300 km/h", function()
    local scene = new()
    for x = -8, 200, 8 do
      road(scene, { x, 0, x + 8, 0 })
    end
    run(scene, new_car(scene, 0, TOP_SPEED), 2, function(position, speed)
      within(RIDE, RIDE, position.z)
      within(TOP_SPEED, TOP_SPEED, speed)
    end)
  end)

  for _, rate in ipairs({ 20, 60, 144 }) do
    it(("takes bumps, a ramp, a jump and uneven blocks at 300 km/h and %d Hz"):format(rate), function()
      local scene, airborne = new({ tick_rate = rate }), 0
      road(scene, { -8, 0, 20, 0, 21, 0.15, 22, 0, 40, 0, 43, 0.25, 46, 0, 100, 0, 120, 5 })
      for i = 0, 30 do
        road(scene, { 160 + 16 * i, i % 2 * 0.05, 176 + 16 * i, i % 2 * 0.05 })
      end
      local car = new_car(scene, 0, TOP_SPEED)
      local last = run(scene, car, 6, function(position, speed)
        within(0.9 * TOP_SPEED, 1.1 * TOP_SPEED, speed)
        within(0.5, 20, position.z)
        airborne = airborne + (car.ground and 0 or 1 / rate)
      end)
      within(1, 2.5, airborne)
      within(470, 500, last.x)
      within(-1, 1, last.y)
      assert.equal(4, car.wheels_down)
    end)
  end

  it("goes round the inside of a loop", function()
    local scene, top = new(), 0
    road(scene, { -8, 0, 40, 0 })
    local piece = obb(scene, 2, 8, 0.5)
    for i = 0, 47 do
      local turn = carom.quat.from_axis_angle(scene:vector(0, -1, 0), i * math.pi / 32)
      local position = scene:vector(40 * M, 0, 30 * M) + turn * scene:vector(0, 0, -30.5 * M)
      scene.world:add(piece, { position = position, rotation = turn })
    end
    local car = new_car(scene, 0, TOP_SPEED)
    run(scene, car, 2, function(position)
      holds(car.ground)
      top = math.max(top, position.z)
    end)
    within(59, 59.6, top)
  end)
end

course.each(function(kind, name)
  if kind.shape == "box" then
    describe("drive, " .. name:gsub("^a box ", ""), function()
      for _, specs in ipairs({ handling_specs, speed_specs }) do
        specs(function(options)
          return course.new(kind, options)
        end)
      end
    end)
  end
end)

describe("drive", function()
  it("laps the example's track through every checkpoint, in order", function()
    local lines = {}
    local environment = setmetatable({
      print = function(line)
        lines[#lines + 1] = line
      end,
    }, { __index = _G })
    assert(loadfile("lua/examples/race.lua", "t", environment))()
    for number = 1, 4 do
      within(290, 300, tonumber(lines[number]:match("^checkpoint " .. number .. " at .* (%d+) km/h$")))
    end
    within(20, 24, tonumber(lines[5]:match("^lap time (.*) s$")))
  end)

  for message, fields in pairs({
    ["input.steer must be"] = { input = { steer = "left" } },
    ["grip must be"] = { grip = 0 / 0 },
  }) do
    it("says that " .. message, function()
      local world = carom.world()
      world:define("car", { shape = carom.sphere(8), update = behaviours.drive })
      world:spawn("car", fields)
      assert.matches(message, select(2, pcall(world.step, world)))
    end)
  end
end)
