-- Getting back on to a path. A walker that others have put off its line need not touch each waypoint: it cuts across
-- to a later one if it can, and goes back to an earlier one if a wall or a ledge has come between it and its own.
local crowd = require("carom.behaviours.follow.crowd")
local view = require("carom.behaviours.follow.view")

local is_plain, kind_of, waypoint = view.is_plain, view.kind_of, view.waypoint

-- The most waypoints that are skipped, and gone back by, at once.
local SKIP, BACKTRACK = 2, 4

-- At 32 units a metre: only a waypoint within this length is skipped.
local SHORTCUT = 72

-- How many times a second a walker that has been jostled looks for its way.
local RATE = 16

-- The kinds of waypoint that do something for the walker, and are never skipped.
local NEEDED = { touch = true, enter = true, run = true, lift = true }

local rejoin = {}

---A swimmer can also head straight for the place from which it is to climb out.
local function is_open(v, index)
  local path = v.path
  return is_plain(path, index)
    or v.swimming and kind_of(path, index) == "swim" and kind_of(path, index + 1) == "swim"
end

---Heads for a later waypoint, if there is a straight way to one. Gives whether there is.
---@param v carom.FollowView
---@return boolean
function rejoin.cut_across(v)
  local path, index = v.path, v.route.index
  if NEEDED[v.kind] or v.distance >= SHORTCUT * v.unit or v.kind == "walk" and v.entity then
    return false
  end
  local last = index
  while
    last < index + SKIP
    and is_open(v, last + 1)
    and (last == index or not (path.exact and path.exact[last]))
  do
    last = last + 1
  end
  for at = last, index + 1, -1 do
    if crowd.can_walk(v, waypoint(path, at)) then
      view.head_for(v.route, at)
      v.route.cuts = true
      return true
    end
  end
  return false
end

---Gives whether the walker still has a way to its path.
---@param v carom.FollowView
---@return boolean
function rejoin.find_way(v)
  local path, index = v.path, v.route.index
  if rejoin.cut_across(v) then
    return true
  elseif not is_plain(path, index) then
    return not (view.FLOWN[v.kind] or v.kind == "run") or v.dz < view.LEVEL * v.unit
  end
  for at = index, math.max(index - BACKTRACK, 1), -1 do
    if crowd.can_walk(v, waypoint(path, at)) then
      if at ~= index then
        view.head_for(v.route, at)
      end
      return true
    elseif not is_plain(path, at) then
      break
    end
  end
  return false
end

---@param v carom.FollowView
---@return boolean
function rejoin.is_due(v)
  local self = v.self
  return crowd.is_jostled(v)
    and (v.ground ~= nil or v.swimming)
    and (v.world.tick + self.id) % math.ceil(v.world.tick_rate / RATE) == 0
end

return rejoin
