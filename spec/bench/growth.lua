-- How the cost of each operation grows: its time and memory at a usual size, and how many times as much it takes at
-- ten times that size. About 10 is in step; about 100 is quadratic. CAROM_GROWTH scales the sizes.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local core = require("carom.core")
local map_text = require("spec.support.files.map_text")
local nav = require("carom.nav")

local SCALE, ROUNDS, SPACING = tonumber(os.getenv("CAROM_GROWTH")) or 1, 3, 64
local CUBE = carom.box({ -8, -8, -8 }, { 8, 8, 8 })

local function side_of(count)
  return math.ceil(math.sqrt(count))
end

-- Places on a square, which is as crowded at every size.
local function place(index, count)
  local side = side_of(count)
  return carom.vec3(index % side * SPACING, math.floor(index / side) * SPACING, 9)
end

local function floor_for(count, contents, top)
  local world, far = carom.world(), (side_of(count) + 1) * SPACING
  world:define(require("carom.quake"))
  world:define("thing", { shape = CUBE, contents = "body", use = function() end, touch = function() end })
  world:spawn(
    "thing",
    { shape = carom.box({ -SPACING, -SPACING, -16 }, { far, far, top or 0 }), contents = contents or "solid" }
  )
  return world
end

local function populate(world, count, classname, fields_of)
  local things = {}
  for index = 1, count do
    local fields = fields_of and fields_of(index) or {}
    fields.position, fields.shape = place(index, count), CUBE
    things[index] = world:spawn(classname or "thing", fields)
  end
  return things
end

local function named(index)
  return { keys = { targetname = "t" .. index, target = "t" .. math.max(index - 1, 1) } }
end

