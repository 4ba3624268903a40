-- A car laps a closed track of placed blocks, through its checkpoints. Run it with `luajit lua/examples/race.lua`.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local vec3 = carom.vec3
local world = carom.world({ meter = 1 })

-- The kit. Each block is 30 m long and starts at its own origin; placed copies share their geometry.
local road = carom.obb({ 15, 0, -0.5 }, { 18, 12, 0.5 })
local ramp =
  carom.hull({ { 0, -12, 0 }, { 0, 12, 0 }, { 30, -12, 0 }, { 30, 12, 0 }, { 30, -12, 3 }, { 30, 12, 3 } })
local gate = carom.obb({ 0, 0, 10 }, { 0.1, 12, 10 })

world:define("checkpoint", {
  shape = gate,
  contents = "trigger",
  enter = function(self, car)
    if car.next_checkpoint == self.number then
      car.next_checkpoint = self.number + 1
      print(("checkpoint %d at %.2f s, %.0f km/h"):format(self.number, world.time, car.forward_speed * 3.6))
    end
  end,
})

-- Two straights, each with a jump, and two half circles.
local line, position, heading = {}, vec3(), 0
for i = 0, 55 do
  local place = { position = position, rotation = carom.quat.from_axis_angle(world.up_vector, heading) }
  world:add(road, place)
  if i % 28 == 4 then
    world:add(ramp, place)
  elseif i % 14 == 0 then
    world:spawn("checkpoint", place).number = i == 0 and 4 or math.floor(i / 14)
  end
  position = position + place.rotation * vec3(30, 0, 0)
  heading = heading + (i % 28 >= 12 and math.pi / 16 or 0)
  line[#line + 1] = position
end

world:define("car", {
  shape = carom.obb({ 0, 0, 0 }, { 2, 0.9, 0.5 }),
  contents = "body",
  waypoint = 1,
  next_checkpoint = 1,
  update = function(self, dt)
    local ahead = self.rotation:inverse() * (line[self.waypoint] - self.position)
    if ahead.x < 30 then
      self.waypoint = self.waypoint % #line + 1
    end
    self.input = { throttle = 1, steer = 8 * ahead.y / ahead.x }
    behaviours.drive(self, dt)
  end,
})

local car = world:spawn("car", { position = { 5, 0, 1 } })
while car.next_checkpoint <= 4 do
  assert(world.time < 60, "the car has left the track")
  world:step()
end
print(("lap time %.2f s"):format(world.time))
