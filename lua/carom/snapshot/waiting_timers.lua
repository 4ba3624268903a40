-- The timers that wait, with their arguments. A snapshot without any has no trace of this part.
local format = require("carom.snapshot.format")
local readers = require("carom.snapshot.reader")
local registry = require("carom.entity.registry")
local timer_values = require("carom.snapshot.timer_values")
local timers = require("carom.entity.timers")
local writers = require("carom.snapshot.writer")

local waiting_timers = {}

-- What would otherwise stand in its place is never a string.
local MARK = "timers"

local function write_arguments(writer, at, timer)
  local tape, arguments = writer.tape, timer._arguments
  local holder = registry.by_id(writer.world)[timer._id]
  tape[at + 1], at = arguments.n, at + 1
  for index = 1, arguments.n do
    local value = arguments[index]
    tape[at + 1], at = type(value) ~= "nil", at + 1
    if tape[at] then
      at = writers.value(writer, at, value, holder, ("argument %d of timer %s"):format(index, timer._method))
    end
  end
  return at
end

---@param writer carom.Writer
---@param at integer
---@param id? integer Only those of this entity.
---@return integer at
function waiting_timers.write(writer, at, id)
  local tape, saved = writer.tape, timers.save(writer.world, id)
  if #saved == 0 then
    return at
  end
  -- The order in which timers were set counts only within an entity, so equal worlds may differ in the rest of it.
  table.sort(saved, function(a, b)
    return a._id < b._id or a._id == b._id and a._number < b._number
  end)
  tape[at + 1], tape[at + 2], tape[at + 3] = MARK, writer.canonical and 0 or saved.last_number, #saved
  at = at + 3
  for _, timer in ipairs(saved) do
    at = write_arguments(writer, timer_values.write(writer, at, timer), timer)
  end
  return at
end

-- Lua passes no more arguments than fit on its stack, so a call never had more.
local MOST_ARGUMENTS = 1000000

local function read_arguments(reader, at, arguments)
  arguments.n, at = format.whole(reader.tape[at + 1], 0, MOST_ARGUMENTS, "a timer"), at + 1
  for index = 1, arguments.n do
    at = at + 1
    if format.typed(reader.tape[at], "boolean", "a timer") then
      arguments[index], at = readers.value(reader, at)
    end
  end
  return at
end

---@param reader carom.Reader
---@param at integer
---@param id? integer The entity that all must belong to, if no whole world is read.
---@return carom.SavedTimers
---@return integer at
function waiting_timers.read(reader, at, id)
  local tape, saved = reader.tape, {}
  if tape[at + 1] ~= MARK then
    return saved, at
  end
  saved.last_number = format.whole(tape[at + 2], 1, format.LIMIT, "a timer")
  local count = format.whole(tape[at + 3], 1, reader.count, "a timer")
  at = at + 3
  for index = 1, count do
    local before, arguments = saved[index - 1], {}
    local timer, after = timer_values.read(reader, at, { _arguments = arguments })
    local is_there = timer._id == id or reader.members and reader.members[timer._id]
    local in_order = not before
      or before._id < timer._id
      or before._id == timer._id and before._number < timer._number
    saved[index] = is_there and in_order and timer or format.damaged("a timer")
    at = read_arguments(reader, after, arguments)
  end
  return saved, at
end

return waiting_timers
