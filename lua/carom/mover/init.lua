-- `carom.motion`: the parts that movement behaviours are made of, beside the methods that this folder gives entities.
-- Like a behaviour, these read an entity's fields.
local backend = require("carom.backend")
local check = require("carom.check")
local contents = require("carom.contents")
local entity = require("carom.entity.class")
local gravity = require("carom.mover.gravity")
local shapes = require("carom.shape")
local vec3 = require("carom.vec3")

require("carom.mover.projectile")
require("carom.mover.push")
require("carom.mover.ride")
require("carom.mover.senses")
require("carom.mover.walk")

local Entity, living, read, STILL = entity.methods, entity.living, vec3.read, vec3.zero
local LIQUID = contents.bits.liquid

---@class carom.Motion
local motion = {}

---The direction against the entity's gravity: that of its `gravity_direction`, or else the world's.
---@param self carom.Entity
---@return carom.Vec3
function motion.up(self)
  local world, direction = living(self).world, self.gravity_direction
  return direction and gravity.up(world, direction) or world.up_vector
end

---What is left of a vector that may not go into a surface, or into either of two. Where one would turn it into the
---other, it follows their crease.
---@param vector carom.Vector
---@param normal carom.Vector? Of length 1.
---@param other carom.Vector? A second normal.
---@return carom.Vec3
---@return number load How much of it the surfaces have taken up, each along its normal.
function motion.clip(vector, normal, other)
  local x, y, z = read(vector, "vector")
  local ax, ay, az = read(normal == nil and STILL or normal, "normal")
  local load
  x, y, z, load = backend.clip(x, y, z, ax, ay, az, read(other == nil and STILL or other, "other"))
  return vec3.new(x, y, z), load
end

-- The share of the entity's height that is in a liquid, halfway through the tick. Taken at its start, it would make
-- a floating entity bob higher and higher.
local function immersion(self, up, dt)
  local mins, maxs = Entity.bounds(self)
  local height = (maxs - mins):dot(up * up)
  local top = (mins + maxs + up * height + self.velocity * dt) * 0.5
  local trace = self.world:trace(top, top - up * height, nil, LIQUID)
  if trace.start_solid then
    return 1
  elseif not trace.hit or height == 0 then
    return 0
  end
  return math.max(1 - (top - trace.point):dot(up) / height, 0)
end

local function tuning(self, name)
  return check.between(self[name] or 0, name, 0, 1e9)
end

local function with_forces(self, fall, dt)
  local up, drag = motion.up(self), tuning(self, "drag")
  if self.buoyancy or self.liquid_drag then
    local share = immersion(self, up, dt)
    fall = fall * (1 - share * tuning(self, "buoyancy"))
    drag = drag + share * tuning(self, "liquid_drag")
  end
  local acceleration = up * -fall - self.velocity * drag
  if self.force then
    acceleration = acceleration + vec3.from(self.force, "force") / check.positive(self.mass or 1, "mass")
  end
  -- The mean over the tick of an exponential decay, as a ratio that no drag can make overshoot.
  local decay = drag * dt
  return acceleration * ((1 + decay / 2) / (1 + decay + decay * decay / 2))
end

-- Most entities have plain gravity, and the same as the one before.
local last_up, last_fall, last_gravity

---The mean acceleration over a tick, from gravity and the fields `force`, `mass`, `drag`, `buoyancy` and `liquid_drag`.
---@param self carom.Entity
---@param gravity_scale number
---@param dt number
---@return carom.Vec3
function motion.acceleration(self, gravity_scale, dt)
  local world = living(self).world
  if
    type(gravity_scale) ~= "number"
    or type(dt) ~= "number"
    or (gravity_scale - gravity_scale) + (dt - dt) ~= 0
  then
    check.number(gravity_scale, "gravity_scale")
    check.number(dt, "dt")
  end
  local fall = world.gravity * gravity_scale
  if self.force or self.drag or self.buoyancy or self.liquid_drag or self.gravity_direction then
    return (with_forces(self, fall, dt))
  elseif fall == 0 then
    return STILL
  elseif fall ~= last_fall or world.up ~= last_up then
    last_up, last_fall, last_gravity = world.up, fall, -(world.up_vector * fall)
  end
  return last_gravity
end

---Stops the entity. It also sleeps, unless it has a `force`: nothing would wake it when that changes.
---@param self carom.Entity
function motion.rest(self)
  living(self)
  self.velocity = STILL
  if not self.force or vec3.from(self.force, "force") == STILL then
    Entity.sleep(self)
  end
end

-- Shares of a character's height.
local ANKLES, WAIST, EYES = 0.02, 0.5, 0.85

local function liquid_at(self, up, share)
  local foot, head = Entity.extent(self, up)
  return (self.world:contents(self.position + up * (foot + (head - foot) * share), nil, LIQUID))
end

---How deep the entity is in a liquid.
---@param self carom.Entity
---@return integer level 0 dry, 1 to the ankles, 2 to the waist, 3 over the eyes.
---@return integer contents
function motion.water_level(self)
  local up = motion.up(self)
  local liquid = liquid_at(self, up, WAIST)
  if liquid ~= 0 then
    return liquid_at(self, up, EYES) ~= 0 and 3 or 2, liquid
  end
  liquid = liquid_at(self, up, ANKLES)
  return liquid ~= 0 and 1 or 0, liquid
end

-- Quake's player crouches from 56 units to 40.
local CROUCHED_SHARE = 40 / 56

local crouched_shapes = { y = setmetatable({}, { __mode = "k" }), z = setmetatable({}, { __mode = "k" }) }

-- Only a box and a capsule have one.
local function crouched(shape, world)
  local known = crouched_shapes[world.up]
  if known[shape] == nil then
    local mins, maxs = shape:bounds(world.up)
    local height = (maxs - mins):dot(world.up_vector)
    local lowering = height - height * CROUCHED_SHARE
    known[shape] = shape.kind == "box" and shapes.box(mins, maxs - world.up_vector * lowering)
      or shape.kind == "capsule"
        and shapes.capsule(shape.radius, math.max(shape.height - lowering, 2 * shape.radius))
  end
  return known[shape]
end

local function change_posture(self, shape)
  local up = motion.up(self)
  return self.crouch_lifts_feet and not self.ground and Entity.reshape(self, shape, up)
    or Entity.reshape(self, shape, -up)
end

---Crouches, or stands up if there is room. It reads `crouch_shape` and `crouch_lifts_feet`, and sets `shape`,
---`crouching` and `stand_shape`.
---@param self carom.Entity
---@param down boolean
function motion.crouch(self, down)
  local standing = living(self).shape
  if self.crouching then
    if not check.boolean(down, "down") and change_posture(self, self.stand_shape) then
      self.crouching, self.stand_shape = false, nil
    end
    return
  end
  self.crouching = false
  if check.boolean(down, "down") then
    local low = shapes.read_convex(self.crouch_shape, "crouch_shape")
      or standing and crouched(standing, self.world)
    if not low or change_posture(self, low) then
      self.crouching, self.stand_shape = true, standing
    end
  end
end

return motion
