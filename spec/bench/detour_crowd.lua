-- A crowd beside DetourCrowd's, on the same levels, in turns. carom's time is that of the whole tick: paths, `follow`,
-- `walk` with its collisions, and the level's own entities.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local contest = require("spec.bench.contest")
local crowds = require("spec.support.scenes.crowds")
local ffi = require("ffi")
local nav = require("carom.nav")
local shared = require("spec.support.corpus.shared")

ffi.cdef([[
  void *recast_build(const double *, size_t);
  void recast_free(void *);
  void *crowd_new(void *, const double *, size_t, int);
  void crowd_free(void *);
  int crowd_run(void *, int, double);
]])

local MAPS, BOTS, SECONDS = { "oa_dm1", "ctf_gate1" }, 32, 5

local function flatten(points)
  local numbers = {}
  for i, point in ipairs(points) do
    numbers[3 * i - 2], numbers[3 * i - 1], numbers[3 * i] = point:unpack()
  end
  return contest.doubles(numbers)
end

-- Gives the share of some seconds of the crowd that the world's own step takes: the walkers' moves and the level.
local function share_of_step(crowd)
  local world, stepping, began = crowd.world, 0, os.clock()
  local function step()
    local start = os.clock()
    world:step()
    stepping = stepping + os.clock() - start
  end
  crowd.world = setmetatable({ step = step }, { __index = world })
  crowds.run(crowd, SECONDS)
  crowd.world = world
  return stepping / (os.clock() - began)
end

local function compare(report, peer, name)
  local map = assert(carom.load(shared.openarena(name)))
  local world, triangles = bots.start(map), map:triangles("player")
  local ours = crowds.new(world, nav.build(world), BOTS, true, 1)
  local mesh = peer.recast_build(contest.doubles(triangles), #triangles / 9)
  assert(mesh ~= nil, "Recast could not build " .. name)
  local theirs = peer.crowd_new(mesh, flatten(ours.places), #ours.places, BOTS)
  local ticks, arrivals = SECONDS * world.tick_rate, 0
  local times = contest.race({
    function()
      crowds.run(ours, SECONDS)
    end,
    function()
      arrivals = arrivals + peer.crowd_run(theirs, ticks, world.dt)
    end,
  })
  local scale = 1e6 / ticks / BOTS
  local unit = "times DetourCrowd (%.1f and %.1f us a bot; %d and %d arrivals)"
  unit = unit:format(times[1] * scale, times[2] * scale, ours.arrivals, arrivals)
  report("a crowd's tick on " .. name, times[2] / times[1], unit, "1")
  report("of that, paths and steering", 100 * (1 - share_of_step(ours)), "%")
  peer.crowd_free(theirs)
  peer.recast_free(mesh)
end

return function(report)
  local peer =
    contest.build("detour_crowd", "-I/usr/include/recastnavigation -lRecast -lDetour -lDetourCrowd")
  if not peer then
    return report("DetourCrowd", "skipped:", "it is not installed, or there is no C++ compiler")
  end
  for _, name in ipairs(MAPS) do
    compare(report, peer, name)
  end
end
