-- The changes that `at_tick` sees, in a snapshot. Without any, nothing is written.
local changes = require("carom.entity.changes")
local field_types = require("carom.entity.field_types")
local format = require("carom.snapshot.format")
local readers = require("carom.snapshot.reader")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")
local writers = require("carom.snapshot.writer")

local past_changes = {}

local MARK, WHAT = "changes", "the history"

---@param writer carom.Writer
---@param at integer
---@return integer at
function past_changes.write(writer, at)
  local tape, list = writer.tape, changes.current(writer.world)
  if writer.canonical or not list[1] then
    return at
  end
  tape[at + 1], tape[at + 2], at = MARK, #list, at + 2
  for _, change in ipairs(list) do
    tape[at + 1], tape[at + 2] = change.id, change.tick
    tape[at + 3], at = change.contents and format.write_mask(change.contents) or false, at + 3
    if change.contents then
      tape[at + 1], tape[at + 2], tape[at + 3], tape[at + 4] = change.owner, vec3.parts(change.scale)
      at = writers.value(writer, at + 4, change.shape or 0, writer.world:entity(change.id), "shape")
    end
  end
  return at
end

local function read_former(reader, at, change)
  local value, after = readers.value(reader, at + 4)
  change.owner = format.whole(reader.tape[at + 1], 0, format.LIMIT, WHAT)
  change.shape = value ~= 0 and (shape.is(value) and value or format.damaged(WHAT)) or nil
  change.scale = format.attempt(field_types.read_scale, readers.vector(reader.tape, at + 1), change.shape)
    or format.damaged(WHAT)
  return after
end

---@param reader carom.Restore
---@param at integer
---@return carom.Change[]
---@return integer at
function past_changes.read(reader, at)
  local tape, list, tick = reader.tape, {}, 0
  if tape[at + 1] ~= MARK then
    return list, at
  end
  local count = format.whole(tape[at + 2], 1, reader.count, WHAT)
  at = at + 2
  for index = 1, count do
    tick = format.whole(tape[at + 2], tick, reader.header.tick + 1, WHAT)
    local change = { id = (reader.members[tape[at + 1]] or format.damaged(WHAT)).id, tick = tick }
    change.contents = tape[at + 3] and format.read_mask(tape[at + 3]) or nil
    list[index], at = change, change.contents and read_former(reader, at + 3, change) or at + 3
  end
  return list, at
end

return past_changes
