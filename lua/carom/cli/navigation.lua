-- What `carom walkable`, `nav` and `check` share: the character's options, the running level, and progress.
local arguments = require("carom.cli.arguments")
local carom = require("carom")
local failure = require("carom.cli.failure")

local navigation = {}

-- In seconds: by then items have dropped, and doors have found their leaves.
local SETTLING = 0.25

---@param command table
function navigation.configure(command)
  local length, size = arguments.number(0, 1e12), arguments.number(1e-9, 1e12)
  command:mutex(
    command
      :option("--box", "The character's box; Quake's player by default.")
      :args(2)
      :argname({ "MINS", "MAXS" })
      :convert(arguments.point),
    command
      :option("--capsule", "A capsule in place of the box.")
      :args(2)
      :argname({ "RADIUS", "HEIGHT" })
      :convert(size)
  )
  command:option("--spacing", "The distance between points; a metre by default."):argname("N"):convert(size)
  command:option("--max-slope", "The steepest floor."):argname("DEGREES"):convert(arguments.number(0, 90))
  command:option("--step-height", "The highest step."):argname("N"):convert(length)
  command:option("--max-drop", "The deepest drop."):argname("N"):convert(length)
  command
    :option("--mask", "The contents that are in the way.", "player")
    :argname("NAMES")
    :convert(arguments.mask)
  command:flag("--progress", "Show progress even if the standard error is not a terminal.")
end

local function shape_of(args)
  local make, sizes = args.box and carom.box or carom.capsule, args.box or args.capsule
  if not sizes then
    return nil
  end
  local made, shape = pcall(make, sizes[1], sizes[2])
  return made and shape or failure.usage("%s: %s", args.box and "--box" or "--capsule", failure.cause(shape))
end

local function on_terminal()
  local status = package.config:sub(1, 1) == "/" and os.execute("test -t 2")
  return status == true or status == 0
end

local function progress_line()
  local shown
  return function(stage, share)
    local line = ("\r%-6s %3d%%"):format(stage, math.floor(share * 100))
    if line ~= shown then
      shown = line
      io.stderr:write(line)
    end
  end
end

---@param args table
---@return carom.NavOptions
function navigation.options(args)
  return {
    shape = shape_of(args),
    spacing = args.spacing,
    filter = args.mask,
    max_slope = args.max_slope and math.min(args.max_slope * math.pi / 180, math.pi / 2),
    step_height = args.step_height,
    max_drop = args.max_drop,
    progress = (args.progress or on_terminal()) and progress_line() or nil,
  }
end

---Calls `nav.walkable` or `nav.build`, and then wipes the progress line.
---@generic T
---@param method fun(world: carom.World, options: carom.NavOptions): T
---@param world carom.World
---@param options carom.NavOptions
---@return T
function navigation.survey(method, world, options)
  local done, result = pcall(method, world, options)
  if options.progress then
    io.stderr:write("\r", (" "):rep(11), "\r")
  end
  return done and result or failure.stop("%s", (failure.cause(result):gsub("^options%.", "--")))
end

---A map with its entities, a moment after its start.
---@param map carom.Map
---@param state? table Fields for `world.state`, which choose the game.
---@param classes? table<string, carom.Class> The standard Quake entities by default.
---@return carom.World
---@return carom.Entity[] spawned
function navigation.start(map, state, classes)
  local world = carom.world(map)
  for name, value in pairs(state or {}) do
    world.state[name] = value
  end
  world:define(classes or require("carom.quake"))
  local spawned = world:spawn_map()

  world:step(math.ceil(SETTLING * world.tick_rate))
  return world, spawned
end

return navigation
