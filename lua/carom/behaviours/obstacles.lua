-- What a follower knows of the lifts, trains, triggers and corners on its way. `v` is the view of follow.lua, in which z is up.
local carom = require("carom")

-- Methods are called through `carom.entity`, since a script may have given an entity a field of the same name.
local entity = carom.entity

local obstacles = {}

-- At 32 units a metre: the gap that a walker leaves between itself and a shaft.
local CLEARANCE = 2

-- At 32 units a metre: how far along a wall, either way, its end is looked for.
local SIDESTEPS = { 0.125, -0.125, 0.5, -0.5, 2, -2 }

local WAYS_OUT = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

---@param lift carom.Entity
---@param unit number A thirty-second of a metre.
---@return boolean
function obstacles.is_at_bottom(lift, unit)
  return lift.phase == "home" or lift.phase == nil and lift.position:distance(lift.ends[1]) < unit
end

---How far a walker at a position has to go along a horizontal axis to be clear of a lift's shaft.
local function way_out(v, lift, position, way)
  local axis = v.join(way[1], way[2], 0)
  local mins, maxs = entity.bounds(lift)
  local own_mins, own_maxs = entity.bounds(v.self)
  local rear = math.min(own_mins:dot(axis), own_maxs:dot(axis)) + (position - v.self.position):dot(axis)
  return math.max(mins:dot(axis), maxs:dot(axis)) - rear, axis
end

---@param v table
---@param lift carom.Entity
---@param position carom.Vec3
---@return boolean
function obstacles.is_in_shaft(v, lift, position)
  for _, way in ipairs(WAYS_OUT) do
    if way_out(v, lift, position, way) <= 0 then
      return false
    end
  end
  return true
end

---The move that takes a walker out from under a lift, by the shortest way that is open.
---@param v table
---@param lift carom.Entity
---@return number x, number y
function obstacles.leave_shaft(v, lift)
  local self, least, x, y = v.self, math.huge, 0.0, 0.0
  local step = carom.check.setting(self, "step_height", 18 * v.unit)
  local from = self.position + v.join(0, 0, step)
  for _, way in ipairs(WAYS_OUT) do
    local length, axis = way_out(v, lift, self.position, way)
    length = length + CLEARANCE * v.unit
    if length <= 0 then
      return 0.0, 0.0
    elseif length < least and not entity.trace(self, from, from + axis * length).hit then
      least, x, y = length, way[1], way[2]
    end
  end
  return x, y
end

---Whether what stands between a walker and its waypoint is on its way somewhere, or is a train that will leave.
---@param v table
---@return boolean
function obstacles.will_move_on(v)
  local other = entity.trace(v.self, v.self.position, v.target).entity
  if not other or other.input then
    return false
  end
  return other.goal ~= nil or other.next_think ~= nil and carom.role_of(other) == "train"
end

local function is_clear(self, from, move)
  local trace = entity.trace(self, from, from + move)
  return not (trace.hit or trace.start_solid)
end

---A walker that is a hair to the side of its line can catch the corner of a wall, and must step round that.
---@param v table
---@param x number
---@param y number The velocity that it wants.
---@return number x, number y
function obstacles.round_corner(v, x, y)
  local self = v.self
  local ahead = v.join(x, y, 0.0):normalized() * (CLEARANCE * v.unit)
  local from, rise = self.position, v.join(0.0, 0.0, carom.check.setting(self, "step_height", 18 * v.unit))
  local wall = entity.trace(self, from, from + ahead)
  if not wall.entity or wall.entity.input or is_clear(self, from + rise, ahead) then
    return x, y
  end
  local across_y, across_x = v.split(wall.normal)
  for _, step in ipairs(SIDESTEPS) do
    local aside = from + v.join(across_x, -across_y, 0.0) * (step * v.unit)
    if is_clear(self, aside, ahead) or is_clear(self, aside + rise, ahead) then
      local side_x, side_y = v.split((aside - from) / v.dt)
      return x / 8 + side_x, y / 8 + side_y
    end
  end
  return x, y
end

---Where to head for a trigger whose corner a walker has missed: its middle, at the height of the waypoint.
---@param v table
---@param trigger carom.Entity
---@param waypoint carom.Vec3
---@return carom.Vec3
function obstacles.middle_of(v, trigger, waypoint)
  local mins, maxs = entity.bounds(trigger)
  local x, y = v.split((mins + maxs) / 2)
  return v.join(x, y, (select(3, v.split(waypoint))))
end

return obstacles
