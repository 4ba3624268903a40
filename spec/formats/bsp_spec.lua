local bsp = require("spec.support.files.bsp")
local carom = require("carom")

local PLAYER = carom.box({ -16, -16, -24 }, { 16, 16, 32 })
local CLIP = carom.mask("player_clip", "monster_clip")

local function parse(scene, format, options)
  return assert(carom.parse(bsp.compile(scene, format):bytes(), options))
end

local function down(world, x, y, shape, mask)
  return world:trace({ x, y, 300 }, { x, y, -300 }, shape, mask)
end

local function assert_vector(expected, vector)
  assert.near(0, vector:distance(carom.vec3(expected[1], expected[2], expected[3])), 1e-4)
end

for _, format in ipairs(bsp.FORMATS) do
  describe("a compiled map in " .. format, function()
    local map, world

    setup(function()
      map = parse(bsp.yard(), format)
      world = carom.world(map)
    end)

    it("has its format's name, units and skin", function()
      assert.same({ format, "z", 32, {} }, { map.format, map.up, map.meter, map.warnings })
      assert.equal(format == "ibsp46" and 0.125 or 0.03125, world.skin)
    end)

    it("has its entities", function()
      assert.same({
        { classname = "worldspawn", message = "a // {yard}\\n" },
        { classname = "func_door", model = "*1" },
      }, map.entities)
    end)

    it("is bounded by its true box", function()
      local low, high = map:bounds()
      assert_vector({ -512, -512, -16 }, low)
      assert_vector({ 512, 512, 528 }, high)
    end)

    it("names each part of a floor after its own texture", function()
      assert.equal("grass", down(world, -1, 200).surface)
      assert.equal("stone", down(world, 1, 200).surface)
    end)

    it("stops a ray and a box of any size on a slope", function()
      local lift = world.skin * math.sqrt(5) / 2
      local ray = down(world, 192, 0)
      assert_vector({ 192, 0, 32 + lift }, ray.position)
      assert_vector({ -1 / math.sqrt(5), 0, 2 / math.sqrt(5) }, ray.normal)
      assert.equal("ramp", ray.surface)
      assert_vector(
        { 192, 0, 32 + 2.5 + 3 + lift },
        down(world, 192, 0, carom.box({ -5, -5, -3 }, { 5, 5, 3 })).position
      )
    end)

    it("has liquids, which stop only a mask that names them", function()
      for x, liquid in pairs({ [-350] = "water", [-200] = "slime", [-50] = "lava" }) do
        assert.equal(carom.mask(liquid), world:contents({ x, -350, 16 }))
        assert.near(world.skin, down(world, x, -350).position.z, 1e-6)
        local surface = down(world, x, -350, nil, "liquid")
        assert.near(32 + world.skin, surface.position.z, 1e-6)
        assert.equal("*" .. liquid, surface.surface)
      end
    end)

    it("has a sky, which is solid too from Quake 2 on", function()
      local trace = world:trace({ 0, 0, 300 }, { 0, 0, 900 }, nil, "shot")
      assert.equal(
        format:find("^[iq]bsp") and carom.mask("solid", "sky") or carom.mask("sky"),
        trace.contents
      )
      assert.equal("sky1", trace.surface)
    end)

    it("has clip brushes, which stop players and monsters but not shots", function()
      for _, mask in ipairs({ "player", "monster" }) do
        local trace = world:trace({ 0, 0, 40 }, { -400, 0, 40 }, PLAYER, mask)
        assert.near(-208 + world.skin, trace.position.x, 1e-6)
        assert.equal(CLIP, trace.contents)
      end
      assert.is_false(world:trace({ 0, 0, 40 }, { -400, 0, 40 }, PLAYER).hit)
    end)

    it("keeps a brush model apart from the world", function()
      assert.equal(1, map:stats().models)
      assert.is_false(world:trace({ -50, 160, 48 }, { 50, 160, 48 }).hit)
      local other = carom.world()
      other:add(map:model("*1"))
      local trace = other:trace({ -50, 160, 48 }, { 50, 160, 48 })
      assert.near(-other.skin, trace.position.x, 1e-6)
      assert.equal("door", trace.surface)
    end)
  end)
end

