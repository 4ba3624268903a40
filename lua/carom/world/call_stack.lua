-- Whether a call is still under way. A flag cannot tell: a yield that never returns, an error from a debug hook or a
-- lack of memory can each leave it set. So where a flag is set, this looks at the stack itself.
local call_stack = {}

---The running coroutine, or false for LuaJIT's main thread, which has no value.
---@return thread|false
function call_stack.thread()
  return coroutine.running() or false
end

-- The function at a level of the stack, and its first argument; nil past the last level.
local function call_at(thread, level)
  local frame = thread and debug.getinfo(thread, level, "f") or not thread and debug.getinfo(level, "f")
  if frame and thread then
    return frame.func, select(2, debug.getlocal(thread, level, 1))
  elseif frame then
    return frame.func, select(2, debug.getlocal(level, 1))
  end
end

---@param thread thread|false|nil Where the call was made; nil once that has been collected.
---@param action function It must not end in a tail call, which would take it off the stack.
---@param argument table Its first.
---@return boolean # False too while the thread is suspended.
function call_stack.holds(thread, action, argument)
  if thread ~= call_stack.thread() and not (thread and coroutine.status(thread) == "normal") then
    -- LuaJIT's main thread cannot be seen from a coroutine, and is then taken to be still in the call.
    return thread == false
  end
  local level = 0
  repeat
    local called, first = call_at(thread, level)
    if called == action and rawequal(first, argument) then
      return true
    end
    level = level + 1
  until not called
  return false
end

return call_stack
