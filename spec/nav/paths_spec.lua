local behaviours = require("carom.behaviours")
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local course = require("spec.support.scenes.course")
local nav = require("carom.nav")

local BOX = { shape = "box", solids = "brushes", up = "z", meter = 32 }

local function build(scene, options)
  options = options or {}
  options.shape = scene.shape
  return nav.build(scene.world, options)
end

local function path_of(scene, graph, from, to)
  return graph:path(scene:origin(from[1], from[2], from[3]), scene:origin(to[1], to[2], to[3]))
end

-- Walks a bot from one place to another, and gives the ways of moving, other than walking, that it took.
local function trip(scene, graph, from, to)
  local path = assert(path_of(scene, graph, from, to), "no path")
  local bot = scene:player(from[1], from[2], from[3])
  assert(bots.travel(bot, path), "the bot stopped at " .. tostring(scene:feet(bot.position)))
  course.near(to, scene:feet(bot.position), 24)
  bot:remove()
  return bots.ways(path)
end

local function islands(kind, gap, height)
  local scene = course.new(kind)
  scene:solid(0, 0, -16, 128, 96, 0)
  scene:solid(128 + gap, 0, -16 + math.min(height, 0), 256 + gap, 96, height)
  return scene
end

describe("a path", function()
  course.each(function(kind, name)
    it("goes up and down stairs and a ramp, for " .. name, function()
      local scene = course.new(kind)
      scene:solid(0, 0, -16, 512, 64, 0)
      for step = 1, 5 do
        scene:solid(64 + 20 * step, 0, 0, 256, 64, 16 * step)
      end
      scene:profile({ 256, 0, 384, 0, 256, 80 }, 0, 64)
      local graph = build(scene, { jump_speed = 0, max_drop = 0 })
      assert.equal("", trip(scene, graph, { 16, 16, 0 }, { 464, 48, 0 }))
      assert.equal("", trip(scene, graph, { 464, 48, 0 }, { 16, 16, 0 }))
    end)

    it("jumps a gap and on to a crate, and drops off it, for " .. name, function()
      local scene = islands(kind, 128, 0)
      scene:solid(320, 0, 0, 384, 96, 40)
      local graph = build(scene)
      assert.equal("jump run", trip(scene, graph, { 16, 48, 0 }, { 368, 48, 40 }))
      assert.equal("drop", trip(scene, graph, { 368, 48, 40 }, { 272, 48, 0 }))
    end)
  end)

  it("is nil across a gap too wide, or up a wall too high", function()
    local scene = islands(BOX, 288, 0)
    assert.is_nil(path_of(scene, build(scene), { 16, 48, 0 }, { 500, 48, 0 }))
    scene = islands(BOX, 0, 48)
    assert.is_nil(path_of(scene, build(scene), { 16, 48, 0 }, { 208, 48, 48 }))
    assert.is_table(path_of(scene, build(scene, { jump_speed = 300 }), { 16, 48, 0 }, { 208, 48, 48 }))
  end)

  it("keeps to step_height and max_drop", function()
    local scene, low, high = islands(BOX, 0, 20), { 16, 48, 0 }, { 208, 48, 20 }
    assert.is_nil(path_of(scene, build(scene, { jump_speed = 0 }), low, high))
    assert.is_table(path_of(scene, build(scene, { jump_speed = 0, step_height = 20 }), low, high))
    scene, high = islands(BOX, 0, 300), { 208, 48, 300 }
    assert.is_nil(path_of(scene, build(scene), high, low))
    assert.equal("drop", trip(scene, build(scene, { max_drop = 301 }), high, low))
  end)

  it("finds a doorway that is off the grid and hardly wider than the walker", function()
    for door = 96, 124, 7 do
      local scene = islands(BOX, 0, 0)
      scene:solid(0, 96, -16, 256, 192, 0)
      scene:solid(120, -64, 0, 136, door, 128)
      scene:solid(120, door + 35, 0, 136, 256, 128)
      assert.equal("", trip(scene, build(scene), { 16, 16, 0 }, { 240, 16, 0 }))
    end
  end)

  it("starts on its own side of a thin wall, and is nil from far away", function()
    local scene = islands(BOX, 0, 0)
    scene:solid(128, -256, 0, 129, 256, 128)
    local graph = build(scene)
    assert.is_nil(graph:path({ 130, 48, 24 }, { 16, 48, 24 }))
    assert.is_table(graph:path({ 127, 48, 24 }, { 16, 48, 500 }))
    assert.is_nil(graph:path({ 16, 48, 24 }, { 16, 5000, 24 }))
  end)

  it("goes round lava, swims out of a pool, and climbs a ladder", function()
    local scene = islands(BOX, 0, 0)
    scene:block(96, 0, 0, 160, 60, 8, { contents = "lava" })
    for _, point in ipairs(path_of(scene, build(scene), { 16, 16, 0 }, { 240, 16, 0 })) do
      assert.is_false(scene.world:overlaps(point, scene.shape, "lava"))
    end
    scene = islands(BOX, 0, 160)
    scene:block(0, 0, 0, 128, 96, 150, { contents = "water" })
    assert.equal("swim", trip(scene, build(scene), { 16, 48, 0 }, { 208, 48, 160 }))
    scene = islands(BOX, 0, 160)
    scene:block(124, 32, 0, 128, 64, 160, { contents = "ladder" })
    assert.equal("climb", trip(scene, build(scene), { 16, 48, 0 }, { 208, 48, 160 }))
  end)

  it("takes a link that was added, one way only", function()
    local scene, near, far = islands(BOX, 1024, 0), { 16, 48, 24 }, { 1264, 48, 24 }
    local graph = build(scene)
    assert.is_nil(graph:path(near, far))
    graph:link({ 112, 48, 24 }, { 1168, 48, 24 }, { kind = "rope" })
    assert.equal("rope", bots.ways(graph:path(near, far)))
    assert.is_nil(graph:path(far, near))
    assert.error_matches(function()
      graph:link(near, { 0, 9000, 0 })
    end, "to is far from every node")
  end)

  it("costs no more than the cheapest, which plain relaxation finds", function()
    local scene, random = course.new(BOX), require("spec.support.random")(3)
    scene:solid(0, 0, -16, 512, 512, 0)
    for _ = 1, 30 do
      local x, y = 32 * random(15), 32 * random(15)
      scene:solid(x, y, 0, x + 32, y + 32, 1000)
    end
    local graph, ids, prices, best = build(scene, { jump_speed = 0 }), {}, {}, { 0 }
    graph:link(graph.points[20], graph.points[#graph.points - 20], { cost = 1 })
    local links = graph:links()
    for _ = 1, 40 do
      for _, link in ipairs(links) do
        local key = link.from .. " " .. link.to
        prices[key] = math.min(prices[key] or math.huge, link.cost)
        best[link.to] = best[link.from] and math.min(best[link.to] or math.huge, best[link.from] + link.cost)
          or best[link.to]
      end
    end
    for id, point in ipairs(graph.points) do
      ids[tostring(point)] = id
    end
    for goal, point in ipairs(graph.points) do
      local path, cost, at = graph:path(graph.points[1], point), 0, 1
      assert.equal(best[goal] ~= nil, path ~= nil)
      for i = 2, path and #path or 0 do
        local id = ids[tostring(path[i])]
        cost, at = cost + (id and prices[at .. " " .. id] or 0), id or at
      end
      course.within(best[goal] or 0, 1.001 * (best[goal] or 0), cost)
    end
  end)
end)

describe("follow", function()
  it("takes a plain list of points, stops at the last, and starts again on another", function()
    local scene = islands(BOX, 0, 0)
    local bot = scene:player(16, 16, 0)
    assert.is_true(bots.travel(bot, { carom.vec3(200, 16, 24), carom.vec3(200, 80, 24) }))
    assert.equal(carom.vec3(), bot.input.move)
    assert.is_false(behaviours.follow(bot, { { 16, 80, 24 } }))
    course.near({ -1, 0, 0 }, bot.input.move, 0.05)
  end)

  it("gets there when it is given a new path every tick, at any tick rate", function()
    for _, tick_rate in ipairs({ 20, 144 }) do
      local scene = course.new(BOX, { tick_rate = tick_rate })
      scene:solid(0, 0, -16, 256, 256, 0)
      scene:solid(96, -64, 0, 160, 192, 128)
      local graph, bot = build(scene), scene:player(16, 16, 0)
      for _ = 1, 5 * tick_rate do
        behaviours.follow(bot, graph:path(bot.position, { 240, 16, 24 }))
        scene.world:step()
      end
      course.near({ 240, 16, 0 }, scene:feet(bot.position), 6)
    end
  end)

  it("says when it is stuck", function()
    local scene = islands(BOX, 0, 200)
    local bot, trouble = scene:player(16, 48, 0), nil
    scene:run(bot, 400, function()
      trouble = select(2, behaviours.follow(bot, { { 208, 48, 24 } }))
      return trouble
    end)
    assert.equal("stuck", trouble)
  end)

  it("goes on the same after a snapshot is restored", function()
    local scene = islands(BOX, 128, 0)
    local world, bot = scene.world, scene:player(16, 48, 0)
    local path = path_of(scene, build(scene), { 16, 48, 0 }, { 368, 48, 0 })
    bot.path = path
    local function run(ticks)
      for _ = 1, ticks do
        behaviours.follow(bot, path)
        world:step()
      end
      return world:checksum()
    end
    run(45)
    local saved, straight = world:snapshot(), run(60)
    assert(world:restore(saved))
    assert.equal(straight, run(60))
  end)

  it("names a wrong path", function()
    local bot = islands(BOX, 0, 0):player(16, 16, 0)
    for message, path in pairs({
      ["path must be a table"] = false,
      ["at least one"] = {},
      ["waypoint"] = { 1 },
    }) do
      assert.error_matches(function()
        behaviours.follow(bot, path)
      end, message)
    end
  end)
end)