describe("the contents of Quake 2 and Quake 3 brushes", function()
  local function contents(format, bits, flags)
    local scene = { { { { 0, 0, 0 }, { 8, 8, 8 }, "name", bits = bits, flags = flags } } }
    return carom.world(parse(scene, format)):contents({ 4, 4, 4 })
  end

  for _, case in ipairs({
    { "a window", "ibsp38", 0x2, 0, { "solid" } },
    { "translucent detail water", "ibsp38", 0x18000020, 0, { "water" } },
    { "a ladder", "qbsp38", 0x28000001, 0, { "solid", "ladder" } },
    { "player clip", "ibsp38", 0x10000, 0, { "player_clip" } },
    { "monster clip", "ibsp46", 0x20000, 0, { "monster_clip" } },
    { "mist", "ibsp38", 0x40, 0, {} },
    { "an area portal", "ibsp38", 0x8000, 0, {} },
    { "a warping surface", "ibsp38", 0x1, 0x8, { "solid" } },
    { "a translucent solid", "ibsp46", 0x20000001, 0, { "solid" } },
    { "a ladder", "ibsp46", 0x10000, 0x8, { "player_clip", "ladder" } },
    { "fog", "ibsp46", 0x40, 0, {} },
    { "a trigger", "ibsp46", 0x40000000, 0, { "trigger" } },
    { "sky that is not solid", "ibsp46", 0, 0x4, {} },
  }) do
    it(("are right for %s in %s"):format(case[1], case[2]), function()
      local expected = 0
      for _, name in ipairs(case[5]) do
        expected = carom.mask(expected, name)
      end
      assert.equal(expected, contents(case[2], case[3], case[4]))
    end)
  end
end)

describe("a Quake 2 map", function()
  it("may have sides without a texture", function()
    for _, format in ipairs({ "ibsp38", "qbsp38" }) do
      local file = bsp.compile(bsp.yard(), format)
      file.lumps[15][6] = file:record("n n", 5, -1)
      local trace = down(carom.world(assert(carom.parse(file:bytes()))), -1, 200)
      assert.is_true(trace.hit)
      assert.is_nil(trace.surface)
    end
  end)

  it("counts a brush once, and one that no leaf names is not there", function()
    local file = bsp.compile(bsp.yard(), "ibsp38")
    file.lumps[10][1] = file:record("n", 1)
    local map = assert(carom.parse(file:bytes()))
    assert.equal(10, map:stats().brushes)
    assert.is_false(down(carom.world(map), -1, 200).hit)
  end)
end)

describe("a Quake 3 patch", function()
  local function patch_map(width, rows)
    local points = {}
    for _, row in ipairs(rows) do
      for column = 1, width do
        points[#points + 1] = row(column - 1)
      end
    end
    return parse({ { patches = { { "curve", width, points } } } }, "ibsp46")
  end

  local function arch(height)
    local rows = {}
    for y = 0, 2 do
      rows[y + 1] = function(column)
        return { 100 * column, 50 * y, column == 1 and height or 0 }
      end
    end
    return patch_map(3, rows)
  end

  it("stops traces, with its name, unless curves are left out", function()
    local trace = down(carom.world(parse(bsp.yard(), "ibsp46")), 0, 350)
    assert.near(128.125, trace.position.z, 0.02)
    assert.equal("arch", trace.surface)
    assert.equal(0, parse(bsp.yard(), "ibsp46", { curves = false }):stats().triangles)
  end)

  it("is halved for as long as it sags 16 units from its chords", function()
    for height, triangles in pairs({ [31] = 2, [32] = 4, [127] = 4, [128] = 8, [512] = 16 }) do
      assert.equal(triangles, arch(height):stats().triangles)
    end
  end)

  it("faces along the cross product of its rows and columns", function()
    local corners = arch(0):triangles()
    local a, b, c =
      carom.vec3(corners[1], corners[2], 0),
      carom.vec3(corners[4], corners[5], 0),
      carom.vec3(corners[7], corners[8], 0)
    assert.is_true((b - a):cross(c - a).z > 0)
  end)

  it("takes two triangles where it is flat, however many points it has", function()
    local rows = {}
    for y = 0, 4 do
      rows[y + 1] = function(column)
        return { 64 * column, 64 * y, 16 * column }
      end
    end
    assert.equal(2, patch_map(7, rows):stats().triangles)
  end)

  it("has no triangle without area at a pole", function()
    local rows = {}
    for y = 0, 2 do
      rows[y + 1] = function(column)
        return { 32 * y * (column - 1), 32 * y, 0 }
      end
    end
    local map = patch_map(3, rows)
    assert.equal(1, map:stats().triangles)
    assert.same({}, map.warnings)
  end)
end)
