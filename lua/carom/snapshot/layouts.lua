-- A table's layout is the sorted list of its string keys that are stored. Tables with the same keys share one, so a
-- snapshot lists the keys once.
--
-- Sorting is slow, so layouts are remembered in a trie that is walked in the order in which `next` gives the keys.
-- It is only a cache: no result depends on it.
local core = require("carom.core")
local stored_keys = require("carom.stored_keys")
local next = require("carom.traverse").next

local byte, type = string.byte, type

---@class carom.Layout: string[]
---@field count integer

local layouts = {}

local UNDERSCORE = byte("_")

-- A table with more keys is a dictionary, whose keys would only clutter the trie.
local MOST_KEYS, MOST_NODES = 64, 20000

-- A node of the trie holds its children under their keys, and its layout under `root`, which is no string.
local root, nodes, by_digest = {}, 0, {}

local function build(fields)
  local layout = {}
  for key in next, fields do
    if type(key) == "string" and not stored_keys.hidden(key) then
      layout[#layout + 1] = key
    end
  end
  table.sort(layout, stored_keys.before)
  layout.count = #layout
  return layout
end

local function remember(fields)
  local layout = build(fields)
  if layout.count > MOST_KEYS then
    return layout
  elseif nodes > MOST_NODES then
    root, nodes, by_digest = {}, 0, {}
  end
  local node, digest = root, core.digest(layout)
  for key in next, fields do
    if type(key) == "string" and not stored_keys.hidden(key) then
      nodes = nodes + (node[key] and 0 or 1)
      node[key] = node[key] or {}
      node = node[key]
    end
  end
  by_digest[digest] = by_digest[digest] or layout
  node[root] = by_digest[digest]
  return node[root]
end

local NOWHERE = {}

---@param fields table
---@return carom.Layout
---@return integer others How many keys are not strings.
function layouts.of(fields)
  local node, others = root, 0
  for key in next, fields do
    if type(key) ~= "string" then
      others = others + 1
    elseif byte(key) ~= UNDERSCORE then
      node = node[key] or NOWHERE
    end
  end
  return node[root] or remember(fields), others
end

---The layouts of many tables, found in one call to C. The list has nil for a table whose layout is not remembered
---yet or that has keys other than strings: ask `layouts.of` about those.
---@param tables table[]
---@return carom.Layout[]
function layouts.of_all(tables)
  return core.fields_layouts(root, tables, #tables)
end

return layouts
