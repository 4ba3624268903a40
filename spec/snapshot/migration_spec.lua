local carom = require("carom")
local scratch = require("spec.support.files.scratch")
local stored = require("spec.support.stored")
local text = require("spec.support.files.map_text")

local FLOOR, PILLAR =
  text.box({ -256, -256, -16 }, { 256, 256, 0 }), text.box({ -8, -32, 0 }, { 64, 32, 256 })

local function door(x, keys)
  return text.entity("door", keys or {}, text.box({ x, 100, 0 }, { x + 8, 132, 64 }))
end

local function coin(origin, name)
  return text.entity("coin", { origin = origin, targetname = name })
end

local function start(...)
  local world = carom.world(assert(carom.parse(table.concat({ ... }))))
  world:define({ door = { contents = "solid" }, coin = {}, player = { shape = carom.sphere(16) } })
  return world
end

describe("a restore onto an edited level", function()
  local before, after, bytes, doors, coins, player

  before_each(function()
    local gate = door(200, { targetname = "gate" })
    before = start(
      text.entity("worldspawn", FLOOR),
      door(0),
      door(100),
      gate,
      coin("1 0 0"),
      coin("2 0 0"),
      coin("3 0 0", "gold")
    )
    after = start(
      text.entity("worldspawn", FLOOR, PILLAR),
      coin("9 0 0", "gold"),
      coin("4 0 0"),
      coin("1 0 0"),
      gate,
      door(100),
      door(0)
    )
    before:spawn_map()
    doors, coins = before:find("door"), before:find("coin")
    player = before:spawn("player", { position = { -10, 0, 20 }, score = 7 })
    coins[1]:remove()
    before.state.model = doors[3].shape
    bytes = before:snapshot()
  end)

  local function door_at(x)
    return after:trace({ x + 4, 110, 300 }, { x + 4, 110, 1 }).entity.id
  end

  it("is refused unless it is asked for, and for the wrong former map", function()
    local checksum = after:checksum()
    assert.same({ nil, "the snapshot is of another map" }, { after:restore(bytes) })
    assert.matches(
      "former_map",
      (select(2, after:restore(bytes, { migrate = true, former_map = after.map })))
    )
    assert.equal(checksum, after:checksum())
  end)

  it("pairs reordered entities, and reports the rest", function()
    local _, report = assert(after:restore(bytes, { migrate = true, former_map = before.map }))
    assert.same({ doors[1].id, doors[2].id, doors[3].id }, { door_at(0), door_at(100), door_at(200) })
    assert.equal(after:entity(doors[3].id).shape, after.state.model)
    assert.same(
      { 1, 1, 1, 0, 1 },
      { #report.added, #report.dropped, #report.changed, #report.guessed, #report.freed }
    )
    assert.same(
      { 4, coins[2].id, 9 },
      { report.added[1].position.x, report.dropped[1].id, report.changed[1].position.x }
    )
    assert.same(
      { player.id, 7, false },
      { report.freed[1].id, report.freed[1].score, report.freed[1]:overlaps() }
    )
    assert.is_true(after:restore(after:snapshot()))
  end)

  it("says what it had to guess without the former map", function()
    local _, report = assert(after:restore(bytes, { migrate = true }))
    assert.same({ 2, 2, doors[3].id }, { #report.guessed, #report.added, door_at(200) })
  end)

  it("brings nothing back on the same map", function()
    local _, report = assert(before:restore(bytes, { migrate = true }))
    assert.same({ 0, bytes }, { #report.added, before:snapshot() })
  end)

  it("takes a stored snapshot of version 1", function()
    local world = stored.empty({ history = 4 })
    world:reload(assert(carom.parse(scratch.read("spec/fixtures/stored/room.map") .. coin("5 5 5"))))
    local saved = scratch.read("spec/fixtures/stored/world-1-luajit.snapshot")
    local _, report = assert(world:restore(saved, { migrate = true }))
    assert.same({ 1, 0, 3 }, { #report.added, #report.dropped, world.tick })
    assert.equal("wall", world:trace({ 150, 0, 9 }, { 250, 0, 9 }).entity.keys.targetname)
  end)
end)
