-- Where each field of the schema stands in a snapshot.
--
-- The fields of version 1 have fixed places, in an entity's archetype or in its record. Those two lists are in
-- users' files, and never change. Every other row of the schema is stored at the head of the record, by name, and
-- only where it is not at its default. So a new row leaves older snapshots, and their checksums, as they are.
local fields = require("carom.entity.fields")
local schema = require("carom.entity.schema")
local stored_keys = require("carom.stored_keys")

local is_fixed = {}

local function fix(names)
  local list = {}
  for index, name in ipairs(names) do
    list[index], is_fixed[name] = fields.by_name[name], true
  end
  return list
end

local stored_fields = {
  ---@type carom.EntityField[]
  ARCHETYPE = fix({ "contents", "mask", "shape", "scale", "update", "touch" }),
  ---@type carom.EntityField[]
  RECORD = fix({ "sleeping", "next_think", "position", "velocity", "rotation", "owner", "ground" }),
  ---All other fields, sorted by name.
  ---@type carom.EntityField[]
  NAMED = {},
  ---@type table<string, true>
  is_fixed = is_fixed,
}

for _, field in ipairs(schema) do
  if not is_fixed[field.name] then
    table.insert(stored_fields.NAMED, field)
  end
end
table.sort(stored_fields.NAMED, function(a, b)
  return stored_keys.before(a.name, b.name)
end)

---The rows of the schema that are not in a list, in the schema's order.
---@param list carom.EntityField[]
---@return carom.EntityField[]
function stored_fields.all_but(list)
  local listed, others = {}, {}
  for _, field in ipairs(list) do
    listed[field] = true
  end
  for _, field in ipairs(schema) do
    others[#others + 1] = not listed[field] and field or nil
  end
  return others
end

return stored_fields
