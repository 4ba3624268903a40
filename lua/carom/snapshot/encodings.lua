-- How a field of each type of the schema is put on a tape, and read back. docs/networking.md has the formats.
--
-- Each encoding is two lines of code for snapshot/unroll.lua. `write` appends the field of `state`, and `read` sets
-- that of `into`. Both leave `at` on the last atom that they used.
local check = require("carom.check")
local format = require("carom.snapshot.format")
local quat = require("carom.quat")
local readers = require("carom.snapshot.reader")
local shape = require("carom.shape")
local unroll = require("carom.snapshot.unroll")
local vec3 = require("carom.vec3")
local writers = require("carom.snapshot.writer")

local rawequal, parts, damaged, IDENTITY = rawequal, vec3.parts, format.damaged, quat.identity

local encodings = {}

local WRITE_OPTIONAL = 'at = write_optional(writer, at, $own(state), state, "$name")'

---@type table<carom.FieldType, { write: string, read: string }>
local BY_TYPE = {
  boolean = {
    write = "at = at + 1; tape[at] = state.$name",
    read = 'at = at + 1; into.$name = typed(tape[at], "boolean", "$what")',
  },
  number = {
    write = "at = at + 1; tape[at] = state.$name or false",
    read = 'at = at + 1; into.$name = tape[at] and finite(tape[at], "$what") * 1.0 or nil',
  },
  vector = {
    write = "tape[at + 1], tape[at + 2], tape[at + 3] = parts(state.$name); at = at + 3",
    read = 'into.$name = read_vector(tape, at, "$what"); at = at + 3',
  },
  rotation = {
    write = "at = write_rotation(writer, at, state.$name)",
    read = "if tape[at + 1] then into.$name, at = read_rotation(tape, at), at + 4 "
      .. "else into.$name, at = IDENTITY, at + 1 end",
  },
  entity = {
    write = "at = write_reference(writer, at, state.$name)",
    read = "into.$name, at = read_reference(reader, at)",
  },
  contents = {
    write = "at = at + 1; tape[at] = write_mask(state.$name)",
    read = "at = at + 1; into.$name = read_mask(tape[at])",
  },
  shape = { write = WRITE_OPTIONAL, read = "into.$name, at = read_optional(reader, at, is_shape)" },
  scale = { write = WRITE_OPTIONAL, read = "into.$name, at = read_optional(reader, at, is_scale)" },
  callback = { write = WRITE_OPTIONAL, read = "into.$name, at = read_optional(reader, at, is_callback)" },
}

-- What those lines call.
local helpers = {
  IDENTITY = IDENTITY,
  finite = format.finite,
  is_shape = shape.is,
  parts = parts,
  read_mask = format.read_mask,
  read_reference = readers.reference,
  read_rotation = readers.rotation,
  typed = format.typed,
  write_mask = format.write_mask,
  write_reference = writers.reference,
}

-- A move can carry an entity a little past the limit on arguments.
local FARTHEST_SQUARED = 25 * check.LIMIT * check.LIMIT

function helpers.read_vector(tape, at, what)
  local vector = readers.vector(tape, at)
  local x, y, z = parts(vector)
  return x * x + y * y + z * z <= FARTHEST_SQUARED and vector or damaged(what)
end

-- The identity is one `false`. A snapshot keeps an equal copy of it whole, for the signs of its zeros.
function helpers.write_rotation(writer, at, rotation)
  local tape = writer.tape
  if rawequal(rotation, IDENTITY) or writer.canonical and rotation == IDENTITY then
    tape[at + 1] = false
    return at + 1
  end
  tape[at + 1], tape[at + 2], tape[at + 3], tape[at + 4] = rotation:unpack()
  return at + 4
end

-- Any value, with 0 for nil.
function helpers.write_optional(writer, at, value, state, name)
  return writers.value(writer, at, value == nil and 0 or value, state._self, name)
end

function helpers.read_optional(reader, at, is_sound)
  local value, after = readers.value(reader, at)
  if type(value) == "number" and value == 0 then
    return nil, after
  elseif not is_sound(value) then
    damaged("an entity's make")
  end
  return value, after
end

function helpers.is_callback(value)
  return type(value) == "function" or type(value) == "boolean" and not value
end

function helpers.is_scale(value)
  return type(value) == "number" or vec3.is(value)
end

local function write_in_place(field)
  return BY_TYPE[field.type].write
end

-- What a message about damaged data calls a field, where that is not its name.
local WHAT = {
  sleeping = "an entity",
  next_think = "a think",
  position = "a position or velocity",
  velocity = "a position or velocity",
}

local function read_in_place(field)
  return (BY_TYPE[field.type].read:gsub("%$what", WHAT[field.name] or field.name))
end

-- The state of a removed entity also holds the script's fields, and one from an older snapshot may have this name.
local WRITE_NAMED = [[
if $own(state) ~= $default and not (state._kept and state._kept.$name ~= nil) then
  at = at + 1; tape[at] = "$name"; %s
end]]

local READ_NAMED = 'if tape[at + 1] == "$name" then at = at + 1; %s else into.$name = $default end'

local function write_named(field)
  local code = WRITE_NAMED:format(write_in_place(field))
  return field.derived and ("if not writer.canonical then %s end"):format(code) or code
end

local function read_named(field)
  return READ_NAMED:format(read_in_place(field))
end

---Makes a function that appends fields of a state.
---@param named carom.EntityField[] These come first, each after its name, and only if it is not at its default.
---@param fixed carom.EntityField[] These always follow, without names.
---@return fun(writer: carom.Writer, at: integer, state: carom.EntityState): integer
function encodings.writer(named, fixed)
  return unroll.compile("writer, at, state", {
    "local tape = writer.tape",
    unroll.each(named, write_named),
    unroll.each(fixed, write_in_place),
    "return at",
  }, helpers)
end

---Makes a function that reads what `encodings.writer` appends for the same lists.
---@param named carom.EntityField[]
---@param fixed carom.EntityField[]
---@return fun(reader: carom.Reader, at: integer, into: table): integer
function encodings.reader(named, fixed)
  return unroll.compile("reader, at, into", {
    "local tape = reader.tape",
    unroll.each(named, read_named),
    unroll.each(fixed, read_in_place),
    "return at",
  }, helpers)
end

return encodings
