-- A walker is an entity's fields for one tick, as plain numbers, with z up whatever the world's `up` is. It is
-- filled again each tick, so a snapshot needs none of it.
local carom = require("carom")
local check = require("carom.check")
local read_vector = require("carom.vec3").read

---@class carom.Walker
---@field entity carom.Entity
---@field split fun(vector: carom.Vec3): number, number, number From the world's axes to the walker's.
---@field join fun(x: number, y: number, z: number): carom.Vec3 And back.
---@field unit number The length that 1 is in a default.
---@field floor_z number The least z of a normal that can be stood on.
---@field time number What is left of the tick.
---@field build carom.Build
---@field [string] any

---@alias carom.WalkPhase fun(w: carom.Walker): carom.WalkPhase?

local abs, sqrt, vec3, between, LIMIT = math.abs, math.sqrt, carom.vec3, check.between, check.LIMIT

local FLOOR_Z, NO_INPUT = 0.7, {}

-- So that a slope of just `max_slope` is walkable, however its normal was rounded.
local SLOPE_SLACK = 1e-9

local split_z_up = vec3().unpack

local function split_y_up(vector)
  local x, y, z = split_z_up(vector)
  return x, z, y
end

local function join_y_up(x, y, z)
  return (vec3(x, z, y))
end

-- Every walker has all its fields from the start, since LuaJIT compiles code anew for each layout of a table.
local function create(self)
  local world = self.world
  local y_up = world.up == "y"
  -- stylua: ignore
  local w = {
    entity = self, y_up = y_up, unit = world.meter / 32, skin = world.skin, floor_z = FLOOR_Z - SLOPE_SLACK,
    split = y_up and split_y_up or split_z_up,
    join = y_up and join_y_up or vec3,
    result = world:trace(self.position, self.position),
    ray = world:trace(self.position, self.position),
    moved = world:trace(self.position, self.position),
    -- From the entity and its input.
    speed = 0.0, step_height = 0.0, jump_speed = 0.0, gravity = 0.0, build = false, jump = false, crouch = false,
    move_x = 0.0, move_y = 0.0, move_z = 0.0,
    vx = 0.0, vy = 0.0, vz = 0.0, stored_x = 0.0, stored_y = 0.0, stored_z = 0.0,
    -- From one phase to the next.
    time = 0.0, dx = 0.0, dy = 0.0, dz = 0.0, depth = 0.0, hits = 0, slide_hits = false, after_slide = false,
    falling = false, wall = false, wall_x = 0.0, wall_y = 0.0, wall_height = 0.0, rise_x = 0.0, rise_y = 0.0,
    start_height = 0.0, greatest_drop = 0.0, highest = 0.0, raised = false, crossed = false,
  }
  self._walker = w
  return w
end

local walker = {}

---A field that is a number from zero up.
---@param self carom.Entity
---@param name string
---@param default number
---@return number
function walker.setting(self, name, default)
  local value = self[name]
  return value == nil and default or between(value, name, 0, LIMIT)
end

local setting = walker.setting

local function load_slope(w, max_slope)
  if max_slope ~= w.max_slope then
    local cosine = max_slope and carom.math.cos(between(max_slope, "max_slope", 0, math.pi / 2)) or FLOOR_Z
    -- A wall is never a floor.
    w.max_slope, w.floor_z = max_slope, math.max(cosine - SLOPE_SLACK, 0.01)
  end
end

---@param self carom.Entity
---@return carom.Walker
function walker.of(self)
  return self._walker or create(self)
end

---@param w carom.Walker
function walker.load_fields(w)
  local self, unit = w.entity, w.unit
  local scale = self.gravity_scale
  w.speed = setting(self, "speed", 320 * unit)
  w.step_height = setting(self, "step_height", 18 * unit)
  w.jump_speed = setting(self, "jump_speed", 270 * unit)
  w.gravity = self.world.gravity * (scale == nil and 1.0 or check.number(scale, "gravity_scale"))
  w.vx, w.vy, w.vz = w.split(self.velocity)
  w.stored_x, w.stored_y, w.stored_z = w.vx, w.vy, w.vz
  load_slope(w, self.max_slope)
end

---@param w carom.Walker
function walker.load_input(w)
  local input = w.entity.input
  local x, y, z = 0.0, 0.0, 0.0
  input = input == nil and NO_INPUT or check.table(input, "input")
  if input.move ~= nil then
    x, y, z = read_vector(input.move, "input.move")
  end
  if w.y_up then
    y, z = z, y
  end
  local length = math.max(sqrt(x * x + y * y + z * z), 1.0)
  w.move_x, w.move_y, w.move_z = x / length, y / length, z / length
  w.jump, w.crouch = input.jump or false, input.crouch or false
end

---The last phase. It is also called before a move, since a contact reports the entity's velocity.
---@param w carom.Walker
function walker.store_velocity(w)
  local x, y, z = w.vx, w.vy, w.vz
  if abs(x - w.stored_x) + abs(y - w.stored_y) + abs(z - w.stored_z) ~= 0 then
    w.entity.velocity, w.stored_x, w.stored_y, w.stored_z = w.join(x, y, z), x, y, z
  end
end

---The phase for a walker that is inside something, such as another that was spawned on the same spot.
---@param w carom.Walker
function walker.work_free(w)
  local self = w.entity
  local filter = { mask = self.mask, ignore = { self, self.owner }, rotation = self.rotation }
  self.position = self.world:depenetrate(self.position, self.shape, filter) or self.position
  w.vz = 0.0
  return walker.store_velocity
end

---Changes the velocity toward another, by no more than `most`.
---@param w carom.Walker
---@param x number
---@param y number
---@param z number
---@param most number
function walker.approach(w, x, y, z, most)
  local dx, dy, dz = x - w.vx, y - w.vy, z - w.vz
  local gap = sqrt(dx * dx + dy * dy + dz * dz)
  if gap <= most then
    w.vx, w.vy, w.vz = x, y, z
  else
    local share = most / gap
    w.vx, w.vy, w.vz = w.vx + dx * share, w.vy + dy * share, w.vz + dz * share
  end
end

---What the walker would hit on a move from a position. The next probe overwrites the result.
---@param w carom.Walker
---@param from carom.Vec3
---@param dx number
---@param dy number
---@param dz number
---@return carom.Trace
function walker.probe(w, from, dx, dy, dz)
  local x, y, z = w.split(from)
  return (w.entity:trace(from, w.join(x + dx, y + dy, z + dz), nil, w.result))
end

---@param w carom.Walker
---@param point carom.Vec3
---@return number
function walker.height(w, point)
  return w.y_up and point.y or point.z
end

return walker
