-- Runs a script on one of the two Luas, with that Lua's build of the module.
local child = {}

function child.command(lua, arguments)
  return ("LUA_PATH='lua/?.lua;lua/?/init.lua;./?.lua;;' LUA_CPATH='build/%s/?.so;;' %s %s"):format(
    lua,
    lua,
    arguments
  )
end

function child.run(lua, arguments)
  local pipe = assert(io.popen(child.command(lua, arguments) .. " && echo finished"))
  local output = pipe:read("*a")
  pipe:close()
  return output:match("^(.*)finished\n$") or error(("%s failed on %s\n%s"):format(arguments, lua, output), 0)
end

return child
