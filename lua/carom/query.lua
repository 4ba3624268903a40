-- The queries that worlds and entities share. `mover` is the state of the entity that asks, or nil.
local contents = require("carom.contents")
local core = require("carom.core")
local filter = require("carom.filter")
local result = require("carom.result")
local backend = require("carom.backend")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

local read_vector, read_filter, read_convex, read_into =
  vec3.read, filter.read, shape.read_convex, result.read_into
local trace, held_contents = backend.trace, backend.contents
local SHOT = contents.bits.shot

local query = {}

---Checks the shape and the filter of a query along a line, and prepares the filter.
---@param world carom.World
---@param mover carom.EntityState?
---@param swept any
---@param given any
---@return integer mask
---@return any link
function query.prepare(world, mover, swept, given, ax, ay, az, bx, by, bz)
  read_convex(swept, "shape")
  local mask, link, test = read_filter(world, given, mover and mover.mask or SHOT)
  if test then
    filter.narrow(world, given, mover, swept, mask, ax, ay, az, bx, by, bz, 0)
  end
  return mask, link
end

local prepare = query.prepare

---The same for a slide, which can end anywhere within its length of its start.
---@param world carom.World
---@param mover carom.EntityState?
---@param swept any
---@param given any
---@return integer mask
---@return any link
function query.prepare_slide(world, mover, swept, given, x, y, z, dx, dy, dz)
  read_convex(swept, "shape")
  local mask, link, test = read_filter(world, given, mover and mover.mask or SHOT)
  if test then
    local reach = math.sqrt(dx * dx + dy * dy + dz * dz) + 2 * (given.step_height or 0) + world.skin
    filter.narrow(world, given, mover, swept, mask, x, y, z, x, y, z, reach)
  end
  return mask, link
end

---@param world carom.World
---@param mover carom.EntityState?
---@return carom.Trace
function query.trace(world, mover, from, to, swept, given, into)
  local ax, ay, az = read_vector(from, "from")
  local bx, by, bz = read_vector(to, "to")
  local mask, link = prepare(world, mover, swept, given, ax, ay, az, bx, by, bz)
  local slot = mover and mover._slot or -1
  return (
    trace(world._link, slot, swept and swept._link, mask, link, read_into(into), ax, ay, az, bx, by, bz)
  )
end

---@param world carom.World
---@param mover carom.EntityState?
---@return integer
function query.contents(world, mover, position, name, swept, given)
  local x, y, z = read_vector(position, name)
  local mask, link = prepare(world, mover, swept, given, x, y, z, x, y, z)
  return (held_contents(world._link, mover and mover._slot or -1, swept and swept._link, mask, link, x, y, z))
end

local function by_id(a, b)
  return a.id < b.id
end

---@param world carom.World
---@param mover carom.EntityState?
---@return carom.Entity[]
function query.overlapping(world, mover, position, swept, given)
  local x, y, z = read_vector(position, "position")
  local mask, link = prepare(world, mover, swept, given, x, y, z, x, y, z)
  local found =
    core.overlapping(world[1], mover and mover._slot, swept and swept[1], mask, filter.handle(link), x, y, z)
  for i, slot in ipairs(found) do
    found[i] = world._slots[slot + 1]
  end
  table.sort(found, by_id)
  return found
end

return query
