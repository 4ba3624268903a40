local behaviours = require("carom.behaviours")
local carom = require("carom")

-- Runs the example, and calls `watch` with the car before each of its moves. Gives what was printed.
local function run(watch)
  local lines = {}
  local watched = {
    drive = function(car, dt)
      watch(car)
      behaviours.drive(car, dt)
    end,
  }
  local globals = {
    print = function(line)
      lines[#lines + 1] = line
    end,
    require = function(name)
      return name == "carom.behaviours" and watched or require(name)
    end,
  }
  assert(loadfile("lua/examples/hills.lua", "t", setmetatable(globals, { __index = _G })))()
  return table.concat(lines, "\n")
end

describe("the example of a car with a turret", function()
  it("climbs two ridges, and stays above the terrain", function()
    local crests, is_high = 0, false
    run(function(car)
      local at = car.position
      local ground = car.world:trace({ at.x, at.y, 20 }, { at.x, at.y, -20 }, nil, "solid")
      assert.equal("grass", ground.surface)
      assert.is_true(at.z > ground.point.z + 0.5)
      if not is_high and at.z > 10 then
        crests, is_high = crests + 1, true
      elseif at.z < 2 then
        is_high = false
      end
    end)
    assert.equal(2, crests)
  end)

  it("keeps the turret on the roof and aimed, however the car tilts", function()
    local steepest = 0
    run(function(car)
      local turret, balloon = car.world:find("turret")[1], car.world:find("balloon")[1]
      local roof = car.rotation * carom.vec3(0, 0, 1)
      assert.near(0, turret.position:distance(car.position + roof), 1e-9)
      if car.world.tick > 1 then
        local barrel = turret.rotation * carom.vec3(1, 0, 0)
        assert.near(0, barrel:distance((balloon.position - turret.position):normalized()), 1e-9)
      end
      steepest = math.max(steepest, math.abs(roof.x))
    end)
    assert.is_true(steepest > 0.25)
  end)

  it("hits the ridge until it can see over it, and then the balloon", function()
    local printed = run(function() end)
    assert.matches("^[^\n]*hits grass\n[^\n]*hits grass\n[^\n]*hits the balloon\n", printed)
    assert.matches("\n10 hits in", printed)
  end)
end)
