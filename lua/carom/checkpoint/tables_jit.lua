-- A deep copy of scripts' tables, for LuaJIT with its compiler on. checkpoint/tables.lua describes the functions.
--
-- The tables are numbered as they are met, breadth first. Most have the layout that their number had when the copy
-- was last filled. To be sure of that it is enough to count a table's keys, and to find each of the layout's in it.
local clear_table = require("table.clear")
local layouts = require("carom.checkpoint.layouts")
local stored_keys = require("carom.stored_keys")
local vec3 = require("carom.vec3")

---@class carom.JitTableCopy: carom.TableCopy
---@field layouts carom.TableLayout[] For each table.
---@field starts integer[] For each, the place on the tape before its first.
---@field ends integer[] And its last.
---@field count integer Of the tables.
---@field read integer How many of them are on the tape.
---@field numbers table<table, integer> Of those that were met as a key or a value, and of the first.
---@field linked integer[] The numbers of the former.
---@field linked_count integer
---@field links integer[] Pairs: a place on the tape, and the number of the table that is there.
---@field link_count integer
---@field odd_count integer

local getmetatable, next, type = getmetatable, next, type
local is_hidden, is_vector, GENERAL = stored_keys.hidden, vec3.is, layouts.GENERAL

local tables = {}

-- Scratch: a count of keys for each table, and the numbers of those that have changed their layouts.
local counts, misfits = {}, {}

function tables.new()
  return {
    tape = {},
    tables = {},
    layouts = {},
    starts = {},
    ends = {},
    numbers = {},
    linked = {},
    links = {},
    odd = {},
  }
end

function tables.begin(copy, state)
  clear_table(copy.numbers)
  copy.tables[1], copy.numbers[state] = state, 1
  copy.count, copy.read, copy.length, copy.linked_count, copy.link_count = 1, 0, 0, 0, 0
end

local function link(copy, place, value)
  local number = copy.numbers[value]
  if not number then
    number = copy.count + 1
    copy.count, copy.tables[number], copy.numbers[value] = number, value, number
    copy.linked_count = copy.linked_count + 1
    copy.linked[copy.linked_count] = number
  end
  local at = copy.link_count
  copy.links[at + 1], copy.links[at + 2], copy.link_count = place, number, at + 2
end

local function examine(copy, place, value)
  local kind = type(value)
  if kind == "table" and getmetatable(value) == nil then
    link(copy, place, value)
  elseif kind ~= "number" and kind ~= "boolean" and kind ~= "string" and not is_vector(value) then
    copy.odd_count = copy.odd_count + 1
    copy.odd[copy.odd_count] = value
  end
end

local function count_keys(list, first, last)
  local into = counts
  for number = first, last do
    local count = 0
    for _ in next, list[number] do
      count = count + 1
    end
    into[number] = count
  end
end

local function read(copy, number, layout)
  local start = copy.length
  local last = layout.save(copy.tables[number], copy.tape, start, examine, copy)
  if last then
    copy.starts[number], copy.ends[number], copy.length = start, last, last
  end
  return last
end

local function read_as_before(copy, first, last)
  local missed = 0
  for number = first, last do
    local layout = copy.layouts[number] or GENERAL
    if layout.count ~= counts[number] or not read(copy, number, layout) then
      missed = missed + 1
      misfits[missed] = number
    end
  end
  return missed
end

local function read_misfits(copy, missed)
  for index = 1, missed do
    local number = misfits[index]
    copy.layouts[number] = layouts.of(copy.tables[number], counts[number])
    read(copy, number, copy.layouts[number])
  end
end

function tables.add(copy, given, count)
  local list, first_given = copy.tables, copy.count + 1
  for index = 1, count do
    list[first_given + index - 1] = given[index]
  end
  copy.count, copy.odd_count = copy.count + count, 0
  while copy.read < copy.count do
    local first, last = copy.read + 1, copy.count
    count_keys(list, first, last)
    read_misfits(copy, read_as_before(copy, first, last))
    copy.read = last
  end
  return first_given, copy.odd_count
end

local function write(copy, target, number)
  return (copy.layouts[number].write(target, copy.tape, copy.starts[number], copy.ends[number]))
end

function tables.build(copy, state)
  local list, linked, links, tape = copy.tables, copy.linked, copy.links, copy.tape
  list[1] = state
  for index = 1, copy.linked_count do
    local number = linked[index]
    list[number] = copy.layouts[number].make(tape, copy.starts[number], copy.ends[number])
  end
  for at = 1, copy.link_count, 2 do
    tape[links[at]] = list[links[at + 1]]
  end
  for index = 1, copy.linked_count do
    write(copy, list[linked[index]], linked[index])
  end
end

local function clear(target)
  for key in next, target do
    if not is_hidden(key) then
      target[key] = nil
    end
  end
end

local function count_stored(target)
  local count = 0
  for key in next, target do
    count = is_hidden(key) and count or count + 1
  end
  return count
end

-- Takes away the keys that the targets have gained. `counts` has how many each should have.
local function prune(copy, targets, count, first)
  local written = counts
  for index = 1, count do
    local target, left = targets[index], written[index]
    for _ in next, target do
      left = left - 1
    end
    if left < 0 and count_stored(target) > written[index] then
      clear(target)
      write(copy, target, first + index - 1)
    end
  end
end

function tables.put(copy, targets, count, first)
  for index = 1, count do
    counts[index] = write(copy, targets[index], first + index - 1)
  end
  prune(copy, targets, count, first)
end

for _, interpreted in ipairs({ count_keys, read_misfits, clear, count_stored, prune }) do
  package.loaded.jit.off(interpreted)
end

return tables
