-- The entity fields that the runtime knows. Checking, defaults, classes, `world:find`, snapshots, checksums and
-- replays all follow from these rows, so a new field is a new row and its annotation.
local contents = require("carom.contents")
local quat = require("carom.quat")
local setters = require("carom.entity.setters")
local vec3 = require("carom.vec3")

---@class carom.EntityField
---@field name string
---@field type carom.FieldType How a value is checked (entity/field_types.lua) and stored (snapshot/encodings.lua).
---@field default? any
---@field set? fun(state: carom.EntityState, value: any, name: string) Stores a checked value and tells C. Without it, the value is only stored.
---@field needs_body? true `set` is also called for a new entity, once it has a body, unless the value is the default.
---@field follows_class? true When a class is defined again, entities that still have its former value get the new one.
---@field inherited? true Read from the class, not copied from it, unless the entity has a value of its own.
---@field derived? true It follows from how other fields have changed. Snapshots hold it, and checksums leave it out.
---@field rare? true Its setter calls `body.revise`, so that checkpoints can skip it while it stays the same.
---@field placed_only? true Known only on what `world:add` made. On other entities the name is the script's.

---@class carom.Entity
---@field shape? carom.Shape Without one it is a point.
---@field contents integer What it is.
---@field mask integer What stops it.
---@field position carom.Vec3
---@field rotation carom.Quat
---@field velocity carom.Vec3
---@field owner? carom.Entity Never collides with it.
---@field ground? carom.Entity What it stands on.
---@field next_think? number
---@field sleeping boolean

---Where several fields are set at once, they are set in this order. `sleeping` must follow `velocity`, since
---setting a velocity wakes the entity. The order of the rows has no effect on stored bytes.
---@type carom.EntityField[]
local schema = {
  { name = "shape", type = "shape", set = setters.shape, rare = true, follows_class = true },
  {
    name = "contents",
    type = "contents",
    default = 0,
    set = setters.collision,
    rare = true,
    follows_class = true,
  },
  {
    name = "mask",
    type = "contents",
    default = contents.bits.shot,
    set = setters.collision,
    rare = true,
    follows_class = true,
  },
  { name = "scale", type = "scale", set = setters.scale, rare = true, placed_only = true },
  { name = "update", type = "callback", set = setters.callback, rare = true, inherited = true },
  { name = "touch", type = "callback", set = setters.callback, rare = true, inherited = true },
  { name = "position", type = "vector", default = vec3.zero, set = setters.position },
  { name = "rotation", type = "rotation", default = quat.identity, set = setters.rotation },
  { name = "velocity", type = "vector", default = vec3.zero, set = setters.velocity, needs_body = true },
  { name = "owner", type = "entity", set = setters.owner, needs_body = true },
  { name = "ground", type = "entity", set = setters.ground, needs_body = true },
  { name = "next_think", type = "number", set = setters.next_think, needs_body = true },
  { name = "sleeping", type = "boolean", default = false, set = setters.sleeping },
  {
    name = "_one_way",
    type = "vector",
    default = vec3.zero,
    set = setters.one_way,
    rare = true,
    needs_body = true,
  },
  -- These three change together, and entity/attachments.lua tells C.
  { name = "_parent", type = "entity", rare = true },
  { name = "_local_position", type = "vector", default = vec3.zero, rare = true },
  { name = "_local_rotation", type = "rotation", default = quat.identity, rare = true },
  { name = "_carry_tick", type = "number", set = setters.carry, rare = true, derived = true },
  {
    name = "_carry_velocity",
    type = "vector",
    default = vec3.zero,
    set = setters.carry,
    rare = true,
    derived = true,
  },
  {
    name = "_carry_spin",
    type = "vector",
    default = vec3.zero,
    set = setters.carry,
    rare = true,
    derived = true,
  },
}

return schema
