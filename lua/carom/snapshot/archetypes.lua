-- An entity's archetype is what it is: its class, role, shape, contents and callbacks. Most entities of a class
-- have the same one, so a snapshot stores it once and then refers to it by number.
local body = require("carom.entity.body")
local check = require("carom.check")
local classes = require("carom.world.classes")
local encodings = require("carom.snapshot.encodings")
local entity = require("carom.entity.class")
local field_types = require("carom.entity.field_types")
local format = require("carom.snapshot.format")
local shapes = require("carom.snapshot.shapes")
local stored_fields = require("carom.snapshot.stored_fields")
local unroll = require("carom.snapshot.unroll")
local pairs = require("carom.traverse").pairs

---It is laid out like an entity's state: an `update` or `touch` that it lacks is read from the class.
---@class carom.Archetype: carom.EntityState
---@field number integer
---@field flags integer Those of a body that is awake.

local damaged, FIELDS = format.damaged, stored_fields.ARCHETYPE

local archetypes = {}

local ROLES = { entity = 0, static = entity.STATIC, terrain = entity.STATIC + entity.TERRAIN }
local ROLE_NAMES = {}
for name, role in pairs(ROLES) do
  ROLE_NAMES[role] = name
end

local write_fields, read_fields = encodings.writer({}, FIELDS), encodings.reader({}, FIELDS)

local same = unroll.compile("a, b", {
  "return",
  unroll.each(FIELDS, "$own(a) == $own(b) and"),
  "a._role == b._role and a.classname == b.classname",
})

local copy_fields = unroll.compile("state, from", { unroll.each(FIELDS, "state.$name = $own(from)") })

local function write_new(writer, at, state)
  local tape = writer.tape
  tape[at + 1], tape[at + 2], tape[at + 3] = true, state.classname or false, not state._class.is_inert
  tape[at + 4] = ROLE_NAMES[state._role]
  at = write_fields(writer, at + 4, state)
  if not writer.canonical then
    writer.archetype_count = writer.archetype_count + 1
    writer.archetypes[state._class] = { state, writer.archetype_count }
  end
  return at
end

---Appends the number of the class's last archetype if it fits, or else `true` and a new one.
---@param writer carom.Writer
---@param at integer
---@param state carom.EntityState
---@return integer at
function archetypes.write(writer, at, state)
  local last = writer.archetypes[state._class]
  if last and same(last[1], state) then
    writer.tape[at + 1] = last[2]
    return at + 1
  end
  return (write_new(writer, at, state))
end

---Links an archetype to its class, and gives it the reader's next number.
---@param reader carom.Reader
---@param archetype table
---@return carom.Archetype
function archetypes.add(reader, archetype)
  setmetatable(archetype, classes.record(reader.world, archetype.classname or "").lookup)
  archetype.flags, archetype.number = body.flags(archetype), #reader.archetypes + 1
  reader.archetypes[archetype.number] = archetype
  return archetype
end

local function read_new(reader, at)
  local tape = reader.tape
  local classname = format.optional_string(tape[at + 1], "a class")
  if
    format.typed(tape[at + 2], "boolean", "a class") and not classes.is_defined(reader.world, classname or "")
  then
    local message = classname == "carom.blocks" and shapes.LACKS_BLOCKS
    format.refuse(
      message or "the snapshot needs the class %s, which this world lacks",
      check.describe(classname)
    )
  end
  local archetype = { classname = classname, _role = ROLES[tape[at + 3]] or damaged("an entity's role") }
  at = read_fields(reader, at + 3, archetype)
  if archetype.scale then
    archetype._placed = true
    archetype._scale = format.attempt(field_types.read_scale, archetype.scale, archetype.shape)
      or damaged("a scale")
  end
  return archetypes.add(reader, archetype), at
end

---@param reader carom.Reader
---@param at integer
---@return carom.Archetype
---@return integer at
function archetypes.read(reader, at)
  local number = reader.tape[at + 1]
  if number ~= true then
    return reader.archetypes[number] or damaged("an entity's make"), at + 1
  end
  return read_new(reader, at + 1)
end

---Gives a state an archetype, without telling C.
---@param state carom.EntityState
---@param archetype carom.Archetype
---@return boolean changed
function archetypes.assign(state, archetype)
  if same(state, archetype) then
    return false
  end
  copy_fields(state, archetype)
  state._role, state._placed, state._scale =
    archetype._role, rawget(archetype, "_placed"), rawget(archetype, "_scale")
  return true
end

return archetypes
