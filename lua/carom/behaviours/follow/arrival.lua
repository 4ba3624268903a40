-- How fast a follower may pass its waypoint, and when it has.
local carom = require("carom")
local lifts = require("carom.behaviours.follow.lifts")
local view = require("carom.behaviours.follow.view")

local heading, kind_of, waypoint = view.heading, view.kind_of, view.waypoint
local LEVEL, SETTLE, STRAYED = view.LEVEL, view.SETTLE, view.STRAYED
local sqrt, min, abs = math.sqrt, math.min, math.abs

-- At 32 units a metre: a walker that must stop on a waypoint has to come this near to it.
local EXACT = 0.05

-- One who is still gaining speed covers in the next tick what would take this many at its present speed.
local STRIDE_TICKS = 1.25

-- The cosine of a floor that a runner is sure to stay on. A capsule meets an edge at a slant.
local FIRM = 0.75

local arrival = {}

---The share of its speed at which the walker is to pass the waypoint: the sharper the turn, the less.
local function turn_at(v)
  local index, path = v.route.index, v.path
  local after = kind_of(path, index + 1)
  if
    not after
    or index == 1 and after ~= "walk"
    or after == "jump"
    or after == "run"
    or after == "lift"
    or after == "swim"
  then
    return 0.0
  end
  if lifts.under(path, index + 1) and path.entities[index + 1] ~= v.entity then
    return 0.0
  end
  if path.exact and (path.exact[index] or path.exact[index + 1]) then
    return 0.0
  end
  local bx, by = heading(v, v.target, waypoint(path, index + 1))
  local straight = v.route.in_x * bx + v.route.in_y * by
  return straight < (after == "walk" and 0.3 or 0.99) and 0.0
    or straight * straight * (after == "walk" and 1.0 or 0.4)
end

---Sets the passing speed. What it follows from is worked out once for each waypoint but the first, and kept in the
---route: the direction in which the path comes to it, its turn, and whether there is only open ground ahead.
---@param v carom.FollowView
function arrival.plan(v)
  local route, path = v.route, v.path
  local index = route.index
  if not route.turn or index == 1 then
    route.in_x, route.in_y =
      heading(v, index > 1 and not route.cuts and waypoint(path, index - 1) or v.position, v.target)
    route.turn = turn_at(v)
    -- As far on as a lift's queue begins: see lifts.lua.
    route.is_open = view.is_plain(path, index)
      and view.is_plain(path, index + 1)
      and view.is_plain(path, index + 2)
  end
  v.passing = route.turn * v.speed
end

---Whether the walker is past the waypoint along a direction, or will be in half a tick; and how far it is to the
---side.
local function is_past(v, x, y)
  return v.dx * x + v.dy * y <= (v.vx * x + v.vy * y) * v.dt / 2, abs(v.dx * y - v.dy * x)
end

---Whether a jump pad or a teleporter has acted on the walker.
local function was_carried(v, carrier)
  local self = v.self
  if not carrier or not (carrier.launch or carrier.destination) then
    return v.distance < v.unit
  elseif carrier.destination then
    return v.position:distance(carrier.destination) < v.position:distance(v.target) - v.unit
      and v.position:distance(carrier.destination) < STRAYED * v.unit
  end
  return not v.ground and self.velocity:distance(carrier.launch) < carrier.launch:length() / 4
end

---The last waypoint before a pad or a teleporter may be so near to it that a walker slips in while it brakes.
local function is_carried_early(v)
  local next_index = v.route.index + 1
  local carrier = v.path.entities and v.path.entities[next_index]
  return kind_of(v.path, next_index) == "enter"
    and carrier
    and (carrier.launch or carrier.destination)
    and was_carried(v, carrier)
end

---A take-off may be nearer to the edge than a runner goes in a tick.
local function is_about_to_fall(v)
  local stride = sqrt(v.vx * v.vx + v.vy * v.vy) * v.dt * STRIDE_TICKS
  if v.distance > stride then
    return false
  end
  local self = v.self
  local ahead = v.position + v.join(v.vx, v.vy, 0.0) * (v.dt * STRIDE_TICKS)
  local step = v.join(0.0, 0.0, view.step_height(v))
  return carom.entity.trace(self, ahead, ahead - step).normal:dot(v.world.up_vector) < FIRM
end

local function has_walked_to(v)
  local path, index, unit = v.path, v.route.index, v.unit
  if v.ground and v.ground.input and v.dz < -LEVEL * unit and index < #path then
    -- One who has come down on another's head walks on until it drops off.
    return v.distance < 32 * unit and kind_of(path, index + 1) == "walk"
  elseif abs(v.dz) > LEVEL * unit and not lifts.is_riding(v) or not (v.ground or v.swimming) then
    return false
  elseif v.route.stalled > SETTLE and v.distance < 12 * unit then
    return true
  elseif v.passing == 0 then
    local loose = index == #path or v.swimming
    -- Speed that is left over carries the walker aside on the next link, for which a narrow one has no room.
    local slow = ((path.exact and path.exact[index] or kind_of(path, index + 1) == "jump") and 10 or 100)
      * unit
    return v.distance <= (loose and 4 or EXACT) * unit
      and (v.swimming or v.vx * v.vx + v.vy * v.vy < slow * slow)
  elseif index == 1 then
    local past, aside = is_past(v, heading(v, v.target, waypoint(path, 2)))
    return past and aside < 8 * unit or v.distance < 4 * unit
  end
  local past, aside = is_past(v, v.route.in_x, v.route.in_y)
  return past and aside < 12 * unit and v.distance < 32 * unit or v.distance < 3 * unit
end

---@param v carom.FollowView
---@return boolean
function arrival.has_reached(v)
  local path, index, unit = v.path, v.route.index, v.unit
  if v.route.is_open then
    return has_walked_to(v)
  elseif v.kind == "enter" or v.kind == "coast" then
    return was_carried(v, v.entity)
  elseif is_carried_early(v) then
    return true
  elseif v.kind == "touch" then
    return v.distance < 4 * unit
      or v.route.stalled > SETTLE
      or v.entity ~= nil and v.entity.phase == "leaving"
  elseif v.kind == "lift" then
    return v.dz < unit
  elseif v.kind == "swim" and v.swimming and v.dz > 4 * unit and v.route.stalled <= SETTLE then
    -- One who sets off for the bank too low may end up under it.
    return false
  elseif v.kind == "run" then
    return is_past(v, heading(v, v.target, waypoint(path, min(index + 1, #path)))) or is_about_to_fall(v)
  elseif
    lifts.is_riding(v)
    and v.route.jostled
    and v.entity.phase ~= "home"
    and lifts.under(path, index + 1) == v.entity
  then
    -- A deck has only one middle.
    return true
  elseif v.passing == 0 and lifts.is_landing_away(v) then
    return false
  end
  return has_walked_to(v)
end

return arrival
