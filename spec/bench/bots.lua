-- How well bots get about every real level: alone with one path and no second try, and in a crowd.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local crowds = require("spec.support.scenes.crowds")
local levels = require("spec.support.corpus.levels")
local nav = require("carom.nav")
local new_random = require("spec.support.random")

local PATHS, CROWD, SECONDS, GOOD_SHARE = 400, 32, 60, 0.85

-- Not that of the conformance specs, so that these are other paths.
local SEED = 101

local function arrivals(world, graph, solid)
  local fresh = world:checkpoint()
  local count = crowds.run(crowds.new(world, graph, CROWD, solid, 1), SECONDS)
  world:rewind(fresh)
  return count
end

return function(report)
  local walked, tried, solid, passing, good, count, worst = 0, 0, 0, 0, 0, 0, { share = math.huge }
  levels.each(function(name, path)
    local world = bots.start_alone(assert(carom.load(path)))
    local graph = nav.build(world)
    local ended, begun = bots.trial(world, graph, PATHS, new_random(SEED))
    local blocking, free = arrivals(world, graph, true), arrivals(world, graph, false)
    walked, tried, solid, passing = walked + ended, tried + begun, solid + blocking, passing + free
    good, count = good + (blocking >= GOOD_SHARE * free and 1 or 0), count + 1
    worst = blocking / free < worst.share and { share = blocking / free, name = name } or worst
  end)
  report("paths that are not walked to their end", tried - walked, ("of %d"):format(tried), 0)
  local spread = ("%% of those of bots that pass (worst %.0f, %s)"):format(100 * worst.share, worst.name)
  report("arrivals of solid bots", 100 * solid / passing, spread)
  report("levels on which that is 85% or more", good, ("of %d"):format(count), count)
end
