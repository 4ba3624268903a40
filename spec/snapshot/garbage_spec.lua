local carom = require("carom")

describe("an entity's snapshot", function()
  it("makes no more garbage after its whole world has had one", function()
    local world = carom.world()
    world:define("ball", {})
    for _ = 1, 2000 do
      world:spawn("ball")
    end
    local function kilobytes()
      collectgarbage("stop")
      local before = collectgarbage("count")
      world:entity(2):snapshot()
      local made = collectgarbage("count") - before
      collectgarbage("restart")
      return made
    end
    local first = kilobytes()
    world:snapshot()
    assert.is_true(kilobytes() < first + 32)
  end)
end)
