-- Stepping up: a look up, across and down shows whether what blocks the way has a top to stand on.
local footing = require("carom.behaviours.walk.footing")
local walker = require("carom.behaviours.walk.walker")

local probe, height = walker.probe, walker.height

local function can_stand(w, landing, highest)
  return landing.hit
    and height(w, landing.point) <= highest
    and (height(w, landing.normal) >= w.floor_z or footing.tread(w, landing, highest) ~= nil)
end

local stairs = {}

---Lifts the walker, if that lets a blocked move go on to somewhere it can stand.
---@param w carom.Walker
---@param normal carom.Vec3 Of what blocks it.
---@param dx number
---@param dy number
---@return carom.Vec3? wall The normal to slide along, if it was not lifted.
function stairs.climb(w, normal, dx, dy)
  local self, skin, step = w.entity, w.skin, w.step_height
  local start = self.position
  local level = height(w, start)
  -- A step is measured from the point that bears the walker, which on a capsule need not be its lowest.
  local below = probe(w, start, 0.0, 0.0, -step - 2 * skin)
  if step == 0 or not below.hit then
    return normal
  end
  local highest = height(w, below.point) + step + skin / 2
  local raised = probe(w, start, 0.0, 0.0, math.max(highest + skin / 2 - level - w.build.foot, 0.0)).position
  local room = height(w, raised) - level
  local across = probe(w, raised, dx, dy, 0.0)
  if across.hit and across.fraction * math.sqrt(dx * dx + dy * dy) < 2 * skin then
    -- Beside a staircase it is the wall that must be followed, not the riser.
    return height(w, across.normal) < w.floor_z and across.normal or normal
  end
  local landing = probe(w, across.position, 0.0, 0.0, -room - step - 2 * skin)
  if not can_stand(w, landing, highest) then
    return normal
  end
  -- No higher than it takes, or the head would set off triggers that it never reaches.
  local rise = height(w, landing.position) - level
  self:move(w.join(0.0, 0.0, rise > skin and math.min(rise + skin, room) or room))
  return nil
end

return stairs
