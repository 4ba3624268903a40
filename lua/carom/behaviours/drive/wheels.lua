-- The suspension: a ray from inside each corner of the body, and a spring on each ray that meets the road.
local carom = require("carom")

local vec3 = carom.vec3

-- Front left, front right, back left, back right, as shares of the body's half length and half width.
local MOUNTS = { { 0.8, 0.9 }, { 0.8, -0.9 }, { -0.8, 0.9 }, { -0.8, -0.9 } }

-- A cosine. A wheel gets no hold on what tilts further from the car's own up.
local HOLD_COSINE = 0.5

-- A wheel hangs down to twice the ride height. Gives the hits, with the body's height above each.
local function cast(self, tune, up)
  local world = self.world
  local mins, maxs = self.shape:bounds(world.up)
  local half, left = (maxs - mins) / 2, world.up_vector:cross(vec3(1, 0, 0))
  local floor, filter = half:dot(world.up_vector), { mask = self.mask, ignore = { self, self.owner } }
  local contacts = {}
  for _, mount in ipairs(MOUNTS) do
    local from = self.position
      + self.rotation * (mins + half + half * (vec3(mount[1], 0, 0) + left * mount[2]))
    local ray = world:trace(from, from - up * (floor + 2 * tune.ride_height), nil, filter)
    if ray.normal:dot(up) >= HOLD_COSINE then
      contacts[#contacts + 1] = { ray = ray, gap = (from - ray.point):dot(up) - floor }
    end
  end
  return contacts
end

-- With all four down it is the plane through them, which turns smoothly from one block on to the next.
local function road_normal(contacts)
  if #contacts == #MOUNTS then
    local one, other =
      contacts[1].ray.point - contacts[4].ray.point, contacts[2].ray.point - contacts[3].ray.point
    if other:cross(one):length() > 0 then
      return (other:cross(one):normalized())
    end
  end
  local sum = vec3()
  for _, contact in ipairs(contacts) do
    sum = sum + contact.ray.normal
  end
  return (sum:normalized())
end

---Sets the car's `wheels_down`.
---@param self carom.Entity
---@param tune carom.Tuning
---@param up carom.Vec3 The car's own.
---@param dt number
---@return carom.Entity? ground
---@return carom.Vec3? normal
---@return number? lift The acceleration along the normal.
return function(self, tune, up, dt)
  local contacts = cast(self, tune, up)
  self.wheels_down = #contacts
  if #contacts == 0 then
    return nil
  end
  local normal, lift = road_normal(contacts), 0.0
  local rising, weight = self.velocity:dot(normal), tune.gravity * normal:dot(self.world.up_vector)
  -- The springs are solved for the end of the tick, so that no stiffness or tick rate can make them blow up.
  local resistance = tune.damping + tune.stiffness * dt
  for _, contact in ipairs(contacts) do
    local spring = (tune.stiffness * (tune.ride_height - contact.gap) - resistance * rising)
      / (1 + resistance * dt)
    lift = lift + math.max(weight + spring, -tune.downforce) / #MOUNTS
  end
  return contacts[1].ray.entity, normal, lift
end
