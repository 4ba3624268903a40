-- A* with the ALT heuristic (A*, landmarks and the triangle inequality). With teleporters, the straight-line
-- distance is no lower bound on a path's cost. The costs between every node and a few distant landmarks give one.
local new_heap = require("carom.nav.heap")

---@class carom.Search
---@field ahead number[][] For each id, the end and the cost of each of its links.
---@field behind number[][] The same against their direction.
---@field from number[][] For each landmark, the cost from it to each id.
---@field to number[][] And from each id to it.
---@field [string] any
local Search = {}
Search.__index = Search

local LANDMARKS = 8

-- The cost where there is no way. It is finite, so that the difference of two is zero.
local NEVER = 1e30

local max = math.max

---Dijkstra's algorithm: lowers the cost of an id, and of all that can be reached from it.
local function spread(heap, edges, costs, start, start_cost)
  if start_cost >= costs[start] then
    return
  end
  costs[start], heap.size = start_cost, 0
  heap:push(start, start_cost)
  while heap.size > 0 do
    local id, cost = heap:pop()
    local out = edges[id]
    for at = 1, cost == costs[id] and #out or 0, 2 do
      local other, total = out[at], cost + out[at + 1]
      if total < costs[other] then
        costs[other] = total
        heap:push(other, total)
      end
    end
  end
end

local function filled(count, value)
  local list = {}
  for i = 1, count do
    list[i] = value
  end
  return list
end

local function costs_from(self, edges, start)
  local costs = filled(#edges, NEVER)
  spread(self.heap, edges, costs, start, 0.0)
  return costs
end

---Of a few ids, the one that has ways to and from the most others. Gives the cost of each round trip.
local function main_part(self)
  local count, best, most = #self.ahead, {}, 0
  for try = 1, LANDMARKS do
    local start = math.ceil(count * (try - 0.5) / LANDMARKS)
    if most < count / 3 and (best[start] or NEVER) >= NEVER then
      local trips, back, size = costs_from(self, self.ahead, start), costs_from(self, self.behind, start), 0
      for id = 1, count do
        trips[id] = trips[id] + back[id]
        size = size + (trips[id] < NEVER and 1 or 0)
      end
      if size > most then
        best, most = trips, size
      end
    end
  end
  return best
end

local function choose_landmarks(self)
  local trips = main_part(self)
  for mark = 1, LANDMARKS do
    local farthest, most = 1, -1
    for id = 1, #trips do
      if trips[id] < NEVER and trips[id] > most then
        farthest, most = id, trips[id]
      end
    end
    local from, to = costs_from(self, self.ahead, farthest), costs_from(self, self.behind, farthest)
    self.from[mark], self.to[mark] = from, to
    for id = 1, #trips do
      trips[id] = math.min(trips[id], from[id] + to[id])
    end
  end
end

---@param from integer
---@param to integer
---@param cost number
function Search:add(from, to, cost)
  local out, back = self.ahead[from], self.behind[to]
  out[#out + 1], out[#out + 2], back[#back + 1], back[#back + 2] = to, cost, from, cost
  for mark = 1, #self.from do
    spread(self.heap, self.ahead, self.from[mark], to, self.from[mark][from] + cost)
    spread(self.heap, self.behind, self.to[mark], from, self.to[mark][to] + cost)
  end
end

---Makes links dearer until `relent`. Costs only rise, so the landmarks' bounds still hold.
---@param links integer[][] The ids of each one's ends.
---@param toll number
function Search:shun(links, toll)
  for _, ends in ipairs(links) do
    local out = self.ahead[ends[1]]
    for at = 1, #out, 2 do
      if out[at] == ends[2] then
        self.shunned[#self.shunned + 1] = { out, at + 1, out[at + 1] }
        out[at + 1] = out[at + 1] + toll
      end
    end
  end
end

function Search:relent()
  for at = #self.shunned, 1, -1 do
    local out, index, cost = self.shunned[at][1], self.shunned[at][2], self.shunned[at][3]
    out[index], self.shunned[at] = cost, nil
  end
end

---The heuristic: no path from an id to the goal costs less.
local function bound(self, id, goal)
  local best = 0.0
  for mark = 1, LANDMARKS, 4 do
    local f1, f2, f3, f4 = self.from[mark], self.from[mark + 1], self.from[mark + 2], self.from[mark + 3]
    local t1, t2, t3, t4 = self.to[mark], self.to[mark + 1], self.to[mark + 2], self.to[mark + 3]
    best = max(best, f1[goal] - f1[id], f2[goal] - f2[id], f3[goal] - f3[id], f4[goal] - f4[id])
    best = max(best, t1[id] - t1[goal], t2[id] - t2[goal], t3[id] - t3[goal], t4[id] - t4[goal])
  end
  return best
end

-- A grid has many paths of equal cost. Weighting the heuristic by this breaks the ties, so only one is explored.
local HASTE = 1.001

local function expand(self, id, goal)
  local out, costs, seen, round = self.ahead[id], self.costs, self.seen, self.round
  for at = 1, #out, 2 do
    local other, total = out[at], costs[id] + out[at + 1]
    if seen[other] < round or seen[other] == round and total < costs[other] then
      local rest = bound(self, other, goal)
      seen[other], costs[other], self.previous[other] = round, total, id
      if rest < NEVER / 2 then
        self.heap:push(other, total + HASTE * rest)
      end
    end
  end
end

---The id before each id on the cheapest path, or nil if there is none. The next search overwrites it.
---@param start integer
---@param goal integer
---@return integer[]?
function Search:run(start, goal)
  local heap, seen, round = self.heap, self.seen, self.round + 2
  self.round, heap.size, seen[start], self.costs[start] = round, 0, round, 0.0
  heap:push(start, 0.0)
  while heap.size > 0 do
    local id = heap:pop()
    if id == goal then
      return self.previous
    elseif seen[id] == round then
      seen[id] = round + 1
      expand(self, id, goal)
    end
  end
end

---For each id, whether there is a way to it from one of some others.
---@param starts integer[]
---@return boolean[]
function Search:reached(starts)
  local costs, reached = filled(#self.ahead, NEVER), {}
  for _, start in ipairs(starts) do
    spread(self.heap, self.ahead, costs, start, 0.0)
  end
  for id, cost in ipairs(costs) do
    reached[id] = cost < NEVER
  end
  return reached
end

---@param nodes carom.Node[]
---@return carom.Search
return function(nodes)
  local count = #nodes
  local self = setmetatable(
    { ahead = {}, behind = {}, from = {}, to = {}, shunned = {}, heap = new_heap(), round = 0 },
    Search
  )
  self.seen, self.costs, self.previous = filled(count, 0), filled(count, 0.0), filled(count, 0)
  for id = 1, count do
    self.ahead[id], self.behind[id] = {}, {}
  end
  for id, node in ipairs(nodes) do
    for _, link in ipairs(node.links) do
      self:add(id, link.to.id, link.cost)
    end
  end
  if count > 0 then
    choose_landmarks(self)
  end
  return self
end
