-- Worlds of placed blocks, each shape's sweep beside a box's, and batches on two threads.
local carom = require("carom")
local core = require("carom.core")
local seeded = require("spec.support.random")
local shared = require("spec.support.corpus.shared")
local workloads = require("spec.support.corpus.workloads")

local PASSES, QUERIES = 7, 1000
local MAPS = { "oa_dm1", "oa_dm4", "aggressor", "oasago2" }
local BLOCK_SIZE = 64

-- The least time of each contender; they take turns.
local function race(contenders, clock)
  local best = {}
  for _ = 1, PASSES do
    for i, contender in ipairs(contenders) do
      local start = clock()
      contender()
      best[i] = math.min(best[i] or math.huge, clock() - start)
    end
  end
  return best
end

local function place_blocks(count)
  local side, world, random = math.ceil(math.sqrt(count)), carom.world(), seeded(1)
  local block = carom.mesh(
    carom.hull({ -32, -32, 0, 32, -32, 0, 32, 32, 0, -32, 32, 0, 32, -32, 16, 32, 32, 16 }):triangles()
  )
  local turns = { { 0, 0, 0, 1 }, { 0, 0, 1, 1 }, { 0, 0, 1, 0 }, { 0, 0, -1, 1 } }
  collectgarbage()
  local bytes, start = core.memory_in_use(), os.clock()
  for i = 0, count - 1 do
    local position = { i % side * BLOCK_SIZE, math.floor(i / side) * BLOCK_SIZE, 0 }
    world:add(block, { position = position, rotation = turns[random(4)] })
  end
  return world, side * BLOCK_SIZE, os.clock() - start, (core.memory_in_use() - bytes) / count
end

-- Short moves down on to the blocks: one after another along a path, as a vehicle's are, or scattered.
local function short_traces(world, width, scattered)
  local random, batch, box = seeded(2), carom.trace_batch(20000), carom.box({ -8, -8, -8 }, { 8, 8, 8 })
  local x, y = 0, 0
  for i = 1, batch.count do
    local step = (scattered or i % 100 == 1) and width or 8
    x, y = (x + step * random()) % width, (y + step * random()) % width
    batch:set(i, x, y, 32, x + 8, y, 0)
  end
  return function()
    assert(world:trace_batch(batch, box) > batch.count * 0.9)
  end
end

local function report_blocks(report)
  local few, few_width = place_blocks(1000)
  local many, width, seconds, bytes = place_blocks(100000)
  report("100,000 placed blocks, in C", bytes, "bytes each", "under 400")
  report("placing them", seconds, "s", "under 1")
  for _, scattered in ipairs({ false, true }) do
    local times =
      race({ short_traces(few, few_width, scattered), short_traces(many, width, scattered) }, os.clock)
    local name = "a short trace among them, " .. (scattered and "scattered" or "along paths")
    report(name, times[2] / times[1], "times among 1,000", "at most 2")
  end
end

local function batch_of(queries, pool, repeats)
  local batch = carom.trace_batch(#queries * repeats, pool)
  for i = 1, batch.count do
    local query = queries[(i - 1) % #queries + 1]
    batch:set(i, query[1], query[2])
  end
  return batch
end

-- All are the size of the player's box, and lie inside it.
local SHAPES = {
  { "box", carom.box({ -15, -15, -24 }, { 15, 15, 24 }) },
  { "sphere", carom.sphere(15), "at most 3" },
  { "capsule", carom.capsule(15, 48), "at most 3" },
  { "OBB", carom.obb({ 0, 0, 0 }, { 12, 8, 20 }, { 0.05, 0.1, 0.3, 1 }) },
}

local function shape_ratios(world, queries, ratios)
  local batch, contenders = batch_of(queries, nil, 2), {}
  for i, entry in ipairs(SHAPES) do
    contenders[i] = function()
      world:trace_batch(batch, entry[2])
    end
  end
  local times = race(contenders, os.clock)
  for i = 1, #SHAPES do
    ratios[i] = (ratios[i] or 0) + math.log(times[i] / times[1]) / #MAPS
  end
end

local function with_volume(map)
  local queries = {}
  for _, query in ipairs(workloads.make(map, QUERIES, 1)) do
    queries[#queries + 1] = query[3] ~= query[4] and query or nil
  end
  return queries
end

local function report_shapes(report)
  local on_maps, on_meshes = {}, {}
  for _, name in ipairs(MAPS) do
    local map, meshed = assert(carom.load(shared.openarena(name))), carom.world()
    meshed:add(carom.mesh(map:triangles("solid")))
    shape_ratios(carom.world(map), with_volume(map), on_maps)
    shape_ratios(meshed, with_volume(map), on_meshes)
  end
  for i = 2, #SHAPES do
    report(SHAPES[i][1] .. " sweep on maps", math.exp(on_maps[i]), "times a box's", SHAPES[i][3])
    report(SHAPES[i][1] .. " sweep on meshes", math.exp(on_meshes[i]), "times a box's", SHAPES[i][3])
  end
end

-- Threads need the time on the wall, which Lua does not have.
local function wall_clock()
  local ffi = require("ffi")
  ffi.cdef("int gettimeofday(long time[2], void *zone);")
  local now = ffi.new("long[2]")
  return function()
    ffi.C.gettimeofday(now, nil)
    return tonumber(now[0]) + tonumber(now[1] % 2 ^ 32) / 1e6
  end
end

local function report_threads(report)
  local map, contenders = assert(carom.load(shared.openarena(MAPS[1]))), {}
  local world, queries = carom.world(map), workloads.make(map, QUERIES, 1)
  for count = 1, 2 do
    local batch = batch_of(queries, carom.threads(count), 25)
    contenders[count] = function()
      world:trace_batch(batch)
    end
  end
  local times = race(contenders, wall_clock())
  report("a batch of rays on two threads", times[1] / times[2], "times as fast as on one", "at least 1.7")
end

return function(report)
  report_blocks(report)
  if #shared.openarena_names() == 0 then
    return report("shapes and threads", "skipped:", "OpenArena's maps are not installed")
  end
  report_shapes(report)
  report_threads(report)
end
