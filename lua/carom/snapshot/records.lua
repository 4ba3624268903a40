-- One entity in a snapshot: its make, which is what it is and is mostly shared with others of its class, and its
-- record, which is where it is, how it moves, and the script's fields.
local body = require("carom.entity.body")
local check = require("carom.check")
local classes = require("carom.world.classes")
local entity = require("carom.entity.class")
local fields = require("carom.entity.fields")
local format = require("carom.snapshot.format")
local quat = require("carom.quat")
local readers = require("carom.snapshot.reader")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")
local writers = require("carom.snapshot.writer")
local pairs = require("carom.traverse").pairs

---The fields of a state that a make has. As in a state, an `update` or `touch` that it lacks is the class's.
---@class carom.Make: carom.EntityState
---@field number integer
---@field flags integer Those of a body that is awake.

---@class carom.Record
---@field sleeping boolean
---@field position carom.Vec3
---@field velocity carom.Vec3
---@field rotation carom.Quat
---@field next_think? number
---@field owner? carom.Entity
---@field ground? carom.Entity

local rawget, rawequal, parts, IDENTITY = rawget, rawequal, vec3.parts, quat.identity
local damaged = format.damaged

local records = {}

local ROLES = { entity = 0, static = entity.STATIC, terrain = entity.STATIC + entity.TERRAIN }
local ROLE_NAMES = {}
for name, role in pairs(ROLES) do
  ROLE_NAMES[role] = name
end

-- A move can carry an entity a little past the limit on arguments.
local FARTHEST_SQUARED = 25 * check.LIMIT * check.LIMIT

local function same_make(a, b)
  return a.shape == b.shape
    and a.contents == b.contents
    and a.mask == b.mask
    and rawget(a, "update") == rawget(b, "update")
    and rawget(a, "touch") == rawget(b, "touch")
    and a._role == b._role
    and rawget(a, "_placed") == rawget(b, "_placed")
    and (not rawget(a, "_placed") or a.scale == b.scale)
    and a.classname == b.classname
end

-- In these places 0 stands for nil.
local function write_optional(writer, at, value, state, key)
  return writers.value(writer, at, value == nil and 0 or value, state._self, key)
end

local function define_make(writer, at, state)
  local tape = writer.tape
  tape[at + 1], tape[at + 2], tape[at + 3] = true, state.classname or false, state._class.own ~= nil
  tape[at + 4], tape[at + 5] = ROLE_NAMES[state._role], format.write_mask(state.contents)
  tape[at + 6] = format.write_mask(state.mask)
  at = write_optional(writer, at + 6, state.shape, state, "shape")
  at = write_optional(writer, at, rawget(state, "_placed") and state.scale, state, "scale")
  at = write_optional(writer, at, rawget(state, "update"), state, "update")
  at = write_optional(writer, at, rawget(state, "touch"), state, "touch")
  if not writer.canonical then
    writer.make_count = writer.make_count + 1
    writer.makes[state._class] = { state, writer.make_count }
  end
  return at
end

---Appends the number of an earlier make, or `true` and a new one.
---@param writer carom.Writer
---@param at integer
---@param state carom.EntityState
---@return integer at
function records.write_make(writer, at, state)
  local last = writer.makes[state._class]
  if last and same_make(last[1], state) then
    writer.tape[at + 1] = last[2]
    return at + 1
  end
  return (define_make(writer, at, state))
end

---@param writer carom.Writer
---@param at integer
---@param state carom.EntityState
---@param layout? carom.Layout That of its fields, if it is known already.
---@return integer at
function records.write(writer, at, state, layout)
  local tape, rotation = writer.tape, state.rotation
  tape[at + 1], tape[at + 2] = state.sleeping, state.next_think or false
  tape[at + 3], tape[at + 4], tape[at + 5] = parts(state.position)
  tape[at + 6], tape[at + 7], tape[at + 8] = parts(state.velocity)
  local x, y, z, w = quat.read(rotation, "rotation")
  if rawequal(rotation, IDENTITY) or writer.canonical and rotation == IDENTITY then
    tape[at + 9], at = false, at + 9
  else
    tape[at + 9], tape[at + 10], tape[at + 11], tape[at + 12], at = x, y, z, w, at + 12
  end
  at = writers.reference(writer, writers.reference(writer, at, state.owner), state.ground)
  return (writers.fields(writer, at, state._kept or state._self, state._self, layout))
