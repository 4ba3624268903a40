-- What the scheduler holds between ticks, in a snapshot: the trigger overlaps (who is inside which trigger), and
-- the contacts that wait to be delivered. C takes and gives both as flat rows; world/state_rows.h has their columns.
local core = require("carom.core")
local format = require("carom.snapshot.format")
local readers = require("carom.snapshot.reader")
local registry = require("carom.entity.registry")
local writers = require("carom.snapshot.writer")

local damaged = format.damaged

local contacts = {}

-- The length of each kind of row, and the columns of a contact.
local OVERLAP_ROW, CONTACT_ROW = 3, 23
local FIRST, SECOND, FRACTION, CONTENTS, SURFACE, HIT, VECTORS, PIECE = 2, 3, 4, 5, 6, 7, 11, 23
local PIECE_LIMIT = 0xffffffff

-- By their numbers in carom.h.
local KINDS = { "impact", "enter", "touch", "leave" }
local NUMBERS = { impact = 1, enter = 2, touch = 3, leave = 4 }

-- An impact's piece stands in the place of its `hit` flag. Where that is a boolean, the piece is not known.
-- Checksums leave it out, since stored replays hold them.
local function write_hit(writer, at, rows, row, struck)
  local tape, surfaces = writer.tape, registry.surfaces(struck)
  tape[at + 1] = format.write_mask(math.floor(rows[row + CONTENTS]))
  tape[at + 2] = surfaces and surfaces[rows[row + SURFACE]] or false
  local piece = not writer.canonical and rows[row + PIECE] > 0 and math.floor(rows[row + PIECE])
  tape[at + 3], at = piece or rows[row + HIT] ~= 0, at + 3
  for column = HIT + 1, PIECE - 1 do
    at = at + 1
    tape[at] = column >= VECTORS and rows[row + column] or rows[row + column] ~= 0
  end
  return at
end

local function write_waiting(writer, at, rows)
  local world, tape, by_id = writer.world, writer.tape, registry.by_id(writer.world)
  for row = 0, #rows - 1, CONTACT_ROW do
    local kind, id = KINDS[rows[row + 1]], rows[row + SECOND]
    local first, second = by_id[rows[row + FIRST]], by_id[id]
    second = second or kind == "leave" and registry.departed(world, id)
    if first and second then
      tape[at + 1], tape[at + 2] = kind, rows[row + FRACTION]
      at = writers.reference(writer, writers.reference(writer, at + 2, first), second)
      at = kind == "impact" and write_hit(writer, at, rows, row, getmetatable(second)) or at
    end
  end
  tape[at + 1] = false
  return at + 1
end

