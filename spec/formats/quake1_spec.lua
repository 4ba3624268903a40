local bsp = require("spec.support.files.bsp")
local carom = require("carom")
local records = require("spec.support.files.records")
local seeded = require("spec.support.random")

local STANDING = carom.box({ -15, -15, -24 }, { 15, 15, 32 })
local CROUCHED = carom.box({ -15, -15, -24 }, { 15, 15, 16 })
local HULL_BOXES = {
  bsp29 = { carom.box({ -16, -16, -24 }, { 16, 16, 32 }), carom.box({ -32, -32, -24 }, { 32, 32, 64 }) },
  bsp30 = { carom.box({ -16, -16, -18 }, { 16, 16, 18 }), carom.box({ -16, -16, -36 }, { 16, 16, 36 }) },
}

local function world_of(file)
  return carom.world(assert(carom.parse(file:bytes())))
end

local function room(...)
  return {
    {
      { { -256, -256, -16 }, { 256, 256, 0 }, "floor" },
      { { -256, -256, 256 }, { 256, 256, 272 }, "roof" },
      ...,
    },
  }
end

for _, name in ipairs({ "vent.bsp", "vent-bsp2.bsp" }) do
  describe("the vent in " .. name, function()
    local world

    setup(function()
      world = carom.world(assert(carom.load("spec/fixtures/vent/" .. name)))
    end)

    local function sweep(x, shape)
      return world:trace({ 0, 0, 25 }, { x, 0, 25 }, shape, "player")
    end

    it("stops a standing box at the true wall", function()
      assert.near(113 - world.skin, sweep(200, STANDING).position.x, 1e-6)
      assert.equal(carom.mask("solid"), sweep(200, STANDING).contents)
    end)

    it("lets a crouched box through", function()
      assert.is_false(sweep(200, CROUCHED).hit)
      assert.is_false(sweep(320, CROUCHED).hit)
    end)

    it("stops a player at the clip brush's true face", function()
      assert.near(-113 + world.skin, sweep(-200, STANDING).position.x, 1e-6)
      assert.equal("clip", sweep(-200, STANDING).surface)
    end)

    it("lets rays through the clip brush", function()
      assert.is_false(world:trace({ 0, 0, 25 }, { -200, 0, 25 }).hit)
    end)

    it("has the clip brush of its source, and no other", function()
      local clip = carom.mask("player_clip", "monster_clip")
      for x = -252, 380, 8 do
        assert.equal(x > -160 and x < -128 and clip or 0, world:contents({ x, 0, 20 }))
      end
    end)
  end)
end

describe("clip brushes recovered from a hull", function()
  for format, boxes in pairs(HULL_BOXES) do
    it("stop the boxes of the hulls as the source's do, in " .. format, function()
      local recovered = world_of(bsp.compile(bsp.yard(), format))
      local source = world_of(bsp.compile(bsp.yard(), "ibsp38"))
      local random = seeded(1)
      local function point()
        return { random() * 900 - 450, random() * 600 - 450, random() * 200 }
      end
      local clipped = 0
      for i = 1, 600 do
        local from, to, box = point(), point(), boxes[i % 2 + 1]
        local expected = source:trace(from, to, box, "player")
        if not expected.start_solid then
          assert.near(0, recovered:trace(from, to, box, "player").position:distance(expected.position), 0.01)
          clipped = clipped + (carom.has(expected.contents, "player_clip") and 1 or 0)
        end
      end
      assert.is_true(clipped > 50)
    end)
  end

  it("are found when only a unit thick", function()
    local world = world_of(bsp.compile(room({ { -64, -64, 0 }, { 64, 64, 1 }, "clip", "clip" }), "bsp29"))
    assert.near(25 + world.skin, world:trace({ 0, 0, 99 }, { 0, 0, 0 }, STANDING, "player").position.z, 1e-6)
  end)

  it("leave open a gap that is only too narrow for the hull", function()
    local posts = room({ { 0, -256, 0 }, { 64, -8, 256 }, "post" }, { { 0, 8, 0 }, { 64, 256, 256 }, "post" })
    local world = world_of(bsp.compile(posts, "bsp29"))
    assert.is_false(world:trace({ -99, 0, 50 }, { 99, 0, 50 }, carom.sphere(7), "player").hit)
  end)

  it("belong to their own brush model", function()
    local scene = room()
    scene[2] = { { { 0, 0, 0 }, { 32, 32, 64 }, "clip", "clip" } }
    local map = assert(carom.parse(bsp.compile(scene, "bsp2"):bytes()))
    local world = carom.world(map)
    assert.equal(0, world:contents({ 16, 16, 32 }))
    world:add(map:model("*1"))
    assert.is_true(world:trace({ -99, 16, 32 }, { 99, 16, 32 }, STANDING, "player").hit)
  end)
end)

