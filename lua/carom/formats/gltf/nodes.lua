-- The nodes of the scene, each with its transform to the world. glTF requires them to form trees. That is
-- checked, so no node is visited twice, and a small file cannot multiply itself through its hierarchy.
local json = require("carom.formats.gltf.json")
local transform = require("carom.formats.gltf.transform")

---@class carom.gltf.Node
---@field item carom.gltf.Item
---@field name string its own; may be empty
---@field part string its own name, or else that of its nearest named ancestor
---@field transform number[] to the world
---@field parent? carom.gltf.Node

local NODE_LIMIT = 262144

---@param nodes carom.gltf.Item
---@return table<integer, integer>
local function find_parents(nodes)
  local parents = {}
  for node in nodes:each() do
    for link in node:get("children"):each() do
      local child = link:follow("nodes")
      if parents[child.key] then
        child:refuse(
          "is a child twice, of nodes[%d] and nodes[%d]; nodes must form trees",
          parents[child.key],
          node.key
        )
      end
      parents[child.key] = node.key
    end
  end
  return parents
end

---@param nodes carom.gltf.Item
---@param parents table<integer, integer>
local function refuse_cycles(nodes, parents)
  local reached_from = {}
  for start = 0, nodes:count() - 1 do
    local index = start
    while index and not reached_from[index] do
      reached_from[index], index = start, parents[index]
    end
    if index and reached_from[index] == start then
      nodes:at(index):refuse("is its own ancestor: the nodes form a cycle")
    end
  end
end

---The roots of the default scene, or else of the first; without scenes, every node that has no parent.
---@param root carom.gltf.Item
---@param parents table<integer, integer>
---@return carom.gltf.Item[]
local function find_roots(root, parents)
  local roots, scenes = {}, root:get("scenes")
  if scenes:count() == 0 then
    for node in root:get("nodes"):each() do
      roots[#roots + 1] = not parents[node.key] and node or nil
    end
    return roots
  end
  local scene = root:get("scene"):exists() and root:get("scene"):follow("scenes") or scenes:at(0)
  for link in scene:get("nodes"):each() do
    roots[#roots + 1] = link:follow("nodes")
  end
  return roots
end

---@param item carom.gltf.Item
---@param parent { part: string, transform: number[], item: carom.gltf.Item? }
---@return carom.gltf.Node
local function new_node(item, parent)
  local name = item:name()
  return {
    item = item,
    name = name,
    parent = parent.item and parent,
    part = name ~= "" and name or parent.part,
    transform = transform.join(parent.transform, transform.of_node(item), item),
  }
end

---Depth first, on a stack of its own: a chain of nodes may be deeper than Lua's.
---@param roots carom.gltf.Item[]
---@return carom.gltf.Node[]
local function traverse(roots)
  local ordered, seen, stack = {}, {}, {}
  local function push(item, parent)
    if seen[item.key] then
      item:refuse("is in the scene twice; nodes must form trees")
    end
    seen[item.key], stack[#stack + 1] = true, new_node(item, parent)
  end
  for index = #roots, 1, -1 do
    push(roots[index], { part = "", transform = transform.identity })
  end
  while #stack > 0 do
    local node = table.remove(stack)
    ordered[#ordered + 1] = node
    local children = node.item:get("children")
    for index = children:count() - 1, 0, -1 do
      push(children:at(index):follow("nodes"), node)
    end
  end
  return ordered
end

---@param root carom.gltf.Item
---@return carom.gltf.Node[] # each before its children
return function(root)
  local nodes = root:get("nodes")
  if nodes:count() > NODE_LIMIT then
    json.refuse("too many nodes: the limit is %d", NODE_LIMIT)
  end
  local parents = find_parents(nodes)
  refuse_cycles(nodes, parents)
  return traverse(find_roots(root, parents))
end
