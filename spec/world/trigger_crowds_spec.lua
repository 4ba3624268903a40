local carom = require("carom")

local function cube(half)
  return carom.box({ -half, -half, -half }, { half, half, half })
end

describe("a crowd in many triggers", function()
  it("is touched once for each overlap, through moves, removals, restores and rewinds", function()
    local world, zones, balls, touches = carom.world(), {}, {}, {}
    world:define("ball", { shape = cube(1), contents = "body" })
    world:define("zone", {
      shape = cube(30.25),
      contents = "trigger",
      touch = function(self, other)
        touches[#touches + 1] = other.id * 1e4 + self.id
      end,
    })
    local function somewhere()
      return { position = { world:random(150), 0, 0 } }
    end
    for round = 1, 30 do
      for _ = 1, 20 do
        local is_zone = world:random(5) == 1
        local list, place = is_zone and zones or balls, world:random(is_zone and 10 or 60)
        if list[place] and world:random(2) == 1 then
          list[place].position = somewhere().position
          assert(list[place]:restore(list[place]:snapshot()))
        else
          local _ = list[place] and list[place]:remove()
          list[place] = world:spawn(is_zone and "zone" or "ball", somewhere())
        end
      end
      local saved, checkpoint = world:snapshot(), world:checkpoint()
      world:find("zone")[1]:remove()
      assert(round % 2 == 0 and world:restore(saved) or world:rewind(checkpoint))
      world:step()
      touches = {}
      world:step()
      local expected = {}
      for _, ball in ipairs(world:find("ball")) do
        for _, zone in ipairs(world:find("zone")) do
          expected[#expected + 1] = ball.position:distance(zone.position) < 31.25 and ball.id * 1e4 + zone.id
            or nil
        end
      end
      assert.same(expected, touches)
    end
    assert.is_true(#touches > 100)
  end)

  it("gets each waiting `enter` once, at its own step, through restores and rewinds", function()
    local world, balls, entered = carom.world(), {}, {}
    world:define("ball", { shape = cube(1), contents = "body" })
    world:define("zone", {
      shape = cube(500),
      contents = "trigger",
      enter = function(self, other)
        entered[#entered + 1] = { other.id, self.id }
      end,
    })
    local first, second = world:spawn("zone"), world:spawn("zone")
    for index = 1, 120 do
      balls[index] = world:spawn("ball", { position = { 4 * index, 0, 0 } })
    end
    for left = #balls, 21, -1 do
      local ball = table.remove(balls, world:random(left))
      if left % 25 == 0 then
        local saved, checkpoint, before = world:snapshot(), world:checkpoint(), world:checksum()
        ball:step()
        assert(left % 50 == 0 and world:restore(saved) or world:rewind(checkpoint))
        assert.equal(before, world:checksum())
      end
      entered = {}
      ball:step()
      ball:step()
      assert.same({ { ball.id, first.id }, { ball.id, second.id } }, entered)
    end
    entered = {}
    world:step()
    assert.equal(2 * #balls, #entered)
  end)
end)
