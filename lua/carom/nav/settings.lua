-- The options of `walkable` and `build`, checked, with their defaults in the world's units.
local carom = require("carom")
local level = require("carom.quake.level")
local quat = require("carom.quat")
local steering = require("carom.behaviours.steering")

local check = carom.check

---@class carom.NavOptions
---@field shape? carom.Shape By default Quake's player.
---@field spacing? number Between positions: 32.
---@field filter? carom.Filter What is in the way: `"player"`.
---@field max_slope? number `acos(0.7)`.
---@field step_height? number 18.
---@field max_drop? number 256.
---@field speed? number 320.
---@field jump_speed? number 270. With 0 there are no jumps.
---@field air_acceleration? number 640.
---@field seeds? carom.Vector[] Points inside the level: by default its spawn points and items.
---@field mins? carom.Vector With `maxs`, the region to which the points are kept.
---@field maxs? carom.Vector
---@field progress? fun(stage: string, share: number)

---@class carom.NavSettings
---@field shape carom.Shape
---@field filter carom.FilterTable
---@field mask integer
---@field rotation? carom.Quat
---@field starts? number[] The seeds, as flat lists of coordinates.
---@field signs? number[]
---@field [string] any The other options, and what src/nav/scout.h lists.

local LENGTHS =
  { spacing = 32, step_height = 18, max_drop = 256, speed = 320, jump_speed = 270, air_acceleration = 640 }
local KNOWN =
  { shape = true, filter = true, max_slope = true, seeds = true, mins = true, maxs = true, progress = true }
for name in pairs(LENGTHS) do
  KNOWN[name] = true
end

-- So that a slope of just `max_slope` is walkable, however its normal was rounded.
local SLOPE_SLACK = 1e-9

local function floor_cosine(max_slope)
  if max_slope == nil then
    return 0.7 - SLOPE_SLACK
  end
  local cosine = carom.math.cos(check.between(max_slope, "options.max_slope", 0, math.pi / 2))
  return math.max(cosine - SLOPE_SLACK, 0.01)
end

local function read_seeds(given)
  local seeds = {}
  for i, seed in ipairs(check.table(given, "options.seeds")) do
    seeds[i] = check.vector(seed, ("options.seeds[%d]"):format(i))
  end
  return seeds
end

local function read_filter(world, given)
  -- This query is made only so that a bad filter raises its usual error.
  world:overlaps({ 0, 0, 0 }, nil, given)
  if type(given) ~= "table" then
    return { mask = given }
  elseif given.at_tick ~= nil then
    check.fail("options.filter cannot have at_tick: navigation shows the world as it is now")
  end
  return given
end

local function read_region(options)
  if options.mins == nil and options.maxs == nil then
    return nil
  end
  local mins, maxs = check.vector(options.mins, "options.mins"), check.vector(options.maxs, "options.maxs")
  if math.min((maxs - mins):unpack()) < 0 then
    check.fail("options.mins must not be above options.maxs on any axis")
  end
  return mins, maxs
end

local function without_triggers(mask)
  local kept = 0
  for _, name in ipairs(carom.contents_names(mask)) do
    kept = name == "trigger" and kept or carom.mask(kept, name)
  end
  return kept
end

---@param world carom.World
---@param options? carom.NavOptions
---@return carom.NavSettings
return function(world, options)
  if type(world) ~= "table" or type(world.trace_all) ~= "function" then
    check.wrong(world, "world", "a world")
  end
  check.options(options, "options", KNOWN)
  options = options or {}
  local unit, filter = world.meter / 32, read_filter(world, options.filter)
  local settings = {
    unit = unit,
    gravity = world.gravity,
    acceleration = steering.ACCELERATION * unit,
    shape = check.convex(options.shape, "options.shape") or level.player_box(world),
    filter = filter,
    mask = without_triggers(carom.mask(filter.mask or "player")),
    rotation = filter.rotation ~= nil and quat.new(quat.read(filter.rotation, "filter.rotation")) or nil,
    front_faces_only = filter.back_faces == false,
    floor_cosine = floor_cosine(options.max_slope),
    seeds = options.seeds ~= nil and read_seeds(options.seeds) or nil,
    given_seeds = options.seeds ~= nil,
    compiled = world.map ~= nil and world.map.format:find("bsp") ~= nil,
    progress = options.progress ~= nil and check.callable(options.progress, "options.progress") or nil,
  }
  settings.mins, settings.maxs = read_region(options)
  for name, default in pairs(LENGTHS) do
    local value = options[name] == nil and default * unit or options[name]
    if name == "spacing" or name == "speed" then
      settings[name] = check.positive(value, "options." .. name)
    else
      settings[name] =
        check.between(value, "options." .. name, 0, name == "max_drop" and math.huge or check.LIMIT)
    end
  end
  return settings
end
