local carom = require("carom")
local core = require("carom.core")
local scratch = require("spec.support.files.scratch")
local stored_timers = require("spec.support.stored_timers")

local function make_world(options)
  local world = carom.world(options)
  world.state.log = {}
  local function note(self, label)
    table.insert(self.world.state.log, ("%d:%s"):format(self.world.tick, label or "think"))
  end
  world:define("clock", {
    note = note,
    think = note,
    keep = function(self, ...)
      self.kept = { n = select("#", ...), ... }
    end,
    run = function(self, action)
      action(self)
    end,
  })
  return world, world:spawn("clock"), world:spawn("clock")
end

local function log_after(world, ticks)
  world:step(ticks)
  return table.concat(world.state.log, " ")
end

describe("entity:after", function()
  local world, a, b

  before_each(function()
    world, a, b = make_world({ tick_rate = 10 })
  end)

  it("runs by time, then id, with the think first and timers as they were set", function()
    b:after(0.1, "note", "b")
    a:after(0.1, "note", "a1")
    a:after(0.1, "note", "a2")
    a.next_think, b.next_think = 0.1, 0.1
    b:after(0.05, "note", "early")
    a:after(0.1 + 0.2, "note", "late")
    a:sleep()
    assert.equal("1:early 1:think 1:a1 1:a2 1:think 1:b 3:late", log_after(world, 5))
  end)

  it("never runs in the tick that set it, and can be cancelled in the tick that it is due", function()
    local doomed
    a:after(0, "run", function()
      a:after(0, "note", "next")
      assert.is_true(doomed:cancel())
      for _ = 1, 200 do
        a:after(9, "note"):cancel()
      end
    end)
    doomed = a:after(0, "note", "doomed")
    b:after(0, "note", "kept")
    assert.equal("1:kept 2:next", log_after(world, 3))
  end)

  it("cancels once, and never another timer", function()
    local first = a:after(0.1, "note", "x")
    assert.is_true(first:cancel())
    local second = a:after(0.1, "note", "x")
    assert(a:restore(a:snapshot()))
    assert.is_false(first:cancel())
    assert.equal("1:x", log_after(world, 2))
    assert.is_false(second:cancel())
  end)

  it("goes with its entity, and comes back with it", function()
    local timer = a:after(0.2, "note", "a")
    local saved = world:snapshot()
    a:remove()
    world:spawn("clock")
    assert.is_false(timer:cancel())
    assert.equal("", log_after(world, 3))
    assert(world:restore(saved))
    assert.equal("2:a", log_after(world, 3))
  end)

  it("reports an error or a method that has gone, and runs the other timers", function()
    local errors = {}
    function world.on_error(message)
      errors[#errors + 1] = message:match("[^\n]*")
    end
    a.own = print
    a:after(0, "own")
    a.own = nil
    b:after(0, "note", "b")
    assert.equal("1:b", log_after(world, 1))
    assert.same({ 'clock #2: a timer is due, but its method "own" has gone' }, errors)
  end)

  it("keeps its arguments, nils and shared tables included, in another world", function()
    a.bag = {}
    a:after(0.1, "keep", nil, false, b, a.bag, carom.vec3(1, 2, 3), nil)
    local other, its_a, its_b = make_world({ tick_rate = 10 })
    assert(other:restore(world:snapshot()))
    assert.equal(world:checksum(), other:checksum())
    other:step()
    local kept = its_a.kept
    assert.same({ 6, false }, { kept.n, kept[2], kept[1] })
    assert.is_true(kept[3] == its_b and kept[4] == its_a.bag and kept[5] == carom.vec3(1, 2, 3))
  end)

  it("gets its arguments back as they were at a checkpoint", function()
    a.bag = { coins = 1 }
    a:after(0.1, "keep", nil, a.bag, b)
    local checkpoint = world:checkpoint()
    a.bag.coins = 2
    b:remove()
    world:step()
    world:rewind(checkpoint)
    world:step()
    assert.is_true(a.kept[2] == a.bag and a.bag.coins == 1 and a.kept[3] == b and a.kept.n == 3)
  end)

  it("names an argument that a snapshot cannot hold", function()
    a:after(1, "keep", 1, { print })
    local _, message = pcall(world.snapshot, world)
    assert.truthy(message:find('clock #2["argument 2 of timer keep"][1] cannot be stored', 1, true), message)
  end)

  it("is in the checksum while it waits, and leaves no trace", function()
    local bytes, checksum = world:snapshot(), world:checksum()
    local seen = { [checksum] = true }
    for _, call in ipairs({
      { a, 1, "note", 1 },
      { b, 1, "note", 1 },
      { a, 2, "note", 1 },
      { a, 1, "keep", 1 },
      { a, 1, "note", 2 },
    }) do
      local timer = call[1]:after(call[2], call[3], call[4])
      assert.is_nil(seen[world:checksum()])
      seen[world:checksum()] = true
      timer:cancel()
    end
    assert.same({ bytes, checksum }, { world:snapshot(), world:checksum() })
  end)

  it("is in its entity's snapshot, and still cancels from outside that", function()
    world.state.own, a.foreign = a:after(0.1, "note", "own"), b:after(0.3, "note", "foreign")
    a:after(0.2, "note", "kept")
    b:after(0.2, "note", "b")
    local saved = a:snapshot()
    world.state.own:cancel()
    a:after(0.1, "note", "undone")
    assert(a:restore(saved))
    assert.is_true(world.state.own:cancel() and a.foreign:cancel())
    assert.equal("2:kept 2:b", log_after(world, 4))
  end)

  it("runs the same after a restore or rewind, through random sets, cancels and removals", function()
    local function play(each)
      local state = each.state
      for _ = 1, 30 do
        for _ = 1, 20 do
          local clocks = each:find("clock")
          local clock, place = clocks[each:random(#clocks)], each:random(50)
          if state[place] then
            state[place]:cancel()
          end
          state[place] = clock:after(each:random(0, 8) / 10, "note", tostring(place))
          clock.set = { [state[place]] = 1, [clock:after(0.3, "note", "set")] = 2 }
        end
        each:spawn("clock")
        each:find("clock")[each:random(3)]:remove()
        each:step()
      end
      return each:checksum()
    end
    for _ = 1, 20 do
      world:spawn("clock")
    end
    play(world)
    local saved, other = world:snapshot(), make_world({ tick_rate = 10 })
    local checkpoint = world:checkpoint()
    local expected = play(world)
    for _ = 1, 2 do
      world:rewind(checkpoint)
      assert.equal(expected, play(world))
    end
    assert(world:restore(saved) and other:restore(saved))
    assert.same({ expected, expected }, { play(world), play(other) })
    assert.is_true(#world.state.log > 1000)
  end)

  it("holds no memory for cancelled timers", function()
    local function churn(count)
      for _ = 1, count do
        a:after(1e6, "note"):cancel()
      end
      return core.memory_in_use()
    end
    local before = churn(500)
    assert.is_true(churn(5000) <= before)
  end)

  it("opens from a stored snapshot", function()
    local opened = stored_timers.empty()
    assert(opened:restore(scratch.read("spec/fixtures/stored/timers-1.snapshot")))
    assert.equal(stored_timers.busy():checksum(), opened:checksum())
    assert.same({ true, false }, { opened.state.alarm:cancel(), opened:entity(2).spent:cancel() })
    opened:step(60)
    assert.same({
      { tick = 1, id = 2, n = 0 },
      { tick = 31, id = 2, n = 1, "a" },
      { tick = 31, id = 2, n = 1, "c" },
      { tick = 31, id = 3, n = 4, nil, false, { "list" } },
    }, opened.state.log)
  end)
end)
