-- Where a client shows its entities. Puppets follow their tracks. Predicted entities are where the world has them,
-- plus what is left of their corrections, which fade.
local carom = require("carom")
local track = require("carom.net.track")

local attached_to, interpolated, STILL = carom.entity.attached_to, carom.entity.interpolated, carom.vec3()

---@class carom.net.Scene
---@field kept integer How many samples a track keeps.
---@field longest integer As for `track.around`.
---@field world carom.World
---@field fading number The share of a correction that is left after a tick.
---@field actors table<carom.Entity, table>
---@field moving table[]
---@field watched table[]
local Scene = {}
Scene.__index = Scene

-- In seconds: a correction fades to about a third in this time.
local FADE_TIME = 0.1

-- In metres: a larger correction is a teleport, and is shown at once. A smaller one than the second has faded.
local LARGEST, SMALLEST = 4, 1e-4

local function keep(list, test, argument)
  local count = 0
  for index = 1, #list do
    local item = list[index]
    list[index] = nil
    if test(item, argument) then
      count = count + 1
      list[count] = item
    end
  end
end

---Call it for what the mirror has changed, while the world is as the server has it.
---@param mirrored carom.Mirrored
function Scene:note(mirrored)
  local entity = mirrored.entity
  if not entity then
    return
  end
  local actor = self.actors[entity] or { entity = entity }
  self.actors[entity] = not mirrored.gone and actor or nil
  if mirrored.gone then
    actor.track = nil
  elseif mirrored.predicted then
    actor.track, actor.changed = nil, mirrored.tick
    if not actor.is_watched then
      actor.is_watched, self.watched[#self.watched + 1] = true, actor
    end
  else
    actor.track, actor.changed, actor.offset = actor.track or track.new(self.kept), mirrored.tick, nil
    local sample = { position = entity.position, velocity = entity.velocity, rotation = entity.rotation }
    track.add(actor.track, mirrored.tick, sample)
    if not actor.is_moving then
      actor.is_moving, self.moving[#self.moving + 1] = true, actor
    end
  end
end

local function pose_at(self, actor, view)
  local from, to, share, ticks = track.around(actor.track, view, math.huge, self.longest)
  return track.blend(self.world, from --[[@as carom.Sample]], to, share, ticks)
end

local function is_moving(actor, view)
  actor.is_moving = actor.track ~= nil and actor.changed > view - 2
  return actor.is_moving
end

---Puts the puppets where they were at a tick.
---@param view number
function Scene:place(view)
  for _, actor in ipairs(self.moving) do
    if actor.track and actor.entity.valid and not attached_to(actor.entity) then
      actor.entity.position, actor.entity.rotation = pose_at(self, actor, view)
    end
  end
  keep(self.moving, is_moving, view)
end

local function is_watched(actor)
  local entity = actor.entity
  actor.is_watched = not actor.track and (entity.valid and entity.update and true or false)
  return actor.is_watched
end

---Before a correction: notes where the predicted entities are.
function Scene:remember()
  for _, actor in ipairs(self.watched) do
    actor.before = actor.entity.valid and actor.entity.position or nil
  end
end

---After it: turns each difference into an offset that fades.
function Scene:absorb()
  for _, actor in ipairs(self.watched) do
    if actor.before and actor.entity.valid and actor.before ~= actor.entity.position then
      local offset = (actor.offset or STILL) + (actor.before - actor.entity.position)
      actor.offset = offset:length() <= LARGEST * self.world.meter and offset or nil
    end
  end
  keep(self.watched, is_watched)
end

---Call it once in each step.
function Scene:fade()
  for _, actor in ipairs(self.watched) do
    local offset = actor.offset
    actor.offset = offset and offset:length() > SMALLEST * self.world.meter and offset * self.fading or nil
  end
end

---@param entity carom.Entity
---@param alpha number
---@param view number?
---@return carom.Vec3 position
---@return carom.Quat rotation
function Scene:pose(entity, alpha, view)
  local actor, parent, offset, turn = self.actors[entity], attached_to(entity)
  if parent then
    local position, rotation = self:pose(parent, alpha, view)
    return position + rotation * offset, rotation * turn
  elseif actor and actor.track and view then
    return pose_at(self, actor, view)
  end
  local position, rotation = interpolated(entity, alpha)
  if actor and actor.offset then
    position = position + actor.offset * carom.math.lerp(1 / self.fading, 1, alpha)
  end
  return position, rotation
end

---@param world carom.World
---@return carom.net.Scene
return function(world)
  local fading = FADE_TIME / (FADE_TIME + world.dt)
  return setmetatable(
    { world = world, fading = fading, longest = 1, actors = {}, moving = {}, watched = {} },
    Scene
  )
end
