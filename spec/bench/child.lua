-- Runs a script on one of the two Luas, with that Lua's build of the module.
local child = {}

function child.run(lua, arguments)
  local paths = ("LUA_PATH='lua/?.lua;lua/?/init.lua;./?.lua;;' LUA_CPATH='build/%s/?.so;;'"):format(lua)
  local pipe = assert(io.popen(("%s %s %s && echo finished"):format(paths, lua, arguments)))
  local output = pipe:read("*a")
  pipe:close()
  return output:match("^(.*)finished\n$") or error(("%s failed on %s\n%s"):format(arguments, lua, output), 0)
end

return child
