-- What walking needs to know of a shape. Shapes never change, so it is worked out once for each.
local carom = require("carom")

---@class carom.Build
---@field foot number The height of the shape's lowest point above its origin.
---@field height number
---@field reach number Half its width.
---@field roundness number How far above its lowest point it can be borne.
---@field surround carom.Shape A slightly wider box, which meets the ladders that the shape touches.
---@field crouched carom.Shape|false

-- Quake's player crouches from 56 units to 40.
local CROUCHED_SHARE = 40 / 56

-- A share of the width. It is half a unit for Quake's player: more than a skin, and too little to see.
local LADDER_REACH = 1 / 60

local known = { y = setmetatable({}, { __mode = "k" }), z = setmetatable({}, { __mode = "k" }) }

local function crouched(shape, mins, maxs, lowering)
  if shape.kind == "capsule" then
    return carom.capsule(shape.radius, math.max(shape.height - lowering:length(), 2 * shape.radius))
  end
  return shape.kind == "box" and carom.box(mins, maxs - lowering)
end

local function measure(shape, world)
  local up = world.up_vector
  local mins, maxs = shape:bounds(world.up)
  local height = (maxs - mins):dot(up)
  local across = maxs - mins - up * height
  local margin = across * LADDER_REACH
  return {
    foot = mins:dot(up),
    height = height,
    reach = math.max(across:unpack()) / 2,
    roundness = shape.kind == "box" and 0 or shape.radius or height,
    surround = carom.box(mins - margin, maxs + margin),
    crouched = crouched(shape, mins, maxs, up * (height - height * CROUCHED_SHARE)),
  }
end

---@param shape carom.Shape
---@param world carom.World
---@return carom.Build
return function(shape, world)
  local builds = known[world.up]
  if not builds[shape] then
    builds[shape] = measure(shape, world)
  end
  return builds[shape]
end
