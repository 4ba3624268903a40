-- The damage that an explosion does around it.
local carom = require("carom")
local level = require("carom.quake.level")

-- In Quake's units: a blast loses this much damage in each, gives this much speed for each point, and reaches this
-- much farther than its strength.
local FALLOFF, KNOCKBACK, EXTRA_REACH = 0.5, 8, 40

local function in_sight(self, victim, center)
  local trace = self.world:trace(self.position, center, nil, "solid")
  return not trace.hit or trace.entity == victim
end

local function distance_to_box(point, mins, maxs)
  local outside = level.absolute(point - (mins + maxs) / 2) - (maxs - mins) / 2
  return carom.vec3(math.max(outside.x, 0), math.max(outside.y, 0), math.max(outside.z, 0)):length()
end

---With a `splash_radius`, as in Quake 3, the damage falls to nothing at that distance from the victim's box.
local function damage_to(self, victim, strength)
  local unit = level.length(self.world, 1)
  if self.splash_radius then
    return strength * (1 - distance_to_box(self.position, victim:bounds()) / (self.splash_radius * unit))
  end
  return strength - FALLOFF * level.center(victim):distance(self.position) / unit
end

local function strike(self, victim, strength, attacker)
  local center, amount = level.center(victim), damage_to(self, victim, strength)
  if amount > 0 and in_sight(self, victim, center) then
    amount = victim == attacker and amount / 2 or amount
    if carom.has(victim.contents, "body") and not victim.anchored then
      local away = (center - self.position):normalized()
      victim.velocity = victim.velocity + away * level.length(self.world, KNOCKBACK * amount)
    end
    level.damage(victim, amount, attacker)
  end
end

---Hurts and throws what is near an entity's position.
---@param self carom.Entity
---@param strength number The damage at the middle.
---@param attacker carom.Entity? It takes half.
---@param spared carom.Entity?
local function blast(self, strength, attacker, spared)
  if strength <= 0 then
    return
  end
  local reach = carom.sphere(level.length(self.world, self.splash_radius or strength + EXTRA_REACH))
  for _, victim in ipairs(self.world:overlapping(self.position, reach)) do
    if victim.valid and victim.hurt and victim ~= spared then
      strike(self, victim, strength, attacker)
    end
  end
end

return blast
