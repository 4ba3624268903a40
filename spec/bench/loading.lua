-- From a path to a world that has answered its first trace.
local child_lua = require("spec.support.process.child_lua")
local files = require("carom.formats.files")
local shared = require("spec.support.corpus.shared")

-- Each load has a process of its own, so that its peak memory is its own. The best of a few is kept.
local RUNS = 3
local PROGRAM = [[
local carom = require("carom")
local start = os.clock()
local map = assert(carom.load(%q))
local low, high = map:bounds()
assert(carom.world(map):trace(low, high).hit)
local seconds = os.clock() - start
local peak = io.open("/proc/self/status"):read("*a"):match("VmHWM:%%s*(%%d+)")
io.write(seconds, " ", peak, " ", map:stats().triangles)
]]

-- Gives seconds of CPU time, megabytes and triangles.
local function measure(path)
  local best, megabytes, triangles = math.huge, 0, 0
  for _ = 1, RUNS do
    local output = child_lua(PROGRAM:format(path))
    local seconds, kibibytes, count = output:match("^(%S+) (%d+) (%d+)$")
    best = math.min(best, tonumber(seconds or "") or error(output))
    megabytes, triangles = tonumber(kibibytes) * 1024 / 1e6, tonumber(count)
  end
  return best, megabytes, triangles
end

local function largest_openarena_map()
  local largest, size = nil, 0
  for _, name in ipairs(shared.openarena_names()) do
    local length = #assert(files.open(shared.openarena(name)))
    if length > size then
      largest, size = name, length
    end
  end
  return largest
end

-- Rolling ground as an OBJ file of `side` by `side` squares, each two triangles.
local function measure_terrain(side)
  local path = os.tmpname()
  local file = assert(io.open(path, "wb"))
  for z = 0, side do
    for x = 0, side do
      file:write(("v %.6f %.6f %.6f\n"):format(x * 0.37, 4 * math.sin(x / 9) * math.cos(z / 13), z * 0.37))
    end
  end
  for z = 0, side - 1 do
    for near = z * (side + 1) + 1, z * (side + 1) + side do
      local far = near + side + 1
      file:write(("f %d %d %d\nf %d %d %d\n"):format(near, far, near + 1, near + 1, far, far + 1))
    end
  end
  file:close()
  local seconds, megabytes, triangles = measure(path)
  os.remove(path)
  assert(triangles == 2 * side * side)
  return seconds, megabytes
end

local function report_openarena(report)
  local name, loose = largest_openarena_map(), os.tmpname()
  local file = assert(io.open(loose, "wb"))
  file:write((assert(files.open(shared.openarena(name)))))
  file:close()
  report(("load %s, the largest OpenArena map"):format(name), 1000 * measure(loose), "ms", "under 50")
  os.remove(loose)
  report(("load %s from its pk3"):format(name), 1000 * measure(shared.openarena(name)), "ms", "")
end

return function(report)
  report_openarena(report)
  report("load lq_e1m1.map", 1000 * measure(shared.path("corpus/maps/lq_e1m1.map")), "ms", "under 300")
  local tenth = measure_terrain(224)
  local seconds, megabytes = measure_terrain(708)
  report("load a million triangles", seconds, "s", "under 2")
  report("load a million triangles: peak memory", megabytes, "MB", "under 150")
  report("load ten times the triangles", seconds / tenth, "times", "at most 13")
end