end

local function read_optional(reader, at, is_sound)
  local value, after = readers.value(reader, at)
  if type(value) == "number" and value == 0 then
    return nil, after
  elseif not is_sound(value) then
    damaged("an entity's make")
  end
  return value, after
end

local function is_callback(value)
  return type(value) == "function" or type(value) == "boolean" and not value
end

local function is_scale(value)
  return type(value) == "number" or vec3.is(value)
end

---Completes a make, and lists it.
---@param reader carom.Reader
---@param make table
---@return carom.Make
function records.add_make(reader, make)
  setmetatable(make, classes.record(reader.world, make.classname or "").lookup)
  make.flags, make.number = body.flags(make), #reader.makes + 1
  reader.makes[make.number] = make
  return make
end

local function define_read_make(reader, at)
  local tape, make = reader.tape, {}
  make.classname = format.optional_string(tape[at + 1], "a class")
  if
    format.typed(tape[at + 2], "boolean", "a class")
    and not classes.is_defined(reader.world, make.classname or "")
  then
    format.refuse("the snapshot needs the class %s, which this world lacks", check.describe(make.classname))
  end
  make._role = ROLES[tape[at + 3]] or damaged("an entity's role")
  make.contents, make.mask = format.read_mask(tape[at + 4]), format.read_mask(tape[at + 5])
  make.shape, at = read_optional(reader, at + 5, shape.is)
  make.scale, at = read_optional(reader, at, is_scale)
  make.update, at = read_optional(reader, at, is_callback)
  make.touch, at = read_optional(reader, at, is_callback)
  if make.scale then
    make._placed, make._scale =
      true, format.attempt(fields.read_scale, make.scale, make.shape) or damaged("a scale")
  end
  return records.add_make(reader, make), at
end

---@param reader carom.Reader
---@param at integer
---@return carom.Make
---@return integer at
function records.read_make(reader, at)
  local number = reader.tape[at + 1]
  if number ~= true then
    return reader.makes[number] or damaged("an entity's make"), at + 1
  end
  return define_read_make(reader, at + 1)
end

local function read_bounded(tape, at)
  local vector = readers.vector(tape, at)
  local x, y, z = parts(vector)
  return x * x + y * y + z * z <= FARTHEST_SQUARED and vector or damaged("a position or velocity")
end

---Fills a record, and plans the script's fields.
---@param reader carom.Reader
---@param at integer
---@param self carom.Entity
---@param make carom.Make
---@param record carom.Record
---@return integer at
function records.read(reader, at, self, make, record)
  local tape = reader.tape
  record.sleeping = format.typed(tape[at + 1], "boolean", "an entity")
  record.next_think = tape[at + 2] and format.finite(tape[at + 2], "a think") * 1.0 or nil
  record.position, record.velocity = read_bounded(tape, at + 2), read_bounded(tape, at + 5)
  if tape[at + 9] then
    record.rotation, at = readers.rotation(tape, at + 8), at + 12
  else
    record.rotation, at = IDENTITY, at + 9
  end
  record.owner, at = readers.reference(reader, at)
  record.ground, at = readers.reference(reader, at)
  return (readers.fields(reader, at, self, make))
end

---Gives a state a make, without telling C.
---@param state carom.EntityState
---@param make carom.Make
---@return boolean changed
function records.assign_make(state, make)
  if same_make(state, make) then
    return false
  end
  state.shape, state.contents, state.mask, state._role = make.shape, make.contents, make.mask, make._role
  state.update, state.touch = rawget(make, "update"), rawget(make, "touch")
  state._placed, state.scale, state._scale =
    rawget(make, "_placed"), rawget(make, "scale"), rawget(make, "_scale")
  return true
end

return records
