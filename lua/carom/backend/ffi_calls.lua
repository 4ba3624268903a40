-- Makes the FFI backend's function for each row of src/binding/call_table.h.
--
-- Each is written as Lua source and loaded. One closure that served every row would have to loop over its
-- arguments, and LuaJIT would share its traces between the rows. The row for `set_think` becomes:
--
--   function(world, a2, a3)
--     local value = call(alive(world, "world"), a2, a3)
--     if value == 0 then fail("out of memory") end
--   end
local core = require("carom.core")
local ffi = require("ffi")

local declarations, addresses = core.ffi_interface()
local rows, record_layouts = core.ffi_tables()

-- The source for each kind of argument; src/binding/call_kinds.h has the same kinds for the C API. `takes` is the
-- Lua function's parameters and `passes` the C function's arguments, by default the same. `before` and `after` are
-- statements around the call, and `gives` is what is returned. `$` becomes a name of the argument's own.
local PLAIN = { takes = "$" }
local WORLD = { takes = "world", passes = 'alive(world, "world")' }
local PICK_HIT = "local hit = into and into[1] or Hit()"

local ARGUMENTS = {
  WORLD = WORLD,
  CONST_WORLD = WORLD,
  BODY = PLAIN,
  BODY_OR_NONE = PLAIN,
  SHAPE = { takes = "$", passes = '$ and alive($, "shape")' },
  FILTER = PLAIN,
  BITS = PLAIN,
  INTEGER = PLAIN,
  NUMBER = PLAIN,
  VEC = { takes = "$x, $y, $z" },
  QUAT = { takes = "$x, $y, $z, $w" },
  RECORD = PLAIN,
  HIT = { takes = "into", before = PICK_HIT, passes = "hit", gives = "(refilled(world, hit, into))" },
  SLIDE = {
    passes = "slide",
    after = "local results, x, y, z = slide_outcome(world)",
    gives = "results, x, y, z",
  },
}

local function numbers_argument(count)
  local gives = {}
  for i = 1, count do
    gives[i] = ("numbers[%d]"):format(i - 1)
  end
  return { passes = "numbers", gives = table.concat(gives, ", ") }
end

-- The same for each kind of result, which is in `value`. `check` comes straight after the call.
local VALUE, NEED = { gives = "value" }, 'if value == 0 then fail("out of memory") end'

local RESULTS = {
  NOTHING = {},
  ALLOCATED = { check = NEED },
  OUTCOME = { check = NEED, gives = "value" },
  VECTOR = { gives = "(vector(value))" },
  BITS = VALUE,
  INTEGER = VALUE,
  NUMBER = VALUE,
  CONTACT = {
    check = "if value == nil then return nil end",
    after = "local kind, ids = value.kind, value.ids",
    gives = "kind, ids[0], ids[1], kind == IMPACT and result_of(world, Hit(value.hit)) or value.hit.fraction",
  },
}

local TEMPLATE = [[
local call, helpers = ...
local alive, fail, Hit, IMPACT = helpers.alive, helpers.fail, helpers.Hit, helpers.IMPACT
local refilled, result_of = helpers.refilled, helpers.result_of
local slide, slide_outcome = helpers.slide, helpers.slide_outcome
local numbers, vector = helpers.numbers, helpers.vector
return function({takes})
  {before}
  {keep}call({passes})
  {check}
  {after}
  return {gives}
end]]

local SEPARATORS = { takes = ", ", passes = ", ", gives = ", ", before = "; ", check = "; ", after = "; " }

---@param row { result: string, arguments: string }
---@return string
local function source_of(row)
  local parts = { keep = row.result == "NOTHING" and "" or "local value = " }
  local function add(kind, name)
    for part, separator in pairs(SEPARATORS) do
      local text = kind[part] or part == "passes" and kind.takes
      if text then
        parts[part] = (parts[part] and parts[part] .. separator or "") .. text:gsub("%$", name)
      end
    end
  end
  local count = 0
  for kind, size in row.arguments:gmatch("([%u_]+)%(?(%d*)[^,]*") do
    count = count + 1
    add(kind == "NUMBERS" and numbers_argument(tonumber(size)) or ARGUMENTS[kind], "a" .. count)
  end
  add(RESULTS[row.result], "")
  return (TEMPLATE:gsub("{(%l+)}", function(part)
    return parts[part] or ""
  end))
end

-- The members that Lua does not see become padding, so that the others have the offsets that C gives them.
---@param name string
---@param fields table
---@return string
local function record_declaration(name, fields)
  table.sort(fields, function(a, b)
    return a.offset < b.offset
  end)
  local members, size = {}, 0
  local function pad_to(offset)
    if offset > size then
      members[#members + 1] = ("uint8_t _hidden%d[%d];"):format(size, offset - size)
    end
  end
  for _, field in ipairs(fields) do
    pad_to(field.offset)
    members[#members + 1] = ("%s %s;"):format(field.type, field.name)
    size = field.offset + ffi.sizeof(field.type)
  end
  pad_to(fields.size)
  return ("typedef struct __attribute__((aligned(8))) { %s } %s;"):format(table.concat(members, " "), name)
end

local ffi_calls = {}

---Declares the C types to the FFI, unless an earlier load of carom has. The module exports no symbols, so each
---function is declared as a type of pointer with its name.
function ffi_calls.declare()
  if pcall(ffi.typeof, "carom_contact") then
    return
  end
  for name, fields in pairs(record_layouts) do
    ffi.cdef(record_declaration(name, fields))
  end
  ffi.cdef((declarations:gsub("[^;]+;", function(statement)
    return (statement:gsub("^(.*) (carom_[%w_]+)%(", "typedef %1(*%2)("))
  end)))
end

---Adds the function of each row to a backend.
---@param backend table
---@param helpers table The values that `TEMPLATE` names.
function ffi_calls.define(backend, helpers)
  -- An error is never blamed on a chunk whose name starts with carom's folder.
  local own_name = debug.getinfo(1, "S").source
  for _, row in ipairs(rows) do
    local call = ffi.cast(row.c_name .. " *", addresses[row.c_name])[0]
    local chunk = assert(load(source_of(row), ("%s (%s)"):format(own_name, row.name)))
    backend[row.name] = chunk(call, helpers)
  end
end

return ffi_calls
