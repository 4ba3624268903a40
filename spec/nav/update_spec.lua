local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local course = require("spec.support.scenes.course")
local nav = require("carom.nav")
local new_random = require("spec.support.random")

local BOX = { shape = "box", solids = "brushes", up = "z", meter = 32 }

local function box(world, x0, y0, z0, x1, y1, z1)
  return world:add(carom.box({ x0, y0, z0 }, { x1, y1, z1 }))
end

-- The stored form holds every point and link.
local function assert_as_built(graph, world, options)
  local built = nav.build(world, options)
  assert.equal(#built.points, #graph.points)
  assert.equal(#built:links(), #graph:links())
  assert.is_true(built:save() == graph:save())
end

describe("graph:update", function()
  course.each(function(kind, name)
    it("gives what a full build does, as blocks come and go, for " .. name, function()
      local scene, random, blocks = course.new(kind), new_random(5), {}
      scene:solid(0, 0, -16, 400, 900, 0)
      scene:solid(500, 0, -16, 1000, 900, 30)
      local options = { shape = scene.shape }
      local graph = nav.build(scene.world, options)
      for _ = 1, 6 do
        local x, y, z = random(1100) - 50, random(1000) - 50, 40 * random(3) - 60
        local block = #blocks > 2 and random(3) == 1 and table.remove(blocks, random(#blocks))
        local changed = block or scene:solid(x, y, z, x + random(150), y + random(150), z + random(90))
        local mins, maxs = changed:bounds()
        if block then
          block:remove()
        else
          blocks[#blocks + 1] = changed
        end
        graph:update(mins, maxs)
        assert_as_built(graph, scene.world, options)
      end
    end)
  end)

  it("gives what a full build does among doors, lifts, pads and teleporters, also after a load", function()
    local world, random = bots.start(assert(carom.load("maps/foundry.map"))), new_random(2)
    local graph = assert(nav.load(world, nav.build(world):save()))
    for _ = 1, 3 do
      local at = graph.points[random(#graph.points)]
      graph:update(
        box(world, at.x - 20, at.y - 50, at.z - 24, at.x + 20, at.y + 50, at.z + random(40)):bounds()
      )
      assert_as_built(graph, world)
    end
  end)

  it("admits a far room when the wall before it goes, and shuts it out again", function()
    local world, options = carom.world(), { seeds = { { 48, 48, 24 } } }
    box(world, 0, 0, -16, 2048, 128, 0)
    box(world, 0, 0, 128, 2048, 128, 144)
    box(world, 0, -16, 0, 2048, 0, 128)
    box(world, 0, 128, 0, 2048, 144, 128)
    box(world, -16, 0, 0, 0, 128, 128)
    box(world, 2048, 0, 0, 2064, 128, 128)
    box(world, 1800, 0, 0, 1900, 128, 40)
    local wall = box(world, 256, 0, 0, 320, 128, 128)
    local graph, mins, maxs = nav.build(world, options), wall:bounds()
    assert.equal(32, #graph.points)
    wall:remove()
    graph:update(mins, maxs)
    assert_as_built(graph, world, options)
    assert.equal("drop jump", bots.ways(graph:path({ 48, 48, 24 }, { 2000, 48, 24 })))
    graph:update(box(world, 256, 0, 0, 320, 128, 128):bounds())
    assert.equal(32, #graph.points)
  end)

  it("looks at nothing far from the change", function()
    local world = carom.world()
    box(world, 0, 0, -16, 2048, 128, 0)
    local graph = nav.build(world)
    box(world, 1800, -64, 0, 1816, 192, 128)
    graph:update(box(world, 100, 0, 0, 132, 64, 128):bounds())
    assert.is_table(graph:path({ 16, 16, 24 }, { 2000, 16, 24 }))
    graph:update({ 1800, -64, 0 }, { 1816, 192, 128 })
    assert.is_nil(graph:path({ 16, 16, 24 }, { 2000, 16, 24 }))
  end)

  it("fills a graph that was empty, and keeps added links and costs", function()
    local world = carom.world()
    local graph = nav.build(world)
    graph:set_cost({ mins = { 1100, 0, 0 }, maxs = { 1110, 128, 8 } }, math.huge)
    graph:update(box(world, 0, 0, -16, 128, 128, 0):bounds())
    graph:update(box(world, 1000, 0, -16, 1256, 128, 0):bounds())
    graph:link({ 112, 48, 24 }, { 1016, 48, 24 }, { kind = "rope" })
    graph:update(box(world, -256, 0, -16, 0, 128, 0):bounds())
    assert.equal("rope", bots.ways(graph:path({ -200, 48, 24 }, { 1048, 48, 24 })))
    assert.is_nil(graph:path({ -200, 48, 24 }, { 1200, 48, 24 }))
  end)
end)

describe("a bounded build", function()
  it("has the points of the full one that are in its region", function()
    local world = bots.start(assert(carom.load("maps/foundry.map")))
    local mins, maxs, wanted = carom.vec3(-300, -100, -100), carom.vec3(200, 400, 100), {}
    for _, point in ipairs(nav.walkable(world)) do
      local within = math.min((point - mins):unpack()) >= 0 and math.min((maxs - point):unpack()) >= 0
      wanted[#wanted + 1] = within and tostring(point) or nil
    end
    local found = nav.build(world, { mins = mins, maxs = maxs }).points
    for i, point in ipairs(found) do
      found[i] = tostring(point)
    end
    assert.is_true(#wanted > 100)
    assert.same(wanted, found)
  end)

  it("takes a part of a world that is too large as a whole", function()
    local scene = course.new(BOX)
    scene:solid(-1e6, -1e6, -16, 1e6, 1e6, 0)
    assert.equal(64, #nav.walkable(scene.world, { mins = { 0, 0, -99 }, maxs = { 256, 256, 99 } }))
  end)
end)
