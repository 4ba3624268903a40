-- A deep copy of scripts' tables, for LuaJIT with its compiler on. checkpoint/tables.lua describes the functions.
--
-- The tables are numbered as they are met, breadth first, and their keys and values go to two flat lists. The loops
-- over a table's keys are left to the interpreter, which runs them several times as fast as Lua's C API does, and
-- which has no release that gets them wrong. All other loops are flat, and compile to a few traces whatever the
-- tables hold.
local clear_table = require("table.clear")
local new_table = require("table.new")
local stored_keys = require("carom.stored_keys")
local vec3 = require("carom.vec3")

---@class carom.JitTableCopy: carom.TableCopy
---@field keys any[]
---@field values any[]
---@field ends integer[] For each table, from 0: its last place in those lists.
---@field tables table[]
---@field count integer Of the tables.
---@field read integer How many of them are in the lists.
---@field linked integer[] The numbers of those that were met as a key or a value.
---@field linked_count integer
---@field links integer[] Pairs: a place, negated for a key, and the number of the table that is there.
---@field link_count integer
---@field odd_count integer
---@field numbers table<table, integer>

local getmetatable, next, rawset, type = getmetatable, next, rawset, type
local is_hidden, is_vector = stored_keys.hidden, vec3.is

local tables = {}

-- Takes the place of a key that is not stored.
local HIDDEN = "_"

function tables.new()
  return {
    keys = {},
    values = {},
    ends = { [0] = 0 },
    tables = {},
    linked = {},
    links = {},
    odd = {},
    numbers = {},
  }
end

function tables.begin(copy, state)
  clear_table(copy.numbers)
  copy.tables[1], copy.numbers[state] = state, 1
  copy.count, copy.read, copy.linked_count, copy.link_count = 1, 0, 0, 0
end

local function read_tables(list, first, last, keys, values, ends)
  local at = ends[first - 1]
  for number = first, last do
    for key, value in next, list[number] do
      at = at + 1
      keys[at] = key
      values[at] = value
    end
    ends[number] = at
  end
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

local function examine_places(copy, first, last)
  local keys, values = copy.keys, copy.values
  for at = first, last do
    local key = keys[at]
    if is_hidden(key) then
      keys[at], values[at] = HIDDEN, false
    else
      examine(copy, -at, key)
      examine(copy, at, values[at])
    end
  end
end

function tables.add(copy, given, count)
  local list, ends, first = copy.tables, copy.ends, copy.count + 1
  for index = 1, count do
    list[first + index - 1] = given[index]
  end
  copy.count, copy.odd_count = copy.count + count, 0
  while copy.read < copy.count do
    local read, last = copy.read, copy.count
    read_tables(list, read + 1, last, copy.keys, copy.values, ends)
    copy.read = last
    examine_places(copy, ends[read] + 1, ends[last])
  end
  return first, copy.odd_count
end

-- Gives how many keys it set.
local function write(copy, target, number)
  local keys, values, written = copy.keys, copy.values, 0
  for at = copy.ends[number - 1] + 1, copy.ends[number] do
    local key = keys[at]
    if key ~= HIDDEN then
      rawset(target, key, values[at])
      written = written + 1
    end
  end
  return written
end

function tables.build(copy, state)
  local list, linked, links, ends, keys = copy.tables, copy.linked, copy.links, copy.ends, copy.keys
  list[1] = state
  for index = 1, copy.linked_count do
    local number = linked[index]
    local start = ends[number - 1]
    local size = ends[number] - start
    list[number] = keys[start + 1] == 1 and new_table(size, 0) or new_table(0, size)
  end
  for at = 1, copy.link_count, 2 do
    local place = links[at]
    if place > 0 then
      copy.values[place] = list[links[at + 1]]
    else
      keys[-place] = list[links[at + 1]]
    end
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

-- Takes away the keys that the targets have gained.
local function prune(copy, targets, count, first, written)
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

local written = {}

function tables.put(copy, targets, count, first)
  for index = 1, count do
    written[index] = write(copy, targets[index], first + index - 1)
  end
  prune(copy, targets, count, first, written)
end

function tables.renew(copy, renew)
  for _, list in ipairs({ copy.keys, copy.values }) do
    for at = 1, copy.ends[copy.count] do
      if type(list[at]) == "function" then
        list[at] = renew(list[at])
      end
    end
  end
end

for _, traversal in ipairs({ read_tables, clear, count_stored, prune }) do
  package.loaded.jit.off(traversal)
end

return tables
