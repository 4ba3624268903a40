-- Runs a script on one of the two Luas, with that Lua's build of the module.
local quote = require("spec.support.files.scratch").quote

local child = {}

-- A build of carom is the folder of its Lua files and the folder that `make` built in.
child.TREE = { lua = "lua", built = os.getenv("CAROM_BUILD") or "build" }

-- The scripts are always the working tree's. The library is too, unless `build` names another.
function child.command(lua, arguments, build)
  build = build or child.TREE
  local path = ("%s/?.lua;%s/?/init.lua;./?.lua;;"):format(build.lua, build.lua)
  local cpath = ("%s/%s/?.so;;"):format(build.built, lua)
  return ("LUA_PATH=%s LUA_CPATH=%s %s %s"):format(quote(path), quote(cpath), lua, arguments)
end

function child.run(lua, arguments)
  local pipe = assert(io.popen(child.command(lua, arguments) .. " && echo finished"))
  local output = pipe:read("*a")
  pipe:close()
  return output:match("^(.*)finished\n$") or error(("%s failed on %s\n%s"):format(arguments, lua, output), 0)
end

return child
