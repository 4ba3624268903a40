-- A small map compiler, which writes a scene in each BSP format.
--
-- A scene is a list of models, the world first, and may have `entities`, a text. A model is a list of brushes and
-- may have `patches`. A brush is { low, high, name, kind }: `kind` is a key of KINDS, and "solid" by default.
-- Its `slope`, { x, y, z, offset }, cuts the box by a plane that lies along an axis. A patch is
-- { name, width, points }. The result has `lumps`, lists of records by number, which a spec may damage.
local pack = require("spec.support.files.records").pack

local bsp = {}

local KINDS = {
  solid = { leaf = -2, bits = 1, blocks = true },
  sky = { leaf = -6, bits = 1, flags = 4, blocks = true },
  water = { leaf = -3, bits = 0x20 },
  slime = { leaf = -4, bits = 0x10 },
  lava = { leaf = -5, bits = 0x8 },
  clip = { leaf = -8, bits = 0x30000, blocks = true },
}
local EMPTY, SOLID = -1, -2
local POINT = { { 0, 0, 0 }, { 0, 0, 0 } }
local QUAKE_HULLS = { { { -16, -16, -24 }, { 16, 16, 32 } }, { { -32, -32, -24 }, { 32, 32, 64 } } }
local HALF_LIFE_HULLS = {
  { { -16, -16, -36 }, { 16, 16, 36 } },
  { { -32, -32, -32 }, { 32, 32, 32 } },
  { { -16, -16, -18 }, { 16, 16, 18 } },
}

local FORMATS = {
  bsp29 = { magic = pack("i4", 29), lumps = 15, index = "i2", box = "x12", hulls = QUAKE_HULLS },
  bsp30 = { magic = pack("i4", 30), lumps = 15, index = "i2", box = "x12", hulls = HALF_LIFE_HULLS },
  ["2psb"] = { magic = "2PSB", lumps = 15, index = "i4", box = "x12", hulls = QUAKE_HULLS },
  bsp2 = { magic = "BSP2", lumps = 15, index = "i4", box = "x24", hulls = QUAKE_HULLS },
  ibsp38 = { magic = "IBSP" .. pack("i4", 38), lumps = 19, index = "i2", box = "x12" },
  qbsp38 = { magic = "QBSP" .. pack("i4", 38), lumps = 19, index = "i4", box = "x24" },
  ibsp46 = { magic = "IBSP" .. pack("i4", 46), lumps = 17, index = "i4", box = "" },
}

bsp.QUAKE1 = { "bsp29", "bsp30", "2psb", "bsp2" }
bsp.FORMATS = { "bsp29", "bsp30", "2psb", "bsp2", "ibsp38", "qbsp38", "ibsp46" }

local File = {}
File.__index = File

