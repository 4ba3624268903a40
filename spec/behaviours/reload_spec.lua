local behaviours = require("carom.behaviours")
local carom = require("carom")

describe("defining a class again", function()
  local world

  before_each(function()
    world = carom.world()
    world:add(carom.box({ -512, -512, -16 }, { 512, 512, 0 }))
  end)

  it("changes the behaviour and the tuning of what is in flight", function()
    world:define("shot", { shape = carom.sphere(4), update = behaviours.fly })
    local shot = world:spawn("shot", { position = { 0, 0, 100 }, velocity = { 60, 0, 0 } })
    world:step(30)
    assert.near(0, shot.position:distance({ 30, 0, 100 }), 1e-9)
    world:define("shot", { shape = carom.sphere(8), update = behaviours.bounce, restitution = 0 })
    world:step(60)
    assert.is_true(shot.sleeping)
    assert.near(8.125, shot.position.z, 1e-9)
  end)

  it("lets a door finish its move, into the new callback", function()
    local door_class = { shape = carom.box({ 0, 0, 0 }, { 8, 64, 128 }), update = behaviours.push }
    world:define("door", door_class)
    local door = world:spawn("door")
    behaviours.move_to(door, { 0, 60, 0 }, 60)
    world:step(30)
    function door_class:arrived()
      self.arrival = self.world.tick
    end
    world:define("door", door_class)
    world:step(60)
    assert.equal(60, door.arrival)
  end)

  it("sends a waiting Quake timer to the new method, in the classes that extend it too", function()
    world:define(require("carom.quake"))
    local rocket = world:spawn("rocket", { position = { 0, 0, 64 } })
    rocket:after(0.5, "explode")
    world:define("quake_missile", {
      extends = "quake_entity",
      explode = function(self)
        self.dud = true
      end,
    })
    world:step(30)
    assert.is_true(rocket.valid and rocket.dud)
  end)
end)
