-- `carom replay`: runs a recording again, and names the first thing that differs.
local carom = require("carom")
local failure = require("carom.cli.failure")
local level = require("carom.cli.level")
local output = require("carom.cli.output")

local replay = { summary = "Run a replay again, and name the first tick, entity and field that differ." }

local DIFFERS = 1

function replay.configure(command)
  command:argument("file", "A file from carom.replay.record."):argname("FILE")
  command:option("--map", "The map, in place of the one that the file names."):argname("MAP")
  command:option("--script", "The script, in place of the one that the file names."):argname("SCRIPT")
end

-- A replay may come from anyone, so the script that it names is run only if it is in the current project.
local function script_of(args, header)
  local path = header.script
  if
    not args.script
    and path
    and (path:find("^[/\\]") or path:find("[:%z]") or path:find("%.%.") or not path:find("%.lua$"))
  then
    failure.stop(
      "%s names the script %s, which is not a .lua file under this folder; if you trust it, give it with --script",
      args.file,
      path
    )
  end
  return args.script or path
end

local function make_world(map_path, classes, header)
  local map = map_path and level.load({ map = map_path }) or nil
  local made, world = pcall(carom.world, map, header.options)
  if not made then
    failure.stop("the replay's world cannot be made: %s", failure.cause(world))
  end
  world:define(classes)
  return world
end

function replay.run(args)
  local header, message = carom.replay.header(args.file)
  if not header then
    return failure.stop("%s", message)
  end
  -- Beside its classes, a script may have `replay`, with the functions of a game that sets itself up.
  local classes = level.classes({ script = script_of(args, header) })
  local hooks = classes.replay or {}
  local world = hooks.make_world and hooks.make_world() or make_world(args.map or header.map, classes, header)
  local played, cause = carom.replay.play(world, args.file, { apply = hooks.apply })
  if not played then
    return failure.stop("%s", cause)
  end
  local report = played --[[@as table]]
  report.file, report.recorded_by, report.checksum = args.file, header.version, world:checksum()
  report.same = not (played.difference or played.error)
  return report, not report.same and DIFFERS or nil
end

function replay.describe(report)
  local rows = output.fields(report, "file recorded_by ticks same finished checksum error")
  for _, row in
    ipairs(output.fields(report.difference or {}, "tick entity classname field recorded replayed"))
  do
    rows[#rows + 1] = row
  end
  return rows
end

return replay
