-- Walking from each node to the eight columns around it. That also finds the nodes which the grid misses: those
-- in a passage too narrow to hold the middle of a column, and those in the rooms behind it.
local stride = require("carom.nav.stride")

---A way out of a node in which it has no walk link.
---@class carom.Rim
---@field node carom.Node
---@field di integer
---@field dj integer

local abs = math.abs

local DI, DJ = { 1, 0, -1, 0, 1, -1, -1, 1 }, { 0, 1, 0, -1, 1, 1, -1, -1 }

-- In spacings, from the middle of a column, across the way.
local ASIDE = { 1 / 8, -1 / 8, 2 / 8, -2 / 8, 3 / 8, -3 / 8, 4 / 8, -4 / 8 }

-- In spacings: a corner makes a follower stop.
local CORNER_EFFORT = 2

local function by_corner(scout, from, to, x, y)
  local z, bearing = stride.walk(scout, from, x, y)
  local corner = z and { x = x, y = y, z = z, bearing = bearing, kind = "walk" }
  return corner and stride.reaches(scout, corner, to) and { corner } or nil
end

---Whether there is a walk, and its corner if it has to line up with a passage first.
local function prove(scout, from, to)
  if stride.reaches(scout, from, to) then
    return true
  elseif (from.squeezed or to.squeezed) and from.x ~= to.x and from.y ~= to.y then
    local via = by_corner(scout, from, to, from.x, to.y) or by_corner(scout, from, to, to.x, from.y)
    return via ~= nil, via
  end
  return false
end

local function has_storey(column, z, within)
  for _, node in ipairs(column) do
    if abs(node.z - z) < within then
      return true
    end
  end
  return false
end

---A column never gets two nodes for one floor, which also ends the spread.
local function squeeze_in(scout, field, from, di, dj)
  local i, j, climb = from.i + di, from.j + dj, 2 * scout.step_height + 2 * scout.skin
  local cx, cy = field:center(i, j)
  local walled = scout:inside(cx, cy, from.z, scout.solid)
  for _, aside in ipairs(ASIDE) do
    local x, y = cx + dj * aside * scout.spacing, cy + di * aside * scout.spacing
    local z, bearing = scout:lower(x, y, from.z + climb, 2 * climb, scout.solid)
    local is_new = bearing and not has_storey(field:column(i, j), z, math.max(scout.height, scout.spacing))
    if is_new and not scout:inside(x, y, z, scout.solid) and (walled or not field:overhangs(x, y, z)) then
      if prove(scout, from, { x = x, y = y, z = z, squeezed = true }) then
        scout:lower(x, y, from.z + climb, 2 * climb, scout.solid)
        local node = field:place(i, j, x, y, z, bearing)
        node.squeezed = true
        return
      end
    end
  end
end

local function walk_to(scout, field, from, di, dj, linking)
  local i, j = from.i + di, from.j + dj
  if di * dj == 0 and field:index(i, j) and not has_storey(field:column(i, j), from.z, scout.height) then
    squeeze_in(scout, field, from, di, dj)
  end
  local climb = 2 * scout.spacing * math.max(scout.steepest, 1.0) + scout.step_height
  for _, to in ipairs(field:column(i, j)) do
    if abs(to.z - from.z) <= climb and (linking or not to.id) then
      local proved, via = prove(scout, from, to)
      if proved then
        if not to.id then
          field:admit(to)
        end
        return linking and field:link(from, to, "walk", via and CORNER_EFFORT or 0, via)
      end
    end
  end
end

local walks = {}

---A flood fill: admits every node that can be walked to from those admitted so far.
---@param scout carom.Scout
---@param field carom.NavField
---@param linking boolean Whether to make the links too.
---@return carom.Rim[]
function walks.spread(scout, field, linking)
  local nodes, rims, done = field.nodes, {}, 0
  while done < #nodes do
    done = done + 1
    local node = nodes[done]
    for way = 1, node.in_zone and 0 or #DI do
      if not walk_to(scout, field, node, DI[way], DJ[way], linking) and linking then
        rims[#rims + 1] = { node = node, di = DI[way], dj = DJ[way] }
      end
    end
    scout:report("walks", done, #nodes)
  end
  return rims
end

return walks
