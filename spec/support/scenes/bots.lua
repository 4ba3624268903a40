-- Sends a walker along paths, and says how it fared.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local nav = require("carom.nav")

local bots = {}

--- A world with a map's entities and the standard classes, once they have settled.
function bots.start(map)
  local world = carom.world(map)
  world:define((require("carom.quake")))
  world:spawn_map()
  world:step(30)
  return world
end

--- The same without its monsters, which a graph leaves out and which would never step aside.
function bots.start_alone(map)
  local world = bots.start(map)
  for _, entity in ipairs(world:entities()) do
    if carom.has(entity.contents, "body") then
      entity:remove()
    end
  end
  return world
end

--- The kinds of a path's waypoints other than "walk", once each and sorted.
function bots.ways(path)
  local seen, ways = { walk = true }, {}
  for _, kind in ipairs(path.kinds) do
    ways[#ways + 1], seen[kind] = not seen[kind] and kind or nil, true
  end
  table.sort(ways)
  return table.concat(ways, " ")
end

function bots.spawn_points(world)
  local points = {}
  for i, point in ipairs(world:find({ is_spawn_point = true })) do
    points[i] = point.arrival
  end
  return points
end

-- A path may end on a lift, which then takes the bot up.
local function is_at_end(bot, path)
  local offset, up = bot.position - path[#path], bot.world.up_vector
  if bot.ground and path.entities and bot.ground == path.entities[#path] then
    offset = offset - up * offset:dot(up)
  end
  return offset:length() < 42 * bot.world.meter / 32
end

--- Whether the bot gets to the end of a path, in three times what running it would take and some seconds more.
--- It is judged by where it stands, and gets no second path.
function bots.travel(bot, path)
  local world, length = bot.world, 0
  local unit = world.meter / 32
  for i = 2, #path do
    length = length + path[i]:distance(path[i - 1])
  end
  for _ = 1, math.ceil((3 * length / (320 * unit) + 15) * world.tick_rate) do
    local arrived, trouble = behaviours.follow(bot, path)
    if arrived or trouble or (bot.deaths or 0) > 0 then
      return arrived and is_at_end(bot, path)
    end
    world:step()
  end
  return false
end

--- Tries paths between random places that a player can get to. Gives how many were followed to their end.
function bots.trial(world, graph, count, random, fields, on_failure)
  local places, tried, arrived = graph:reachable(bots.spawn_points(world)), 0, 0
  -- Each bot finds the level as it was, with no button used up.
  local fresh, shape = world:checkpoint(), fields and fields.shape or nav.player_shape(world)
  for _ = 1, 50 * count do
    local path = graph:path(places[random(#places)], places[random(#places)])
    -- Some of the places are inside doors that are shut.
    if path and not world:trace(path[1], path[1], shape, "player").start_solid then
      local bot = world:spawn("player", { position = path[1], shape = fields and fields.shape })
      -- Some of the places are in lava, which burns even through a suit.
      bot.next_burn = math.huge
      if bots.travel(bot, path) then
        arrived = arrived + 1
      elseif on_failure then
        on_failure(bot, path)
      end
      world:rewind(fresh)
      tried = tried + 1
      if tried == count then
        break
      end
    end
  end
  return arrived, tried
end

return bots
