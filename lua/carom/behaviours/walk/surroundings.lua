-- What the walker is in. Mostly that is nothing, which one query shows.
local carom = require("carom")

local LIQUID, LADDER, NOTABLE = carom.mask("liquid"), carom.mask("ladder"), carom.mask("liquid", "ladder")

-- Shares of the walker's height.
local ANKLES, WAIST, EYES = 0.02, 0.5, 0.85

local function liquid_at(w, share)
  local self = w.entity
  local x, y, z = w.split(self.position)
  return (self.world:contents(w.join(x, y, z + w.build.foot + w.build.height * share), nil, LIQUID))
end

local function depth(w)
  local liquid = liquid_at(w, WAIST)
  if liquid ~= 0 then
    return liquid_at(w, EYES) ~= 0 and 3 or 2, liquid
  end
  liquid = liquid_at(w, ANKLES)
  return liquid ~= 0 and 1 or 0, liquid
end

local surroundings = {}

---Sets the entity's `water_level` and `liquid`.
---@param w carom.Walker
---@return boolean near_ladder
function surroundings.sense(w)
  local self = w.entity
  local found = self.world:contents(self.position, w.build.surround, NOTABLE)
  if found == 0 then
    self.water_level, self.liquid = 0, 0
    return false
  end
  self.water_level, self.liquid = depth(w)
  return (carom.has(found, LADDER))
end

return surroundings
