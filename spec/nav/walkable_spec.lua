local carom = require("carom")
local course = require("spec.support.scenes.course")
local map_text = require("spec.support.files.map_text")
local nav = require("carom.nav")

local BOX = { shape = "box", solids = "brushes", up = "z", meter = 32 }

-- How many points there are at each height of the feet.
local function storeys(scene, options)
  options = options or {}
  options.shape = scene.shape
  local counts = {}
  for _, point in ipairs(nav.walkable(scene.world, options)) do
    local height = math.floor(scene:feet(point).z + 0.5)
    course.holds(not scene.world:overlaps(point, scene.shape, "player"))
    counts[height] = (counts[height] or 0) + 1
  end
  return counts
end

local ROOM = {
  { -16, -16, -16, 272, 272, 0 },
  { -16, -16, 256, 272, 272, 272 },
  { -16, -16, 0, 0, 272, 256 },
  { 256, -16, 0, 272, 272, 256 },
  { 0, -16, 0, 256, 0, 256 },
  { 0, 256, 0, 256, 272, 256 },
}

local function room(kind)
  local scene = course.new(kind)
  for _, b in ipairs(ROOM) do
    scene:solid(b[1], b[2], b[3], b[4], b[5], b[6])
  end
  return scene
end

describe("nav.walkable", function()
  course.each(function(kind, name)
    it("finds each storey of a sealed room, and not its roof, for " .. name, function()
      local scene = room(kind)
      scene:solid(0, 0, 112, 128, 256, 128)
      assert.same({ [0] = 64, [128] = 32 }, storeys(scene))
    end)

    it("finds nothing inside a block on open ground, for " .. name, function()
      local scene = course.new(kind)
      scene:solid(0, 0, -16, 256, 256, 0)
      local block = scene:box(64, 64, 0, 192, 192, 128)
      scene.world:add(kind.solids == "meshes" and carom.mesh(block:triangles()) or block)
      assert.same({ [0] = 48, [128] = 16 }, storeys(scene))
    end)
  end)

  it("keeps the ground around a closed hut, with its floor and its roof", function()
    local scene = room(BOX)
    scene:solid(-512, -512, -32, 768, 768, -16)
    -- The walls take the middles of a ring of 36 columns, whose points move aside.
    assert.same({ [-16] = 40 * 40 - 10 * 10 + 36, [0] = 64, [272] = 100 }, storeys(scene))
  end)

  it("keeps what its seeds are in", function()
    assert.same({ [272] = 100 }, storeys(room(BOX), { seeds = { { 128, 128, 400 } } }))
    assert.same({ [0] = 64 }, storeys(room(BOX), { seeds = { { 128, 128, 100 } } }))
  end)

  it("takes a map's spawn points for seeds, even with an item astray outside", function()
    local brushes = map_text.box({ -512, -512, -32 }, { 768, 768, -16 })
    for _, b in ipairs(ROOM) do
      brushes = brushes .. map_text.box({ b[1], b[2], b[3] }, { b[4], b[5], b[6] })
    end
    local text = map_text.world(brushes)
      .. map_text.entity("info_player_start", { origin = "64 64 24" })
      .. map_text.entity("item_health", { origin = "600 600 24" })
    assert.equal(64, #nav.walkable(carom.world(assert(carom.parse(text)))))
  end)

  it("leaves out what is too low or too steep", function()
    local scene = course.new(BOX)
    scene:profile({ 0, 0, 128, 0, 128, 74 }, 0, 64)
    local function count(degrees)
      return #nav.walkable(scene.world, { shape = carom.sphere(4), max_slope = math.rad(degrees) })
    end
    assert.same({ 0, 8 }, { count(29), count(31) })
    scene = course.new(BOX)
    scene:solid(0, 0, -16, 64, 64, 0)
    scene:solid(0, 0, 55, 64, 64, 64)
    assert.same({ [64] = 4 }, storeys(scene))
  end)

  it("keeps clear of a placed OBB, unless the filter lets it through", function()
    local scene = room(BOX)
    local turned = carom.quat.from_axis_angle({ 0, 0, 1 }, math.pi / 4)
    local pillar = scene.world:add(carom.obb({ 128, 128, 128 }, { 20, 20, 128 }, turned))
    local free = 0
    for _, point in ipairs(nav.walkable(scene.world, { shape = scene.shape })) do
      assert.is_false(scene.world:overlaps(point, scene.shape))
      free = free + ((point.x - 16) % 32 == 0 and (point.y - 16) % 32 == 0 and 1 or 0)
    end
    assert.equal(60, free)
    assert.equal(64, #nav.walkable(scene.world, { shape = scene.shape, filter = { ignore = pillar } }))
  end)

  it("follows the spacing, and is not put off by a player", function()
    local scene = room(BOX)
    local player = scene:player(32, 32, 0)
    assert.equal(16, #nav.walkable(scene.world, { shape = player.shape, spacing = 64 }))
  end)

  it("gives nothing for an empty world", function()
    assert.same({}, nav.walkable(carom.world()))
    assert.is_nil(nav.build(carom.world()):path({ 0, 0, 0 }, { 1, 0, 0 }))
  end)

  it("names a wrong argument, at the caller's line", function()
    local world = room(BOX).world
    for message, options in pairs({
      ["options.spacing must be a positive"] = { spacing = 0 },
      ["options.spacing, 0.01, is too small"] = { spacing = 0.01 },
      ["options.max_slope must be"] = { max_slope = 45 },
      ["options.shape must be a shape"] = { shape = 3 },
      ['unknown option "slope"'] = { slope = 1 },
      ["options.seeds[1]"] = { seeds = { 1, 2, 3 } },
      ["cannot have at_tick"] = { filter = { at_tick = 0 } },
    }) do
      local _, raised = pcall(function()
        return #nav.walkable(world, options)
      end)
      assert.matches(message, raised, 1, true)
      assert.matches("^spec.nav.walkable_spec.lua", raised)
    end
    assert.error_matches(nav.walkable, "world must be a world")
  end)
end)
