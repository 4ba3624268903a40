-- Links up lifts. The stage has each at the bottom, so its deck has nodes.
local stride = require("carom.nav.stride")

-- In spacings: the detours that are worth making to avoid the wait, and a lift that something else must call.
local WAIT, CALL = 6, 2000

---Whether the shape at a place sets the lift off.
local function is_sensed(scout, lift, place)
  local reach = scout.reach + scout.skin
  for _, sensor in ipairs(lift.sensors) do
    local mins, maxs = sensor:bounds()
    local ax, ay, az = scout.split(mins)
    local bx, by, bz = scout.split(maxs)
    local foot = place.z + scout.foot
    if
      math.max(ax - place.x, place.x - bx, ay - place.y, place.y - by) < reach
      and math.max(az - foot - scout.height, foot - bz) < 0
    then
      return true
    end
  end
  return false
end

---Whoever sets a lift off goes up with it, and so cannot walk on to anywhere that the lift leaves behind.
local function mark_deck(scout, lift, node)
  node.lift = lift.source
  if is_sensed(scout, lift, node) then
    local kept = {}
    for _, link in ipairs(node.links) do
      kept[#kept + 1] = link.to.ground == lift and is_sensed(scout, lift, link.to) and link or nil
    end
    node.links = kept
  end
end

---Where a rider stands, and within how many columns of that the ways off the deck are.
local function middle_of(scout, lift)
  local mins, maxs = lift:bounds()
  local width, depth = scout.split(maxs - mins)
  local x, y = scout.split((mins + maxs) / 2)
  local above = select(3, scout.split(maxs)) - scout.foot + scout.step_height
  local z, bearing = scout:lower(x, y, above, scout.height + scout.step_height)
  bearing = scout.last.entity == lift and bearing or nil
  local rings = math.ceil((math.max(width, depth) / 2 + scout.reach) / scout.spacing) + 1
  return { x = x, y = y, z = z or above, bearing = bearing, kind = "walk", entity = lift.source }, rings
end

local function link_top(scout, field, lift, start, middle, rings)
  local source, x, y = lift.source, middle.x, middle.y
  local _, _, travel = scout.split(source.ends[2] - source.ends[1])
  local top =
    { x = x, y = y, z = middle.z + travel, bearing = middle.bearing + travel, kind = "lift", entity = source }
  local gate = not is_sensed(scout, lift, middle) and { source = source, openers = {}, links = {} } or nil
  if not scout:clear(x, y, middle.z, x, y, top.z - 2 * scout.skin) then
    return
  end
  lift.position = source.ends[2]
  for _, near in ipairs(field:around(x, y, top.z, rings)) do
    if math.abs(near.node.z - top.z) < scout.height and stride.reaches(scout, top, near.node) then
      local link = field:link(start, near.node, "walk", gate and CALL or WAIT, { middle, top })
      link.gate = link.gate or gate
    end
  end
  lift.position = source.ends[1]
end

local function link_lift(scout, field, lift)
  local middle, rings = middle_of(scout, lift)
  local start
  for _, near in ipairs(field:around(middle.x, middle.y, middle.z, rings)) do
    if near.node.ground == lift then
      mark_deck(scout, lift, near.node)
    end
    start = start or middle.bearing and stride.reaches(scout, near.node, middle) and near.node
  end
  if start then
    link_top(scout, field, lift, start, middle, rings)
  end
end

local lifts = {}

---@param scout carom.Scout
---@param field carom.NavField
function lifts.link(scout, field)
  for _, lift in ipairs(scout.stage.lifts) do
    link_lift(scout, field, lift)
  end
end

return lifts
