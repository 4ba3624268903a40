-- An arcade car: a body that faces along its x axis and floats on four rays. docs/movement.md lists its fields. Copy
-- this file into your game and change what you like.
--
-- It is no rigid body. The wheels change its velocity, and its rotation follows the road and the steering directly,
-- so no bump can set it tumbling and it always lands on its wheels.
local carom = require("carom")

-- Methods are called through `carom.entity`, since a script may have given an entity a field of the same name.
local check, entity, motion, quat, vec3 = carom.check, carom.entity, carom.motion, carom.quat, carom.vec3
local abs, min, max, setting = math.abs, math.min, math.max, check.setting

local FORWARD = vec3(1, 0, 0)

-- Front left, front right, back left, back right, as shares of the body's half length and half width.
local MOUNTS = { { 0.8, 0.9 }, { 0.8, -0.9 }, { -0.8, 0.9 }, { -0.8, -0.9 } }

-- Cosines from the car's own up. What tilts further than the first is a wall; past the second a wheel has no hold.
local ROAD_COSINE, HOLD_COSINE = 0.7, 0.5

-- Per second: how quickly the body lines up with the road, with the horizon in a jump, and with a wall.
local ROAD_RATE, AIR_RATE, WALL_RATE = 40, 1.5, 20

-- The share of the grip that steering may use, so that the rest ends a skid; and of the top speed in reverse.
local STEERING_GRIP, REVERSE_SHARE = 0.9, 0.25

local function control(value, name, low)
  return value == true and 1.0 or value and max(low, min(1.0, check.number(value, name))) or 0.0
end

local function read_tuning(self)
  local meter, input = self.world.meter, self.input == nil and {} or check.table(self.input, "input")
  return {
    throttle = control(input.throttle, "input.throttle", -1.0),
    steer = control(input.steer, "input.steer", -1.0),
    brake = control(input.brake, "input.brake", 0.0),
    gravity = motion.up(self)
      * -(self.world.gravity * check.number(self.gravity_scale or 1, "gravity_scale")),
    top_speed = setting(self, "top_speed", 300 / 3.6 * meter),
    acceleration = setting(self, "acceleration", 20 * meter),
    braking = setting(self, "braking", 40 * meter),
    coasting = setting(self, "coasting", 2 * meter),
    grip = setting(self, "grip", 50 * meter),
    turn_radius = check.positive(self.turn_radius or (5 * meter), "turn_radius"),
    ride_height = setting(self, "ride_height", 0.3 * meter),
    stiffness = setting(self, "stiffness", 250),
    damping = setting(self, "damping", 25),
    downforce = setting(self, "downforce", 25 * meter),
  }
end

