-- Directed graphs of names, and the circles in them. A graph maps each name to the set of those that it uses.
local graph = {}

local function sorted_keys(set)
  local keys = {}
  for key in pairs(set or {}) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

function graph.link(edges, from, to)
  if from ~= to then
    edges[from] = edges[from] or {}
    edges[from][to] = true
  end
end

-- By breadth-first search. The list starts and ends with `start`.
local function shortest_circle(edges, start)
  local queue, came_from = { start }, {}
  for _, name in ipairs(queue) do
    for _, used in ipairs(sorted_keys(edges[name])) do
      if used == start then
        local circle = { start }
        repeat
          table.insert(circle, 1, name)
          name = came_from[name]
        until not name
        return circle
      elseif not came_from[used] then
        queue[#queue + 1], came_from[used] = used, name
      end
    end
  end
end

-- Circles as lists of names. Every name that lies on a circle is in at least one of them.
function graph.circles(edges)
  local circles, shown = {}, {}
  for _, start in ipairs(sorted_keys(edges)) do
    local circle = not shown[start] and shortest_circle(edges, start)
    if circle then
      circles[#circles + 1] = circle
      for _, name in ipairs(circle) do
        shown[name] = true
      end
    end
  end
  return circles
end

return graph
