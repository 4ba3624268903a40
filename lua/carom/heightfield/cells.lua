-- The holes and surfaces of a height field. C keeps a byte for each cell: a surface number, plus HOLE for a hole.
local check = require("carom.check")
local core = require("carom.core")
local next = require("carom.traverse").next

---@class carom.CellOptions
---@field holes? boolean|table<integer, boolean>|string For all cells, for each, or a byte for each that is not zero.
---@field surfaces? string|false|(string|false)[] One name for all cells, or one for each; `false` for none.
---@field surface_map? string A byte for each cell, which counts into `surfaces` from 1; zero for none.

local HOLE, NAME_LIMIT = 128, 127

local cells =
  { HOLE = HOLE, NAME_LIMIT = NAME_LIMIT, OPTIONS = { holes = true, surfaces = true, surface_map = true } }

local HOLE_BYTES = "\0" .. string.char(HOLE):rep(255)

local function check_bytes(bytes, name, count)
  if #check.string(bytes, name) ~= count then
    check.fail("%s must have a byte for each of the %d cells, not %d", name, count, #bytes)
  end
  return bytes
end

local function read_holes(holes, count)
  if type(holes) == "boolean" then
    return holes and HOLE or 0
  elseif type(holes) == "string" then
    return core.field_translate(check_bytes(holes, "options.holes", count), HOLE_BYTES)
  end
  local places, parts, done = {}, {}, 0
  for place, is_hole in next, check.table(holes, "options.holes") do
    place = check.integer(place, "each key of options.holes", 1, count)
    if is_hole ~= false then
      places[#places + 1] = (is_hole == true or check.boolean(is_hole, "options.holes[" .. place .. "]"))
        and place
    end
  end
  table.sort(places)
  for index, place in ipairs(places) do
    parts[index], done = ("\0"):rep(place - done - 1), place
  end
  parts[#parts + 1] = ("\0"):rep(count - done)
  return table.concat(parts, string.char(HOLE))
end

---A copy of the names, and a function that gives the byte of a name, adding it if it is new.
local function namer(former)
  local names, bytes = {}, { [false] = "\0", [""] = "\0" }
  for number, name in ipairs(former) do
    names[number], bytes[name] = name, string.char(number)
  end
  return names,
    function(name, index)
      if not bytes[name] then
        names[#names + 1] = check.string(name, "options.surfaces[" .. index .. "]")
        if #names > NAME_LIMIT then
          check.fail("options.surfaces would give the height field more than %d names", NAME_LIMIT)
        end
        bytes[name] = string.char(#names)
      end
      return bytes[name]
    end
end

local function read_surfaces(surfaces, map, count, byte_of)
  if map == nil and (surfaces == false or type(surfaces) == "string") then
    return byte_of(surfaces, 1):byte()
  elseif #check.table(surfaces, "options.surfaces") ~= count and map == nil then
    check.fail("options.surfaces must have a name for each of the %d cells, not %d", count, #surfaces)
  end
  local bytes = {}
  for index = 1, #surfaces do
    bytes[index] = byte_of(surfaces[index], index)
  end
  if map == nil then
    return table.concat(bytes)
  end
  local numbers, place =
    core.field_translate(check_bytes(map, "options.surface_map", count), "\0" .. table.concat(bytes))
  return numbers
    or check.fail(
      "byte %d of options.surface_map is %d, but options.surfaces has only %d names",
      place,
      map:byte(place),
      #surfaces
    )
end

---Makes a copy of a field with the options applied to a rectangle of its cells.
---@param handle userdata
---@param names string[] The field's surfaces.
---@param region integer[] The first column and row, and how many of each.
---@param options carom.CellOptions
---@return userdata handle
---@return string[] names
function cells.apply(handle, names, region, options)
  local column, row, columns, rows = region[1], region[2], region[3], region[4]
  if options.surfaces ~= nil or options.surface_map ~= nil then
    local byte_of
    names, byte_of = namer(names)
    local bytes = read_surfaces(options.surfaces, options.surface_map, columns * rows, byte_of)
    handle = core.field_set_cells(handle, column, row, columns, rows, HOLE, bytes)
  end
  if options.holes ~= nil then
    local bytes = read_holes(options.holes, columns * rows)
    handle = core.field_set_cells(handle, column, row, columns, rows, HOLE - 1, bytes)
  end
  return handle, names
end

return cells
