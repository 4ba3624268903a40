local atom_lists = require("carom.snapshot.atom_lists")
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local core = require("carom.core")
local course = require("spec.support.scenes.course")
local format = require("carom.snapshot.format")
local nav = require("carom.nav")
local new_level = require("spec.support.scenes.stored_graph")
local new_random = require("spec.support.random")
local scratch = require("spec.support.files.scratch")

local FIXTURE, KIND = "spec/fixtures/stored/level-1.nav", "navigation graph"
local START, GOAL = { 16, 48, 24 }, { 1104, 48, 24 }

local function refusal(world, bytes)
  local graph, message = nav.load(world, bytes)
  assert.is_nil(graph)
  return message
end

local function use(graph)
  graph:path(START, GOAL, { partial = true })
  graph:random_point(GOAL)
  graph:can_walk(START, GOAL)
  graph:links()
  graph:update({ 0, 0, 0 }, { 8, 8, 8 })
  return graph:path(GOAL, START), graph:save()
end

describe("a saved graph", function()
  course.each(function(kind, name)
    it("comes back with its shape and its added links, for " .. name, function()
      local function level()
        local scene = course.new(kind)
        scene:solid(0, 0, -16, 256, 128, 0)
        scene:profile({ 64, 0, 192, 0, 192, 70 }, 0, 50)
        scene:solid(900, 0, -16, 1000, 128, 0)
        return scene
      end
      local scene = level()
      local graph, from, to =
        nav.build(scene.world, { shape = scene.shape }), scene:origin(16, 16, 0), scene:origin(950, 16, 0)
      graph:link(scene:origin(240, 80, 0), to, { kind = "rope", cost = 3 })
      local loaded = assert(nav.load(level().world, graph:save()))
      assert.same(graph.points, loaded.points)
      assert.same(graph:links(), loaded:links())
      assert.same(graph:path(from, to), loaded:path(from, to))
      assert.is_true(graph:save() == loaded:save())
    end)
  end)

  it("is small, and opens in a game that has gone on, where entities have other ids", function()
    local map = assert(carom.load("maps/foundry.map"))
    local graph, world = nav.build(bots.start(map)), carom.world(map)
    assert.is_true(#graph:save() < 60 * #graph.points)
    world:define((require("carom.quake")))
    world:spawn("info_notnull")
    world:spawn_map()
    world:step(200)
    assert.same({ 8, 8 }, { bots.trial(world, assert(nav.load(world, graph:save())), 8, new_random(1)) })
  end)

  it("of version 1 opens, with its entities", function()
    local world = new_level()
    local graph = assert(nav.load(world, scratch.read(FIXTURE)))
    local path = graph:path(START, GOAL)
    assert.equal("enter jump lift run teleport", bots.ways(path))
    assert.equal("rope", bots.ways(graph:path(GOAL, START)))
    for _, name in ipairs({ "door", "lift", "portal" }) do
      graph:close(world:find(name)[1])
      assert.is_nil(graph:path(START, GOAL))
      graph:open(world:find(name)[1])
    end
  end)

  it("is refused, with the cause, for another level or in another form", function()
    local bytes, world = scratch.read(FIXTURE), new_level()
    assert.matches("not a carom navigation graph", refusal(world, ""))
    assert.matches("this is a carom world snapshot", refusal(world, world:snapshot()))
    assert.matches("format version 2", refusal(world, bytes:sub(1, 7) .. "\2" .. bytes:sub(9)))
    assert.matches("damaged", refusal(world, bytes:sub(1, -2)))
    world.gravity = 100
    assert.matches("gravity is 800, not 100", refusal(world, bytes))
    world = new_level()
    local crate = world:add(carom.box({ 0, 0, 0 }, { 8, 8, 8 }))
    assert.matches("another level", refusal(world, bytes))
    assert.is_table(nav.load(world, bytes, { filter = { ignore = crate } }))
  end)

  it("that is damaged, with a CRC that fits, is refused or is safe to use", function()
    local world, random, opened, tries = new_level(), new_random(3), 0, 150
    local odd = { 0, -1, 1, 0.5, 3, 1e9, -1e15, 1e300, math.huge, true, false, "", "sphere" }
    for _ = 1, tries do
      local atoms, count = format.open(scratch.read(FIXTURE), KIND)
      local nodes, at = atoms[count], random(#atoms[count])
      if random(3) == 1 then
        atoms[random(count)] = odd[random(#odd)]
      else
        atoms[count] = nodes:sub(1, at - 1) .. string.char(random(256) - 1) .. nodes:sub(at + 1)
      end
      local graph, message = nav.load(world, atom_lists.pack(atoms, count, format.prefix(KIND)))
      if graph then
        local used, complaint = pcall(use, graph)
        assert(used or complaint:find("spacing"), complaint)
        opened = opened + 1
      else
        assert(message:find("damaged") or message:find("the graph is for"), message)
      end
    end
    assert.is_true(opened > tries / 10 and opened < tries)
  end)
end)

describe("running out of memory", function()
  it("in navigation is an error, and leaks nothing", function()
    local world, bytes = new_level(), scratch.read(FIXTURE)
    local function work()
      use(nav.build(world, { spacing = 64 }))
      local graph, message = nav.load(world, bytes)
      use(graph or error(message))
    end
    local function held()
      collectgarbage()
      collectgarbage()
      return core.memory_in_use()
    end
    work()
    local before, allowed = held(), 0
    repeat
      core.fail_allocations(allowed)
      local done, message = pcall(work)
      core.fail_allocations()
      assert(done or tostring(message):find("memory"), message)
      allowed = allowed + 1 + math.floor(allowed / 16)
    until done
    assert.is_true(allowed > 100 and held() <= before)
  end)
end)
