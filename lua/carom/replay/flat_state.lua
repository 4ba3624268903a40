-- A world as a flat table of values, by entity id (0 for the world itself) and by a field's path, such as
-- "input.jump". A replay stores how that changes each tick, which is how it can name what differs.
local classes = require("carom.world.classes")
local entity = require("carom.entity.class")
local format = require("carom.snapshot.format")
local layouts = require("carom.snapshot.layouts")
local quat = require("carom.quat")
local random = require("carom.world.random")
local registry = require("carom.entity.registry")
local schema = require("carom.entity.schema")
local shape = require("carom.shape")
local shapes = require("carom.snapshot.shapes")
local stored_fields = require("carom.snapshot.stored_fields")
local stored_keys = require("carom.stored_keys")
local timers = require("carom.entity.timers")
local vec3 = require("carom.vec3")
local writers = require("carom.snapshot.writer")
local next = require("carom.traverse").next
local pairs = require("carom.traverse").pairs

---A boolean, number or string; or a list of a kind's name and its parts.
---@alias carom.FlatValue boolean|number|string|any[]
---@alias carom.FlatState table<integer, table<string, carom.FlatValue>>

local flat_state = {}

-- The levels of tables that are listed. Paths grow with each, and what is deeper still counts in the checksum.
local DEPTH = 8

local function value_of(world, value)
  if vec3.is(value) or quat.is(value) then
    return { vec3.is(value) and "vec3" or "quat", value:unpack() }
  elseif entity.state_of(value) then
    return { value.valid and "entity" or "removed entity", value.id }
  elseif shape.is(value) then
    return { value.kind, shapes.key(value) }
  elseif timers.is(value) then
    return { "timer", value._id, value._time, value._method }
  elseif type(value) == "function" then
    return { "function", classes.function_name(world, value) }
  end
  return type(value) == "table" and { "table" } or value
end

-- A key as a step of a path. `tostring` differs between the Luas, so an unusual key goes by its place among the
-- table's sorted keys.
local function step_of(key, place)
  if type(key) == "string" then
    return "." .. key
  elseif entity.state_of(key) then
    return ("[#%d]"):format(key.id)
  end
  return type(key) == "number" and key % 1 == 0 and ("[%.0f]"):format(key) or ("[key %d]"):format(place)
end

