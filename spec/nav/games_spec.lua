-- Navigation in a game that has none of Quake's classes, as docs/navigation.md tells how to make one.
local behaviours = require("carom.behaviours")
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local nav = require("carom.nav")

local vec3, ROLE = carom.vec3, carom.ROLE

local function new_world()
  local world = carom.world()
  world:define(
    "bot",
    { shape = nav.player_shape(world), contents = "body", mask = "player", update = behaviours.walk }
  )
  return world
end

local function trip(world, graph, from, to)
  local path = assert(graph:path(from, to), "no path")
  local bot = world:spawn("bot", { position = path[1] })
  assert(bots.travel(bot, path), "the bot stopped at " .. tostring(bot.position))
  bot:remove()
  return bots.ways(path), path
end

describe("a game's own classes", function()
  it("get links by saying that they are a door, a lift and a teleporter", function()
    local world = new_world()
    world:define("shutter", {
      [ROLE] = "door",
      shape = carom.box({ 96, -32, 0 }, { 104, 160, 128 }),
      contents = "solid",
      update = function(self)
        self.contents = world:overlaps({ 100, 64, 32 }, carom.sphere(96), "body") and "none" or "solid"
      end,
    })
    world:define("elevator", {
      [ROLE] = "lift",
      shape = carom.box({ 256, 0, 0 }, { 384, 128, 8 }),
      contents = "solid",
      ends = { vec3(), vec3(0, 0, 192) },
      update = function(self, dt)
        local called = world:overlaps(self.position + { 320, 64, 40 }, carom.sphere(16), "body")
        self.rest = called and 2 or math.max((self.rest or 0) - dt, 0)
        local offset = self.ends[self.rest > 0 and 2 or 1].z - self.position.z
        self:push(vec3(0, 0, math.max(-3, math.min(offset, 3))))
      end,
    })
    world:define("portal", {
      [ROLE] = "teleporter",
      shape = carom.box({ 496, 0, 200 }, { 512, 128, 264 }),
      contents = "trigger",
      destination = vec3(2048, 64, 25),
      touch = function(self, other)
        other.position, other.velocity = self.destination, vec3()
      end,
    })
    world:add(carom.box({ 0, 0, -16 }, { 384, 128, 0 }))
    world:add(carom.box({ 384, 0, -16 }, { 512, 128, 200 }))
    world:add(carom.box({ 2000, 0, -16 }, { 2256, 128, 0 }))
    local shutter = world:spawn("shutter")
    world:spawn("elevator")
    world:spawn("portal")
    local graph, start, goal = nav.build(world), { 16, 48, 24 }, { 2224, 48, 24 }
    for _ = 1, 2 do
      assert.equal("enter lift teleport", (trip(world, graph, start, goal)))
    end
    graph:close(shutter)
    assert.is_nil(graph:path(start, goal))
  end)
end)

describe("a graph", function()
  it("of terrain leads round a steep hill, and knows its surface", function()
    local world, heights = new_world(), {}
    for at = 0, 17 * 17 - 1 do
      local x, y = at % 17, math.floor(at / 17)
      heights[at + 1] = 3 * x + (math.abs(x - 8) < 2 and y < 10 and 200 or 0)
    end
    world:add(carom.heightfield(heights, 17, 32, { surfaces = "grass" }))
    local graph = nav.build(world, { jump_speed = 0 })
    local ways, path = trip(world, graph, { 48, 48, 30 }, { 464, 48, 70 })
    assert.is_true(ways == "" and #path > 20)
    assert.is_table(nav.load(world, graph:save()))
    graph:set_cost("grass", math.huge)
    assert.is_true(graph:links()[1].cost > 4000)
  end)

  it("of blocks follows their edits", function()
    local world = new_world()
    local blocks = world:add_blocks({ cell = 32, kinds = { { surface = "stone" }, { surface = "mud" } } })
    blocks:fill(-8, -2, -1, 24, 2, -1, 1)
    local graph, west, east = nav.build(world), { -200, 16, 24 }, { 750, 16, 24 }
    local saved = graph:save()
    graph:set_cost("mud", math.huge)
    blocks:fill(4, -2, 0, 4, 2, 0, 1)
    graph:update({ 128, -64, 0 }, { 160, 96, 32 })
    assert.is_true(graph:save() == nav.build(world):save())
    assert.equal("drop jump", (trip(world, graph, west, east)))
    assert.is_nil(nav.load(world, saved))
    blocks:fill(12, -2, -1, 12, 2, -1, 2)
    graph:update({ 384, -64, -32 }, { 416, 96, 0 })
    assert.is_nil(graph:path(west, east))
  end)
end)
