-- `carom render`: a picture of a level. docs/rendering.md describes it.
local arguments = require("carom.cli.arguments")
local carom = require("carom")
local failure = require("carom.cli.failure")
local level = require("carom.cli.level")
local output = require("carom.cli.output")
local volley = require("carom.cli.volley")

local render = { summary = "Draw a map as a PNG picture, with carom's own rays." }

local OVERLAYS =
  { entities = true, triggers = true, walkable = true, paths = true, flights = true, none = true }

-- A sample takes 16 to 32 bytes.
local SAMPLE_LIMIT, SIDE_LIMIT = 4e7, 8192

-- In metres above an entity's origin: a player's eyes, and the cut over the highest spawn point or item.
local EYES, HEADROOM = 0.7, 2

-- In degrees: the view from above, unless it is given.
local YAW, PITCH = 65, 50

local function read_size(word)
  local across, down = word:match("^(%d+)x(%d+)$")
  local side = arguments.number(1, SIDE_LIMIT, true)
  local width, height = side(across or ""), side(down or "")
  if width and height then
    return { width, height }
  end
  return nil, ("'%s' is not a size such as 960x540, with sides from 1 to %d"):format(word, SIDE_LIMIT)
end

local function read_overlays(word)
  local shown = {}
  for name in (word .. ","):gmatch("(.-),") do
    if not OVERLAYS[name] then
      return nil, ("'%s' is not one of entities, triggers, walkable, paths, flights and none"):format(name)
    end
    shown[name] = true
  end
  return shown
end

function render.configure(command)
  local number, point = arguments.number, arguments.point
  local function option(name, argname, convert, help, default)
    return command:option(name, help, default):argname(argname):convert(convert)
  end
  level.configure(command)
  level.configure_script(command)
  command:option("-o --output", "The PNG file to write."):argname("FILE"):count(1)
  option("--size", "WxH", read_size, "In pixels.", "960x540")
  option("--samples", "N", number(1, 4, true), "Rays along each side of a pixel.", "2")
  command:mutex(
    option("--spawn", "N", number(1, 1e6, true), "Look from this spawn point, counting from 1."),
    option("--from", "POINT", point, "Look from here."),
    option("--cut", "HEIGHT", number(-1e12, 1e12), "Seen from above, leave out all that is higher.")
  )
  option("--at", "POINT", point, "Seen from above, the middle of the picture.")
  option("--span", "LENGTH", number(1e-6, 1e12), "Seen from above, the length across the picture.")
  option("--yaw", "DEGREES", number(-360, 360), "Where to look: 0 is along x, and 90 is to the left of that.")
  option("--pitch", "DEGREES", number(-90, 90), "How far to look down.")
  option("--fov", "DEGREES", number(1, 170), "With --spawn or --from, the angle across the picture.", "100")
  option(
    "--show",
    "NAMES",
    read_overlays,
    "Of entities, triggers, walkable, paths, flights; or none.",
    "entities,triggers,paths,flights"
  )
  option("--path", { "FROM", "TO" }, point, "Find a way between two points, and draw it."):args(2):count("*")
  option("--seconds", "N", number(0, 1e4), "The game time to run first.", "1")
  option("--projectiles", "N", number(0, 1e4, true), "Throw bouncing balls from the spawn points.", "0")
  option("--seed", "N", number(0, 2 ^ 53, true), "For world:random.", "0")
end

local function direction(world, yaw, pitch)
  local heading = require("carom.render.camera").heading(world, math.rad(yaw))
  return heading * carom.math.cos(math.rad(pitch)) - world.up_vector * carom.math.sin(math.rad(pitch))
end

