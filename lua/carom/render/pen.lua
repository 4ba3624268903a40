-- Drawing lines and dots of the world over a painted canvas, tested against its depth buffer.

---@class carom.Stroke
---@field colour carom.Colour
---@field width number In pixels.
---@field hidden number Its opacity behind geometry, in a view from above. From within, that would be clutter.

---@class carom.Pen
---@field canvas carom.Canvas
---@field view carom.Camera
---@field near number Nothing nearer is drawn.
---@field marks table<integer, number> The opacity of each sample under the stroke. Overlaps do not add up.
---@field marked integer[] The keys of `marks`.
local Pen = {}
Pen.__index = Pen

-- In metres: lines are cut off this far in front of the eye.
local NEAR = 0.05

-- In a stroke's widths: how far behind a surface it still shows, so that one that lies on a floor is whole.
local DEPTH_SLACK = 2

local floor, max, min = math.floor, math.max, math.min

---@param canvas carom.Canvas
---@param view carom.Camera
---@param meter number
---@return carom.Pen
local function new(canvas, view, meter)
  return setmetatable({ canvas = canvas, view = view, near = NEAR * meter, marks = {}, marked = {} }, Pen)
end

---Marks a disc as wide as the stroke.
local function stamp(self, stroke, x, y, depth)
  local canvas, marks, marked = self.canvas, self.marks, self.marked
  local radius = max(stroke.width * canvas.supersampling / 2, 0.71)
  local hidden = self.view.orthographic and stroke.hidden or 0
  depth = depth - DEPTH_SLACK * 2 * radius * self.view:footprint(depth)
  for row = max(floor(y - radius), 0), min(floor(y + radius), canvas.height - 1) do
    for column = max(floor(x - radius), 0), min(floor(x + radius), canvas.width - 1) do
      local across, down, at = column + 0.5 - x, row + 0.5 - y, row * canvas.width + column + 1
      if across * across + down * down <= radius * radius then
        marked[#marked + 1] = not marks[at] and at or nil
        marks[at] = max(marks[at] or 0, depth <= canvas.depths[at] and 1 or hidden)
      end
    end
  end
end

---One step of Liang-Barsky clipping. `a` and `b` are the signed distances of a line's ends from a boundary. It
---narrows the part of the line from `first` to `last` to where that distance is not negative.
local function clip(first, last, a, b)
  if a < 0 and b < 0 then
    return 1, 0
  end
  return a < 0 and max(first, a / (a - b)) or first, b < 0 and min(last, a / (a - b)) or last
end

---Clips a line to the near plane and the picture, and stamps it at every sample along its longer axis (a DDA).
local function line(self, stroke, from, to)
  local view = self.view
  local first, last = clip(0, 1, view:depth(from) - self.near, view:depth(to) - self.near)
  if first > last then
    return
  end
  local ax, ay, a_depth = view:project(from + (to - from) * first)
  local bx, by, b_depth = view:project(from + (to - from) * last)
  first, last = clip(0, 1, ax, bx)
  first, last = clip(first, last, ay, by)
  first, last = clip(first, last, view.width - ax, view.width - bx)
  first, last = clip(first, last, view.height - ay, view.height - by)
  local steps = max(math.ceil(max(math.abs(bx - ax), math.abs(by - ay)) * (last - first)), 1)
  for step = 0, first <= last and steps or -1 do
    local t = first + (last - first) * step / steps
    -- In perspective it is the inverse of depth that runs evenly across the picture.
    local depth = view.orthographic and a_depth + (b_depth - a_depth) * t
      or 1 / ((1 - t) / a_depth + t / b_depth)
    stamp(self, stroke, ax + (bx - ax) * t, ay + (by - ay) * t, depth)
  end
end

---Draws a line between each two points. A line of no length is a dot.
---@param stroke carom.Stroke
---@param ends carom.Vec3[]
function Pen:draw(stroke, ends)
  self.marks, self.marked = {}, {}
  for i = 1, #ends, 2 do
    line(self, stroke, ends[i], ends[i + 1])
  end
  for _, at in ipairs(self.marked) do
    self.canvas:blend(at, stroke.colour, self.marks[at])
  end
end

return { new = new }
