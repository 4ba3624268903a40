-- What can be stood on, and arriving on it and leaving it.
local carom = require("carom")
local walker = require("carom.behaviours.walk.walker")

local sqrt, probe, height = math.sqrt, walker.probe, walker.height

-- In skins: how far a surface may be and still count as touched.
local TOUCH = 2

-- In skins: a gap too small to be worth a move, or the touch that the move would cause.
local SETTLED = 1 / 1024

local footing = {}

local function floor_below(w, x, y, z, depth)
  local self = w.entity
  local ray = self.world:trace(w.join(x, y, z), w.join(x, y, z - depth), nil, self.mask)
  return ray.hit and height(w, ray.normal) >= w.floor_z and ray.normal or nil
end

---A round shape meets the edge of a stair at any angle, and a kerb may have a steep face. What counts is the
---tread behind that edge, or on top of that face.
---@param w carom.Walker
---@param trace carom.Trace Downward, and ending on something steep.
---@param highest number No tread counts above this height.
---@return carom.Vec3? normal The tread's, if there is one.
function footing.tread(w, trace, highest)
  local nx, ny, nz = w.split(trace.normal)
  local x, y, z = w.split(trace.point)
  local across = math.max(nx * nx + ny * ny, 1e-4)
  local behind, margin = TOUCH * w.skin / sqrt(across), TOUCH * w.skin / w.floor_z
  local atop = (highest - z) * nz / across
  return floor_below(w, x - nx * behind, y - ny * behind, z + margin, 2 * margin)
    or floor_below(w, x - nx * atop, y - ny * atop, highest + w.skin, highest + w.skin - z)
end

-- An edge holds a walker that is climbing it, or that has the next stair below. Off any other it slips.
local function on_stairs(w, trace)
  local nx, ny = w.split(trace.normal)
  if nx * w.move_x + ny * w.move_y < 0 then
    return true
  end
  local x, y, z = w.split(trace.position)
  local foot, lowest = z + w.build.foot, height(w, trace.point) - w.step_height - w.skin
  return foot > lowest and floor_below(w, x, y, foot, foot - lowest) ~= nil
end

-- Surfaces too steep to stand on still hold a walker that can slide no further down them: in a trough, in a
-- pit, or at their foot. Without this it could never jump out.
local function wedged(w, position, normal)
  local ax, ay, az = w.split(normal)
  local reach = TOUCH * w.skin / math.max(1 - az * az, 0.01)
  local slip = probe(w, position, ax * az * reach, ay * az * reach, (az * az - 1) * reach)
  local bx, by, bz = w.split(slip.normal)
  if bz >= w.floor_z then
    return slip.normal
  elseif not slip.hit or bz * (ax * bx + ay * by + az * bz) >= az then
    return nil
  end
  local cx, cy, cz = w.split(w.join(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx):normalized())
  if 1 - cz * cz >= w.floor_z * w.floor_z then
    return (w.join(0 - cx * cz, 0 - cy * cz, 1 - cz * cz):normalized())
  end
  reach = -TOUCH * w.skin / cz
  return probe(w, position, cx * reach, cy * reach, cz * reach).hit and w.entity.world.up_vector or nil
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
  if normal then
    if gap > SETTLED * w.skin or ground ~= self.ground then
      self:move(w.join(0.0, 0.0, -w.depth))
    end
    footing.stand(w, ground, normal)
  elseif self.ground then
    footing.take_off(w)
  end
end

return footing