local function view_from_within(args, world, points)
  if args.at or args.span then
    failure.usage("--at and --span are for the view from above; aim this one with --yaw and --pitch")
  end
  local eye, yaw = args.from, 0
  if args.spawn then
    local point = points[args.spawn]
      or failure.usage(
        "--spawn %d: the map's count of spawn points is %d; --from takes any point",
        args.spawn,
        #points
      )
    local facing = point.rotation * carom.vec3(1, 0, 0)
    eye = point.position + world.up_vector * (EYES * world.meter)
    yaw = math.deg(carom.math.atan2(facing:dot(direction(world, 90, 0)), facing.x))
  end
  return { eye = eye, forward = direction(world, args.yaw or yaw, args.pitch or 0), fov = math.rad(args.fov) }
end

local function view_from_above(args, world, points)
  if (args.pitch or PITCH) < 10 then
    failure.usage("--pitch must be at least 10 in a view from above")
  end
  local up, cutaway = world.up_vector, require("carom.render.cutaway")
  points = #points > 0 and points or level.lights(world)
  local sealed, top = #points > 0, -math.huge
  for _, point in ipairs(points) do
    sealed = sealed and cutaway.is_sealed(world, point.position + up * world.skin)
    top = math.max(top, point.position:dot(up))
  end
  for _, item in ipairs(world:entities()) do
    top = item.ground and math.max(top, item.position:dot(up)) or top
  end
  local height = args.cut or sealed and top + HEADROOM * world.meter or math.huge
  return {
    forward = direction(world, args.yaw or YAW, args.pitch or PITCH),
    cut = { height = height, sealed = sealed },
    at = args.at,
    span = args.span,
  }
end

---The ways of `--path`, and the walkable points if they are shown.
local function navigate(args, world)
  local graph = #args.path > 0 and require("carom.nav").build(world) --[[@as any]]
  local paths = {}
  for i, ends in ipairs(args.path) do
    paths[i] = graph:path(ends[1], ends[2])
      or failure.stop(
        "--path: no way leads from %g,%g,%g to %g,%g,%g",
        ends[1].x,
        ends[1].y,
        ends[1].z,
        ends[2]:unpack()
      )
  end
  return paths, args.show.walkable and (graph and graph.points or require("carom.nav").walkable(world)) or {}
end

---Runs the level, and gives all that is to be drawn over it.
local function gather(args, world)
  local shown = args.show
  local paths, walkable = navigate(args, world)
  volley.throw(world, args.projectiles)
  local tracks =
    require("carom.render.tracks").record(world, math.floor(args.seconds * world.tick_rate + 0.5))
  for _, trail in ipairs(shown.paths and tracks.trails or {}) do
    paths[#paths + 1] = trail
  end
  return {
    entities = shown.entities,
    triggers = shown.triggers,
    spawn_points = level.spawn_points(world),
    walkable = walkable,
    paths = paths,
    flights = (shown.flights or args.projectiles > 0) and tracks.flights or {},
  }
end

function render.run(args)
  local width, height = args.size[1], args.size[2]
  if width * height * args.samples * args.samples > SAMPLE_LIMIT then
    failure.usage("--size and --samples ask for more than %d samples", SAMPLE_LIMIT)
  end
  local world = carom.world(level.load(args), { seed = args.seed })
  world:define(level.classes(args))
  world:define(volley.classes(world))
  world:spawn_map()
  local subjects = gather(args, world)
  local picture = ((args.spawn or args.from) and view_from_within or view_from_above)(
    args,
    world,
    subjects.spawn_points
  )
  picture.width, picture.height, picture.supersampling = width, height, args.samples
  output.save(args.output, require("carom.render")(world, picture, subjects))
  return {
    output = args.output,
    width = width,
    height = height,
    eye = picture.eye,
    cut = picture.cut and picture.cut.height < math.huge and picture.cut.height or nil,
    spawn_points = #subjects.spawn_points,
    walkable_points = #subjects.walkable,
    paths = #subjects.paths,
    flights = #subjects.flights,
  }
end

function render.describe(report)
  return output.fields(report, "output width height eye cut spawn_points walkable_points paths flights")
end

return render
