-- Runs a program in a new process of the same Lua, with the same module paths.
local interpreter = require("spec.support.process.interpreter")
local scratch = require("spec.support.files.scratch")

-- Gives all that the program prints, its errors included. `environment` is one "NAME=value".
return function(program, environment)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  assert(file:write(("package.path, package.cpath = %q, %q "):format(package.path, package.cpath), program))
  file:close()
  local setting = environment and scratch.setting(environment:match("^(.-)=(.*)$")) or ""
  local output = scratch.run(("%s%s %s"):format(setting, interpreter, scratch.quote(path)))
  os.remove(path)
  return output
end
