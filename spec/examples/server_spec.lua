local behaviours = require("carom.behaviours")
local carom = require("carom")

local vec3 = carom.vec3

describe("the example server, at 150 ms and 5% loss", function()
  it("ends with every client in its state, catches both hacks, and refuses no honest move", function()
    local options = { delay = 0.15, loss = 0.05, seconds = 3, seed = 1, cheats = { false, "speed", "walls" } }
    for _, client in ipairs(require("examples.server")(options)) do
      assert.is_true(client.synchronised)
      assert.is_true(client.sent > 150 and client.checked == client.sent)
      assert.equal(client.cheat ~= nil, client.caught > 0, client.cheat)
    end
  end)
end)

describe("entity:check_move", function()
  local world, player, coin, inputs

  before_each(function()
    world, inputs = carom.world(), {}
    world:add(carom.box({ -999, -999, -16 }, { 999, 999, 0 }))
    world:add(carom.box({ 100, -999, 0 }, { 101, 999, 99 }))
    world:define({
      player = {
        shape = carom.box({ -16, -16, 0 }, { 16, 16, 56 }),
        input = {},
        bag = {},
        update = behaviours.walk,
      },
      coin = {
        shape = carom.sphere(8),
        contents = "trigger",
        enter = function(self, other)
          other.bag.coins = 1
          self:remove()
        end,
      },
    })
    player, coin =
      world:spawn("player", { position = { 0, 0, 0.125 } }), world:spawn("coin", { position = { 50, 0, 20 } })
    for tick = 1, 40 do
      inputs[tick] = { move = { 1, 0, 0 } }
    end
  end)

  it("says whether a claim is possible, and how far off it is", function()
    local possible, distance, position = player:check_move(inputs, { 117, 0, 0.125 })
    assert.is_false(possible)
    assert.near(33.125, distance, 1e-6)
    assert.same({ true, 0 }, {
      player:check_move(inputs, position, { tolerance = 0 }),
      (select(2, player:check_move(inputs, position))),
    })
    assert.is_true((player:check_move(inputs, position + vec3(2, 0, 0), { tolerance = 3 })))
    assert.equal(math.huge, (select(2, player:check_move(inputs, { 0 / 0, 0, 0 }))))
  end)

  it("changes nothing, unless it is told to keep the outcome", function()
    local bytes, bag = world:snapshot(), player.bag
    player:check_move(inputs, vec3())
    assert.is_true(bytes == world:snapshot() and coin.valid and bag == player.bag and not bag.coins)
    local _, _, position = player:check_move(inputs, vec3(), { keep = true })
    assert.is_true(player.position == position and not coin.valid)
  end)

  it("starts from an earlier state of the player", function()
    local from, _, _, position = player:snapshot(), player:check_move(inputs, vec3())
    player.position = { -500, 0, 50 }
    assert.is_true((player:check_move(inputs, position, { from = from })))
    assert.equal(vec3(-500, 0, 50), player.position)
    assert.same(
      { nil, "this is not a carom entity snapshot" },
      { player:check_move(inputs, position, { from = "" }) }
    )
  end)

  it("undoes a run that a bad input stops", function()
    local bytes = world:snapshot()
    inputs[30] = { move = "far" }
    assert.matches("move must be a vector", select(2, pcall(player.check_move, player, inputs, vec3())))
    assert.equal(bytes, world:snapshot())
    assert.error_matches(function()
      player:check_move(inputs, 5)
    end, "claimed must be a vector")
  end)
end)

describe("at_tick", function()
  local world, target

  local function shot_at(x, tick)
    return world:trace({ x, -50, 0 }, { x, 50, 0 }, nil, { at_tick = tick }).entity
  end

  before_each(function()
    world = carom.world({ history = 6 })
    world:define("target", {
      shape = carom.box({ -4, -4, -4 }, { 4, 4, 4 }),
      contents = "body",
      update = function(self)
        self:move({ 100, 0, 0 })
      end,
    })
    target = world:spawn("target")
    world:step(20)
  end)

  it("meets an entity where it was, between ticks too, and changes nothing", function()
    local bytes = world:snapshot()
    for tick = 14, 20, 0.25 do
      assert.equal(target, shot_at(100 * tick, tick))
      assert.is_nil(shot_at(100 * tick + 5, tick))
    end
    assert.equal(bytes, world:snapshot())
  end)

  it("is clamped to the history", function()
    assert.is_true(shot_at(1400, 3) == target and shot_at(2000, 99) == target and not shot_at(300, 3))
  end)

  it("finds an entity that has stopped, but none that is gone or was not made yet", function()
    target:sleep()
    world:step(2)
    local late = world:spawn("target", { position = { -300, 0, 0 } })
    assert.is_true(shot_at(1800, 18) == target and shot_at(2000, 21) == target)
    assert.is_true(shot_at(-300, 22) == late and not shot_at(-300, 21))
    target:remove()
    assert.is_nil(shot_at(1800, 18))
  end)

  it("turns an entity back", function()
    local bar = world:add(carom.obb({ 0, 0, 0 }, { 40, 1, 1 }))
    world:step()
    bar.rotation = carom.quat.from_axis_angle({ 0, 1, 0 }, math.pi / 2)
    world:step()
    assert.is_true(shot_at(30, 21) == bar and not shot_at(30, 22))
  end)
end)
