-- Choosing the regions that are inside the level. Geometry alone cannot always tell a roof from a floor, so seeds,
-- which are points known to be inside, decide where there are any.
local carom = require("carom")
local roles = require("carom.quake.roles")

local inside = {}

---The "find" of union-find, with path halving.
---@param span carom.Span
---@return carom.Span
function inside.region_of(span)
  while span.parent do
    span.parent = span.parent.parent or span.parent
    span = span.parent --[[@as carom.Span]]
  end
  return span
end

local region_of = inside.region_of

---The map's entities in a world of their own, with the roles of their classes but none of their callbacks.
local function map_entities(world)
  local bare = carom.world(world.map, { up = world.up, meter = world.meter })
  for _, definition in ipairs(world.map.entities) do
    local class = definition.classname and world:class(definition.classname)
    if class and type(class[carom.ROLE]) == "string" and not bare:class(definition.classname) then
      bare:define(definition.classname, { [carom.ROLE] = class[carom.ROLE] })
    end
  end
  bare:spawn_map()
  return bare:entities()
end

---The spawn points, and the other places that show where players go: items, and the exits of teleporters. The
---map's entities count whether they have been spawned or not.
local function find_seeds(world)
  local starts, signs = {}, {}
  for _, entities in ipairs({ world:entities(), world.map and map_entities(world) }) do
    for _, entity in ipairs(entities) do
      local is_sign = roles.is_item(entity) or roles.is_destination(entity)
      starts[#starts + 1] = roles.is_sure_spawn_point(entity) and entity.position or nil
      signs[#signs + 1] = entity.destination or is_sign and entity.position or nil
    end
  end
  return starts, signs
end

local NEIGHBOURS = { 0, 0, 1, 0, -1, 0, 0, 1, 0, -1, 1, 1, -1, 1, 1, -1, -1, -1 }

local function region_at(survey, seed)
  local scout = survey.scout
  local x, y, z = scout.split(seed)
  local ci, cj = survey.field:locate(x, y)
  z = z + 2 * scout.skin
  for at = 1, #NEIGHBOURS, 2 do
    local i, j = ci + NEIGHBOURS[at], cj + NEIGHBOURS[at + 1]
    local cx, cy = survey.field:center(i, j)
    for _, span in ipairs(survey.spans[survey.field:index(i, j)] or survey.empty) do
      local level = math.max(span.low, math.min(z, span.high)) + scout.foot + scout.height / 2
      local ray = scout:ray(x, y, z, cx, cy, level)
      if not ray.hit and not ray.start_solid then
        return region_of(span)
      end
    end
  end
end

---Marks the regions of the seeds. Gives how many seeds are enclosed, and how many are outside.
local function sow(survey, seeds)
  local enclosed, outside = 0, 0
  for _, seed in ipairs(seeds) do
    local region = region_at(survey, seed)
    if region == survey.outside then
      outside = outside + 1
    elseif region then
      region.seeded, enclosed = true, enclosed + 1
    end
  end
  return enclosed, outside
end

-- The most surfaces counted above a point.
local MOST_CROSSINGS = 32

-- A closed mesh is hollow. From within, it shows the back of a triangle, and the way out crosses an odd number
-- of them. The count keeps a room whose slabs are wound the wrong way.
local function under_back_face(survey, node)
  local scout, x, y = survey.scout, node.x, node.y
  local z, mask = node.z + scout.foot + scout.height / 2, scout.stage.mask
  local any = scout:ray(x, y, z, x, y, survey.top, mask).fraction
  if scout:ray(x, y, z, x, y, survey.top, survey.front_only).fraction <= any then
    return false
  end
  for crossings = 0, MOST_CROSSINGS do
    local ray = scout:ray(x, y, z, x, y, survey.top, mask)
    if not ray.hit then
      return crossings % 2 == 1
    end
    z = select(3, scout.split(ray.point)) + scout.skin
  end
  return true
end

-- A crevice among the roofs may be too tight for the shape to leave, but a ray gets out.
local function sees_out(survey, node)
  local scout, x, y = survey.scout, node.x, node.y
  local z, far = node.z + scout.foot + scout.height / 2, survey.diameter
  for at = 1, #NEIGHBOURS, 2 do
    local lowest = (NEIGHBOURS[at] == 0 and NEIGHBOURS[at + 1] == 0) and 1 or 0
    for up = 1, lowest, -1 do
      if not scout:ray(x, y, z, x + NEIGHBOURS[at] * far, y + NEIGHBOURS[at + 1] * far, z + up * far).hit then
        return true
      end
    end
  end
  return false
end

local function inspect(survey)
  local stage = survey.scout.stage
  survey.front_only, survey.diameter =
    { mask = stage.mask, back_faces = false }, stage.mins:distance(stage.maxs)
  for _, span in ipairs(survey.floors) do
    local region = region_of(span)
    if region ~= survey.outside and not region.seeded then
      region.hollow = (region.hollow or 0) + (under_back_face(survey, span.node) and 1 or -1)
      region.exposed = region.exposed or sees_out(survey, span.node)
    end
  end
end

local function is_room(survey, region)
  return region ~= survey.outside and (region.seeded or not region.exposed and (region.hollow or 1) <= 0)
end

local function over_room(survey, node, rings)
  for i = node.i - rings, node.i + rings do
    for j = node.j - rings, node.j + rings do
      for _, span in ipairs(survey.spans[survey.field:index(i, j)] or survey.empty) do
        if span.high < node.z and is_room(survey, region_of(span)) then
          return true
        end
      end
    end
  end
  return false
end

-- In shape widths: how far the roof of a room may reach beyond its floor.
local EAVES = 3

---Without seeds, a level is sealed if next to nothing is outside but the roofs of its rooms.
local function looks_sealed(survey)
  local scout, indoors, open_ground = survey.scout, 0, 0
  local rings = math.min(math.ceil(EAVES * 2 * scout.reach / scout.spacing), 8)
  for _, span in ipairs(survey.floors) do
    indoors = indoors + (is_room(survey, region_of(span)) and 1 or 0)
  end
  for _, span in ipairs(survey.floors) do
    if 4 * open_ground >= indoors then
      return false
    elseif region_of(span) == survey.outside and not over_room(survey, span.node, rings) then
      open_ground = open_ground + 1
    end
  end
  return true
end

---The nodes that are inside the level.
---@param survey table
---@return carom.Node[]
function inside.choose(survey)
  local scout, map = survey.scout, survey.scout.world.map
  local starts, signs = scout.seeds, {}
  if not starts then
    starts, signs = find_seeds(scout.world)
  end
  local enclosed, outside = sow(survey, starts)
  local seeded = enclosed + outside > 0
  sow(survey, signs)
  -- A map's compiler takes whatever holds no entity for the void.
  if not (seeded and (scout.seeds or map and map.format:find("bsp"))) then
    inspect(survey)
  end
  local open = outside > 0 and (scout.seeds or 4 * outside > enclosed)
    or not seeded and not looks_sealed(survey)
  local nodes = {}
  for _, span in ipairs(survey.floors) do
    local region = region_of(span)
    local outdoors = region == survey.outside or region.exposed and (region.hollow or 1) <= 0
    if is_room(survey, region) or open and outdoors then
      nodes[#nodes + 1] = span.node
    end
  end
  return nodes
end

return inside
