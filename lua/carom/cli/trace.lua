-- `carom trace`: one query.
local arguments = require("carom.cli.arguments")
local carom = require("carom")
local failure = require("carom.cli.failure")
local level = require("carom.cli.level")
local output = require("carom.cli.output")

local trace = { summary = "Sweep a ray or a shape through a map, and print the first hit." }

function trace.configure(command)
  local length = arguments.number(1e-9, 1e9)
  level.configure(command)
  command:argument("from", "Where the move starts, as X,Y,Z."):argname("FROM"):convert(arguments.point)
  command:argument("to", "Where it would end."):argname("TO"):convert(arguments.point)
  command:mutex(
    command:option("--box", "Sweep a box."):args(2):argname({ "MINS", "MAXS" }):convert(arguments.point),
    command:option("--sphere", "Sweep a sphere."):argname("RADIUS"):convert(length),
    command:option("--capsule", "Sweep a capsule."):args(2):argname({ "RADIUS", "HEIGHT" }):convert(length)
  )
  command
    :option("--mask", "The contents that stop it, with commas between them.", "shot")
    :argname("NAMES")
    :convert(arguments.mask)
end

local SHAPES = { box = carom.box, capsule = carom.capsule, sphere = carom.sphere }

local function make_shape(kind, first, second)
  local made, shape = pcall(SHAPES[kind], first, second)
  return made and shape or failure.usage("--%s: %s", kind, failure.cause(shape))
end

local function shape_of(args)
  return args.box and make_shape("box", args.box[1], args.box[2])
    or args.capsule and make_shape("capsule", args.capsule[1], args.capsule[2])
    or args.sphere and make_shape("sphere", args.sphere)
end

function trace.run(args)
  local shape = shape_of(args)
  local result = level.still(args):trace(args.from, args.to, shape, args.mask)
  local report = {
    hit = result.hit,
    fraction = result.fraction,
    position = result.position,
    start_solid = result.start_solid,
    all_solid = result.all_solid,
  }
  if result.hit then
    report.point, report.normal, report.surface = result.point, result.normal, result.surface
    report.contents, report.entity = carom.contents_names(result.contents), result.entity.classname
  end
  return report
end

function trace.describe(report)
  return output.fields(
    report,
    "hit fraction position point normal surface contents entity start_solid all_solid"
  )
end

return trace