---@param writer carom.Writer
---@param at integer
---@param slot? integer Only those of this body.
---@return integer at
function contacts.write(writer, at, slot)
  local tape, by_id = writer.tape, registry.by_id(writer.world)
  local overlaps, waiting = core.state_get_contacts(writer.world[1], slot)
  tape[at + 1], at = math.floor(#overlaps / OVERLAP_ROW), at + 1
  for row = 0, #overlaps - 1, OVERLAP_ROW do
    tape[at + 1] = overlaps[row + 3] ~= 0
    at = writers.reference(
      writer,
      writers.reference(writer, at + 1, by_id[overlaps[row + 1]]),
      by_id[overlaps[row + 2]]
    )
  end
  return (write_waiting(writer, at, waiting))
end

---Contacts as they were read: C's rows, but with entities in place of slots and names in place of surface numbers.
---@class carom.StoredContacts
---@field overlaps any[]
---@field waiting any[][]

local function read_parties(reader, at, own)
  local first, second
  first, at = readers.reference(reader, at)
  second, at = readers.reference(reader, at)
  if not first or not second or first == second or own and first ~= own and second ~= own then
    damaged("a contact")
  end
  return first, second, at
end

local function read_overlaps(reader, at, own)
  local overlaps, last_visitor, last_trigger = {}, 0, 0
  local count = format.whole(reader.tape[at + 1], 0, reader.count, "the stays")
  at = at + 1
  for row = 0, OVERLAP_ROW * count - 1, OVERLAP_ROW do
    local touched = format.typed(reader.tape[at + 1], "boolean", "a stay")
    local visitor, trigger
    visitor, trigger, at = read_parties(reader, at + 1, own)
    if visitor.id < last_visitor or visitor.id == last_visitor and trigger.id <= last_trigger then
      damaged("the order of stays")
    end
    overlaps[row + 1], overlaps[row + 2], overlaps[row + 3] = visitor, trigger, touched and 1 or 0
    last_visitor, last_trigger = visitor.id, trigger.id
  end
  return overlaps, at
end

local function read_hit(tape, at, row)
  row[CONTENTS], row[SURFACE] =
    format.read_mask(tape[at + 1]), format.optional_string(tape[at + 2], "a surface") or 0
  local piece = tape[at + 3]
  row[HIT], at = piece and 1 or 0, at + 3
  row[PIECE] = type(piece) == "boolean" and 0 or format.whole(piece, 1, PIECE_LIMIT, "an impact")
  for column = HIT + 1, PIECE - 1 do
    at = at + 1
    row[column] = column >= VECTORS and format.finite(tape[at], "an impact")
      or format.typed(tape[at], "boolean", "an impact") and 1
      or 0
  end
  return at
end

---@param reader carom.Reader
---@param at integer
---@param own? carom.Entity For one entity's snapshot: it must be a party to every contact.
---@return carom.StoredContacts
---@return integer at
function contacts.read(reader, at, own)
  local tape, waiting = reader.tape, {}
  local overlaps
  overlaps, at = read_overlaps(reader, at, own)
  while tape[at + 1] do
    ---@type any[]
    local row = { NUMBERS[tape[at + 1]] or damaged("a contact") }
    row[FRACTION] = format.finite(tape[at + 2], "a contact")
    row[FIRST], row[SECOND], at = read_parties(reader, at + 2, own)
    waiting[#waiting + 1], at = row, row[1] == NUMBERS.impact and read_hit(tape, at, row) or at
  end
  return { overlaps = overlaps, waiting = waiting }, at + 1
end

local function surface_number(struck, name)
  for number, surface in ipairs(name ~= 0 and struck and struck._surfaces or {}) do
    if surface == name then
      return number
    end
  end
  return 0
end

local function append_contact(rows, row, first, second, struck)
  local at = #rows
  for column = 1, CONTACT_ROW do
    rows[at + column] = row[column] or 0
  end
  rows[at + FIRST], rows[at + SECOND] = first, second
  rows[at + SURFACE] = surface_number(struck, rows[at + SURFACE])
end

---Hands the contacts to C. Those whose parties are not in the world are dropped, as the scheduler would.
---@param stored carom.StoredContacts
---@param handle userdata A world, or its copy.
---@param slot? integer The body whose contacts these replace; without one, they replace all.
---@param locate fun(party: carom.Entity): integer?, carom.Shape? Gives the slot and shape of one that is there.
function contacts.put(stored, handle, slot, locate)
  local overlaps, waiting = {}, {}
  for row = 0, #stored.overlaps - 1, OVERLAP_ROW do
    local visitor, trigger, at = locate(stored.overlaps[row + 1]), locate(stored.overlaps[row + 2]), #overlaps
    if visitor and trigger then
      overlaps[at + 1], overlaps[at + 2], overlaps[at + 3] = visitor, trigger, stored.overlaps[row + 3]
    end
  end
  for _, row in ipairs(stored.waiting) do
    local first, second, struck = locate(row[FIRST]), locate(row[SECOND])
    if first and (second or row[1] == NUMBERS.leave) then
      append_contact(waiting, row, first, second or -row[SECOND].id, struck)
    end
  end
  core.state_put_contacts(handle, slot, overlaps, waiting)
end

---Once the world is restored, makes sure that the second party of each waiting contact can be found: one that was
---removed is kept for its `leave`, and one that was struck is tagged for the trace that `touch` gets.
---@param stored carom.StoredContacts
function contacts.commit(stored)
  for _, row in ipairs(stored.waiting) do
    local second = getmetatable(row[SECOND])
    if not second.valid then
      registry.note_departed(second)
    elseif row[1] == NUMBERS.impact then
      registry.tag(second)
    end
  end
end

return contacts
