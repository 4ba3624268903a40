-- `entity:walk`, one move of a character, which src/mover/walk.c makes.
local backend = require("carom.backend")
local body = require("carom.entity.body")
local check = require("carom.check")
local cos = require("carom.math").cos
local entity = require("carom.entity.class")
local gravity = require("carom.mover.gravity")
local registry = require("carom.entity.registry")
local setters = require("carom.entity.setters")
local shapes = require("carom.shape")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

---@class carom.WalkOptions
---@field mode? "walk"|"skate"|"float" Keeps to the ground; stands on it, but leaves it freely; or never stands.
---@field step_height? number 18.
---@field max_slope? number `acos(0.7)`.
---@field gravity_direction? carom.Vector Against the world's `up`.
---@field air_step? boolean It also steps while it is off the ground.
---@field ledge_guard? boolean It does not walk off a ledge.
---@field drop_through? boolean One-way platforms do not stop it.

local living, parts, read, body_walk = entity.living, vec3.parts, vec3.read, backend.body_walk
local moved, surface_name, set_ground = body.moved, registry.surface_name, setters.ground

local KNOWN = {
  mode = true,
  step_height = true,
  max_slope = true,
  gravity_direction = true,
  air_step = true,
  ledge_guard = true,
  drop_through = true,
}

-- As in carom.h.
local MODES = { walk = 0, skate = 1, float = 2 }

local NO_OPTIONS, STEP_HEIGHT, FLOOR_COSINE = {}, 18, 0.7

-- So that a slope of just `max_slope` is walkable, however its normal was rounded.
local SLOPE_SLACK = 1e-9

-- A wall is never a floor.
local LEAST_COSINE = 0.01

-- What C is told, and what that was made from. Most calls have the options of the one before, and change nothing.
local settings = backend.record("carom_walk")
local last_meter, last_up, last_mode, last_step, last_slope, last_air_step, last_guard, last_drop

-- A table's keys are checked the first time that it is seen.
local checked = setmetatable({ [NO_OPTIONS] = true }, { __mode = "k" })

local function fill(world, options)
  local mode, step, slope = options.mode, options.step_height, options.max_slope
  last_meter = nil
  settings.mode = MODES[mode == nil and "walk" or mode]
    or check.wrong(mode, "mode", '"walk", "skate" or "float"')
  settings.step_height = step == nil and STEP_HEIGHT * (world.meter / 32)
    or check.between(step, "step_height", 0, check.LIMIT)
  local cosine = slope and cos(check.between(slope, "max_slope", 0, math.pi / 2)) or FLOOR_COSINE
  settings.floor_cosine = math.max(cosine - SLOPE_SLACK, LEAST_COSINE)
  settings.up_x, settings.up_y, settings.up_z = parts(gravity.up(world, options.gravity_direction))
  settings.air_step, settings.ledge_guard = options.air_step and 1 or 0, options.ledge_guard and 1 or 0
  settings.drop_through = options.drop_through and 1 or 0
  last_mode, last_step, last_slope = mode, step, slope
  last_air_step, last_guard, last_drop = options.air_step, options.ledge_guard, options.drop_through
  -- A direction may be a table that the script changes, so it is never taken to be the same.
  last_meter, last_up = not options.gravity_direction and world.meter, world.up
end

local function configure(state, options)
  local world, shape = state.world, state.shape
  if options == nil then
    options = NO_OPTIONS
  elseif not checked[options] then
    check.options(options, "options", KNOWN)
    checked[options] = true
  end
  if shape and not shape._convex then
    shapes.read_convex(shape, "shape")
  end
  if
    world.meter ~= last_meter
    or world.up ~= last_up
    or options.mode ~= last_mode
    or options.step_height ~= last_step
    or options.max_slope ~= last_slope
    or options.air_step ~= last_air_step
    or options.ledge_guard ~= last_guard
    or options.drop_through ~= last_drop
    or options.gravity_direction
  then
    fill(world, options)
  end
end

