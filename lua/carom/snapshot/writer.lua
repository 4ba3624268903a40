-- Writing values to a tape: a flat list of booleans, numbers and strings, which C packs or digests. Functions
-- take `at`, the last place that is filled, and give the new one.
--
-- Tables are written breadth first: a table gets a number where it is first met, and its fields follow later, in
-- the order of those numbers. Shared tables and cycles are then just references to a number, and deep nesting
-- cannot overflow the stack. Keys are sorted, so the tape never depends on the order of `next`.
local check = require("carom.check")
local classes = require("carom.world.classes")
local core = require("carom.core")
local entity = require("carom.entity.class")
local format = require("carom.snapshot.format")
local layouts = require("carom.snapshot.layouts")
local quat = require("carom.quat")
local shape = require("carom.shape")
local shapes = require("carom.snapshot.shapes")
local stored_keys = require("carom.stored_keys")
local timer_values = require("carom.snapshot.timer_values")
local timers = require("carom.entity.timers")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

---@class carom.Writer
---@field world carom.World
---@field tape any[]
---@field canonical boolean For a checksum: equal values give equal tapes, whatever objects they share.
---@field detached boolean The tape holds no whole world, so it names entities by id and class.
---@field objects any[] The tables, shapes and named entities so far. The first is `world.state`.
---@field numbers table<any, integer> Their places in that list.
---@field holders any[] For each, what first held it, to name it in an error.
---@field keys any[] And by what key.
---@field layouts table<carom.Layout, integer>
---@field layout_count integer
---@field archetypes table<carom.ClassRecord, table> The last of each class.
---@field archetype_count integer
---@field met table<string, carom.Shape[]>
---@field placed_shapes? table<string, carom.Shape>

local type, rawget, getmetatable = type, rawget, getmetatable
local parts, state_of, layout_of = vec3.parts, entity.state_of, layouts.of

local writers = {}

---@param world carom.World
---@param tape any[]
---@param canonical boolean
---@param detached boolean
---@return carom.Writer
function writers.new(world, tape, canonical, detached)
  local state = world.state
  if type(state) ~= "table" or getmetatable(state) ~= nil then
    check.wrong(state, "world.state", "a plain table")
  end
  return {
    world = world,
    tape = tape,
    canonical = canonical,
    detached = detached,
    objects = { state },
    numbers = { [state] = 1 },
    holders = { "world" },
    keys = { "state" },
    layouts = {},
    layout_count = 0,
    archetypes = {},
    archetype_count = 0,
    met = {},
  }
end

---How a key reads after the name of its table.
---@param key any
---@return string
function writers.path_step(key)
  if type(key) == "string" and key:find("^[%a_][%w_]*$") then
    return "." .. key
  end
  return "[" .. (state_of(key) and tostring(key) or check.describe(key)) .. "]"
end

local function reject(writer, holder, key, what)
  local path = writers.path_step(key)
  while type(holder) == "table" and not state_of(holder) do
    local number = writer.numbers[holder]
    holder, path = writer.holders[number], writers.path_step(writer.keys[number]) .. path
  end
  check.fail(
    "%s%s cannot be stored: it is %s. Start a field's name with _ to leave it out",
    tostring(holder),
    path,
    what
  )
end

local function enlist(writer, value, holder, key)
  local number = #writer.objects + 1
  writer.objects[number], writer.numbers[value] = value, number
  writer.holders[number], writer.keys[number] = holder, key
end

local function write_entity(writer, at, state, holder, key)
  local tape = writer.tape
  if state.world ~= writer.world then
    reject(writer, holder, key, "an entity of another world")
  elseif state.valid and not writer.detached then
    tape[at + 1], tape[at + 2] = format.MEMBER, state.id
    return at + 2
  end
  enlist(writer, state._self, holder, key)
  tape[at + 1], tape[at + 2], tape[at + 3], tape[at + 4] =
    format.ENTITY, state.id, state.classname or false, state.valid
  return at + 4
end

