-- A car drives over hills, and its turret fires at a balloon whenever it is loaded.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local COLUMNS, ROWS, SPACING = 129, 33, 2
local RELOAD_TICKS, RANGE = 60, 300

-- Ridges ten metres high lie across the way.
local heights = {}
for _ = 1, ROWS do
  for column = 0, COLUMNS - 1 do
    heights[#heights + 1] = 5 - 5 * carom.math.cos(column / 8)
  end
end

local world = carom.world({ meter = 1 })
world:add(carom.heightfield(heights, COLUMNS, SPACING, { surfaces = "grass" }))
world:define({
  car = {
    shape = carom.obb({ 0, 0, 0 }, { 2, 0.9, 0.5 }),
    contents = "body",
    top_speed = 15,
    update = behaviours.drive,
  },
  turret = { shape = carom.obb({ 0.5, 0, 0 }, { 1, 0.3, 0.3 }), contents = "body" },
  balloon = { shape = carom.sphere(1), contents = "body", hits = 0 },
})

local balloon = world:spawn("balloon", { position = { 150, 50, 14 } })
local car = world:spawn("car", { position = { 4, 32, 1.2 }, input = { throttle = 1 } })
local turret = world:spawn("turret")
turret:attach(car, { 0, 0, 1 })

-- The shot leaves along the barrel, and passes through the car that bears it.
local function fire()
  local far = turret.position + turret.rotation * carom.vec3(RANGE, 0, 0)
  local trace = world:trace(turret.position, far, nil, { ignore = turret:family() })
  if trace.entity == balloon then
    balloon.hits = balloon.hits + 1
  end
  return trace.entity == balloon and "the balloon" or trace.surface or "nothing"
end

while car.position.x < 200 and world.time < 30 do
  world:step()
  turret.rotation = carom.quat.look_at(balloon.position - turret.position)
  if world.tick % RELOAD_TICKS == 0 then
    print(("from x = %.1f, z = %.1f the shot hits %s"):format(car.position.x, car.position.z, fire()))
  end
end
print(("%d hits in %.1f s"):format(balloon.hits, world.time))
