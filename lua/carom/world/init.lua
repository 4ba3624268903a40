-- Making a world.
local World = require("carom.world.class")
local check = require("carom.check")
local classes = require("carom.world.classes")
local core = require("carom.core")
local maps = require("carom.map")
local placements = require("carom.entity.placements")
local registry = require("carom.entity.registry")
local scheduler = require("carom.world.scheduler")
local seal = require("carom.seal")
local backend = require("carom.backend")
local shape = require("carom.shape")
local spawning = require("carom.world.spawning")
local timers = require("carom.entity.timers")
local units = require("carom.units")
local vec3 = require("carom.vec3")

-- Each of these adds methods to worlds or entities.
require("carom.world.motion")
require("carom.world.nearest")
require("carom.world.debug_lines")
require("carom.world.depenetrate")
require("carom.world.queries")
require("carom.world.random")
require("carom.world.reload")

---@class carom.WorldOptions
---@field tick_rate? number 60 by default.
---@field gravity? number 25 metres a second squared by default: 800 at 32 units a metre.
---@field up? "z"|"y" The map's by default, or `"z"`.
---@field meter? number The units in a metre: the map's by default, or 32.
---@field skin? number The gap that a trace leaves before a surface.
---@field seed? number For `world:random`.
---@field history? integer The ticks kept for `at_tick`; none by default.
---@field max_ticks? integer The most ticks that one `update` runs; 8 by default.
---@field on_error? fun(message: string, entity: carom.Entity?) Takes the errors of callbacks.
---@field simd? string The instruction set, in place of `carom.simd`. Results are the same on all.

local GRAVITY, SKIN = 800, 0.125

local function read_simd(value, name)
  return core.simd(check.string(value, name))
    or check.wrong(value, name, 'an instruction set of this machine, such as "scalar"')
end

local function within(read, low, high)
  return function(value, name)
    return read(value, name, low, high)
  end
end

local OPTIONS = {
  tick_rate = within(check.between, 1e-6, 1e9),
  gravity = within(check.between, -check.LIMIT, check.LIMIT),
  up = check.up,
  meter = within(check.between, 1e-6, 1e6),
  skin = within(check.between, 1e-12, 1e6),
  seed = check.number,
  history = within(check.integer, 0, 100000),
  max_ticks = within(check.integer, 1, check.LIMIT),
  on_error = check.callable,
  simd = read_simd,
}

local forced = os.getenv("CAROM_SIMD")
local SIMD = forced and forced ~= "" and read_simd(forced, "CAROM_SIMD") or core.simd()

local function settings(map, options)
  check.options(options, "options", OPTIONS)
  local self = { map = map, tick_rate = 60, seed = 0, history = 0, max_ticks = 8, simd = SIMD }
  self.up, self.meter = map and map.up or "z", map and map.meter or units.METER
  for name, value in pairs(options or {}) do
    OPTIONS[name](value, "options." .. name)
    self[name] = value
  end
  local scale = self.meter / units.METER
  self.gravity = self.gravity or GRAVITY * scale
  self.skin = self.skin or (map and map._skin or SKIN) * scale
  self.dt, self.up_vector = 1 / self.tick_rate, self.up == "z" and vec3.new(0, 0, 1) or vec3.new(0, 1, 0)
  return self
end

-- The settings that may change later. The others are fixed, since C holds copies of them or results derived from them.
local ADJUSTABLE = { gravity = true, max_ticks = true, on_error = true }
local DERIVED = { dt = true, up_vector = true, map = true }
local CLOCK = { tick = true, time = true }

local function guard(fields)
  return function(self, name, value)
    if ADJUSTABLE[name] then
      if value ~= nil or name ~= "on_error" then
        OPTIONS[name](value, name)
      end
      fields[name] = value
    elseif OPTIONS[name] or DERIVED[name] then
      check.fail("%s cannot be set: it is fixed when the world is made", name)
    elseif CLOCK[name] then
      check.fail("%s cannot be set: only ticks and restores move the clock", name)
    else
      rawset(self, name, value)
    end
  end
end

---Makes a world. It starts with the map's world model; the map's entities come with `spawn_map`.
---@param map? carom.Map
---@param options? carom.WorldOptions
---@return carom.World
---@overload fun(options: carom.WorldOptions): carom.World
local function create(map, options)
  if options == nil and type(map) == "table" and getmetatable(map) == nil then
    map, options = nil, map --[[@as carom.WorldOptions]]
  elseif map ~= nil and not maps.is(map) then
    check.wrong(map, "map", "a map from carom.load")
  elseif map == nil and type(options) == "string" then
    check.fail("map could not be loaded: %s", options)
  end
  local fields = settings(map, options)
  -- `trace` is the most called method. Among the settings it is found one `__index` step sooner.
  fields.trace = World.trace
  ---@type carom.World
  local self = seal({ state = {}, _settings = fields }, fields, World, guard(fields))
  local tags = registry.init(self)
  self[1] = core.world_create(tags, self.tick_rate, self.skin, shape.AXES[self.up], self.history, self.simd)
  self._link = backend.world_link(self[1], tags)
  placements.init(self)
  timers.init(self)
  classes.init(self)
  scheduler.init(self, fields)
  self.worldspawn = spawning.make_worldspawn(self)
  return self
end

return { create = create, simd = SIMD }