-- Appends a record to a lump and gives its index. In the layout, `n` is an index and `b` a box of this format.
function File:add(number, layout, ...)
  local lump = self.lumps[number]
  lump[#lump + 1] = self:record(layout, ...)
  return #lump - 1
end

function File:record(layout, ...)
  return pack(layout:gsub("[nb]", { n = self.format.index, b = self.format.box }), ...)
end

function File:add_plane(plane)
  local is_quake3 = self.format == FORMATS.ibsp46
  return self:add(is_quake3 and 2 or 1, is_quake3 and "v f" or "v f x4", plane, plane[4])
end

function File:bytes()
  local directory, bodies = {}, {}
  local offset = #self.format.magic + 8 * self.format.lumps
  for number = 0, self.format.lumps - 1 do
    local body = table.concat(self.lumps[number])
    directory[number + 1] = pack("i4 i4", offset, #body)
    bodies[number + 1] = body
    offset = offset + #body
  end
  local bytes = self.format.magic .. table.concat(directory) .. table.concat(bodies)
  if self.brush_list then
    local padding = -offset % 4
    local list_offset = offset + padding + 40
    local header = pack("s4 i4 s24 i4 i4", "BSPX", 1, "BRUSHLIST", list_offset, #self.brush_list)
    bytes = bytes .. ("\0"):rep(padding) .. header .. self.brush_list
  end
  return bytes
end

local function kind_of(brush)
  return KINDS[brush[4] or "solid"]
end

local function axial_plane(axis, sign, at)
  local plane = { 0, 0, 0, sign * at, axis = axis, at = at }
  plane[axis] = sign
  return plane
end

-- The brush's planes, moved out so that they stop the origin of the box.
local function planes_of(brush, box)
  local planes = {}
  for axis = 1, 3 do
    planes[axis] = axial_plane(axis, -1, brush[1][axis] - box[2][axis])
    planes[axis + 3] = axial_plane(axis, 1, brush[2][axis] - box[1][axis])
  end
  if brush.slope then
    local x, y, z, offset = brush.slope[1], brush.slope[2], brush.slope[3], brush.slope[4]
    for axis = 1, 3 do
      offset = offset - math.min(brush.slope[axis] * box[1][axis], brush.slope[axis] * box[2][axis])
    end
    local length = math.sqrt(x * x + y * y + z * z)
    planes[7] = { x / length, y / length, z / length, offset / length }
  end
  return planes
end

local function bounds_of(model, margin)
  local low, high = { math.huge, math.huge, math.huge }, { -math.huge, -math.huge, -math.huge }
  for _, brush in ipairs(model) do
    for axis = 1, 3 do
      low[axis] = math.min(low[axis], brush[1][axis] - margin)
      high[axis] = math.max(high[axis], brush[2][axis] + margin)
    end
  end
  return low, high
end

-- A region is the offsets of a box's six planes, in the order of planes_of.
local function misses(region, planes)
  for side = 1, 6 do
    if planes[side][4] + region[(side + 2) % 6 + 1] <= 0 then
      return true
    end
  end
  return false
end

local function narrowed(region, side, offset)
  local copy = { region[1], region[2], region[3], region[4], region[5], region[6] }
  copy[side] = offset
  return copy
end

-- A tree of { plane, front, back }, whose leaves are kinds, for the solids from `first` on.
local function partition(solids, first, side, region)
  local solid = solids[first]
  if not solid then
    return EMPTY
  elseif side == 1 and misses(region, solid.planes) then
    return partition(solids, first + 1, 1, region)
  end
  local plane = solid.planes[side]
  if not plane then
    return solid.leaf
  elseif not plane.axis then
    return { plane, partition(solids, first + 1, 1, region), solid.leaf }
  elseif plane[4] >= region[side] then
    return partition(solids, first, side + 1, region)
  end
  local front = partition(solids, first + 1, 1, narrowed(region, (side + 2) % 6 + 1, -plane[4]))
  return { plane, front, partition(solids, first, side + 1, narrowed(region, side, plane[4])) }
end

local function tree_of(model, hull)
  local solids, far = {}, math.huge
  for _, brush in ipairs(model) do
    local kind = kind_of(brush)
    if hull and kind.blocks or not hull and kind ~= KINDS.clip then
      solids[#solids + 1] = { planes = planes_of(brush, hull or POINT), leaf = hull and SOLID or kind.leaf }
    end
  end
  return partition(solids, 1, 1, { far, far, far, far, far, far })
end

local function add_tree(file, tree, is_hull)
  if type(tree) == "number" then
    return is_hull and tree or -1 - file:add(10, "i4 x4 b n n x4", tree, 0, 0)
  end
  local front, back = add_tree(file, tree[2], is_hull), add_tree(file, tree[3], is_hull)
  return file:add(
    is_hull and 9 or 5,
    is_hull and "i4 n n" or "i4 n n b n n",
    file:add_plane(tree[1]),
    front,
    back,
    0,
    0
  )
end

-- The corners run clockwise from outside.
local function add_face(file, brush, plane, mapping)
  local u, v = plane.axis % 3 + 1, (plane.axis + 1) % 3 + 1
  if plane[plane.axis] > 0 then
    u, v = v, u
  end
  local first_edge, first_vertex = #file.lumps[13], #file.lumps[3]
  for i, corner in ipairs({ { 1, 1 }, { 2, 1 }, { 2, 2 }, { 1, 2 } }) do
    file:add(3, "v", { [plane.axis] = plane.at, [u] = brush[corner[1]][u], [v] = brush[corner[2]][v] })
    file:add(13, "i4", file:add(12, "n n", first_vertex + i - 1, first_vertex + i % 4))
  end
  file:add(7, "n n i4 n n x8", file:add_plane(plane), 0, first_edge, 4, mapping)
end

local function add_faces(file, model, names)
  for _, brush in ipairs(model) do
    if kind_of(brush) ~= KINDS.clip then
      names[#names + 1] = brush[3]
      local mapping, planes = file:add(6, "x32 i4 x4", #names - 1), planes_of(brush, POINT)
      for side = 1, 6 do
        add_face(file, brush, planes[side], mapping)
      end
    end
  end
end

local function write_quake1(file, scene)
  local names = {}
  for _, model in ipairs(scene) do
    local roots, first_face = { add_tree(file, tree_of(model)), 0, 0, 0 }, #file.lumps[7]
    for i, hull in ipairs(file.format.hulls) do
      roots[i + 1] = add_tree(file, tree_of(model, hull), true)
    end
    add_faces(file, model, names)
    local low, high = bounds_of(model, -1)
    local trees = pack("i4 i4 i4 i4", roots[1], roots[2], roots[3], roots[4])
    file:add(14, "v v x12 s16 x4 i4 i4", low, high, trees, first_face, #file.lumps[7] - first_face)
  end
  file:add(2, "i4", #names)
  for i = 1, #names do
    file:add(2, "i4", 4 + 4 * #names + 40 * (i - 1))
  end
  for _, name in ipairs(names) do
    file:add(2, "s16 x24", name)
  end
end

local function add_sides(file, lump, brush, texture)
  local first, planes = #file.lumps[lump], planes_of(brush, POINT)
  for _, plane in ipairs(planes) do
    file:add(lump, "n n", file:add_plane(plane), texture)
  end
  return first, #planes
end

-- Each model is one node, with all its brushes in both leaves.
local function write_quake2(file, scene)
  for _, model in ipairs(scene) do
    local first = #file.lumps[10]
    for _, brush in ipairs(model) do
      local kind = kind_of(brush)
      local texture = file:add(5, "x32 i4 x4 s32 x4", brush.flags or kind.flags or 0, brush[3])
      local first_side, sides = add_sides(file, 15, brush, texture)
      file:add(10, "n", file:add(14, "i4 i4 i4", first_side, sides, brush.bits or kind.bits))
    end
    local leaf = -1 - file:add(8, "x4 n n b n n n n", 0, 0, 0, 0, first, #model)
    local low, high = bounds_of(model, 0)
    file:add(13, "v v x12 i4 x8", low, high, file:add(4, "x4 i4 i4 b n n", leaf, leaf, 0, 0))
  end
end

local function add_shader(file, name, thing)
  local kind = kind_of(thing)
  return file:add(1, "s64 i4 i4", name, thing.flags or kind.flags or 0, thing.bits or kind.bits)
end

local function add_patch(file, patch)
  local first, width, points = #file.lumps[10], patch[2], patch[3]
  for _, point in ipairs(points) do
    file:add(10, "v x32", point)
  end
  file:add(
    13,
    "i4 x4 i4 i4 i4 x76 i4 i4",
    add_shader(file, patch[1], patch),
    2,
    first,
    #points,
    width,
    #points / width
  )
end

local function write_quake3(file, scene)
  for _, model in ipairs(scene) do
    local first_surface, first_brush = #file.lumps[13], #file.lumps[8]
    for _, brush in ipairs(model) do
      local shader = add_shader(file, brush[3], brush)
      local first_side, sides = add_sides(file, 9, brush, shader)
      file:add(8, "i4 i4 i4", first_side, sides, shader)
    end
    for _, patch in ipairs(model.patches or {}) do
      add_patch(file, patch)
    end
    file:add(7, "x24 i4 i4 i4 i4", first_surface, #file.lumps[13] - first_surface, first_brush, #model)
  end
end

local WRITERS = { [15] = write_quake1, [19] = write_quake2, [17] = write_quake3 }

function bsp.compile(scene, format)
  local file = setmetatable({ format = FORMATS[format], lumps = {} }, File)
  for number = 0, file.format.lumps - 1 do
    file.lumps[number] = {}
  end
  file.lumps[0][1] = (scene.entities or '{\n"classname" "worldspawn"\n}\n') .. "\0"
  WRITERS[file.format.lumps](file, scene)
  return file
end

-- The bytes of a BRUSHLIST, for a file's `brush_list`.
function bsp.brush_list(scene)
  local parts = {}
  for number, model in ipairs(scene) do
    local brushes, plane_count = {}, 0
    for i, brush in ipairs(model) do
      local slope = planes_of(brush, POINT)[7]
      brushes[i] = pack("v v i2 i2", brush[1], brush[2], kind_of(brush).leaf, slope and 1 or 0)
        .. (slope and pack("v f", slope, slope[4]) or "")
      plane_count = plane_count + (slope and 1 or 0)
    end
    parts[number] = pack("i4 i4 i4 i4", 1, number - 1, #model, plane_count) .. table.concat(brushes)
  end
  return table.concat(parts)
end

local PATCH_ROWS = { 300, 350, 400 }

-- A floor of two textures under a sky, with a ramp, three pools, clip brushes, an arch, and a door as model 1.
function bsp.yard()
  local arch = {}
  for _, y in ipairs(PATCH_ROWS) do
    for _, point in ipairs({ { -128, y, 0 }, { 0, y, 256 }, { 128, y, 0 } }) do
      arch[#arch + 1] = point
    end
  end
  return {
    entities = '{\n"classname" "worldspawn"\n"message" "a // {yard}\\n"\n}\n'
      .. '{\n"classname" "func_door"\n"model" "*1"\n}\n',
    {
      { { -512, -512, -16 }, { 0, 512, 0 }, "grass" },
      { { 0, -512, -16 }, { 512, 512, 0 }, "stone" },
      { { -512, -512, 512 }, { 512, 512, 528 }, "sky1", "sky" },
      { { 128, -64, 0 }, { 256, 64, 64 }, "ramp", slope = { -1, 0, 2, -128 } },
      { { -400, -400, 0 }, { -300, -300, 32 }, "*water", "water" },
      { { -250, -400, 0 }, { -150, -300, 32 }, "*slime", "slime" },
      { { -100, -400, 0 }, { 0, -300, 32 }, "*lava", "lava" },
      { { -256, -64, 0 }, { -224, 64, 128 }, "clip", "clip" },
      { { 128, -400, 0 }, { 384, -272, 128 }, "clip", "clip", slope = { -1, 0, 2, -128 } },
      patches = { { "arch", 3, arch } },
    },
    { { { 0, 128, 0 }, { 8, 192, 96 }, "door" } },
  }
end

return bsp
