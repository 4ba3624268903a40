-- The backend through Lua's C API. A link is the handle itself, and vectors and results are userdata.
local core = require("carom.core")

local filter = core.filter_new()

local function itself(handle)
  return handle
end

local backend = { name = "capi", world_link = itself, shape_link = itself, filter_handle = filter }

function backend.new_table()
  return {}
end

function backend.define_vectors(metatable, methods)
  core.define_vectors(metatable, methods)
  return core.vector_new, core.vector_parts
end

function backend.define_results(metatable, methods)
  core.define_results(metatable, methods)
  return core.is_result, core.result_parts
end

local filter_set, filter_ignore = core.filter_set, core.filter_ignore

function backend.filter_set(...)
  filter_set(filter, ...)
  return filter
end

function backend.filter_ignore(slot)
  filter_ignore(filter, slot)
end

-- Whatever the backend does not define is the C function of that name: `record`, and the rows of the call table.
return setmetatable(backend, { __index = core })
