-- The private side of a graph: its handle, and the entities and the user's links that it has by number.
local carom = require("carom")
local core = require("carom.core")
local find_seeds = require("carom.nav.seeds")
local stage = require("carom.nav.stage")

---@class carom.Navigator
---@field handle userdata
---@field world carom.World
---@field settings carom.NavSettings
---@field entities table<integer, carom.Entity> Those that links may name, by id.
---@field gates table<integer, carom.Gate> By the id of the first leaf.
---@field traps carom.Trap[]
---@field added carom.AddedLink[]
---@field rules carom.CostRule[]
---@field closed table<integer|string, true> The ids of entities, and the names of kinds.

---@class carom.Gate
---@field source carom.Entity
---@field openers carom.Openers
---@field is_train? true
---@field parked? carom.Vec3|false Where that stood, if it was at rest.
---@field corner? carom.Entity The corner that it stood at.
---@field is_called? boolean It is a lift that waits to be called. No other lift has openers.
---@field approaches? table[] Made when a path first needs them.

local navigator = {}

-- The names of the kinds of src/nav/graph.h, by their numbers, as far as users see them.
-- stylua: ignore
navigator.KINDS = {
  [0] = "walk", "drop", "jump", "swim", "climb", "pad", "teleport", "lift",
  [10] = "run", [11] = "enter", [12] = "coast",
}

navigator.LAST_LINK_KIND = 7

local PHASES = { "floors", "walks", "jumps" }

local function arguments_of(settings)
  local huge = math.huge
  local numbers = { -huge, -huge, -huge, huge, huge, huge }
  if settings.mins then
    numbers = { settings.mins.x, settings.mins.y, settings.mins.z, settings.maxs:unpack() }
  end
  if settings.rotation then
    numbers[7], numbers[8], numbers[9], numbers[10] = settings.rotation:unpack()
  end
  return (table.unpack or unpack)(numbers) -- luacheck: ignore 113 143
end

---A navigator with a copy of the world as it is now, but no nodes.
---@param world carom.World
---@param settings carom.NavSettings
---@return carom.Navigator
function navigator.new(world, settings)
  if not settings.starts then
    settings.starts, settings.signs = find_seeds(world, settings.seeds)
  end
  local own = {
    world = world,
    settings = settings,
    entities = {},
    gates = {},
    traps = {},
    added = {},
    rules = {},
    closed = {},
  }
  own.handle = core.nav_create(
    world[1],
    settings.shape[1],
    settings.mask,
    settings,
    settings.starts,
    settings.signs,
    arguments_of(settings)
  )
  stage.fill(own)
  return own
end

---Runs a build to its end.
---@param own carom.Navigator
---@param only_nodes boolean
---@param progress? fun(stage: string, share: number)
---@param ... number The two corners of a change, to build only that part again.
function navigator.build(own, only_nodes, progress, ...)
  local build, columns, most = core.nav_begin(own.handle, only_nodes, ...)
  if not build then
    carom.check.fail(
      "options.spacing, %g, is too small for this world: it makes %.3g columns, and the most is %.0f",
      own.settings.spacing,
      columns,
      most
    )
  end
  repeat
    local phase, share = core.nav_advance(own.handle, build)
    if phase and progress then
      progress(PHASES[phase], share)
    end
  until not phase
end

---@param own carom.Navigator
---@param node integer
---@return carom.Vec3
function navigator.position(own, node)
  return (carom.vec3(core.nav_position(own.handle, node)))
end

---@param own carom.Navigator
---@return carom.Vec3[]
function navigator.positions(own)
  local positions = {}
  for node = 1, core.nav_count(own.handle) do
    positions[node] = navigator.position(own, node)
  end
  return positions
end

return navigator
