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

  it("ends a ring of targets, and can fire it again", function()
    local a, b = relay("a", "b"), relay("b", "a")
    behaviours.fire_targets(a)
    behaviours.fire_targets(a)
    assert.same({ b.id, a.id, b.id, a.id }, used)
  end)
end)
