-- What slime and lava do to a walker.
local carom = require("carom")
local level = require("carom.quake.level")

local liquids = {}

-- Each burn does `damage` for each step of `water_level`, and the next comes `interval` seconds later. `suited` holds
-- for one who wears a protective suit; without it, the suit keeps all harm off.
local BURNS = {
  quake = {
    lava = { damage = 10, interval = 0.2, suited = { damage = 10, interval = 1 } },
    slime = { damage = 4, interval = 1 },
  },
  quake2 = {
    lava = { damage = 3, interval = 0.1, suited = { damage = 1, interval = 0.1 } },
    slime = { damage = 1, interval = 0.1 },
  },
  quake3 = { lava = { damage = 30, interval = 0.7 }, slime = { damage = 10, interval = 0.7 } },
}

-- A share of a tick, so that rounding cannot put a burn off to the tick after.
local SLACK = 1e-6

---Call it in each tick, after `behaviours.walk`.
---@param self carom.Entity
function liquids.burn(self)
  local world, liquid = self.world, self.liquid or 0
  local name = carom.has(liquid, "lava") and "lava" or carom.has(liquid, "slime") and "slime"
  if not name or world.time + SLACK * world.dt < (self.next_burn or 0) or (self.health or 0) <= 0 then
    return
  end
  local burn = level.by_game(self, BURNS)[name]
  if self.has_powerup and self:has_powerup("suit") then
    burn = burn.suited
  end
  if burn then
    self.next_burn = world.time + burn.interval
    level.damage(self, burn.damage * self.water_level, world.worldspawn)
  end
end

return liquids
