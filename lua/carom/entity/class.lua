-- The table of an entity's methods, which the files beside this one fill.
--
-- An entity is a table that holds only the script's own fields. Its metatable is called its state, and holds the
-- fields that the runtime knows (entity/schema.lua). Reading one of those falls through `__index` and costs no
-- call; writing one goes through `__newindex`, which checks it and tells C. What the state lacks is looked up in
-- the entity's class, which also holds the defaults and these methods.
local backend = require("carom.backend")
local check = require("carom.check")
local vec3 = require("carom.vec3")

---@class carom.Entity
---@field id integer
---@field world carom.World
---@field classname? string
---@field valid boolean False once it is removed.
---@field keys? table<string, string> Its definition in the map.
---@field [string] any
local Entity = {}

---@class carom.EntityState: carom.Entity
---@field _self carom.Entity The table that scripts hold.
---@field _slot integer The index of its body in C.
---@field _class carom.ClassRecord
---@field _role integer The flags that never change: static, terrain.
---@field _scale carom.Vec3
---@field _placed? true Whether `world:add` made it, and so the runtime knows its `scale`.
---@field _baseline? carom.Baseline How it was placed.
---@field _kept? table Once it is removed: the script's fields.
---@field _aside? table|false The fields that entity/names.lua has moved out of the entity.
---@field _riders? table<carom.Entity, true> The sleepers that stand on it.
---@field _joined? true It has, or has had, a parent or a child.
---@field _parent? carom.Entity
---@field _local_position carom.Vec3
---@field _local_rotation carom.Quat
---@field _saved_revision? integer Set by a checkpoint, and cleared when a `rare` field changes.
---@field _on_disturb? fun(state: carom.EntityState) While checkpoints skip it: what to call before it changes.
---@field _was_disturbed? true It has rested, and was disturbed.

local entity = {
  methods = Entity,
  -- The body flags of carom.h.
  ASLEEP = 1,
  UPDATES = 2,
  TOUCHES = 4,
  STATIC = 8,
  TERRAIN = 16,
  -- What a state's private fields are unless it has its own. The schema has the defaults of the public ones.
  private_defaults = { _role = 0, _scale = vec3.new(1, 1, 1) },
}

---The state of an entity; nil for any other value.
---@param value any
---@return carom.EntityState?
function entity.state_of(value)
  local state = getmetatable(value)
  return state and state ~= true and state._self == value and state or nil
end

local state_of = entity.state_of

---The state of a method's `self`, which may have been removed.
---@param self any
---@return carom.EntityState
function entity.own(self)
  return state_of(self) or check.not_self(self, "entity") --[[@as carom.EntityState]]
end

---The state of a method's `self`, which must not have been removed.
---@param self any
---@return carom.EntityState
function entity.living(self)
  local state = state_of(self) or check.not_self(self, "entity") --[[@as carom.EntityState]]
  if not state.valid then
    check.fail("the entity %s has been removed", tostring(self))
  elseif state._on_disturb then
    state._on_disturb(state)
  end
  return state
end

rawset(entity, "living", backend.shortcut("living", entity.living))

---An argument that is an entity of this world, removed or not.
---@param value any
---@param name string
---@param world carom.World
---@return carom.EntityState
function entity.read(value, name, world)
  local state = state_of(value) or check.wrong(value, name, "an entity") --[[@as carom.EntityState]]
  if state.world ~= world then
    check.fail("%s is an entity of another world", name)
  end
  return state
end

---The same for one that must not have been removed.
---@param value any
---@param name string
---@param world carom.World
---@return carom.EntityState
function entity.read_living(value, name, world)
  local state = entity.read(value, name, world)
  return state.valid and state
    or check.fail("%s is the entity %s, which has been removed", name, tostring(value))
end

return entity
