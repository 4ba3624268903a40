-- The graph that `nav.build` gives.
local carom = require("carom")
local core = require("carom.core")
local costs = require("carom.nav.costs")
local journey = require("carom.nav.journey")
local navigator = require("carom.nav.navigator")
local read_vector = require("carom.vec3").read
local stage = require("carom.nav.stage")
local stored = require("carom.nav.stored")
local traps = require("carom.nav.traps")

local check = carom.check

---Waypoints, with how each is reached from the one before. It is plain data, which a snapshot can hold.
---@class carom.Path
---@field [integer] carom.Vec3
---@field kinds? string[] `"walk"` where there is none.
---@field entities? table<integer, carom.Entity> The pad, teleporter, lift, button or gate of a waypoint.
---@field lifts? table<integer, true> The waypoints whose entity is a lift that declares no role.
---@field exact? table<integer, true> The waypoints on a brink, where a follower must not cut the corner.
---@field closed? carom.Entity[] The doors on the way that nothing within reach opens by touch.
---@field partial? true It ends as near to the goal as a walker can get.

---@class carom.Graph
---@field points carom.Vec3[] The positions of the nodes. The list is made when it is first read.
---@field package _own carom.Navigator
local Graph = {}
local meta = { __name = "carom.graph" }

function meta.__index(self, key)
  if key == "points" then
    self.points = navigator.positions(self._own)
    return self.points
  end
  return Graph[key]
end

local PATH_OPTIONS, LINK_OPTIONS = { through_closed = true, partial = true }, { cost = true, kind = true }

---@return carom.Navigator
local function own_of(self)
  if getmetatable(self) ~= meta then
    check.wrong(self, "self", "the graph", "call its methods with a colon")
  end
  return self._own
end

---@return integer? node
local function snap(own, point, name)
  local x, y, z = read_vector(point, name)
  return (core.nav_snap(own.handle, x, y, z))
end

local function path_toward(own, start, point, through_closed)
  local x, y, z = read_vector(point, "to")
  return (
    journey.to_chosen(own, start, math.huge, function()
      return (core.nav_nearest_visited(own.handle, x, y, z))
    end, through_closed)
  )
end

