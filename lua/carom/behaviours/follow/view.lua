-- What the parts of `follow` share for one tick. In it z is up, whatever the world's `up` is.
local carom = require("carom")
local steering = require("carom.behaviours.steering")

local check, sqrt = carom.check, math.sqrt

---@class carom.FollowView
---@field self carom.Entity
---@field world carom.World
---@field position carom.Vec3
---@field ground? carom.Entity
---@field path carom.Path
---@field route table The walker's progress, which is all that is kept from tick to tick.
---@field split fun(vector: carom.Vec3): number, number, number
---@field join fun(x: number, y: number, z: number): carom.Vec3
---@field unit number A thirty-second of a metre.
---@field dt number
---@field speed number
---@field gravity number
---@field swimming boolean
---@field target carom.Vec3 The waypoint, with its `kind` and `entity`.
---@field kind string
---@field entity? carom.Entity
---@field dx number With `dy` and `dz`, the offset to it.
---@field dy number
---@field dz number
---@field distance number The level part of that offset.
---@field vx number With `vy` and `vz`, the walker's velocity.
---@field vy number
---@field vz number
---@field passing number The speed at which to pass the waypoint.
---@field x number With `y`, `z` and `jump`, the input that has been chosen so far.
---@field y number
---@field z number
---@field jump boolean
---@field blocker? carom.Entity Whoever is right in the way.
---@field arrived boolean
---@field lost boolean

local view = {}

-- After this many seconds without getting nearer to its waypoint, a walker looks for what has caught it, accepts being
-- close, tries a jump, and reports that it is stuck.
view.SNAGGED, view.SETTLE, view.JUMP, view.STUCK = 0.1, 0.25, 1, 4

-- At 32 units a metre: a waypoint that is farther than this above or below the walker has not been reached; and a
-- walker that has arrived, and is then taken this far from the end, starts the path again.
view.LEVEL, view.STRAYED = 40, 64

-- A share of its speed, below which a walker is all but standing.
local CRAWL = 0.1

-- The kinds of waypoint that are reached through the air.
view.FLOWN = { jump = true, pad = true, teleport = true, coast = true }

---@param path carom.Path
---@param index integer
---@return carom.Vec3
function view.waypoint(path, index)
  return (check.vector(path[index], "a waypoint of path"))
end

---@param path carom.Path
---@param index integer
---@return string? # Nil past the end.
function view.kind_of(path, index)
  return path[index] and (path.kinds and path.kinds[index] or "walk")
end

---Whether a waypoint is reached by walking alone, and from any side.
---@param path carom.Path
---@param index integer
---@return boolean
function view.is_plain(path, index)
  return view.kind_of(path, index) == "walk" and not (path.entities and path.entities[index])
end

---@param route table
---@param index integer
function view.head_for(route, index)
  route.index, route.nearest, route.stalled, route.airborne = index, nil, 0.0, false
  route.missed, route.turn, route.cuts = nil, nil, nil
end

---The level unit direction from one point to another, and the level distance.
---@param v carom.FollowView
---@param from carom.Vec3
---@param to carom.Vec3
---@return number x, number y, number length
function view.heading(v, from, to)
  local x, y = v.split(to - from)
  local length = sqrt(x * x + y * y)
  if length == 0 then
    return 0.0, 0.0, 0.0
  end
  return x / length, y / length, length
end

---@param v carom.FollowView
---@return number
function view.step_height(v)
  return (check.setting(v.self, "step_height", 18 * v.unit))
end

---Whether the walker stands all but still. One that is on its way back from overshooting its waypoint has come no
---nearer for a while either, but needs no help.
---@param v carom.FollowView
---@return boolean
function view.is_brought_up(v)
  return v.ground ~= nil and v.vx * v.vx + v.vy * v.vy < CRAWL * CRAWL * v.speed * v.speed
end

---Where to head for a trigger whose corner a walker has missed: its middle, at the height of the waypoint.
local function middle_of_trigger(v)
  local mins, maxs = carom.entity.bounds(v.entity)
  local x, y = v.split((mins + maxs) / 2)
  return v.join(x, y, (select(3, v.split(v.target))))
end

---Fills in all that follows from the walker.
---@param v carom.FollowView
function view.read_walker(v)
  local self = v.self
  local world = self.world
  v.world, v.position, v.ground = world, self.position, self.ground
  v.split, v.join = steering.axes(world)
  v.unit, v.dt = world.meter / 32, world.dt
  v.vx, v.vy, v.vz = v.split(self.velocity)
  v.speed = check.setting(self, "speed", 320 * v.unit)
  v.gravity, v.swimming = world.gravity * (self.gravity_scale or 1), (self.water_level or 0) >= 2
end

---Fills in all that follows from its waypoint.
---@param v carom.FollowView
function view.look(v)
  local path, route = v.path, v.route
  local index = math.min(route.index, #path)
  v.target, v.kind = view.waypoint(path, index), path.kinds and path.kinds[index] or "walk"
  v.entity = path.entities and path.entities[index]
  if v.kind == "enter" and v.entity and v.entity.shape and (route.missed or route.stalled > view.SETTLE) then
    route.missed, v.target = true, middle_of_trigger(v)
  end
  v.dx, v.dy, v.dz = v.split(v.target - v.position)
  v.distance = sqrt(v.dx * v.dx + v.dy * v.dy)
end

return view
