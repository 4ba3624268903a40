-- The whole of `world:trace` from Lua, with `into`.
local carom = require("carom")
local scenes = require("spec.bench.scenes")
local shared = require("spec.support.corpus.shared")
local workloads = require("spec.support.corpus.workloads")

local QUERIES, CASTS_A_TURN = 1000, 10000

-- Each timer gets a loop of its own, as it would in a game, and so a compiled trace of its own.
local LOOP = [[
  local world, starts, ends, shape, mask, result = ...
  for i = 1, #starts do
    world:trace(starts[i], ends[i], shape, mask, result)
  end
]]

-- Gives a function that makes the casts, and gives the nanoseconds of one.
local function timer(world, starts, ends, shape, mask)
  local loop, result = assert(load(LOOP)), world:trace(starts[1], ends[1])
  local laps = math.ceil(CASTS_A_TURN / #starts)
  return function()
    local start = os.clock()
    for _ = 1, laps do
      loop(world, starts, ends, shape, mask, result)
    end
    return (os.clock() - start) / (laps * #starts) * 1e9
  end
end

local function timer_of_lines(world, lines, shape)
  local starts, ends = {}, {}
  for at = 1, #lines, 6 do
    starts[#starts + 1] = carom.vec3(lines[at], lines[at + 1], lines[at + 2])
    ends[#ends + 1] = carom.vec3(lines[at + 3], lines[at + 4], lines[at + 5])
  end
  return timer(world, starts, ends, shape, "solid")
end

-- `queries` holds QUERIES of each kind, one kind after another.
local function timer_of_kind(world, queries, kind_number)
  local starts, ends, first = {}, {}, (kind_number - 1) * QUERIES
  for i = 1, QUERIES do
    starts[i], ends[i] = queries[first + i][1], queries[first + i][2]
  end
  return timer(world, starts, ends, workloads.arguments(queries[first + 1]))
end

local function geometric_mean(timers)
  local sum = 0
  for _, time in ipairs(timers) do
    sum = sum + math.log(time())
  end
  return math.exp(sum / #timers)
end

local function on_meshes(lines, shape)
  local timers = {}
  scenes.each_mesh(function(scene)
    timers[#timers + 1] = timer_of_lines(scene.world, scene[lines], shape)
  end)
  return function(report)
    report(("a cast, over %d meshes"):format(#timers), geometric_mean(timers), "ns")
  end
end

local cases = {}

function cases.mesh_rays()
  return on_meshes("rays")
end

function cases.mesh_capsules()
  return on_meshes("sweeps", carom.capsule(15, 56))
end

function cases.level_rays()
  local timers = {}
  scenes.each_map(function(scene)
    timers[#timers + 1] = timer_of_lines(scene.world, scene.rays)
  end)
  return function(report)
    report(("a ray, over %d maps"):format(#timers), geometric_mean(timers), "ns")
  end
end

function cases.level_traces()
  local timers = {}
  for _, name in ipairs(scenes.MAPS) do
    local map = assert(carom.load(shared.openarena(name)))
    local world, queries = carom.world(map), workloads.make(map, QUERIES, 1)
    for number in ipairs(workloads.KINDS) do
      timers[number] = timers[number] or {}
      table.insert(timers[number], timer_of_kind(world, queries, number))
    end
  end
  return function(report)
    for number, kind in ipairs(workloads.KINDS) do
      report(("a %s, over %d maps"):format(kind, #scenes.MAPS), geometric_mean(timers[number]), "ns")
    end
  end
end

return cases
