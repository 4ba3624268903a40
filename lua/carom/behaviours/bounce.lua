-- Falling, bouncing, sliding and coming to rest.
--
-- A tick is a few straight legs. In flight a leg is a chord of the exact parabola. A hit too soft to bounce
-- makes the surface a support: `ground`, with `ground_normal`, and in a crease also `wall`, with
-- `wall_normal`. Supports take away the part of the velocity that presses on them, and Coulomb friction takes
-- its share of that from the rest, so an entity that friction holds does not move at all.
local carom = require("carom")
local check = require("carom.check")
local check_update = require("carom.behaviours.check_update")
local projectile = require("carom.behaviours.projectile")
local vec3 = require("carom.vec3")

local new, parts, STILL = vec3.new, vec3.parts, vec3.zero
local acceleration_of, accelerate = projectile.acceleration, projectile.accelerate
local advance, chord = projectile.advance, projectile.chord
local sqrt, max, abs = math.sqrt, math.max, math.abs

local RESTITUTION, FRICTION = 0.5, 0.5

-- In skins: how far a support may have fallen away and still be one.
local SUPPORT_REACH = 0.125

-- A share of a speed, or the square of a sine, that only rounding could make.
local ROUNDING = 1e-9

-- A speed to divide by in place of zero.
local TINY = 1e-300

local function friction_of(self)
  return (check.between(self.friction or FRICTION, "friction", 0, 1e9))
end

local function slowed(x, y, z, loss)
  local speed = sqrt(x * x + y * y + z * z)
  local kept = max(speed - loss, 0) / max(speed, TINY)
  return x * kept, y * kept, z * kept
end

local function dot(x, y, z, normal)
  local nx, ny, nz = parts(normal)
  return x * nx + y * ny + z * nz
end

local function along_surface(x, y, z, normal)
  local nx, ny, nz = parts(normal)
  local load = max(0 - x * nx - y * ny - z * nz, 0)
  return x + nx * load, y + ny * load, z + nz * load, load
end

local function between_surfaces(x, y, z, a, b)
  local ax, ay, az = parts(a)
  local cosine, on_a, on_b = dot(ax, ay, az, b), -dot(x, y, z, a), -dot(x, y, z, b)
  local sine_squared, load_a, load_b = 1 - cosine * cosine, on_a - cosine * on_b, on_b - cosine * on_a
  if sine_squared <= ROUNDING or load_a < 0 or load_b < 0 then
    local to_x, to_y, to_z, load = along_surface(x, y, z, on_a >= on_b and a or b)
    return to_x, to_y, to_z, load
  end
  local cx, cy, cz = parts(a:cross(b))
  local along = (x * cx + y * cy + z * cz) / sine_squared
  return cx * along, cy * along, cz * along, (load_a + load_b) / sine_squared
end

---The velocity nearest a wish that presses into neither surface, and the speed that they take up.
local function supported(x, y, z, a, b)
  local load
  x, y, z, load = (b and between_surfaces or along_surface)(x, y, z, a, b)
  return x, y, z, load
end

local function set_supports(self, ground, ground_normal, wall, wall_normal)
  if ground and wall and ground_normal:dot(wall_normal) > 1 - ROUNDING then
    wall, wall_normal = nil, nil
  elseif wall and (not ground or (wall_normal - ground_normal):dot(self.world.up_vector) > 0) then
    ground, ground_normal, wall, wall_normal = wall, wall_normal, ground, ground_normal
  end
  if ground ~= self.ground then
    self.ground = ground
  end
  self.ground_normal, self.wall, self.wall_normal = ground_normal, wall, wall_normal
end

---The entity sleeps after a whole tick without a move, when its supports are sure to touch it. Only `ground`
---wakes a sleeper, so one that leans on something else that can move stays awake.
local function rest(self, origin)
  if self.position ~= origin or (self.wall and self.wall ~= self.ground and self.wall.update) then
    self.velocity = STILL
  else
    projectile.rest(self)
  end
end

local function moves_along(self, normal, ax, ay, az)
  local vx, vy, vz = parts(self.velocity)
  return abs(dot(vx, vy, vz, normal)) <= sqrt(ax * ax + ay * ay + az * az) * self.world.dt
end

local function presses_on(normal, other, ax, ay, az)
  if other then
    ax, ay, az = along_surface(ax, ay, az, other)
  end
  return dot(ax, ay, az, normal) < 0
end

