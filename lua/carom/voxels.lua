-- Occupancy grids of maps and worlds.
local World = require("carom.world.class")
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local filter = require("carom.filter")
local maps = require("carom.map")
local vec3 = require("carom.vec3")
local worlds = require("carom.world")

-- A grid has a bit for each cell, and its rows along x are whole words.
local CELL_LIMIT, AXIS_LIMIT, WORD_BITS = 4294967296, 16777216, 64

-- A flat piece this near the top of a cell, as a share of it, is drawn in the next: see src/world/voxels.c.
local NUDGE = 4e-7

local OPTIONS = { mins = true, maxs = true, filter = true }

---@class carom.VoxelOptions
---@field mins? carom.Vector With `maxs`, the region. By default it is all the geometry.
---@field maxs? carom.Vector
---@field filter? carom.Filter

---A grid never changes.
---@class carom.Voxels
---@field origin carom.Vec3 The low corner of cell (1, 1, 1).
---@field cell_size number
---@field size carom.Vec3 The count of cells along each axis.
---@field count integer How many are occupied.
---@field [1] userdata
local Voxels = {}
local meta =
  { __index = Voxels, __name = "carom.voxels", __newindex = check.read_only("voxel grid", "make a new one") }

local function place_of(self, point)
  check.self(self, meta, "voxel grid")
  local x, y, z = vec3.read(point, "point")
  local origin, size = self.origin, self.cell_size
  return (x - origin.x) / size, (y - origin.y) / size, (z - origin.z) / size
end

---Whether the cell that holds a point is occupied. Outside the grid none is.
---@param point carom.Vector
---@return boolean
function Voxels:occupied(point)
  local x, y, z = place_of(self, point)
  return (core.voxels_at(self[1], x, y, z))
end

---The indices of the cell that holds a point. They may lie outside the grid.
---@param point carom.Vector
---@return integer i, integer j, integer k
function Voxels:locate(point)
  local x, y, z = place_of(self, point)
  return math.floor(x) + 1, math.floor(y) + 1, math.floor(z) + 1
end

local function read_index(value, name)
  return check.integer(value, name, -check.LIMIT, check.LIMIT) - 1
end

---Whether a cell is occupied. Indices count from 1; outside the grid none is.
---@param i integer
---@param j integer
---@param k integer
---@return boolean
function Voxels:cell(i, j, k)
  check.self(self, meta, "voxel grid")
  return (core.voxels_at(self[1], read_index(i, "i"), read_index(j, "j"), read_index(k, "k")))
end

---@return carom.Vec3 mins
---@return carom.Vec3 maxs
function Voxels:bounds()
  check.self(self, meta, "voxel grid")
  return self.origin, self.origin + self.size * self.cell_size
end

---The occupied cells as a flat array of boxes that do not overlap, six numbers each: mins, then maxs.
---@param merged? boolean With `false`, one box a cell. By default neighbours are joined.
---@return number[]
function Voxels:boxes(merged)
  check.self(self, meta, "voxel grid")
  return (core.voxels_boxes(self[1], merged == nil or check.boolean(merged, "merged")))
end

-- Gives the origin and the counts of cells.
local function region_of(options, cell_size)
  local mins, maxs = vec3.from(options.mins, "options.mins"), vec3.from(options.maxs, "options.maxs")
  local cells = (maxs - mins) / cell_size
  if math.min(cells:unpack()) < 0 then
    check.fail("options.mins must not be above options.maxs on any axis")
  end
  return mins, vec3.new(math.ceil(cells.x - NUDGE), math.ceil(cells.y - NUDGE), math.ceil(cells.z - NUDGE))
end

-- Whole cells from zero, with room for a flat piece at the top.
local function region_around(cell_size, ax, ay, az, bx, by, bz)
  if not ax then
    return vec3.new(0, 0, 0), vec3.new(0, 0, 0)
  end
  local function cell_of(x, y, z, nudge)
    local floor = math.floor
    return vec3.new(floor(x / cell_size + nudge), floor(y / cell_size + nudge), floor(z / cell_size + nudge))
  end
  local first = cell_of(ax, ay, az, 0)
  return first * cell_size, cell_of(bx, by, bz, NUDGE) - first + vec3.new(1, 1, 1)
end

local function build(world, cell_size, given, origin, size)
  local mask, link, test = filter.read(world, given, contents.bits.shot)
  if test then
    local x, y, z = (origin or vec3.new(0, 0, 0)):unpack()
    local reach = size and (math.max(size:unpack()) + 1) * cell_size or check.LIMIT
    filter.narrow(world, given, nil, nil, mask, x, y, z, x, y, z, reach)
  end
  local handle = filter.handle(link)
  if not origin then
    origin, size = region_around(cell_size, core.voxels_extent(world[1], nil, nil, mask, handle))
  end
  local nx, ny, nz = size:unpack()
  if not (math.max(nx, WORD_BITS) * ny * nz <= CELL_LIMIT and math.max(nx, ny, nz) <= AXIS_LIMIT) then
    check.fail(
      "a grid of %.0f by %.0f by %.0f cells is too large: use a larger cell_size or a smaller region",
      nx,
      ny,
      nz
    )
  end
  local x, y, z = origin:unpack()
  local grid, count = core.voxels_fill(world[1], nil, nil, mask, handle, x, y, z, cell_size, nx, ny, nz)
  return setmetatable({ grid, origin = origin, cell_size = cell_size, size = size, count = count }, meta)
end

-- For each map, its grids by their arguments. A grid lasts as long as its map.
local caches = setmetatable({}, { __mode = "k" })

local function of_map(map, cell_size, given, origin, size)
  local mask = contents.read(given == nil and "shot" or given, "options.filter")
  local key = ("%a %d"):format(cell_size, mask)
  for _, vector in ipairs({ origin, size }) do
    key = key .. (" %a %a %a"):format(vector:unpack())
  end
  local cache = caches[map] or {}
  caches[map] = cache
  cache[key] = cache[key] or build(worlds.create(map), cell_size, mask, origin, size)
  return cache[key]
end

local voxels = {}

---The cells that geometry overlaps. A map's grid is made once and kept; a world's shows it as it is now.
---@param source carom.Map|carom.World
---@param cell_size number
---@param options? carom.VoxelOptions For a map, the filter is a mask.
---@return carom.Voxels
function voxels.voxelize(source, cell_size, options)
  local is_map = maps.is(source)
  if not is_map and getmetatable(source) ~= World then
    check.wrong(source, "source", "a map or a world")
  end
  cell_size = check.positive(cell_size, "cell_size")
  check.options(options, "options", OPTIONS)
  options = options or {}
  local origin, size
  if options.mins ~= nil or options.maxs ~= nil then
    origin, size = region_of(options, cell_size)
  end
  return ((is_map and of_map or build)(source, cell_size, options.filter, origin, size))
end

return voxels
