-- Values as atoms on a tape, for packets. Unlike a snapshot's, each value stands alone and names entities only by id.
local check = require("carom.check")
local classes = require("carom.world.classes")
local entity = require("carom.entity.class")
local format = require("carom.snapshot.format")
local lifecycle = require("carom.entity.lifecycle")
local quat = require("carom.quat")
local registry = require("carom.entity.registry")
local shape = require("carom.shape")
local shapes = require("carom.snapshot.shapes")
local stored_keys = require("carom.stored_keys")
local timers = require("carom.entity.timers")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

local damaged, finite, whole, LIMIT = format.damaged, format.finite, format.whole, format.LIMIT

local values = {}

-- A number, a string or `true` stands for itself. Any other value is `false`, then one of these tags.
local FALSE, VECTOR, ROTATION, MEMBER, AGAIN, TABLE, NIL, SHAPE, FUNCTION, TIMER =
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9

local DEEPEST = 32

---Without a world, only plain values pass: booleans, finite numbers, strings, vectors, rotations, and trees of those.
---@class carom.ValueStream
---@field tape any[]
---@field world? carom.World
---@field name? any What is being written, for messages.
---@field holder? any Whose field that is.
---@field tables? table The tables of the present value: their numbers for a writer, and by number for a reader.
---@field table_count? integer
---@field shares? boolean Set when a writer meets a table twice.
---@field count? integer The atoms that a reader has.
---@field resolve? fun(world: carom.World, id: integer): carom.Entity In place of `values.entity`.
---@field met? table For snapshot/shapes.lua.

---@return any never
local function refuse(writer, what)
  local name = tostring(writer.name)
  if writer.holder then
    check.fail(
      "%s.%s cannot be sent: it holds %s. A name that starts with _ is left out",
      writer.holder,
      name,
      what
    )
  end
  return check.fail("%s cannot be sent: it holds %s", name, what)
end

local write

local function write_table(writer, at, value, depth)
  local tape, tables = writer.tape, writer.tables or {}
  if tables[value] and writer.world then
    tape[at + 1], tape[at + 2], tape[at + 3], writer.shares = false, AGAIN, tables[value], true
    return at + 3
  elseif depth == DEEPEST then
    refuse(writer, ("tables nested more than %d deep, or a cycle"):format(DEEPEST))
  end
  writer.table_count = writer.table_count + 1
  writer.tables, tables[value] = tables, writer.table_count
  local head, length, others = at, 0, 0
  at = at + 4
  while value[length + 1] ~= nil do
    length = length + 1
    at = write(writer, at, value[length], depth + 1)
  end
  for key, item in next, value do
    local listed = type(key) == "number" and key >= 1 and key <= length and key == math.floor(key)
    if not (listed or stored_keys.hidden(key)) then
      at, others = write(writer, write(writer, at, key, depth + 1), item, depth + 1), others + 1
    end
  end
  tape[head + 1], tape[head + 2], tape[head + 3], tape[head + 4] = false, TABLE, length, others
  return at
end

local function write_worldly(writer, at, value)
  local tape, world = writer.tape, writer.world
  local state, name =
    entity.state_of(value), type(value) == "function" and classes.function_name(world, value)
  if state and state.world == world then
    tape[at + 2], tape[at + 3] = MEMBER, state.id
    return at + 3
  elseif state then
    refuse(writer, "an entity of another world")
  elseif name then
    tape[at + 2], tape[at + 3] = FUNCTION, name
    return at + 3
  elseif shape.is(value) then
    tape[at + 2], writer.met = SHAPE, {}
    return shapes.write(writer, at + 2, value)
  elseif timers.is(value) then
    tape[at + 2], tape[at + 3], tape[at + 4] = TIMER, value._id, value._number
    tape[at + 5], tape[at + 6] = value._time, value._method
    return at + 6
  end
  return refuse(writer, type(value) == "function" and "a function that no class has" or check.describe(value))
end

function write(writer, at, value, depth)
  local tape, kind = writer.tape, type(value)
  if kind == "number" and not writer.world and value - value ~= 0 then
    refuse(writer, "a number that is not finite")
  elseif kind == "number" or kind == "string" or rawequal(value, true) then
    tape[at + 1] = value
    return at + 1
  end
  tape[at + 1] = false
  if not value then
    tape[at + 2] = kind == "nil" and NIL or FALSE
    return at + 2
  elseif vec3.is(value) then
    tape[at + 2], tape[at + 3], tape[at + 4], tape[at + 5] = VECTOR, value:unpack()
    return at + 5
  elseif quat.is(value) then
    tape[at + 2], tape[at + 3], tape[at + 4], tape[at + 5], tape[at + 6] = ROTATION, value:unpack()
    return at + 6
  elseif kind == "table" and getmetatable(value) == nil then
    return write_table(writer, at, value, depth)
  elseif not writer.world then
    refuse(writer, check.describe(value) .. ", which is not a plain value")
  end
  return write_worldly(writer, at, value)
