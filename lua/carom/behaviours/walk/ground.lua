-- On the ground a walker moves in two dimensions, and the floor supplies its height. So a ramp changes neither
-- its heading nor its pace, gravity cannot make it creep, and no wall can be climbed by leaning on it.
local footing = require("carom.behaviours.walk.footing")
local stairs = require("carom.behaviours.walk.stairs")
local walker = require("carom.behaviours.walk.walker")

local sqrt, max, min, setting, height = math.sqrt, math.max, math.min, walker.setting, walker.height

-- The most surfaces met in a tick; what is then left of the move is dropped.
local MOST_HITS = 8

-- Below this speed friction brakes as it does at this speed, so that the walker comes to a stop.
local STOP_SPEED = 100

-- A cosine. Walls that differ by less are one wall, which makes no corner with itself.
local SAME_WALL = 1 - 1e-9

local ground = {}

---@param w carom.Walker
---@param dt number
function ground.accelerate(w, dt)
  local self = w.entity
  local rate
  w.vz = 0.0
  if w.move_x ~= 0 or w.move_y ~= 0 then
    rate = setting(self, "acceleration", 3200 * w.unit)
  else
    rate = setting(self, "friction", 6) * max(sqrt(w.vx * w.vx + w.vy * w.vy), STOP_SPEED * w.unit)
  end
  walker.approach(w, w.move_x * w.speed, w.move_y * w.speed, 0.0, rate * dt)
end

local function follow_floor(w, normal)
  local x, y, z = w.split(normal)
  w.rise_x, w.rise_y = -x / z, -y / z
end

-- Turns the velocity along the line where a wall meets the floor, or stops it in a corner.
local function follow_wall(w, normal)
  local x, y, z = w.split(normal)
  x, y = x + z * w.rise_x, y + z * w.rise_y
  local length = sqrt(x * x + y * y)
  if length > 0 then
    x, y = x / length, y / length
  end
  local into = min(w.vx * x + w.vy * y, 0.0)
  local vx, vy = w.vx - into * x, w.vy - into * y
  local in_narrow_corner = vx * w.wall_x + vy * w.wall_y < 0 and x * w.wall_x + y * w.wall_y < SAME_WALL
  -- Swinging through a wide corner, against the input, would only start a wobble.
  local turned_back = vx * w.move_x + vy * w.move_y < 0 and w.vx * w.move_x + w.vy * w.move_y > 0
  if in_narrow_corner or turned_back then
    vx, vy = 0.0, 0.0
  end
  w.vx, w.vy, w.wall_x, w.wall_y = vx, vy, x, y
end

local function meet(w, normal, time)
  if height(w, normal) >= w.floor_z then
    follow_floor(w, normal)
    return
  end
  local wall = stairs.climb(w, normal, w.vx * time, w.vy * time)
  if wall then
    follow_wall(w, wall)
  else
    w.rise_x, w.rise_y = 0.0, 0.0
  end
end

local function advance(w, time, hits_left)
  local dx, dy = w.vx * time, w.vy * time
  if dx == 0 and dy == 0 or hits_left == 0 then
    return
  end
  local trace = w.entity:move(w.join(dx, dy, dx * w.rise_x + dy * w.rise_y))
  if trace.hit and not trace.all_solid then
    time = time * (1 - trace.fraction)
    meet(w, trace.normal, time)
    advance(w, time, hits_left - 1)
  end
end

---Moves along the ground, then down to it again: over a crest, or down a stair.
---@param w carom.Walker
---@param time number
function ground.travel(w, time)
  local self, floor_z = w.entity, w.floor_z
  local start = height(w, self.position)
  local steepest_drop = sqrt((w.vx * w.vx + w.vy * w.vy) * (1 - floor_z * floor_z)) / floor_z * time
  w.wall_x, w.wall_y = 0.0, 0.0
  follow_floor(w, self.ground_normal)
  walker.store_velocity(w)
  advance(w, time, MOST_HITS)
  footing.settle(w, max(w.step_height, steepest_drop) + max(height(w, self.position) - start, 0.0))
end

return ground
