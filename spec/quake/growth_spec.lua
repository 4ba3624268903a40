local carom = require("carom")
local work = require("spec.support.work")

describe("the start of a level takes work in step with", function()
  local function assert_linear(add)
    work.assert_linear(20, function(count)
      local world = carom.world()
      world:define(require("carom.quake"))
      return function()
        for index = 1, count do
          add(
            world,
            index,
            { shape = carom.box({ 0, 0, 0 }, { 8, 64, 64 }), position = { 0, 100 * index, 0 } }
          )
        end
        world:step()
      end
    end)
  end

  it("its doors, alone or in teams", function()
    assert_linear(function(world, index, fields)
      fields.keys = { team = index % 2 == 0 and "t" .. math.floor(index / 4) or nil }
      world:spawn("func_door", fields)
    end)
  end)

  it("its teleporters", function()
    assert_linear(function(world, index, fields)
      world:spawn("info_teleport_destination", { keys = { targetname = "t" .. index } })
      fields.keys = { target = "t" .. index }
      assert(world:spawn("trigger_teleport", fields).destination)
    end)
  end)
end)
