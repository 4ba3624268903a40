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

local function settle(w)
  footing.settle(w, w.result)
  return walker.store_velocity
end

-- Down to the ground again: over a crest, or down a stair.
local function descend(w)
  local climbed = max(height(w, w.entity.position) - w.start_height, 0.0)
  return footing.look(w, w.greatest_drop + climbed).all_solid and walker.work_free or settle
end

local advance

local function turn(w)
  follow_wall(w, w.wall)
  return advance
end

local function step_up(w)
  if not stairs.mount(w) then
    return turn
  end
  w.rise_x, w.rise_y = 0.0, 0.0
  return advance
end

local function look_across(w)
  return stairs.cross(w) and step_up or turn
end

local function meet(w)
  if height(w, w.wall) >= w.floor_z then
    follow_floor(w, w.wall)
    return advance
  end
  return stairs.raise(w) and look_across or turn
end

function advance(w)
  local dx, dy = w.vx * w.time, w.vy * w.time
  if dx == 0 and dy == 0 or w.hits == MOST_HITS then
    return descend
  end
  local trace = w.entity:move(w.join(dx, dy, dx * w.rise_x + dy * w.rise_y), nil, w.moved)
  if not trace.hit or trace.all_solid then
    return descend
  end
  w.time, w.hits = w.time * (1 - trace.fraction), w.hits + 1
  w.wall, w.wall_height = trace.normal, height(w, trace.point)
  return meet
end

---Spends the rest of the tick moving along the ground.
---@type carom.WalkPhase
function ground.travel(w)
  local self, floor_z = w.entity, w.floor_z
  local steepest = sqrt((w.vx * w.vx + w.vy * w.vy) * (1 - floor_z * floor_z)) / floor_z * w.time
  w.start_height, w.greatest_drop = height(w, self.position), max(w.step_height, steepest)
  w.wall_x, w.wall_y, w.hits = 0.0, 0.0, 0
  follow_floor(w, self.ground_normal)
  walker.store_velocity(w)
  return advance
end

---@type carom.WalkPhase
function ground.accelerate(w)
  local rate
  w.vz = 0.0
  if w.move_x ~= 0 or w.move_y ~= 0 then
    rate = setting(w.entity, "acceleration", 3200 * w.unit)
  else
    rate = setting(w.entity, "friction", 6) * max(sqrt(w.vx * w.vx + w.vy * w.vy), STOP_SPEED * w.unit)
  end
  walker.approach(w, w.move_x * w.speed, w.move_y * w.speed, 0.0, rate * w.time)
  return ground.travel
end

return ground
