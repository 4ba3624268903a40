-- Reading values from a tape, which may be damaged. Reading changes nothing in the world: fields go into a
-- plan, which `readers.commit` carries out once all is known to be sound. Functions take `at`, the last place
-- that was read, and give the new one.
local check = require("carom.check")
local classes = require("carom.world.classes")
local core = require("carom.core")
local entity = require("carom.entity.class")
local fields = require("carom.entity.fields")
local format = require("carom.snapshot.format")
local lifecycle = require("carom.entity.lifecycle")
local quat = require("carom.quat")
local registry = require("carom.entity.registry")
local shapes = require("carom.snapshot.shapes")
local stored_fields = require("carom.snapshot.stored_fields")
local stored_keys = require("carom.stored_keys")
local timer_values = require("carom.snapshot.timer_values")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

---@class carom.Reader
---@field world carom.World
---@field living table<integer, carom.Entity> The entities that the world has now, by id.
---@field tape any[]
---@field count integer
---@field members? table<integer, carom.Entity> If a whole world is read: the entities that it will have, by id.
---@field objects any[] As the writer numbered them.
---@field originals? any[] The writer's own list, to fill its tables again in place of new ones.
---@field claimed table<carom.Entity, true> The objects that stand for removed entities.
---@field layouts (table|false)[] Layout n is at 2n and 2n + 1, the two heads that `writers.fields` gives it.
---@field archetypes carom.Archetype[]
---@field met table<string, carom.Shape[]>
---@field placed_shapes? table<string, carom.Shape>
---@field other_model? fun(name: string): carom.Shape Lets the snapshot be of another map, and gives that one's models.
---@field is_other_map? boolean
---@field plan any[] The keys and values to set, in turn.
---@field planned integer
---@field targets any[] Each table or entity, and where its share of the plan ends.
---@field target_count integer

local type, rawset = type, rawset
local damaged, whole, hidden, new_vector = format.damaged, format.whole, stored_keys.hidden, vec3.new

local readers = {}

-- How far from 1 the squared length of a rotation may be.
local UNIT_SLACK = 1e-12

---@param world carom.World
---@param tape any[]
---@param count integer
---@param buffers? carom.SnapshotBuffers
---@return carom.Reader
function readers.new(world, tape, count, buffers)
  local state = world.state
  return {
    world = world,
    living = registry.by_id(world),
    tape = tape,
    count = count,
    objects = { type(state) == "table" and getmetatable(state) == nil and state or {} },
    claimed = {},
    layouts = { false },
    archetypes = {},
    met = {},
    plan = buffers and buffers.plan or {},
    planned = 0,
    targets = buffers and buffers.targets or {},
    target_count = 0,
  }
end

---@param tape any[]
---@param at integer
---@return carom.Vec3
local function read_vector(tape, at)
  local x, y, z = tape[at + 1], tape[at + 2], tape[at + 3]
  if type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    damaged("a vector")
  end
  return (new_vector(x, y, z))
end

readers.vector = read_vector

---@param tape any[]
---@param at integer
---@return carom.Quat
function readers.rotation(tape, at)
  local x, y, z = vec3.parts(read_vector(tape, at))
  local w = format.finite(tape[at + 4], "a rotation") * 1.0
  local is_unit = math.abs(x * x + y * y + z * z + w * w - 1) <= UNIT_SLACK
  return is_unit and quat.new(x, y, z, w) or damaged("a rotation") --[[@as carom.Quat]]
end

---An entity that is not in the world: the object of one that was removed, or else a new one.
---@param world carom.World
---@param id integer
---@param classname string?
---@param taken? table<carom.Entity, true>
---@return carom.EntityState
function readers.outsider(world, id, classname, taken)
  local former = registry.removed(world, id)
  if former and not former.valid and former.classname == classname and not (taken and taken[former]) then
    return getmetatable(former)
  end
  local state = lifecycle.prepare(world, classes.record(world, classname or ""), classname)
  state.id = id
  lifecycle.freeze(state)
  return state
