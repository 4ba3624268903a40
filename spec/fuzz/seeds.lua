-- usage: lua spec/fuzz/seeds.lua TARGET FOLDER
-- Writes a fuzz target's first inputs, made from the specs' fixtures.
local archives = require("spec.support.files.archives")
local bsp = require("spec.support.files.bsp")
local lit_bsp = require("spec.support.files.lit_bsp")
local grey_png = require("spec.support.files.grey_png")
local pack = require("spec.support.files.records").pack

local function read_fixtures(pattern)
  local seeds, pipe = {}, assert(io.popen(("find spec/fixtures -size -64 -name '%s' | sort"):format(pattern)))
  for path in pipe:lines() do
    local file = assert(io.open(path, "rb"))
    seeds[#seeds + 1] = file:read("*a")
    file:close()
  end
  pipe:close()
  return seeds
end

-- The small scene runs many times as fast as the yard.
local function compiled(formats, seeds)
  local yard = bsp.yard()
  for _, format in ipairs(formats) do
    for _, scene in ipairs({ yard, { { yard[1][4], yard[1][9] } } }) do
      local file = bsp.compile(scene, format)
      seeds[#seeds + 1] = file:bytes()
      if format == "bsp29" then
        file.brush_list = bsp.brush_list(scene)
        seeds[#seeds + 1] = file:bytes()
      end
    end
    local lit = lit_bsp.compile(format)
    local lumps = { { "DECOUPLED_LM", lit_bsp.swapped_grids(12) }, { "RGBLIGHTING", lit_bsp.samples(true) } }
    seeds[#seeds + 1] = lit:bytes()
    seeds[#seeds + 1] = lit_bsp.with_bspx(lit, lumps)
  end
  return seeds
end

local function height_maps()
  local seeds = { ("\1\2\3\4"):rep(32) }
  local function level(column, row)
    return column * 4099 + row * 257
  end
  for index = 0, 15 do
    local colour, depth = index % 4 * 2, index % 8 < 4 and 16 or 8
    seeds[#seeds + 1] = grey_png({
      width = 9,
      height = 7,
      colour = colour,
      depth = depth,
      interlaced = index >= 8,
      level = level,
    })
  end
  return seeds
end

-- In the form of PrimitiveBytes in readers.c: a square, with indices, sparse values and a morph target.
local function primitives()
  local positions, indices =
    string.char(4, 6, 2, 12, 0, 0, 1, 1, 49, 12), string.char(6, 1, 0, 0, 0, 48, 0, 1, 0, 0)
  local buffer = pack("v v v v", { 0, 0, 0 }, { 1, 0, 0 }, { 1, 1, 0 }, { 0, 1, 0 })
    .. string.char(0, 1, 2, 0, 2, 3)
  local seeds = {}
  for mode = 0, 2 do
    seeds[mode + 1] = string.char(mode, mode == 0 and 1 or 0, 1, 1)
      .. positions
      .. indices
      .. positions
      .. buffer
  end
  return seeds
end

local OBJ = [[
# A concave floor and a wall.
o floor
usemtl stone
v 0 0 0
v 4 0 0
v 4 0 4 1
v 2 0 1e0 0.5 0.5 0.5
v 0 0 4
vt 0 0
vn 0 1 0
f 1/1/1 2/1 3//1 4 \
  5
g wall
v 0 3 0
f -1 1 2
l 1 2
]]

-- readers.c asks for the second.
local MEMBERS =
  { { "readme.txt", "Read me." }, { "maps/sheets.obj", OBJ }, { "MAPS\\SHEETS.OBJ", "v 0 0 0", method = 0 } }

local SEEDS = {
  quake1 = function()
    return compiled(bsp.QUAKE1, read_fixtures("vent*.bsp"))
  end,
  quake2 = function()
    return compiled({ "ibsp38", "qbsp38" }, {})
  end,
  quake3 = function()
    return compiled({ "ibsp46" }, {})
  end,
  map = function()
    return read_fixtures("*.map")
  end,
  obj = function()
    return { OBJ }
  end,
  gltf = primitives,
  heights = height_maps,
  -- Without their hashes, which the harness adds.
  blocks = function()
    return { read_fixtures("blocks-1.chunk")[1]:sub(1, -9), read_fixtures("blocks-1.changes")[1]:sub(1, -9) }
  end,
  -- In the form of src/nav/store.h: two nodes, with a plain walk each way and a link through a gate.
  nav = function()
    local head, link = "\0\0\0\2\2\0", "\2\29\1\2" .. "\15\1" .. ("\0"):rep(26)
    local first = ("\0"):rep(7) .. "\2" .. ("\0"):rep(6) .. "\1"
    local second = "\1" .. ("\0"):rep(8) .. "\1" .. ("\0"):rep(5)
    return { head .. first .. link .. second }
  end,
  pak = function()
    return { archives.pak(MEMBERS) }
  end,
  pk3 = function()
    local seeds = read_fixtures("*.pk3")
    seeds[#seeds + 1] = archives.zip(MEMBERS, "A comment.")
    seeds[#seeds + 1] = archives.zip({ MEMBERS[3] })
    return seeds
  end,
}

local target, folder = ...
local seeds = SEEDS[target]()
assert(#seeds > 0, "no fixture to make a seed of")
for number, bytes in ipairs(seeds) do
  local file = assert(io.open(("%s/seed-%d"):format(folder, number), "wb"))
  assert(file:write(bytes))
  assert(file:close())
end