---The cheapest way between the nodes nearest to two points.
---@param from carom.Vector
---@param to carom.Vector
---@param options? { through_closed?: boolean, partial?: boolean } Whether it may cross doors that no touch opens, and may end short.
---@return carom.Path? # Nil if there is none, or an end is far from every node.
function Graph:path(from, to, options)
  local own = own_of(self)
  check.options(options, "options", PATH_OPTIONS)
  local start, goal = snap(own, from, "from"), snap(own, to, "to")
  local path = start and goal and journey.between(own, start, goal)
  if path and (#path.closed == 0 or options and options.through_closed) then
    return path
  end
  path = start and options and options.partial and path_toward(own, start, to, options.through_closed) or nil
  if path then
    path.partial = true
  end
  return path
end

---The point of the graph that is nearest to a position, on its side of any wall. With `from`, the nearest of those
---that have a path from there.
---@param position carom.Vector
---@param from? carom.Vector
---@return carom.Vec3?
function Graph:nearest(position, from)
  local own = own_of(self)
  local node = snap(own, position, "position")
  if from == nil then
    return node and navigator.position(own, node)
  end
  local path = Graph.path(self, from, position, { partial = true })
  return path and path[#path]
end

---A point that has a path from a position, drawn with `world:random`.
---@param from carom.Vector
---@param range? number The most that the path may cost, which is a length.
---@return carom.Vec3? # Nil if `from` is far from every node.
function Graph:random_point(from, range)
  local own = own_of(self)
  range = range == nil and math.huge or check.between(range, "range", 0, math.huge)
  local start = snap(own, from, "from")
  local path = start
    and journey.to_chosen(own, start, range, function(count)
      return (core.nav_visited(own.handle, own.world:random(count)))
    end)
  return path and path[#path] or nil
end

---Whether a walker gets there by heading straight for it: over steps and slopes, but with no jump or drop.
---@param from carom.Vector
---@param to carom.Vector
---@return boolean
---@return carom.Vec3 stop About how far it gets.
function Graph:can_walk(from, to)
  local own = own_of(self)
  local ax, ay, az = read_vector(from, "from")
  local can, x, y, z = core.nav_can_walk(own.handle, ax, ay, az, read_vector(to, "to"))
  return can, carom.vec3(x, y, z)
end

---Adds a one-way link between the nodes nearest to two points. It is taken on trust.
---@param from carom.Vector
---@param to carom.Vector
---@param options? { cost?: number, kind?: string } The cost is a length: by default that between the nodes.
function Graph:link(from, to, options)
  local own = own_of(self)
  check.options(options, "options", LINK_OPTIONS)
  local cost, kind = options and options.cost, options and options.kind
  cost = cost ~= nil and check.between(cost, "options.cost", 0, check.LIMIT) or nil
  kind = kind == nil and "walk" or check.string(kind, "options.kind")
  if not snap(own, from, "from") then
    check.fail("from is far from every node of the graph")
  elseif not snap(own, to, "to") then
    check.fail("to is far from every node of the graph")
  end
  costs.add_link(
    own,
    { from = check.vector(from, "from"), to = check.vector(to, "to"), kind = kind, cost = cost }
  )
end

---Every open link, to draw or to export. `from` and `to` are indices into `points`.
---@return { from: integer, to: integer, kind: string, cost: number }[]
function Graph:links()
  local own, links, list = own_of(self), {}, {}
  for from = 1, core.nav_count(own.handle) do
    for at = 1, core.nav_links(own.handle, from, list), 3 do
      local added = own.added[-list[at + 1]]
      local kind = added and added.kind or navigator.KINDS[list[at + 1]]
      links[#links + 1] =
        { from = from, to = list[at], kind = kind, cost = added and added.cost or list[at + 2] }
    end
  end
  return links
end

---The points to which there is a path from at least one of some starts.
---@param starts carom.Vector[]
---@return carom.Vec3[]
function Graph:reachable(starts)
  local own, nodes, reached, points = own_of(self), {}, {}, {}
  for i, start in ipairs(check.table(starts, "starts")) do
    nodes[#nodes + 1] = snap(own, start, ("starts[%d]"):format(i))
  end
  for at = 1, core.nav_flood(own.handle, nodes, math.huge) do
    reached[at] = core.nav_visited(own.handle, at)
  end
  table.sort(reached)
  for at, node in ipairs(reached) do
    points[at] = navigator.position(own, node)
  end
  return points
end

---Makes the ways over a surface, or through an area, dearer. A factor of 1 undoes it, and `math.huge` closes them.
---@param where string|{ mins: carom.Vector, maxs: carom.Vector }
---@param factor number
function Graph:set_cost(where, factor)
  costs.set(own_of(self), where, factor)
end

---Keeps paths from using a door, lift, pad or teleporter, or the links of a kind.
---@param what carom.Entity|string
function Graph:close(what)
  costs.close(own_of(self), what, true)
end

---Undoes `close`.
---@param what carom.Entity|string
function Graph:open(what)
  costs.close(own_of(self), what, false)
end

---Builds a part again, after the world has changed within those bounds.
---@param mins carom.Vector
---@param maxs carom.Vector
function Graph:update(mins, maxs)
  local own = own_of(self)
  local low, high = check.vector(mins, "mins"), check.vector(maxs, "maxs")
  if math.min((high - low):unpack()) < 0 then
    check.fail("mins must not be above maxs on any axis")
  end
  stage.refresh(own, low, high)
  navigator.build(own, false, nil, low.x, low.y, low.z, high:unpack())
  self.points = nil
  traps.find(own)
  for _, gate in pairs(own.gates) do
    gate.approaches = nil
  end
  costs.renew(own)
end

---The graph as a string for `nav.load`, with the links that were added. Costs and closings are left out.
---@return string
function Graph:save()
  return (stored.save(own_of(self)))
end

local graph = { methods = Graph }

---@param own carom.Navigator
---@return carom.Graph
function graph.new(own)
  core.nav_prepare(own.handle)
  traps.find(own)
  return setmetatable({ _own = own }, meta)
end

return graph
