-- The options of `walkable` and `build`, checked, with their defaults in the world's units.
local carom = require("carom")
local level = require("carom.quake.level")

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
---@field progress? fun(stage: string, share: number)

local LENGTHS =
  { spacing = 32, step_height = 18, max_drop = 256, speed = 320, jump_speed = 270, air_acceleration = 640 }
local KNOWN = { shape = true, filter = true, max_slope = true, seeds = true, progress = true }
for name in pairs(LENGTHS) do
  KNOWN[name] = true
end

-- So that a slope of just `max_slope` is walkable, however its normal was rounded.
local SLOPE_SLACK = 1e-9

local function least_floor_z(max_slope)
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

---@param world carom.World
---@param options? carom.NavOptions
---@return table
return function(world, options)
  if type(world) ~= "table" or type(world.trace_all) ~= "function" then
    check.wrong(world, "world", "a world")
  end
  check.options(options, "options", KNOWN)
  options = options or {}
  local unit = world.meter / 32
  local settings = {
    unit = unit,
    shape = check.convex(options.shape, "options.shape") or level.player_box(world),
    filter = read_filter(world, options.filter),
    floor_z = least_floor_z(options.max_slope),
    seeds = options.seeds ~= nil and read_seeds(options.seeds) or nil,
    progress = options.progress ~= nil and check.callable(options.progress, "options.progress") or nil,
  }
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