end

-- The object for an entity that the tape names by id and class: the living one if it fits, or else a removed one.
local function find_entity(reader, id, classname, valid)
  local world, members, claimed = reader.world, reader.members, reader.claimed
  local living = reader.living[id]
  if members and members[id] then
    claimed[members[id]] = true
  end
  if living and living.classname == classname and (members or valid) and not claimed[living] then
    return living
  end
  return readers.outsider(world, id, classname, claimed)._self
end

local function enlist(reader, value)
  reader.objects[#reader.objects + 1] = value
  return value
end

local function read_named_entity(reader, at)
  local tape = reader.tape
  local id, classname =
    whole(tape[at + 1], 1, format.LIMIT, "an id"), format.optional_string(tape[at + 2], "a class")
  local found = find_entity(reader, id, classname, format.typed(tape[at + 3], "boolean", "an entity"))
  reader.claimed[found] = true
  return enlist(reader, found), at + 3
end

local function read_function(reader, name)
  local value = classes.catalog(reader.world).values[format.typed(name, "string", "a function")]
  if type(value) ~= "function" then
    format.refuse("the snapshot needs the function %s, which this world's classes lack", check.describe(name))
  end
  return value
end

local function read_timer(reader, at)
  local waits = format.typed(reader.tape[at + 1], "boolean", "a timer")
  local timer, after = timer_values.read(reader, at + 1, { _spent = not waits or nil })
  return enlist(reader, reader.originals and reader.originals[#reader.objects + 1] or timer), after
end

local function read_object(reader, at, kind)
  local tape = reader.tape
  if kind == format.TABLE then
    return enlist(reader, reader.originals and reader.originals[#reader.objects + 1] or {}), at
  elseif kind == format.MEMBER then
    return reader.members and reader.members[tape[at + 1]] or damaged("an id"), at + 1
  elseif kind == format.AGAIN then
    return reader.objects[tape[at + 1]] or damaged("a reference"), at + 1
  elseif kind == format.ROTATION then
    return readers.rotation(tape, at), at + 4
  elseif kind == format.FUNCTION then
    return read_function(reader, tape[at + 1]), at + 1
  elseif kind == format.ENTITY then
    return read_named_entity(reader, at)
  elseif kind == format.TIMER then
    return read_timer(reader, at)
  elseif kind ~= format.SHAPE then
    damaged("a value")
  end
  local value, after = shapes.read(reader, at)
  return enlist(reader, value), after
end

---@param reader carom.Reader
---@param at integer
---@return any value Never nil.
---@return integer at
local function read_value(reader, at)
  local tape = reader.tape
  local value = tape[at + 1]
  if value then
    return value, at + 1
  end
  local kind = tape[at + 2]
  if kind == format.FALSE then
    return false, at + 2
  elseif kind == format.VECTOR then
    return read_vector(tape, at + 2), at + 5
  end
  value, at = read_object(reader, at + 2, kind)
  return value, at
end

readers.value = read_value

---@param reader carom.Reader
---@param at integer
---@return carom.Entity?
---@return integer at
function readers.reference(reader, at)
  local id = reader.tape[at + 1]
  if id == 0 then
    return nil, at + 1
  elseif id then
    return reader.members and reader.members[id] or damaged("an id"), at + 1
  end
  local value, after = read_value(reader, at)
  return entity.state_of(value) and value or damaged("an entity"), after
end

-- No script's field can have these names. It can have that of a field which is stored by name, if the snapshot is
-- older than that field. It then stays the script's.
local function is_reserved(key)
  return fields.READ_ONLY[key] or stored_fields.is_fixed[key] and not fields.by_name[key].placed_only
end

local function define_layout(reader, at)
  local tape = reader.tape
  local layout = { count = whole(tape[at + 1], 0, reader.count - at, "a layout") }
  for index = 1, layout.count do
    local key = tape[at + 1 + index]
    if type(key) ~= "string" or hidden(key) then
      damaged("a key")
    end
    layout[index] = key
    layout.reserved = layout.reserved or is_reserved(key)
    layout.scaled = layout.scaled or key == "scale"
  end
  local known = reader.layouts
  known[#known + 1] = layout
  known[#known + 1] = layout
  return layout, at + 1 + layout.count
end

-- The keys that are not strings: the array part, then pairs of key and value.
local function read_others(reader, at)
  local plan, planned, left = reader.plan, reader.planned, reader.count - at
  local length, pairs_count =
    whole(reader.tape[at + 1], 0, left, "a list"), whole(reader.tape[at + 2], 0, left, "a list")
  at = at + 2
  for index = 1, length + pairs_count do
    local key = index
    if index > length then
      key, at = read_value(reader, at)
    end
    if type(key) == "string" or type(key) == "number" and key ~= key then
      damaged("a key")
    end
    plan[planned + 1] = key
    plan[planned + 2], at = read_value(reader, at)
    planned = planned + 2
  end
  reader.planned = planned
  return at
end

-- Gives a target all that has been planned since the target before it.
local function close_target(reader, target)
  local count = reader.target_count
  reader.targets[count + 1], reader.targets[count + 2], reader.target_count =
    target, reader.planned, count + 2
end

---Reads the fields of a table or an entity into the plan.
---@param reader carom.Reader
---@param at integer
---@param target table
---@param archetype? carom.Archetype That of an entity.
---@return integer at
function readers.fields(reader, at, target, archetype)
  local head = reader.tape[at + 1]
  local layout = reader.layouts[head]
  at = at + 1
  if not layout then
    whole(head, 0, 1, "a layout")
    layout, at = define_layout(reader, at)
  end
  if archetype and (layout.reserved or layout.scaled and archetype._placed) then
    damaged("a field")
  end
  local plan, planned = reader.plan, reader.planned
  for index = 1, layout.count do
    plan[planned + 1] = layout[index]
    plan[planned + 2], at = read_value(reader, at)
    planned = planned + 2
  end
  reader.planned = planned
  at = head % 2 == 1 and read_others(reader, at) or at
  close_target(reader, target)
  return at
end

---Plans to give a target just these fields.
---@param reader carom.Reader
---@param target table
---@param given table
function readers.plan_fields(reader, target, given)
  for key, value in next, given do
    reader.plan[reader.planned + 1], reader.plan[reader.planned + 2] = key, value
    reader.planned = reader.planned + 2
  end
  close_target(reader, target)
end

---Reads what `writers.finish` wrote, which must end the tape.
---@param reader carom.Reader
---@param at integer
---@param read_removed? fun(reader: carom.Reader, at: integer, state: carom.EntityState): integer For a whole world.
function readers.finish(reader, at, read_removed)
  local objects, number = reader.objects, read_removed and 1 or 2
  while objects[number] do
    local object = objects[number]
    if getmetatable(object) == nil then
      at = readers.fields(reader, at, object)
    elseif read_removed and entity.state_of(object) then
      at = read_removed(reader, at, getmetatable(object))
    end
    number = number + 1
  end
  if at ~= reader.count then
    damaged("its length")
  end
end

---The fields that `readers.commit` would give each target.
---@param reader carom.Reader
---@return table<table, table>
function readers.planned_fields(reader)
  local found, first = {}, 1
  for place = 1, reader.target_count, 2 do
    local given, last = {}, reader.targets[place + 1]
    for index = first, last, 2 do
      given[reader.plan[index]] = reader.plan[index + 1]
    end
    found[reader.targets[place]], first = given, last + 1
  end
  return found
end

---Gives every target its fields. Those that start with `_` stay as they are.
---@param reader carom.Reader
function readers.commit(reader)
  local plan, targets, place = reader.plan, reader.targets, 1
  for index = 2, reader.planned, 2 do
    while index > targets[place + 1] do
      place = place + 2
    end
    rawset(targets[place], plan[index - 1], plan[index])
  end
  core.fields_prune(targets, reader.target_count, plan)
end

return readers
