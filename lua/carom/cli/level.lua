-- The MAP and SCRIPT arguments that commands share.
local arguments = require("carom.cli.arguments")
local carom = require("carom")
local core = require("carom.core")
local declaration = require("carom.editor.declaration")
local failure = require("carom.cli.failure")
local files = require("carom.formats.files")
local roles = require("carom.quake.roles")
local script = require("carom.cli.script")

local level = {}

local function exists(path)
  return core.path_inspect(path) ~= nil
end

local SAMPLE_FOLDERS = { "maps/", "../../maps/" }

---A name without a folder that matches no file may be a sample's. The samples are in carom/maps/ once carom is
---installed, and in maps/ in a checkout.
local function locate(path)
  if not exists(path) and not path:find("[/\\]") then
    local home = debug.getinfo(1, "S").source:match("^@(.*)cli[/\\]") or ""
    for _, folder in ipairs(SAMPLE_FOLDERS) do
      if exists(home .. folder .. path) then
        return home .. folder .. path
      end
    end
  end
  return path
end

---Adds MAP, and the options of loading it.
---@param command table
function level.configure(command)
  command
    :argument("map", "A map file, a path into a .pak or .pk3, or foundry.map for the sample level.")
    :argname("MAP")
  command:option("--up", "Turn the map so that this axis is up."):choices({ "z", "y" })
  command
    :option("--meter", "Scale the map to this many units in a metre.")
    :argname("N")
    :convert(arguments.number(1e-6, 1e6))
  command:option("--format", "Read the map as this format."):choices({ "bsp", "map", "obj", "gltf" })
  command:flag("--no-curves", "Leave Quake 3 patches out.")
  command:flag("--colliders", "In glTF, collide only with what the file marks.")
end

---Adds SCRIPT.
---@param command table
function level.configure_script(command)
  command
    :argument("script", "A Lua file that returns a table of classes; the standard Quake entities by default.")
    :argname("SCRIPT")
    :args("?")
end

---@param args table
---@return carom.Map
function level.load(args)
  local options = { up = args.up, meter = args.meter, format = args.format, curves = not args.no_curves }
  options.colliders = args.colliders
  local map, message = carom.load(locate(args.map), options)
  return map or failure.stop("%s", message)
end

---For each definition in a .map file, its `line`, and in `keys` the line of each key. Other formats have none.
---@param args table
---@param map carom.Map
---@return { line: integer, keys: table<string, integer> }[]
function level.lines(args, map)
  local bytes = map.format:find("^map%-") and files.open(locate(args.map))
  return bytes and core.map_lines(bytes) or {}
end

---The classes of the script, which may require the files beside it.
---@param args table
---@return table<string, carom.Class>
function level.classes(args)
  if not args.script then
    return (require("carom.quake"))
  end
  local path = locate(args.script)
  local chunk, message = script.load(path)
  script.search(path:match("^.*[/\\]") or "")
  local classes = (chunk or failure.stop("%s", message))()
  if type(classes) ~= "table" then
    failure.stop("%s: a script must return a table of classes, not %s", path, type(classes))
  end
  local world = carom.world()
  local valid, mistake = pcall(world.define, world, classes)
  return valid and classes or failure.stop("%s: %s", path, failure.cause(mistake))
end

---What each of the script's classes declares, with what it inherits, or false if that is nothing.
---@param args table
---@param classes table<string, carom.Class>
---@return table<string, carom.Declaration|false>
function level.declarations(args, classes)
  local world, declared = carom.world(), {}
  world:define(classes)
  for name in pairs(classes) do
    local valid, class = pcall(declaration.resolve, world._classes.records, name)
    if not valid then
      failure.stop("%s: %s", args.script or "carom.quake", failure.cause(class))
    end
    local shape = assert(world:class(name)).shape
    if class and shape and not class.size then
      local mins, maxs = shape:bounds()
      class.size = { { mins:unpack() }, { maxs:unpack() } }
    end
    declared[name] = class or false
  end
  return declared
end

---A world with the map's entities where the map has them, and no script.
---@param args table
---@return carom.World
function level.still(args)
  local world = carom.world(level.load(args))
  world:spawn_map()
  return world
end

local function entities_where(world, test)
  local found = {}
  for _, entity in ipairs(world:entities()) do
    found[#found + 1] = test(entity) and entity or nil
  end
  return found
end

---@param world carom.World
---@return carom.Entity[]
function level.spawn_points(world)
  return entities_where(world, roles.is_spawn_point)
end

---@param world carom.World
---@return carom.Entity[]
function level.lights(world)
  return entities_where(world, roles.is_sure_light)
end

return level
