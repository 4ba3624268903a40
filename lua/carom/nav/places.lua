-- Finding the floors. The shape is lowered through each column, which gives its spans: the ranges of height in
-- which it is free. Spans that it can pass between are joined into regions by union-find. One region is
-- the outside.
local check = require("carom").check
local inside = require("carom.nav.inside")
local new_field = require("carom.nav.field")

---@class carom.Span
---@field low number
---@field high number
---@field parent? carom.Span A span with none stands for its region.
---@field node? carom.Node
---@field seeded? boolean Of a region, like the next two.
---@field exposed? boolean A ray gets out of it.
---@field hollow? integer Its floors that are inside a closed mesh, less those that are not.

-- More would take minutes and gigabytes, and mostly means that the units are wrong.
local MOST_COLUMNS = 2 ^ 24

local min, max, region_of = math.min, math.max, inside.region_of

local function add_span(survey, spans, x, y, low)
  local fraction, _, _, high = survey.scout:sweep(x, y, low, x, y, survey.top, survey.scout.solid)
  local open = fraction == 1 or low == survey.bottom
  spans[#spans + 1] = { low = low, high = high, parent = open and survey.outside or nil }
  return spans[#spans]
end

local function scan_column(survey, i, j)
  local scout, field, bottom = survey.scout, survey.field, survey.bottom
  local spans, z, x, y = {}, survey.top, field:center(i, j)
  while z > bottom do
    local rest, bearing = scout:lower(x, y, z, z - bottom, scout.solid)
    if not rest then
      if z == survey.top and not scout.last.start_solid then
        return survey.empty
      elseif not scout:inside(x, y, bottom, scout.solid) then
        add_span(survey, spans, x, y, bottom)
      end
      break
    elseif not (scout.last.start_solid and scout:inside(x, y, rest, scout.solid)) then
      local node = bearing and field:place(i, j, x, y, rest, bearing)
      local span = add_span(survey, spans, x, y, rest)
      span.node, survey.floors[#survey.floors + 1] = node, node and span
    end
    -- What was hit is in the shape's way for at least this far, and a sweep that starts inside goes on.
    z = rest - scout.height / 2
  end
  return spans
end

local function passable(scout, ax, ay, bx, by, low, high)
  local middle, stepping = (low + high) / 2, min(low + scout.step_height, high)
  return scout:clear(ax, ay, middle, bx, by, middle, scout.solid)
    or scout:clear(ax, ay, stepping, bx, by, stepping, scout.solid)
end

local function join_columns(survey, i, j, other_i, other_j)
  local ax, ay = survey.field:center(i, j)
  local bx, by = survey.field:center(other_i, other_j)
  for _, a in ipairs(survey.spans[survey.field:index(i, j)]) do
    for _, b in ipairs(survey.spans[survey.field:index(other_i, other_j)]) do
      local low, high = max(a.low, b.low), min(a.high, b.high)
      if low <= high then
        local first, second = region_of(a), region_of(b)
        if first ~= second and passable(survey.scout, ax, ay, bx, by, low, high) then
          if first == survey.outside then
            first, second = second, first
          end
          first.parent = second
        end
      end
    end
  end
end

local function scan(survey, i0, j0, i1, j1)
  for i = i0, i1 do
    for j = j0, j1 do
      survey.spans[#survey.spans + 1] = scan_column(survey, i, j)
      if i > i0 then
        join_columns(survey, i, j, i - 1, j)
      end
      if j > j0 then
        join_columns(survey, i, j, i, j - 1)
      end
    end
    survey.scout:report("floors", i - i0 + 1, i1 - i0 + 1)
  end
end

local places = {}

---The nodes at the middles of columns, of which those inside the level are admitted.
---@param scout carom.Scout
---@return carom.NavField
function places.survey(scout)
  local field = new_field(scout)
  if not scout.stage.mins then
    return field
  end
  local ax, ay, az = scout.split(scout.stage.mins)
  local bx, by, bz = scout.split(scout.stage.maxs)
  local margin = scout.reach + scout.spacing
  local i0, j0 = field:locate(ax - margin, ay - margin)
  local i1, j1 = field:locate(bx + margin, by + margin)
  local columns = (i1 - i0 + 1.0) * (j1 - j0 + 1.0)
  if columns > MOST_COLUMNS then
    check.fail(
      "options.spacing, %g, is too small for this world: it makes %.3g columns, and the most is %.0f",
      scout.spacing,
      columns,
      MOST_COLUMNS
    )
  end
  local top, bottom = bz - scout.foot + scout.height, az - scout.foot - 2 * scout.height
  local outside = { low = bottom, high = top }
  local survey = { scout = scout, field = field, top = top, bottom = bottom, spans = {}, floors = {} }
  survey.outside, survey.empty = outside, { outside }
  field:cover(i0, j0, i1, j1)
  scan(survey, i0, j0, i1, j1)
  for _, node in ipairs(inside.choose(survey)) do
    field:admit(node)
  end
  return field
end

return places
