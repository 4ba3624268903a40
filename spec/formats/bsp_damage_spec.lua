local bsp = require("spec.support.files.bsp")
local carom = require("carom")
local records = require("spec.support.files.records")
local seeded = require("spec.support.random")

local pack = records.pack
local NAN = 0 / 0

local function assert_refused(cause, bytes)
  local map, message = carom.parse(bytes)
  assert.is_nil(map)
  assert.matches(cause, message, 1, true)
end

local function yard(format)
  return bsp.compile(bsp.yard(), format)
end

local function set(file, lump, record, offset, layout, ...)
  file.lumps[lump][record] = records.overwrite(file.lumps[lump][record], offset, file:record(layout, ...))
end

describe("an unsupported BSP", function()
  for name, header in pairs({
    ["Source (VBSP)"] = pack("s4 i4", "VBSP", 20),
    ["Quake Live or Wolfenstein (IBSP 47)"] = pack("s4 i4", "IBSP", 47),
    ["IBSP version 59"] = pack("s4 i4", "IBSP", 59),
    ["Raven or SiN (RBSP)"] = pack("s4 i4", "RBSP", 1),
    ["Qfusion (FBSP)"] = pack("s4 i4", "FBSP", 1),
    ["pre-release Quake"] = pack("i4", 28),
  }) do
    it("is refused by name: " .. name, function()
      assert_refused(name, header .. ("\0"):rep(2000))
    end)
  end

  it("is refused by name: Hexen II", function()
    local file = yard("bsp29")
    file.lumps[14] = { pack("x76 i4", 6) }
    assert_refused("Hexen II", file:bytes())
  end)
end)

