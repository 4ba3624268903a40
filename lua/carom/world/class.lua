-- The table of a world's methods, which the files beside this one fill.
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
---@field [1] userdata The handle.
---@field _link any
---@field _tags table `{ entity, surface names }` for each slot, plus 1.
---@field _slots (carom.Entity|false)[] By slot, plus 1.
---@field _by_id table<integer, carom.Entity>
---@field _order carom.Entity[] By id; removed ones linger.
---@field _lingering integer How many do.
---@field _last_id integer
---@field _departed table<integer, carom.Entity> Removed since the last tick ended, by id: a `leave` may name them.
---@field _departed_before table<integer, carom.Entity> The same for the tick before.
---@field _classes table<string, carom.ClassRecord>
---@field _ticking boolean
---@field _open_tick integer The tick that a change belongs to: the one under way, or the next.
---@field _leftover number The part of a tick that `update` has not run.
---@field _current? carom.Entity The entity whose callback is running.
---@field _struck? carom.Entity The second party of the impact that is being delivered.
---@field _striker? carom.Entity
---@field _impact? carom.Trace
---@field _leg_trace? carom.Trace Refilled by each projectile's move.
---@field _failure? any The first error of this tick.
---@field _removed? table<integer, carom.Entity> Weak, by id: a restore can bring these objects back.
---@field _baselines? table<integer, carom.Baseline> Placed geometry, in the order of placing.
---@field _placings? integer How much has been placed.
---@field _catalog? carom.Catalog Until a class is defined.
---@field _former_names? table<function, string> Weak: those of functions whose class was defined again.
---@field _met? table<string, carom.Shape[]> The shapes of the last snapshot or restore, by key.
---@field _held? table<string, carom.Shape> The shapes that a snapshot has only named, by key.
---@field _tape? any[] The list that each snapshot uses again.
---@field _scratch? table Lists that each restore uses again.
---@field _random? number[] The state of `random`, once it is needed.
local World = { __name = "carom.world" }
World.__index = World

---@param value any
function World._check(value)
  if getmetatable(value) ~= World then
    check.not_self(value, "world")
  end
end

return World
