-- How followers share a level. `entity:avoid` steers round others while there is room. Where there is none, the one
-- of higher rank asks the other to give way, and lends it that rank to ask those behind it: priority inheritance.
-- The rank is the tick at which a walker first met anyone on its path, so whoever has been at it longest goes first.
--
-- `v` is the view of follow.lua, in which z is up. All that is remembered is in the walkers' `route` tables.
local carom = require("carom")

local entity, sqrt, min, max = carom.entity, math.sqrt, math.min, math.max

-- In seconds: how far ahead a walker looks, and how soon a hit has to be for it to ask for way.
local HORIZON, URGENT = 0.35, 0.12

-- In seconds: how long a request holds; how long a walker asks in vain before it goes to the back of the queue; and
-- how long after a meeting it may still be off its path.
local REQUEST, PATIENCE, JOSTLED = 0.15, 1, 2

-- At 32 units a metre: the room that a step aside needs, and how near a walk must end to have got there.
local SIDESTEP, CLOSE = 20, 4

-- A walker is near its goal among this many last waypoints.
local LAST_WAYPOINTS = 8

-- The ways to give way, best first: along the asker's heading, and toward the side that the walker is already on.
local RETREATS = { { 0, 1 }, { 0.6, 0.8 }, { 1, 0 }, { 0.6, -0.8 }, { 0, -1 } }

local crowd = {}

---@type carom.WalkOptions
local options = {}

local function options_of(v)
  options.step_height, options.max_slope = v.self.step_height, v.self.max_slope
  options.mode = v.swimming and "float" or "walk"
  return options
end

---Whether the walker gets to a point by heading straight for it, if nobody is in the way.
function crowd.can_walk(v, to)
  local raised = v.swimming and to + v.self.world.up_vector * (CLOSE * v.unit) or to
  local x, y, z = v.split(entity.try_walk(v.self, raised - v.self.position, options_of(v)) - to)
  return x * x + y * y <= (CLOSE * v.unit) * (CLOSE * v.unit) and math.abs(z) <= 32 * v.unit
end

local function has_room(v, x, y)
  local self, length = v.self, SIDESTEP * v.unit
  local move = v.join(x * length, y * length, 0.0)
  return (entity.try_walk(self, move, options_of(v)) - self.position):dot(move) > 0.75 * length * length
end

---The progress of an entity that follows a path and heeds others.
local function route_of(other)
  local route = other.route
  return type(route) == "table" and route.stalled and other.avoids ~= false and route or nil
end

---Whether another follower has already stopped for the goal that the walker is near.
function crowd.has_gathered(v, other)
  local theirs = route_of(other)
  return v.route.index > v.route.count - LAST_WAYPOINTS
    and theirs ~= nil
    and theirs.index > theirs.count
    and theirs.last:distance(v.route.last) < 32 * v.unit
end

---The request that a walker is to obey, if it has one.
local function request_of(route, world)
  local request = route.request
  return request and request.expires >= world.time and request or nil
end

---A rank for one who joins the queue now. The lower goes first, and ids break ties.
local function new_rank(self)
  return self.world.tick + self.id % 65536 / 65536
end

---Asks another follower to clear the way along a unit direction, unless that one has the better claim.
local function ask(v, other, x, y)
  local world, theirs, lent = v.self.world, route_of(other), v.route.request
  if not theirs or crowd.has_gathered(v, other) or lent and lent.from == other.id then
    return
  end
  local rank, held = (lent or v.route).rank, request_of(theirs, world)
  if theirs.index <= theirs.count and theirs.rank and theirs.rank <= rank or held and held.rank < rank then
    return
  end
  local dx, dy = v.split(other.position - v.self.position)
  local side = x * dy - y * dx < 0 and -1 or 1
  theirs.request =
    { rank = rank, from = v.self.id, x = x, y = y, side = side, expires = world.time + REQUEST }
end

---The move that obeys a request. One who is going that way already just goes on.
local function give_way(v, request, x, y)
  if x * request.x + y * request.y > 0.3 then
    return x, y
  end
  for _, retreat in ipairs(RETREATS) do
    local along, aside = retreat[1], retreat[2] * request.side
    local to_x, to_y = request.x * along - request.y * aside, request.y * along + request.x * aside
    if has_room(v, to_x, to_y) then
      return to_x, to_y
    end
  end
  return 0.0, 0.0
end

---Changes a move on the ground to suit the others.
---@param v table
---@param x number
---@param y number
---@param reach number How far the walker will go that way.
---@return number x, number y
---@return carom.Entity? blocker Whoever is right in the way.
function crowd.steer(v, x, y, reach)
  local self, route, world = v.self, v.route, v.self.world
  local request = request_of(route, world)
  route.request = request
  if request then
    x, y = give_way(v, request, x, y)
    reach, route.jostled = math.huge, world.time + JOSTLED
  end
  local share = sqrt(x * x + y * y)
  if share == 0 then
    return x, y
  end
  local horizon = max(min(HORIZON, reach / (share * v.speed)), v.dt)
  local velocity, other, time =
    entity.avoid(self, v.join(x * v.speed, y * v.speed, 0.0), horizon, options_of(v))
  if not other then
    return x, y
  end
  route.rank, route.jostled = route.rank or new_rank(self), world.time + JOSTLED
  -- Swimmers are slow to turn, and mostly have room to pass over each other.
  if time < URGENT and (not v.swimming or route.stalled > PATIENCE / 2) then
    ask(v, other, x / share, y / share)
  end
  if route.stalled > PATIENCE and not request then
    route.rank = new_rank(self)
  end
  x, y = v.split(velocity)
  return x / v.speed, y / v.speed, time < URGENT and other or nil
end

---Whether others may have put the walker off its path.
function crowd.is_jostled(v)
  local route = v.route
  return route.jostled ~= nil and route.jostled >= v.self.world.time
end

return crowd
