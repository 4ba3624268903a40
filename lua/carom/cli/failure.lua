-- The ways in which a command ends early, each with its exit code.
local failure = {}

local Failure = {}
local FAILED, MISUSED = 1, 2

local function describe(code, format, ...)
  return setmetatable({ code = code, message = format:format(...) }, Failure)
end

---A file could not be read, written or run.
---@param format string
---@return any never
function failure.stop(format, ...)
  error(describe(FAILED, format, ...))
end

---The command line is wrong.
---@param format string
---@return any never
function failure.usage(format, ...)
  error(describe(MISUSED, format, ...))
end

---The message of an error that the library raised, without the line of ours that called it.
---@param raised any
---@return string
function failure.cause(raised)
  return (tostring(raised):gsub("^.-:%d+: ", ""))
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
