-- Racing carom, from C, against a peer in spec/bench/peers on the same queries.
local carom = require("carom")
local core = require("carom.core")
local ffi = require("ffi")
local scratch = require("spec.support.files.scratch")

ffi.cdef([[
  void *peer_scene(const double *, size_t, size_t, int);
  void *peer_heightfield(const double *, int, double);
  void peer_free(void *);
  void peer_trace(void *, int, const double *, const double *, size_t, double *);
  size_t peer_intersect(const double *, const double *, size_t, int);
  void own_trace(void *, const void *, const void *, uint32_t, const double *, size_t, double *);
]])

local PASSES = 7

-- Hits are the same if their stops, which differ by carom's skin and the peers' margins, are this near.
local SAME_WITHIN, LEAST_AGREEING = 2, 0.9

-- The library stays loaded to the end: unloading Embree under its own threads crashes.
local function build(name, flags)
  local path = ("build/bench/%s.so"):format(name)
  local compile = "c++ -O2 -Isrc -shared -fPIC -Wl,-z,nodelete spec/bench/peers/%s.cpp -o %s %s"
  scratch.run("mkdir -p build/bench; rm -f " .. path .. "; " .. compile:format(name, path, flags))
  local built, library = pcall(ffi.load, "./" .. path)
  return built and library or nil
end

local function doubles(list)
  local array = ffi.new("double[?]", #list)
  for i, number in ipairs(list) do
    array[i - 1] = number
  end
  return array
end

-- The best CPU time of each of the functions, which take turns.
local function race(contenders)
  local best = {}
  for _ = 1, PASSES do
    for i, contender in ipairs(contenders) do
      local began = os.clock()
      contender()
      best[i] = math.min(best[i] or math.huge, os.clock() - began)
    end
  end
  return best
end

local function agreeing(lines, ours, theirs)
  local same = 0
  for i = 0, #lines / 6 - 1 do
    local length =
      carom.vec3(unpack(lines, 6 * i + 1, 6 * i + 3)):distance({ unpack(lines, 6 * i + 4, 6 * i + 6) })
    same = same + (math.abs(ours[i] - theirs[i]) * length <= SAME_WITHIN and 1 or 0)
  end
  return same / (#lines / 6)
end

local own = build("carom", "")
local trace_address = ffi.cast("void **", select(2, core.ffi_interface()).carom_world_trace)[0]

local function pointer(object)
  return object and ffi.cast("void **", object[1])[0]
end

-- How many times as fast carom is as the peer's best set-up, carom's nanoseconds, and the share that agree.
local function compare(scene, peer, setups, work, lines)
  local count, numbers, half = #lines / 6, doubles(lines), doubles(work.half)
  local ours, theirs = ffi.new("double[?]", count), ffi.new("double[?]", count)
  local contenders = {
    function()
      own.own_trace(
        trace_address,
        pointer(scene.world),
        pointer(work.shape),
        carom.mask("solid"),
        numbers,
        count,
        ours
      )
    end,
  }
  for i, setup in ipairs(setups) do
    contenders[i + 1] = function()
      peer.peer_trace(setup, work.number, half, numbers, count, theirs)
    end
  end
  local times = race(contenders)
  local share = agreeing(lines, ours, theirs)
  assert(
    share >= LEAST_AGREEING,
    ("%s, %s: only %.1f%% of the hits agree"):format(scene.name, work.name, 100 * share)
  )
  return {
    ratio = math.min(unpack(times, 2)) / times[1],
    time = times[1] / count * 1e9,
    share = share,
    scene = scene.name,
  }
end

return { build = build, doubles = doubles, race = race, compare = compare, is_ready = own ~= nil }
