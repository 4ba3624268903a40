-- Doors, lifts, trains and turntables.
local carom = require("carom")

-- Methods are called through `carom.entity`, since a script may have given an entity a field of the same name.
local check, entity, vec3 = carom.check, carom.entity, carom.vec3
local STILL = vec3()

-- A share of a tick's travel: a goal that is this much farther but for rounding is reached in this tick.
local ARRIVAL_SLACK = 1e-9

local function turn_of(self, dt)
  local spin = self.angular_velocity and vec3(self.angular_velocity) or STILL
  return spin ~= STILL and carom.quat.from_axis_angle(spin, spin:length() * dt) or nil
end

local function arrive(self)
  self.position, self.velocity, self.goal = self.goal, STILL, nil
  if self.arrived then
    self:arrived()
  end
end

---An `update` that pushes by `velocity` and `angular_velocity`, and conveys by `belt_velocity`.
---It calls `blocked(self, other)` in each tick that it cannot, and `arrived(self)` at the end of a `move_to`.
---Standing still costs next to nothing.
---@param self carom.Entity
---@param dt number
local function push(self, dt)
  check.update(self, dt)
  if self.belt_velocity then
    entity.convey(self, check.vector(self.belt_velocity, "belt_velocity") * dt)
  end
  local velocity, turn, goal = self.velocity, turn_of(self, dt), self.goal
  if velocity == STILL and not turn and not goal then
    return
  end
  local displacement = velocity * dt
  local arriving = goal and self.position:distance(goal) <= displacement:length() * (1 + ARRIVAL_SLACK)
  local moved, blocker = entity.push(self, arriving and goal - self.position or displacement, turn)
  if moved and arriving then
    arrive(self)
  elseif not moved and self.blocked then
    self:blocked(blocker)
  end
end

---Sends an entity whose `update` is `push` to a position, which it keeps in `goal` until it is exactly there.
---@param self carom.Entity
---@param position carom.Vector
---@param speed number
local function move_to(self, position, speed)
  check.living(self)
  local goal = check.vector(position, "position")
  self.velocity = (goal - self.position):normalized() * check.positive(speed, "speed")
  self.goal = goal
end

return { push = push, move_to = move_to }
