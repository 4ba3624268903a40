-- Links through jump pads and teleporters. They act as soon as they are touched, so each link starts at a node
-- outside, and is proved from the point where the walk or the fall from there first meets the trigger.
local flight = require("carom.nav.flight")
local stride = require("carom.nav.stride")

-- In spacings: the detour that is worth making to avoid each. Nothing corrects a flight from one pad to the
-- next, and a teleporter with a name works only when something uses it.
local EFFORT = { landing = 4, ledge = 12, chained = 12, locked = 200 }

-- How many of the nodes nearest to where a flight lands by itself are steered for.
local LANDINGS = 8

-- In shape widths: how far from the top of its arc a player looks for a ledge to steer on to.
local LEDGE_DISTANCES = { 1, 2, 4, 6 }

---The zone that a step off the rim leads into, and where the shape touches it.
local function entrance(scout, from, x, y)
  if stride.walk(scout, from, x, y) then
    return nil
  elseif not scout:zone() then
    if scout:clear(from.x, from.y, from.z, x, y, from.z) then
      scout:sweep(
        x,
        y,
        from.z,
        x,
        y,
        from.z - math.min(scout.max_drop, scout.stage.mins:distance(scout.stage.maxs))
      )
    end
  end
  return scout:zone(), scout.split(scout.last.position)
end

local function launch(scout, entry, aim)
  local f = { x = entry.x, y = entry.y, z = entry.z, time = 0.0, aim = aim, patient = true, in_zone = true }
  f.chain, f.chain_length = {}, entry.chain_length
  flight.carry(scout, f, entry.carrier)
  if not entry.carrier.destination then
    -- A walker is some way in before the pad acts.
    f.x, f.y, f.z = select(2, scout:sweep(f.x, f.y, f.z, f.x + entry.dx, f.y + entry.dy, f.z, scout.solid))
    f.z = scout:lower(f.x, f.y, f.z, 2 * scout.skin, scout.solid) or f.z - 2 * scout.skin
  end
  return f
end

local function add_link(scout, field, entry, f, to, effort)
  local via, teleports = { entry.waypoint }, entry.carrier.destination ~= nil
  for at, waypoint in ipairs(f.chain) do
    via[at + 1], teleports = waypoint, teleports or waypoint.entity.destination ~= nil
  end
  local link = field:link(entry.from, to, f.carrier.destination and "teleport" or "pad", 0, via)
  effort = effort + #f.chain * EFFORT.chained + (entry.carrier.locked and EFFORT.locked or 0)
  link.entity, link.cost = f.carrier, (teleports and to.toll or link.cost) + effort * scout.spacing
end

local function try_flight(scout, field, entry, to, effort)
  local f = launch(scout, entry, to)
  if flight.arrives(scout, f) and #f.chain == entry.chain_length then
    add_link(scout, field, entry, f, to, effort)
    return true
  end
  return false
end

local function link_landing(scout, field, entry, f)
  local near = field:around(f.x, f.y, f.z, 2)
  for i = 1, math.min(#near, LANDINGS) do
    local to = near[i].node
    if try_flight(scout, field, entry, to, EFFORT.landing) and not to.brink then
      return
    end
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
        if to and try_flight(scout, field, entry, to, EFFORT.ledge) then
          break
        end
      end
    end
  end
end

local carriers = {}

---@param scout carom.Scout
---@param field carom.NavField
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
  entry.chain_length = #f.chain
  if landed then
    link_landing(scout, field, entry, f)
  end
  if f.peak and not f.carrier.destination then
    link_ledges(scout, field, entry, f.peak, (landed and f.z or z) + scout.step_height)
  end
end

return carriers
