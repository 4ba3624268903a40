-- Waiting for a lift. It comes down only when its shaft is empty, so those who wait must keep out of that.
local carom = require("carom")
local view = require("carom.behaviours.follow.view")

local entity, kind_of = carom.entity, view.kind_of

-- At 32 units a metre: the gap that a walker leaves between itself and a shaft.
local CLEARANCE = 2

-- How many waypoints before a lift its queue begins.
local QUEUE = 2

local WAYS_OUT = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

local lifts = {}

---The lift that a waypoint is on, if any.
---@param path carom.Path
---@param index integer
---@return carom.Entity?
function lifts.under(path, index)
  local lift = path.entities and path.entities[index]
  return lift and (path.lifts and path.lifts[index] or carom.role_of(lift) == "lift") and lift or nil
end

---@param v carom.FollowView
---@return boolean
function lifts.is_riding(v)
  return v.entity ~= nil and v.ground == v.entity
end

local function is_away(v, lift)
  return lift ~= nil
    and lift.valid
    and lift.ends ~= nil
    and lift ~= v.ground
    and not (lift.phase == "home" or lift.phase == nil and lift.position:distance(lift.ends[1]) < v.unit)
end

---The lift that the walker is to step on to, if that is not at the bottom. In a queue, that may be further on.
---@param v carom.FollowView
---@param queues boolean
---@return carom.Entity?
function lifts.awaited(v, queues)
  local path, index = v.path, v.route.index
  for at = index, queues and index + QUEUE or index do
    if kind_of(path, at) ~= "walk" then
      return nil
    end
    local lift = kind_of(path, at + 1) == "lift" and path.entities and path.entities[at]
      or lifts.under(path, at)
    if lift then
      return is_away(v, lift) and lift or nil
    end
  end
end

---The waypoint, a little further on, of a lift that the walker has come to stand on before its time.
---@param v carom.FollowView
---@return integer?
function lifts.boarded(v)
  local index = v.route.index
  for at = index + 1, v.kind == "walk" and not v.entity and index + QUEUE or index do
    if kind_of(v.path, at) ~= "walk" then
      return nil
    elseif v.ground and lifts.under(v.path, at) == v.ground then
      return at
    end
  end
end

---Whether the next link is through the air on to a lift that is not there. A leap has a run-up before it.
---@param v carom.FollowView
---@return boolean
function lifts.is_landing_away(v)
  local path, index = v.path, v.route.index + 1
  index = kind_of(path, index) == "run" and index + 1 or index
  local kind = kind_of(path, index)
  return (kind == "jump" or kind == "drop") and is_away(v, lifts.under(path, index))
end

---How far a walker at a position has to go along a level axis to be clear of a lift's shaft.
local function way_out(v, lift, position, way)
  local axis = v.join(way[1], way[2], 0)
  local mins, maxs = entity.bounds(lift)
  local own_mins, own_maxs = entity.bounds(v.self)
  local rear = math.min(own_mins:dot(axis), own_maxs:dot(axis)) + (position - v.position):dot(axis)
  return math.max(mins:dot(axis), maxs:dot(axis)) - rear, axis
end

local function is_in_shaft(v, lift, position)
  for _, way in ipairs(WAYS_OUT) do
    if way_out(v, lift, position, way) <= 0 then
      return false
    end
  end
  return true
end

local function is_no_character(other)
  return not other.input
end

---The move that takes a walker out from under a lift, by the shortest way that has no wall.
local function leave_shaft(v, lift)
  local self, least, x, y = v.self, math.huge, 0.0, 0.0
  local from = v.position + v.join(0, 0, view.step_height(v))
  for _, way in ipairs(WAYS_OUT) do
    local length, axis = way_out(v, lift, v.position, way)
    length = length + CLEARANCE * v.unit
    if length <= 0 then
      return 0.0, 0.0
    elseif
      length < least and not entity.trace(self, from, from + axis * length, { test = is_no_character }).hit
    then
      least, x, y = length, way[1], way[2]
    end
  end
  return x, y
end

---The move of one who waits: out of the shaft, and alone to a little behind the waypoint before the deck.
---@param v carom.FollowView
---@param lift carom.Entity
---@param queues boolean
---@return number x, number y
---@return boolean urgent It is in the shaft.
function lifts.stand_back(v, lift, queues)
  local last = view.waypoint(v.path, math.max(v.route.index - 1, 1))
  if queues or is_in_shaft(v, lift, last) then
    local x, y = leave_shaft(v, lift)
    return x, y, x ~= 0 or y ~= 0
  end
  local ax, ay = view.heading(v, last, v.target)
  local x, y = v.split(last - v.position)
  local scale = 1 / (view.STRAYED * v.unit)
  return (x - ax * v.unit) * scale, (y - ay * v.unit) * scale, false
end

return lifts
