-- What tells a timer from others, on a tape: its entity's id, its number, its time and its method.
local format = require("carom.snapshot.format")
local timers = require("carom.entity.timers")

local timer_values = {}

---A checksum leaves the number out: it counts the timers that came before, which have no effect any more.
---@param writer carom.Writer
---@param at integer
---@param timer carom.Timer
---@return integer at
function timer_values.write(writer, at, timer)
  local tape = writer.tape
  tape[at + 1], tape[at + 2] = timer._id, writer.canonical and 0 or timer._number
  tape[at + 3], tape[at + 4] = timer._time, timer._method
  return at + 4
end

---@param reader carom.Reader
---@param at integer
---@param fields table The timer's other fields.
---@return carom.Timer
---@return integer at
function timer_values.read(reader, at, fields)
  local tape = reader.tape
  fields._world = reader.world
  fields._id = format.whole(tape[at + 1], 1, format.LIMIT, "a timer")
  fields._number = format.whole(tape[at + 2], 1, format.LIMIT, "a timer")
  fields._time = format.finite(tape[at + 3], "a timer") * 1.0
  fields._method = format.typed(tape[at + 4], "string", "a timer")
  return timers.wrap(fields), at + 4
end

return timer_values
