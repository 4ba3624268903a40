-- Access to the fields that the runtime knows: the tables that follow from the schema, and assignment.
local backend = require("carom.backend")
local check = require("carom.check")
local field_types = require("carom.entity.field_types")
local names = require("carom.entity.names")
local schema = require("carom.entity.schema")

local fields = {
  ---@type table<string, carom.EntityField>
  by_name = {},
  ---@type table<string, any>
  defaults = {},
  ---Those of the fields that every entity has.
  ---@type table<string, carom.FieldReader>
  readers = {},
  ---@type table<string, fun(state: carom.EntityState, value: any, name: string)>
  setters = {},
  READ_ONLY = { id = true, world = true, classname = true, valid = true },
}

local by_name, readers, setters = fields.by_name, fields.readers, fields.setters

local function store(state, value, name)
  state[name] = value
end

for _, field in ipairs(schema) do
  local name = field.name
  by_name[name], fields.defaults[name], setters[name] = field, field.default, field.set or store
  readers[name] = not field.placed_only and field_types.reader(field) or nil
end

---The rows of the schema that have a flag, in order.
---@param flag "needs_body"|"follows_class"
---@return carom.EntityField[]
function fields.with(flag)
  local found = {}
  for _, field in ipairs(schema) do
    found[#found + 1] = field[flag] and field or nil
  end
  return found
end

---The `__newindex` of a living entity.
---@param self carom.Entity
---@param name any
---@param value any
function fields.assign(self, name, value)
  local read, state = readers[name], getmetatable(self)
  if read then
    setters[name](state, read(value, name, state.world), name)
  elseif fields.READ_ONLY[name] then
    check.fail("%s cannot be set", name)
  elseif by_name[name] and rawget(state, "_placed") then
    -- A field of placed geometry only. Its setter checks the value.
    setters[name](state, value, name)
  else
    if names.WATCHED[name] then
      names.touch(state)
    end
    rawset(self, name, value)
  end
end

rawset(fields, "assign", backend.shortcut("assign", fields.assign))

return fields
