-- The graph that `nav.build` gives.
local check = require("carom").check
local journey = require("carom.nav.journey")
local new_search = require("carom.nav.search")
local stride = require("carom.nav.stride")

---Waypoints, with how each is reached from the one before. It is plain data, which a snapshot can hold.
---@class carom.Path
---@field [integer] carom.Vec3
---@field kinds? string[] `"walk"` where there is none.
---@field entities? table<integer, carom.Entity> The pad, teleporter, lift, button or gate of a waypoint.
---@field lifts? table<integer, true> The waypoints whose entity is a lift that declares no role.
---@field closed? carom.Entity[] The doors on the way that nothing within reach opens by touch.

---@class carom.Graph
---@field points carom.Vec3[] The positions of the nodes.
---@field private _field carom.NavField
---@field private _scout carom.Scout
---@field private _search carom.Search
local Graph = {}
local meta = { __index = Graph, __name = "carom.graph" }

-- In columns: how far to the side a point looks for a node, at first and at most.
local NEAR, FAR = 1, 6

-- How many of the nearest nodes are tried for one that the point can walk to, or see.
local TRIES = 12

local function check_self(self)
  if getmetatable(self) ~= meta then
    check.wrong(self, "self", "the graph", "call its methods with a colon")
  end
end

local function walked_to(scout, near, x, y, z)
  local rest, bearing = scout:lower(x, y, z, scout.height)
  if not bearing or scout.last.start_solid then
    return nil
  end
  local from = { x = x, y = y, z = rest, bearing = bearing }
  for i = 1, math.min(#near, TRIES) do
    if stride.reaches(scout, from, near[i].node) then
      return near[i].node
    end
  end
end

local function in_sight(scout, near, x, y, z)
  for i = 1, math.min(#near, TRIES) do
    local node = near[i].node
    if not scout:ray(x, y, z, node.x, node.y, node.z + scout.foot + scout.height / 2).hit then
      return node
    end
  end
end

---The nearest node on the point's side of any wall or floor.
---@private
---@return carom.Node?
function Graph:_snap(point, name)
  local scout, field = self._scout, self._field
  local x, y, z = scout.split(check.vector(point, name))
  local near = field:around(x, y, z, NEAR)
  local node = walked_to(scout, near, x, y, z) or in_sight(scout, near, x, y, z)
  if node then
    return node
  end
  near = field:around(x, y, z, FAR)
  return in_sight(scout, near, x, y, z) or near[1] and near[1].node
end

---The cheapest way between the nodes nearest to two points.
---@param from carom.Vector
---@param to carom.Vector
---@param options? { through_closed?: boolean } Whether it may cross doors that no touch opens.
---@return carom.Path? # Nil if there is none, or an end is far from every node.
function Graph:path(from, to, options)
  check_self(self)
  check.options(options, "options", { through_closed = true })
  local start, goal = self:_snap(from, "from"), self:_snap(to, "to")
  local path = start and goal and journey(self._field, self._search, start, goal)
  return path and (#path.closed == 0 or options and options.through_closed) and path or nil
end

---Adds a one-way link between the nodes nearest to two points. It is taken on trust.
---@param from carom.Vector
---@param to carom.Vector
---@param options? { cost?: number, kind?: string } The cost is a length: by default that between the nodes.
function Graph:link(from, to, options)
  check_self(self)
  check.options(options, "options", { cost = true, kind = true })
  local cost, kind = options and options.cost, options and options.kind
  cost = cost ~= nil and check.between(cost, "options.cost", 0, check.LIMIT) or nil
  kind = kind == nil and "walk" or check.string(kind, "options.kind")
  local start = self:_snap(from, "from") or check.fail("from is far from every node of the graph")
  local goal = self:_snap(to, "to") or check.fail("to is far from every node of the graph")
  local link = self._field:link(start, goal, kind, 0)
  link.cost = cost or link.cost
  self._search:add(start.id, goal.id, link.cost)
end

---Every link, to draw or to export. `from` and `to` are indices into `points`.
---@return { from: integer, to: integer, kind: string, cost: number }[]
function Graph:links()
  check_self(self)
  local links = {}
  for id, node in ipairs(self._field.nodes) do
    for _, link in ipairs(node.links) do
      local kind = link.via and link.via[#link.via].kind == "lift" and "lift" or link.kind
      links[#links + 1] = { from = id, to = link.to.id, kind = kind, cost = link.cost }
    end
  end
  return links
end

---The points to which there is a path from at least one of some starts.
---@param starts carom.Vector[]
---@return carom.Vec3[]
function Graph:reachable(starts)
  check_self(self)
  local ids, points = {}, {}
  for i, start in ipairs(check.table(starts, "starts")) do
    local node = self:_snap(start, ("starts[%d]"):format(i))
    ids[#ids + 1] = node and node.id
  end
  for id, reached in ipairs(self._search:reached(ids)) do
    points[#points + 1] = reached and self.points[id] or nil
  end
  return points
end

local graph = {}

---@param scout carom.Scout
---@param field carom.NavField
---@return carom.Graph
function graph.new(scout, field)
  local self =
    { points = field:positions(), _scout = scout, _field = field, _search = new_search(field.nodes) }
  return setmetatable(self, meta)
end

return graph
