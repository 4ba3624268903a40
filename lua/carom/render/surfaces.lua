-- Painting the geometry: a colour for each surface, one light, shade in corners, and a line at each edge.
local carom = require("carom")
local caster = require("carom.render.caster")
local cutaway = require("carom.render.cutaway")
local palette = require("carom.render.palette")

-- In metres: how near a surface must be to shade another.
local SHADE_REACH = 1.25

-- The rays that look for shade from each sample, and the share of the light that they can take.
local SHADE_RAYS, SHADE_STRENGTH = 3, 0.6

-- Shade comes in this many steps, which are too fine to see and halve the size of the file.
local SHADE_STEPS = 16

-- The least step that is drawn as an edge, in samples' widths, and the share of the light that an edge keeps.
local EDGE_STEP, EDGE_LIGHT = 2, 0.5

local GOLDEN_ANGLE = 2.399963229728653

local has_edge, huge, sqrt = caster.has_edge, math.huge, math.sqrt

---Directions spread over a sphere. Each sample of a pixel takes its own few, so all pixels use the same set and
---the picture has no noise.
local function spread(count)
  local directions = {}
  for i = 1, count do
    local z = (2 * i - 1) / count - 1
    local radius, angle = sqrt(1 - z * z), GOLDEN_ANGLE * i
    directions[i] = { radius * carom.math.cos(angle), radius * carom.math.sin(angle), z }
  end
  return directions
end

local function find_shade(rays, samples, directions, row, grain)
  local lit, reach = {}, SHADE_REACH * rays.world.meter
  for column, sample in ipairs(samples) do
    sample.shade, sample.turn = 0, row % grain * grain + column % grain + 1
    lit[#lit + 1] = sample.depth < huge and not sample.section and sample or nil
  end
  for first = 0, #directions - 1, grain * grain do
    local batch = rays:cast(lit, function(s)
      local direction = directions[first + s.turn]
      local x, y, z = 1.1 * s.nx + direction[1], 1.1 * s.ny + direction[2], 1.1 * s.nz + direction[3]
      local scale = reach / sqrt(x * x + y * y + z * z)
      return s.x, s.y, s.z, s.x + x * scale, s.y + y * scale, s.z + z * scale
    end, "solid")
    for i = 1, #lit do
      lit[i].shade = lit[i].shade + (1 - batch:get(i)) / SHADE_RAYS
    end
  end
end

---Gives a function that lights a sample, given its neighbours to the left and above.
local function lighting(world, view)
  local lx, ly, lz = (world.up_vector - view.level * 0.25 - view.right * 0.45):normalized():unpack()
  return function(s, left, above)
    local shade = math.floor(s.shade * SHADE_STEPS + 0.5) / SHADE_STEPS
    local light = (0.76 + 0.24 * (s.nx * lx + s.ny * ly + s.nz * lz)) * (1 - SHADE_STRENGTH * shade)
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
---@param cut carom.Cut? For a parallel camera.
local function paint(canvas, rays, view, cut)
  local background, directions =
    cut and palette.void or palette.sky, spread(SHADE_RAYS * canvas.grain * canvas.grain)
  local light_of, colour_of = lighting(rays.world, view), colouring(background)
  local samples, above = caster.row(view.width), caster.row(view.width)
  for row = 1, view.height do
    view:aim(samples, row)
    look(rays, view, cut, samples)
    find_shade(rays, samples, directions, row, canvas.grain)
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
