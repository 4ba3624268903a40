-- The methods that loose bodies move by: a leg of flight, and the surfaces that they rest on. src/mover/flight.c and
-- support.c have the geometry.
local backend = require("carom.backend")
local body = require("carom.entity.body")
local check = require("carom.check")
local entity = require("carom.entity.class")
local gravity = require("carom.mover.gravity")
local result = require("carom.result")
local setters = require("carom.entity.setters")
local shapes = require("carom.shape")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

local living, read, parts, body_fly = entity.living, vec3.read, vec3.parts, backend.body_fly
local moved, accelerated = body.moved, body.accelerated

-- In seconds. A world's tick is never longer.
local LONGEST = 1e6

local function traceable(self)
  local state = living(self)
  local shape = state.shape
  if shape and not shape._convex then
    shapes.read_convex(shape, "shape")
  end
  return state
end

---Flies along the parabola that starts at the entity's `velocity`, stops at the first hit, and queues the contacts.
---It sets `velocity` to what that is at the end, or at the hit. A door or lift that runs into the entity is a hit too.
---@param acceleration carom.Vector
---@param time number
---@return carom.Trace? # Nil if nothing is hit.
function Entity:fly(acceleration, time)
  local state = traceable(self)
  local x, y, z = read(acceleration, "acceleration")
  if type(time) ~= "number" or not (time >= 0 and time <= LONGEST) then
    check.between(time, "time", 0, LONGEST)
  end
  local link = state.world._link
  local struck, outcome = body_fly(link, state._slot, time, x, y, z)
  moved(state, outcome)
  accelerated(state)
  if struck ~= 0 then
    return (backend.last_impact(link, nil))
  end
  return nil
end

local supports = backend.record("carom_supports")

local function load_supports(self, state)
  local ground, wall = state.ground, state.ground and self.wall
  supports.ground, supports.wall = body.slot_of(ground), entity.state_of(wall) and body.slot_of(wall) or -1
  supports.up_x, supports.up_y, supports.up_z = parts(gravity.up(state.world, self.gravity_direction))
  supports.ground_normal_x, supports.ground_normal_y, supports.ground_normal_z =
    read(ground and self.ground_normal or vec3.zero, "ground_normal")
  supports.wall_normal_x, supports.wall_normal_y, supports.wall_normal_z =
    read(ground and self.wall_normal or vec3.zero, "wall_normal")
end

local function store_supports(self, state)
  local slots = state.world._slots
  local ground, wall = slots[supports.ground + 1] or nil, slots[supports.wall + 1] or nil
  setters.ground(state, ground)
  self.ground_normal = ground
    and vec3.new(supports.ground_normal_x, supports.ground_normal_y, supports.ground_normal_z)
  self.wall, self.wall_normal =
    wall, wall and vec3.new(supports.wall_normal_x, supports.wall_normal_y, supports.wall_normal_z)
  accelerated(state)
end

---Drops those of the entity's supports, `ground` and `wall`, that have gone, or that it no longer presses on.
---@param acceleration carom.Vector
function Entity:keep_supports(acceleration)
  local state = traceable(self)
  local x, y, z = read(acceleration, "acceleration")
  load_supports(self, state)
  moved(state, backend.body_keep_supports(state.world._link, state._slot, supports, x, y, z))
  store_supports(self, state)
end

---Makes what the entity has hit one of its two supports, `ground` and `wall`.
---@param trace carom.Trace
---@param gain carom.Vector What the rest of the tick will add to its velocity.
---@return boolean # False if it would press on three surfaces, and so cannot move. Its velocity is then zero.
function Entity:add_support(trace, gain)
  local state = traceable(self)
  if not (result.is(trace) and trace.entity) then
    check.wrong(trace, "trace", "a trace result that has hit something")
  end
  local struck, x, y, z = entity.read_living(trace.entity, "trace.entity", state.world), read(gain, "gain")
  local _, _, _, _, nx, ny, nz = trace:unpack()
  load_supports(self, state)
  backend.body_add_support(state.world._link, state._slot, supports, struck._slot, nx, ny, nz, x, y, z)
  store_supports(self, state)
  return supports.wedged == 0
end
