-- An entity's record is what is its own: where it is, how it moves, and the script's fields. The rest of it is its
-- archetype.
local encodings = require("carom.snapshot.encodings")
local fields = require("carom.entity.fields")
local readers = require("carom.snapshot.reader")
local stored_fields = require("carom.snapshot.stored_fields")
local unroll = require("carom.snapshot.unroll")
local writers = require("carom.snapshot.writer")

---The value of each field of the schema that is not in the archetype, by name.
---@class carom.Record
---@field [string] any

local FIXED, NAMED = stored_fields.RECORD, stored_fields.NAMED
local ALL = stored_fields.all_but(stored_fields.ARCHETYPE)

local write_known, read_known = encodings.writer(NAMED, FIXED), encodings.reader(NAMED, FIXED)
local write_table, read_table = writers.fields, readers.fields

local records = {}

---@param writer carom.Writer
---@param at integer
---@param state carom.EntityState
---@param layout? carom.Layout That of the script's fields, if it is known already.
---@return integer at
function records.write(writer, at, state, layout)
  local self = state._self
  return (write_table(writer, write_known(writer, at, state), state._kept or self, self, layout))
end

---Fills a record, and adds the script's fields to the reader's plan.
---@param reader carom.Reader
---@param at integer
---@param self carom.Entity
---@param archetype carom.Archetype
---@param record carom.Record
---@return integer at
function records.read(reader, at, self, archetype, record)
  return (read_table(reader, read_known(reader, at, record), self, archetype))
end

---A record that has a place for every field, and for those of a restore's entry, so that all are arranged alike.
---@type fun(): carom.Record
records.new = unroll.compile("", {
  "return { _state = false, _archetype = false, _baseline = false, _stored = false,",
  unroll.each(ALL, "$name = $default,"),
  "}",
})

---Sets every field of a record to its default.
---@type fun(record: carom.Record)
records.reset = unroll.compile("record", { unroll.each(ALL, "record.$name = $default") })

local function copy_fixed(field)
  -- Storing a default, or nil, under a key that a table lacks would make the table grow.
  if field.type == "vector" then
    return "state.$name = record.$name"
  elseif field.default ~= nil then
    local differs = 'rawget(state, "$name") ~= nil or not rawequal(record.$name, $default)'
    return "if " .. differs .. " then state.$name = record.$name end"
  end
  return 'if record.$name or rawget(state, "$name") then state.$name = record.$name end'
end

-- A restore rebuilds a body in C from the fixed fields alone, so a named field that has changed goes through its
-- setter. A new body has every default, whatever its entity held before.
local SET_NAMED = [[
if is_new then state.$name = nil end
if $own(state) ~= record.$name then setters.$name(state, record.$name, "$name") end]]

---Gives a record to a living entity, whose body a restore has just rebuilt or made.
---@type fun(state: carom.EntityState, record: carom.Record, is_new: boolean)
records.assign = unroll.compile(
  "state, record, is_new",
  { unroll.each(FIXED, copy_fixed), unroll.each(NAMED, SET_NAMED) },
  { setters = fields.setters, rawequal = rawequal }
)

---Gives a record to an entity that has no body.
---@type fun(state: carom.EntityState, record: carom.Record)
records.assign_removed = unroll.compile("state, record", {
  unroll.each(FIXED, copy_fixed),
  unroll.each(
    NAMED,
    "if record.$name ~= $default then state.$name = record.$name else state.$name = nil end"
  ),
}, { rawequal = rawequal })

---Gives a record to a living entity through the setters, as a script would.
---@param state carom.EntityState
---@param record carom.Record
function records.apply(state, record)
  for _, field in ipairs(ALL) do
    local name = field.name
    fields.setters[name](state, record[name], name)
  end
end

return records
