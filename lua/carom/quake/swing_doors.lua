-- Doors that turn about their origins. A door's `turn` is its present angle, and `turns` has those of its ends.
local carom = require("carom")
local level = require("carom.quake.level")

local START_OPEN, REVERSE, ABOUT_X, ABOUT_Y = 1, 2, 64, 128
local ONE_WAY = 16

local RADIANS = math.pi / 180

local door = { extends = "func_door" }

---Its `speed` is in degrees a second, and `distance` in degrees.
function door:measure()
  local world = self.world
  local distance = level.nonzero(self, "distance", 90) * RADIANS * (level.has_flag(self, REVERSE) and -1 or 1)
  self.axis = level.has_flag(self, ABOUT_X) and level.axis(world, 1, 0, 0)
    or level.has_flag(self, ABOUT_Y) and level.axis(world, 0, 1, 0)
    or world.up_vector
  self.speed = math.abs(level.nonzero(self, "speed", 100)) * RADIANS
  self.turns = level.has_flag(self, START_OPEN) and { distance, 0 } or { 0, distance }
  self.turn = self.turns[1]
  self.rotation = carom.quat.from_axis_angle(self.axis, self.turn)
  self:set_ends(self.position, self.position)
end

function door:head_for(index)
  self.goal_turn = self.turns[index]
  self:wake()
end

function door:update(dt)
  if not self.goal_turn then
    self:sleep()
    return
  end
  local left, most = self.goal_turn - self.turn, self.speed * dt
  local step = math.max(-most, math.min(left, most))
  local moved, blocker = self:push(carom.vec3(), carom.quat.from_axis_angle(self.axis, step))
  if not moved then
    self:blocked(blocker)
  elseif step ~= left then
    self.turn = self.turn + step
  else
    self.turn, self.goal_turn = self.goal_turn, nil
    self.rotation = carom.quat.from_axis_angle(self.axis, self.turn)
    self:arrived()
  end
end

---Half-Life's upright doors swing away from whoever opens them.
local function swing_away(self, opener)
  local heading = self.axis:cross(level.center(self) - self.position)
  local toward = heading:dot(opener.position - self.position) > 0
  self.turns[2] = math.abs(self.turns[2]) * (toward and -1 or 1)
end

function door:use(activator)
  local two_way = level.is(self, "halflife") and not level.has_flag(self, ONE_WAY)
  if
    two_way
    and activator
    and self.turn == 0
    and self.phase == "home"
    and self.axis == self.world.up_vector
  then
    swing_away(self, activator)
  end
  self.world:class("func_door").use(self, activator)
end

return { func_door_rotating = door }