---A probe runs along the other support, so as not to find that one.
local function probe_end(self, normal, other)
  local x, y, z = parts(self.position)
  local nx, ny, nz = parts(other and (normal - other * normal:dot(other)):normalized() or normal)
  local reach = self.world.skin * SUPPORT_REACH
  return (new(x - nx * reach, y - ny * reach, z - nz * reach))
end

---The entity and the normal of a support, if it is still there and still needed.
local function find_support(self, normal, other, ax, ay, az)
  if not (normal and moves_along(self, normal, ax, ay, az) and presses_on(normal, other, ax, ay, az)) then
    return nil
  end
  local trace = self:trace(self.position, probe_end(self, normal, other))
  if not trace.hit or trace.all_solid then
    return nil
  elseif trace.fraction > 0 then
    self.position = trace.position
  end
  return trace.entity, trace.normal
end

local function check_supports(self, ax, ay, az)
  local carrier, b = self.ground, self.wall_normal
  local ground, ground_normal = find_support(self, self.ground_normal, b, ax, ay, az)
  set_supports(self, ground, ground_normal, find_support(self, b, ground_normal, ax, ay, az))
  if not self.ground then
    self.velocity = self.velocity + carrier.velocity
  end
end

---Whether a wish, kept off two surfaces, is clear of a third.
local function clears(wish, a, b, third)
  if not third then
    return true
  end
  local x, y, z = parts(wish)
  x, y, z = supported(x, y, z, a, b)
  return dot(x, y, z, third) >= -wish:length() * ROUNDING
end

---Of the supports so far, keeps the one that a wish still presses on beside the new one. False if it presses
---on all three, which leaves no way to move.
local function add_support(self, trace, wish)
  local ground, normal = self.ground, trace.normal
  local a, b = ground and self.ground_normal, ground and self.wall_normal
  if clears(wish, normal, a, b) then
    set_supports(self, trace.entity, normal, a and ground, a)
  elseif clears(wish, normal, b, a) then
    set_supports(self, trace.entity, normal, self.wall, b)
  else
    return false
  end
  return true
end

---On the ground a velocity is relative to it, since a lift carries its riders.
local function board(self)
  local relative, normal = self.velocity - self.ground.velocity, self.ground_normal
  self.velocity = relative - normal * max(relative:dot(normal), 0)
end

local function absorb(self)
  local x, y, z = parts(self.velocity)
  local load
  x, y, z, load = supported(x, y, z, self.ground_normal, self.wall_normal)
  self.velocity = new(slowed(x, y, z, load * friction_of(self)))
end

---A hit too soft to bounce. `gain` is what the rest of the tick adds to the velocity. False if it is wedged.
local function land(self, trace, gain)
  local carrier = self.ground
  if not add_support(self, trace, self.velocity + gain) then
    self.velocity = STILL
    return (add_support(self, trace, gain))
  elseif self.ground ~= carrier and self.ground.velocity ~= STILL then
    board(self)
  end
  absorb(self)
  return true
end

local function approach_speed(self, surface, normal)
  local vx, vy, vz = parts(self.velocity)
  local ux, uy, uz = parts(surface)
  return (dot(ux - vx, uy - vy, uz - vz, normal))
end

local function reflect(self, surface, normal, approach, out, friction)
  local vx, vy, vz = parts(self.velocity)
  local ux, uy, uz = parts(surface)
  local nx, ny, nz = parts(normal)
  vx, vy, vz = vx - ux + nx * approach, vy - uy + ny * approach, vz - uz + nz * approach
  vx, vy, vz = slowed(vx, vy, vz, (approach + out) * friction)
  return (new(ux + vx + nx * out, uy + vy + ny * out, uz + vz + nz * out))
end

---Bounces, if the speed away from the surface would then be more than `soft`.
local function rebound(self, trace, soft)
  local struck, normal = trace.entity, trace.normal
  local surface = struck == self.ground and STILL or struck.velocity
  local approach = approach_speed(self, surface, normal)
  local out = approach * check.between(self.restitution or RESTITUTION, "restitution", 0, 1e3)
  if out <= soft then
    return false
  end
  self.velocity = reflect(self, surface, normal, approach, out, friction_of(self))
  return true
end