local function write_timer(writer, at, timer, holder, key)
  if timer._world ~= writer.world then
    reject(writer, holder, key, "a timer of another world")
  end
  enlist(writer, timer, holder, key)
  writer.tape[at + 1], writer.tape[at + 2] = format.TIMER, timers.key_of(timer) ~= nil
  return timer_values.write(writer, at + 2, timer)
end

local function write_rare(writer, at, value, holder, key)
  local tape = writer.tape
  if shape.is(value) then
    tape[at + 1] = format.SHAPE
    if writer.canonical then
      tape[at + 2] = shapes.key(value)
      return at + 2
    end
    enlist(writer, value, holder, key)
    return shapes.write(writer, at + 1, value)
  elseif timers.is(value) then
    return write_timer(writer, at, value, holder, key)
  elseif type(value) ~= "function" then
    reject(writer, holder, key, type(value) == "table" and "a table with a metatable" or "a " .. type(value))
  end
  tape[at + 1] = format.FUNCTION
  tape[at + 2] = classes.function_name(writer.world, value)
    or reject(writer, holder, key, "a function that no class holds")
  return at + 2
end

local function write_object(writer, at, value, holder, key)
  local tape, number, meta = writer.tape, writer.numbers[value], getmetatable(value)
  if number then
    tape[at + 1], tape[at + 2] = format.AGAIN, number
    return at + 2
  elseif meta == nil and type(value) == "table" then
    enlist(writer, value, holder, key)
    tape[at + 1] = format.TABLE
    return at + 1
  elseif state_of(value) then
    return (write_entity(writer, at, meta, holder, key))
  elseif quat.is(value) then
    tape[at + 1], tape[at + 2], tape[at + 3], tape[at + 4], tape[at + 5] =
      format.ROTATION, quat.read(value, "")
    return at + 5
  end
  return (write_rare(writer, at, value, holder, key))
end

---@param writer carom.Writer
---@param at integer
---@param value any Not nil.
---@param holder any The table or entity that has it, or a name.
---@param key any
---@return integer at
local function write_value(writer, at, value, holder, key)
  local tape, kind = writer.tape, type(value)
  if kind == "number" or kind == "string" or kind == "boolean" and value then
    tape[at + 1] = value
    return at + 1
  end
  tape[at + 1] = false
  if kind == "boolean" then
    tape[at + 2] = format.FALSE
    return at + 2
  end
  local x, y, z = parts(value)
  if x then
    tape[at + 2], tape[at + 3], tape[at + 4], tape[at + 5] = format.VECTOR, x, y, z
    return at + 5
  end
  return (write_object(writer, at + 1, value, holder, key))
end

writers.value = write_value

---An entity or nil, in one atom where it can be.
---@param writer carom.Writer
---@param at integer
---@param other carom.Entity?
---@return integer at
function writers.reference(writer, at, other)
  if other and (writer.detached or not other.valid) then
    return (write_value(writer, at, other, "world", "entity"))
  end
  writer.tape[at + 1] = other and other.id or 0
  return at + 1
end