describe("a damaged BSP", function()
  for _, format in ipairs(bsp.FORMATS) do
    it("is refused wherever it is cut: " .. format, function()
      local bytes = yard(format):bytes()
      for length = 4, #bytes - 1, 37 do
        assert_refused("cut short", bytes:sub(1, length))
      end
    end)

    it("loads or is refused, whichever bytes are changed: " .. format, function()
      local bytes, random, refused = yard(format):bytes(), seeded(3), 0
      for _ = 1, 100 do
        local changed = bytes
        for _ = 1, 4 do
          changed = records.overwrite(changed, random(8, #bytes - 1), string.char(random(0, 255)))
        end
        local map, message = carom.parse(changed)
        assert.equal("string", type(map and map.format or message))
        refused = refused + (map and 0 or 1)
      end
      assert.is_true(refused > 0 and refused < 100)
    end)
  end

  -- The cause, the format, and what `set` takes.
  for _, case in ipairs({
    { "plane 9999 is out of range", "bsp29", 5, 1, 0, "i4", 9999 },
    { "node 9999 is out of range", "bsp29", 5, 1, 4, "n", 9999 },
    { "leaf 9998 is out of range", "bsp2", 5, 1, 4, "n", -9999 },
    { "clip node 9999 is out of range", "2psb", 14, 1, 40, "i4", 9999 },
    { "cycle: node 0", "bsp29", 5, 1, 4, "n", 0 },
    { "cycle: clip node 0", "bsp2", 9, 1, 4, "n", 0 },
    { "has no normal", "bsp29", 1, 1, 0, "v", { 0, 0, 0 } },
    { "not finite", "bsp29", 1, 1, 12, "f", NAN },
    { "not finite", "bsp30", 3, 1, 4, "f", math.huge },
    { "not finite", "bsp2", 14, 1, 12, "f", NAN },
    { "from face 0 is out of range", "bsp29", 14, 1, 60, "i4", -1 },
    { "from face edge 0 is out of range", "bsp29", 7, 1, 8, "n", 9999 },
    { "edge 2147483648 is out of range", "bsp29", 13, 1, 0, "i4", -2 ^ 31 },
    { "vertex 9999 is out of range", "bsp29", 12, 1, 0, "n", 9999 },
    { "texture mapping 99 is out of range", "bsp29", 7, 1, 10, "n", 99 },
    { "texture 99 is out of range", "bsp29", 6, 1, 32, "i4", 99 },
    { "too short for its 9999 textures", "bsp29", 2, 1, 0, "i4", 9999 },
    { "texture's offset is out of range", "bsp29", 2, 2, 0, "i4", -2 },
    { "cycle: node 0", "ibsp38", 4, 1, 8, "i4", 0 },
    { "leaf 98 is out of range", "qbsp38", 4, 1, 4, "i4", -99 },
    { "from leaf brush 0 is out of range", "ibsp38", 8, 1, 26, "n", 99 },
    { "brush 99 is out of range", "ibsp38", 10, 1, 0, "n", 99 },
    { "from brush side 0 is out of range", "ibsp38", 14, 1, 4, "i4", -1 },
    { "texture 99 is out of range", "qbsp38", 15, 1, 4, "n", 99 },
    { "not finite", "ibsp38", 1, 1, 0, "f", NAN },
    { "from brush 0 is out of range", "ibsp46", 7, 1, 36, "i4", 99 },
    { "surface 99 is out of range", "ibsp46", 7, 1, 24, "i4", 99 },
    { "shader 99 is out of range", "ibsp46", 8, 1, 8, "i4", 99 },
    { "plane 999 is out of range", "ibsp46", 9, 1, 0, "i4", 999 },
    { "a patch of 5 by 3 points has 9 vertices", "ibsp46", 13, 1, 96, "i4", 5 },
    { "each must be odd, from 3", "ibsp46", 13, 1, 96, "i4 i4", 9, 1 },
    { "not finite", "ibsp46", 10, 1, 8, "f", NAN },
  }) do
    it(("is refused in %s: %s"):format(case[2], case[1]), function()
      local file = yard(case[2])
      set(file, case[3], case[4], case[5], case[6], case[7], case[8])
      assert_refused(case[1], file:bytes())
    end)
  end

  it("is refused if a lump ends inside a record", function()
    local file = yard("ibsp46")
    file:add(2, "x3")
    assert_refused("not a multiple of 16", file:bytes())
  end)

  it("is refused without a world model", function()
    assert_refused("no world model", pack("s4 i4 x136", "IBSP", 46))
  end)

  it("is refused if its BRUSHLIST is cut, or names no model", function()
    local file, list = yard("bsp29"), bsp.brush_list(bsp.yard())
    file.brush_list = list:sub(1, -2)
    assert_refused("BSPX data is cut short", file:bytes())
    file.brush_list = records.overwrite(list, 4, pack("i4", 2))
    assert_refused("model 2 of the BRUSHLIST is out of range", file:bytes())
  end)

  it("loses only a brush that has no volume, with a warning", function()
    local file = yard("ibsp46")
    set(file, 2, 1, 12, "f", -999)
    local map = assert(carom.parse(file:bytes()))
    assert.equal(1, #map.warnings)
    assert.is_true(carom.world(map):trace({ 99, 200, 99 }, { 99, 200, -99 }).hit)
  end)
end)

describe("a BSP built to take for ever", function()
  local TREES = {
    bsp29 = { nodes = 5, models = 14, layout = "x4 n n b x4" },
    ibsp38 = { nodes = 4, models = 13, layout = "x4 i4 i4 b x4" },
  }

  local function tower(format, height, shares)
    local file, tree, below = yard(format), TREES[format], -1
    for _ = 1, height do
      below = file:add(tree.nodes, tree.layout, below, shares and below or -1)
    end
    set(file, tree.models, 1, 36, "i4", below)
    if format == "ibsp38" then
      set(file, 8, 1, 26, "n", 0)
    end
    return file:bytes()
  end

  for format in pairs(TREES) do
    it("is refused if each node of a " .. format .. " tree has the same child twice", function()
      assert_refused("node lump is shared beyond the limit", tower(format, 100, true))
    end)

    it("is refused if a " .. format .. " tree is deeper than the limit", function()
      assert.truthy(carom.parse(tower(format, 1024)))
      assert_refused("deeper than the limit of 1024", tower(format, 1025))
    end)
  end

  it("is refused if its models all claim the same brushes", function()
    local file = yard("ibsp46")
    for i = 2, 1000 do
      file.lumps[7][i] = file.lumps[7][1]
    end
    assert_refused("shared beyond the limit", file:bytes())
  end)

  it("is refused if a brush has too many sides", function()
    local file = yard("ibsp46")
    file.lumps[9][1] = file.lumps[9][1]:rep(1025)
    set(file, 8, 1, 4, "i4", 1025)
    assert_refused("1025 sides, over the limit of 1024", file:bytes())
  end)

  it("is refused if a few points ask for a flood of triangles", function()
    local points, patches = {}, {}
    for i = 0, 8 do
      points[i + 1] = { i % 3 * 1e7, math.floor(i / 3) * 1e7, i == 4 and 1e7 or 0 }
    end
    for i = 1, 50 do
      patches[i] = { "dome", 3, points }
    end
    assert_refused("more work than the limit", bsp.compile({ { patches = patches } }, "ibsp46"):bytes())
  end)
end)
