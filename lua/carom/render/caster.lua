-- Casting the rays of one row of samples, a batch at a time.
local carom = require("carom")

---One ray of the picture, and what it met.
---@class carom.RenderSample
---@field ox number
---@field oy number
---@field oz number
---@field dx number
---@field dy number
---@field dz number
---@field start number The depth at which the ray starts.
---@field depth number The depth of the hit; `math.huge` without one.
---@field x number With `y` and `z`, the point that was hit, just off the surface.
---@field y number
---@field z number
---@field nx number With `ny` and `nz`, the normal there.
---@field ny number
---@field nz number
---@field contents integer
---@field entity carom.Entity?
---@field surface string?
---@field section boolean Whether it shows the cut through a solid.
---@field occlusion number Ambient occlusion: the share of its surroundings that is blocked, from 0 to 1.
---@field subpixel integer Its index among the samples of its pixel.

---@class carom.Caster
---@field world carom.World
---@field pool carom.Threads
---@field batches table<integer, carom.TraceBatch> By size.
local Caster = {}
Caster.__index = Caster

local VISIBLE = carom.mask("shot", "liquid")

-- Batches come in multiples of this size and are kept: a few spare lines cost less than new buffers.
local BATCH_STEP = 32

-- The cosine of the least turn that counts as a crease: 20 degrees, so that curved patches stay smooth.
local CREASE = 0.94

local caster = {}

---@param world carom.World
---@param pool carom.Threads
---@return carom.Caster
function caster.new(world, pool)
  return setmetatable({ world = world, pool = pool, batches = {} }, Caster)
end

---@param width integer
---@return carom.RenderSample[]
function caster.row(width)
  local samples = {}
  for i = 1, width do
    samples[i] = { depth = math.huge }
  end
  return samples
end

---Edge detection: whether the normal turns, or the surface steps, between two neighbouring samples.
---@param a carom.RenderSample
---@param b carom.RenderSample?
---@param least_step number
---@return boolean
function caster.has_edge(a, b, least_step)
  if not b or b.depth == math.huge or a.section or b.section then
    return false
  end
  return a.nx * b.nx + a.ny * b.ny + a.nz * b.nz < CREASE
    or math.abs((b.x - a.x) * a.nx + (b.y - a.y) * a.ny + (b.z - a.z) * a.nz) > least_step
end

---Traces the line that `line` gives for each sample. The results have the samples' indices.
---@param samples carom.RenderSample[]
---@param line fun(sample: carom.RenderSample): number, number, number, number, number, number
---@param mask? carom.Mask
---@return carom.TraceBatch
function Caster:cast(samples, line, mask)
  local size = math.ceil(#samples / BATCH_STEP) * BATCH_STEP
  local batch = self.batches[size] or carom.trace_batch(size, self.pool)
  self.batches[size] = batch
  for i = 1, #samples do
    batch:set(i, line(samples[i]))
  end
  self.world:trace_batch(batch, nil, mask)
  return batch
end

---Traces a secondary ray from each sample's hit point, along an offset.
---@param samples carom.RenderSample[]
---@param offset carom.Vec3
---@return carom.TraceBatch
function Caster:probe(samples, offset)
  local x, y, z = offset:unpack()
  return self:cast(samples, function(s)
    return s.x, s.y, s.z, s.x + x, s.y + y, s.z + z
  end)
end

---Casts the primary rays: fills each sample with its first hit between its `start` and the depth `far`.
---@param samples carom.RenderSample[]
---@param far number
function Caster:look(samples, far)
  local batch = self:cast(samples, function(s)
    local near = s.start
    return s.ox + s.dx * near,
      s.oy + s.dy * near,
      s.oz + s.dz * near,
      s.ox + s.dx * far,
      s.oy + s.dy * far,
      s.oz + s.dz * far
  end, VISIBLE)
  for i = 1, #samples do
    local s, fraction, nx, ny, nz, contents, entity = samples[i], batch:get(i)
    local _, all_solid = batch:solid(i)
    s.nx, s.ny, s.nz, s.contents, s.entity = nx, ny, nz, contents, entity
    local depth = s.start + (far - s.start) * fraction
    s.x, s.y, s.z = s.ox + s.dx * depth, s.oy + s.dy * depth, s.oz + s.dz * depth
    s.depth = entity and not all_solid and depth or math.huge
    s.surface, s.section = batch:surface(i), false
  end
end

return caster
