local check = require("carom.check")
local entity = require("carom.entity.class")

local type = type

-- In seconds. A world's tick is never longer.
local LONGEST = 1e6

---Checks the arguments of an `update`. It runs for every entity in every tick, so the usual case calls nothing else.
---@param self any
---@param dt any
return function(self, dt)
  if
    type(self) ~= "table"
    or self.valid ~= true
    or type(dt) ~= "number"
    or not (dt >= 0 and dt <= LONGEST)
  then
    entity.living(self)
    check.between(dt, "dt", 0, LONGEST)
  end
end
