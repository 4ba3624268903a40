-- Testing a walk along a straight line, by the sweeps that a walker makes: along the floor, over steps, and down
-- to the floor again.
local sqrt, min, max = math.sqrt, math.min, math.max

-- The most slopes and steps met in one pace.
local MOST_HITS = 6

-- A share of the shape's reach: how far past a riser the tread is looked for. A walker covers that in a tick.
local TOEHOLD = 0.3

-- Shares of the reach: paces short enough to miss no hole that the shape would fall into.
local BOX_PACE, ROUND_PACE = 1.6, 0.6

local stride = {}

---From against a riser to its tread.
local function step_up(scout, x, y, z, bearing, dx, dy)
  local skin, highest = scout.skin, bearing + scout.step_height + scout.skin / 2
  local _, _, _, raised = scout:sweep(x, y, z, x, y, max(highest + skin / 2 - scout.foot, z))
  local share = min(TOEHOLD * scout.reach / sqrt(dx * dx + dy * dy), 1.0)
  local fraction, tx, ty = scout:sweep(x, y, raised, x + dx * share, y + dy * share, raised)
  if fraction < 1 and (scout:zone() or math.abs(tx - x) + math.abs(ty - y) < 2 * skin) then
    return nil
  end
  local rest, tread = scout:lower(tx, ty, raised, raised - z + scout.step_height + 2 * skin, nil, true)
  if tread and tread <= highest then
    return tx, ty, rest, tread
  end
end

---Gives the height at which the shape comes over the target, or nil if it is blocked.
local function pace(scout, x, y, z, bearing, tx, ty)
  local rise = 0.0
  for _ = 1, MOST_HITS do
    local fraction, hx, hy, hz, nx, ny, nz = scout:sweep(x, y, z, tx, ty, z + rise)
    local dx, dy = tx - hx, ty - hy
    if fraction == 1 then
      return hz
    elseif scout:zone() then
      return nil
    elseif nz >= scout.floor_z then
      x, y, z, bearing, rise = hx, hy, hz, bearing + hz - z, -(nx * dx + ny * dy) / nz
    else
      x, y, z, bearing = step_up(scout, hx, hy, hz, bearing + hz - z, dx, dy)
      rise = 0.0
      if not x then
        return nil
      end
    end
  end
end

local function in_paces(scout, from, tx, ty, careful)
  local x, y, z, bearing = from.x, from.y, from.z, from.bearing
  local dx, dy = tx - x, ty - y
  local length, step = sqrt(dx * dx + dy * dy), scout.step_height + 2 * scout.skin
  local paces =
    math.ceil(length / (scout.reach * (careful and TOEHOLD or scout.round and ROUND_PACE or BOX_PACE)))
  local slope_drop = length / max(paces, 1) * scout.steepest + 2 * scout.skin
  local depth = careful and max(step, slope_drop) or step + slope_drop
  for done = 1, paces do
    local px, py = from.x + dx * done / paces, from.y + dy * done / paces
    local level, before = pace(scout, x, y, z, bearing, px, py), bearing
    if not level then
      return nil
    end
    x, y = px, py
    z, bearing = scout:lower(x, y, level, depth + max(level - z, 0.0), nil, level > z)
    if not bearing then
      return nil
    elseif not careful and before - bearing > step then
      -- A long pace cannot tell a slope or a staircase from a ledge.
      return in_paces(scout, from, tx, ty, true)
    end
  end
  return z, bearing
end

---Walks from where the shape stands to above or below a point. After a failure, the scout's latest sweep shows why.
---@param scout carom.Scout
---@param from { x: number, y: number, z: number, bearing: number }
---@return number? z
---@return number? bearing
function stride.walk(scout, from, tx, ty)
  return in_paces(scout, from, tx, ty, false)
end

---Whether a walk ends at a node.
---@param scout carom.Scout
---@param from { x: number, y: number, z: number, bearing: number }
---@param to carom.Node
---@return boolean
function stride.reaches(scout, from, to)
  local z = stride.walk(scout, from, to.x, to.y)
  return z ~= nil and math.abs(z - to.z) <= scout.height / 8
end

return stride
