-- `next`, `pairs` and a count of a table's keys, for code that runs often.
--
-- On x64, LuaJIT 2.1 before April 2022 can compile a traversal into code that crashes (its issue 829). Those builds
-- all call themselves beta, as do some later ones. There C functions stand in, which are never compiled.
local core = require("carom.core")

local jit = package.loaded.jit
local compiles = jit and jit.status()

local traverse = { next = next, pairs = pairs, count = core.count_keys }

-- Recursion, not a loop, so that LuaJIT compiles it into its caller.
local function count_from(list, key)
  return key == nil and 0 or 1 + count_from(list, (next(list, key)))
end

if compiles and jit.arch == "x64" and jit.version:find("beta") then
  traverse.next = core.next
  function traverse.pairs(list)
    return core.next, list, nil
  end
elseif compiles then
  function traverse.count(list)
    return (count_from(list, (next(list))))
  end
end

return traverse
