-- Points that do one thing when they are used, most of them to the player who set the use off.
local blast = require("carom.quake.blast")
local level = require("carom.quake.level")

local classes = {}

local function define(name, use)
  classes[name] = { extends = "quake_entity", use = use }
end

define("target_give", function(self, activator)
  local name = level.is_player(activator) and level.text(self, "target")
  for _, gift in ipairs(name and self.world:find({ is_item = true, targetname = name }) or {}) do
    gift:give(activator)
  end
end)

define("target_kill", function(self, activator)
  if activator then
    level.damage(activator, level.FATAL_DAMAGE, self)
  end
end)

define("target_remove_powerups", function(_, activator)
  if level.is_player(activator) then
    activator.powerups = {}
    if activator.carried_flag then
      activator.carried_flag:go_back()
    end
  end
end)

local RED_TEAM, BLUE_TEAM, PRIVATE = 1, 2, 4

local function is_audience(self, listener, activator)
  local red, blue = level.has_flag(self, RED_TEAM), level.has_flag(self, BLUE_TEAM)
  if activator and level.has_flag(self, PRIVATE) then
    return listener == activator
  end
  return not (red or blue) or red and listener.team == "red" or blue and listener.team == "blue"
end

define("target_print", function(self, activator)
  for _, listener in ipairs(self.world:entities()) do
    if is_audience(self, listener, activator) then
      level.tell(listener, level.text(self, "message"))
    end
  end
end)

define("target_changelevel", function(self)
  self.world.state.next_map = level.text(self, "map")
end)

---Makes the `use` of something that is counted in `world.state`, once.
local function counted_in(field)
  return function(self, activator)
    local state = self.world.state
    state[field] = (state[field] or 0) + 1
    self:remove()
    self:fire(activator)
  end
end

define("target_secret", counted_in("secrets"))
define("target_goal", counted_in("goals"))

define("target_explosion", function(self, activator)
  self.activator = activator
  self:after(math.max(self:key("delay", "number", 0), 0), "explode")
end)

---Its `delay` has passed by now, so its targets do not wait for it again.
function classes.target_explosion:explode()
  blast(self, self:key("dmg", "number", 0), self.activator)
  self:fire_named(level.text(self, "target"), self.activator)
end

return classes
