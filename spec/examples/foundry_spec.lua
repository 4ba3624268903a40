local behaviours = require("carom.behaviours")
local carom = require("carom")

describe("the sample level", function()
  local map = assert(carom.load("maps/foundry.map"))

  local function scripted(classes)
    local world = carom.world(map)
    world:define(classes or dofile("maps/foundry.lua"))
    world:spawn_map()
    return world
  end

  it("loads without a warning", function()
    assert.same({}, map.warnings)
  end)

  it("is sealed: no ray from any of its entities gets out", function()
    local world, rays = scripted({}), 0
    for _, entity in ipairs(world:entities()) do
      for _ = 1, entity.keys.origin and 100 or 0 do
        local direction = carom.vec3(world:random() - 0.5, world:random() - 0.5, world:random() - 0.5)
        local trace = world:trace(entity.position, entity.position + direction:normalized() * 4096)
        assert.is_true(trace.hit and not trace.start_solid, tostring(entity))
        rays = rays + 1
      end
    end
    assert.is_true(rays > 3000)
  end)

  it("has items that start in mid-air and land, and a ball that comes to rest", function()
    local world = scripted({
      item_health = {
        shape = carom.box({ -16, -16, 0 }, { 16, 16, 32 }),
        contents = "trigger",
        spawn = function(self)
          self.placed, self.next_think = self.position, self.world.time + 0.2
        end,
        think = behaviours.drop_to_floor,
      },
      lava_ball = { shape = carom.sphere(4), restitution = 0.5, update = behaviours.bounce },
    })
    local ball = world:spawn("lava_ball", { position = { 0, 0, 64 }, velocity = { 300, 0, 200 } })
    world:step(600)
    assert.equal(4, #world:find("item_health"))
    for _, item in ipairs(world:find("item_health")) do
      assert.equal(world.worldspawn, item.ground)
      assert.is_true(item.placed.z - item.position.z > 32)
    end
    assert.is_true(ball.sleeping)
    assert.equal("sky1", world:trace(ball.position, ball.position + carom.vec3(0, 0, 512)).surface)
  end)

  it("throws lava balls from its spout, and lets them cool", function()
    local world = scripted()
    world:step(20 * 60)
    local balls, still = world:find("lava_ball"), 0
    for _, ball in ipairs(balls) do
      assert.is_false(ball:overlaps(nil, nil, "solid"))
      still = still + (ball.sleeping and 1 or 0)
    end
    assert.is_true(still >= 5 and #balls < 24, still .. " of " .. #balls)
  end)

  it("has a worker whose round takes in the stairs, door, teleporter, jump pad, ramp and lift", function()
    local world = scripted()
    local worker, stood_on, highest = world:find("foundry_worker")[1], {}, 0
    while worker.rounds < 1 and world.time < 60 do
      world:step()
      local floor = worker:trace(worker.position, worker.position - carom.vec3(0, 0, 1))
      stood_on[floor.surface or "air"], highest = true, math.max(highest, worker.position.z)
    end
    assert.equal(1, worker.rounds)
    for _, surface in ipairs({ "step", "tile", "gold", "grate", "ramp", "lift" }) do
      assert.is_true(stood_on[surface], surface)
    end
    assert.near(240, highest, 4)
    assert.same({ 1, 100 }, { worker.weapons, worker.armor })
  end)

  it("keeps the vault shut until the button is pressed", function()
    local world = scripted()
    world:find("foundry_worker")[1]:remove()
    local player = world:spawn("player", { position = { 440, -224, 25 }, input = { move = { 1, 0, 0 } } })
    world:step(120)
    assert.near(498, player.position.x, 0.2)
    player.position = { 440, -120, 25 }
    world:step(90)
    assert.equal(120, world:find("func_door")[1].position.z)
  end)

  it("burns a player in the pit, who can walk out", function()
    local world = scripted()
    local player = world:spawn("player", { position = { 64, -288, -39 }, input = { move = { -1, 0, 0 } } })
    world:step(120)
    assert.is_true(player.health < 100)
    assert.is_true(player.position.x < -128 and player.position.z > 24)
  end)
end)
