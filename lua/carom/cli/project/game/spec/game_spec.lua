-- Run `busted` in the game's folder.
local carom = require("carom")
local game = require("game")
require("carom.assertions")

describe("the game", function()
  local world, player

  before_each(function()
    world = game.start(assert(carom.load("level.map")))
    player = game.join(world)
  end)

  it("starts the player on the floor", function()
    assert.within_ticks(world, 30, function()
      return player.ground
    end)
    assert.near_vector({ -160, 0, 24 }, player.position, 0.5)
  end)

  it("opens the door when the player comes near", function()
    local function doorway()
      return world:trace({ 240, 0, 64 }, { 320, 0, 64 })
    end
    assert.hits(doorway(), { entity = world:find("func_door")[1], normal = { -1, 0, 0 } })
    player.position = { 128, 0, 25 }
    world:step(60)
    assert.misses(doorway())
  end)

  it("scores the coins on the way to the far wall", function()
    player.input = { move = { 1, 0, 0 } }
    assert.within_ticks(world, 300, function()
      return player.score == 6
    end)
    assert.equal(1, #world:find("item_coin"))
  end)
end)
