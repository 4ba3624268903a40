-- A character: the `update` of anything that walks. docs/movement.md lists its fields.
--
-- A tick is a chain of phases, each of which does a query or two and gives the next phase, or nothing. Nested
-- calls would say the same, but LuaJIT compiles every path through them on its own, and those are too many and
-- too long. The paths of a chain all meet again at its loop.
local air = require("carom.behaviours.walk.air")
local check_update = require("carom.behaviours.check_update")
local crouch = require("carom.behaviours.walk.crouch")
local footing = require("carom.behaviours.walk.footing")
local ground = require("carom.behaviours.walk.ground")
local ladder = require("carom.behaviours.walk.ladder")
local surroundings = require("carom.behaviours.walk.surroundings")
local walker = require("carom.behaviours.walk.walker")
local water = require("carom.behaviours.walk.water")

local function walk_or_jump(w)
  if not w.entity.ground then
    return air.steer
  elseif not w.jump then
    return ground.accelerate
  end
  w.vz = w.jump_speed
  footing.take_off(w)
  return air.steer
end

local function find_ground(w)
  footing.settle(w, footing.look(w, 0.0))
  return walk_or_jump
end

local function swim_or_walk(w)
  local self = w.entity
  if water.is_swimming(w) then
    return water.stroke
  elseif w.vz > 0 then
    footing.leave(w)
    return air.steer
  elseif self.ground then
    -- One that has been teleported must not jump off thin air.
    return (w.jump or not self.ground_normal) and find_ground or ground.accelerate
  end
  -- One that has just been placed may be standing already.
  return w.vz == 0 and find_ground or air.steer
end

local function try_ladder(w)
  w.entity.on_ladder = ladder.hold(w)
  return w.entity.on_ladder and air.glide or swim_or_walk
end

local function look_around(w)
  crouch.update(w)
  w.entity.on_ladder = false
  return surroundings.sense(w) and try_ladder or swim_or_walk
end

local function listen(w)
  walker.load_input(w)
  return look_around
end

local function begin(w)
  walker.load_fields(w)
  return listen
end

---Walks, jumps, crouches, swims and climbs, as `self.input` asks.
---@param self carom.Entity
---@param dt number
local function walk(self, dt)
  check_update(self, dt)
  local w = walker.of(self)
  ---@type carom.WalkPhase?
  local phase = begin
  w.time = dt
  -- With the test inside the loop, LuaJIT compiles the way out once, and not once for each last phase.
  while true do
    if not phase then
      return
    end
    phase = phase(w)
  end
end

return walk
