-- Starts the Lua language server's check so that its verdict is the same on every run. The server's own
-- interpreter runs this file: `lua-language-server .make/type_check.lua --check_worker FOLDER ...`.
--
-- The server keeps the first type that it infers for an expression. Where types depend on each other in a
-- circle, that type depends on which was asked for first, and two things change that order from run to run.

-- First, it orders its checks by the time that each has taken so far. Here they all take none.
local real_clock = os.clock
rawset(os, "clock", function()
  return debug.getinfo(2, "S").source:find("core/diagnostics/init.lua", 1, true) and 0 or real_clock()
end)

-- Second, it goes through names and files in the order of `pairs`, which each process seeds anew.
local real_pairs = pairs
rawset(_G, "pairs", function(set)
  local keys, at = {}, 0
  for key in real_pairs(set) do
    if type(key) ~= "string" or getmetatable(set) then
      return real_pairs(set)
    end
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return function()
    repeat
      at = at + 1
    until keys[at] == nil or set[keys[at]] ~= nil
    return keys[at], set[keys[at]]
  end
end)

-- The interpreter looks for C modules beside itself, in the server's bin folder.
local server = assert(package.cpath:match("([^;]+)/[^/]+/[^/]+$"))
package.path = ("%s/script/?.lua;%s/script/?/init.lua"):format(server, server)
dofile(server .. "/main.lua")
