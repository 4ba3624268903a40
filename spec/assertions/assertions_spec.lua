local carom = require("carom")
require("carom.assertions")

local function failure_of(assertion, ...)
  local passed, raised = pcall(assertion, ...)
  assert.is_false(passed)
  return type(raised) == "table" and raised.message or raised
end

describe("carom.assertions", function()
  local world, wall, ball

  before_each(function()
    world = carom.world({ skin = 0.125 })
    world:define("ball", {
      update = function(self)
        self.position = self.position + carom.vec3(1, 0, 0)
      end,
    })
    wall = world:add(carom.box({ 100, -50, -50 }, { 110, 50, 50 }))
    ball = world:spawn("ball")
  end)

  it("compares vectors by their distance", function()
    assert.near_vector({ 1, 2, 3 }, carom.vec3(1, 2, 3 + 1e-7))
    assert.near_vector({ 0, 0, 0 }, { 3, 4, 0 }, 5)
    assert.not_near_vector({ 1, 2, 3 }, carom.vec3(1, 2, 3 + 1e-5))
    assert.matches(
      "within 4.9 of .*, which is 5 away",
      failure_of(assert.near_vector, { 0, 0, 0 }, { 3, 4, 0 }, 4.9)
    )
    failure_of(assert.near_vector, { 0, 0, 0 }, { 0 / 0, 0, 0 }, 1)
  end)

  it("names the field in which a trace differs", function()
    local hit, miss = world:trace({ 0, 0, 0 }, { 200, 0, 0 }), world:trace({ 0, 0, 0 }, { -200, 0, 0 })
    assert.hits(hit, { entity = wall, normal = { -1, 0, 0 }, position = { 100, 0, 0 }, fraction = 0.5 }, 0.2)
    assert.misses(miss)
    assert.matches("a hit whose normal is", failure_of(assert.hits, hit, { normal = { 1, 0, 0 } }))
    assert.matches("a hit whose entity is ball #", failure_of(assert.hits, hit, { entity = ball }))
    assert.matches("a hit whose fraction is 0.4,", failure_of(assert.hits, hit, { fraction = 0.4 }))
    assert.matches("Expected a hit, but found trace%(no hit%)", failure_of(assert.hits, miss))
    assert.matches("Expected a miss, but found trace%(hit at", failure_of(assert.misses, hit))
  end)

  it("steps until a condition holds, and no further", function()
    local function arrived()
      return ball.position.x >= 10
    end
    assert.matches(
      "within 4 ticks, but found that it never did",
      failure_of(assert.within_ticks, world, 4, arrived)
    )
    assert.not_within_ticks(world, 4, arrived)
    assert.equal(2, assert.within_ticks(world, 60, arrived))
    assert.equal(0, assert.within_ticks(world, 60, arrived))
    assert.equal(10, world.tick)
  end)

  it("refuses a mistaken call, even when it is negated", function()
    assert.matches("must be a vector, not nil", failure_of(assert.not_near_vector, { 0, 0, 0 }, nil))
    assert.matches("a trace result is needed", failure_of(assert.misses, {}))
    assert.matches(
      '"norml" is not one of',
      failure_of(assert.not_hits, world:trace({ 0, 0, 0 }, { 1, 0, 0 }), { norml = 1 })
    )
    assert.matches("must be a function", failure_of(assert.not_within_ticks, world, 5, true))
  end)

  it("prints carom's objects briefly, wherever they are", function()
    local map = assert(carom.parse("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"))
    local texts = {
      ["ball #%d+ at "] = ball,
      ["carom.world%(tick 0, %d+ entities%)"] = world,
      ["carom.shape%(sphere%)"] = carom.sphere(1),
      ["carom.map%(obj%)"] = map,
    }
    for text, object in pairs(texts) do
      local circle = { object }
      circle[2] = { [object] = true }
      for _, value in ipairs({ object, circle }) do
        local message = failure_of(assert.is_nil, value)
        assert.matches(text, message)
        assert.is_true(#message < 300, message)
      end
    end
    ball:remove()
    assert.matches("ball #%d+ %(removed%)", failure_of(assert.is_nil, ball))
  end)
end)
