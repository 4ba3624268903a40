-- `carom nav`: bakes a level's navigation graph, for `nav.load`.
local level = require("carom.cli.level")
local nav = require("carom.nav")
local navigation = require("carom.cli.navigation")
local output = require("carom.cli.output")

local bake = { summary = "Build the navigation graph, and write it for nav.load." }

function bake.configure(command)
  level.configure(command)
  navigation.configure(command)
  command:option("--script", "Start the level with this script's classes."):argname("SCRIPT")
  command:option("-o --output", "The file to write."):argname("FILE"):count(1)
end

function bake.run(args)
  local options = navigation.options(args)
  local world = navigation.start(level.load(args), nil, level.classes(args))
  local graph = navigation.survey(nav.build, world, options)
  local bytes = graph:save()
  output.save(args.output, bytes)
  return { output = args.output, points = #graph.points, bytes = #bytes }
end

function bake.describe(report)
  return output.fields(report, "output points bytes")
end

return bake