local function add_fields(writer, into, prefix, fields, depth)
  local layout, others = layouts.of(fields)
  for _, keys in ipairs({ layout, others > 0 and writers.other_keys(writer, fields, 0) or nil }) do
    for place, key in ipairs(keys) do
      local value, path =
        rawget(fields, key), prefix == "" and type(key) == "string" and key or prefix .. step_of(key, place)
      into[path] = value_of(writer.world, value)
      if
        type(value) == "table"
        and getmetatable(value) == nil
        and depth < DEPTH
        and not writer.numbers[value]
      then
        writer.numbers[value] = #writer.objects + 1
        writer.objects[#writer.objects + 1] = value
        add_fields(writer, into, path, value, depth + 1)
      end
    end
  end
  return into
end

local function known_value(state, field)
  local value = state[field.name]
  if field.inherited or field.placed_only then
    value = rawget(state, field.name)
  end
  -- As in a snapshot, a field that is stored by name is left out at its default. Older replays do not have it.
  if not stored_fields.is_fixed[field.name] and value == field.default then
    return nil
  end
  return field.type == "contents" and format.write_mask(value) or value_of(state.world, value)
end

local function entity_fields(writer, state)
  ---@type table<string, any>
  local fields = { classname = state.classname }
  for _, field in ipairs(schema) do
    fields[field.name] = known_value(state, field)
  end
  return add_fields(writer, fields, "", state._self, 0)
end

---@param world carom.World One that a snapshot can hold.
---@return carom.FlatState
function flat_state.of(world)
  local writer = writers.new(world, {}, true, true)
  ---@type (string|number)[]
  local words = { "words" }
  for index, word in ipairs(random.words(world)) do
    words[index + 1] = word
  end
  local own =
    { gravity = world.gravity, tick = world.tick, last_id = registry.last_id(world), random = words }
  local all = { [0] = add_fields(writer, own, "state", world.state, 0) }
  for _, each in ipairs(registry.list(world)) do
    all[each.id] = entity_fields(writer, getmetatable(each))
  end
  for _, timer in ipairs(timers.save(world)) do
    local list = all[timer._id]["(timers)"] or { "timers" }
    all[timer._id]["(timers)"], list[#list + 1], list[#list + 2] = list, timer._method, timer._time
  end
  return all
end

local function same(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then
    return a == b or a ~= a and b ~= b
  end
  for index = 1, math.max(#a, #b) do
    if not same(a[index], b[index]) then
      return false
    end
  end
  return true
end

local NONE = {}

-- The sorted keys under which two tables differ.
local function differing(a, b, is_same, before)
  local keys = {}
  for key, value in pairs(a) do
    keys[#keys + 1] = not is_same(value, b[key]) and key or nil
  end
  for key in pairs(b) do
    keys[#keys + 1] = a[key] == nil and key or nil
  end
  table.sort(keys, before)
  return keys
end

local function each_difference(a, b, visit)
  for _, id in ipairs(differing(a, b, rawequal)) do
    for _, path in ipairs(differing(a[id] or NONE, b[id] or NONE, same, stored_keys.before)) do
      visit(id, path, (a[id] or NONE)[path], (b[id] or NONE)[path])
    end
  end
end

---Appends what has changed: for each field its entity's id, its path, a count, and that many atoms. A count of 0
---is nil, 1 is a plain value, and any other is one more than the length of a list.
---@param atoms any[]
---@param before carom.FlatState
---@param after carom.FlatState
function flat_state.write_changes(atoms, before, after)
  each_difference(before, after, function(id, path, _, value)
    local is_list = type(value) == "table"
    local parts, at = is_list and value or { value }, #atoms
    atoms[at + 1], atoms[at + 2], atoms[at + 3] = id, path, #parts + (is_list and 1 or 0)
    for index = 1, #parts do
      atoms[at + 3 + index] = parts[index]
    end
  end)
end

---Applies the changes that fill a record from `at` on.
---@param atoms any[]
---@param at integer
---@param all carom.FlatState
function flat_state.read_changes(atoms, at, all)
  while at < #atoms do
    local id, path =
      format.whole(atoms[at + 1], 0, format.LIMIT, "an id"), format.typed(atoms[at + 2], "string", "a field")
    local count, parts = format.whole(atoms[at + 3], 0, #atoms - at - 2, "a field"), {}
    local length = count > 1 and count - 1 or count
    for index = 1, length do
      parts[index] = atoms[at + 3 + index]
    end
    local fields = all[id] or {}
    fields[path] = count > 1 and parts or parts[1]
    all[id], at = next(fields) and fields or nil, at + 3 + length
  end
end

local function show(value)
  if type(value) ~= "table" then
    return type(value) == "number" and ("%.17g"):format(value)
      or type(value) == "string" and ("%q"):format(value)
      or tostring(value)
  end
  local parts = {}
  for index = 2, #value do
    parts[index - 1] = show(value[index])
  end
  return #parts == 0 and tostring(value[1])
    or ("%s(%s)"):format(tostring(value[1]), table.concat(parts, ", "))
end

-- An entity that only one side has differs in every field, and the world's own fields mostly follow from those
-- of its entities. So the class of an entity comes first, and the world last.
local function precedes(a, b)
  return (a.entity or math.huge) < (b.entity or math.huge) or a.entity == b.entity and a.field == "classname"
end

---The first field that differs, by id and then by path.
---@param recorded carom.FlatState
---@param replayed carom.FlatState
---@return carom.Difference?
function flat_state.first_difference(recorded, replayed)
  local first
  each_difference(recorded, replayed, function(id, path, old, new)
    local found = { entity = id > 0 and id or nil, field = path, recorded = show(old), replayed = show(new) }
    if not first or precedes(found, first) then
      local classname = (replayed[id] or recorded[id]).classname
      first, found.classname = found, type(classname) == "string" and classname or nil
    end
  end)
  return first
end

return flat_state
