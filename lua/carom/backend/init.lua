-- The backend between the Lua interface and C, for the calls that are made every tick. There are two ways
-- across, with the same functions: through the FFI where the JIT is on, and through the C API elsewhere.
--
-- A "link" is what the way in use needs to reach a world, a shape or the filter. Queries start with
-- (world link, mover's slot or -1, shape link or nil, mask, filter link or nil); vectors are three numbers.
-- There is one filter, refilled for each query. Calls that are not listed here go to `carom.core`, with handles.

---@class carom.Backend
---@field name "ffi"|"capi"
---@field define_vectors fun(metatable: table, methods: table): function, function Gives `new` and `parts`.
---@field define_results fun(metatable: table, methods: table): function, function Gives `is` and `parts`.
---@field world_link fun(handle: userdata, tags: table): any `tags[slot + 1]` is `{ entity, surface names }`.
---@field shape_link fun(handle: userdata): any
---@field filter_handle userdata
---@field filter_set fun(front_only: boolean, step_height: number, at_tick?: number, ...: number): any Gives the link.
---@field filter_ignore fun(slot: integer)
---@field quick_trace? function
---@field quick_vector? function
---@field trace function
---@field contents function
---@field slide function
---@field body_move function
---@field body_slide function
---@field results_from fun(world: any, records: string): carom.Trace[]
---@field set_position function
---@field set_rotation function
---@field set_flags function
---@field set_ground function
---@field set_think function
---@field begin_tick function
---@field next_think function
---@field begin_updates function
---@field next_update function
---@field begin_contacts function
---@field next_contact function
---@field end_tick function

local jit = package.loaded.jit
local compiled = jit and jit.status() and pcall(require, "ffi")

require("carom.jit_limits")

---@type carom.Backend
local backend = compiled and require("carom.backend.ffi") or require("carom.backend.capi")
return backend
