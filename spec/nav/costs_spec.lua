-- What a game changes in a graph as it runs, and what it asks besides paths.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local course = require("spec.support.scenes.course")
local map_text = require("spec.support.files.map_text")
local nav = require("carom.nav")

local box, entity = map_text.box, map_text.entity

local WEST, EAST = { 16, 48, 24 }, { 496, 48, 24 }
local HALL = box({ 0, 0, -16 }, { 512, 256, 0 })
local WALL = box({ 248, 96, 0 }, { 264, 160, 400 })
local SOUTH_LEAF, NORTH_LEAF = box({ 248, -32, 0 }, { 264, 96, 128 }), box({ 248, 160, 0 }, { 264, 288, 128 })

local function start(...)
  local world = bots.start(assert(carom.parse(table.concat({ ... }))))
  return world, nav.build(world)
end

local function northmost(path)
  local most = -math.huge
  for _, point in ipairs(path) do
    most = math.max(most, point.y)
  end
  return most
end

describe("graph:set_cost", function()
  it("leads round a surface once that is dear enough, also where an update has laid more of it", function()
    local mud = box({ 192, 0, -16 }, { 320, 128, 0 }):gsub("%) %S+ (%S+ %S+ %S+ %S+ %S+)\n", ") mud %1\n")
    local world, graph = start(
      map_text.world(
        box({ 0, 0, -16 }, { 192, 256, 0 }),
        box({ 320, 0, -16 }, { 512, 256, 0 }),
        box({ 192, 128, -16 }, { 320, 256, 0 }),
        mud
      )
    )
    graph:set_cost("mud", 1.25)
    assert.equal(48, northmost(graph:path(WEST, EAST)))
    graph:set_cost("mud", 4)
    assert.equal(144, northmost(graph:path(WEST, EAST)))
    graph:update(world:add(assert(carom.parse(map_text.world(mud))), { position = { 0, 64, 4 } }):bounds())
    assert.equal(208, northmost(graph:path(WEST, EAST)))
    graph:set_cost("mud", 1)
    assert.equal(48, northmost(graph:path(WEST, EAST)))
  end)

  course.each(function(kind, name)
    it("closes an area to all but those in it, for " .. name, function()
      local scene = course.new(kind)
      scene:solid(0, 0, -16, 512, 128, 0)
      local graph = nav.build(scene.world, { shape = scene.shape })
      local west, middle, east = scene:origin(16, 48, 0), scene:origin(240, 48, 0), scene:origin(496, 48, 0)
      local marker = scene.world:add(scene:box(200, -8, -4, 300, 136, 0), { contents = "trigger" })
      local area = {}
      area.mins, area.maxs = marker:bounds()
      graph:set_cost(area, math.huge)
      assert.is_nil(graph:path(west, east))
      assert.is_false((graph:can_walk(west, east)))
      assert.is_table(graph:path(middle, east))
      graph:set_cost(area, 1)
      assert.is_table(graph:path(west, east))
    end)
  end)

  it("names a factor below 1", function()
    local _, graph = start(map_text.world(HALL))
    assert.error_matches(function()
      graph:set_cost("mud", 0.5)
    end, "factor must be")
  end)
end)

