local behaviours = require("carom.behaviours")
local carom = require("carom")
local core = require("carom.core")
local map_text = require("spec.support.files.map_text")
local stored = require("spec.support.stored")

local vec3 = carom.vec3
local CUBE = carom.box({ -4, -4, -4 }, { 4, 4, 4 })

local function plain_world(options)
  local world = carom.world(options)
  world:define({ thing = { shape = CUBE }, other = {} })
  return world
end

local function copy_of(world, fresh)
  fresh = fresh or plain_world()
  assert(fresh:restore(world:snapshot()))
  assert.equal(world:checksum(), fresh:checksum())
  return fresh
end

local function refused(world, bytes, cause)
  local before = world:snapshot()
  local restored, message = world:restore(bytes)
  assert.is_nil(restored)
  assert.matches(cause, message, 1, true)
  assert.equal(before, world:snapshot())
end

describe("world:restore", function()
  it("gives a fresh world the same bytes, checksum and future", function()
    local world = stored.busy()
    local fresh = copy_of(world, stored.empty())
    assert.equal(world:snapshot(), fresh:snapshot())
    world:step(60)
    fresh:step(60)
    assert.same(world.state.log, fresh.state.log)
    assert.equal(world:checksum(), fresh:checksum())
    assert.equal(world:random(), fresh:random())
    assert.equal(world:spawn("zone").id, fresh:spawn("zone").id)
  end)

  it("keeps the objects of surviving ids, world.state, and fields that start with _", function()
    local world = plain_world()
    local state, thing = world.state, world:spawn("thing", { health = 5, _sprite = print })
    local bytes = world:snapshot()
    thing.health, thing.extra, thing._frame, state.score, state._window = 1, true, 7, 3, io.stdout
    assert.is_true(world:restore(bytes))
    assert.is_true(rawequal(thing, world:entity(thing.id)) and rawequal(state, world.state))
    assert.same({ 5, print, 7 }, { thing.health, thing._sprite, thing._frame, thing.extra })
    assert.same({ _window = io.stdout }, state)
  end)

  it("removes later entities, revives removed ones, and calls nothing", function()
    local world, calls = plain_world(), 0
    local function count()
      calls = calls + 1
    end
    world:define("zone", { shape = CUBE, contents = "trigger", spawn = count, enter = count, leave = count })
    local zone, thing = world:spawn("zone"), world:spawn("thing", { health = 5 })
    world:step()
    local bytes = world:snapshot()
    thing.health = 0
    thing:remove()
    zone:remove()
    local later = world:spawn("thing")
    calls = 0
    assert(world:restore(bytes))
    world:step()
    assert.same({ 0, true, true, false, 5 }, { calls, zone.valid, thing.valid, later.valid, thing.health })
    thing.position = { 100, 0, 0 }
    world:step()
    assert.equal(1, calls)
  end)

  it("gives an id that went to another class a new object", function()
    local world = plain_world()
    local start, thing = world:snapshot(), world:spawn("thing")
    local bytes = world:snapshot()
    assert(world:restore(start))
    local other = world:spawn("other")
    assert(world:restore(bytes))
    assert.same({ thing.id, false, "thing" }, { other.id, other.valid, world:entity(other.id).classname })
  end)

  it("leaves alone a table that a field was given after the snapshot", function()
    local world, input = plain_world(), { jump = true }
    local thing = world:spawn("thing", { input = { jump = false } })
    local bytes = world:snapshot()
    thing.input = input
    assert(world:restore(bytes))
    assert.same({ true, false }, { input.jump, thing.input.jump })
  end)

  it("moves bodies for traces, and restores what they are", function()
    local world = plain_world()
    local thing = world:spawn("thing", { position = { 50, 0, 0 }, contents = "solid" })
    local bytes = world:snapshot()
    for _, change in ipairs({
      { "position", { 0, 900, 0 } },
      { "contents", "water" },
      { "shape", carom.sphere(1) },
    }) do
      thing[change[1]] = change[2]
      assert(world:restore(bytes))
      local trace = world:trace({ 0, 3, 3 }, { 100, 3, 3 })
      assert.equal(thing, trace.entity)
      assert.near(45.875, trace.position.x, 1e-9)
      assert.equal(CUBE, thing.shape)
    end
  end)

  it("keeps owners unmet, and sleepers asleep until their ground moves", function()
    local world = plain_world()
    local floor = world:spawn("thing", { contents = "solid" })
    world:spawn("thing", { ground = floor, owner = floor }):sleep()
    local fresh = copy_of(world)
    assert.same({ true, false }, { fresh:entity(3).sleeping, fresh:entity(3):overlaps() })
    fresh:entity(2).position = { 0, 0, -1 }
    assert.is_false(fresh:entity(3).sleeping)
  end)

  it("keeps integers and floats apart, and every float's value", function()
    local world, large = plain_world(), math.maxinteger or 2 ^ 53
    world.state.numbers = { 1, 1.0, -300, large, 2 ^ 60, 1 / -math.huge, 5e-324, -math.huge, 0 / 0 }
    local numbers = copy_of(world).state.numbers
    for index = 1, 8 do
      assert.equal(world.state.numbers[index], numbers[index])
      assert.equal(tostring(world.state.numbers[index]), tostring(numbers[index]))
    end
    assert.is_true(numbers[9] ~= numbers[9])
  end)

  it("takes very deep and very wide tables", function()
    local world, node = plain_world(), {}
    world.state.wide = {}
    for index = 1, 3000 do
      node, world.state.wide["key" .. index] = { next = node }, index
    end
    world.state.deep = node
    assert.equal(3000, copy_of(world).state.wide.key3000)
  end)

  it("keeps a script's own shapes the same objects", function()
    local world, low, twin = plain_world(), carom.sphere(1), carom.sphere(1)
    local thing = world:spawn("thing", { shape = low, spare = twin })
    local bytes = world:snapshot()
    thing.shape, thing.spare = CUBE, nil
    assert(world:restore(bytes))
    assert.is_true(rawequal(low, thing.shape) and rawequal(twin, thing.spare))
  end)

  it("gives a field the new function of a class that was defined again", function()
    local world, old, new = plain_world(), function() end, function() end
    world:define("bomb", { explode = old })
    local bomb = world:spawn("bomb", { think = old, update = old, touch = false })
    world:define("bomb", { explode = new })
    assert(world:restore(world:snapshot()))
    assert.same({ new, new, false }, { bomb.think, bomb.update, bomb.touch })
  end)

  it("restores the past, into a world that keeps more of it, less, or none", function()
    local world = plain_world({ history = 4 })
    local thing = world:spawn("thing", { contents = "body" })
    for tick = 1, 10 do
      thing.position = { 100 * tick, 0, 0 }
      world:step()
    end
    for history, oldest in pairs({ [0] = 1000, [2] = 800, [4] = 600, [9] = 600 }) do
      local fresh = copy_of(world, plain_world({ history = history }))
      assert.is_true(fresh:trace({ oldest, -50, 0 }, { oldest, 50, 0 }, nil, { at_tick = 0 }).hit)
      assert.equal(history > 0, fresh:trace({ 900, -50, 0 }, { 900, 50, 0 }, nil, { at_tick = 9 }).hit)
    end
  end)

  it("changes nothing, and leaks nothing, when memory runs out at any point", function()
    local bytes, world = stored.busy():snapshot(), stored.empty()
    local before, failures = world:checksum(), 0
    local held = require("spec.support.held")
    local bytes_before = held()
    repeat
      core.fail_allocations(failures)
      local restored, message = world:restore(bytes)
      core.fail_allocations()
      if not restored then
        failures = failures + 1
        assert.matches("memory", message)
        assert.equal(before, world:checksum())
      end
    until restored
    assert.is_true(failures > 20)
    assert.equal(bytes, world:snapshot())
    world = stored.empty()
    assert.is_true(world.tick == 0 and held() <= bytes_before)
  end)

  it("refuses another map, other settings, and missing classes or functions", function()
    local function level(height)
      return carom.world(assert(carom.parse(map_text.world(map_text.box({ 0, 0, 0 }, { 64, 64, height })))))
    end
    refused(level(8), level(9):snapshot(), "another map")
    refused(plain_world(), level(8):snapshot(), "another map")
    refused(plain_world({ tick_rate = 30 }), plain_world():snapshot(), "another tick_rate: 60")
    local world = plain_world()
    world:define("bomb", { explode = print })
    world.state.next = print
    refused(plain_world(), world:snapshot(), 'the function "bomb.explode"')
    refused(plain_world(), world:spawn("bomb").world:snapshot(), 'the class "bomb"')
    refused(world, world.worldspawn:snapshot(), "entity snapshot, where a carom world snapshot is needed")
    refused(world, "os.exit(1)", "not a carom world snapshot")
    refused(world, (world:snapshot():gsub("W\1", "W\2", 1)), "format version 2")
  end)

  it("takes a map with other line ends for the same, but not one with other contents", function()
    local text = map_text.world(map_text.cube())
    local bytes = carom.world(assert(carom.parse(text))):snapshot()
    assert.is_true(carom.world(assert(carom.parse((text:gsub("\n", "\r\n"))))):restore(bytes))
    local flooded = assert(carom.parse(text, {
      contents = function()
        return "water"
      end,
    }))
    refused(carom.world(flooded), bytes, "another map")
  end)
end)

