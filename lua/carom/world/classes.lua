-- The classes of a world. A class and its ancestors are flattened into one record, so that finding a method takes
-- one step. When a class is defined again its record is refilled in place, and so living entities see the change.
local activity = require("carom.entity.activity")
local body = require("carom.entity.body")
local catalog = require("carom.world.catalog")
local check = require("carom.check")
local contents = require("carom.contents")
local declaration = require("carom.editor.declaration")
local entity = require("carom.entity.class")
local fields = require("carom.entity.fields")
local registry = require("carom.entity.registry")
local next = require("carom.traverse").next
local pairs = require("carom.traverse").pairs

---@class carom.World
local World = require("carom.world.class")

---Methods and default fields.
---@class carom.Class
---@field extends? string
---@field editor? carom.Declaration|any Its keys, for a level editor.
---@field shape? carom.Shape
---@field contents? carom.Mask
---@field mask? carom.Mask
---@field spawn? fun(self: carom.Entity)
---@field think? fun(self: carom.Entity)
---@field update? fun(self: carom.Entity, dt: number)
---@field touch? fun(self: carom.Entity, other: carom.Entity, trace: carom.Trace?)
---@field enter? fun(self: carom.Entity, other: carom.Entity, fraction: number)
---@field leave? fun(self: carom.Entity, other: carom.Entity, fraction: number)
---@field blocked? fun(self: carom.Entity, other: carom.Entity)
---@field use? fun(self: carom.Entity, activator: carom.Entity?)
---@field [string] any

---@class carom.ClassRecord
---@field name string
---@field own? table As it was defined; nil for a name that entities have but no class does.
---@field whole table With what it inherits.
---@field known table The fields that the runtime knows, checked. Each entity takes its own.
---@field tables table The plain tables. Each entity takes a copy.
---@field shared table Everything else, and the methods.
---@field lookup table The metatable of its entities' states, which leads to `shared`.
---@field is_character? boolean Its mask has a clip.
---@field is_inert? boolean It is not defined, or has nothing but a declaration.
---@field declared? carom.Declaration Its `editor` with what that inherits, once `entity:key` has needed it.

---@class carom.Classes
---@field records table<string, carom.ClassRecord>
---@field catalog? carom.Catalog Built when it is needed, and dropped when a class is defined.
---@field edition integer How many times a class that entities may have was defined.
---@field former_names table<function, string> Weak: the names of functions whose class was defined again.

local classes = {}

local WEAK_KEYS = { __mode = "k" }

local CLIPS = contents.bits.player_clip + contents.bits.monster_clip

local CALLBACKS = { "spawn", "think", "update", "touch", "enter", "leave", "blocked", "use" }

local function is_plain(value)
  return type(value) == "table" and getmetatable(value) == nil
end

---@param value any
---@param seen table
---@return any
local function copy(value, seen)
  if not is_plain(value) then
    return value
  elseif not seen[value] then
    seen[value] = {}
    for key, item in pairs(value) do
      seen[value][key] = copy(item, seen)
    end
  end
  return seen[value]
end

local function clear(map)
  for key in pairs(map) do
    map[key] = nil
  end
  return map
end

local function merge(into, from)
  for key, value in pairs(from) do
    into[key] = value
  end
  return into
end

local function inherit(world, into, own)
  if own.extends then
    inherit(world, into, world._classes.records[own.extends].own)
  end
  return merge(into, own)
end

-- A declaration is about the class. Its entities neither copy it nor see it.
local function entity_fields(whole)
  local given = merge({}, whole)
  given.extends = nil
  if declaration.is(given.editor) then
    given.editor = nil
  end
  return given
end

-- Sorts a class's fields, with those that it inherits, into `known`, `tables` and `shared`.
local function flatten(world, class)
  local shared = clear(class.shared)
  merge(merge(merge(shared, fields.defaults), entity.private_defaults), entity.methods)
  class.known, class.tables, shared._class = {}, {}, class
  local given = entity_fields(inherit(world, clear(class.whole), class.own or {}))
  class.declared = nil
  class.is_inert = not class.own or declaration.is(class.whole.editor) and next(given) == nil
  for name, value in pairs(given) do
    if fields.readers[name] and not fields.by_name[name].inherited then
      class.known[name] = fields.readers[name](value, name, world)
    elseif is_plain(value) then
      class.tables[name] = value
    else
      shared[name] = value
    end
  end
  class.is_character = class.known.mask and contents.has(class.known.mask, CLIPS)
  -- Entities without a name have the class "".
  shared.classname = class.name ~= "" and class.name or nil
end

---@param world carom.World
function classes.init(world)
  world._classes = { records = {}, edition = 0, former_names = setmetatable({}, WEAK_KEYS) }
end

---The record for a name, whether it is defined or not.
---@param world carom.World
---@param name string
---@return carom.ClassRecord
function classes.record(world, name)
  local records = world._classes.records
  if not records[name] then
    local shared = {}
    records[name] =
      { name = name, whole = {}, known = {}, tables = {}, shared = shared, lookup = body.lookup(shared) }
    flatten(world, records[name])
  end
  return records[name]
end

