-- An item to which the graph has no path may still be within a player's reach, by means that the graph does not
-- prove. It is a mistake only if it is sealed off, or the level has no such means.
local carom = require("carom")
local nav = require("carom.nav")
local new_enclosure = require("carom.cli.enclosure")
local roles = require("carom.quake.roles")

-- In metres: how far a running jump carries on the level, how high an item can be above its start, and how much
-- farther it carries for each metre of fall.
local LEAP, RISE, GLIDE = 8, 3, 1

-- What can carry a player to where no walk or jump leads, in the order in which a note names them.
local MEANS = {
  { "a train", roles.is_train },
  {
    "a push or a teleporter",
    function(entity)
      return entity.launch or entity.destination
    end,
  },
  {
    "a moving floor",
    function(entity)
      return entity.shape and carom.has(entity.contents, "solid") and (entity.ends or entity.update)
    end,
  },
  { "a rocket jump", roles.is_launcher },
}

local function list_means(world)
  local found, entities = {}, world:entities()
  for _, means in ipairs(MEANS) do
    for _, entity in ipairs(entities) do
      if means[2](entity) then
        found[#found + 1] = means[1]
        break
      end
    end
  end
  if world:overlaps(carom.vec3(), carom.box(world.worldspawn:bounds()), carom.mask("liquid", "ladder")) then
    found[#found + 1] = "a swim or a climb"
  end
  return found
end

local function is_within_leap(world, places, point)
  local up, meter = world.up_vector, world.meter
  for _, place in ipairs(places) do
    local rise = (point - place):dot(up)
    local across = (point - place - up * rise):length()
    if rise <= RISE * meter and across <= LEAP * meter + GLIDE * math.max(-rise, 0) then
      return true
    end
  end
  return false
end

---@param world carom.World
---@param places carom.Vec3[] Where a player is proved to get to. The exits of all teleporters are added to it.
---@param options carom.NavOptions
---@return fun(item: carom.Entity): string? # What might take a player there, if anything.
return function(world, places, options)
  for _, entity in ipairs(world:entities()) do
    if entity.destination or roles.is_destination(entity) then
      places[#places + 1] = carom.check.vector(entity.destination or entity.position, "destination")
    end
  end
  local means = table.concat(list_means(world), ", ")
  local is_sealed =
    new_enclosure(world, places, options.shape or nav.player_shape(world), options.filter or "player")
  return function(item)
    local mins, maxs = item:bounds()
    local middle = (mins + maxs) / 2
    local doubt = means ~= "" and means or is_within_leap(world, places, middle) and "a hard jump" or nil
    return doubt and not is_sealed(middle) and doubt or nil
  end
end
