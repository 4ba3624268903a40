-- worker.lua MODULE CASE: sets up a case, and plays a turn for each line that it reads. It prints a line for each
-- figure, and "ready" when it is waiting. If the case raises an error, it prints why and ends.
local function report(label, cost, unit)
  print(("figure\t%s\t%.17g\t%s"):format(label, cost, unit))
end

local function wait()
  print("ready")
  io.stdout:flush()
  return io.read()
end

local finished, message = pcall(function()
  local turn = require("spec.bench.cases." .. arg[1])[arg[2]]()
  while wait() do
    turn(report)
  end
end)

if not finished then
  print("failed\t" .. tostring(message):match("[^\n]*"))
end
