-- The backend carries the calls that are made every tick from Lua to C. There are two, with the same functions: one
-- goes through the FFI, where the JIT is on, and the other through Lua's C API.
--
-- A backend has a function for each row of src/binding/call_table.h, which describes their arguments. A "link" is
-- what the backend needs to reach a world, a shape or the filter. There is one filter, refilled for each query.
-- All other calls go to `carom.core`, and pass handles.

---@class carom.Backend
---@field name "ffi"|"capi"
---@field define_vectors fun(metatable: table, methods: table): function, function Gives `new` and `parts`.
---@field define_results fun(metatable: table, methods: table): function, function Gives `is` and `parts`.
---@field world_link fun(handle: userdata, tags: table): any `tags[slot + 1]` is `{ entity, surface names }`.
---@field shape_link fun(handle: userdata): any
---@field filter_handle userdata
---@field filter_set fun(front_only: boolean, step_height: number, at_tick?: number, ...: number): any Gives the link.
---@field filter_ignore fun(slot: integer)
---@field results_from fun(world: any, records: string): carom.Trace[]
---@field new_table fun(items: integer, keys: integer): table An empty table, with that much room where the Lua can give it.
---@field append_vectors fun(list: table, count: integer, bytes: string): integer Gives the list's new count.
---@field record fun(type_name: string): any A C struct of the call table, all zero.
---@field [string] function The rows of the call table.

---@class carom.Backend
---Gives the function itself, or else the short cut of that name in src/binding/shortcuts.c, which stands in for it.
---@field shortcut fun(name: string, whole: function, contents?: table): function

local jit = package.loaded.jit
local compiled = jit and jit.status() and pcall(require, "ffi")

require("carom.backend.jit_limits")

---@type carom.Backend
local backend = compiled and require("carom.backend.ffi") or require("carom.backend.capi")
return backend