---@param world carom.World
---@param name string
---@return boolean
function classes.is_defined(world, name)
  local class = world._classes.records[name]
  return class ~= nil and class.own ~= nil
end

---All the records, by name. Only read the table.
---@param world carom.World
---@return table<string, carom.ClassRecord>
function classes.records(world)
  return world._classes.records
end

---A number that changes whenever living entities' classes may have.
---@param world carom.World
---@return integer
function classes.edition(world)
  return world._classes.edition
end

---The names of the functions and shapes that the classes hold.
---@param world carom.World
---@return carom.Catalog
function classes.catalog(world)
  local own = world._classes
  own.catalog = own.catalog or catalog.build(own.records)
  return own.catalog
end

---@param world carom.World
---@param value function
---@return string? # Nil unless a restore would find a function by that name.
function classes.function_name(world, value)
  local found = classes.catalog(world)
  local name = found.names[value] or world._classes.former_names[value]
  return type(found.values[name]) == "function" and name or nil
end

---Gives an entity its own copy of each of its class's tables that it lacks.
---@param state carom.EntityState
function classes.give_tables(state)
  local self, seen = state._self, nil
  for name, value in pairs(state._class.tables) do
    if rawget(self, name) == nil then
      seen = seen or {}
      rawset(self, name, copy(value, seen))
    end
  end
end

local function check_class(world, name, class)
  local label = "class " .. check.describe(name)
  check.table(class, label)
  for field, value in pairs(class) do
    if fields.READ_ONLY[field] then
      check.fail("%s cannot have the field %s", label, field)
    elseif fields.readers[field] then
      fields.readers[field](value, label .. "." .. field, world)
    end
  end
  for _, callback in ipairs(CALLBACKS) do
    if class[callback] then
      check.callable(class[callback], label .. "." .. callback)
    end
  end
end

local function check_ancestry(world, name, batch)
  local seen, own = { [name] = true }, batch[name]
  while own.extends ~= nil do
    local parent = check.string(own.extends, "class " .. check.describe(name) .. ".extends")
    own = batch[parent] or world._classes.records[parent] and world._classes.records[parent].own
    if not own then
      check.fail("class %s extends the unknown class %s", check.describe(name), check.describe(parent))
    elseif seen[parent] then
      check.fail("class %s extends itself, through %s", check.describe(name), check.describe(parent))
    end
    seen[parent] = true
  end
end

-- Whether a class, or one of its ancestors, is among those being defined.
local function descends(world, class, batch)
  return batch[class.name]
    or class.own and class.own.extends and descends(world, world._classes.records[class.own.extends], batch)
end

-- When a class is defined again, its entities take its new values of these fields, unless a script changed theirs.
local RELOADED = fields.with("follows_class")

local function class_value(known, field)
  if known[field.name] == nil then
    return field.default
  end
  return known[field.name]
end

local function reload(state, known_before)
  activity.disturb(state)
  for _, field in ipairs(RELOADED) do
    if state[field.name] == class_value(known_before, field) then
      fields.setters[field.name](state, class_value(state._class.known, field), field.name)
    end
  end
  classes.give_tables(state)
  body.send_flags(state)
end

-- An entity's field may still hold a function that is about to be replaced. The function keeps its name, so that
-- it can be stored, and a restore then gives the new one.
local function drop_catalog(world, batch)
  local replaces = false
  for name in pairs(batch) do
    replaces = replaces or classes.is_defined(world, name)
  end
  if replaces then
    merge(world._classes.former_names, classes.catalog(world).names)
  end
  world._classes.catalog = nil
end

local function install(world, batch)
  local known_before, in_use = {}, false
  drop_catalog(world, batch)
  for name, class in pairs(batch) do
    in_use = in_use or world._classes.records[name] ~= nil
    classes.record(world, name).own = merge({}, class)
  end
  for _, class in pairs(world._classes.records) do
    if descends(world, class, batch) then
      known_before[class] = class.known
      flatten(world, class)
    end
  end
  world._classes.edition = world._classes.edition + (in_use and 1 or 0)
  for _, each in ipairs(in_use and registry.list(world) or {}) do
    if known_before[each._class] then
      reload(getmetatable(each), known_before[each._class])
    end
  end
end

---Defines a class, or a table of them by name. Defining a name again changes the living entities too.
---@param name string|table<string, carom.Class>
---@param class? carom.Class
function World:define(name, class)
  World._check(self)
  local batch = name
  -- A string after a table is the path that Lua 5.4's `require` gives with a module.
  if type(name) ~= "table" or class ~= nil and type(class) ~= "string" then
    batch = { [check.string(name, "name")] = check.table(class, "class") }
  end
  ---@cast batch table
  for each, definition in pairs(batch) do
    check_class(self, check.string(each, "each name in classes"), definition)
  end
  for each in pairs(batch) do
    check_ancestry(self, each, batch)
  end
  install(self, batch)
end

---A class with all that it inherits, to call a parent's method or read its defaults; nil if there is none.
---@param name string
---@return carom.Class?
function World:class(name)
  World._check(self)
  local class = self._classes.records[check.string(name, "name")]
  return class and class.own and class.whole
end

return classes
