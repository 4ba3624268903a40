-- A game in progress, saved by the release at commit 8ec8343. Never write the fixture again.
local carom = require("carom")
local scratch = require("spec.support.files.scratch")

describe("a snapshot of the Quake classes from the first release", function()
  local world, player

  local function only(classname)
    return world:find(classname)[1]
  end

  before_each(function()
    world = carom.world(assert(carom.load("spec/fixtures/quake/level.map")))
    world:define(require("carom.quake"))
    assert(world:restore(scratch.read("spec/fixtures/quake/level-1.snapshot")))
    player = only("player")
  end)

  it("plays on as it did in that release", function()
    assert.same({ "leaving", 5 }, { only("func_door").phase, player.ammo.rockets })
    assert.is_function(world.state.gait)
    world:step(120)
    assert.near(693.2, player.position.x, 0.1)
    assert.equal(carom.vec3(0, 0, 120), only("func_door").position)
    assert.same({ "leaving", "away" }, { only("func_door_secret").phase, only("func_plat").phase })
    assert.near(800 / 3, only("func_train").position.x, 1e-6)
    world:step(60)
    assert.is_nil(only("grenade"))
  end)

  it("leaves in place the entities that had no class then, whatever is done to them", function()
    local ogre, lift, door = only("monster_ogre"), only("func_plat2"), only("func_door_rotating")
    world:step(60)
    assert.equal(carom.vec3(0, -300, 100), ogre.position)
    for _, entity in ipairs(world:entities()) do
      for _, method in ipairs({ "use", "touch" }) do
        if entity.valid and entity[method] then
          entity[method](entity, player)
        end
      end
    end
    world:step(300)
    assert.same({ carom.vec3(), carom.quat.identity }, { lift.position, door.rotation })
    assert(world:restore(world:snapshot()))
  end)
end)