describe("graph:close", function()
  it("locks one door and then the other, until they are opened", function()
    local world, graph = start(
      map_text.world(HALL, WALL),
      entity("func_door", { angle = -1 }, SOUTH_LEAF),
      entity("func_door", { angle = -1 }, NORTH_LEAF)
    )
    local doors = world:find("func_door")
    assert.is_true(graph:can_walk(WEST, EAST))
    graph:close(doors[1])
    assert.is_true(northmost(graph:path(WEST, EAST)) > 160)
    assert.is_false((graph:can_walk(WEST, EAST)))
    graph:close(doors[2])
    graph:update(doors[2]:bounds())
    assert.is_nil(graph:path(WEST, EAST, { through_closed = true }))
    graph:open(doors[1])
    assert.equal(48, northmost(graph:path(WEST, EAST)))
    assert.error_matches(function()
      graph:close(world.worldspawn)
    end, "what must be a door, lift, pad or teleporter")
  end)

  it("takes away a kind of link", function()
    local _, graph =
      start(map_text.world(box({ 0, 0, -16 }, { 192, 128, 0 }), box({ 320, 0, -16 }, { 512, 128, 0 })))
    graph:link(WEST, EAST, { kind = "rope", cost = 5000 })
    assert.equal("jump run", bots.ways(graph:path(WEST, EAST)))
    graph:close("jump")
    assert.equal("rope", bots.ways(graph:path(WEST, EAST)))
    graph:close("rope")
    assert.is_nil(graph:path(WEST, EAST))
    for _, link in ipairs(graph:links()) do
      assert.equal("walk", link.kind)
    end
    graph:open("jump")
    assert.equal("jump run", bots.ways(graph:path(WEST, EAST)))
  end)
end)

describe("where a door that must be shot cuts a hall in two", function()
  local world, graph

  before_each(function()
    world, graph = start(
      map_text.world(HALL),
      entity("func_door", { angle = -1, health = 1 }, box({ 248, -32, 0 }, { 264, 288, 128 }))
    )
  end)

  it("a partial path ends before the door, or at the edge for a goal far away", function()
    local path = graph:path(WEST, EAST, { partial = true })
    assert.same({ true, 0, "vec3(208, 48, 24.125)" }, { path.partial, #path.closed, tostring(path[#path]) })
    assert.is_true(bots.travel(world:spawn("player", { position = path[1] }), path))
    assert.is_nil(graph:path(WEST, { 100, 100, 24 }, { partial = true }).partial)
    path = graph:path(WEST, { 9000, 48, 24 }, { partial = true, through_closed = true })
    assert.same({ 1, 496 }, { #path.closed, path[#path].x })
  end)

  it("the nearest point may be asked to be on this side", function()
    assert.equal(carom.vec3(496, 48, 24.125), graph:nearest({ 490, 50, 60 }))
    assert.equal(carom.vec3(208, 48, 24.125), graph:nearest({ 490, 50, 60 }, WEST))
    assert.is_nil(graph:nearest({ 9000, 0, 0 }))
  end)

  it("random points are all over this side, within range, and come again after a restore", function()
    local saved, seen, count = world:snapshot(), {}, 0
    local first = graph:random_point(WEST)
    for _ = 1, 400 do
      local point = graph:random_point(WEST)
      assert.is_true(point.x < 248 and graph:random_point(WEST, 64):distance(WEST) < 65)
      seen[tostring(point)], count = true, count + (seen[tostring(point)] and 0 or 1)
    end
    assert.is_true(count > 50)
    assert(world:restore(saved))
    assert.equal(first, graph:random_point(WEST))
  end)
end)

describe("graph:can_walk", function()
  course.each(function(kind, name)
    it("goes over steps, but not through walls, over gaps or to another storey, for " .. name, function()
      local scene = course.new(kind)
      scene:solid(0, 0, -16, 256, 256, 0)
      scene:solid(64, 0, 0, 256, 64, 16)
      scene:solid(96, 0, 0, 256, 64, 32)
      scene:solid(128, 96, 0, 132, 160, 128)
      scene:solid(0, 192, 100, 64, 256, 110)
      scene:solid(320, 0, -16, 400, 256, 0)
      local graph = nav.build(scene.world, { shape = scene.shape })
      local function can(x0, y0, z0, x1, y1, z1)
        return graph:can_walk(scene:origin(x0, y0, z0), scene:origin(x1, y1, z1))
      end
      assert.is_true(can(20, 30, 0, 200, 37, 32) and can(200, 37, 32, 20, 30, 0))
      assert.is_false((can(200, 220, 0, 350, 220, 0)))
      assert.is_false((can(200, 220, 0, 30, 220, 110)))
      local passes, stop = can(20, 128, 0, 200, 128, 0)
      assert.is_false(passes)
      course.near({ 113, 128, 0 }, scene:feet(stop), 16)
    end)
  end)
end)
