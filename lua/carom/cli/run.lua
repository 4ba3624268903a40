-- `carom run`: a level and its script, run as fast as they go, and a count of what happened.
local arguments = require("carom.cli.arguments")
local carom = require("carom")
local level = require("carom.cli.level")
local output = require("carom.cli.output")
local roles = require("carom.quake.roles")
local volley = require("carom.cli.volley")

local run = { summary = "Run a map's entities, and report what happened." }

local DEFAULT_PROJECTILES = 100

function run.configure(command)
  level.configure(command)
  level.configure_script(command)
  command:option("--seconds", "The game time to run.", "10"):argname("N"):convert(arguments.number(0, 1e6))
  command
    :option(
      "--projectiles",
      "Throw bouncing balls from the spawn points: 100 without a script, none with one."
    )
    :argname("N")
    :convert(arguments.number(0, 1e6, true))
  command:option("--tick-rate", "Ticks in a second.", "60"):argname("N"):convert(arguments.number(1, 1e4))
  command:option("--seed", "For world:random.", "0"):argname("N"):convert(arguments.number(0, 2 ^ 53, true))
end

---Puts a count in front of each class's `touch`. Both parties of an impact are given the same trace, and a
---class may pass a touch on to its parent: each is counted once.
local function count_contacts(world, classes, report)
  local counting, last_impact, inside = {}, nil, false
  for name in pairs(classes) do
    local class = {}
    for field, value in pairs(world:class(name)) do
      class[field] = value
    end
    local touch = class.touch
    function class.touch(self, other, trace)
      local was_inside = inside
      if not inside and not trace then
        report.touches = report.touches + 1
      elseif trace and trace ~= last_impact then
        report.impacts, last_impact = report.impacts + 1, trace
      end
      if touch then
        inside = true
        touch(self, other, trace)
        inside = was_inside
      end
    end
    -- With a `touch`, a class that only declares its keys would stop being a wall or a trigger.
    counting[name] = not world._classes.records[name].is_inert and class or nil
  end
  world:define(counting)
end

---An item that has been picked up stays readable, so it counts as it last was.
local function count_items(spawned, report)
  for _, entity in ipairs(spawned) do
    if entity.shape and roles.is_item(entity) then
      report.items = report.items + 1
      if entity.world:overlaps(entity.position, entity.shape, { mask = "solid", ignore = entity }) then
        report.items_in_solid = report.items_in_solid + 1
      elseif entity.ground then
        report.items_landed = report.items_landed + 1
      else
        report.items_in_air = report.items_in_air + 1
      end
    end
  end
end

function run.run(args)
  local world = carom.world(level.load(args), { tick_rate = args.tick_rate, seed = args.seed })
  local classes, balls = level.classes(args), volley.classes(world)
  local report =
    { items = 0, items_landed = 0, items_in_air = 0, items_in_solid = 0, impacts = 0, touches = 0 }
  for _, batch in ipairs({ classes, balls }) do
    world:define(batch)
    count_contacts(world, batch, report)
  end
  local spawned = world:spawn_map()
  local thrown = volley.throw(world, args.projectiles or args.script and 0 or DEFAULT_PROJECTILES)

  local started = os.clock()
  world:step(math.floor(args.seconds * args.tick_rate + 0.5))
  local spent = os.clock() - started

  count_items(spawned, report)
  volley.count(thrown, report)
  report.map, report.script, report.warnings = args.map, args.script or "carom.quake", world.map.warnings
  report.seconds, report.ticks, report.entities = world.time, world.tick, #world:entities()
  report.ticks_per_second = spent > 0 and math.floor(world.tick / spent) or nil
  report.simd, report.lua = world.simd, jit and jit.version or _VERSION
  return report
end

function run.describe(report)
  local rows = output.fields(
    report,
    [[map script seconds ticks entities items items_landed items_in_air items_in_solid projectiles
      projectiles_at_rest projectiles_in_solid projectiles_lost impacts touches ticks_per_second simd lua]]
  )
  for _, warning in ipairs(report.warnings) do
    rows[#rows + 1] = { "warning", warning }
  end
  return rows
end

return run
