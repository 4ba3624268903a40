-- Height fields in snapshots. One that was edited from a field that the other world must have anyway, its base, is
-- stored as the rectangles in which the two differ. docs/terrain.md describes the numbers.
local cells = require("carom.heightfield.cells")
local check = require("carom.check")
local class = require("carom.heightfield.class")
local core = require("carom.core")
local heightfield = require("carom.heightfield")
local shape = require("carom.shape")

local heightfields = {}

-- A patch starts with two rectangles, of samples and of cells: the first column and row, and how many of each.
local PATCH_HEAD = 8

-- `value` is 1 for heights and 2 for the bytes of cells.
local function append_region(numbers, field, value, column, row, columns, rows)
  local at = #numbers
  for index = 0, columns * rows - 1 do
    numbers[at + index + 1] =
      select(value, core.field_sample(field[1], column + index % columns, row + math.floor(index / columns)))
  end
end

---The numbers of a field.
---@param field carom.Heightfield
---@param base carom.Heightfield? Of the same family.
---@param base_key string?
---@return number[]
function heightfields.numbers(field, base, base_key)
  local numbers = {}
  shape.append_names(numbers, { base_key })
  shape.append_names(numbers, field._surfaces)
  if not base then
    local at = #numbers
    numbers[at + 1], numbers[at + 2], numbers[at + 3] = field.columns, field.rows, field.spacing
    append_region(numbers, field, 1, 0, 0, field.columns, field.rows)
  end
  local heads = base and core.field_compare(field[1], base[1])
    or { 0, 0, 0, 0, 0, 0, field.columns - 1, field.rows - 1 }
  for at = 0, #heads - 1, PATCH_HEAD do
    for index = 1, PATCH_HEAD do
      numbers[#numbers + 1] = heads[at + index]
    end
    append_region(numbers, field, 1, heads[at + 1], heads[at + 2], heads[at + 3], heads[at + 4])
    append_region(numbers, field, 2, heads[at + 5], heads[at + 6], heads[at + 7], heads[at + 8])
  end
  return numbers
end

local function slice(numbers, at, count)
  local part = {}
  for index = 1, check.integer(count, "count", 0, #numbers - at) do
    part[index] = numbers[at + index]
  end
  return part, at + count
end

local function apply_patch(handle, numbers, at)
  local head, heights, bytes
  head, at = slice(numbers, at, PATCH_HEAD)
  heights, at = slice(numbers, at, head[3] * head[4])
  bytes, at = slice(numbers, at, head[7] * head[8])
  for index = 1, #bytes do
    bytes[index] = string.char(bytes[index])
  end
  handle = assert(core.field_set_heights(handle, head[1], head[2], head[3], head[4], heights))
  return core.field_set_cells(handle, head[5], head[6], head[7], head[8], 0, table.concat(bytes)), at
end

---Makes a field again. Damaged numbers raise an error, or give a field with another key.
---@param numbers number[]
---@param find fun(key: string): carom.Shape Gives the base.
---@return carom.Heightfield
function heightfields.rebuild(numbers, find)
  local keys, at = shape.read_names(numbers, 0, 1)
  local names, base
  names, at = shape.read_names(numbers, at, cells.NAME_LIMIT)
  if keys[1] then
    base = find(keys[1]) --[[@as carom.Heightfield]]
  else
    local columns, rows, spacing = numbers[at + 1], numbers[at + 2], numbers[at + 3]
    local heights
    heights, at = slice(numbers, at + 3, columns * rows)
    base = heightfield.new(heights, columns, spacing)
  end
  -- No tile has more than one patch.
  local handle, patches = base[1], math.ceil(base.columns / 64) * math.ceil(base.rows / 64)
  while at < #numbers and patches > 0 do
    patches, handle, at = patches - 1, apply_patch(handle, numbers, at)
  end
  return class.wrap(handle, base.spacing, names, base._family)
end

shape.rebuild.heightfield = heightfields.rebuild

return heightfields
