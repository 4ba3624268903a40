-- The shell words that start the Lua that runs the specs, with its JIT as it is here.
local scratch = require("spec.support.files.scratch")

local first = 0
while arg[first - 1] do
  first = first - 1
end

return scratch.quote(arg[first]) .. (jit and not jit.status() and " -joff" or "")
