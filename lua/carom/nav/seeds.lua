-- Seeds are points that are known to be inside the level.
local carom = require("carom")
local roles = require("carom.quake.roles")

local function append(list, point)
  list[#list + 1], list[#list + 2], list[#list + 3] = point:unpack()
end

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

local function sow(entities, starts, signs)
  for _, entity in ipairs(entities) do
    if roles.is_sure_spawn_point(entity) then
      append(starts, entity.position)
    end
    if entity.destination or roles.is_item(entity) or roles.is_destination(entity) then
      append(
        signs,
        entity.destination and carom.check.vector(entity.destination, "destination") or entity.position
      )
    end
  end
end

---The spawn points, and the other places that show where players go: items, and the exits of teleporters. The
---map's entities count whether they have been spawned or not.
---@param world carom.World
---@param given? carom.Vec3[] The user's seeds, which take the place of all those.
---@return number[] starts A flat list of coordinates.
---@return number[] signs
return function(world, given)
  local starts, signs = {}, {}
  for _, seed in ipairs(given or {}) do
    append(starts, seed)
  end
  if not given then
    sow(world:entities(), starts, signs)
    sow(world.map and map_entities(world) or {}, starts, signs)
  end
  return starts, signs
end
