-- Many bots that go between random places, each with a new path whenever it arrives, is stuck or has died.
local behaviours = require("carom.behaviours")
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local new_random = require("spec.support.random")

local crowds = {}

local PASSING = carom.mask("solid", "sky", "player_clip")

local function choose_goal(crowd, member)
  for _ = 1, 8 do
    member.goal = member.goal or crowd.places[member.random(#crowd.places)]
    member.path = crowd.graph:path(member.bot.position, member.goal)
    if member.path then
      return
    end
    member.goal = nil
  end
end

local function free_place(crowd, random)
  for _ = 1, 1000 do
    local place = crowd.places[random(#crowd.places)]
    if not crowd.world:overlaps(place, crowd.shape, carom.mask("body", "lava", "slime")) then
      return place
    end
  end
  error("the level has no room for so many bots")
end

--- Spawns the bots, which are solid or pass through each other. Each draws the same goals either way.
function crowds.new(world, graph, count, solid, seed)
  local crowd = { world = world, graph = graph, members = {}, arrivals = 0, stuck = 0 }
  crowd.places, crowd.shape =
    graph:reachable(bots.spawn_points(world)), require("carom.nav").player_shape(world)
  local random = new_random(seed)
  for i = 1, count do
    local bot =
      world:spawn("player", { position = free_place(crowd, random), mask = not solid and PASSING or nil })
    -- Some of the places are in lava.
    bot.powerups.suit = math.huge
    crowd.members[i] = { bot = bot, random = new_random(1000 * seed + i), deaths = 0 }
  end
  return crowd
end

local function guide(crowd, member)
  local bot = member.bot
  if bot.health <= 0 then
    member.path, bot.input.move = nil, carom.vec3()
    return
  elseif
    not member.path
    and (bot.ground or bot.water_level ~= 0)
    and (crowd.world.tick + bot.id) % 4 == 0
  then
    bot.route, bot.powerups.suit = nil, math.huge
    choose_goal(crowd, member)
  end
  if member.path then
    local arrived, trouble = behaviours.follow(bot, member.path)
    if arrived then
      crowd.arrivals, member.path, member.goal = crowd.arrivals + 1, nil, nil
    elseif trouble then
      crowd.stuck, member.path = crowd.stuck + 1, nil
    end
  end
end

--- Gives the count of arrivals so far.
function crowds.run(crowd, seconds)
  for _ = 1, seconds * crowd.world.tick_rate do
    for _, member in ipairs(crowd.members) do
      guide(crowd, member)
    end
    crowd.world:step()
  end
  return crowd.arrivals
end

return crowds
