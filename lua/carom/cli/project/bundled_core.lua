-- `carom bundle` packs this as the module `carom.core`. No system loads a library from inside an archive, so it
-- loads the one that lies beside the game.
local name = jit.os == "Windows" and "carom_core.dll" or "carom_core.so"
local path = love.filesystem.getSourceBaseDirectory() .. "/" .. name

-- LuaJIT takes a path in the system's code page, which may not spell the folder. Once Windows has loaded a
-- library, its bare name finds it.
if jit.os == "Windows" then
  local ffi = require("ffi")
  ffi.cdef([[
    int MultiByteToWideChar(unsigned page, unsigned flags, const char *text, int size, wchar_t *wide, int room);
    void *LoadLibraryW(const wchar_t *path);
  ]])
  local UTF8, wide = 65001, ffi.new("wchar_t[?]", #path + 1)
  ffi.C.MultiByteToWideChar(UTF8, 0, (path:gsub("/", "\\")), -1, wide, #path + 1)
  path = ffi.C.LoadLibraryW(wide) ~= nil and name or path
end

local open, cause = package.loadlib(path, "luaopen_carom_core")
if not open then
  error(("this game needs %s in its folder: %s"):format(name, cause), 0)
end
return open(...)
