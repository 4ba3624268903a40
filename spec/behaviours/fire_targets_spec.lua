local behaviours = require("carom.behaviours")
local carom = require("carom")

describe("fire_targets", function()
  local world, used

  local function relay(targetname, target)
    return world:spawn("relay", { keys = { targetname = targetname, target = target } })
  end

  before_each(function()
    world, used = carom.world(), {}
    world:define("relay", {
      use = function(self, activator)
        used[#used + 1] = self.id
        self.activator = activator
        if self.victim then
          self.victim:remove()
        end
        behaviours.fire_targets(self, activator)
      end,
    })
  end)

  it("uses each target by id, but none that was removed meanwhile", function()
    local source, first, second, third = relay(nil, "a"), relay("a"), relay("a"), relay("a")
    relay("b")
    first.victim = second
    behaviours.fire_targets(source, source)
    assert.same({ first.id, third.id }, used)
    assert.equal(source, third.activator)
  end)

  it("does nothing without a target", function()
    relay("")
    behaviours.fire_targets(relay(nil, ""))
    behaviours.fire_targets(world:spawn("relay"))
    assert.same({}, used)
  end)

  it("follows a chain of 10,000 depth first, with its branches, and ends it where it closes", function()
    local links, branches, expected = {}, {}, {}
    for index = 1, 10000 do
      links[index] = relay("n" .. index, "n" .. index % 10000 + 1)
      branches[index] = index % 20 == 0 and relay("n" .. index)
      expected[index - 1] = index > 1 and links[index].id or nil
    end
    expected[#expected + 1] = links[1].id
    for index = 10000, 1, -1 do
      expected[#expected + 1] = branches[index] and branches[index].id or nil
    end
    behaviours.fire_targets(links[1])
    assert.same(expected, used)
  end)

  it("fires again in the same tick after a use that raised, or yielded for good", function()
    local source, middle, lamp = relay(nil, "a"), relay("a", "b"), relay("b")
    for _, way_out in ipairs({ error, coroutine.yield }) do
      lamp.use = way_out
      local thread = coroutine.create(behaviours.fire_targets)
      coroutine.resume(thread, source)
      lamp.use, used = nil, {}
      behaviours.fire_targets(source)
      assert.same({ middle.id, lamp.id }, used)
    end
    lamp.use = function()
      error("broken")
    end
    assert.error_matches(function()
      behaviours.fire_targets(source)
    end, "broken")
    lamp.use, used = nil, {}
    behaviours.fire_targets(source)
    assert.same({ middle.id, lamp.id }, used)
  end)

  it("ends a ring of targets, and can fire it again", function()
    local a, b = relay("a", "b"), relay("b", "a")
    behaviours.fire_targets(a)
    behaviours.fire_targets(a)
    assert.same({ b.id, a.id, b.id, a.id }, used)
  end)
end)
