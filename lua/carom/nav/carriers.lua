-- Links through jump pads and teleporters. They act as soon as they are touched, so each link starts at a node
-- outside, and is proved from the point where the walk or the fall from there first meets the trigger.
local flight = require("carom.nav.flight")
local stride = require("carom.nav.stride")

-- In spacings: the detour that is worth making to avoid each. A flight that nothing corrects may go astray, and
-- a teleporter with a name works only when something uses it.
local EFFORT = { steered = 4, coasting = 12, locked = 200 }

-- In shape widths: how far from the top of its arc a player looks for a ledge to steer on to.
local LEDGE_DISTANCES = { 1, 2, 4, 6 }

---The zone that a step off the rim leads into, and where the shape touches it.
local function entrance(scout, from, x, y)
  if stride.walk(scout, from, x, y) then
    return nil
  elseif not scout:zone() then
    if scout:clear(from.x, from.y, from.z, x, y, from.z) then
      scout:sweep(x, y, from.z, x, y, from.z - scout.max_drop)
    end
  end
  return scout:zone(), scout.split(scout.last.position)
end

local function launch(scout, entry, aim)
  local f = { x = entry.x, y = entry.y, z = entry.z, time = 0.0, aim = aim, patient = true, in_zone = true }
  flight.carry(scout, f, entry.carrier)
  if not entry.carrier.destination then
    -- A walker is some way in before the pad acts.
    f.x, f.y, f.z = select(2, scout:sweep(f.x, f.y, f.z, f.x + entry.dx, f.y + entry.dy, f.z, scout.solid))
    f.z = scout:lower(f.x, f.y, f.z, 2 * scout.skin, scout.solid) or f.z - 2 * scout.skin
  end
  return f
end

local function add_link(scout, field, entry, to, kind, effort)
  local carrier = entry.carrier
  local link = field:link(entry.from, to, kind, 0, { entry.waypoint })
  link.entity = carrier
  link.cost = (carrier.destination and scout.spacing + to.toll or link.cost)
    + (effort + (carrier.locked and EFFORT.locked or 0)) * scout.spacing
end

local function link_landing(scout, field, entry, f)
  local kind, fallback = entry.carrier.destination and "teleport" or "pad", nil
  local near = field:around(f.x, f.y, f.z, 2)
  for i = 1, math.min(#near, 12) do
    local to = near[i].node
    if stride.reaches(scout, f, to) then
      fallback = fallback or to
      if not f.chained and not to.brink and flight.arrives(scout, launch(scout, entry, to)) then
        return add_link(scout, field, entry, to, kind, EFFORT.steered)
      end
    end
  end
  if fallback then
    add_link(scout, field, entry, fallback, f.chained and "coast" or kind, EFFORT.coasting)
  end
end

local function ledge_under(field, x, y, highest, lowest)
  for _, node in ipairs(field:column(field:locate(x, y))) do
    if node.z <= highest then
      return node.z > lowest and node.id and not node.in_zone and not node.brink and node or nil
    end
  end
end

---Many pads only throw a player up past a ledge, and leave the rest to it.
local function link_ledges(scout, field, entry, peak, lowest)
  for di = -1, 1 do
    for dj = -1, 1 do
      for _, widths in ipairs((di ~= 0 or dj ~= 0) and LEDGE_DISTANCES or {}) do
        local away = widths * 2 * scout.reach
        local to = ledge_under(field, peak.x + di * away, peak.y + dj * away, peak.z, lowest)
        local f = to and launch(scout, entry, to)
        if f and flight.arrives(scout, f) and not f.chained then
          add_link(scout, field, entry, to, "pad", EFFORT.coasting)
          break
        end
      end
    end
  end
end

local carriers = {}

---@param scout carom.Scout
---@param field carom.Field
---@param rim carom.Rim
function carriers.link(scout, field, rim)
  local from = rim.node
  local tx, ty = field:center(from.i + rim.di, from.j + rim.dj)
  if not scout.stage.has_carriers then
    return
  end
  local zone, x, y, z = entrance(scout, from, tx, ty)
  if not (zone and zone.carrier) then
    return
  end
  local entry = { from = from, carrier = zone.carrier, x = x, y = y, z = z }
  entry.dx, entry.dy = rim.di * scout.reach / 8, rim.dj * scout.reach / 8
  entry.waypoint = { x = tx + entry.dx, y = ty + entry.dy, z = z, kind = "enter", entity = zone.carrier }
  local f = launch(scout, entry, nil)
  local landed = flight.land(scout, f, select(3, scout.split(scout.stage.mins)) - scout.height)
  if landed then
    link_landing(scout, field, entry, f)
  end
  if f.peak and not zone.carrier.destination then
    link_ledges(scout, field, entry, f.peak, (landed and f.z or z) + scout.step_height)
  end
end

return carriers
