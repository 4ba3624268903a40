-- Painting the geometry: a colour for each surface, one directional light, ambient occlusion, and a line at each edge.
local carom = require("carom")
local caster = require("carom.render.caster")
local cutaway = require("carom.render.cutaway")
local palette = require("carom.render.palette")

-- In metres: how near a surface must be to occlude another.
local OCCLUSION_REACH = 1.25

-- The ambient occlusion rays of each sample, and the share of the light that full occlusion takes away.
local OCCLUSION_RAYS, OCCLUSION_STRENGTH = 3, 0.6

-- Occlusion is rounded to this many levels. That is too fine to see, and halves the size of the PNG file.
local OCCLUSION_STEPS = 16

-- The least step that is drawn as an edge, in samples' widths, and the share of the light that an edge keeps.
local EDGE_STEP, EDGE_LIGHT = 2, 0.5

local GOLDEN_ANGLE = 2.399963229728653

local has_edge, huge, sqrt = caster.has_edge, math.huge, math.sqrt

---Directions spread evenly over a sphere, as a Fibonacci lattice. The samples of a pixel share them out. Every
---pixel uses the same set, so the picture has no noise.
local function spread(count)
  local directions = {}
  for i = 1, count do
    local z = (2 * i - 1) / count - 1
    local radius, angle = sqrt(1 - z * z), GOLDEN_ANGLE * i
    directions[i] = { radius * carom.math.cos(angle), radius * carom.math.sin(angle), z }
  end
  return directions
end

---Sets the `occlusion` of a row of samples. Adding the normal to a direction turns it away from the surface, and
---weights the rays roughly by the cosine.
local function find_occlusion(rays, samples, directions, row, supersampling)
  local lit, reach = {}, OCCLUSION_REACH * rays.world.meter
  for column, sample in ipairs(samples) do
    sample.occlusion, sample.subpixel = 0, row % supersampling * supersampling + column % supersampling + 1
    lit[#lit + 1] = sample.depth < huge and not sample.section and sample or nil
  end
  for first = 0, #directions - 1, supersampling * supersampling do
    local batch = rays:cast(lit, function(s)
      local direction = directions[first + s.subpixel]
      local x, y, z = 1.1 * s.nx + direction[1], 1.1 * s.ny + direction[2], 1.1 * s.nz + direction[3]
      local scale = reach / sqrt(x * x + y * y + z * z)
      return s.x, s.y, s.z, s.x + x * scale, s.y + y * scale, s.z + z * scale
    end, "solid")
    for i = 1, #lit do
      lit[i].occlusion = lit[i].occlusion + (1 - batch:get(i)) / OCCLUSION_RAYS
    end
  end
end

---Gives a function that lights a sample, given its neighbours to the left and above.
local function lighting(world, view)
  local lx, ly, lz = (world.up_vector - view.level_forward * 0.25 - view.right * 0.45):normalized():unpack()
  return function(s, left, above)
    local occlusion = math.floor(s.occlusion * OCCLUSION_STEPS + 0.5) / OCCLUSION_STEPS
    local light = (0.76 + 0.24 * (s.nx * lx + s.ny * ly + s.nz * lz)) * (1 - OCCLUSION_STRENGTH * occlusion)
    local step = EDGE_STEP * view:footprint(s.depth) + world.skin
    return (has_edge(s, left, step) or has_edge(s, above, step)) and light * EDGE_LIGHT or light
  end
end

---Gives a function that colours a sample. Neighbours are mostly alike, so it keeps the last answer.
local function colouring(background)
  local contents, entity, surface, colour
  return function(s)
    if s.depth == huge or s.section then
      return s.section and palette.section or background
    elseif s.contents ~= contents or s.entity ~= entity or s.surface ~= surface then
      contents, entity, surface = s.contents, s.entity, s.surface
      colour = palette.surface(contents, entity, surface)
    end
    return colour
  end
end

local function look(rays, view, cut, samples)
  if cut then
    return cutaway.look(rays, view, cut, samples)
  end
  for _, sample in ipairs(samples) do
    sample.start = 0
  end
  rays:look(samples, view.far)
end

---Fills the canvas.
---@param canvas carom.Canvas
---@param rays carom.Caster
---@param view carom.Camera
---@param cut carom.Cut? For an orthographic camera.
local function paint(canvas, rays, view, cut)
  local background, directions =
    cut and palette.void or palette.sky, spread(OCCLUSION_RAYS * canvas.supersampling * canvas.supersampling)
  local light_of, colour_of = lighting(rays.world, view), colouring(background)
  local samples, above = caster.row(view.width), caster.row(view.width)
  for row = 1, view.height do
    view:aim(samples, row)
    look(rays, view, cut, samples)
    find_occlusion(rays, samples, directions, row, canvas.supersampling)
    for column, sample in ipairs(samples) do
      local colour = colour_of(sample)
      local plain = colour == background or colour == palette.section
      local light = plain and 1 or light_of(sample, samples[column - 1], above[column])
      canvas:set((row - 1) * view.width + column, colour, light, sample.depth)
    end
    samples, above = above, samples
  end
end

return { paint = paint }
