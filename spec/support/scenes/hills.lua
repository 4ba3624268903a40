-- Rolling terrain, made without trigonometry so that it is the same everywhere.
local carom = require("carom")

local hills = {}

function hills.heights(columns, rows, rise)
  local sin, heights = carom.math.sin, {}
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      local long, short = sin(column * 0.11 + 1) * sin(row * 0.09), sin(column * 0.53 + row * 0.37)
      heights[row * columns + column + 1] = rise * (long + 0.08 * short)
    end
  end
  return heights
end

-- A point across the field and at a height, in a world with that up axis.
function hills.point(up, x, along, height)
  return up == "z" and carom.vec3(x, along, height) or carom.vec3(x, height, along)
end

return hills
