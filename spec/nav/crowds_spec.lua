local behaviours = require("carom.behaviours")
local carom = require("carom")
local nav = require("carom.nav")
local new_random = require("spec.support.random")

-- Scenes are given with z up and 32 units a metre, and turned to suit the world.
local function new_scene(up, meter)
  local world, unit = carom.world(nil, { up = up or "z", meter = meter or 32 }), (meter or 32) / 32
  local scene = { world = world, unit = unit }
  function scene.at(x, y, z)
    return (up == "y" and carom.vec3(x, z or 24.125, y) or carom.vec3(x, y, z or 24.125)) * unit
  end
  function scene.box(x0, y0, z0, x1, y1, z1, fields)
    world:add(carom.box(scene.at(x0, y0, z0), scene.at(x1, y1, z1)), fields)
  end
  function scene.bot(x, y, fields)
    local bot = world:spawn("bot", fields)
    bot.position = scene.at(x, y)
    return bot
  end
  world:define(
    "bot",
    { shape = nav.player_shape(world), contents = "body", mask = "player", update = behaviours.walk }
  )
  return scene
end

-- Two rooms with a doorway for one between them.
local function two_rooms(up, meter)
  local scene = new_scene(up, meter)
  scene.box(-384, -192, -16, 384, 192, 0)
  scene.box(-16, -192, 0, 16, -8, 128)
  scene.box(-16, 40, 0, 16, 192, 128)
  scene.graph = nav.build(scene.world)
  return scene
end

