-- A follower is never exactly on its line, so a link that holds only there must not be made.
local behaviours = require("carom.behaviours")
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local course = require("spec.support.scenes.course")
local map_text = require("spec.support.files.map_text")
local nav = require("carom.nav")
local small_levels = require("spec.support.scenes.small_levels")

local box, entity, world_of = map_text.box, map_text.entity, map_text.world
local start, trip, try_links = small_levels.start, small_levels.trip, small_levels.try_links

local WEST = box({ 0, 0, -16 }, { 256, 128, 0 })

local function has_link(graph, from, to)
  for _, link in ipairs(graph:links()) do
    if graph.points[link.from]:distance(from) < 1 and graph.points[link.to]:distance(to) < 1 then
      return true
    end
  end
  return false
end

describe("a link", function()
  course.each(function(kind, name)
    it("ends nowhere that a walker a unit aside would fall from, for " .. name, function()
      local scene = course.new(kind)
      local edge = scene.round and 133.75 or 129.25
      scene:solid(0, 0, -16, edge, 96, 0)
      local graph, ends = nav.build(scene.world, { shape = scene.shape }), {}
      for _, link in ipairs(graph:links()) do
        ends[link.to] = graph.points[link.to]
      end
      local farthest = 0
      for _, point in ipairs(graph.points) do
        farthest = math.max(farthest, scene:feet(point).x)
      end
      course.within(143.9, 144.1, farthest)
      for _, point in pairs(ends) do
        local bot = scene:player(0, 0, 0)
        bot.position = point + scene:vector(1, 0, 1)
        scene.world:step(16)
        assert.is_truthy(bot.ground, tostring(scene:feet(point)))
        bot:remove()
      end
    end)
  end)

  it("does not end a hair from a teleporter, or shave its corner", function()
    local _, graph = start(
      world_of(WEST),
      entity("trigger_teleport", { target = "far" }, box({ 128.25, 64.5, 0 }, { 159.75, 128, 64 })),
      entity("info_teleport_destination", { targetname = "far", origin = "32 32 0" })
    )
    assert.is_true(has_link(graph, { 80, 16, 24 }, { 112, 16, 24 }))
    assert.is_false(has_link(graph, { 80, 112, 24 }, { 112, 112, 24 }))
    assert.is_false(has_link(graph, { 144, 16, 24 }, { 144, 48, 24 }))
  end)

  it("does not bridge a crack that is a hair wider than the walker", function()
    local function walks(crack)
      local _, graph =
        start(world_of(box({ 0, 0, -16 }, { 120, 128, 0 }), box({ 120 + crack, 0, -16 }, { 256, 128, 8 })))
      return bots.ways(graph:path({ 16, 48, 24 }, { 208, 48, 32 })) == ""
    end
    assert.same({ true, false }, { walks(31), walks(32.5) })
  end)

  it("takes off to one side of a corner that it would clear only on its very line", function()
    local function take_off(corner)
      local world, graph = start(
        world_of(WEST, box({ 384, 0, -16 }, { 640, 128, 0 }), box({ 320, corner, 0 }, { 336, 128, 200 }))
      )
      local path = assert(graph:path({ 240, 48, 24 }, { 400, 48, 24 }))
      assert.same({ "walk", "walk", "run", "jump" }, path.kinds)
      assert.is_true(bots.travel(world:spawn("player", { position = path[1] }), path))
      return path[3].y
    end
    assert.same({ 48, 46 }, { take_off(68), take_off(64.2) })
  end)

  it("does not jump through a door", function()
    local door =
      entity("func_door", { angle = -2, targetname = "never" }, box({ 312, -64, 64 }, { 328, 192, 200 }))
    local _, graph = start(world_of(WEST, box({ 384, 0, -16 }, { 640, 128, 0 })), door)
    assert.is_nil(graph:path({ 16, 48, 24 }, { 592, 48, 24 }))
  end)

  it("lands from a pad only where there is room to stop", function()
    for far = 800, 1056, 32 do
      local world, graph = start(
        world_of(WEST, box({ 704, 0, -16 }, { far, 128, 0 })),
        entity("trigger_push", { target = "top" }, box({ 160, 32, 0 }, { 224, 96, 8 })),
        entity("info_notnull", { targetname = "top", origin = "540 64 100" })
      )
      local count, failed = try_links(world, graph, "pad")
      assert.same({}, failed)
      assert.is_true(far < 1056 or count > 0)
    end
  end)

  it("drops by a slope only where the walker gets to the landing", function()
    local total = 0
    for gap = 24, 40, 2 do
      local scene = course.new({ shape = "box", solids = "brushes", up = "z", meter = 32 })
      scene:solid(0, 0, -16, 96, 96, 0)
      scene:profile({ 96, 0, 96, -64, 120, -64, 120, -22 }, 0, 96)
      scene:solid(120 + gap, 0, -64, 256, 96, -12)
      local graph = nav.build(scene.world, { shape = scene.shape, jump_speed = 0 })
      local count, failed = try_links(scene.world, graph, "drop")
      assert.same({}, failed)
      total = total + count
    end
    assert.is_true(total > 0)
  end)

  it("is that of the later of two pads in the same place", function()
    local brush = box({ 160, 32, 0 }, { 224, 96, 8 })
    local world, graph = start(
      world_of(WEST, box({ 768, 0, -16 }, { 1024, 128, 0 }), box({ 0, 576, -16 }, { 384, 896, 0 })),
      entity("trigger_push", { target = "east" }, brush),
      entity("trigger_push", { target = "north" }, brush),
      entity("info_notnull", { targetname = "east", origin = "540 64 200" }),
      entity("info_notnull", { targetname = "north", origin = "192 400 200" })
    )
    assert.is_nil(graph:path({ 16, 48, 24 }, { 976, 48, 24 }))
    assert.equal("enter pad", trip(world, graph, { 208, 784, 24 }))
  end)

  it("names a gate that a pad throws the walker through", function()
    local world, graph = start(
      world_of(WEST, box({ 768, 0, -16 }, { 1024, 128, 0 })),
      entity("trigger_push", { target = "top" }, box({ 160, 32, 0 }, { 224, 96, 8 })),
      entity("info_notnull", { targetname = "top", origin = "540 64 200" }),
      entity("func_door", { angle = -2, targetname = "never" }, box({ 500, -128, 100 }, { 516, 256, 400 }))
    )
    local from, to = { 16, 48, 24 }, { 976, 48, 24 }
    assert.is_nil(graph:path(from, to))
    assert.same(
      world:find({ classname = "func_door" }),
      graph:path(from, to, { through_closed = true }).closed
    )
  end)
end)

