-- Points that pass a use on: at once, later, again and again, or on a condition.
local behaviours = require("carom.behaviours")
local level = require("carom.quake.level")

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

local RED_ONLY, BLUE_ONLY, RANDOM = { quake3 = 1 }, { quake3 = 2 }, { quake3 = 4 }

local chooser = { extends = "quake_entity" }

---Quake 3's relay can be for one team, and can use just one of its targets.
function chooser:use(activator)
  local team = activator and activator.team
  if
    level.has_flag(self, RED_ONLY) and team ~= "red" or level.has_flag(self, BLUE_ONLY) and team ~= "blue"
  then
    return
  elseif not level.has_flag(self, RANDOM) then
    self:fire(activator)
    return
  end
  local targets = level.named(self.world, level.text(self, "target"))
  local chosen = #targets > 0 and targets[self.world:random(#targets)]
  if chosen and chosen.use and self.choosing ~= self.world.tick then
    -- The mark ends a circle of relays.
    self.choosing = self.world.tick
    chosen:use(activator)
    self.choosing = nil
  end
end

local START_ON = 1

-- In seconds: the least time between two firings, and when one that starts on first fires in Quake 3.
local SHORTEST_BEAT = 0.1

-- It fires every `wait` seconds, give or take `random`. A use turns it on or off.
local metronome = { extends = "quake_entity" }

local function beat_time(self)
  local wait = math.max(level.nonzero(self, "wait", 1), SHORTEST_BEAT)
  local spread = self:key("random", "number", level.is(self, "quake3") and 1 or 0)
  return level.varied(self, wait, math.min(spread, wait - SHORTEST_BEAT))
end

function metronome:setup()
  if level.has_flag(self, START_ON) and level.is(self, "quake2") then
    local pause = 1 + self:key("pausetime", "number", 0) + self:key("delay", "number", 0)
    self:after(math.max(pause, 0) + beat_time(self), "beat")
  elseif level.has_flag(self, START_ON) then
    self:after(SHORTEST_BEAT, "beat")
  end
end

function metronome:beat()
  self:after(beat_time(self), "beat")
  self:fire(self.activator)
end

function metronome:use(activator)
  self.activator = activator
  if self.pending then
    self.pending = nil
  else
    self:beat()
  end
end

-- Quake 2's lock. It passes on one use, by a player who has the key that `item` names.
local lock = { extends = "quake_entity" }

function lock:use(activator)
  local name = level.text(self, "item")
  if not name or not level.is_player(activator) then
    return
  end
  local class = self.world:class(name)
  local kind, inventory = class and class.kind or name, activator.inventory or {}
  local held = inventory[kind]
  if held then
    inventory[kind] = type(held) == "number" and held > 1 and held - 1 or nil
    self:remove()
    self:fire(activator)
  else
    level.tell(activator, ("You need the %s"):format((kind:gsub("_", " "))))
  end
end

-- The keys of a `multi_manager` that are not the names of targets.
local OWN_KEYS = {
  classname = true,
  targetname = true,
  origin = true,
  angle = true,
  angles = true,
  spawnflags = true,
  wait = true,
}

---The names that it uses, in order, and the delay of each. A name is repeated as "name#1", "name#2" and so on.
local function schedule_of(self)
  local keys, schedule = {}, {}
  for key in pairs(self.keys or {}) do
    if not OWN_KEYS[key] and not key:find("^_") then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys)
  for index, key in ipairs(keys) do
    schedule[index] = { name = key:match("^[^#]*"), delay = self:key(key, "number", 0) }
  end
  return schedule
end

local OVERLAPS_ITSELF = 1

-- Half-Life's list of targets. Until it has used the last, it ignores a further use.
local manager = { extends = "quake_entity", busy_until = 0 }

function manager:use(activator)
  if self.world.time < self.busy_until and not level.has_flag(self, OVERLAPS_ITSELF) then
    return
  end
  for _, entry in ipairs(schedule_of(self)) do
    self:fire_named(entry.name, activator, entry.delay)
    self.busy_until = math.max(self.busy_until, self.world.time + entry.delay)
  end
end

local function aims_at(source, name)
  if source.classname ~= "multi_manager" then
    return level.text(source, "target") == name
  end
  for _, entry in ipairs(schedule_of(source)) do
    if entry.name == name then
      return true
    end
  end
  return false
end

-- Half-Life's "and". Each entity that targets it is an input, which firing turns on or off.
local gate = { extends = "quake_entity", inputs = {} }

function gate:setup()
  local name = level.text(self, "targetname")
  for _, source in ipairs(name and self.world:entities() or {}) do
    if aims_at(source, name) and level.includes(source) then
      table.insert(self.inputs, { source = source, on = false })
    end
  end
end

---@return boolean
function gate:is_on()
  for _, input in ipairs(self.inputs or {}) do
    if not input.on then
      return false
    end
  end
  return true
end

---@param source carom.Entity The input that has fired.
function gate:signal(source)
  for _, input in ipairs(self.inputs or {}) do
    if input.source == source then
      input.on = not input.on
      self:fire_named(self:is_on() and level.text(self, "target") or nil)
    end
  end
end

return {
  trigger_relay = relay,
  target_relay = chooser,
  trigger_counter = counter,
  target_delay = timer,
  trigger_always = always,
  trigger_auto = { extends = "trigger_always" },
  func_timer = metronome,
  trigger_key = lock,
  multi_manager = manager,
  multisource = gate,
}
