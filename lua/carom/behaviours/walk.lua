-- A character: the `update` of anything that walks. Each tick it is in one of four ways of moving, and each of
-- those has a file in walk/. docs/movement.md lists the fields.
local air = require("carom.behaviours.walk.air")
local crouch = require("carom.behaviours.walk.crouch")
local footing = require("carom.behaviours.walk.footing")
local ground = require("carom.behaviours.walk.ground")
local ladder = require("carom.behaviours.walk.ladder")
local surroundings = require("carom.behaviours.walk.surroundings")
local walker = require("carom.behaviours.walk.walker")
local water = require("carom.behaviours.walk.water")

-- A walker that was just placed may stand already, and one that was teleported must not jump off thin air.
local function check_ground(w)
  local self = w.entity
  if w.vz > 0 then
    footing.leave(w)
  elseif self.ground and (w.jump or not self.ground_normal) or not self.ground and w.vz == 0 then
    footing.settle(w, 0)
  end
end

local function move(w, dt)
  local self = w.entity
  local near_ladder = surroundings.sense(w)
  self.on_ladder = near_ladder and ladder.climb(w, dt)
  if self.on_ladder or water.swim(w, dt) then
    return
  end
  check_ground(w)
  if self.ground and not w.jump then
    ground.accelerate(w, dt)
    ground.travel(w, dt)
    return
  elseif self.ground then
    w.vz = w.jump_speed
    footing.take_off(w)
  end
  local left = air.fall(w, dt)
  if self.ground then
    ground.travel(w, left)
  end
end

local function work_free(w)
  local self = w.entity
  local filter = { mask = self.mask, ignore = { self, self.owner }, rotation = self.rotation }
  self.position = self.world:depenetrate(self.position, self.shape, filter) or self.position
end

---Walks, jumps, crouches, swims and climbs, as `self.input` asks.
---@param self carom.Entity
---@param dt number
local function walk(self, dt)
  local w = walker.load(self)
  crouch.update(w)
  move(w, dt)
  walker.store_velocity(w)
  if w.buried then
    work_free(w)
  end
end

return walk
