-- The bytes that the C core holds, once all that is unreachable has gone. Compiled code keeps objects alive.
local core = require("carom.core")

return function()
  if jit then
    jit.flush()
  end
  repeat
    local before = core.memory_in_use()
    collectgarbage()
    collectgarbage()
  until core.memory_in_use() == before
  return core.memory_in_use()
end