end

---@param writer carom.ValueStream
---@param at integer The atoms so far.
---@param value any
---@return integer at
function values.write(writer, at, value)
  writer.tables, writer.table_count, writer.shares = nil, 0, false
  return (write(writer, at, value, 0))
end

---The entity with an id. One that the world lacks reads as removed.
---@param world carom.World
---@param id integer
---@return carom.Entity
function values.entity(world, id)
  local living = registry.by_id(world)[id]
  if living then
    return living
  end
  local state = lifecycle.prepare(world, classes.record(world, ""), nil)
  state.id = id
  lifecycle.freeze(state)
  return state._self
end

local read

local function read_table(reader, at, depth)
  local tape, value, tables = reader.tape, {}, reader.tables or {}
  local length, others = whole(tape[at + 1], 0, reader.count, "a table"), tape[at + 2]
  whole(depth, 0, DEEPEST - 1, "a table")
  reader.table_count = reader.table_count + 1
  reader.tables, tables[reader.table_count], at = tables, value, at + 2
  for index = 1, length do
    value[index], at = read(reader, at, depth + 1)
  end
  for _ = 1, whole(others, 0, reader.count, "a table") do
    local key
    key, at = read(reader, at, depth + 1)
    if type(key) == "nil" or key ~= key then
      damaged("a key")
    end
    ---@cast key any
    value[key], at = read(reader, at, depth + 1)
  end
  return value, at
end

local function read_timer(reader, at)
  local tape = reader.tape
  return timers.wrap({
    _world = reader.world,
    _id = whole(tape[at + 1], 1, LIMIT, "a timer"),
    _number = whole(tape[at + 2], 1, LIMIT, "a timer"),
    _time = finite(tape[at + 3], "a timer"),
    _method = format.typed(tape[at + 4], "string", "a timer"),
  })
end

local function read_worldly(reader, at, tag)
  local atom = reader.tape[at + 1]
  if tag == MEMBER then
    return (reader.resolve or values.entity)(reader.world, whole(atom, 1, LIMIT, "an id")), at + 1
  elseif tag == AGAIN then
    return reader.tables and reader.tables[atom] or damaged("a table"), at + 1
  elseif tag == FUNCTION then
    return classes.catalog(reader.world).values[atom], at + 1
  elseif tag == SHAPE then
    reader.met = {}
    return shapes.read(reader, at)
  end
  return tag == TIMER and read_timer(reader, at) or damaged("a value"), at + 4
end

local function read_vector(reader, at)
  local tape = reader.tape
  local x, y, z = tape[at + 1], tape[at + 2], tape[at + 3]
  if not reader.world then
    return vec3.new(finite(x, "a vector"), finite(y, "a vector"), finite(z, "a vector"))
  elseif type(x) ~= "number" or type(y) ~= "number" or type(z) ~= "number" then
    damaged("a vector")
  end
  return vec3.new(x, y, z)
end

function read(reader, at, depth)
  local tape = reader.tape
  local atom, tag = tape[at + 1], tape[at + 2]
  if type(atom) == "number" and not reader.world and atom - atom ~= 0 or atom == nil then
    damaged("a value")
  elseif atom then
    return atom, at + 1
  elseif tag == NIL then
    return nil, at + 2
  elseif tag == FALSE then
    return false, at + 2
  elseif tag == VECTOR then
    return read_vector(reader, at + 2), at + 5
  elseif tag == ROTATION then
    return quat.from({ tape[at + 3], tape[at + 4], tape[at + 5], tape[at + 6] }, "a rotation"), at + 6
  elseif tag == TABLE then
    return read_table(reader, at + 2, depth)
  elseif not reader.world then
    damaged("a value")
  end
  return read_worldly(reader, at + 2, tag)
end

---It raises an error if the atoms are damaged.
---@param reader carom.ValueStream
---@param at integer The atoms that have been read.
---@return any value
---@return integer at
function values.read(reader, at)
  reader.tables, reader.table_count = nil, 0
  return read(reader, at, 0)
end

---A deep copy of a value whose tables form a tree, without its hidden keys.
---@param value any
---@return any
function values.copy(value)
  if type(value) ~= "table" or getmetatable(value) ~= nil then
    return value
  end
  local copy = {}
  for key, item in next, value do
    if not stored_keys.hidden(key) then
      copy[key] = values.copy(item)
    end
  end
  return copy
end

return values
