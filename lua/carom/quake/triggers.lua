-- Volumes that fire targets, and volumes that hurt.
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local NO_PLAYERS, MONSTERS_TOO = { quake2 = 2, halflife = 2 }, { quake2 = 1, halflife = 1 }
local NO_TOUCH, DORMANT, DORMANT_ONCE = { quake = 1 }, { quake2 = 4 }, { quake2 = 1 }

local WAIT = { quake = 0.2, quake3 = 0.5 }

local multiple = { extends = "quake_entity", contents = "trigger", ready = true }

---In Quake, with a `health` key it is solid, and is shot, not touched. A dormant one needs a use to start working.
function multiple:setup()
  local dormant = level.has_flag(self, DORMANT) or self.wait == -1 and level.has_flag(self, DORMANT_ONCE)
  self.wait = self.wait or level.number(self, "wait", level.by_game(self, WAIT))
  if level.is(self, "quake") and self:key("health", "number", 0) > 0 then
    self.contents, self.shootable = "solid", true
  elseif dormant or level.has_flag(self, NO_TOUCH) then
    self.contents, self.dormant = "none", dormant or nil
  end
end

function multiple:use(activator)
  if self.dormant then
    self.contents, self.dormant = "trigger", nil
    return
  elseif not self.ready or not level.is_enabled(self) then
    return
  end
  self.ready = false
  if self.wait >= 0 then
    self:after(level.varied(self, self.wait), "rearm")
  else
    self:remove()
  end
  self:fire(activator)
end

function multiple:rearm()
  self.ready, self.wounds = true, nil
end

local function notices(self, other)
  if other.is_monster then
    return level.has_flag(self, MONSTERS_TOO)
  end
  return level.is_player(other) and not level.has_flag(self, NO_PLAYERS)
end

function multiple:touch(other)
  if not self.shootable and notices(self, other) then
    self:use(other)
  end
end

function multiple:hurt(amount, attacker)
  self.wounds = (self.wounds or 0) + amount
  if self.shootable and self.wounds >= self:key("health", "number", 0) then
    self:use(attacker)
  end
end

local secret = { extends = "trigger_once" }

function secret:use(activator)
  self.world.state.secrets = (self.world.state.secrets or 0) + 1
  multiple.use(self, activator)
end

-- The end of a level. It skips its parent's `setup`, because its first spawn flag does not mean NO_TOUCH.
local exit = { extends = "trigger_once", setup = false }

function exit:use(activator)
  self.world.state.next_map = level.text(self, "map")
  multiple.use(self, activator)
end

-- In seconds: how often it repeats its refusal.
local REFUSAL_INTERVAL = 2

-- The gate to the episodes that Quake's shareware lacks. Its `message` is the refusal.
local paywall = { extends = "quake_entity", contents = "trigger", silent = true }

function paywall:touch(other)
  if not level.is_player(other) or self.world.time < (self.next_refusal or 0) then
    return
  elseif self.world.state.registered == false then
    self.next_refusal = self.world.time + REFUSAL_INTERVAL
    level.tell(other, level.text(self, "message"))
  else
    self:remove()
    self:fire(other)
  end
end

local skill = { extends = "quake_entity", contents = "trigger" }

function skill:touch(other)
  if level.is_player(other) then
    self.world.state.skill = math.floor(self:key("message", "number", 0))
  end
end

local START_OFF, TOGGLE = { quake2 = 1, quake3 = 1, halflife = 2 }, { quake2 = 2, quake3 = 2 }
local SLOW, SPARES_PLAYERS = { quake2 = 16, quake3 = 16 }, { halflife = 8 }

-- In seconds.
local HURT_INTERVAL = { quake = 1, quake2 = 0.1, quake3 = 0.1, halflife = 0.5 }

-- It hurts all that are in it in one tick, and then waits.
local hazard = { extends = "quake_entity", [carom.ROLE] = roles.default("hazard"), contents = "trigger" }

function hazard:setup()
  self.interval = level.has_flag(self, SLOW) and 1 or level.by_game(self, HURT_INTERVAL)
  self.switchable = level.has_flag(self, TOGGLE)
    or level.has_flag(self, START_OFF)
    or level.is(self, "halflife")
  if level.has_flag(self, START_OFF) then
    self.contents = "none"
  end
end

function hazard:use()
  if self.switchable then
    self.contents = self.contents == 0 and "trigger" or "none"
  end
end

---Half-Life's `dmg` is for a whole second.
function hazard:touch(other)
  local spared = level.is_player(other) and level.has_flag(self, SPARES_PLAYERS)
  if other.hurt and not spared and (not self.pending or self.struck_tick == self.world.tick) then
    self.struck_tick = self.world.tick
    self:after(self.interval, "rearm")
    level.damage(
      other,
      level.nonzero(self, "dmg", 5) * (level.is(self, "halflife") and self.interval or 1),
      self
    )
  end
end

function hazard:rearm()
  self.struck_tick = nil
end

return {
  trigger_multiple = multiple,
  trigger_once = { extends = "trigger_multiple", wait = -1 },
  trigger_secret = secret,
  trigger_changelevel = exit,
  trigger_onlyregistered = paywall,
  trigger_setskill = skill,
  trigger_hurt = hazard,
}
