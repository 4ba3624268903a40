-- Triggers that fire targets, the relays between them, and triggers that hurt.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local NO_TOUCH = 1

local multiple = { extends = "quake_entity", contents = "trigger", ready = true }

---With a `health` key it is solid, and is shot, not touched.
function multiple:setup()
  self.wait = self.wait or level.number(self, "wait", level.by_game(self, 0.2, 0.5))
  if self:key("health", "number", 0) > 0 then
    self.contents, self.shootable = "solid", true
  elseif not level.is_quake3(self.world) and level.has_flag(self, NO_TOUCH) then
    self.contents = "none"
  end
end

function multiple:use(activator)
  if not self.ready then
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

function multiple:touch(other)
  if not self.shootable and level.is_player(other) then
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

local relay = { extends = "quake_entity" }

function relay:use(activator)
  self:fire(activator)
end

local counter = { extends = "quake_entity" }

function counter:setup()
  self.count = level.number(self, "count", 2)
end

function counter:use(activator)
  self.count = self.count - 1
  if self.count <= 0 then
    self:remove()
    self:fire(activator)
  end
end

-- Quake 3's delay. A use starts it again.
local timer = { extends = "quake_entity" }

function timer:use(activator)
  self.activator = activator
  self:after(level.varied(self, self:key("delay", "number") or level.number(self, "wait", 1)), "expire")
end

function timer:expire()
  behaviours.fire_targets(self, self.activator)
end

-- In seconds: by then all that it may use has been set up.
local ALWAYS_DELAY = 0.3

local always = { extends = "quake_entity" }

function always:setup()
  self:after(ALWAYS_DELAY, "fire")
end

local START_OFF, TOGGLE, SLOW = 1, 2, 16

-- It hurts all that are in it in one tick, and then waits.
local hazard = { extends = "quake_entity", [carom.ROLE] = roles.default("hazard"), contents = "trigger" }

function hazard:setup()
  local quake3 = level.is_quake3(self.world)
  self.interval = quake3 and not level.has_flag(self, SLOW) and 0.1 or 1
  self.switchable = quake3 and (level.has_flag(self, TOGGLE) or level.has_flag(self, START_OFF))
  if quake3 and level.has_flag(self, START_OFF) then
    self.contents = "none"
  end
end

function hazard:use()
  if self.switchable then
    self.contents = self.contents == 0 and "trigger" or "none"
  end
end

function hazard:touch(other)
  if other.hurt and (not self.pending or self.struck_tick == self.world.tick) then
    self.struck_tick = self.world.tick
    self:after(self.interval, "rearm")
    level.damage(other, level.number(self, "dmg", 5), self)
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
  trigger_relay = relay,
  target_relay = relay,
  trigger_counter = counter,
  target_delay = timer,
  trigger_always = always,
  trigger_hurt = hazard,
}
