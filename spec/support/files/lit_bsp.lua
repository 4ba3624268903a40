-- A compiled map with textures and light: a slab 32 units square, whose top alone is lit, and a door as model 1.
--
-- The top's texture coordinates are x + 16 and y, in pixels; in Quake 3, x / 32 and y / 32. Its light is 3 by 3
-- samples, which count 10, 20 ... 90 along x and then along y. In colour, green is one more and blue two more.
local bsp = require("spec.support.files.bsp")
local records = require("spec.support.files.records")

local pack = records.pack
local lit_bsp = {}

local SCENE = {
  { { { 0, 0, -8 }, { 32, 32, 0 }, "slab" } },
  { { { 0, 64, 0 }, { 32, 96, 8 }, "door" } },
}
local CLOCKWISE = { { 0, 0 }, { 0, 32 }, { 32, 32 }, { 32, 0 } }

function lit_bsp.samples(in_color)
  local bytes = {}
  for i = 1, 9 do
    bytes[i] = in_color and string.char(10 * i, 10 * i + 1, 10 * i + 2) or string.char(10 * i)
  end
  return table.concat(bytes)
end

-- Writes fields over a record of a lump, which counts from 1.
function lit_bsp.set(file, lump, record, offset, layout, ...)
  file.lumps[lump][record] = records.overwrite(file.lumps[lump][record], offset, file:record(layout, ...))
end
local set = lit_bsp.set

local PROJECTION, LIT, UNLIT =
  pack("v f v f", { 1, 0, 0 }, 16, { 0, 1, 0 }, 0), "\0\255\255\255", ("\255"):rep(4)

local function dress_quake1(file, format)
  for face, record in ipairs(file.lumps[7]) do
    set(file, 7, face, #record - 8, "s4 i4", face == 6 and LIT or UNLIT, face == 6 and 0 or -1)
  end
  set(file, 6, 1, 0, "s32", PROJECTION)
  set(file, 2, 4, 16, "i4 i4", 16, 128)
  file.lumps[8][1] = lit_bsp.samples(format == "bsp30")
end

local HEIGHTS = { 0, 8 }

local function dress_quake2(file)
  for model, height in ipairs(HEIGHTS) do
    local first = #file.lumps[2]
    for i, corner in ipairs(CLOCKWISE) do
      file:add(2, "v", { corner[1], corner[2] + 8 * height, height })
      file:add(12, "i4", file:add(11, "n n", first + i - 1, first + i % 4))
    end
    local plane, styles = file:add_plane({ 0, 0, 1, height }), model == 1 and LIT or UNLIT
    local face = file:add(6, "n n i4 n n s4 i4", plane, 0, first, 4, model - 1, styles, 0)
    set(file, 13, model, 40, "i4 i4", face, 1)
  end
  set(file, 5, 1, 0, "s32", PROJECTION)
  file.lumps[7][1] = lit_bsp.samples(true)
end

local QUAD = { 0, 1, 2, 0, 2, 3 }

-- The samples lie in the second page, at half the brightness. The door is lit by its vertices.
local function dress_quake3(file)
  for _, index in ipairs(QUAD) do
    file:add(11, "i4", index)
  end
  for model, height in ipairs(HEIGHTS) do
    local first = #file.lumps[10]
    for _, corner in ipairs(CLOCKWISE) do
      local x, y = corner[1], corner[2]
      local uvs = pack("f f f f", x / 32, y / 32, (x / 16 + 0.5) / 128, (y / 16 + 0.5) / 128)
      file:add(10, "v s16 v s4", { x, y + 8 * height, height }, uvs, { 0, 0, 1 }, "\128\64\0\0")
    end
    local surface =
      file:add(13, "i4 x4 i4 i4 i4 i4 i4 i4 x72", model - 1, 1, first, 4, 0, 6, model == 1 and 1 or -3)
    set(file, 7, model, 24, "i4 i4", surface, 1)
  end
  local rows = {}
  for y = 0, 2 do
    rows[y + 1] = pack("s384", string.char(15 * y + 5, 0, 0, 15 * y + 10, 0, 0, 15 * y + 15, 0, 0))
  end
  file.lumps[14] = { pack("x49152"), pack("s49152", table.concat(rows)) }
end

local DRESSERS = { ibsp38 = dress_quake2, qbsp38 = dress_quake2, ibsp46 = dress_quake3 }

function lit_bsp.compile(format)
  local file, dress = bsp.compile(SCENE, format), DRESSERS[format] or dress_quake1
  dress(file, format)
  return file
end

-- The file's bytes, followed by BSPX lumps. Each is a name and its bytes.
function lit_bsp.with_bspx(file, lumps)
  local bytes = file:bytes()
  bytes = bytes .. ("\0"):rep(-#bytes % 4) .. pack("s4 i4", "BSPX", #lumps)
  local offset, bodies = #bytes + 32 * #lumps, ""
  for _, lump in ipairs(lumps) do
    bytes, bodies = bytes .. pack("s24 i4 i4", lump[1], offset + #bodies, #lump[2]), bodies .. lump[2]
  end
  return bytes .. bodies
end

-- DECOUPLED_LM for a file of this many faces. It swaps x and y.
function lit_bsp.swapped_grids(faces)
  return pack("i2 i2 i4 v f v f", 3, 3, 0, { 0, 1 / 16, 0 }, 0, { 1 / 16, 0, 0 }, 0):rep(faces)
end

return lit_bsp
