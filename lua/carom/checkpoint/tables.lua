-- A deep copy of scripts' tables, made in C (binding/table_copy.c) unless LuaJIT's compiler is on.
local backend = require("carom.backend")
local core = require("carom.core")

if backend.name == "ffi" then
  return (require("carom.checkpoint.tables_jit"))
end

---@class carom.TableCopy
---@field handle userdata
---@field tape any[] Every key and value, and perhaps more.
---@field length integer Of the tape.
---@field tables table[]
---@field odd any[] What the latest `add` met that may not be storable: entities, functions and so on.

local tables = {}

---@return carom.TableCopy
function tables.new()
  return { handle = core.copy_new(), tape = {}, length = 0, tables = {}, odd = {} }
end

---Empties the copy.
---@param copy carom.TableCopy
---@param state table `world.state`, which gets the number 1.
function tables.begin(copy, state)
  core.copy_begin(copy.handle, copy.tape, copy.tables, copy.odd, state)
end

---Copies the keys of tables that nothing else leads to, and all the plain tables that those lead to.
---@param copy carom.TableCopy
---@param given table[]
---@param count integer
---@return integer first The number of the first. The others follow.
---@return integer odd_count
function tables.add(copy, given, count)
  local first, odd_count, _, length =
    core.copy_add(copy.handle, copy.tape, copy.tables, copy.odd, given, count)
  copy.length = length
  return first, odd_count
end

---Makes the plain tables anew, and changes nothing that a script can see.
---@param copy carom.TableCopy
---@param state table What stands for the table number 1.
function tables.build(copy, state)
  copy.tables[1] = state
  core.copy_build(copy.handle, copy.tape, copy.tables)
end

---After `build`, gives these the keys of the tables that were added. They keep those that start with `_`.
---@param copy carom.TableCopy
---@param targets table[]
---@param count integer
---@param first integer
function tables.put(copy, targets, count, first)
  core.copy_put(copy.handle, copy.tape, targets, count, first)
end

return tables
