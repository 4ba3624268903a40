-- A cutaway view into a level from outside, by depth peeling. Rays start at the height of the cut and pass
-- through sky. A level is sealed if it is closed all round, and the void is what lies outside it. There, rays also
-- pass through each surface that faces the void, which takes the roofs and the near walls away.
local carom = require("carom")
local camera = require("carom.render.camera")

---@class carom.Cut
---@field height number Along `up`; `math.huge` for none.
---@field sealed boolean

local cutaway = {}

local SKY = carom.mask("sky")

-- How many surfaces a ray passes through before it is given up as showing nothing.
local LAYER_LIMIT = 64

-- In metres: how far behind a wall's face its section is drawn. Deeper solid would hide the rooms beyond it.
local SECTION_DEPTH = 1

---Whether no ray gets out of the level from a point. The rays form a Fibonacci lattice on a sphere.
---@param world carom.World
---@param point carom.Vec3
---@return boolean
function cutaway.is_sealed(world, point)
  local mins, maxs = world.map:bounds()
  local RAYS = 64
  for i = 1, RAYS do
    local rise = (2 * i - 1) / RAYS - 1
    local direction = camera.heading(world, 2.4 * i) * math.sqrt(1 - rise * rise) + world.up_vector * rise
    if not world:trace(point, point + direction * mins:distance(maxs)).hit then
      return false
    end
  end
  return true
end

---Gives the samples whose points are inside the level, and adds the rest to `outside`. A point is inside if a
---ray straight up and a ray back toward the camera both hit something.
local function part_by_side(rays, view, samples, outside)
  for _, direction in ipairs({ rays.world.up_vector, -view.level_forward }) do
    local batch, enclosed = rays:probe(samples, direction * view.far), {}
    for i, sample in ipairs(samples) do
      local list = batch:get(i) < 1 and not batch:solid(i) and enclosed or outside
      list[#list + 1] = sample
    end
    samples = enclosed
  end
  return samples
end

---Sets each sample's point to the start of its ray, plus an offset.
local function shift(samples, offset)
  local x, y, z = offset:unpack()
  for _, s in ipairs(samples) do
    s.x, s.y, s.z = s.ox + s.dx * s.start + x, s.oy + s.dy * s.start + y, s.oz + s.dz * s.start + z
  end
end

---Marks as `section` the samples that start inside a wall, close behind a face that shows. Gives the others.
local function mark_sections(rays, view, cut, samples)
  shift(samples, carom.vec3())
  local batch, buried, open = rays:probe(samples, carom.vec3()), {}, {}
  for i, sample in ipairs(samples) do
    local list = batch:solid(i) and not carom.has(select(5, batch:get(i)), SKY) and buried or open
    list[#list + 1] = sample
  end
  shift(buried, view.level_forward * (-SECTION_DEPTH * rays.world.meter))
  for _, sample in ipairs(cut.sealed and part_by_side(rays, view, buried, open) or buried) do
    sample.section, sample.depth = true, sample.start
    sample.nx, sample.ny, sample.nz = rays.world.up_vector:unpack()
  end
  return open
end

---Casts the rays once. Gives the samples that hit a surface to be left out, with `start` moved behind it.
local function peel(rays, view, cut, samples)
  rays:look(samples, view.far)
  local met, passed = {}, {}
  for _, sample in ipairs(samples) do
    if sample.depth < math.huge then
      local list = carom.has(sample.contents, SKY) and passed or met
      list[#list + 1] = sample
    end
  end
  if cut.sealed then
    part_by_side(rays, view, met, passed)
  end
  local skin = rays.world.skin
  for _, s in ipairs(passed) do
    local approach = math.max(math.abs(s.nx * s.dx + s.ny * s.dy + s.nz * s.dz), 0.01)
    s.start, s.depth = math.min(s.depth + 2 * skin / approach, view.far), math.huge
  end
  return passed
end

---Fills each sample of an aimed row with the first surface that the cutaway keeps.
---@param rays carom.Caster
---@param view carom.Camera
---@param cut carom.Cut
---@param samples carom.RenderSample[]
function cutaway.look(rays, view, cut, samples)
  local ux, uy, uz = rays.world.up_vector:unpack()
  local descent = -view.forward:dot(rays.world.up_vector)
  for _, s in ipairs(samples) do
    s.start = math.max(0, math.min((s.ox * ux + s.oy * uy + s.oz * uz - cut.height) / descent, view.far))
  end
  samples = mark_sections(rays, view, cut, samples)
  for _ = 1, LAYER_LIMIT do
    if #samples > 0 then
      samples = peel(rays, view, cut, samples)
    end
  end
end

return cutaway
