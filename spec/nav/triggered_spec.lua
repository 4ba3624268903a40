-- Paths through levels in which a touch changes what is in the way.
local carom = require("carom")
local map_text = require("spec.support.files.map_text")
local nav = require("carom.nav")
local small_levels = require("spec.support.scenes.small_levels")

local box, entity, world_of = map_text.box, map_text.entity, map_text.world
local start, trip = small_levels.start, small_levels.trip

local FROM, TO = { 16, 48, 24 }, { 496, 48, 24 }

local function corridor(width)
  return box({ 0, 0, -16 }, { 512, width, 0 })
    .. box({ 0, -16, 0 }, { 512, 0, 400 })
    .. box({ 0, width, 0 }, { 512, width + 16, 400 })
end

describe("bars that a trigger shuts", function()
  local function bars(width, wait)
    local keys =
      { angle = -2, targetname = "bars", spawnflags = 1, wait = wait or -1, speed = 1000, lip = -8 }
    return entity("func_door", keys, box({ 312, 0, 0 }, { 328, width, 128 }))
  end
  local function trigger(width)
    return entity("trigger_once", { target = "bars" }, box({ 128, 0, 0 }, { 160, width, 128 }))
  end

  it("are gone round", function()
    local world, graph = start(world_of(corridor(256)), bars(160), trigger(256))
    assert.equal("", trip(world, graph, TO))
    assert.equal("away", world:find({ classname = "func_door" })[1].phase)
    assert.equal("", trip(world, graph, FROM, TO))
  end)

  it("are left open, if they would bar the only way", function()
    local world, graph = start(world_of(corridor(256)), bars(256), trigger(128))
    assert.equal("", trip(world, graph, TO))
    assert.equal("home", world:find({ classname = "func_door" })[1].phase)
  end)

  it("count as a closed door if neither can be done, but only for one who springs them first", function()
    local world, graph = start(world_of(corridor(128)), bars(128), trigger(128))
    assert.is_nil(graph:path(FROM, TO))
    assert.same(
      world:find({ classname = "func_door" }),
      graph:path(FROM, TO, { through_closed = true }).closed
    )
    assert.is_true(graph:nearest(TO, FROM).x < 312)
    assert.equal("", trip(world, graph, FROM, TO))
  end)

  it("are foreseen again after a rewind to before they were sprung", function()
    local world, graph = start(world_of(corridor(128)), bars(128), trigger(128))
    local fresh = world:checkpoint()
    world:spawn("player", { position = { 144, 48, 24.125 } })
    world:step(60)
    assert.is_nil(graph:path(TO, FROM))
    world:rewind(fresh)
    assert.is_nil(graph:path(FROM, TO))
    assert.is_table(graph:path(TO, FROM))
  end)

  it("are only waited for, if they soon open again", function()
    local world, graph = start(world_of(corridor(128)), bars(128, 1), trigger(128))
    assert.equal("", trip(world, graph, TO))
  end)
end)

describe("a script's own door", function()
  it("may keep anything in `wait`, and plain lists in `ends`", function()
    local world = start(
      world_of(corridor(128)),
      entity("trigger_multiple", { target = "own" }, box({ 128, 0, 0 }, { 160, 128, 128 }))
    )
    local door = world:add(carom.box({ 312, 0, 0 }, { 328, 128, 128 }))
    door.opens, door.keys, door.ends = true, { targetname = "own" }, { { 0, 0, 0 }, { 0, 0, 400 } }
    for _, wait in ipairs({ "for ever", -1 }) do
      door.wait = wait
      assert.is_table(nav.build(world):path(FROM, TO))
    end
  end)
end)

describe("a train that a trigger parks in the way", function()
  it("is gone round", function()
    local world, graph = start(
      world_of(corridor(256)),
      entity(
        "func_train",
        { targetname = "wall", target = "a", speed = 2000 },
        box({ 0, 0, 0 }, { 32, 160, 128 })
      ),
      entity("path_corner", { targetname = "a", target = "b", origin = "304 0 200" }),
      entity("path_corner", { targetname = "b", wait = -1, origin = "304 0 0" }),
      entity("trigger_once", { target = "wall" }, box({ 128, 0, 0 }, { 160, 256, 128 }))
    )
    assert.equal("", trip(world, graph, TO))
  end)
end)

describe("a door behind a counter", function()
  local function level(count)
    return start(
      world_of(corridor(128)),
      entity(
        "func_door",
        { angle = -1, targetname = "door", wait = -1 },
        box({ 312, 0, 0 }, { 328, 128, 400 })
      ),
      entity("trigger_counter", { targetname = "buttons", target = "door", count = count }),
      entity(
        "func_button",
        { angle = 90, target = "buttons", wait = -1 },
        box({ 96, 120, 16 }, { 128, 128, 48 })
      ),
      entity(
        "func_button",
        { angle = 270, target = "buttons", wait = -1 },
        box({ 192, 0, 16 }, { 224, 8, 48 })
      )
    )
  end

  it("is opened by pressing each of its buttons", function()
    local world, graph = level(2)
    assert.equal("touch", trip(world, graph, TO))
  end)

  it("needs only those that are left", function()
    local world, graph = level(2)
    local buttons = world:find({ classname = "func_button" })
    buttons[1]:use()
    world:step(60)
    local touched = {}
    local path = assert(graph:path(FROM, TO))
    for i, kind in ipairs(path.kinds) do
      touched[#touched + 1] = kind == "touch" and path.entities[i] or nil
    end
    assert.same({ buttons[2] }, touched)
  end)

  it("stays shut if there are too few", function()
    assert.is_nil(select(2, level(3)):path(FROM, TO))
  end)
end)
