-- Writes the text of .map files for specs.
local map_text = {}

-- A side is three points, then one of these with the texture's name and the flags.
map_text.DIALECTS = {
  standard = "%s 0 0 0 1 1%s",
  valve = "%s [ 1 0 0 0 ] [ 0 -1 -4.371139006309477e-08 0 ] 0 1 1%s",
  brush_def = "( ( 0.0078125 0 0 ) ( 0 0.0078125 0 ) ) %s%s",
}

local function points(low, high)
  local x, y, z, X, Y, Z = low[1], low[2], low[3], high[1], high[2], high[3]
  return {
    { x, y, z, x, Y, z, x, y, Z },
    { x, y, z, x, y, Z, X, y, z },
    { x, y, z, X, y, z, x, Y, z },
    { X, Y, Z, X, Y, z, X, y, Z },
    { X, Y, Z, x, Y, Z, X, Y, z },
    { X, Y, Z, X, y, Z, x, Y, Z },
  }
end

-- The lines of a box's sides: -x, -y, -z, +x, +y, +z. `paint` has `texture`, `flags` and `dialect` for all,
-- and may have `top` and `top_flags` for the last.
function map_text.sides(low, high, paint)
  local sides, form = {}, map_text.DIALECTS[paint.dialect or "standard"]
  for i, numbers in ipairs(points(low, high)) do
    local texture = i == 6 and paint.top or paint.texture or "wall"
    local flags = i == 6 and paint.top_flags or paint.flags
    local corners = ("( # # # ) "):rep(3):gsub("#", function()
      return ("%.17g"):format(table.remove(numbers, 1))
    end)
    sides[i] = corners .. form:format(texture, flags and " " .. flags or "")
  end
  return sides
end

function map_text.brush(sides)
  return "{\n" .. table.concat(sides, "\n") .. "\n}\n"
end

-- `paint` may also be just a texture's name.
function map_text.box(low, high, paint)
  paint = type(paint) == "table" and paint or { texture = paint }
  local brush = map_text.brush(map_text.sides(low, high, paint))
  return paint.dialect == "brush_def" and "{\nbrushDef\n" .. brush .. "}\n" or brush
end

-- A cube from zero to 64.
function map_text.cube(paint)
  return map_text.box({ 0, 0, 0 }, { 64, 64, 64 }, paint)
end

-- `point(column, row)` counts from zero and gives x, y and z.
function map_text.patch(texture, width, height, point)
  local lines = { "{", "patchDef2", "{", texture, ("( %d %d 0 0 0 )"):format(width, height), "(" }
  for column = 0, width - 1 do
    local row_text = {}
    for row = 0, height - 1 do
      row_text[row + 1] = ("( %g %g %g 0 0 )"):format(point(column, row))
    end
    lines[#lines + 1] = "( " .. table.concat(row_text, " ") .. " )"
  end
  return table.concat(lines, "\n") .. "\n)\n}\n}\n"
end

-- The rest is brushes, patches and tables of further keys.
function map_text.entity(classname, ...)
  local parts = { ('{\n"classname" "%s"\n'):format(classname) }
  for _, part in ipairs({ ... }) do
    if type(part) == "table" then
      local lines = {}
      for key, value in pairs(part) do
        lines[#lines + 1] = ('"%s" "%s"\n'):format(key, value)
      end
      table.sort(lines)
      part = table.concat(lines)
    end
    parts[#parts + 1] = part
  end
  return table.concat(parts) .. "}\n"
end

function map_text.world(...)
  return map_text.entity("worldspawn", ...)
end

return map_text
