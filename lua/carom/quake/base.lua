-- What all the classes share: the spawn flags, a timer, and firing targets.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")

-- With an empty mask, an entity is not pushed by doors and lifts, and does not block them.
local entity = { mask = "none" }

-- In Quake's units a second squared.
local USUAL_GRAVITY = 800

---Quake 2 and 3 let a level choose its gravity; one that the script has chosen stays. The first entity to spawn sees
---to it, which leaves the class `worldspawn` to the script.
local function take_level_gravity(world)
  local worldspawn = world.worldspawn
  local gravity = level.text(worldspawn, "gravity") and worldspawn:key("gravity", "length")
  if not gravity or gravity < 0 or worldspawn.gravity_taken then
    return
  elseif level.is(worldspawn, "quake2") or level.is(worldspawn, "quake3") then
    worldspawn.gravity_taken = true
    world.gravity = world.gravity == level.length(world, USUAL_GRAVITY) and gravity or world.gravity
  end
end

---Classes put their own start in `setup`, which runs only if the spawn flags let the entity in.
function entity:spawn()
  take_level_gravity(self.world)
  if not level.includes(self) then
    self:remove()
    return
  end
  -- Quake 3's brushes are what their shaders say, such as a door that stops players and lets shots through.
  if self.shape and self.shape.kind == "model" and level.is_quake3(self.world) then
    self.contents = carom.has(self.contents, "solid") and self.shape.contents or self.contents
  end
  if self.apply_game then
    self:apply_game()
  end
  if self.setup then
    self:setup()
  end
end

---Calls a method later, and cancels any call that was waiting. The method is kept by name, so that the call
---still works after the class is defined again.
---@param seconds number
---@param method string
function entity:after(seconds, method)
  self.next_think, self.pending = self.world.time + seconds, method
end

function entity:think()
  local method = self.pending
  if method then
    self.pending = nil
    self[method](self)
  end
end

---Uses all that have a `targetname`, as if it were this entity's `target`.
---@param name string?
---@param activator carom.Entity?
---@param seconds? number A delay. Even without one it takes until the next tick, so that circles are harmless.
function entity:fire_named(name, activator, seconds)
  if name then
    local keys = { target = name }
    local messenger = self.world:spawn("quake_delay", { keys = keys, activator = activator, source = self })
    messenger:after(math.max(seconds or 0, 0), "expire")
  end
end

---A `multisource` has to know which of its inputs is firing.
local function signal_multisources(self)
  for _, target in ipairs(level.named(self.world, level.text(self, "target"))) do
    if target.signal then
      target:signal(self.source or self)
    end
  end
end

---Fires `message`, `killtarget` and `target`, after `delay`.
---@param activator carom.Entity?
function entity:fire(activator)
  local delay, text, halflife = self:key("delay", "number", 0), level.text, level.is(self, "halflife")
  local message = not self.silent and text(self, "message") or nil
  if delay > 0 then
    local keys = { target = text(self, "target"), killtarget = text(self, "killtarget"), message = message }
    local fields = { keys = keys, activator = activator, source = halflife and self or nil }
    self.world:spawn("quake_delay", fields):after(delay, "expire")
    return
  end
  level.tell(activator, message)
  for _, victim in ipairs(level.named(self.world, text(self, "killtarget"))) do
    victim:remove()
  end
  if halflife then
    signal_multisources(self)
  end
  behaviours.fire_targets(self, activator)
end

-- A delayed firing is an entity of its own, since its source may be removed, or fire again, before it is due.
local delay = { extends = "quake_entity" }

function delay:expire()
  self:fire(self.activator)
  self:remove()
end

return {
  quake_entity = entity,
  quake_delay = delay,
  info_null = { extends = "quake_entity" },
  info_target = { extends = "quake_entity" },
  info_notnull = { extends = "quake_entity" },
  target_position = { extends = "quake_entity" },
}
