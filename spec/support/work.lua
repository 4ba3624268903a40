-- Counts the Lua instructions that a function runs, to the nearest hundred. Unlike time, that is the same on each run.
local STRIDE = 100

local work = {}

function work.of(action)
  local count, compiles = 0, jit and jit.status()
  -- Compiled code calls no hook.
  if compiles then
    jit.off()
    jit.flush()
  end
  debug.sethook(function()
    count = count + STRIDE
  end, "", STRIDE)
  local finished, failure = pcall(action)
  debug.sethook()
  if compiles then
    jit.on()
  end
  assert(finished, failure)
  return count
end

-- `prepare(count)` gives the function to run. Ten times the count may take fifteen times the work.
function work.assert_linear(count, prepare)
  local ratio = work.of(prepare(10 * count)) / work.of(prepare(count))
  assert(ratio < 15, ("ten times the size takes %.0f times the work"):format(ratio))
end

return work