-- Gives the count of those who have arrived, as soon as all have or the time is up.
local function drive(scene, bots, seconds)
  local count = 0
  for _ = 1, seconds * scene.world.tick_rate do
    count = 0
    for _, bot in ipairs(bots) do
      local arrived, trouble = behaviours.follow(bot, bot.path)
      count = count + (arrived and 1 or 0)
      if trouble and scene.graph then
        bot.path, bot.route = scene.graph:path(bot.position, bot.path[#bot.path]) or bot.path, nil
      end
    end
    if count == #bots then
      break
    end
    scene.world:step()
  end
  return count
end

local function swap_rooms(scene, fields)
  local bots = {}
  for i = 1, 8 do
    local side, y = i % 2 * 2 - 1, math.floor((i - 1) / 2) * 64 - 80
    bots[i] = scene.bot(side * 144, y, fields)
    bots[i].path = assert(scene.graph:path(bots[i].position, scene.at(-side * 272, y)))
  end
  return bots
end

describe("a crowd", function()
  for _, form in ipairs({ { "z", 32 }, { "y", 1 } }) do
    it(
      ("swaps rooms through a doorway for one, with %s up and %d units a metre"):format(form[1], form[2]),
      function()
        local scene = two_rooms(form[1], form[2])
        assert.equal(8, drive(scene, swap_rooms(scene), 10))
      end
    )
  end

  it("does so as capsules", function()
    local scene = two_rooms()
    assert.equal(8, drive(scene, swap_rooms(scene, { shape = carom.capsule(15, 48) }), 10))
  end)

  it("passes head-on, unless it is told not to avoid", function()
    for avoids, arrivals in pairs({ [true] = 2, [false] = 0 }) do
      local scene = new_scene()
      scene.box(-384, -192, -16, 384, 192, 0)
      local west, east = scene.at(-200, 0), scene.at(200, 0)
      local bots = {
        scene.bot(-200, 0, { avoids = avoids, path = { west, east } }),
        scene.bot(200, 0, { avoids = avoids, path = { east, west } }),
      }
      assert.equal(arrivals, drive(scene, bots, 2))
    end
  end)

  it("goes round a player who stands on its waypoints", function()
    local scene = two_rooms()
    local bot = scene.bot(-336, 16)
    bot.path = assert(scene.graph:path(bot.position, scene.at(-80, 16)))
    scene.bot(-305, 16)
    scene.bot(-208, 16)
    assert.equal(1, drive(scene, { bot }, 2))
  end)

  it("backs off a beam that is too narrow for two, and nobody falls", function()
    local scene = new_scene()
    scene.box(-320, -128, -16, -96, 128, 0)
    scene.box(-96, 12, -16, 96, 20, 0)
    scene.box(96, -128, -16, 320, 128, 0)
    scene.graph = nav.build(scene.world, { jump_speed = 0 })
    local bots = { scene.bot(-176, 16), scene.bot(176, 16) }
    for _, bot in ipairs(bots) do
      bot.path = assert(scene.graph:path(bot.position, scene.at(-1.5 * bot.position.x, 16)))
    end
    assert.equal(2, drive(scene, bots, 8))
  end)

  it("gathers round a goal that all share", function()
    local scene, bots = two_rooms(), {}
    for i = 1, 6 do
      bots[i] = scene.bot(-300, i * 48 - 168)
      bots[i].path = assert(scene.graph:path(bots[i].position, scene.at(208, 16)))
    end
    assert.equal(6, drive(scene, bots, 8))
    for _, bot in ipairs(bots) do
      assert.near(0, bot.position:distance(scene.at(208, 16)), 128)
    end
  end)

  it("makes 85% of the arrivals of bots that pass through each other", function()
    local function arrivals(mask)
      local scene, bots, count = new_scene(), {}, 0
      scene.box(-512, -512, -16, 512, 512, 0)
      scene.box(-128, -128, 0, 128, 128, 128)
      local graph = nav.build(scene.world)
      local places = graph:reachable({ scene.at(300, 0) })
      for i = 1, 8 do
        bots[i] = { entity = scene.bot(i * 96 - 432, -304, { mask = mask }), random = new_random(i) }
      end
      for _ = 1, 12 * scene.world.tick_rate do
        for _, bot in ipairs(bots) do
          bot.path = bot.path or assert(graph:path(bot.entity.position, places[bot.random(#places)]))
          if behaviours.follow(bot.entity, bot.path) then
            count, bot.path = count + 1, nil
          end
        end
        scene.world:step()
      end
      return count
    end
    local passing = arrivals("solid")
    assert.is_true(passing > 30 and arrivals("player") >= 0.85 * passing)
  end)

  it("does the same again after a rewind or a restore in the thick of it", function()
    local scene = two_rooms()
    local world = scene.world
    local function play()
      drive(scene, world:find("bot"), 1)
      return world:checksum()
    end
    drive(scene, swap_rooms(scene), 0.75)
    local checkpoint, snapshot = world:checkpoint(), world:snapshot()
    local first = play()
    assert(world:rewind(checkpoint))
    assert.equal(first, play())
    assert(world:restore(snapshot))
    assert.equal(first, play())
  end)

  it("of one walks as if it did not avoid", function()
    local function stop_of(avoids)
      local scene = two_rooms()
      local bot = scene.bot(-300, -150, { avoids = avoids })
      bot.path = assert(scene.graph:path(bot.position, scene.at(300, 150)))
      assert.equal(1, drive(scene, { bot }, 5))
      return { scene.world.tick, bot.position:unpack() }
    end
    assert.same(stop_of(false), stop_of(true))
  end)
end)

describe("entity:avoid", function()
  it("keeps right of one who is in the way, and says who and when", function()
    local scene = new_scene()
    scene.box(-384, -192, -16, 384, 192, 0)
    local bot, other = scene.bot(0, 0), scene.bot(82, 0)
    local velocity, found, time = bot:avoid({ 200, 0, 7 }, 1)
    assert.same({ true, 0.25, 7 }, { found == other, time, velocity.z })
    assert.is_true(velocity.x > 0 and velocity.y < 0)
    assert.is_nil((select(2, bot:avoid({ 200, 0, 0 }, 0.2))))
    assert.equal(carom.vec3(-200, 0, 0), bot:avoid({ -200, 0, 0 }, 1))
  end)

  it("goes left where there is a wall on the right", function()
    local scene = new_scene()
    scene.box(-384, -192, -16, 384, 192, 0)
    scene.box(-384, -32, 0, 384, -16.5, 128)
    local bot = scene.bot(0, 0)
    scene.bot(45, 0)
    assert.is_true(bot:avoid({ 200, 0, 0 }, 0.5).y > 0)
  end)
end)

describe("entity:try_walk", function()
  it("climbs steps and passes characters, but stops before a ledge, a wall and lava", function()
    local scene = new_scene()
    scene.box(-200, -200, -16, 200, 200, 0)
    scene.box(100, -50, 0, 200, 50, 16)
    scene.box(-50, 100, 0, 50, 120, 128)
    scene.box(-50, -150, 0, 50, -100, 8, { contents = "lava" })
    local bot = scene.bot(0, 0)
    scene.bot(50, 0)
    assert.is_true(bot:try_walk({ 150, 0, 0 }):distance({ 150, 0, 40.125 }) < 0.01)
    assert.near(-204, bot:try_walk({ -400, 0, 0 }).x, 12)
    assert.near(72, bot:try_walk({ 0, 400, 0 }).y, 12)
    assert.near(-72, bot:try_walk({ 0, -400, 0 }).y, 12)
    assert.equal(scene.at(0, 0), bot.position)
  end)
end)
