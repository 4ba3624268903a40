-- How followers share a level. `entity:avoid` steers round others while there is room. One who is held up all the same
-- asks the other to give way, if it has the higher rank, and lends it that rank to ask those behind it: priority
-- inheritance. The rank is the tick at which a walker first met anyone on its path, so whoever has been at it longest
-- goes first. A jam that this does not undo is loosened from outside, by all who are in it backing off in turns.
--
-- All that is remembered is in the walkers' `route` tables.
local carom = require("carom")
local view = require("carom.behaviours.follow.view")

local entity, sqrt, min, max = carom.entity, math.sqrt, math.min, math.max

-- In seconds: how far ahead a walker looks, and a swimmer, who is slow to turn; and how soon a hit has to be for the
-- other to be in the way.
local HORIZON, SWIM_HORIZON, URGENT = 0.4, 0.8, 0.2

-- In seconds: how long a request holds; how long a walker asks in vain before it goes to the back of the queue; and
-- how long after a meeting it may still be off its path.
local REQUEST, PATIENCE, JOSTLED = 0.07, 0.6, 2

-- In seconds: one who has been held up for the first backs off for the second, once in each of the third. The last
-- staggers the walkers by their ids.
local JAMMED, BACK_OFF, BACK_OFF_PERIOD, STAGGER = 1.2, 0.8, 2, 0.37

-- At 32 units a metre: the room that a step aside needs, and how near a walk must end to have got there.
local SIDESTEP, CLOSE = 20, 4

-- In seconds: it also needs room for this much of the speed that it has that way, to stop before an edge.
local STOPPING = 0.11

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
---@param v carom.FollowView
---@param to carom.Vec3
---@return boolean
function crowd.can_walk(v, to)
  local raised = v.swimming and to + v.world.up_vector * (CLOSE * v.unit) or to
  local x, y, z = v.split(entity.try_walk(v.self, raised - v.position, options_of(v)) - to)
  return x * x + y * y <= (CLOSE * v.unit) * (CLOSE * v.unit) and math.abs(z) <= 32 * v.unit
end

local function has_room(v, x, y)
  local self, length = v.self, max(SIDESTEP * v.unit, STOPPING * (v.vx * x + v.vy * y))
  local move = v.join(x * length, y * length, 0.0)
  return (entity.try_walk(self, move, options_of(v)) - v.position):dot(move) > 0.75 * length * length
end

---The progress of an entity that follows a path and heeds others.
local function route_of(other)
  local route = other.route
  return type(route) == "table" and route.stalled and other.avoids ~= false and route or nil
end

---Whether another follower has already stopped for the goal that the walker is near.
---@param v carom.FollowView
---@param other carom.Entity
---@return boolean
function crowd.has_gathered(v, other)
  local theirs = route_of(other)
  return v.route.index > v.route.count - LAST_WAYPOINTS
    and theirs ~= nil
    and theirs.index > theirs.count
    and theirs.last:distance(v.route.last) < 32 * v.unit
end

---Whether others may have put the walker off its path.
---@param v carom.FollowView
---@return boolean
function crowd.is_jostled(v)
  local route = v.route
  return route.jostled ~= nil and route.jostled >= v.world.time
end

---The request that a walker is to obey, if it has one.
---@param route table
---@param world carom.World
---@return table?
function crowd.request_of(route, world)
  local request = route.request
  return request and request.expires >= world.time and request or nil
end

---A rank for one who joins the queue at a tick. The lower goes first, and ids break ties.
local function rank_at(self, tick)
  return tick + self.id % 65536 / 65536
end

local function note_meeting(v)
  local self, route = v.self, v.route
  route.rank, route.jostled = route.rank or rank_at(self, v.world.tick), v.world.time + JOSTLED
end

---Asks another follower to clear the way along a unit direction, unless that one has the better claim.
local function ask(v, other, x, y)
  local world, theirs, lent = v.world, route_of(other), v.route.request
  if not theirs or crowd.has_gathered(v, other) or lent and lent.from == other.id then
    return
  end
  local rank, held = min(lent and lent.rank or math.huge, v.route.rank), crowd.request_of(theirs, world)
  if theirs.index <= theirs.count and theirs.rank and theirs.rank <= rank or held and held.rank < rank then
    return
  end
  local dx, dy = v.split(other.position - v.position)
  local side = x * dy - y * dx < 0 and -1 or 1
  local expires = world.time + max(REQUEST, 1.5 * v.dt)
  theirs.request = { rank = rank, from = v.self.id, x = x, y = y, side = side, expires = expires }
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

local function backs_off(v)
  local route, share = v.route, sqrt(v.x * v.x + v.y * v.y)
  return not route.waits
    and crowd.is_jostled(v)
    and (route.stalled + v.self.id * STAGGER) % BACK_OFF_PERIOD < BACK_OFF
    and share > 0
    and has_room(v, -v.x / share, -v.y / share)
end

---Asks for way from one who is pressed against the walker, since `avoid` does not see those above or below.
local function nudge(v)
  local self = v.self
  local move = v.join(v.x, v.y, v.swimming and v.z or 0.0):normalized()
  local other = v.ground and v.ground.input and v.ground
    or entity.trace(self, v.position, v.position + move * (CLOSE * v.unit)).entity
  if other and other.input then
    local x, y = v.split(move)
    local length = sqrt(x * x + y * y)
    note_meeting(v)
    ask(v, other, length > 0.3 and x / length or 1.0, length > 0.3 and y / length or 0.0)
  end
end

---Changes the move in the view for a request that the walker has had, or for a jam that it is in.
---@param v carom.FollowView
function crowd.yield(v)
  local route, world = v.route, v.world
  local request = route.request
  if route.stalled > view.SNAGGED then
    nudge(v)
  end
  if request then
    v.x, v.y = give_way(v, request, v.x, v.y)
    route.jostled = world.time + JOSTLED
  elseif route.stalled > JAMMED and backs_off(v) then
    v.x, v.y = -v.x, -v.y
  end
end

---Turns the move in the view away from others, and notes there whoever is right in the way.
---@param v carom.FollowView
---@param reach number How far the walker will go that way.
function crowd.steer(v, reach)
  local self, route, x, y = v.self, v.route, v.x, v.y
  local share = sqrt(x * x + y * y)
  if share == 0 then
    return
  end
  local speed = v.swimming and carom.check.setting(self, "swim_speed", 0.7 * v.speed) or v.speed
  local horizon = v.swimming and SWIM_HORIZON or HORIZON
  horizon = route.request and horizon or max(min(horizon, reach / (share * speed)), v.dt)
  local velocity, other, time = entity.avoid(self, v.join(x * speed, y * speed, 0.0), horizon, options_of(v))
  if not other then
    return
  end
  note_meeting(v)
  v.blocker = time < URGENT and other or nil
  if v.blocker and (route.request or route.stalled >= (v.swimming and 2 or 1) * view.SNAGGED) then
    ask(v, other, x / share, y / share)
  end
  if route.stalled > PATIENCE and not (route.request or route.waits) then
    route.rank = rank_at(self, v.world.tick)
  end
  x, y = v.split(velocity)
  v.x, v.y = x / speed, y / speed
end

---One who waits gives way to all, but all give way to one who must get out from under something.
---@param v carom.FollowView
---@param urgent boolean
function crowd.wait(v, urgent)
  if v.route.jostled then
    v.route.rank, v.route.waits = urgent and rank_at(v.self, -1) or nil, true
  end
end

---@param v carom.FollowView
function crowd.stop_waiting(v)
  local route = v.route
  if route.waits then
    route.rank, route.waits = nil, nil
  end
end

return crowd
