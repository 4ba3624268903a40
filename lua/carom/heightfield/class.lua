-- What a height field has beyond other shapes: reading it, and making edited copies.
local cells = require("carom.heightfield.cells")
local check = require("carom.check")
local core = require("carom.core")
local shape = require("carom.shape")

---@class carom.Heightfield: carom.Shape
---@field columns integer Of samples.
---@field rows integer
---@field spacing number
---@field _surfaces string[]
---@field _family string The same for a field and all that are edited from it.
local Heightfield = {}

local class = { HEIGHT_LIMIT = 1e9 }

---@param handle userdata
---@param spacing number
---@param names string[]
---@param family? string
---@return carom.Heightfield
function class.wrap(handle, spacing, names, family)
  local columns, rows, hash = core.field_describe(handle)
  local private = { _family = family or hash, _digest = core.digest({ hash, core.digest(names) }) }
  local public = { columns = columns, rows = rows, spacing = spacing }
  for name, method in pairs(Heightfield) do
    public[name] = method
  end
  return shape.wrap(handle, "heightfield", names, private, public) --[[@as carom.Heightfield]]
end

---Heights as one flat list, and how many rows it has.
---@param heights any A flat list, or a list of rows.
---@param columns integer
---@return number[]
---@return integer rows
function class.read_heights(heights, columns)
  if type(check.table(heights, "heights")[1]) ~= "table" then
    if #heights % columns ~= 0 then
      check.fail("heights must be whole rows of %d numbers, not %d in all", columns, #heights)
    end
    return heights, math.floor(#heights / columns)
  end
  local flat = {}
  for row = 1, #heights do
    local list = check.table(heights[row], "heights[" .. row .. "]")
    if #list ~= columns then
      check.fail("heights[%d] must be a row of %d numbers, not %d", row, columns, #list)
    end
    for column = 1, columns do
      flat[(row - 1) * columns + column] = list[column]
    end
  end
  return flat, #heights
end

---Gives back the handle that C has made, or raises the error of the height that it could not use.
---@param heights table As the script gave them.
---@param columns integer
---@param handle userdata?
---@param place integer?
---@return userdata
function class.made(heights, columns, handle, place)
  if handle then
    return handle
  end
  local list, name, index = heights, "heights", place
  if type(heights[1]) == "table" then
    local row = math.floor((place - 1) / columns) + 1
    list, name, index = heights[row], "heights[" .. row .. "]", place - (row - 1) * columns
  end
  return check.wrong(rawget(list, index), name .. "[" .. index .. "]", "a number from -1e9 to 1e9")
end

local function check_self(self)
  if not (shape.is(self) and self.kind == "heightfield") then
    check.not_self(self, "height field")
  end
end

local function check_place(column, row, columns, rows)
  return check.integer(column, "column", 0, columns - 1), check.integer(row, "row", 0, rows - 1)
end

---The height of a sample. Columns and rows count from 0.
---@param column integer
---@param row integer
---@return number
function Heightfield:sample(column, row)
  check_self(self)
  return (core.field_sample(self[1], check_place(column, row, self.columns, self.rows)))
end

---The cell between a sample and the next column and row.
---@param column integer
---@param row integer
---@return string? surface
---@return boolean is_hole
function Heightfield:cell(column, row)
  check_self(self)
  local _, byte = core.field_sample(self[1], check_place(column, row, self.columns - 1, self.rows - 1))
  return self._surfaces[byte % cells.HOLE], byte >= cells.HOLE
end

---A copy with other heights in a rectangle of samples. It shares the tiles that stay the same.
---@param column integer Of the rectangle's first sample.
---@param row integer
---@param columns integer
---@param heights number[]|number[][] Row by row.
---@return carom.Heightfield
function Heightfield:with_heights(column, row, columns, heights)
  check_self(self)
  column, row = check_place(column, row, self.columns, self.rows)
  columns = check.integer(columns, "columns", 1, self.columns - column)
  local flat, rows = class.read_heights(heights, columns)
  if row + rows > self.rows then
    check.fail("heights has %d rows, but the field has only %d from row %d on", rows, self.rows - row, row)
  end
  local handle =
    class.made(heights, columns, core.field_set_heights(self[1], column, row, columns, rows, flat))
  return class.wrap(handle, self.spacing, self._surfaces, self._family)
end

---A copy with other holes or surfaces in a rectangle of cells. What the options leave out stays as it is.
---@param column integer Of the rectangle's first cell.
---@param row integer
---@param columns integer
---@param rows integer
---@param options carom.CellOptions
---@return carom.Heightfield
function Heightfield:with_cells(column, row, columns, rows, options)
  check_self(self)
  column, row = check_place(column, row, self.columns - 1, self.rows - 1)
  columns = check.integer(columns, "columns", 1, self.columns - 1 - column)
  rows = check.integer(rows, "rows", 1, self.rows - 1 - row)
  check.options(check.table(options, "options"), "options", cells.OPTIONS)
  local handle, names = cells.apply(self[1], self._surfaces, { column, row, columns, rows }, options)
  return class.wrap(handle, self.spacing, names, self._family)
end

return class
