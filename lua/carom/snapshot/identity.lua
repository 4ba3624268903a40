-- Which definition of an edited map is which of the former. Editors reorder entities and renumber brush models, so
-- neither place nor number counts. docs/editor.md has the rules.
local stored_keys = require("carom.stored_keys")
local pairs = require("carom.traverse").pairs

local identity = {}

---@param keys table
---@return string # All the keys but the number of a brush model.
function identity.text(keys)
  local lines = {}
  for name, value in pairs(keys) do
    local is_text = type(name) == "string" and type(value) == "string" and not stored_keys.hidden(name)
    if is_text and not (name == "model" and value:find("^%*")) then
      lines[#lines + 1] = ("%q %q"):format(name, value)
    end
  end
  table.sort(lines, stored_keys.before)
  return table.concat(lines)
end

local function brushes(keys, map)
  local model = map and type(keys.model) == "string" and map:_find_model(keys.model)
  if model then
    local mins, maxs = model:bounds()
    return ("%.9g "):rep(6):format(mins.x, mins.y, mins.z, maxs.x, maxs.y, maxs.z)
  end
end

local function keys_and_brushes(keys, map)
  local box = brushes(keys, map)
  return box and box .. identity.text(keys)
end

local function key(name)
  return function(keys)
    return type(keys[name]) == "string" and keys[name] or nil
  end
end

local RULES = { key("id"), keys_and_brushes, identity.text, key("targetname"), key("origin"), brushes }

local function group(list, map, rule, taken)
  local groups = {}
  for _, keys in ipairs(list) do
    local mark = not taken[keys] and rule(keys, map)
    if mark then
      mark = ("%q"):format(keys.classname or "") .. mark
      groups[mark] = groups[mark] or {}
      table.insert(groups[mark], keys)
    end
  end
  return groups
end

---@param former table[] Tables of keys.
---@param former_map? carom.Map The map that those are of, if it is at hand.
---@param present table[]
---@param map carom.Map
---@return table<table, table> partners Both ways.
---@return table<table, true> guessed The former ones that had a rival, and were paired in order.
function identity.match(former, former_map, present, map)
  local partners, guessed = {}, {}
  for _, rule in ipairs(RULES) do
    local candidates = group(present, map, rule, partners)
    for mark, olds in pairs(group(former, former_map, rule, partners)) do
      local news = candidates[mark] or {}
      for index = 1, math.min(#olds, #news) do
        partners[olds[index]], partners[news[index]] = news[index], olds[index]
        guessed[olds[index]] = #olds + #news > 2 or nil
      end
    end
  end
  return partners, guessed
end

return identity
