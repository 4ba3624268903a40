-- The examples that no other spec runs. The race track and the server are run beside their subjects.
local carom = require("carom")
local child_lua = require("spec.support.process.child_lua")

local function assert_prints(example, lines)
  local printed = child_lua(('dofile("lua/examples/%s")'):format(example))
  for _, line in ipairs(lines) do
    assert.matches(line, printed)
  end
end

describe("the examples", function()
  it("trace the sample level", function()
    assert_prints("traces.lua", {
      "a player down[^\n]* 24%.1%d  and meets floor",
      "a ball east[^\n]* 505%.8%d[^\n]*func_door",
      "but for the door[^\n]*nothing",
      "the pit holds lava",
      "ends at %-495%.8%d %-200%.00 after 1 hit\n$",
    })
  end)

  it("dig and build while walking", function()
    assert_prints("digging.lua", { "on plank.*on grass", "dug 22 blocks and laid 8 planks" })
  end)

  it("test oriented boxes", function()
    assert_prints(
      "obb.lua",
      { "3%.0: is clear, +gap  0%.586", "2%.4: intersects, +gap %-0%.014", "x = 2%.414", "plank intersects" }
    )
  end)

  it("let seekers loose in the sample level", function()
    local world = carom.world(assert(carom.load("maps/foundry.map")))
    world:define((require("examples.homing")))
    world:spawn_map()
    world:step(600)
    assert.is_true(world:find("info_player_start")[1].health < 1000)
  end)

  assert(
    loadfile(
      "lua/examples/homing_spec.lua",
      "t",
      setmetatable(
        { describe = describe, it = it, before_each = before_each, assert = assert },
        { __index = _G }
      )
    )
  )()
end)

describe("the first-person game, without its window", function()
  local games = require("examples.first_person.game")
  local game

  local function play(seconds, keys)
    for _ = 1, seconds * 60 do
      game:update(1 / 60, { ahead = keys.ahead or 0, right = keys.right or 0, jump = false, crouch = false })
    end
  end

  before_each(function()
    game = games.new(assert(carom.load("maps/foundry.map")))
    play(0.5, {})
  end)

  it("walks where it looks, and climbs the stairs with a steady eye", function()
    play(1, { ahead = -1 })
    game:turn(math.pi / 2, 0)
    for _ = 1, 120 do
      local before = game:eye(1).z
      play(1 / 60, { ahead = 1 })
      assert.near(before, game:eye(1).z, 8)
    end
    assert.near(152, game.player.position.z, 0.2)
  end)

  it("picks the armour up", function()
    play(1, { ahead = -1, right = 1 })
    assert.equal(100, game.player.armor)
  end)

  it("throws a grenade that goes off with a flash", function()
    game:throw()
    play(2.6, {})
    assert.same({ 0, 1 }, { #game.world:find("hand_grenade"), #game.world:find("flash") })
  end)

  it("stands on a y-up mesh without spawn points, and comes back after falling off it", function()
    game = games.new(assert(carom.parse("v 8 1 -2\nv 12 1 -2\nv 12 1 2\nv 8 1 2\nf 1 2 3 4\n")))
    play(0.5, { ahead = 1 })
    play(3, {})
    assert.near(0, game.player.position:distance({ 320, 0, 56 }), 0.5)
  end)
end)
