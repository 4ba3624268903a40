-- Unrolls a loop over fields of the schema into straight-line Lua, once, when carom is loaded.
--
-- Snapshots do the same few things to each field of each entity. A loop would pay for a call and a look-up by name
-- for every field, and LuaJIT compiles such loops poorly. Unrolled, they cost what hand-written code does.
local fields = require("carom.entity.fields")
local pairs = require("carom.traverse").pairs

local unroll = {}

-- `check.fail` passes over the frames whose source lies in carom's folder, so the unrolled code takes this one's.
local SOURCE = debug.getinfo(1, "S").source .. " (unrolled)"

---Code that gives a field's value as it is stored: what an entity only reads from its class is left out.
local function own_value(field, holder)
  if field.inherited then
    return ("rawget(%s, %q)"):format(holder, field.name)
  elseif field.placed_only then
    return ('(rawget(%s, "_placed") and %s.%s)'):format(holder, holder, field.name)
  end
  return holder .. "." .. field.name
end

---Repeats a piece of code for each field. In it, `$name` is the field's name, `$default` its default, and
---`$own(x)` the value that the state or archetype `x` has for it.
---@param list carom.EntityField[]
---@param template string|fun(field: carom.EntityField): string
---@return string
function unroll.each(list, template)
  local lines = {}
  for index, field in ipairs(list) do
    local code = type(template) == "function" and template(field) or template --[[@as string]]
    code = code:gsub("%$own%((%a+)%)", function(holder)
      return own_value(field, holder)
    end)
    lines[index] = code:gsub("%$default", "defaults.$name"):gsub("%$name", field.name)
  end
  return table.concat(lines, "\n")
end

---@param parameters string
---@param pieces string[] The function's body.
---@param upvalues? table<string, any> What it may use by name, besides `rawget`.
---@return function
function unroll.compile(parameters, pieces, upvalues)
  local lines = { "local upvalues, defaults, rawget = ..." }
  for name in pairs(upvalues or {}) do
    lines[#lines + 1] = ("local %s = upvalues.%s"):format(name, name)
  end
  lines[#lines + 1] = ("return function(%s)\n%s\nend"):format(parameters, table.concat(pieces, "\n"))
  return assert(load(table.concat(lines, "\n"), SOURCE, "t", {}))(upvalues, fields.defaults, rawget)
end

return unroll
