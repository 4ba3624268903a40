-- Stepping up: a look up, across and down shows whether what blocks the way has a top to stand on. Each part
-- gives false if it has not; the walker's `wall` is then the normal to slide along.
local footing = require("carom.behaviours.walk.footing")
local walker = require("carom.behaviours.walk.walker")

local probe, height, sqrt = walker.probe, walker.height, math.sqrt

local stairs = {}

---@param w carom.Walker
---@return boolean
function stairs.raise(w)
  local start, skin, step = w.entity.position, w.skin, w.step_height
  -- Most walls are struck above any step, which saves looking.
  if step == 0 or w.wall_height > height(w, start) + w.build.foot + w.build.roundness + step + skin then
    return false
  end
  -- A step is measured from the point that bears the walker, which on a capsule need not be its lowest.
  local below = probe(w, start, 0.0, 0.0, -step - 2 * skin)
  w.highest = height(w, below.point) + step + skin / 2
  if not below.hit or w.wall_height > w.highest then
    return false
  end
  local lift = w.highest + skin / 2 - height(w, start) - w.build.foot
  w.raised = probe(w, start, 0.0, 0.0, math.max(lift, 0.0)).position
  return true
end

local function is_blocked(w, across, length)
  return across.hit and across.fraction * length < 2 * w.skin
end

local function is_lintel(w, across)
  local head = height(w, w.entity.position) + w.build.foot + w.build.height
  return height(w, across.normal) < 0 or height(w, across.point) > head
end

-- A sweep that starts inside the step comes out on top of it, and goes on until the lintel stops it.
local function duck_lintel(w, dx, dy, length)
  local x, y, z = w.split(w.entity.position)
  local further = math.max(3 * w.skin / length, 1.0)
  local gap = probe(w, w.join(x + dx * further, y + dy * further, z), 0.0, 0.0, height(w, w.raised) - z)
  w.raised = gap.all_solid and w.raised or w.join(x, y, height(w, gap.position))
  return (probe(w, w.raised, dx, dy, 0.0))
end

---@param w carom.Walker
---@return boolean
function stairs.cross(w)
  local dx, dy = w.vx * w.time, w.vy * w.time
  local length, across = sqrt(dx * dx + dy * dy), probe(w, w.raised, dx, dy, 0.0)
  if is_blocked(w, across, length) and is_lintel(w, across) then
    across = duck_lintel(w, dx, dy, length)
  end
  if not is_blocked(w, across, length) then
    w.crossed = across.position
    return true
  end
  -- Beside a staircase it is the wall that must be followed, not the riser.
  local normal = across.normal
  w.wall = height(w, normal) < w.floor_z and normal or w.wall
  return false
end

---Lifts the walker, and leaves the move across and down to the caller.
---@param w carom.Walker
---@return boolean
function stairs.mount(w)
  local level = height(w, w.entity.position)
  local room = height(w, w.raised) - level
  local landing = probe(w, w.crossed, 0.0, 0.0, -room - w.step_height - 2 * w.skin)
  if not landing.hit or height(w, landing.point) > w.highest then
    return false
  elseif height(w, landing.normal) < w.floor_z and not footing.tread(w, landing, w.highest) then
    return false
  end
  -- No higher than it takes, or the head would set off triggers that it never reaches.
  local rise = height(w, landing.position) - level
  w.entity:move(w.join(0.0, 0.0, rise > w.skin and math.min(rise + w.skin, room) or room))
  return true
end

return stairs
