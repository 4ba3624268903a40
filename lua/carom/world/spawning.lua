-- Making entities, and finding them again.
local check = require("carom.check")
local classes = require("carom.world.classes")
local contents = require("carom.contents")
local entity = require("carom.entity.class")
local field_types = require("carom.entity.field_types")
local fields = require("carom.entity.fields")
local keys = require("carom.entity.map_keys")
local lifecycle = require("carom.entity.lifecycle")
local maps = require("carom.map")
local names = require("carom.entity.names")
local pairs = require("carom.traverse").pairs
local placements = require("carom.entity.placements")
local registry = require("carom.entity.registry")
local scheduler = require("carom.world.scheduler")
local shape = require("carom.shape")
local units = require("carom.units")

---@class carom.World
local World = require("carom.world.class")

local peek = names.peek

local function set_field(state, name, value)
  local read = fields.readers[name]
  if read then
    state[name] = read(value, name, state.world)
  elseif fields.READ_ONLY[name] then
    check.fail("fields cannot have %s: it is set by the world", name)
  else
    rawset(state._self, name, value)
  end
end

---An entity with its class's fields and the given ones, ready to enter the world.
local function prepare(world, classname, given)
  local state = lifecycle.prepare(world, classes.record(world, classname or ""), classname)
  for name, value in pairs(state._class.known) do
    state[name] = value
  end
  if given ~= nil then
    for name, value in pairs(check.table(given, "fields")) do
      set_field(state, name, value)
    end
  end
  classes.give_tables(state)
  return state
end

---Makes an entity of a defined class, and calls its `spawn`.
---@param classname string
---@param given? table Fields, in place of the class's defaults.
---@return carom.Entity
function World:spawn(classname, given)
  if not World.class(self, check.string(classname, "classname")) then
    check.fail("classname %s is not defined: call world:define first", check.describe(classname))
  end
  local spawned = lifecycle.enter(prepare(self, classname, given))
  if spawned.spawn then
    scheduler.announce(self, { spawned })
  end
  return spawned
end

---Places geometry as a solid entity. Copies share their geometry.
---@param geometry carom.Shape|carom.Map A map is converted to the world's units.
---@param given? table Fields: `position`, `rotation`, `scale` (a number or a vector), `contents`, or any other.
---@return carom.Entity
function World:add(geometry, given)
  World._check(self)
  if maps.is(geometry) then
    ---@cast geometry carom.Map
    geometry = units.model(geometry, self, geometry._shape)
  elseif not shape.is(geometry) then
    check.wrong(geometry, "shape_or_map", "a shape or a map")
  end
  ---@cast geometry carom.Shape
  local state = prepare(self, nil, given)
  local scale = rawget(state._self, "scale")
  state.shape, state._role, state.scale = geometry, entity.STATIC, 1
  state.contents = rawget(state, "contents") or geometry.contents
  if scale ~= nil then
    rawset(state._self, "scale", nil)
    state._scale = field_types.read_scale(scale, geometry)
    state.scale = type(scale) == "number" and scale or state._scale
  end
  local placed = lifecycle.enter(state)
  state._placed = true
  -- What a callback places is part of the game, not of the level: it has no baseline, and snapshots store it whole.
  if not scheduler.is_running(self) then
    placements.note(state)
  end
  if placed.spawn then
    scheduler.announce(self, { placed })
  end
  return placed
end

local function copy_keys(definition)
  local copy = {}
  for key, value in pairs(definition) do
    copy[key] = value
  end
  return copy
end

local function spawn_definition(world, map, definition)
  local model = definition.model and map:_find_model(definition.model)
  local position, rotation = keys.pose(world, definition, model ~= nil)
  local state = prepare(
    world,
    definition.classname,
    { keys = copy_keys(definition), position = position, rotation = rotation }
  )
  state.shape = model and units.model(map, world, model) or state.shape
  if state._class.is_inert then
    state._role = entity.STATIC
    if model then
      state.contents = (definition.classname or ""):find("^trigger_") and contents.bits.trigger
        or model.contents
    end
  end
  return lifecycle.enter(state)
