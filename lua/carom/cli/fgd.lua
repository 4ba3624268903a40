-- `carom fgd`: a script's classes, for a level editor.
local core = require("carom.core")
local failure = require("carom.cli.failure")
local fgd = require("carom.editor.fgd")
local game_config = require("carom.editor.game_config")
local level = require("carom.cli.level")
local output = require("carom.cli.output")

local command = { summary = "Write a script's entity definitions, and a game configuration for TrenchBroom." }

local DEFINITIONS, CONFIGURATION = "entities.fgd", "GameConfig.cfg"

function command.configure(parser)
  level.configure_script(parser)
  parser
    :option(
      "-o --output",
      "A folder for both files, or a .fgd file; by default, definitions to the standard output."
    )
    :argname("PATH")
  parser:option("--name", "The game's name in TrenchBroom; the folder's by default."):argname("NAME")
end

---The classes that an editor can place. Editors need a worldspawn, and take it for a brush entity.
local function placeable(declared, report)
  local classes = { worldspawn = declared.worldspawn or { keys = {} } }
  classes.worldspawn.kind = "brush"
  for name, class in pairs(declared) do
    if class and class.kind ~= "base" then
      classes[name] = class
    elseif not classes[name] and not class then
      report.undeclared[#report.undeclared + 1] = name
    end
  end
  for _ in pairs(classes) do
    report.classes = report.classes + 1
  end
  table.sort(report.undeclared)
  return classes
end

local function game_name(args)
  local _, _, resolved = core.path_inspect(args.output)
  local name = args.name or (resolved or args.output):match("([^/\\]*)[/\\]*$")
  if name == "" or name:find('["/\\%c]') then
    failure.usage("the game's name must not be empty, or hold a quote, a slash or a line end: give --name")
  end
  return name
end

-- A configuration that is there stays, since people add their own icon, formats and tags to it.
local function write_folder(args, definitions, report)
  local folder, name = args.output:gsub("[/\\]*$", "/", 1), game_name(args)
  output.make_folder(folder)
  report.definitions, report.configuration = folder .. DEFINITIONS, folder .. CONFIGURATION
  output.save(report.definitions, definitions)
  report.configuration_kept = core.path_inspect(report.configuration) ~= nil
  if not report.configuration_kept then
    output.save(report.configuration, game_config(name, DEFINITIONS))
  end
end

---@param args table
---@return string definitions
---@return table report
function command.definitions(args)
  local report = { classes = 0, undeclared = {} }
  local written, definitions =
    pcall(fgd.write, placeable(level.declarations(args, level.classes(args)), report))
  if not written then
    failure.stop("%s: %s", args.script or "carom.quake", failure.cause(definitions))
  elseif #report.undeclared > 0 then
    output.complain(
      "left out the classes that declare no editor table: " .. table.concat(report.undeclared, ", ")
    )
  end
  return definitions, report
end

function command.run(args)
  local to_folder = args.output and not args.output:lower():find("%.fgd$")
  if args.json and not args.output or args.name and not to_folder then
    failure.usage(args.name and "--name needs -o with a folder" or "--json needs -o")
  end
  output.reserve()
  local definitions, report = command.definitions(args)
  if not args.output then
    output.write(definitions)
    return nil
  elseif to_folder then
    write_folder(args, definitions, report)
  else
    report.definitions = args.output
    output.save(args.output, definitions)
  end
  return report
end

function command.describe(report)
  return output.fields(report, "definitions configuration configuration_kept classes")
end

return command
