-- `carom walkable`: where a character can stand, as JSON or OBJ.
local failure = require("carom.cli.failure")
local level = require("carom.cli.level")
local nav = require("carom.nav")
local navigation = require("carom.cli.navigation")
local output = require("carom.cli.output")

local walkable = { summary = "Write the points where a character can stand, as JSON or OBJ." }

function walkable.configure(command)
  level.configure(command)
  navigation.configure(command)
  command:flag("--links", "Write the links between the points too.")
  command:flag("--obj", "Write OBJ; so does an output file whose name ends in .obj.")
  command:option("-o --output", "The file to write; the standard output by default."):argname("FILE")
end

local function add_links(lines, links)
  local kinds, by_kind = {}, {}
  for _, link in ipairs(links) do
    if not by_kind[link.kind] then
      kinds[#kinds + 1], by_kind[link.kind] = link.kind, {}
    end
    table.insert(by_kind[link.kind], ("l %d %d"):format(link.from, link.to))
  end
  table.sort(kinds)
  for _, kind in ipairs(kinds) do
    lines[#lines + 1] = ("o %s\n%s"):format(kind, table.concat(by_kind[kind], "\n"))
  end
end

local function as_obj(data)
  local lines =
    { ("# carom walkable: %s is up, %.14g units in a metre\no points"):format(data.up, data.meter) }
  for _, point in ipairs(data.points) do
    lines[#lines + 1] = ("v %.12g %.12g %.12g"):format(point.x + 0, point.y + 0, point.z + 0)
  end
  for index = 1, #data.points do
    lines[#lines + 1] = ("p %d"):format(index)
  end
  add_links(lines, data.links or {})
  return table.concat(lines, "\n") .. "\n"
end

local function survey(args)
  local options = navigation.options(args)
  local world = navigation.start(level.load(args))
  local data = { up = world.up, meter = world.meter, spacing = options.spacing or world.meter }
  if args.links then
    local graph = navigation.survey(nav.build, world, options)
    data.points, data.links = graph.points, graph:links()
  else
    data.points = navigation.survey(nav.walkable, world, options)
  end
  return data
end

function walkable.run(args)
  if args.json and args.obj and not args.output then
    failure.usage("--json with --obj needs --output, since both would go to the standard output")
  end
  local data = survey(args)
  local obj = args.obj or (args.output or ""):lower():find("%.obj$")
  local bytes = obj and as_obj(data) or output.json(data)
  if not args.output then
    return output.write(bytes)
  end
  output.save(args.output, bytes)
  return { output = args.output, points = #data.points, links = data.links and #data.links }
end

function walkable.describe(report)
  return output.fields(report, "output points links")
end

return walkable