describe("a BRUSHLIST", function()
  local function listed(list)
    local file = bsp.compile(bsp.yard(), "bsp29")
    file.brush_list = list
    return file
  end

  local function meets_clip(world)
    return world:trace({ 0, 0, 40 }, { -400, 0, 40 }, STANDING, "player").position.x
  end

  it("gives the source's brushes, named after the faces, to a map without hulls", function()
    local file = listed(bsp.brush_list(bsp.yard()))
    file.lumps[9] = {}
    local world = world_of(file)
    assert.equal(10, carom.parse(file:bytes()):stats().brushes)
    assert.near(-209 + world.skin, meets_clip(world), 1e-6)
    local ramp = world:trace({ 192, 0, 99 }, { 192, 0, 0 })
    assert.near(32.035, ramp.position.z, 0.001)
    assert.equal("ramp", ramp.surface)
  end)

  it("that is empty leaves the trees to be used", function()
    assert.near(-209, meets_clip(world_of(listed(""))), 0.04)
  end)

  it("of an unknown version is passed over with a warning", function()
    local map = assert(carom.parse(listed(records.pack("i4 x12", 2)):bytes()))
    assert.matches("BRUSHLIST version 2", map.warnings[1])
    assert.near(-209, meets_clip(carom.world(map)), 0.04)
  end)
end)

describe("a Quake 1 map", function()
  it("without hulls has no clip brushes", function()
    local file = bsp.compile(bsp.yard(), "bsp29")
    file.lumps[9] = {}
    assert.is_false(world_of(file):trace({ 0, 0, 40 }, { -400, 0, 40 }, STANDING, "player").hit)
  end)

  it("may lack a texture, or all of them", function()
    local file = bsp.compile(bsp.yard(), "bsp30")
    local function surface(x)
      return world_of(file):trace({ x, 200, 99 }, { x, 200, -99 }).surface
    end
    file.lumps[2][2] = records.pack("i4", -1)
    assert.same({ nil, "stone" }, { surface(-99), surface(99) })
    file.lumps[2] = {}
    assert.is_nil(surface(99))
  end)

  it("does not name a wall after a pool or a sky that lies against it", function()
    for name, kind in pairs({ ["*water"] = "water", sky1 = "sky" }) do
      local wall, beside =
        { { 0, 0, 0 }, { 64, 64, 64 }, "wall" }, { { 64, 0, 0 }, { 128, 64, 64 }, name, kind }
      local file = bsp.compile({ { wall, beside } }, "bsp29")
      -- The wall's face toward its neighbour gets the neighbour's texture.
      file.lumps[7][4] = records.overwrite(file.lumps[7][4], 10, records.pack("i2", 1))
      local map = assert(carom.parse(file:bytes(), {
        contents = function(surface)
          return surface == name and "user1" or nil
        end,
      }))
      local world = carom.world(map)
      assert.same(
        { carom.mask("solid"), carom.mask("user1") },
        { world:contents({ 9, 9, 9 }), world:contents({ 99, 9, 9 }) }
      )
    end
  end)

  it("stops what flies through the sky at the solid void, without growing", function()
    local sky = { { 0, 0, 0 }, { 64, 64, 64 }, "sky1", "sky" }
    local file = bsp.compile({ { sky, { { -99, -99, 64 }, { 99, 99, 99 }, "void" } } }, "bsp29")
    file.lumps[14][1] =
      records.overwrite(file.lumps[14][1], 0, records.pack("v v", { 1, 1, 1 }, { 63, 63, 63 }))
    local map = assert(carom.parse(file:bytes()))
    assert.near(64, carom.world(map):trace({ 9, 9, -9 }, { 9, 9, 99 }, nil, "solid").position.z, 0.05)
    assert.near(64, select(2, map:bounds()).z, 1e-9)
  end)

  it("joins leaves that together are convex", function()
    local slabs = {}
    for i = 1, 8 do
      slabs[i] = { { 32 * i, 0, 0 }, { 32 * i + 32, 64, 16 }, "floor" }
    end
    assert.equal(1, carom.parse(bsp.compile({ slabs }, "bsp29"):bytes()):stats().brushes)
  end)

  it("may number its 16-bit nodes past 32767", function()
    local file = bsp.compile(bsp.yard(), "bsp29")
    local nodes, far = file.lumps[5], 40000
    local root = nodes[#nodes]
    for i = #nodes + 1, far do
      nodes[i] = root
    end
    nodes[far + 1] = root
    local everywhere = file:add_plane({ 0, 0, 1, -9999 })
    local top = file:add(5, "i4 n n b n n", everywhere, far, far, 0, 0)
    file.lumps[14][2] = records.overwrite(file.lumps[14][2], 36, records.pack("i4", top))
    local low, high = assert(carom.parse(file:bytes())):model("*1"):bounds()
    assert.same({ 128, 192 }, { low.y, high.y })
  end)
end)
