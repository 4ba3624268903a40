-- Links from a rim, where walking ends: drops, jumps, swimming up and climbing.
local flight = require("carom.nav.flight")
local steering = require("carom.behaviours.steering")
local stride = require("carom.nav.stride")

local sqrt, min, max = math.sqrt, math.min, math.max

-- In spacings: the detour that is worth making to avoid each.
local EFFORT = { drop = 2, hop = 4, leap = 10, swim = 4, climb = 2 }

-- Shares of a jump's height and of the speed that links rely on. The rest is the follower's margin.
local HEIGHT_SHARE, SPEED_SHARE = 0.97, 0.95

-- In shape widths: how far across a drop or a hop may go.
local SHORT = 2

local function usable(node)
  return node.id and not node.in_zone
end

---Up to a height, across, and down on to the node.
local function over(scout, from, to, level)
  if level > from.z and not scout:clear(from.x, from.y, from.z, from.x, from.y, level) then
    return false
  end
  return scout:clear(from.x, from.y, level, to.x, to.y, level)
    and scout:clear(to.x, to.y, level, to.x, to.y, to.z + scout.skin)
end

local function try_drop(scout, field, from, to)
  -- A kerb at the edge is stepped over.
  if
    (from.z - to.z <= scout.max_drop or to.wet)
    and (over(scout, from, to, from.z) or over(scout, from, to, from.z + scout.step_height))
  then
    return field:link(from, to, "drop", EFFORT.drop)
  end
end

local function on_ladder(scout, x, y, z, dx, dy)
  return scout:inside(x + dx, y + dy, z, "ladder")
end

local function try_climb(scout, field, from, to, level)
  local fraction, x, y = scout:sweep(from.x, from.y, from.z, to.x, to.y, from.z)
  local dx, dy = (to.x - from.x) / 100, (to.y - from.y) / 100
  if fraction == 1 then
    return nil
  end
  for z = from.z, level - scout.step_height, scout.height / 2 do
    if not on_ladder(scout, x, y, z, dx, dy) then
      return nil
    end
  end
  return over(scout, { x = x, y = y, z = from.z }, to, level) and field:link(from, to, "climb", EFFORT.climb)
end

---A swimmer that pushes against a bank vaults on to it, if it is no higher than its head.
local function can_vault(scout, afloat, to, level)
  local fraction, x, y = scout:sweep(afloat.x, afloat.y, afloat.z, to.x, to.y, afloat.z)
  local dx, dy = to.x - afloat.x, to.y - afloat.y
  local share = scout.reach / sqrt(dx * dx + dy * dy)
  return fraction < 1
    and level - afloat.z <= scout.height
    and over(scout, { x = x, y = y, z = afloat.z }, to, level)
    and select(
        2,
        scout:lower(x + dx * share, y + dy * share, level + scout.step_height, 2 * scout.step_height)
      )
      ~= nil
end

local function try_swim(scout, field, from, to, level)
  local afloat, stroke = { x = from.x, y = from.y, z = from.z, kind = "swim" }, scout.height / 8
  while afloat.z < level and scout:swims(from.x, from.y, afloat.z + stroke) do
    afloat.z = afloat.z + stroke
  end
  if
    over(scout, from, to, max(afloat.z, level)) and (afloat.z >= level or can_vault(scout, afloat, to, level))
  then
    return field:link(from, to, "swim", EFFORT.swim, { afloat })
  end
end

local function try_rise(scout, field, from, to, apex)
  local level = to.z + scout.skin
  if from.wet then
    return try_swim(scout, field, from, to, level)
  elseif level - from.z <= apex and to.z - from.z > scout.step_height / 2 then
    local f =
      { x = from.x, y = from.y, z = from.z, vx = 0.0, vy = 0.0, vz = scout.jump_speed, time = 0.0, aim = to }
    if over(scout, from, to, level) and flight.arrives(scout, f) then
      return field:link(from, to, "jump", EFFORT.hop)
    end
  end
  return level - from.z > scout.step_height and try_climb(scout, field, from, to, level)
end

