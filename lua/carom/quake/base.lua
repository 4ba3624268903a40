-- What all the classes share: the spawn flags, a timer, and firing targets.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")

-- With an empty mask, an entity is not pushed by doors and lifts, and does not block them.
local entity = { mask = "none" }

---Classes put their own start in `setup`, which runs only if the spawn flags let the entity in.
function entity:spawn()
  if not level.includes(self) then
    self:remove()
    return
  end
  -- Quake 3's brushes are what their shaders say, such as a door that stops players and lets shots through.
  if self.shape and self.shape.kind == "model" and level.is_quake3(self.world) then
    self.contents = carom.has(self.contents, "solid") and self.shape.contents or self.contents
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

---Fires `message`, `killtarget` and `target`, after `delay`.
---@param activator carom.Entity?
function entity:fire(activator)
  local delay, text = self:key("delay", "number", 0), level.text
  local message = not self.silent and text(self, "message") or nil
  if delay > 0 then
    local keys = { target = text(self, "target"), killtarget = text(self, "killtarget"), message = message }
    self.world:spawn("quake_delay", { keys = keys, activator = activator }):after(delay, "expire")
    return
  end
  level.tell(activator, message)
  local doomed = text(self, "killtarget")
  for _, victim in ipairs(doomed and self.world:find({ targetname = doomed }) or {}) do
    victim:remove()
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
  info_notnull = { extends = "quake_entity" },
  target_position = { extends = "quake_entity" },
}
