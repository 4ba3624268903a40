-- Runs a program in a new process of the same Lua, with the same module paths.
local interpreter = require("spec.support.process.interpreter")

-- Gives all that the program prints, its errors included. `environment` is as a shell takes it.
return function(program, environment)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  assert(file:write(("package.path, package.cpath = %q, %q "):format(package.path, package.cpath), program))
  file:close()
  local pipe = assert(io.popen(("%s %s '%s' 2>&1"):format(environment or "", interpreter, path)))
  local output = pipe:read("*a")
  pipe:close()
  os.remove(path)
  return output
end
