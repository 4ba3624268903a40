-- `io.open` for a path in UTF-8. On Windows, Lua's own takes the system's code page, in which most names cannot be
-- spelled. The file there has only what carom uses: `read` of a count, `seek`, `write`, `flush` and `close`.
local core = require("carom.core")

local File = {}
File.__index = File

for _, name in ipairs({ "read", "seek", "write", "flush", "close" }) do
  local call = core["stream_" .. name]
  File[name] = function(self, ...)
    return call(self.handle, ...)
  end
end

---@param path string
---@param mode "rb"|"ab"
---@return file*? file
---@return string? message It names the file.
local function open_on_windows(path, mode)
  local handle, cause = core.stream_open(path, mode)
  if not handle then
    return nil, ("%s: %s"):format(path, cause)
  end
  return setmetatable({ handle = handle }, File) --[[@as any]]
end

local stream = { open = package.config:sub(1, 1) == "\\" and open_on_windows or io.open }

---@param file any What `open` gave.
---@return boolean
function stream.is_open(file)
  return io.type(file) == "file" or getmetatable(file) == File and core.stream_is_open(file.handle)
end

return stream
