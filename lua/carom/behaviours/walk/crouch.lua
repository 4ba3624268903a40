-- Crouching swaps the shape and keeps the feet where they are.
local build_of = require("carom.behaviours.walk.build")
local check = require("carom.check")
local read_convex = require("carom.shape").read_convex
local walker = require("carom.behaviours.walk.walker")

local function change_shape(self, shape)
  local world = self.world
  local position = self.position
    + world.up_vector * (build_of(self.shape, world).foot - build_of(shape, world).foot)
  if self:overlaps(position, shape) then
    return false
  end
  self.shape, self.position = shape, position
  return true
end

local function go_down(self)
  local standing = self.shape
  local low = read_convex(self.crouch_shape, "crouch_shape") or build_of(standing, self.world).crouched
  if not low or change_shape(self, low) then
    self.crouching, self.stand_shape = true, standing
  end
end

local crouch = {}

---Crouches, or stands up if there is room. Sets the walker's `build`.
---@param w carom.Walker
function crouch.update(w)
  local self = w.entity
  if not self.shape then
    check.fail("walk needs an entity with a shape, and %s has none", tostring(self))
  elseif not self.crouching then
    self.crouching = false
    if w.crouch then
      go_down(self)
    end
  elseif not w.crouch and change_shape(self, self.stand_shape) then
    self.crouching, self.stand_shape = false, nil
  end
  if self.crouching and self.ground then
    w.speed = walker.setting(self, "crouch_speed", w.speed / 2)
  end
  w.build = build_of(self.shape, self.world)
end

return crouch
