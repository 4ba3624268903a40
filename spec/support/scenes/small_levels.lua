-- Small levels of Quake's entities, and a bot's trips through them.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local nav = require("carom.nav")

local small_levels = {}

--- The world and the graph of a .map that is given in pieces.
function small_levels.start(...)
  local world = bots.start(assert(carom.parse(table.concat({ ... }))))
  return world, nav.build(world)
end

--- Walks a new bot along the path to a point of the graph, and gives the ways of moving other than walking.
function small_levels.trip(world, graph, to, from)
  local path = assert(graph:path(from or { 16, 48, 24 }, to), "no path")
  local bot = world:spawn("player", { position = path[1] })
  assert(bots.travel(bot, path), "the bot stopped at " .. tostring(bot.position) .. " " .. bots.ways(path))
  bot:remove()
  assert(path[#path]:distance(to) < 1, "the path ends at " .. tostring(path[#path]))
  return bots.ways(path)
end

--- Sends a bot along every link of a kind, each in the level as it is now. Gives how many there are, and the ends of
--- those that it did not get along.
function small_levels.try_links(world, graph, kind)
  local fresh, count, failed = world:checkpoint(), 0, {}
  for _, link in ipairs(graph:links()) do
    local from, to = graph.points[link.from], graph.points[link.to]
    local path = link.kind == kind and graph:path(from, to)
    if path then
      count = count + 1
      if not bots.travel(world:spawn("player", { position = from }), path) then
        failed[#failed + 1] = ("%s to %s"):format(tostring(from), tostring(to))
      end
      world:rewind(fresh)
    end
  end
  return count, failed
end

return small_levels
