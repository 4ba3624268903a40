-- The ways out of a callback that pass by the scheduler's protected calls.
local carom = require("carom")

local CUBE = carom.box({ -8, -8, -8 }, { 8, 8, 8 })

-- Two entities that think, run a timer, update and are touched in every tick. `hook(callback)` is called in each.
local function make_world(hook)
  local world = carom.world()
  local function counter(callback, again)
    return function(self)
      self.calls = self.calls + 1
      if again then
        again(self)
      end
      hook(callback)
    end
  end
  world:define("thing", {
    shape = CUBE,
    calls = 0,
    next_think = 0,
    think = counter("think", function(self)
      self.next_think = 0
    end),
    ring = counter("timer"),
    update = counter("update"),
    touch = counter("touch"),
  })
  world:spawn("thing", { contents = "trigger" }):after(0, "ring")
  world:spawn("thing"):after(0, "ring")
  return world
end

local function ignore() end

describe("a tick that a callback yields from", function()
  for _, callback in ipairs({ "think", "timer", "update", "touch" }) do
    local function suspend()
      local armed = true
      local world = make_world(function(name)
        if armed and name == callback then
          armed = false
          coroutine.yield()
        end
      end)
      local saved, thread = world:snapshot(), coroutine.create(world.step)
      assert(coroutine.resume(thread, world))
      assert.equal("suspended", coroutine.status(thread))
      return world, thread, saved
    end

    local function assert_at(ticks, world)
      local expected = make_world(ignore)
      expected:step(ticks)
      assert.equal(expected:checksum(), world:checksum())
    end

    it("goes on when " .. callback .. " is resumed", function()
      local world, thread = suspend()
      assert.error_matches(function()
        world:snapshot()
      end, "left unfinished")
      assert(coroutine.resume(thread))
      assert_at(1, world)
    end)

    it("is finished by the next step, after which " .. callback .. " cannot go on with it", function()
      local world, thread = suspend()
      world:step()
      assert.matches("finished or undone", select(2, coroutine.resume(thread)))
      assert_at(2, world)
    end)

    it("is dropped by a restore, once the coroutine of " .. callback .. " has gone", function()
      local world, _, saved = suspend()
      collectgarbage()
      assert(world:restore(saved))
      world:step()
      assert_at(1, world)
    end)
  end

  it("is not mistaken for one whose callback runs a coroutine", function()
    local world, message
    world = make_world(function()
      message = select(2, coroutine.resume(coroutine.create(world.step), world))
    end)
    for _, step in ipairs({ world.step, coroutine.wrap(world.step) }) do
      message = nil
      step(world)
      assert.matches("step cannot be called during a tick", message)
    end
  end)

  it("is dropped by a rewind", function()
    local armed = true
    local world, expected =
      make_world(function(name)
        return armed and name == "update" and coroutine.yield()
      end), make_world(ignore)
    local checkpoint = world:checkpoint()
    coroutine.wrap(world.step)(world)
    armed = false
    world:rewind(checkpoint)
    world:step(2)
    expected:step(2)
    assert.equal(expected:checksum(), world:checksum())
  end)

  it("may be an entity's own step", function()
    local armed = true
    local world = make_world(function()
      return armed and coroutine.yield()
    end)
    coroutine.wrap(world:entity(3).step)(world:entity(3))
    armed = false
    world:step()
    assert.same({ 1, 4 }, { world.tick, world:entity(3).calls })
  end)
end)

describe("a spawn that yields for good", function()
  it("leaves geometry that is placed later a part of the level", function()
    local function size(spawn)
      local world = carom.world()
      world:define("thing", { spawn = spawn })
      coroutine.wrap(world.spawn)(world, "thing")
      world:add(CUBE)
      return #world:snapshot()
    end
    assert.equal(size(ignore), size(coroutine.yield))
  end)
end)

describe("an error from a debug hook", function()
  -- Gives whether the hook was reached.
  local function interrupt(world, instructions)
    local reached = false
    pcall(function()
      debug.sethook(function()
        debug.sethook()
        reached = true
        error("out of time")
      end, "", instructions)
      world:step()
      debug.sethook()
    end)
    return reached
  end

  it("anywhere in a tick leaves a world that steps and restores", function()
    local expected, instructions = make_world(ignore), 0
    local saved = expected:snapshot()
    expected:step(2)
    repeat
      instructions = instructions + 7
      local stepped, restored = make_world(ignore), make_world(ignore)
      local reached = interrupt(stepped, instructions)
      stepped.on_error = ignore
      pcall(stepped.step, stepped, 0)
      local tick, calls = stepped.tick, stepped:entity(3).calls
      stepped:step()
      assert.is_true(stepped.tick == tick + 1 and stepped:entity(3).calls > calls)
      assert(stepped:restore(stepped:snapshot()))
      interrupt(restored, instructions)
      assert(restored:restore(saved))
      restored:step(2)
      assert.equal(expected:checksum(), restored:checksum())
    until not reached
    assert.is_true(instructions > 20)
  end)
end)
