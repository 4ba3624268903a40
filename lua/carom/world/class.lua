-- The table of a world's methods, which the files beside this one fill.
--
-- A world is made of parts. Each keeps its state in one private field, which only the part's own file touches.
-- Four more private fields are needed on hot paths, so any of carom's files may read them: `[1]`, `_link`, `_slots`
-- and `_open_tick`.
local check = require("carom.check")

---@class carom.World
---@field tick integer The ticks run so far.
---@field time number `tick / tick_rate`.
---@field tick_rate number
---@field dt number The length of a tick.
---@field gravity number Against `up`.
---@field up "z"|"y"
---@field up_vector carom.Vec3
---@field meter number The units in a metre.
---@field skin number The gap that a trace leaves before a surface.
---@field seed number
---@field history integer The ticks kept for `at_tick`.
---@field max_ticks integer The most ticks that one `update` runs.
---@field simd string The instruction set in use.
---@field on_error? fun(message: string, entity: carom.Entity?)
---@field state table For the script.
---@field map? carom.Map
---@field worldspawn carom.Entity
---@field [1] userdata The world in C, as `carom.core` takes it.
---@field _link any The same, as the backend takes it.
---@field _slots (carom.Entity|false)[] The entity of each body, by its slot plus 1. The registry writes it.
---@field _settings table The guarded fields. world/reload.lua changes `map` in it.
---@field _reloads? integer How often that has happened. A checkpoint from before does not fit.
---@field _registry carom.Registry Owned by entity/registry.lua.
---@field _placements carom.Placements Owned by entity/placements.lua.
---@field _names carom.Names Owned by entity/names.lua.
---@field _timers carom.Timers Owned by entity/timers.lua.
---@field _classes carom.Classes Owned by world/classes.lua.
---@field _scheduler carom.Scheduler Owned by world/scheduler.lua.
---@field _activity? carom.Activity Owned by entity/activity.lua, with checkpoint/.
---@field _spare_contents? carom.CheckpointContents Owned by checkpoint/init.lua.
---@field _random? number[] Owned by world/random.lua.
---@field _buffers? carom.SnapshotBuffers Owned by snapshot/init.lua.
---@field _stored_shapes? carom.StoredShapes Owned by snapshot/shapes.lua.
local World = { __name = "carom.world" }
World.__index = World

function World:__tostring()
  return ("carom.world(tick %d, %d entities)"):format(self.tick, #self:entities())
end

---@param value any
function World._check(value)
  if getmetatable(value) ~= World then
    check.not_self(value, "world")
  end
end

return World