local function shallow_digest(fields)
  local atoms = {}
  for _, name in ipairs((layout_of(fields))) do
    atoms[#atoms + 1], atoms[#atoms + 2] = name, fields[name]
  end
  for _, item in ipairs(fields) do
    atoms[#atoms + 1] = item
  end
  return core.digest(atoms)
end

-- A list by which a key that is not a string is sorted: first its kind, then what tells it from others of that kind.
-- A table has no natural order, so one that has no number yet is ranked by a digest of the plain values in it.
local function rank_of(writer, key)
  if type(key) == "number" or type(key) == "boolean" then
    return type(key) == "number" and { 1, key } or { 2, key and 1 or 0 }
  elseif state_of(key) then
    return { 3, key.id, key.valid and 1 or 0 }
  elseif vec3.is(key) or quat.is(key) then
    return { 4, core.digest({ key:unpack() }) }
  elseif shape.is(key) or type(key) == "function" then
    return { 5, shape.is(key) and shapes.key(key) or classes.function_name(writer.world, key) or "" }
  elseif timers.is(key) then
    return { 8, key._id, key._time, key._number }
  elseif writer.numbers[key] then
    return { 6, writer.numbers[key] }
  end
  return { 7, type(key) == "table" and getmetatable(key) == nil and shallow_digest(key) or "" }
end

local function ranks_before(a, b)
  for index = 1, #a do
    if a[index] ~= b[index] then
      return type(a[index]) == "string" and stored_keys.before(a[index], b[index])
        or type(a[index]) == "number" and a[index] < b[index]
    end
  end
  return false
end

---The keys of a table that are neither strings nor its first `length` indices, in a fixed order.
---@param writer carom.Writer
---@param fields table
---@param length integer
---@return any[]
function writers.other_keys(writer, fields, length)
  local ranks = {}
  for key in next, fields do
    if
      type(key) ~= "string" and not (type(key) == "number" and key >= 1 and key <= length and key % 1 == 0)
    then
      ranks[#ranks + 1] = rank_of(writer, key)
      ranks[#ranks].key = key
    end
  end
  table.sort(ranks, ranks_before)
  for index, rank in ipairs(ranks) do
    ranks[index] = rank.key
  end
  return ranks
end

local function write_others(writer, at, fields, count, holder)
  local tape, length, start = writer.tape, 0, at
  tape[start + 1], tape[start + 2], at = 0, 0, at + 2
  while rawget(fields, length + 1) ~= nil do
    length = length + 1
    at = write_value(writer, at, rawget(fields, length), holder, length)
  end
  tape[start + 1], tape[start + 2] = length, count - length
  if count > length then
    for _, key in ipairs(writers.other_keys(writer, fields, length)) do
      at = write_value(writer, write_value(writer, at, key, holder, key), rawget(fields, key), holder, key)
    end
  end
  return at
end

local function define_layout(writer, at, layout)
  local tape = writer.tape
  if not writer.canonical then
    writer.layout_count = writer.layout_count + 1
    writer.layouts[layout] = writer.layout_count
  end
  tape[at + 1] = layout.count
  for index = 1, layout.count do
    tape[at + 1 + index] = layout[index]
  end
  return at + 1 + layout.count
end

---Appends twice the layout's number (0 for a new one, which follows), plus 1 if there are other keys; then the values.
---@param writer carom.Writer
---@param at integer
---@param fields table
---@param holder table The table itself, or the entity whose fields these are.
---@param layout? carom.Layout If it is known already, and there are no other keys.
---@return integer at
function writers.fields(writer, at, fields, holder, layout)
  local others = 0
  if not layout then
    layout, others = layout_of(fields)
  end
  local number = writer.layouts[layout]
  writer.tape[at + 1] = 2 * (number or 0) + (others > 0 and 1 or 0)
  at = number and at + 1 or define_layout(writer, at + 1, layout)
  for index = 1, layout.count do
    local key = layout[index]
    at = write_value(writer, at, rawget(fields, key), holder, key)
  end
  return others > 0 and write_others(writer, at, fields, others, holder) or at
end

---Appends the fields of each table that has been met, and of those met on the way.
---@param writer carom.Writer
---@param at integer
---@param write_removed? fun(writer: carom.Writer, at: integer, state: carom.EntityState): integer For a whole world.
---@return integer at
function writers.finish(writer, at, write_removed)
  local objects, first = writer.objects, writer.detached and 2 or 1
  while objects[first] do
    local last, tables = #objects, {}
    for number = first, last do
      tables[number - first + 1] = objects[number]
    end
    local known = layouts.of_all(tables)
    for index, object in ipairs(tables) do
      if getmetatable(object) == nil then
        at = writers.fields(writer, at, object, object, known[index])
      elseif write_removed and state_of(object) then
        at = write_removed(writer, at, getmetatable(object))
      end
    end
    first = last + 1
  end
  return at
end

return writers
