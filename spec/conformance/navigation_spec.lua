-- A bot that uses `walk` and `follow`, with one path and no second try, on every real level.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local nav = require("carom.nav")
local new_random = require("spec.support.random")
local shared = require("spec.support.corpus.shared")

local PATHS = 20

local CORPUS = {
  "quake1/lq_e0m7.bsp",
  "quake1/lq_e0m8.bsp",
  "quake1/lqdm12.bsp",
  "quake1/id_start.bsp",
  "quake1/lq_e0m1.bsp",
  "quake1-variants/lqdm11.bsp",
  "quake1-variants/lq_e0m9.bsp",
  "quake1-variants/lqdm13.bsp",
  "halflife/lqdm2.bsp",
  "quake2/lq_e0m1-quake2.bsp",
  "maps/id_dm2.map",
  "maps/lq_e1m1.map",
  "quake3/RailDuelDM.map",
  "quake3/ThreeTubes.map",
}

-- A graph leaves characters out, and these monsters would never step aside.
local function start(path)
  local world = bots.start(assert(carom.load(path)))
  for _, entity in ipairs(world:entities()) do
    if carom.has(entity.contents, "body") then
      entity:remove()
    end
  end
  return world
end

local function story(bot, path)
  local index = math.min(bot.route.index, #path)
  local other = bot:trace(bot.position, path[index]).entity or bot.ground
  return ("%s stopped it at %s, before the %s to %s"):format(
    other and other.classname or "nothing",
    tostring(bot.position),
    path.kinds[index],
    tostring(path[index])
  )
end

local function try(name, file)
  it("reaches the end of every path on " .. name, function()
    local world, faults = start(file), {}
    local graph = nav.build(world)
    local _, tried = bots.trial(world, graph, PATHS, new_random(7), nil, function(bot, path)
      faults[#faults + 1] = story(bot, path)
    end)
    assert.same({ PATHS, {} }, { tried, faults })
    assert.is_true(#graph:save() < 200 * #graph.points)
  end)
end

describe("a bot between random places", function()
  for _, name in ipairs(shared.openarena_names()) do
    try(name, shared.openarena(name))
  end
  for _, name in ipairs(CORPUS) do
    try(name, shared.path("corpus/" .. name))
  end
end)
