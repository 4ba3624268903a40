local carom = require("carom")
local random = require("spec.support.random")

describe("carom.math", function()
  it("agrees with the C library to the last bits", function()
    local pick, worst = random(1), 0
    for _ = 1, 3000 do
      local angle, y, x = (pick() - 0.5) * 10 ^ pick(-3, 5), pick() - 0.5, pick() - 0.5
      worst = math.max(
        worst,
        math.abs(carom.math.sin(angle) - math.sin(angle)),
        math.abs(carom.math.cos(angle) - math.cos(angle)),
        math.abs(carom.math.atan2(y, x) - (math.atan2 or math.atan)(y, x)),
        math.abs(carom.math.acos(2 * x) - math.acos(2 * x))
      )
    end
    assert.is_true(worst < 1e-15, worst)
  end)

  it("is exact on the axes", function()
    local exact = carom.math
    assert.same({ 0, 1, 1, -1 }, { exact.sin(0), exact.cos(0), exact.sin(math.pi / 2), exact.cos(math.pi) })
    assert.same({ 0, math.pi, -math.pi / 2 }, { exact.atan2(0, 0), exact.atan2(0, -1), exact.atan2(-1, 0) })
    assert.same({ 0, math.pi }, { exact.acos(1 + 1e-12), exact.acos(-1) })
  end)

  it("refuses what has no answer", function()
    assert.error_matches(function()
      carom.math.sin(0 / 0)
    end, "angle must be")
    assert.error_matches(function()
      carom.math.acos(2)
    end, "cosine must be")
  end)
end)

describe("world:random", function()
  it("follows the seed, and each world has its own", function()
    local a, b = carom.world({ seed = 7 }), carom.world({ seed = 7.0 })
    assert.same({ a:random(), a:random(9), a:random(-5, 5) }, { b:random(), b:random(9), b:random(-5, 5) })
    assert.not_equal(carom.world({ seed = 8 }):random(), carom.world({ seed = 7 }):random())
  end)

  it("is even, over the draws of one seed and the first draws of near seeds", function()
    local world, counts, firsts = carom.world(), {}, 0
    for _ = 1, 7000 do
      local drawn = tostring(world:random(-3, 3))
      counts[drawn] = (counts[drawn] or 0) + 1
    end
    for value = -3, 3 do
      assert.near(1000, counts[tostring(value)], 120)
    end
    for seed = 1, 200 do
      firsts = firsts + carom.world({ seed = seed }):random()
    end
    assert.near(100, firsts, 16)
  end)

  it("refuses an empty or fractional range", function()
    local world = carom.world()
    assert.error_matches(function()
      world:random(0)
    end, "m must be a whole number from 1")
    assert.error_matches(function()
      world:random(5, 4)
    end, "n must be a whole number from 5")
    assert.error_matches(function()
      world:random(0.5, 4)
    end, "m must be a whole number")
  end)
end)