---Inside a body, which has just been touched, the entity falls on through it. Inside a wall it stays.
local function engulfed(self, trace, acceleration, time)
  if not carom.has(trace.contents, "body") then
    set_supports(self, trace.entity)
    projectile.rest(self)
    return
  end
  local finish = self.velocity + acceleration * time
  local through = self:move((self.velocity + finish) * (time / 2), { ignore = trace.entity })
  self.velocity = through.hit and STILL or finish
end

---Answers a hit. Gives the time that is left of the leg: none, if the entity can go no farther.
local function collide(self, trace, ax, ay, az, time, origin)
  if trace.all_solid then
    engulfed(self, trace, new(ax, ay, az), time)
    return 0
  elseif rebound(self, trace, sqrt(ax * ax + ay * ay + az * az) * self.world.dt) then
    if self.ground then
      check_supports(self, ax, ay, az)
    end
  elseif not land(self, trace, new(ax, ay, az) * (time * (1 - trace.fraction))) then
    rest(self, origin)
    return 0
  end
  return time * (1 - trace.fraction)
end

---A chord runs below its arc, so at a hit the speed along the normal comes from the distance fallen, not from
---the time: otherwise each bounce would lose height that restitution does not take.
local function velocity_at_hit(self, trace, ax, ay, az, time)
  local fraction, _, _, _, nx, ny, nz = trace:unpack()
  local vx, vy, vz = parts(self.velocity)
  local before, pull, spent = vx * nx + vy * ny + vz * nz, ax * nx + ay * ny + az * nz, time * fraction
  local speed = sqrt(max(before * before + pull * (2 * before + pull * time) * spent, 0))
  local excess = before + pull * spent + speed
  return (new(vx + ax * spent - nx * excess, vy + ay * spent - ny * excess, vz + az * spent - nz * excess))
end

---Each kind of leg leaves the velocity as it is at the leg's end, and gives the trace of a hit.
local function fly_leg(self, ax, ay, az, time)
  local trace = advance(self, chord(self, ax, ay, az, time))
  if not trace then
    accelerate(self, ax, ay, az, time)
  elseif self.valid then
    self.velocity = velocity_at_hit(self, trace, ax, ay, az, time)
  end
  return trace
end

local function held_velocity(self)
  local vx, vy, vz = parts(self.velocity)
  vx, vy, vz = supported(vx, vy, vz, self.ground_normal, self.wall_normal)
  return (new(vx, vy, vz))
end

local function velocity_after_slide(self, start, ax, ay, az, time)
  local x, y, z = parts(start)
  local load
  x, y, z, load = supported(x + ax * time, y + ay * time, z + az * time, self.ground_normal, self.wall_normal)
  return (new(slowed(x, y, z, load * (friction_of(self) + ROUNDING))))
end

local function mean_travel(start, finish, time)
  local ax, ay, az = parts(start)
  local bx, by, bz = parts(finish)
  return (new((ax + bx) * time / 2, (ay + by) * time / 2, (az + bz) * time / 2))
end

local function slide_leg(self, ax, ay, az, time, origin)
  local start = held_velocity(self)
  local finish = velocity_after_slide(self, start, ax, ay, az, time)
  if finish == STILL and start == STILL then
    rest(self, origin)
    return nil
  end
  local trace = advance(self, mean_travel(start, finish, time))
  if self.valid then
    self.velocity = trace and start + (finish - start) * trace.fraction or finish
  end
  return trace
end

---Gives the time that is left after the leg.
local function run_leg(self, ax, ay, az, time, origin)
  local trace = (self.ground and slide_leg or fly_leg)(self, ax, ay, az, time, origin)
  return trace and self.valid and collide(self, trace, ax, ay, az, time, origin) or 0
end

---An `update` for grenades, gibs and balls: they fall, bounce, slide, come to rest and sleep.
---@param self carom.Entity
---@param dt number
local function bounce(self, dt)
  check_update(self, dt)
  local ax, ay, az = acceleration_of(self, self.gravity_scale or 1, dt)
  if self.ground then
    check_supports(self, ax, ay, az)
  end
  -- After four legs the entity waits for the next tick. They are written out, because a loop that nearly
  -- always ends at once keeps LuaJIT from compiling the tick.
  local origin = self.position
  local left = run_leg(self, ax, ay, az, dt, origin)
  if left > 0 then
    left = run_leg(self, ax, ay, az, left, origin)
    left = left > 0 and run_leg(self, ax, ay, az, left, origin) or 0
    if left > 0 then
      run_leg(self, ax, ay, az, left, origin)
    end
  end
end

return bounce
