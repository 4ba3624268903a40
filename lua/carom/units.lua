-- Converting between conventions: anything with `up` and `meter`, such as a map or a world.
local core = require("carom.core")
local quat = require("carom.quat")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

---@alias carom.Units { up: "z"|"y", meter: number }

local units = {}

-- Defaults are given for this many units in a metre.
units.METER = 32

---@param from carom.Units|carom.Map
---@param to carom.Units|carom.World
---@return number x, number y, number z
function units.turn(from, to, x, y, z)
  if from.up == to.up then
    return x, y, z
  elseif to.up == "y" then
    return x, z, 0 - y
  end
  return x, 0 - z, y
end

---@param from carom.Units|carom.Map
---@param to carom.Units|carom.World
---@return carom.Vec3
function units.point(from, to, x, y, z)
  local scale = to.meter / from.meter
  return vec3.new(units.turn(from, to, x * scale, y * scale, z * scale))
end

---@param from carom.Units
---@param to carom.Units|carom.World
---@param rotation carom.Quat
---@return carom.Quat
function units.rotation(from, to, rotation)
  local x, y, z = units.turn(from, to, rotation.x, rotation.y, rotation.z)
  return quat.new(x, y, z, rotation.w)
end

local converted = setmetatable({}, { __mode = "k" })

---One of a map's models in a world's convention. Each is converted once, and then shared.
---@param map carom.Map
---@param world carom.World
---@param model carom.Shape
---@return carom.Shape
function units.model(map, world, model)
  if map.up == world.up and map.meter == world.meter then
    return model
  end
  converted[model] = converted[model] or { y = {}, z = {} }
  local by_meter = converted[model][world.up]
  if not by_meter[world.meter] then
    local x, y, z =
      units.point(map, world, 1, 0, 0), units.point(map, world, 0, 1, 0), units.point(map, world, 0, 0, 1)
    local handle = core.shape_convert(model[1], x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z)
    local origin = { digest = map._digest, name = model._origin.name, up = world.up, meter = world.meter }
    by_meter[world.meter] = shape.wrap(handle, "model", model._surfaces, { _origin = origin })
  end
  return by_meter[world.meter]
end

return units
