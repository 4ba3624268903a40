-- Many followers at a lift, a teleporter, a pad and in water, each with one path and no second try.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local map_text = require("spec.support.files.map_text")
local small_levels = require("spec.support.scenes.small_levels")

local box, entity, world_of, start = map_text.box, map_text.entity, map_text.world, small_levels.start

-- Gives the count of those who have arrived, as soon as all have or the time is up. Each then leaves the level.
local function drive(world, graph, trips, seconds)
  local walking, count = {}, 0
  for i, ends in ipairs(trips) do
    walking[i] =
      { bot = world:spawn("player", { position = ends[1] }), path = assert(graph:path(ends[1], ends[2])) }
  end
  while count < #trips and world.time < seconds do
    for _, each in ipairs(walking) do
      if each.bot.valid and behaviours.follow(each.bot, each.path) then
        each.bot:remove()
        count = count + 1
      end
    end
    world:step()
  end
  return count
end

local function rows(count, to)
  local trips = {}
  for i = 0, count - 1 do
    trips[i + 1] = { { 16 + 64 * math.floor(i / 3), 48 + 64 * (i % 3), 24.125 }, to }
  end
  return trips
end

describe("a queue", function()
  it("keeps out of a lift's shaft, so that it comes down for the rest", function()
    local world, graph = start(
      world_of(box({ 0, -128, -16 }, { 416, 352, 0 }), box({ 416, -128, -16 }, { 672, 352, 200 })),
      entity("func_plat", { height = 192 }, box({ 320, 64, 184 }, { 416, 160, 200 }))
    )
    assert.equal(12, drive(world, graph, rows(12, { 624, 112, 224 }), 60))
  end)

  it("does not wait for the very spot behind a teleporter", function()
    local world, graph = start(
      world_of(box({ 0, 0, -16 }, { 416, 224, 0 }), box({ 1024, 0, -16 }, { 1536, 224, 0 })),
      entity("trigger_teleport", { target = "far" }, box({ 384, 0, 0 }, { 400, 224, 64 })),
      entity("info_teleport_destination", { targetname = "far", origin = "1056 112 0" })
    )
    local path = assert(graph:path({ 16, 48, 24 }, { 1488, 112, 24 }))
    for i, kind in ipairs(path.kinds) do
      if kind == "teleport" then
        world:spawn("player", { position = path[i] })
      end
    end
    assert.equal(1, drive(world, graph, rows(1, { 1488, 112, 24 }), 5))
  end)

  it("goes up a pad's shaft one at a time", function()
    local world, graph = start(
      world_of(
        box({ 0, 0, -16 }, { 416, 224, 0 }),
        box({ 352, 0, 0 }, { 416, 88, 240 }),
        box({ 352, 136, 0 }, { 416, 224, 240 }),
        box({ 336, 0, 72 }, { 352, 224, 240 }),
        box({ 400, 0, -16 }, { 672, 224, 240 })
      ),
      entity("trigger_push", { target = "top" }, box({ 388, 88, 0 }, { 400, 136, 16 })),
      entity("info_notnull", { targetname = "top", origin = "394 112 400" })
    )
    assert.equal(9, drive(world, graph, rows(9, { 624, 112, 264 }), 20))
  end)

  it("of swimmers in one column lets the lowest go up", function()
    local world, graph = start(
      world_of(
        box({ 0, 0, -416 }, { 256, 224, -400 }),
        box({ 256, 0, -416 }, { 384, 224, 0 }),
        box({ 0, 0, -400 }, { 256, 224, -8 }, "*water")
      )
    )
    local up, down = { 336, 112, 24 }, { 48, 112, -376 }
    local trips = { { { 240, 112, -375 }, up }, { { 240, 112, -300 }, down }, { { 240, 112, -230 }, down } }
    assert.equal(3, drive(world, graph, trips, 8))
  end)
end)

describe("a swimmer", function()
  it("vaults on to a bank that it pushes against, but not on to another swimmer, nor by drifting", function()
    local function vaults(obstacle, move)
      local world = start(
        world_of(box({ 0, 0, -116 }, { 256, 224, -100 }), box({ 0, 0, -100 }, { 256, 224, 0 }, "*water"))
      )
      local other = world:spawn(
        obstacle,
        { position = { 160, 112, -16 }, shape = carom.box({ -16, -16, -24 }, { 16, 16, 32 }) }
      )
      other.update, other.contents = false, obstacle == "player" and "body" or "solid"
      local bot = world:spawn("player", { position = { 127, 112, -16 }, velocity = { 100, 0, 0 } })
      bot.input.move = move
      world:step(3)
      return bot.vaulting == true
    end
    local ahead = carom.vec3(1, 0, 0)
    assert.same(
      { true, false, false },
      { vaults("info_notnull", ahead), vaults("player", ahead), vaults("info_notnull", carom.vec3()) }
    )
  end)
end)
