-- The native libraries of a bundle, each known by its own header.
local failure = require("carom.cli.failure")
local installation = require("carom.cli.project.installation")

local ELF_MACHINES = { [62] = "linux-x86_64", [183] = "linux-arm64" }

local function platform_of(bytes)
  if bytes:find("^\127ELF") then
    return ELF_MACHINES[bytes:byte(19)]
  elseif bytes:find("^MZ") then
    return "windows"
  elseif bytes:find("^\207\250\237\254") or bytes:find("^\202\254\186\190") then
    return "macos"
  end
end

local function read(path)
  local bytes = installation.read(path)
  local platform = platform_of(bytes)
  if not (platform and bytes:find("luaopen_carom_core", 1, true)) then
    failure.stop("%s: it is not carom's library for Linux, Windows or macOS", path)
  elseif not bytes:find("lua_objlen", 1, true) then -- Lua 5.4 has no such function.
    failure.stop("%s: it was built for Lua 5.4, and LÖVE runs LuaJIT", path)
  end
  return platform, bytes
end

---This machine's library and the given ones, which take its place if they are for the same platform.
---@param paths string[]
---@return table<string, string> bytes By platform.
return function(paths)
  local libraries, own = {}, installation.library("luajit")
  for _, path in ipairs(paths) do
    local platform, bytes = read(path)
    if libraries[platform] then
      failure.usage("%s: a library for %s has been given already", path, platform)
    end
    libraries[platform] = bytes
  end
  if own then
    local platform, bytes = read(own)
    libraries[platform] = libraries[platform] or bytes
  elseif #paths == 0 then
    failure.stop(
      "LÖVE runs LuaJIT, and carom is here only for Lua 5.4: install it for LuaJIT, or give --library"
    )
  end
  return libraries
end