local function link_near(scout, field, rim, apex)
  local from, dropped, risen = rim.node, false, false
  for k = 1, max(math.floor(SHORT * 2 * scout.reach / scout.spacing + 0.5), 1) do
    for _, to in ipairs(field:column(from.i + k * rim.di, from.j + k * rim.dj)) do
      if usable(to) and to.z < from.z - scout.step_height / 2 then
        dropped = dropped or try_drop(scout, field, from, to) ~= nil and not to.brink
      elseif usable(to) then
        risen = risen or try_rise(scout, field, from, to, apex) and not to.brink or false
      end
    end
  end
end

---A running jump starts behind its node, and leaves the ground on it.
local function try_leap(scout, field, from, to)
  local dx, dy = to.x - from.x, to.y - from.y
  local length, time =
    sqrt(dx * dx + dy * dy), steering.air_time(to.z - from.z, scout.jump_speed, scout.gravity)
  local speed = min(length / time, SPEED_SHARE * scout.speed)
  if length - speed * time > scout.reach then
    return nil
  end
  dx, dy = dx / length, dy / length
  local back_x, back_y = from.x - dx * scout.run_up, from.y - dy * scout.run_up
  local back_z = stride.walk(scout, from, back_x, back_y)
  speed = back_z and speed or 0.0
  local f = { x = from.x, y = from.y, z = from.z, vx = dx * speed, vy = dy * speed, vz = scout.jump_speed }
  f.time, f.aim, f.strict = 0.0, to, true
  if flight.arrives(scout, f) then
    local via = back_z
      and {
        { x = back_x, y = back_y, z = back_z, kind = "walk" },
        { x = from.x, y = from.y, z = from.z, kind = "run" },
      }
    return field:link(from, to, "jump", EFFORT.leap, via)
  end
end

---Leaps to the nearest firm floor of each level, as long as the levels get higher.
local function link_far(scout, field, rim, apex)
  local from, di, dj = rim.node, rim.di, rim.dj
  local lowest = from.z - min(scout.max_drop, 8 * scout.height)
  local range = scout.speed * steering.air_time(lowest - from.z, scout.jump_speed, scout.gravity)
  local columns = math.floor(range / (scout.spacing * sqrt(di * di + dj * dj)))
  local _, _, _, high = scout:sweep(from.x, from.y, from.z, from.x, from.y, from.z + apex)
  local x, y = field:center(from.i + columns * di, from.j + columns * dj)
  local free = scout:sweep(from.x, from.y, high, x, y, high)
  for _, link in ipairs(from.links) do
    if link.kind == "drop" and link.to.i == from.i + di and link.to.j == from.j + dj then
      lowest = max(lowest, link.to.z + scout.step_height)
    end
  end
  for k = 2, math.floor(columns * free + 0.5) do
    for _, to in ipairs(field:column(from.i + k * di, from.j + k * dj)) do
      if usable(to) and to.z >= lowest and to.z <= from.z + apex and try_leap(scout, field, from, to) then
        lowest = to.brink and lowest or to.z + scout.step_height
        break
      end
    end
    if lowest > from.z then
      return
    end
  end
end

local ledges = {}

---@param scout carom.Scout
---@param field carom.NavField
---@param rim carom.Rim
function ledges.link(scout, field, rim)
  if scout.gravity <= 0 then
    return
  end
  local apex = HEIGHT_SHARE * scout.jump_speed * scout.jump_speed / (2 * scout.gravity)
  link_near(scout, field, rim, apex)
  if apex > 0 and not rim.node.wet then
    link_far(scout, field, rim, apex)
  end
end

local function link_hatch(scout, field, from, lid)
  for _, to in ipairs(field:column(lid.i, lid.j)) do
    if usable(to) and to.z < lid.z - scout.height then
      return try_drop(scout, field, from, to)
    end
  end
end

---Links the drops through trapdoors, from the floor beside them.
---@param scout carom.Scout
---@param field carom.NavField
function ledges.link_hatches(scout, field)
  for _, hatch in ipairs(scout.stage.hatches) do
    hatch.contents = 0
  end
  for _, from in ipairs(scout.stage.hatches[1] and field.nodes or {}) do
    for at = 1, from.ground.is_hatch and 0 or #from.links do
      if from.links[at].kind == "walk" and from.links[at].to.ground.is_hatch then
        link_hatch(scout, field, from, from.links[at].to)
      end
    end
  end
  for _, hatch in ipairs(scout.stage.hatches) do
    hatch.contents = hatch.source.contents
  end
end

return ledges
