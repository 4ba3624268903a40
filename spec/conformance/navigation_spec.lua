-- A bot that uses `walk` and `follow`, with one path and no second try, on every real level.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local levels = require("spec.support.corpus.levels")
local nav = require("carom.nav")
local new_random = require("spec.support.random")

local PATHS = 20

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
    local world, faults = bots.start_alone(assert(carom.load(file))), {}
    local graph = nav.build(world)
    local _, tried = bots.trial(world, graph, PATHS, new_random(7), nil, function(bot, path)
      faults[#faults + 1] = story(bot, path)
    end)
    assert.same({ PATHS, {} }, { tried, faults })
    assert.is_true(#graph:save() < 200 * #graph.points)
  end)
end

describe("a bot between random places", function()
  levels.each(try)
end)
