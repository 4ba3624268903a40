-- Reading the options of `world:add_blocks`, and making the shape that they describe.
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local format = require("carom.snapshot.format")
local quat = require("carom.quat")
local shape = require("carom.shape")
local shapes = require("carom.snapshot.shapes")
local vec3 = require("carom.vec3")

---@class carom.BlockKind
---@field surface? string What a trace reports.
---@field contents? carom.Mask Solid by default.
---@field shape? carom.Shape Measured from the low corner of the cell. Without one, the block fills its cell.
---@field rotation? carom.Rotation Quarter turns of the shape about the middle of the cell.
---@field opaque? boolean Whether it hides its neighbours' faces. By default, solid cubes do.

---@class carom.BlockOptions
---@field cell? number The side of a cell: a metre by default.
---@field kinds carom.BlockKind[]

---@class carom.Shape
---@field cell? number Of blocks.
---@field _kinds? { surface?: string, contents: integer }[] Of blocks.
---@field _grid? carom.Shape Of a copy of blocks that the history keeps: the blocks themselves.

local kinds = {}

local KIND_LIMIT, CELL_LIMIT = 255, 1e6
local OPTIONS = { cell = true, kinds = true }
local KIND_OPTIONS = { surface = true, contents = true, shape = true, rotation = true, opaque = true }
local AXES = { vec3.new(1, 0, 0), vec3.new(0, 1, 0), vec3.new(0, 0, 1) }

-- How far from an axis a turned axis may lie: a quaternion that is typed with three digits passes.
local TURN_SLACK = 2e-3

-- The images of the three axes, exactly.
local function read_turn(given, name)
  local rotation, numbers = given == nil and quat.identity or quat.new(quat.read(given, name)), {}
  for _, axis in ipairs(AXES) do
    for _, part in ipairs({ (rotation * axis):unpack() }) do
      numbers[#numbers + 1] = math.floor(part + 0.5)
      if math.abs(part - numbers[#numbers]) > TURN_SLACK then
        check.fail("%s must be made of quarter turns about the axes", name)
      end
    end
  end
  return numbers
end

local function read_kind(given, name)
  check.options(check.table(given, name), name, KIND_OPTIONS)
  local kind = { turn = read_turn(given.rotation, name .. ".rotation"), name = name }
  kind.surface = given.surface ~= nil and check.string(given.surface, name .. ".surface") or nil
  kind.shape = given.shape ~= nil and shape.read(given.shape, name .. ".shape") or nil
  kind.contents = contents.read(given.contents == nil and "solid" or given.contents, name .. ".contents")
  kind.opaque = contents.has(kind.contents, "solid")
  if given.opaque ~= nil then
    kind.opaque = check.boolean(given.opaque, name .. ".opaque")
  end
  if contents.has(kind.contents, "trigger") then
    check.fail("%s.contents cannot have trigger: give it user1 or the like, and ask world:contents", name)
  elseif kind.shape and kind.shape._edition then
    check.fail("%s.shape must be one that cannot be edited, not %s", name, kind.shape.kind)
  end
  return kind
end

---@param world carom.World
---@param options any
---@return { cell: number, digest: string, [integer]: table } # The kinds, and what tells them from any others.
function kinds.read(world, options)
  check.options(check.table(options, "options"), "options", OPTIONS)
  local given = check.table(options.kinds, "options.kinds")
  local cell = options.cell == nil and world.meter or options.cell
  local read = { cell = check.between(cell, "options.cell", 8 * world.skin, CELL_LIMIT) }
  if #given < 1 or #given > KIND_LIMIT or core.count_keys(given) ~= #given then
    check.fail("options.kinds must be a list of 1 to %d kinds, without holes or names", KIND_LIMIT)
  end
  local digests = { read.cell }
  for number = 1, #given do
    local kind = read_kind(given[number], ("options.kinds[%d]"):format(number))
    local form = kind.shape and shapes.key(kind.shape) .. core.digest(kind.turn) or false
    read[number] = kind
    digests[number + 1] = core.digest({ kind.surface or false, format.write_mask(kind.contents), form })
  end
  read.digest = core.digest(digests)
  return read
end

local unpack = table.unpack or unpack

local function edition(self)
  return core.blocks_digest(self[1]) or ""
end

---An empty grid.
---@param world carom.World
---@param read table From `kinds.read`.
---@param key string What snapshots know it by.
---@return carom.Shape
function kinds.make_shape(world, read, key)
  local draft, names, numbers = core.blocks_begin(read.cell, #read), {}, {}
  for number, kind in ipairs(read) do
    if kind.surface and not numbers[kind.surface] then
      names[#names + 1] = kind.surface
      numbers[kind.surface] = #names
    end
    local done, message = core.blocks_define(
      draft,
      number,
      kind.contents,
      numbers[kind.surface] or 0,
      kind.opaque,
      kind.shape and kind.shape[1],
      shape.AXES[world.up],
      unpack(kind.turn)
    )
    if not done then
      check.fail("%s.shape %s", kind.name, message)
    end
  end
  local fields = { _key = key, _kinds = read, _edition = edition }
  return shape.wrap(core.blocks_finish(draft), "blocks", names, fields, { cell = read.cell })
end

return kinds
