-- Every file that carom writes passes through here, so that each failure is reported and no former file is harmed.
local core = require("carom.core")
local stream = require("carom.stream")

local writing = {}

---Writes a whole file. After a failure, a former file of that name is as it was.
---@param path string
---@param bytes string
---@return true? written
---@return string? message It names the file.
function writing.save(path, bytes)
  local written, cause = core.file_replace(path, bytes)
  return written, cause and ("%s: %s"):format(path, cause)
end

---Writes to an open file, and flushes it.
---@param handle file*
---@param bytes string
---@return true? written
---@return string? cause
function writing.append(handle, bytes)
  local written, cause = handle:write(bytes)
  if written then
    written, cause = handle:flush()
  end
  return written and true or nil, cause
end

-- Once LuaJIT has compiled a `write` or a `flush`, a failure can pass for a success.
if package.loaded.jit then
  package.loaded.jit.off(writing.append)
end

---Begins a file that will grow. A former file of that name stays until these first bytes have been written.
---@param path string
---@param bytes string
---@return file*? handle
---@return string? message It names the file.
function writing.begin(path, bytes)
  -- A pipe must be opened only once: its reader would take the first close for the end.
  if core.path_inspect(path) ~= "special" then
    local saved, message = writing.save(path, bytes)
    if not saved then
      return nil, message
    end
    bytes = ""
  end
  local handle, message = stream.open(path, "ab")
  if not handle then
    return nil, message
  end
  local written, cause = writing.append(handle, bytes)
  if not written then
    handle:close()
    return nil, ("%s: %s"):format(path, cause)
  end
  return handle
end

return writing
