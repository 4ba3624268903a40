-- Which overlay each thing belongs to, its stroke, and the order of drawing.
local carom = require("carom")
local overlays = require("carom.render.overlays")
local palette = require("carom.render.palette")
local roles = require("carom.quake.roles")

---@class carom.Subjects
---@field entities? boolean
---@field triggers? boolean
---@field spawn_points carom.Entity[] Drawn with the entities.
---@field walkable carom.Vec3[] Where a player's origin is.
---@field paths carom.Vec3[][] Likewise.
---@field flights carom.Vec3[][]

-- In metres: from a player's origin down to just above the floor.
local LEGS = 0.7

local STROKES = {
  walkable = { colour = palette.walkable, width = 3, hidden = 0 },
  trigger = { colour = palette.trigger, width = 1.2, hidden = 0.2 },
  entity = { colour = palette.entity, width = 1.5, hidden = 0 },
  item = { colour = palette.item, width = 1.5, hidden = 0.25 },
  spawn = { colour = palette.spawn, width = 2, hidden = 0.25 },
  path = { colour = palette.path, width = 3, hidden = 0.3 },
  flight = { colour = palette.flight, width = 1.5, hidden = 0.15 },
}

local function is_brushwork(entity)
  return entity.shape ~= nil and entity.shape.kind == "model"
end

local function is_item(entity)
  return entity.keys and carom.has(entity.contents, "trigger") and not is_brushwork(entity)
end

local function is_trigger(entity)
  return carom.has(entity.contents, "trigger") and not is_item(entity)
end

local function is_other(entity)
  return not is_brushwork(entity) and not carom.has(entity.contents, "trigger") and entity.keys
end

local function draw_entities(pen, world, spawn_points)
  local posted, posts, shapeless = {}, {}, {}
  for _, point in ipairs(spawn_points) do
    -- The post that the eye is in would cover the picture.
    posted[point], posts[#posts + 1] =
      true, point.position:distance(pen.view.eye) > world.meter and point or nil
  end
  for _, entity in ipairs(world:entities()) do
    local placed = entity.keys and entity.keys.origin and not entity.shape
    shapeless[#shapeless + 1] = placed and not posted[entity] and not roles.is_light(entity) and entity or nil
  end
  pen:draw(STROKES.entity, overlays.crosses(world, shapeless))
  pen:draw(STROKES.entity, overlays.edges(world, is_other))
  pen:draw(STROKES.item, overlays.edges(world, is_item))
  pen:draw(STROKES.spawn, overlays.posts(world, posts))
end

---@param pen carom.Pen
---@param world carom.World
---@param subjects carom.Subjects
local function draw(pen, world, subjects)
  local to_floor = world.up_vector * (-LEGS * world.meter)
  pen:draw(STROKES.walkable, overlays.dots(subjects.walkable, to_floor))
  if subjects.triggers then
    pen:draw(STROKES.trigger, overlays.edges(world, is_trigger))
  end
  pen:draw(STROKES.path, overlays.chains(subjects.paths, to_floor))
  if subjects.entities then
    draw_entities(pen, world, subjects.spawn_points)
  end
  pen:draw(STROKES.flight, overlays.chains(subjects.flights, carom.vec3()))
end

return { draw = draw }