describe("placed geometry", function()
  local function yard(count, height)
    local world = plain_world()
    for index = 1, count do
      world:add(CUBE, { position = { 10 * index, 0, height or 0 }, name = "crate" })
    end
    return world
  end

  it("takes no room while it is unchanged", function()
    assert.is_true(#yard(500):snapshot() - #yard(0):snapshot() < 20)
  end)

  it("comes back when it was moved, changed or removed, and goes when it came later", function()
    local world = yard(5)
    local bytes, checksum = world:snapshot(), world:checksum()
    world:entity(2).position, world:entity(3).scale, world:entity(4).name = { 0, 99, 0 }, 3, "box"
    world:entity(5):remove()
    assert.is_true(copy_of(world, yard(5)):trace({ 0, 50, 0 }, { 0, 150, 0 }).hit)
    local later = world:add(CUBE)
    assert(world:restore(bytes))
    assert.same({ checksum, bytes, false }, { world:checksum(), world:snapshot(), later.valid })
    assert.equal(world:entity(5), world:trace({ 40, -50, 0 }, { 40, 50, 0 }).entity)
  end)

  it("must be the same in the other world", function()
    refused(yard(3, 1), yard(3):snapshot(), "other placed geometry")
    refused(yard(2), yard(3):snapshot(), "other placed geometry")
  end)

  it("is stored whole if a callback placed it", function()
    local world = plain_world()
    world:define("other", {
      think = function()
        world:add(CUBE, { position = { 50, 0, 0 }, scale = 2 })
      end,
    })
    world:spawn("other", { next_think = 0 })
    world:step()
    assert.near(41.875, copy_of(world):trace({ 0, 0, 0 }, { 100, 0, 0 }).position.x, 1e-9)
  end)
end)

describe("world:snapshot", function()
  it("names a field that it cannot hold", function()
    local world = plain_world()
    local thing = world:spawn("thing")
    for what, value in pairs({
      ["a function that no class holds"] = function() end,
      ["a thread"] = coroutine.create(function() end),
      ["a userdata"] = io.stdout,
      ["a table with a metatable"] = setmetatable({}, {}),
      ["an entity of another world"] = carom.world().worldspawn,
    }) do
      thing.bag = { pockets = { 1, value } }
      assert.error_matches(function()
        world:snapshot()
      end, "thing #2.bag.pockets%[2%] cannot be stored: it is " .. what)
    end
    thing.bag, world.state.file = nil, io.stdout
    assert.error_matches(function()
      world:checksum()
    end, "world.state.file cannot be stored")
  end)

  it("and the others do not work during a tick", function()
    local world = plain_world()
    local thing = world:spawn("thing")
    for _, subject in ipairs({ world, thing }) do
      local bytes = subject:snapshot()
      for _, method in ipairs({ "snapshot", "restore" }) do
        thing.update = function()
          subject[method](subject, bytes)
        end
        assert.error_matches(function()
          world:step()
        end, method .. " cannot be called during a tick")
      end
      thing.update = nil
    end
  end)
end)

describe("world:checksum", function()
  it("is the same for 1 and 1.0, -0 and 0, equal shapes, and any order of insertion", function()
    local function checksum(one, zero, first, last, step)
      local world = plain_world()
      world:spawn(
        "thing",
        { count = one, velocity = { zero, 0, 0 }, shape = carom.sphere(one), rotation = { zero, 0, 0, 1 } }
      )
      for index = first, last, step do
        world.state["k" .. index], world.state[index * 0.5], world.state[{ index = index }] = one, zero, index
      end
      return world:checksum()
    end
    assert.equal(checksum(1, 0, 1, 40, 1), checksum(1.0, 1 / -math.huge, 40, 1, -1))
  end)

  it("changes with every part of the simulation", function()
    local world, runner = stored.busy()
    local bytes, seen = world:snapshot(), { [world:checksum()] = true }
    local changes = {
      position = runner.position + vec3(1e-12, 0, 0),
      velocity = { 0, 0, 1 },
      rotation = { 0, 1, 0, 0 },
      shape = carom.sphere(4),
      contents = "solid",
      mask = "all",
      owner = world.worldspawn,
      ground = world.worldspawn,
      next_think = 9,
      sleeping = true,
      update = false,
      input = { pace = 1 },
      extra = false,
    }
    local function differs()
      assert.is_nil(seen[world:checksum()])
      seen[world:checksum()] = true
      assert(world:restore(bytes))
    end
    for name, value in pairs(changes) do
      runner[name] = value
      differs()
    end
    differs(world:random())
    differs(world:spawn("zone", { position = { 0, 200, 99 } }):remove())
    differs(runner:move({ 0, 0, -1 }))
    world.state.second = { "shared" }
    differs()
  end)
end)

describe("entity:restore", function()
  it("takes one entity back, with its think and its triggers, and leaves the rest", function()
    local world, runner = stored.busy()
    world:step()
    local bytes, checksum, state = runner:snapshot(), world:checksum(), world.state
    runner.position, runner.next_think, runner.input, runner.mask = { 99, 99, 99 }, nil, nil, "all"
    runner:sleep()
    assert.is_true(runner:restore(bytes))
    assert.equal(checksum, world:checksum())
    runner.position, state.log = { 99, 99, 99 }, {}
    runner:step()
    world:step()
    assert(runner:restore(bytes))
    world:step(3)
    assert.same({ { "leave", 6, 7 }, { "think", 7 } }, state.log)
  end)

  it("finds other entities by id in another world, and takes a missing one for removed", function()
    local server, client = plain_world(), plain_world()
    local thing = server:spawn("thing")
    thing.friends = { thing, server.worldspawn, server:spawn("other") }
    local copy = client:spawn("thing")
    assert(copy:restore(thing:snapshot()))
    assert.is_true(copy.friends[1] == copy and copy.friends[2] == client.worldspawn)
    assert.same(
      { 3, "other", false },
      { copy.friends[3].id, copy.friends[3].classname, copy.friends[3].valid }
    )
  end)

  it("refuses the snapshot of another entity", function()
    local world = plain_world()
    local first, second = world:spawn("thing"), world:spawn("thing")
    assert.same({ nil, "the snapshot is of thing #2, not of thing #3" }, { second:restore(first:snapshot()) })
  end)

  it("and entity:step repeat what the world's ticks did", function()
    local world = plain_world()
    world:add(carom.box({ -999, -999, -16 }, { 999, 999, 0 }))
    world:define("ball", {
      shape = CUBE,
      update = behaviours.bounce,
      bounces = 0,
      touch = function(self)
        self.bounces = self.bounces + 1
      end,
    })
    local ball = world:spawn("ball", { position = { 0, 0, 50 }, velocity = { 90, 0, 0 } })
    local start = ball:snapshot()
    world:step(50)
    local finish = ball:snapshot()
    assert(ball:restore(start))
    for _ = 1, 50 do
      ball:step()
    end
    assert.is_true(ball.bounces > 1 and world.tick == 50)
    assert.equal(finish, ball:snapshot())
  end)
end)
