-- The shell words that start the Lua that runs the specs, with its JIT as it is here.
local scratch = require("spec.support.files.scratch")

local first = 0
while arg[first - 1] do
  first = first - 1
end

-- A spec may change folders, so a relative path will not do.
local program = arg[first]:find("^[^/]+/") and require("pl.path").abspath(arg[first]) or arg[first]

return scratch.quote(program) .. (jit and not jit.status() and " -joff" or "")