-- Most ground is level, and needs no new vector.
local function new_ground_normal(world)
  local x, y, z = settings.ground_normal_x, settings.ground_normal_y, settings.ground_normal_z
  local up_x, up_y, up_z = parts(world.up_vector)
  return x * up_x + y * up_y + z * up_z == 1 and world.up_vector or vec3.new(x, y, z)
end

local function update_ground(self, state, slot, surface, turned)
  local world = state.world
  local ground, name = world._slots[slot + 1] or nil, surface_name(world, slot, surface)
  if ground ~= state.ground then
    set_ground(state, ground)
  end
  if turned ~= 0 then
    rawset(self, "ground_normal", ground and new_ground_normal(world))
  end
  rawset(self, "ground_surface", name)
end

-- This is apart so that its numbers die with it: LuaJIT cannot compile a branch while many are alive.
local function send(self, state, displacement)
  local nx, ny, nz = parts(self.ground_normal)
  local dx, dy, dz = read(displacement, "displacement")
  local x, y, z, ground, surface, turned, wall, outcome =
    body_walk(state.world._link, state._slot, settings, dx, dy, dz, nx or 0.0, ny or 0.0, nz or 0.0)
  return x, y, z, ground, surface, turned, wall, outcome
end

---One move of a character. It gets out of what it is inside, slides, steps, follows the ground and rides. It sets
---`ground`, `ground_normal` and `ground_surface`, and queues the contacts.
---@param displacement carom.Vector Relative to the ground, like the entity's `velocity`.
---@param options? carom.WalkOptions
---@return number x, number y, number z What the move has left of the entity's `velocity`, which it does not set.
---@return carom.Entity? wall The last wall or ceiling that was in the way.
---@return number? normal_x, number? normal_y, number? normal_z Its normal.
function Entity:walk(displacement, options)
  local state = living(self)
  configure(state, options)
  local x, y, z, ground, surface, turned, wall, outcome = send(self, state, displacement)
  moved(state, outcome)
  update_ground(self, state, ground, surface, turned)
  if wall < 0 then
    return x, y, z
  end
  return x,
    y,
    z,
    state.world._slots[wall + 1] or nil,
    settings.wall_normal_x,
    settings.wall_normal_y,
    settings.wall_normal_z
end

---How far the entity would have to rise to stand on top of what blocks a move.
---@param displacement carom.Vector Its level part counts.
---@param height number The most that it may rise.
---@param options? carom.WalkOptions Of these, `max_slope` and `gravity_direction` count.
---@return number? # Nil if nothing is in the way, or that has no floor on top within the height.
function Entity:ledge(displacement, height, options)
  local state = living(self)
  local x, y, z = read(displacement, "displacement")
  height = check.between(height, "height", 0, check.LIMIT)
  configure(state, options)
  local rise = backend.body_ledge(state.world._link, state._slot, settings, height, x, y, z)
  return rise > 0 and rise or nil
end

---Where a straight walk would end, if no character were in the way. It ends early at a wall, a ledge, lava or slime.
---@param displacement carom.Vector Its level part counts, or all of it in the mode `"float"`.
---@param options? carom.WalkOptions
---@return carom.Vec3
function Entity:try_walk(displacement, options)
  local state = living(self)
  local x, y, z = read(displacement, "displacement")
  configure(state, options)
  x, y, z = backend.body_stroll(state.world._link, state._slot, settings, x, y, z)
  return (vec3.new(x, y, z))
end

---A velocity near the given one that steers round other characters, where the level has room for that.
---@param velocity carom.Vector
---@param seconds number How far to look ahead.
---@param options? carom.WalkOptions
---@return carom.Vec3 velocity
---@return carom.Entity? other The first that the given velocity would hit.
---@return number? time The seconds until then.
function Entity:avoid(velocity, seconds, options)
  local state = living(self)
  local x, y, z = read(velocity, "velocity")
  seconds = check.between(seconds, "seconds", 0, check.LIMIT)
  configure(state, options)
  local slot, time
  x, y, z, slot, time = backend.body_avoid(state.world._link, state._slot, settings, seconds, x, y, z)
  if slot < 0 then
    return (vec3.new(x, y, z))
  end
  return vec3.new(x, y, z), state.world._slots[slot + 1] or nil, time
end
