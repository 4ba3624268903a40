-- Aiming an orthographic camera at a level. The map's bounds will not do: a sky box or a ground plane may be far larger.
local camera = require("carom.render.camera")
local caster = require("carom.render.caster")
local cutaway = require("carom.render.cutaway")

-- The greatest side of the coarse picture that finds where the level is, and the border left around it, in its samples.
local SIDE_LIMIT, BORDER = 192, 2

-- Where all the edges lie within this share of the picture's width and height, the rest is bare ground.
local CROWDED = 1 / 4

local function grow(box, column, row)
  box = box or { left = column, top = row - 1 - BORDER, right = column }
  box.left, box.right = math.min(box.left, column - 1 - BORDER), math.max(box.right, column + BORDER)
  box.bottom = row + BORDER
  return box
end

---Renders a coarse picture. Gives the rectangle that is worth showing, and the one around all that was hit.
local function survey(rays, view, cut)
  local side = view.width
  local samples, seen, edges = caster.row(side), nil, nil
  for row = 1, side do
    view:aim(samples, row)
    cutaway.look(rays, view, cut, samples)
    for column, sample in ipairs(samples) do
      if sample.depth < math.huge then
        seen = grow(seen, column, row)
        edges = caster.has_edge(sample, samples[column - 1], rays.world.skin) and grow(edges, column, row)
          or edges
      end
    end
  end
  local crowded = edges and math.max(edges.right - edges.left, edges.bottom - edges.top) < CROWDED * side
  return crowded and edges or seen, seen
end

local function fit(rays, picture, width, height)
  local side = math.min(math.max(width, height), SIDE_LIMIT)
  local whole = { left = 0, top = 0, right = side, bottom = side }
  local view = camera.orthographic(rays.world, picture.forward, side, side)
  -- The first look is at the map's bounds, in which the level itself may be too small to judge.
  view:zoom(select(2, survey(rays, view, picture.cut)) or whole, side, side)
  view:zoom(survey(rays, view, picture.cut) or whole, width, height)
  return view
end

---@param rays carom.Caster
---@param picture carom.Picture
---@param width integer In samples.
---@param height integer
---@return carom.Camera
return function(rays, picture, width, height)
  local view = picture.at and picture.span and camera.orthographic(rays.world, picture.forward, width, height)
    or fit(rays, picture, width, height)
  if picture.at then
    local x, y = view:project(picture.at)
    view:zoom(
      { left = x - width / 2, top = y - height / 2, right = x + width / 2, bottom = y + height / 2 },
      width,
      height
    )
  end
  view.sample_size = picture.span and picture.span / width or view.sample_size
  return view
end
