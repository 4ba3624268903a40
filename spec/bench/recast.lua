-- Navigation beside Recast and Detour, on the same levels and between the same places, in turns.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local contest = require("spec.bench.contest")
local core = require("carom.core")
local ffi = require("ffi")
local nav = require("carom.nav")
local new_random = require("spec.support.random")
local shared = require("spec.support.corpus.shared")

ffi.cdef([[
  void *recast_build(const double *, size_t);
  void recast_free(void *);
  size_t recast_bytes(const void *);
  size_t recast_paths(void *, const double *, size_t, bool *);
]])

local MAPS, PAIRS = { "oa_dm7", "ctf_gate1", "am_thornish" }, 2000

local function bytes_held()
  collectgarbage()
  collectgarbage()
  return core.memory_in_use() + collectgarbage("count") * 1024
end

local function as_lines(pairs_of_points)
  local numbers = {}
  for i, ends in ipairs(pairs_of_points) do
    numbers[6 * i - 5], numbers[6 * i - 4], numbers[6 * i - 3] = ends[1]:unpack()
    numbers[6 * i - 2], numbers[6 * i - 1], numbers[6 * i] = ends[2]:unpack()
  end
  return contest.doubles(numbers)
end

-- Pairs of places between which both have a path. They lie a little off the graph's points, as a bot does.
local function common_trips(recast, mesh, graph, world)
  local places, random, trips, common = graph:reachable(bots.spawn_points(world)), new_random(1), {}, {}
  for i = 1, PAIRS do
    trips[i] = { places[random(#places)] + { 0.5, 0.5, 1 }, places[random(#places)] + { 0.5, 0.5, 1 } }
  end
  local found = ffi.new("bool[?]", PAIRS)
  recast.recast_paths(mesh, as_lines(trips), PAIRS, found)
  for i, trip in ipairs(trips) do
    common[#common + 1] = found[i - 1] and graph:path(trip[1], trip[2]) and trip or nil
  end
  assert(#common >= PAIRS / 20, "Detour and carom have too few paths in common")
  return common
end

local function compare_paths(report, name, recast, mesh, graph, trips)
  local lines, found = as_lines(trips), ffi.new("bool[?]", #trips)
  local times = contest.race({
    function()
      for _, trip in ipairs(trips) do
        graph:path(trip[1], trip[2])
      end
    end,
    function()
      recast.recast_paths(mesh, lines, #trips, found)
    end,
  })
  local unit = ("times Detour (%.1f and %.1f us; %d paths)"):format(
    times[1] / #trips * 1e6,
    times[2] / #trips * 1e6,
    #trips
  )
  report("a path on " .. name, times[2] / times[1], unit, "1")
end

local function compare(report, recast, name)
  local map = assert(carom.load(shared.openarena(name)))
  local world, list = bots.start(map), map:triangles("player")
  local triangles = contest.doubles(list)
  local times = contest.race({
    function()
      nav.build(world)
    end,
    function()
      recast.recast_free(recast.recast_build(triangles, #list / 9))
    end,
  })
  local unit = ("times Recast (%.0f and %.0f ms)"):format(times[1] * 1e3, times[2] * 1e3)
  report("the graph of " .. name, times[2] / times[1], unit, "1")

  local mesh, before = recast.recast_build(triangles, #list / 9), bytes_held()
  assert(mesh ~= nil, "Recast could not build " .. name)
  local graph = nav.build(world)
  local ours, theirs = bytes_held() - before, tonumber(recast.recast_bytes(mesh))
  unit = ("times as small as Detour (%.0f and %.0f KB, without the searches' scratch)"):format(
    ours / 1024,
    theirs / 1024
  )
  report("memory on " .. name, theirs / ours, unit, "0.25")
  compare_paths(report, name, recast, mesh, graph, common_trips(recast, mesh, graph, world))
  recast.recast_free(mesh)
end

return function(report)
  local recast = contest.build("recast", "-I/usr/include/recastnavigation -lRecast -lDetour")
  if not recast then
    return report("Recast", "skipped:", "it is not installed, or there is no C++ compiler")
  end
  for _, name in ipairs(MAPS) do
    compare(report, recast, name)
  end
end
