-- Flat buffers of doubles. A "view" is what the functions here read and write: the buffer itself, or on LuaJIT
-- a pointer into it, which the caller must not keep longer than the buffer. Offsets count from 0.
local core = require("carom.core")
local backend = require("carom.backend")

local buffer = { get = core.buffer_get, set_six = core.buffer_set, set_four = core.buffer_set }

---@param count integer
---@param old? userdata Its numbers are copied; the rest are zero.
---@return userdata buffer
---@return any view
function buffer.new(count, old)
  local numbers = core.buffer_new(count, old)
  return numbers, backend.name == "ffi" and require("ffi").cast("double *", numbers) or numbers
end

if backend.name == "ffi" then
  function buffer.get(view, at, count)
    if count == 1 then
      return view[at]
    end
    return view[at], view[at + 1], view[at + 2], view[at + 3], view[at + 4], view[at + 5]
  end

  function buffer.set_four(view, at, a, b, c, d)
    view[at], view[at + 1], view[at + 2], view[at + 3] = a, b, c, d
  end

  function buffer.set_six(view, at, a, b, c, d, e, f)
    view[at], view[at + 1], view[at + 2], view[at + 3], view[at + 4], view[at + 5] = a, b, c, d, e, f
  end
end

return buffer
