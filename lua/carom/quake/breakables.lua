-- Barrels and brushes that damage destroys.
local behaviours = require("carom.behaviours")
local blast = require("carom.quake.blast")
local level = require("carom.quake.level")

local breakable = { extends = "quake_entity", contents = "solid", splash = 0 }

---Without `health` it cannot be hurt. It bursts in the next tick, so that a row of barrels goes off one by one.
function breakable:hurt(amount, attacker)
  if self.health and self.health > 0 and self.contents ~= 0 then
    self.health = self.health - amount
    if self.health <= 0 then
      self.killer = attacker
      self:after(0, "burst")
    end
  end
end

function breakable:burst()
  self.position = level.center(self)
  self:remove()
  blast(self, self.splash, self.killer)
  self:fire(self.killer)
end

local barrel = { extends = "quake_breakable", health = 20, splash = 160, box = { 0, 0, 0, 32, 32, 64 } }
barrel.by_game = { quake2 = { health = 10, splash = 150 } }

local QUAKE2_BARREL = { -16, -16, 0, 16, 16, 40 }

function barrel:setup()
  if level.is(self, "quake2") then
    self.box = QUAKE2_BARREL
    self.health, self.splash =
      level.nonzero(self, "health", self.health), level.nonzero(self, "dmg", self.splash)
  end
  self.shape = self.shape or level.box(self.world, self.box)
  self:after(0.2, "drop")
end

function barrel:drop()
  local lifted = self.position + level.vector(self.world, 0, 0, 2)
  self.mask = "solid"
  self.position = self:overlaps(lifted) and self.position or lifted
  behaviours.drop_to_floor(self)
  self.mask = "none"
end

local APPEARS_WHEN_USED = 1

-- Quake 2's brush. One with a name is blown up by a use, and is not shot unless it has `health`.
local explosive = { extends = "quake_breakable" }

function explosive:setup()
  if level.is_deathmatch(self.world) then
    self:remove()
    return
  end
  self.hidden = level.has_flag(self, APPEARS_WHEN_USED)
  self.contents = self.hidden and "none" or "solid"
  local only_used = level.text(self, "targetname") and not self.hidden
  self.health, self.splash =
    level.nonzero(self, "health", only_used and 0 or 100), self:key("dmg", "number", 0)
end

function explosive:use(activator)
  if self.hidden then
    self.contents, self.hidden = "solid", false
  else
    self.killer = activator
    self:burst()
  end
end

local ONLY_USED, BY_TOUCH, BY_WEIGHT = 1, 2, 4

-- The `material` that is unbreakable glass.
local UNBREAKABLE = 7

-- Half-Life's crates and windows.
local crate = { extends = "quake_breakable" }

local function is_unbreakable(self)
  return self:key("material", "number") == UNBREAKABLE
end

function crate:setup()
  local proof = level.has_flag(self, ONLY_USED) or is_unbreakable(self)
  self.health = proof and 0 or math.max(self:key("health", "number", 1), 1)
  self.splash = self:key("explodemagnitude", "number", 0)
end

function crate:use(activator)
  if not is_unbreakable(self) then
    self.killer = activator
    self:burst()
  end
end

---A player who runs into it does a point of damage for each 100 units a second.
function crate:touch(other, trace)
  if not trace or not level.is_player(other) or not self.health then
    return
  elseif level.has_flag(self, BY_WEIGHT) and other.ground == self then
    self:hurt(self.health, other)
  elseif
    level.has_flag(self, BY_TOUCH)
    and trace.velocity:length() >= level.length(self.world, 100 * self.health)
  then
    self:hurt(self.health, other)
  end
end

return {
  quake_breakable = breakable,
  misc_explobox = barrel,
  misc_explobox2 = { extends = "misc_explobox", box = { 0, 0, 0, 32, 32, 32 } },
  func_explosive = explosive,
  func_breakable = crate,
}
