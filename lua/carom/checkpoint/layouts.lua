-- For LuaJIT: how to copy a table to a flat list, the tape, and back. A layout is code that is unrolled for one set of
-- keys, which compiles to a few instructions for each. Any other table goes through `layouts.GENERAL`.
--
-- Loops over a table's keys are kept from the compiler. The interpreter runs them several times as fast as Lua's C
-- API does, and has no release that gets them wrong.
local new_table = require("table.new")
local stored_keys = require("carom.stored_keys")

---Notes a key or a value that has been put on the tape.
---@alias carom.Examine fun(copy: carom.JitTableCopy, place: integer, value: any)

---In these, `at` is the place on the tape before the table's first, and `last` is its last.
---@class carom.TableLayout
---@field count integer Of its keys, hidden ones included.
---@field save fun(from: table, tape: any[], at: integer, examine: carom.Examine, copy: table): integer? Gives `last`, or nil if the table lacks a key.
---@field make fun(tape: any[], at: integer, last: integer): table A new table with room for the keys.
---@field write fun(to: table, tape: any[], at: integer, last: integer): integer Gives how many keys it set.

local interpret, is_hidden = package.loaded.jit.off, stored_keys.hidden

local layouts = {}

local MOST_KEYS, MOST_LAYOUTS, MOST_NODES = 40, 1000, 20000

local function read_pairs(from, tape, at)
  for key, value in next, from do
    if type(key) == "number" or not is_hidden(key) then
      tape[at + 1], tape[at + 2], at = key, value, at + 2
    end
  end
  return at
end
interpret(read_pairs)

---It puts keys and values on the tape in turn, and fits any table.
---@type carom.TableLayout
layouts.GENERAL = {
  count = -1,
  save = function(from, tape, at, examine, copy)
    local last = read_pairs(from, tape, at)
    for place = at + 1, last do
      examine(copy, place, tape[place])
    end
    return last
  end,
  make = function(tape, at, last)
    return tape[at + 1] == 1 and new_table((last - at) / 2, 0) or new_table(0, (last - at) / 2)
  end,
  write = function(to, tape, at, last)
    for place = at + 1, last, 2 do
      rawset(to, tape[place], tape[place + 1])
    end
    return (last - at) / 2
  end,
}

local TEMPLATE = [[
local rawget, rawset, type = ...
return {
  count = %d,
  save = function(from, tape, at, examine, copy) %s return at + %d end,
  make = function() return { %s } end,
  write = function(to, tape, at) %s return %d end,
}]]

local function literal(key)
  return (type(key) == "string" and "%q" or "%d"):format(key)
end

-- All keys are looked up before any is examined, so that a table that does not fit leaves no trace. `type` is used
-- because comparing a vector with nil would call its metamethod.
local function compile(keys)
  local reads, stores, items, writes = {}, {}, {}, {}
  for index, key in ipairs(keys) do
    local name, place = literal(key), #stores + 1
    reads[index] = ('local v%d = rawget(from, %s) if type(v%d) == "nil" then return end'):format(
      index,
      name,
      index
    )
    if not is_hidden(key) then
      stores[place] = ("tape[at + %d] = v%d examine(copy, at + %d, v%d)"):format(place, index, place, index)
      items[place] = key == place and "false" or ("[%s] = false"):format(name)
      writes[place] = ("rawset(to, %s, tape[at + %d])"):format(name, place)
    end
  end
  local save, write =
    table.concat(reads, "\n") .. "\n" .. table.concat(stores, "\n"), table.concat(writes, "\n")
  local code = TEMPLATE:format(#keys, save, #stores, table.concat(items, ", "), write, #stores)
  return assert(load(code, "=(a table's layout)", "t", {}))(rawget, rawset, type)
end

local function key_before(a, b)
  if type(a) ~= type(b) then
    return type(a) == "number"
  end
  return a < b
end

local by_keys, compiled = {}, 0

local function layout_for(from)
  local keys, names = {}, {}
  for key in next, from do
    keys[#keys + 1] = key
  end
  table.sort(keys, key_before)
  for index, key in ipairs(keys) do
    names[index] = literal(key)
  end
  local signature = table.concat(names, ",")
  if not by_keys[signature] and compiled < MOST_LAYOUTS then
    by_keys[signature], compiled = compile(keys), compiled + 1
  end
  return by_keys[signature] or layouts.GENERAL
end
interpret(layout_for)

-- Layouts are found in a trie, with a level for each key in the order in which `next` gives them. A node holds its
-- layout under `true`. It is only a cache.
local root, nodes = {}, 0

local function is_simple(key)
  return type(key) == "string" or type(key) == "number" and key >= 1 and key <= MOST_KEYS and key % 1 == 0
end

---@param from table
---@param count integer Of its keys.
---@return carom.TableLayout
function layouts.of(from, count)
  if count > MOST_KEYS then
    return layouts.GENERAL
  elseif nodes > MOST_NODES then
    root, nodes = {}, 0
  end
  local node = root
  for key in next, from do
    if not is_simple(key) then
      return layouts.GENERAL
    elseif not node[key] then
      node[key], nodes = {}, nodes + 1
    end
    node = node[key]
  end
  node[true] = node[true] or layout_for(from)
  return node[true]
end
interpret(layouts.of)

return layouts
