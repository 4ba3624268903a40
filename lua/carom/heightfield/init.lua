-- Making height fields, from numbers and from height maps. docs/terrain.md has the rules.
local cells = require("carom.heightfield.cells")
local check = require("carom.check")
local class = require("carom.heightfield.class")
local core = require("carom.core")
local files = require("carom.formats.files")

---@class carom.HeightMapOptions: carom.CellOptions
---@field low? number The height of black, or of level 0: 0 by default.
---@field high? number The height of white, or of level 65535: 65535 by default.
---@field columns? integer Of a raw file that is not square.
---@field big_endian? boolean Of a raw file.

local heightfield = {}

-- In samples, as in broadphase/heightfield.h.
local SIDE_LIMIT, SAMPLE_LIMIT = 16385, 8193 * 8193

local MAP_OPTIONS = { low = true, high = true, columns = true, big_endian = true }
for name in pairs(cells.OPTIONS) do
  MAP_OPTIONS[name] = true
end

local function read_spacing(spacing)
  return check.between(spacing, "spacing", 1e-6, 1e9)
end

local function finish(handle, spacing, options)
  local columns, rows = core.field_describe(handle)
  local edited, names = cells.apply(handle, {}, { 0, 0, columns - 1, rows - 1 }, options or {})
  return class.wrap(edited, spacing, names)
end

---Terrain, to be placed in a world. Columns run along x from the origin, and heights rise along the world's `up`.
---@param heights number[]|number[][] Row by row.
---@param columns integer
---@param spacing number Between samples.
---@param options? carom.CellOptions
---@return carom.Heightfield
function heightfield.new(heights, columns, spacing, options)
  if type(heights) == "string" then
    check.wrong(heights, "heights", "a table", "carom.parse_heightfield reads a height map")
  end
  columns, spacing = check.integer(columns, "columns", 2, SIDE_LIMIT), read_spacing(spacing)
  check.options(options, "options", cells.OPTIONS)
  local flat, rows = class.read_heights(heights, columns)
  local most = math.min(SIDE_LIMIT, math.floor(SAMPLE_LIMIT / columns))
  if rows < 2 or rows > most then
    check.fail("heights must have from 2 to %d rows of %d numbers, not %d", most, columns, rows)
  end
  return finish(
    class.made(heights --[[@as table]], columns, core.field_from_list(flat, columns, rows, spacing)),
    spacing,
    options
  )
end

local function read_height(options, name, default)
  local height = options[name] == nil and default or options[name]
  return check.between(height, "options." .. name, -class.HEIGHT_LIMIT, class.HEIGHT_LIMIT)
end

---Checks the arguments, and gives a function that makes the field from a file's bytes.
---@return fun(bytes: string): carom.Heightfield?, string?
local function map_reader(spacing, given)
  spacing = read_spacing(spacing)
  check.options(given, "options", MAP_OPTIONS)
  local options = given or {}
  local low, high = read_height(options, "low", 0), read_height(options, "high", 65535)
  local columns = options.columns == nil and 0
    or check.integer(options.columns, "options.columns", 2, SIDE_LIMIT)
  local big_endian = options.big_endian ~= nil and check.boolean(options.big_endian, "options.big_endian")
  return function(bytes)
    local handle, message = core.field_from_file(bytes, columns, big_endian, spacing, low, high)
    if not handle then
      return nil, message
    end
    return (finish(handle, spacing, options))
  end
end

---Terrain from the bytes of a grey PNG picture, or of a raw file of 16-bit levels.
---@param bytes string
---@param spacing number
---@param options? carom.HeightMapOptions
---@return carom.Heightfield?
---@return string? message
function heightfield.parse(bytes, spacing, options)
  check.string(bytes, "bytes")
  return map_reader(spacing, options)(bytes)
end

---The same from a file, which may be in a `.pak` or `.pk3`.
---@param path string
---@param spacing number
---@param options? carom.HeightMapOptions
---@return carom.Heightfield?
---@return string? message
function heightfield.load(path, spacing, options)
  check.string(path, "path")
  local read = map_reader(spacing, options)
  local bytes, failure = files.open(path)
  local field, message
  if bytes then
    field, message = read(bytes)
  end
  if not field then
    return nil, ("%s: %s"):format(path, message or failure)
  end
  return field
end

return heightfield