end

local function worldspawn_index(map)
  for index, definition in ipairs(map and map.entities or {}) do
    if definition.classname == "worldspawn" then
      return index
    end
  end
end

---The definitions that become entities.
---@param map carom.Map
---@return table<string, string>[]
local function definitions(map)
  local found, skipped = {}, worldspawn_index(map)
  for index, definition in ipairs(map.entities) do
    found[#found + 1] = index ~= skipped and not map._omitted[index] and definition or nil
  end
  return found
end

---Makes all the entities of the world's map, then calls their `spawn`.
---@return carom.Entity[]
function World:spawn_map()
  World._check(self)
  local map = self.map or check.fail("spawn_map needs a world that was made from a map") --[[@as carom.Map]]
  local spawned = {}
  for index, definition in ipairs(definitions(map)) do
    spawned[index] = spawn_definition(self, map, definition)
  end
  table.insert(spawned, 1, self.worldspawn)
  scheduler.announce(self, spawned)
  table.remove(spawned, 1)
  return spawned
end

---All living entities, by id.
---@return carom.Entity[]
function World:entities()
  return (World.find(self, {}))
end

---@param id integer
---@return carom.Entity? # Nil if there is none, or it has been removed.
function World:entity(id)
  World._check(self)
  return registry.by_id(self)[check.number(id, "id")]
end

local function matches(candidate, wanted, stored)
  local given = peek(candidate, "keys")
  for name, value in pairs(wanted) do
    if peek(candidate, name) ~= stored[name] and not (type(given) == "table" and given[name] == value) then
      return false
    end
  end
  return true
end

local function matching(candidates, wanted, stored)
  local found = {}
  for index = 1, #candidates do
    if matches(candidates[index], wanted, stored) then
      found[#found + 1] = candidates[index]
    end
  end
  return found
end

local function named(world, wanted)
  for _, field in ipairs(names.FIELDS) do
    if type(wanted[field]) == "string" then
      return registry.named(world, field, wanted[field])
    end
  end
end

---The entities of a class, or those whose fields or keys have all the given values, by id.
---@param wanted string|table
---@return carom.Entity[]
function World:find(wanted)
  World._check(self)
  if type(wanted) == "string" then
    wanted = { classname = wanted }
  elseif type(wanted) ~= "table" then
    check.wrong(wanted, "wanted", "a classname or a table of fields")
  end
  -- A field that the runtime knows is compared as it would be stored: `contents = "body"` as a mask.
  local stored = {}
  for name, value in pairs(check.table(wanted, "wanted")) do
    local read = fields.readers[name]
    stored[name] = read and read(value, "wanted." .. name, self) or value
  end
  local candidates = named(self, wanted)
  local found = candidates and matching(candidates, wanted, stored)
  if found and found[1] then
    return found
  end
  -- The index does not see a write through a `keys` table that the script kept, so "none" is never taken from it.
  found = matching(registry.living(self), wanted, stored)
  if candidates and found[1] then
    names.drop(self)
  end
  return found
end

---The entity that holds the map's world model.
---@param world carom.World
---@return carom.Entity
local function make_worldspawn(world)
  local map = world.map
  local state =
    prepare(world, "worldspawn", { keys = copy_keys(map and map.entities[worldspawn_index(map)] or {}) })
  state._role = entity.STATIC + entity.TERRAIN
  if map then
    state.shape = units.model(map, world, map._shape)
    state.contents = state.shape.contents
  end
  return lifecycle.enter(state)
end

---Gives the worldspawn the world model and the keys of another map.
---@param world carom.World
---@param map carom.Map
local function renew_worldspawn(world, map)
  local worldspawn, model = world.worldspawn, units.model(map, world, map._shape)
  worldspawn.shape, worldspawn.contents = model, model.contents
  worldspawn.keys = copy_keys(map.entities[worldspawn_index(map)] or {})
end

return {
  definitions = definitions,
  spawn_definition = spawn_definition,
  make_worldspawn = make_worldspawn,
  renew_worldspawn = renew_worldspawn,
}
