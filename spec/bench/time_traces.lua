-- time_traces.lua MAP QUERIES: prints the nanoseconds of a `world:trace` for each kind of query in the file,
-- as the best of several passes, in CPU time.
local carom = require("carom")
local workloads = require("spec.support.corpus.workloads")

local PASSES, LAPS = 15, 2

local world, queries = carom.world(assert(carom.load(arg[1]))), workloads.read(arg[2])
local size = #queries / #workloads.KINDS

-- Each kind gets a loop of its own, as it would in a game, and so a compiled trace of its own.
local LOOP = [[
  local world, starts, ends, shape, mask, result = ...
  for i = 1, #starts do
    world:trace(starts[i], ends[i], shape, mask, result)
  end
]]

for first = 1, #queries, size do
  local starts, ends, best, loop = {}, {}, math.huge, assert(load(LOOP))
  for i = 0, LAPS * size - 1 do
    starts[i + 1], ends[i + 1] = queries[first + i % size][1], queries[first + i % size][2]
  end
  local shape, mask = workloads.arguments(queries[first])
  local result = world:trace(starts[1], ends[1])
  for _ = 1, PASSES do
    local began = os.clock()
    loop(world, starts, ends, shape, mask, result)
    best = math.min(best, os.clock() - began)
  end
  print(best / #starts * 1e9)
end