local function triangles(count)
  local numbers = {}
  for index = 1, count do
    local x, y = place(index, count):unpack()
    for _, number in ipairs({ x, y, 0, x + SPACING, y, 0, x, y + SPACING, index % 7 }) do
      numbers[#numbers + 1] = number
    end
  end
  return numbers
end

-- Each row is a name, a size, and a function that prepares that many of something and gives the work to measure.
local ROWS = {}

local function row(name, size, prepare)
  ROWS[#ROWS + 1] = { name = name, size = math.ceil(size * SCALE), prepare = prepare }
end

-- `action(world, thing, index)` is called for each of a crowd, and then a tick is run.
local function for_each(name, action, in_trigger)
  row(name, 1000, function(count)
    local world = in_trigger and floor_for(count, "trigger", 64) or floor_for(count)
    local things = populate(world, count, "thing", named)
    return function()
      for index, thing in ipairs(things) do
        action(world, thing, index)
      end
      world:step()
    end
  end)
end

-- `action(world, prepared)` is called once, on a crowd with timers.
local function for_world(name, action, prepare)
  row(name, 1000, function(count)
    local world = floor_for(count)
    for _, thing in ipairs(populate(world, count, "thing", named)) do
      thing:after(1, "use")
    end
    local prepared = prepare and prepare(world)
    return function()
      return action(world, prepared)
    end
  end)
end

local DOWN, AHEAD = carom.vec3(0, 0, -32), carom.vec3(20, 0, 0)

for _, query in ipairs({ "trace", "trace_all" }) do
  for_each("world:" .. query, function(world, thing)
    world[query](world, thing.position + AHEAD, thing.position + DOWN, CUBE)
  end)
end
for _, query in ipairs({ "overlaps", "overlapping", "contents", "depenetrate" }) do
  for_each("world:" .. query, function(world, thing)
    world[query](world, thing.position, CUBE)
  end)
end
for _, move in ipairs({ "move", "slide", "push" }) do
  for_each("entity:" .. move, function(_, thing)
    thing[move](thing, AHEAD)
  end)
end
for_each("world:add", function(world, thing)
  world:add(CUBE, { position = thing.position + AHEAD })
end)
for_each("world:find by name", function(world, _, index)
  world:find({ targetname = "t" .. index })
end)
for_each("behaviours.fire_targets", function(_, thing)
  behaviours.fire_targets(thing)
end)
for_each("entity:after and timer:cancel", function(_, thing, index)
  thing:after(0, "use")
  thing:after(index, "use"):cancel()
end)
for_each("entity:remove in a trigger", function(_, thing)
  thing:remove()
end, true)
for_each("entity:step in a trigger", function(_, thing)
  thing:step()
end, true)
row("entity:snapshot and restore in a trigger", 1000, function(count)
  local world = floor_for(count, "trigger", 64)
  local things = populate(world, count)
  world:step()
  return function()
    for _, thing in ipairs(things) do
      assert(thing:restore(thing:snapshot()))
    end
  end
end)

for _, method in ipairs({ "snapshot", "checksum", "checkpoint", "entities", "debug_lines" }) do
  for_world("world:" .. method, function(world)
    return world[method](world)
  end)
end
for back, save in pairs({ restore = "snapshot", rewind = "checkpoint" }) do
  for_world("world:" .. back, function(world, saved)
    assert(world[back](world, saved))
  end, function(world)
    return world[save](world)
  end)
end
for_world("world:define again", function(world)
  world:define("thing", { shape = CUBE })
end)
for_world("carom.voxelize", function(world)
  return carom.voxelize(world, 16)
end)
for_world("recorder:step", function(_, recorder)
  assert(recorder:step() and recorder:close())
end, function(world)
  return assert(carom.replay.record(world, "/dev/null"))
end)

for _, name in ipairs({ "walk", "bounce", "fly" }) do
  row("ten ticks of behaviours." .. name, 1000, function(count)
    local world = floor_for(count)
    populate(world, count, "thing", function()
      return { update = behaviours[name], velocity = AHEAD, input = { move = { 1, 0, 0 } } }
    end)
    return function()
      world:step(10)
    end
  end)
end
for _, classname in ipairs({ "thing", "func_door", "trigger_teleport" }) do
  row("world:spawn of " .. classname, 300, function(count)
    local world = floor_for(count)
    return function()
      populate(world, count, classname, named)
      world:step()
    end
  end)
end
row("a chain of relays", 1000, function(count)
  local relays = populate(floor_for(count), count, "trigger_relay", named)
  return function()
    relays[count]:use()
  end
end)

row("carom.mesh", 10000, function(count)
  local numbers = triangles(count)
  return function()
    return carom.mesh(numbers)
  end
end)
row("carom.hull", 400, function(count)
  local world, points = carom.world(), {}
  for index = 1, count do
    points[index] = carom.vec3(world:random() - 0.5, world:random() - 0.5, world:random() - 0.5):normalized()
      * 64
  end
  return function()
    return carom.hull(points)
  end
end)
row("carom.parse and spawn_map", 1000, function(count)
  local text = { map_text.world(map_text.box({ 0, 0, -16 }, { 64, 64, 0 })) }
  for index = 1, count do
    local x, y = place(index, count):unpack()
    text[index + 1] = map_text.entity("func_wall", {}, map_text.box({ x, y, 0 }, { x + 32, y + 32, 32 }))
  end
  local bytes = table.concat(text)
  return function()
    return carom.world(assert(carom.parse(bytes))):spawn_map()
  end
end)
row("world:trace_batch", 10000, function(count)
  local world, rays = floor_for(count), carom.trace_batch(count)
  return function()
    for index = 1, count do
      rays:set(index, place(index, count), place(index, count) + DOWN)
    end
    world:trace_batch(rays)
  end
end)
row("nav.build and graph:path", 100, function(count)
  local world, far = carom.world(), side_of(count) * SPACING
  world:add(carom.box({ 0, 0, -16 }, { far, far, 0 }))
  return function()
    local graph = nav.build(world)
    return graph, assert(graph:path({ 32, 32, 25 }, { far - 32, far - 32, 25 }))
  end
end)

local function bytes_in_use()
  return collectgarbage("count") * 1024 + core.memory_in_use()
end

-- The least of a few rounds. The collector is stopped, so the memory includes Lua's garbage.
local function measure(prepare, count)
  local seconds, bytes = math.huge, math.huge
  for _ = 1, ROUNDS do
    local work = prepare(count)
    collectgarbage()
    collectgarbage("stop")
    local before, start = bytes_in_use(), os.clock()
    work()
    seconds, bytes = math.min(seconds, os.clock() - start), math.min(bytes, bytes_in_use() - before)
    collectgarbage("restart")
  end
  -- The ratios of what is too small to measure would be noise.
  return math.max(seconds, 1e-5), math.max(bytes, 4096)
end

return function(report)
  table.sort(ROWS, function(a, b)
    return a.name < b.name
  end)
  for _, each in ipairs(ROWS) do
    local seconds, bytes = measure(each.prepare, each.size)
    local more_seconds, more_bytes = measure(each.prepare, 10 * each.size)
    local label = ("%s, %d"):format(each.name, each.size)
    report(label .. ": time", seconds * 1e3, "ms")
    report(label .. ": time at ten times the size", more_seconds / seconds, "times")
    report(label .. ": memory", bytes / 1024, "KB")
    report(label .. ": memory at ten times the size", more_bytes / bytes, "times")
  end
end
