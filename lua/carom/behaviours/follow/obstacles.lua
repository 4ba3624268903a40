-- What a follower knows of the movers, corners and characters that are right in its way.
local carom = require("carom")
local view = require("carom.behaviours.follow.view")

-- Methods are called through `carom.entity`, since a script may have given an entity a field of the same name.
local entity = carom.entity

local obstacles = {}

-- At 32 units a metre: how far ahead a wall is felt for, and how far along it, either way, its end is.
local FEELER, SIDESTEPS = 2, { 0.125, -0.125, 0.5, -0.5, 2, -2 }

-- In seconds: how much of the flight from a pad must be clear of others.
local LAUNCH_TIME = 0.4

-- At 32 units a metre: a walker this near to where it entered a pad has not left it.
local ON_PAD = 48

---Whether what stands between a walker and its waypoint is on its way somewhere, or is a train that will leave.
---@param v carom.FollowView
---@return boolean
function obstacles.will_move_on(v)
  local other = entity.trace(v.self, v.position, v.target).entity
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
---@param v carom.FollowView
---@param x number
---@param y number The velocity that it wants.
---@return number x, number y
function obstacles.round_corner(v, x, y)
  local self = v.self
  local ahead = v.join(x, y, 0.0):normalized() * (FEELER * v.unit)
  local from, rise = v.position, v.join(0.0, 0.0, view.step_height(v))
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

---Whether another character is where the pad ahead would throw the walker.
---@param v carom.FollowView
---@return boolean
function obstacles.is_pad_busy(v)
  local carrier = v.entity
  if not (carrier and carrier.launch) or carrier.destination then
    return false
  end
  local other = entity.trace(v.self, v.target, v.target + carrier.launch * LAUNCH_TIME).entity
  return other ~= nil and other.input ~= nil
end

---Whether the walker is going into a pad, or is still where it went in.
---@param v carom.FollowView
---@return boolean
function obstacles.is_at_pad(v)
  local entrance = v.kind == "pad" and v.route.index - 1 or v.route.index
  return entrance > 1
    and view.kind_of(v.path, entrance) == "enter"
    and v.position:distance(view.waypoint(v.path, entrance)) < ON_PAD * v.unit
end

---Whether another character is right on top of the walker.
---@param v carom.FollowView
---@return boolean
function obstacles.is_pinned(v)
  local self = v.self
  local other = entity.trace(self, v.position, v.position + v.join(0.0, 0.0, FEELER * v.unit)).entity
  return other ~= nil and other.input ~= nil
end

return obstacles