-- A wheel hangs down to twice the ride height. Gives those that meet the road, with the body's height above each.
local function cast_wheels(self, tune, up)
  local world, wheels = self.world, {}
  local mins, maxs = self.shape:bounds(world.up)
  local half, left = (maxs - mins) / 2, world.up_vector:cross(FORWARD)
  local floor, filter = half:dot(world.up_vector), { mask = self.mask, ignore = entity.family(self) }
  filter.ignore[#filter.ignore + 1] = self.owner
  for _, mount in ipairs(MOUNTS) do
    local from = self.position + self.rotation * (mins + half + half * (FORWARD * mount[1] + left * mount[2]))
    local ray = world:trace(from, from - up * (floor + 2 * tune.ride_height), nil, filter)
    if ray.normal:dot(up) >= HOLD_COSINE then
      wheels[#wheels + 1] = { ray = ray, gap = (from - ray.point):dot(up) - floor }
    end
  end
  return wheels
end

-- With all four wheels down it is the plane through them, which turns smoothly from one block on to the next.
local function road_normal(wheels)
  local plane, sum = vec3(), vec3()
  if #wheels == #MOUNTS then
    plane = (wheels[2].ray.point - wheels[3].ray.point):cross(wheels[1].ray.point - wheels[4].ray.point)
  end
  for _, wheel in ipairs(wheels) do
    sum = sum + wheel.ray.normal
  end
  return (plane:length() > 0 and plane or sum):normalized()
end

-- The springs are solved for the end of the tick, so that no stiffness or tick rate can make them blow up.
local function spring_lift(self, tune, wheels, normal, dt)
  local resistance, rising, lift = tune.damping + tune.stiffness * dt, self.velocity:dot(normal), 0.0
  for _, wheel in ipairs(wheels) do
    local spring = (tune.stiffness * (tune.ride_height - wheel.gap) - resistance * rising)
      / (1 + resistance * dt)
    lift = lift + max(spring - tune.gravity:dot(normal), -tune.downforce) / #MOUNTS
  end
  return lift
end

local function toward(value, goal, most)
  return value + max(-most, min(most, goal - value))
end

-- The engine and the brakes work along the road, and the tyres across it.
local function traction(self, tune, velocity, normal, dt)
  local side = normal:cross(self.rotation * FORWARD):normalized()
  local forward, throttle = side:cross(normal), tune.throttle
  local speed = velocity:dot(forward)
  local goal = throttle > 0 and max(tune.top_speed, speed) or min(-tune.top_speed * REVERSE_SHARE, speed)
  local coasting = (throttle == 0 or abs(speed) > tune.top_speed) and tune.coasting or 0
  speed = toward(speed, goal, abs(throttle) * tune.acceleration * dt)
  self.forward_speed = toward(speed, 0, (tune.brake * tune.braking + coasting) * dt)
  local skid = toward(velocity:dot(side), 0, tune.grip * dt)
  return forward * self.forward_speed + side * skid + normal * velocity:dot(normal)
end

-- Moves the body, and gives the last road and the last wall that it scraped. A body that has bottomed out steps over
-- the lip of a block, but only while it is upright: on a bank or in a loop there is no step.
local function travel(self, tune, displacement, up)
  local upright, road, wall = up:dot(self.world.up_vector) >= ROAD_COSINE, nil, nil
  local _, hits = entity.slide(self, displacement, { step_height = upright and tune.ride_height or 0 })
  for _, hit in ipairs(hits) do
    self.velocity = motion.clip(self.velocity, hit.normal)
    if hit.normal:dot(up) >= ROAD_COSINE then
      road = hit
    else
      wall = hit
    end
  end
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
  return quat.from_axis_angle(up, angle)
end

local function tilt(self, up, goal, share)
  local axis = up:cross(goal)
  local angle = carom.math.atan2(axis:length(), up:dot(goal))
  return quat.from_axis_angle(axis:length() > 0 and axis or self.rotation * FORWARD, angle * min(share, 1))
end

---Drives as `self.input` asks.
---@param self carom.Entity
---@param dt number
local function drive(self, dt)
  check.update(self, dt)
  if not self.shape then
    check.fail("drive needs an entity with a shape, and %s has none", tostring(self))
  end
  local tune, up = read_tuning(self), self.rotation * self.world.up_vector
  local wheels, fall = cast_wheels(self, tune, up), tune.gravity * dt
  self.wheels_down = #wheels
  -- A car that lies on its belly with no wheel down keeps its ground, and can still drive off.
  if #wheels > 0 then
    entity.ride(self, wheels[1].ray.entity, road_normal(wheels))
  elseif not self.scraping then
    entity.ride(self, nil)
  end
  local normal, velocity = self.ground_normal, self.velocity + fall
  self.forward_speed = velocity:dot(self.rotation * FORWARD)
  if normal then
    velocity =
      traction(self, tune, velocity + normal * (spring_lift(self, tune, wheels, normal, dt) * dt), normal, dt)
  end
  self.velocity = velocity
  local road, wall = travel(self, tune, (normal and velocity or velocity - fall / 2) * dt, up)
  self.scraping = road ~= nil
  if road and #wheels == 0 then
    entity.ride(self, road.entity, road.normal)
  end
  local level =
    tilt(self, up, self.ground_normal or motion.up(self), (self.ground and ROAD_RATE or AIR_RATE) * dt)
  entity.turn_to(self, level * steering(self, tune, wall, up, dt) * self.rotation)
end

return drive
