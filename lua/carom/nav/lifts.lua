-- Links up lifts. The stage has each at the bottom, so its deck has nodes, and the way down is a drop.
local stride = require("carom.nav.stride")

-- In spacings: the detours that are worth making to avoid the wait, a lift that something must call, and
-- walking over a deck, which may well carry the walker up.
local WAIT, CALL, CROSSING = 6, 100, 200

local function rings_of(scout, lift)
  local mins, maxs = lift:bounds()
  local width, depth = scout.split(maxs - mins)
  local x, y = scout.split((mins + maxs) / 2)
  return math.ceil((math.max(width, depth) / 2 + scout.reach) / scout.spacing) + 1,
    x,
    y,
    select(3, scout.split(maxs))
end

local function mark_deck(scout, node, source)
  node.lift = source
  for _, link in ipairs(node.links) do
    link.cost = link.cost + (link.to.ground == node.ground and 0 or CROSSING * scout.spacing)
  end
end

---A rider stands in the middle, where the lift senses it.
local function link_lift(scout, field, lift)
  local source = lift.source
  local rings, x, y, deck = rings_of(scout, lift)
  local z, bearing =
    scout:lower(x, y, deck - scout.foot + scout.step_height, scout.height + scout.step_height)
  local _, _, travel = scout.split(source.ends[2] - source.ends[1])
  if not bearing or not scout:clear(x, y, z, x, y, z + travel) then
    return
  end
  local middle, start = { x = x, y = y, z = z, bearing = bearing }, nil
  for _, near in ipairs(field:around(x, y, z, rings)) do
    if near.node.ground == lift then
      mark_deck(scout, near.node, source)
    end
    start = start or stride.reaches(scout, near.node, middle) and near.node
  end
  local top = { x = x, y = y, z = z + travel, bearing = bearing + travel, kind = "lift", entity = source }
  local via = { { x = x, y = y, z = z, kind = "walk", entity = source }, top }
  lift.position = source.ends[2]
  for _, near in ipairs(start and field:around(x, y, top.z, rings) or {}) do
    if math.abs(near.node.z - top.z) < scout.height and stride.reaches(scout, top, near.node) then
      field:link(start, near.node, "walk", WAIT + ((source.keys or {}).targetname and CALL or 0), via)
    end
  end
  lift.position = source.ends[1]
end

local lifts = {}

---@param scout carom.Scout
---@param field carom.Field
function lifts.link(scout, field)
  for _, lift in ipairs(scout.stage.lifts) do
    link_lift(scout, field, lift)
  end
end

return lifts
