-- The changes that `at_tick` sees, in a snapshot. Without any, nothing is written.
local changes = require("carom.entity.changes")
local core = require("carom.core")
local field_types = require("carom.entity.field_types")
local format = require("carom.snapshot.format")
local readers = require("carom.snapshot.reader")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")
local writers = require("carom.snapshot.writer")

local past_changes = {}

local MARK, WHAT = "changes", "the history"

-- Former blocks are stored as the present ones, and what takes those back to them.
local function write_shape(writer, at, change)
  local grid = change.shape and change.shape._grid
  at = writers.value(writer, at, grid or change.shape or 0, writer.world:entity(change.id), "shape")
  if grid then
    local present = core.blocks_take(grid[1])
    writer.tape[at + 1], at = core.blocks_encode_changes(change.shape[1], present), at + 1
    core.blocks_drop(present)
  end
  return at
end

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
      at = write_shape(writer, at + 4, change)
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
  if change.shape and change.shape._kinds then
    change.cells, after = format.typed(reader.tape[after + 1], "string", WHAT), after + 1
  end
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

---Makes the former blocks of the changes that `read` gave, once the present ones have been read too.
---@param list carom.Change[]
---@param versions table<carom.Shape, userdata> From `grids.read`.
function past_changes.rebuild_blocks(list, versions)
  for _, change in ipairs(list) do
    if change.cells then
      local former = changes.freeze_blocks(change.shape)
      core.blocks_revert(former[1], versions[change.shape])
      if change.cells ~= "" and not core.blocks_decode_changes(former[1], change.cells) then
        format.damaged(WHAT)
      end
      change.shape, change.cells = former, nil
    end
  end
end

return past_changes
