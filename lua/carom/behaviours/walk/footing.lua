-- What can be stood on, and arriving on it and leaving it.
local carom = require("carom")
local walker = require("carom.behaviours.walk.walker")

local sqrt, probe, height = math.sqrt, walker.probe, walker.height

-- In skins: how far a surface may be and still count as touched.
local TOUCH = 2

-- In skins: a gap too small to be worth a move, or the touch that the move would cause.
local SETTLED = 1 / 1024

local footing = {}

-- Each of the next three gives the two ends of a ray. They are kept apart from the trace because LuaJIT cannot
-- compile a branch with as many numbers alive as they use.
local function behind_edge(w, trace)
  local nx, ny = w.split(trace.normal)
  local x, y, z = w.split(trace.point)
  local behind, margin = TOUCH * w.skin / math.max(sqrt(nx * nx + ny * ny), 0.01), TOUCH * w.skin / w.floor_z
  x, y = x - nx * behind, y - ny * behind
  return w.join(x, y, z + margin), (w.join(x, y, z - margin))
end

local function atop_face(w, trace, highest)
  local nx, ny, nz = w.split(trace.normal)
  local x, y, z = w.split(trace.point)
  local behind = (highest - z) * nz / math.max(nx * nx + ny * ny, 1e-4)
  x, y = x - nx * behind, y - ny * behind
  return w.join(x, y, highest + w.skin), (w.join(x, y, z))
end

local function under_foot(w, trace)
  local x, y, z = w.split(trace.position)
  local foot = z + w.build.foot
  return w.join(x, y, foot), (w.join(x, y, math.min(height(w, trace.point) - w.step_height - w.skin, foot)))
end

local function floor_between(w, from, to)
  local normal = w.entity.world:trace(from, to, nil, w.entity.mask, w.ray).normal
  return height(w, normal) >= w.floor_z and normal or nil
end

---A round shape meets the edge of a stair at any angle, and a kerb may have a steep face. What counts is the
---tread behind that edge, or on top of that face.
---@param w carom.Walker
---@param trace carom.Trace Downward, and ending on something steep.
---@param highest number No tread counts above this height.
---@return carom.Vec3? normal The tread's, if there is one.
function footing.tread(w, trace, highest)
  return floor_between(w, behind_edge(w, trace)) or floor_between(w, atop_face(w, trace, highest))
end

local function is_climbing(w, normal)
  local x, y = w.split(normal)
  return x * w.move_x + y * w.move_y < 0
end

-- An edge holds a walker that is climbing it, or that has the next stair below. Off any other it slips.
local function on_stairs(w, trace)
  return is_climbing(w, trace.normal) or floor_between(w, under_foot(w, trace)) ~= nil
end

-- What the walker meets if it slips a little way down along a direction.
local function slip(w, position, direction)
  return (w.entity:trace(position, position + direction * (TOUCH * w.skin), nil, w.result))
end

local function downhill(up, normal)
  return ((normal * normal:dot(up) - up):normalized())
end

-- Surfaces too steep to stand on still hold a walker that can slide no further down them: at their foot, in a
-- trough, or in a pit. Without this it could never jump out.
local function wedged(w, position, normal)
  local up = w.entity.world.up_vector
  local other = slip(w, position, downhill(up, normal)).normal
  if height(w, other) >= w.floor_z then
    return other
  elseif not w.result.hit or downhill(up, other):dot(normal) >= 0 then
    return nil
  end
  local crease = normal:cross(other):normalized()
  local level = (up - crease * height(w, crease)):normalized()
  if height(w, level) >= w.floor_z then
    return level
  end
  return slip(w, position, height(w, crease) > 0 and -crease or crease).hit and up or nil
end

local function support(w, trace)
  local normal = trace.normal
  if height(w, normal) >= w.floor_z then
    return normal
  end
  local tread = w.entity.ground
    and on_stairs(w, trace)
    and footing.tread(w, trace, height(w, trace.point) + w.step_height)
  return tread or wedged(w, trace.position, normal)
end

---@param w carom.Walker
function footing.leave(w)
  local self = w.entity
  if self.ground or self.ground_normal then
    self.ground, self.ground_normal = nil, nil
  end
end

-- On the ground a walker's velocity is relative to it. Other characters carry nobody, so they count as still.
local function add_ground_velocity(w, sign)
  local ground = w.entity.ground
  if not carom.has(ground.contents, "body") then
    local x, y, z = w.split(ground.velocity)
    w.vx, w.vy, w.vz = w.vx + sign * x, w.vy + sign * y, w.vz + sign * math.max(z, 0.0)
  end
end

---Leaves the ground, with the speed that it lent.
---@param w carom.Walker
function footing.take_off(w)
  add_ground_velocity(w, 1)
  footing.leave(w)
end

---@param w carom.Walker
---@param ground carom.Entity
---@param normal carom.Vec3
function footing.stand(w, ground, normal)
  local self = w.entity
  local was_on = self.ground
  if was_on ~= ground then
    self.ground = ground
    if not was_on then
      add_ground_velocity(w, -1)
    end
  end
  self.ground_normal, w.vz = normal, 0.0
end

---Looks for ground.
---@param w carom.Walker
---@param depth number How far down, beyond touching.
---@return carom.Trace
function footing.look(w, depth)
  w.depth = depth + TOUCH * w.skin / w.floor_z
  return (probe(w, w.entity.position, 0.0, 0.0, -w.depth))
end

---Puts the walker down on what `look` found, or else takes it off the ground.
---@param w carom.Walker
---@param trace carom.Trace
function footing.settle(w, trace)
  local self = w.entity
  local ground, gap = trace.entity, trace.fraction * w.depth
  local normal = ground and not trace.all_solid and support(w, trace)
  if ground and normal then
    if gap > SETTLED * w.skin or ground ~= self.ground then
      self:move(w.join(0.0, 0.0, -w.depth))
    end
    footing.stand(w, ground, normal)
  elseif self.ground then
    footing.take_off(w)
  end
end

return footing