describe("a follower", function()
  it("steps round a corner that it has caught by a hair", function()
    local world = start(world_of(WEST, box({ 128, 63.9, 0 }, { 160, 128, 200 })))
    local path = { carom.vec3(48, 48, 24), carom.vec3(208, 48, 24) }
    assert.is_true(bots.travel(world:spawn("player", { position = path[1] }), path))
  end)

  it("does without a waypoint that it cannot get on to", function()
    local world = start(world_of(WEST, box({ 96, 80, 0 }, { 128, 128, 200 })))
    local path = { carom.vec3(112, 24, 24), carom.vec3(112, 90, 24), carom.vec3(208, 48, 24) }
    assert.is_true(bots.travel(world:spawn("player", { position = path[1] }), path))
  end)

  it("does not push against the bank that it dives from, which would make it vault out again", function()
    local world = start(
      world_of(box({ 0, 0, -200 }, { 128, 128, 0 }), box({ 128, 0, -200 }, { 384, 128, -24 }, "*water"))
    )
    local bot = world:spawn("player", { position = { 144.5, 48, -8 }, velocity = { 0, 0, -200 } })
    world:step()
    behaviours.follow(bot, { carom.vec3(144.1, 48, -176), kinds = { "drop" } })
    assert.same({ 1, true }, { bot.water_level, bot.input.move == carom.vec3() })
  end)

  it("waits for a lift before it drops on to it", function()
    local world, graph = start(
      world_of(box({ 0, 0, -16 }, { 128, 128, 128 }), box({ 128, 0, -32 }, { 384, 128, -16 })),
      entity("func_plat", { height = 300 }, box({ 128, 0, 284 }, { 256, 128, 300 }))
    )
    local path = assert(graph:path({ 16, 48, 152 }, { 208, 48, 24 }))
    local lift, bot =
      world:find({ classname = "func_plat" })[1], world:spawn("player", { position = path[1] })
    lift:use()
    world:step(120)
    local lowest = math.huge
    while lift.phase ~= "home" and world.time < 20 do
      behaviours.follow(bot, path)
      world:step()
      lowest = math.min(lowest, bot.position.z)
    end
    assert.near(152, lowest, 1)
    assert.is_true(bots.travel(bot, path))
  end)
end)

local function lift_to_tower(speed)
  return start(
    world_of(box({ 0, 0, -32 }, { 384, 128, -16 }), box({ 256, 0, -16 }, { 384, 128, 300 })),
    entity("func_plat", { height = 300, speed = speed }, box({ 128, 0, 284 }, { 256, 128, 300 }))
  )
end

describe("a path that starts on a lift", function()
  it("names it, so that a follower is not lost when it sets off at once", function()
    local world, graph = lift_to_tower(600)
    local bot = world:spawn("player", { position = { 161, 33, 24.125 } })
    local path = assert(graph:path(bot.position, { 336, 48, 324 }))
    world:step(8)
    assert.equal(bot.ground, path.entities[1])
    assert.is_true(bots.travel(bot, path))
  end)
end)

describe("a point on a lift that is at the top", function()
  it("snaps to the floor there, and not to the foot of the shaft", function()
    local _, graph = lift_to_tower()
    assert.near(324, graph:nearest({ 176, 48, 324 }).z, 1)
  end)
end)
