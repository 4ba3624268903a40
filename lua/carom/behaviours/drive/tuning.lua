-- A car's fields and input, checked, with defaults in the world's units.
local check = require("carom.check")

---@class carom.Tuning
---@field [string] number

local function setting(self, name, default)
  return self[name] == nil and default or check.between(self[name], name, 0, check.LIMIT)
end

local function control(value, name, low)
  return value == true and 1.0 or value and math.max(low, math.min(1.0, check.number(value, name))) or 0.0
end

---@param self carom.Entity
---@return carom.Tuning
return function(self)
  local meter, input = self.world.meter, self.input == nil and {} or check.table(self.input, "input")
  return {
    throttle = control(input.throttle, "input.throttle", -1.0),
    steer = control(input.steer, "input.steer", -1.0),
    brake = control(input.brake, "input.brake", 0.0),
    gravity = self.world.gravity * check.number(self.gravity_scale or 1, "gravity_scale"),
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
