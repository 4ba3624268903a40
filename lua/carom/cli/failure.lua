-- The ways in which a command ends early, each with its exit code.
local failure = {}

local Failure = {}
local FAILED, MISUSED = 1, 2

local function raise(code, format, ...)
  error(setmetatable({ code = code, message = format:format(...) }, Failure))
end

---A file could not be read, written or run.
---@param format string
function failure.stop(format, ...)
  raise(FAILED, format, ...)
end

---The command line is wrong.
---@param format string
function failure.usage(format, ...)
  raise(MISUSED, format, ...)
end

---@param raised any What `pcall` caught.
---@return string message
---@return integer exit_code
function failure.explain(raised)
  if getmetatable(raised) == Failure then
    return raised.message, raised.code
  end
  return tostring(raised), FAILED
end

return failure
