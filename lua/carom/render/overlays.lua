-- What is drawn over the geometry. Each function gives the ends of lines, for a pen.
local carom = require("carom")

local overlays = {}

-- In metres: the arm of the cross on an entity without a shape.
local CROSS = 0.2

local function add(ends, from, to)
  ends[#ends + 1] = from
  ends[#ends + 1] = to
end

---The edges of the entities that pass a test.
---@param world carom.World
---@param test fun(entity: carom.Entity): any
---@return carom.Vec3[]
function overlays.edges(world, test)
  local flat, ends = world:debug_lines({ test = test }), {}
  for at = 1, #flat, 3 do
    ends[#ends + 1] = carom.vec3(flat[at], flat[at + 1], flat[at + 2])
  end
  return ends
end

---@param world carom.World
---@param entities carom.Entity[]
---@return carom.Vec3[]
function overlays.crosses(world, entities)
  local ends, arm = {}, CROSS * world.meter
  for _, entity in ipairs(entities) do
    for _, offset in ipairs({ carom.vec3(arm, 0, 0), carom.vec3(0, arm, 0), carom.vec3(0, 0, arm) }) do
      add(ends, entity.position - offset, entity.position + offset)
    end
  end
  return ends
end

---A post as tall as a player at each entity, with an arrow the way it faces.
---@param world carom.World
---@param entities carom.Entity[]
---@return carom.Vec3[]
function overlays.posts(world, entities)
  local ends, up = {}, world.up_vector * world.meter
  for _, entity in ipairs(entities) do
    local at, ahead = entity.position, entity.rotation * carom.vec3(1, 0, 0)
    local tip, barb = at + ahead * world.meter, ahead:cross(up) * 0.25
    add(ends, at - up * 0.75, at + up)
    add(ends, at, tip)
    add(ends, tip, at + ahead * (0.65 * world.meter) + barb)
    add(ends, tip, at + ahead * (0.65 * world.meter) - barb)
  end
  return ends
end

---@param points carom.Vec3[]
---@param offset carom.Vec3
---@return carom.Vec3[]
function overlays.dots(points, offset)
  local ends = {}
  for _, point in ipairs(points) do
    add(ends, point + offset, point + offset)
  end
  return ends
end

---A line through each list of points.
---@param chains carom.Vec3[][]
---@param offset carom.Vec3
---@return carom.Vec3[]
function overlays.chains(chains, offset)
  local ends = {}
  for _, chain in ipairs(chains) do
    for i = 1, #chain do
      add(ends, chain[math.max(i - 1, 1)] + offset, chain[i] + offset)
    end
  end
  return ends
end

return overlays
