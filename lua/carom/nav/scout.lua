-- The scout sweeps the character's shape through the stage, navigation's own copy of the world (stage.lua). It
-- takes and gives plain numbers with z up, whatever the world's `up` is.
local carom = require("carom")
local new_stage = require("carom.nav.stage")
local read_settings = require("carom.nav.settings")
local steering = require("carom.behaviours.steering")

---@class carom.Scout
---@field world carom.World
---@field stage carom.Stage
---@field last carom.Trace That of the latest sweep, until the next.
---@field foot number The height of the shape's lowest point above its origin.
---@field reach number Half its width.
---@field [string] any The settings, and more measures.
local Scout = {}
Scout.__index = Scout

local sqrt = math.sqrt

---Sweeps the shape. Zones stop it too, unless it is given the filter `solid`.
---@return number fraction, number x, number y, number z, number normal_x, number normal_y, number normal_z
function Scout:sweep(ax, ay, az, bx, by, bz, filter)
  local join = self.join
  local trace =
    self.solids:trace(join(ax, ay, az), join(bx, by, bz), self.shape, filter or self.wary, self.last)
  local fraction, x, y, z, nx, ny, nz = trace:unpack()
  if self.y_up then
    return fraction, x, z, y, nx, nz, ny
  end
  return fraction, x, y, z, nx, ny, nz
end

---@return boolean
function Scout:clear(ax, ay, az, bx, by, bz, filter)
  return self:sweep(ax, ay, az, bx, by, bz, filter) == 1 and not self.last.start_solid
end

---@return carom.Trace
function Scout:ray(ax, ay, az, bx, by, bz, filter)
  local join = self.join
  return (self.solids:trace(join(ax, ay, az), join(bx, by, bz), nil, filter or self.solid, self.last_ray))
end

---@return boolean
function Scout:inside(x, y, z, filter)
  return (self.solids:overlaps(self.join(x, y, z), self.shape, filter))
end

---Whether the shape is in liquid to the waist, where a walker swims.
---@return boolean
function Scout:swims(x, y, z)
  return self.solids:contents(self.join(x, y, z + self.foot + self.height / 2), nil, "liquid") ~= 0
end

---Whether there is a floor within `depth` below a point.
---@return boolean
function Scout:floor_below(x, y, z, depth)
  local _, _, up = self.split(self:ray(x, y, z, x, y, z - depth).normal)
  return up >= self.floor_z
end

-- A round shape meets the edge of a stair at any angle. What counts is the tread behind that edge.
local function on_tread(self, nx, ny)
  local x, y, z = self.split(self.last.point)
  local behind, margin = 2 * self.skin / sqrt(math.max(nx * nx + ny * ny, 1e-4)), 2 * self.skin / self.floor_z
  return self:floor_below(x - nx * behind, y - ny * behind, z + margin, 2 * margin)
end

---Lowers the shape by at most `depth`.
---@return number? z Nil if it hits nothing.
---@return number? bearing The height of the point that bears it, if it can stand there.
function Scout:lower(x, y, z, depth, filter, climbing)
  local fraction, _, _, rest, nx, ny, nz = self:sweep(x, y, z, x, y, z - depth, filter)
  local last = self.last
  if fraction == 1 or last.all_solid then
    return nil
  elseif carom.has(last.contents, self.no_floor) then
    return rest
  end
  local foot, bearing = rest + self.foot, select(3, self.split(last.point))
  local stands = nz >= self.floor_z
    or self.round
      and on_tread(self, nx, ny)
      and (climbing or self:floor_below(x, y, foot, foot - bearing + self.step_height + self.skin))
  return rest, stands and (self.round and bearing or foot - self.skin) or nil
end

---The zone that stopped the latest sweep, if one did.
---@return carom.Entity?
function Scout:zone()
  local entity = self.last.entity
  return entity and entity.is_zone and entity or nil
end

---Tells the caller how far a stage is, about a hundred times.
function Scout:report(stage, done, total)
  if self.progress and (done == total or done % math.ceil(total / 100) == 0) then
    self.progress(stage, done / total)
  end
end

local function measure(self, world, rotation)
  local scratch = carom.world(nil, { up = world.up, meter = world.meter })
  local mins, maxs = scratch:add(self.shape, { rotation = rotation }):bounds()
  local ax, ay, az = self.split(mins)
  local bx, by, bz = self.split(maxs)
  self.foot, self.height = az, math.max(bz - az, self.unit)
  self.reach = math.max(bx - ax, by - ay, 2 * self.unit) / 2
  self.round = self.shape.kind ~= "box"
end

local function as_filter(mask, given)
  if given.rotation == nil and given.back_faces == nil then
    return mask
  end
  return { mask = mask, rotation = given.rotation, back_faces = given.back_faces }
end

---@param world carom.World
---@param options? carom.NavOptions
---@return carom.Scout
return function(world, options)
  local self = setmetatable(read_settings(world, options), Scout)
  local stage = new_stage(world, self.filter)
  self.world, self.stage, self.solids = world, stage, stage.solids
  self.skin, self.gravity, self.y_up = world.skin, world.gravity, world.up == "y"
  self.split, self.join = steering.axes(world)
  self.solid, self.wary =
    as_filter(stage.mask, self.filter), as_filter(carom.mask(stage.mask, "trigger"), self.filter)
  self.no_floor = carom.mask("sky", "trigger")
  self.last, self.last_ray =
    stage.solids:trace({ 0, 0, 0 }, { 0, 0, 0 }), stage.solids:trace({ 0, 0, 0 }, { 0, 0, 0 })
  self.steepest = sqrt(1 - self.floor_z * self.floor_z) / self.floor_z
  -- A walker reaches its speed in this distance, with a fifth to spare.
  self.run_up = 1.2 * self.speed * self.speed / (2 * steering.ACCELERATION * self.unit)
  measure(self, world, self.filter.rotation)
  return self
end
