-- An arcade car: a body that faces along its x axis and floats on four rays. docs/movement.md lists its fields.
--
-- It is no rigid body. The wheels change its velocity, and its rotation follows the road and the steering
-- directly, so no bump can set it tumbling and it always lands on its wheels.
local carom = require("carom")
local check = require("carom.check")
local check_update = require("carom.behaviours.check_update")
local tuning = require("carom.behaviours.drive.tuning")
local wheels = require("carom.behaviours.drive.wheels")

local abs, min, max, turn_about = math.abs, math.min, math.max, carom.quat.from_axis_angle
local FORWARD = carom.vec3(1, 0, 0)

-- A cosine. What tilts further from the car's own up is a wall.
local ROAD_COSINE = 0.7

-- Per second: how quickly the body lines up with the road, with the horizon in a jump, and with a wall.
local ROAD_RATE, AIR_RATE, WALL_RATE = 40, 1.5, 20

-- The share of the grip that steering may use. The rest ends a skid.
local STEERING_GRIP = 0.9

local REVERSE_SHARE = 0.25

local function toward(value, goal, most)
  return value + max(-most, min(most, goal - value))
end

local function next_speed(tune, speed, dt)
  local throttle = tune.throttle
  local goal = throttle > 0 and max(tune.top_speed, speed) or min(-tune.top_speed * REVERSE_SHARE, speed)
  local coasting = (throttle == 0 or abs(speed) > tune.top_speed) and tune.coasting or 0
  speed = toward(speed, goal, abs(throttle) * tune.acceleration * dt)
  return (toward(speed, 0, (tune.brake * tune.braking + coasting) * dt))
end

-- The engine and the brakes work along the road, and the tyres across it.
local function traction(self, tune, velocity, normal, dt)
  local side = normal:cross(self.rotation * FORWARD):normalized()
  local forward = side:cross(normal)
  self.forward_speed = next_speed(tune, velocity:dot(forward), dt)
  return forward * self.forward_speed
    + side * toward(velocity:dot(side), 0, tune.grip * dt)
    + normal * velocity:dot(normal)
end

-- Moves the body, and gives the last road and the last wall that it scraped.
local function travel(self, tune, displacement, up)
  -- A body that has bottomed out must not catch on the lip of a block. A step is along the world's up, so on
  -- a bank or in a loop there is none.
  local upright = up:dot(self.world.up_vector) >= ROAD_COSINE
  local _, hits = self:slide(displacement, { step_height = upright and tune.ride_height or 0 })
  local velocity, road, wall = self.velocity, nil, nil
  for _, hit in ipairs(hits) do
    velocity = velocity - hit.normal * min(velocity:dot(hit.normal), 0)
    if hit.normal:dot(up) >= ROAD_COSINE then
      road = hit
    else
      wall = hit
    end
  end
  self.velocity = velocity
  return road, wall
end

local function steering(self, tune, wall, up, dt)
  local speed, forward = self.forward_speed, self.rotation * FORWARD
  local rate = self.ground and min(abs(speed) / tune.turn_radius, STEERING_GRIP * tune.grip / abs(speed)) or 0
  local angle = speed == 0 and 0 or tune.steer * (speed > 0 and rate or -rate) * dt
  -- After a glancing blow the car runs along the wall, and does not grind to a halt on it.
  local into = wall and speed > 0 and -wall.normal:dot(forward) or 0
  if into > 0 and into < ROAD_COSINE then
    angle = angle + into * forward:cross(wall.normal):dot(up) * min(WALL_RATE * dt, 1)
  end
  return (turn_about(up, angle))
end

local function tilt(self, up, goal, share)
  local axis = up:cross(goal)
  local angle = carom.math.atan2(axis:length(), up:dot(goal))
  return (turn_about(axis:length() > 0 and axis or self.rotation * FORWARD, angle * min(share, 1)))
end

-- Turning is not swept, so it may sink a corner into something. The car is then eased out, or stays as it was.
local function turn_to(self, rotation)
  local filter = { mask = self.mask, ignore = { self, self.owner }, rotation = rotation }
  local free = self.world:depenetrate(self.position, self.shape, filter)
  local mins, maxs = self.shape:bounds(self.world.up)
  if free and free:distance(self.position) <= min((maxs - mins):unpack()) / 2 then
    self.position, self.rotation = free, rotation
  end
end

---Drives as `self.input` asks.
---@param self carom.Entity
---@param dt number
local function drive(self, dt)
  check_update(self, dt)
  if not self.shape then
    check.fail("drive needs an entity with a shape, and %s has none", tostring(self))
  end
  local world, tune = self.world, tuning(self)
  local up, fall = self.rotation * world.up_vector, world.up_vector * (-tune.gravity * dt)
  local ground, normal, lift = wheels(self, tune, up, dt)
  local velocity = self.velocity + fall
  if ground then
    velocity = velocity + normal * (lift * dt)
  elseif self.scraping then
    ground, normal = self.ground, self.ground_normal
  end
  self.forward_speed = velocity:dot(self.rotation * FORWARD)
  self.velocity = ground and traction(self, tune, velocity, normal, dt) or velocity
  local road, wall = travel(self, tune, (ground and self.velocity or velocity - fall / 2) * dt, up)
  -- A car that lies on its belly with no wheel down can still drive off.
  self.scraping = road ~= nil
  if road and self.wheels_down == 0 then
    ground, normal = road.entity, road.normal
  end
  self.ground, self.ground_normal = ground, normal
  local level = tilt(self, up, normal or world.up_vector, (ground and ROAD_RATE or AIR_RATE) * dt)
  turn_to(self, level * steering(self, tune, wall, up, dt) * self.rotation)
end

return drive
