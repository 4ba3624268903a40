-- The world behind spec/fixtures/stored/timers-1.snapshot. The fixture depends on all of this.
local carom = require("carom")

local stored_timers = {}

function stored_timers.empty()
  local world = carom.world()
  world.state.log = {}
  world:define("clock", {
    ring = function(self, ...)
      table.insert(self.world.state.log, { tick = self.world.tick, id = self.id, n = select("#", ...), ... })
    end,
  })
  return world
end

function stored_timers.busy()
  local world = stored_timers.empty()
  local first, second = world:spawn("clock"), world:spawn("clock")
  first.spent = first:after(0, "ring")
  world:step()
  second:after(0.5, "ring", nil, false, { "list" }, nil)
  first:after(0.5, "ring", "a")
  world.state.alarm = first:after(0.5, "ring", "b")
  first:after(0.5, "ring", "c")
  return world
end

return stored_timers
