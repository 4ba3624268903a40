-- Compares the ticks of two worlds. Each has a process of its own, so that neither pays for the collector's work on
-- the other, and they take short turns, so that both see the same machine. The times are sums over many cycles of
-- the collector.
local child = require("spec.bench.child")
local scratch = require("spec.support.files.scratch")

local TURNS = 120

local turns = {}

-- A world is `require(module)[name]()`, which also gives the ticks in a turn. The two pass a line around a ring.
local function play(module, name, result)
  local world, ticks = require(module)[name]()
  local spent, theirs = 0, 0
  io.stdout:setvbuf("line")
  for turn = 1, TURNS do
    if result or turn > 1 then
      theirs = io.read()
    end
    local start = os.clock()
    world:step(ticks)
    spent = spent + (turn > TURNS / 6 and os.clock() - start or 0) / ticks
    if not result or turn < TURNS then
      print(spent)
    end
  end
  if result then
    scratch.write(result, tostring(spent / theirs))
  end
end

-- How many times as long a tick of the second world takes.
function turns.ratio(module, first, second)
  return scratch.within(function(folder)
    local lua = jit and "luajit" or "lua5.4"
    local ring, result, start = folder .. "/ring", folder .. "/result", "spec/bench/turns.lua " .. module
    scratch.run("mkfifo " .. ring)
    local other = child.command(lua, ("%s %s %s >%s"):format(start, second, result, ring))
    child.run(lua, ("%s %s <%s | %s"):format(start, first, ring, other))
    return tonumber(scratch.read(result))
  end)
end

if ... ~= "spec.bench.turns" then
  play(...)
end

return turns
