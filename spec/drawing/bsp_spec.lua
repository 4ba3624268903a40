local bsp = require("spec.support.files.bsp")
local carom = require("carom")
local lit_bsp = require("spec.support.files.lit_bsp")
local meshes = require("spec.support.meshes")
local records = require("spec.support.files.records")
local seeded = require("spec.support.random")

local set, UP = lit_bsp.set, { 0, 0, 1 }

local function parse(bytes)
  return assert(carom.parse(bytes, { draw = true }))
end

local function light_at(map, position, normal)
  return meshes.light(map:lightmap(), meshes.vertex_at(map:meshes()[1], position, normal or UP).lightmap_uv)
end

-- The red at the top's corners, along x and then along y.
local function reds(map)
  local found = {}
  for i, corner in ipairs({ { 0, 0, 0 }, { 32, 0, 0 }, { 0, 32, 0 }, { 32, 32, 0 } }) do
    found[i] = light_at(map, corner)[1]
  end
  return found
end

describe("drawing a BSP", function()
  -- Quake 1 has the texture's size, Quake 2 falls back on 64, and Quake 3 needs none.
  local UVS = { ibsp38 = { 0.75, 0.5 }, qbsp38 = { 0.75, 0.5 }, ibsp46 = { 1, 1 } }

  for _, format in ipairs(bsp.FORMATS) do
    it("gives each model's faces, textures and light: " .. format, function()
      local map = parse(lit_bsp.compile(format):bytes())
      assert.same({}, map.warnings)
      assert.same({ "slab", "door" }, { map:meshes()[1].surface, map:meshes("*1")[1].surface })
      assert.same(UVS[format] or { 3, 0.25 }, meshes.vertex_at(map:meshes()[1], { 32, 32, 0 }, UP).uv)
      for _, triangle in ipairs(meshes.triangles(map:meshes()[1])) do
        assert.equal(1, triangle.normal:dot(triangle[1].normal))
      end
      assert.same({ 10, 30, 70, 90 }, reds(map))
      local lightmap = map:lightmap()
      assert.equal(4 * lightmap.width * lightmap.height, #lightmap.pixels)
    end)

    it("turns and scales: " .. format, function()
      local map = assert(carom.parse(lit_bsp.compile(format):bytes(), { draw = true, up = "y", meter = 1 }))
      assert.equal(90, light_at(map, { 1, 0, -1 }, { 0, 1, 0 })[1])
    end)

    it("loads or is refused, whichever bytes are changed: " .. format, function()
      local bytes, random, refused = lit_bsp.compile(format):bytes(), seeded(5), 0
      local last = math.min(#bytes - 1, 4000)
      for _ = 1, 100 do
        local changed = bytes
        for _ = 1, 4 do
          changed = records.overwrite(changed, random(8, last), string.char(random(0, 255)))
        end
        local map, message = carom.parse(changed, { draw = true })
        assert.equal(map and "table" or "string", type(map and map:meshes() or message))
        refused = refused + (map and 0 or 1)
      end
      assert.is_true(refused > 0 and refused < 100)
    end)
  end

  it("tells sky and liquids, leaves tools out, and has no lightmap without light", function()
    local yard = bsp.yard()
    yard[1][2][3] = "TRIGGER"
    local map, kinds = parse(bsp.compile(yard, "bsp29"):bytes()), {}
    for _, mesh in ipairs(map:meshes()) do
      kinds[#kinds + 1] = mesh.surface .. ":" .. (mesh.kind or "")
    end
    assert.equal("grass: sky1:sky ramp: *water:liquid *slime:liquid *lava:liquid", table.concat(kinds, " "))
    assert.is_nil(map:lightmap())
  end)

  it("passes the file's size of a texture to the caller, who may replace it", function()
    local map = assert(carom.parse(lit_bsp.compile("bsp29"):bytes(), {
      draw = true,
      texture_size = function(_, width, height)
        return width and 3 * width, height and height / 4
      end,
    }))
    assert.same({ 1, 1 }, meshes.vertex_at(map:meshes()[1], { 32, 32, 0 }, UP).uv)
  end)

  it("leaves a face of Quake 1 without samples black, unless its texture is unlit", function()
    local file = lit_bsp.compile("bsp29")
    assert.same({ 0, 0, 0 }, light_at(parse(file:bytes()), { 0, 0, 0 }, { -1, 0, 0 }))
    set(file, 6, 1, 36, "i4", 1)
    assert.same({ 128, 128, 128 }, light_at(parse(file:bytes()), { 0, 0, 0 }, { -1, 0, 0 }))
  end)

  it("adds a face's light styles up", function()
    local file = lit_bsp.compile("bsp29")
    set(file, 7, 6, 13, "s1", "\32")
    file.lumps[8][2] = ("\200"):rep(9)
    assert.same({ 210, 230, 255, 255 }, reds(parse(file:bytes())))
  end)

  it("reads coloured, decoupled and scaled light from BSPX", function()
    local function with(name, bytes)
      return parse(lit_bsp.with_bspx(lit_bsp.compile("bsp29"), { { name, bytes } }))
    end
    assert.same({ 90, 91, 92 }, light_at(with("RGBLIGHTING", lit_bsp.samples(true)), { 32, 32, 0 }))
    assert.same({ 10, 70, 30, 90 }, reds(with("DECOUPLED_LM", lit_bsp.swapped_grids(12))))
    assert.same({ 20, 30, 50, 60 }, reds(with("LMSHIFT", ("\5"):rep(12))))
  end)

  it("gives the light of Quake 3's vertices as colours, in its hue", function()
    local map = parse(lit_bsp.compile("ibsp46"):bytes())
    local door = map:meshes("*1")[1]
    assert.same({ 1, 127 / 255, 0, 1 }, { door.colors[1], door.colors[2], door.colors[3], door.colors[4] })
    assert.same({ 128, 128, 128 }, meshes.light(map:lightmap(), door.lightmap_uvs))
    assert.is_nil(map:meshes()[1].colors)
  end)

  it("gives Quake 3's patches", function()
    local bytes = bsp.compile(bsp.yard(), "ibsp46"):bytes()
    assert.truthy(meshes.vertex_at(meshes.named(parse(bytes):meshes(), "arch"), { 0, 350, 128 }, UP))
    assert.same({}, assert(carom.parse(bytes, { draw = true, curves = false })):meshes())
  end)

  it("warns of light that lies outside its lump", function()
    local file = lit_bsp.compile("bsp29")
    set(file, 7, 6, 16, "i4", 1)
    local map = parse(file:bytes())
    assert.matches("skipped the light of face 5", map.warnings[1])
    assert.same({ 128, 128, 128, 128 }, reds(map))
  end)

  -- The cause, the format, and what `set` takes.
  for _, case in ipairs({
    { "not finite", "bsp29", 6, 1, 12, "f", 0 / 0 },
    { "from face 0 is out of range", "ibsp38", 13, 1, 44, "i4", 99 },
    { "texture 99 is out of range", "ibsp38", 6, 1, 10, "n", 99 },
    { "plane 99 is out of range", "qbsp38", 6, 1, 0, "n", 99 },
    { "edge 99 is out of range", "qbsp38", 12, 1, 0, "i4", 99 },
    { "vertex 99 is out of range", "ibsp38", 11, 1, 0, "n", 99 },
    { "shader 99 is out of range", "ibsp46", 13, 1, 0, "i4", 99 },
    { "from vertex 0 is out of range", "ibsp46", 13, 1, 16, "i4", 99 },
    { "index 6 is out of range", "ibsp46", 13, 1, 24, "i4", 9 },
    { "5 indices, which is not a multiple of 3", "ibsp46", 13, 1, 24, "i4", 5 },
    { "vertex 4 of a surface is out of range", "ibsp46", 11, 1, 0, "i4", 4 },
    { "texture coordinate is not finite", "ibsp46", 10, 1, 12, "f", math.huge },
  }) do
    it(("refuses damage that only drawing meets in %s: %s"):format(case[2], case[1]), function()
      local file = lit_bsp.compile(case[2])
      set(file, case[3], case[4], case[5], case[6], case[7])
      assert.truthy(carom.parse(file:bytes()))
      assert.matches(case[1], select(2, carom.parse(file:bytes(), { draw = true })), 1, true)
    end)
  end
end)
