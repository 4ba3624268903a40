-- What a game changes in a graph as it runs: the costs of areas and surfaces, closed links, and added ones.
local areas = require("carom.nav.areas")
local carom = require("carom")
local core = require("carom.core")
local entities = require("carom.entity.class")
local gates = require("carom.nav.gates")
local navigator = require("carom.nav.navigator")
local registry = require("carom.entity.registry")

local check = carom.check

---@class carom.CostRule
---@field factor number
---@field surface? string
---@field mins? carom.Vec3
---@field maxs? carom.Vec3
---@field area? carom.Area

---@class carom.AddedLink
---@field from carom.Vec3
---@field to carom.Vec3
---@field kind string
---@field cost? number

-- A weight has 16 bits, of which 4 are its fraction.
local MOST_FACTOR = 4000

local costs = {}

local function surface_under(own, node)
  local id, surface = core.nav_ground(own.handle, node)
  local ground = id and own.world:entity(id)
  return ground and registry.surface_name(own.world, entities.state_of(ground)._slot, surface)
end

---Of the rules that hold for a node, the dearest counts.
local function weigh(own, node)
  local factor, surface, x, y, z = 1, nil, core.nav_position(own.handle, node)
  for _, rule in ipairs(own.rules) do
    if rule.surface and surface == nil then
      surface = surface_under(own, node) or false
    end
    if rule.surface and rule.surface == surface or rule.area and areas.holds(rule.area, x, y, z) then
      factor = math.max(factor, rule.factor)
    end
  end
  core.nav_set_weight(own.handle, node, factor)
end

---Closes an area, whatever the rules say, until it is restored.
---@param own carom.Navigator
---@param area carom.Area
function costs.bar(own, area)
  for _, node in ipairs(areas.nodes(own, area)) do
    core.nav_set_weight(own.handle, node, math.huge)
  end
end

---Gives an area the costs that the rules say.
---@param own carom.Navigator
---@param area carom.Area
function costs.restore(own, area)
  for _, node in ipairs(areas.nodes(own, area)) do
    weigh(own, node)
  end
end

local function read_rule(own, where)
  if type(where) == "string" then
    return { surface = where }
  elseif type(where) ~= "table" or where.mins == nil and where.maxs == nil then
    check.wrong(where, "where", "the name of a surface, or a table with mins and maxs")
  end
  local rule =
    { mins = check.vector(where.mins, "where.mins"), maxs = check.vector(where.maxs, "where.maxs") }
  if math.min((rule.maxs - rule.mins):unpack()) < 0 then
    check.fail("where.mins must not be above where.maxs on any axis")
  end
  rule.area = areas.touching(own, rule.mins, rule.maxs)
  return rule
end

---@param own carom.Navigator
---@param where any
---@param factor any
function costs.set(own, where, factor)
  local rule, kept = read_rule(own, where), {}
  rule.factor = factor == math.huge and factor or check.between(factor, "factor", 1, MOST_FACTOR)
  for _, other in ipairs(own.rules) do
    local same = other.surface == rule.surface and other.mins == rule.mins and other.maxs == rule.maxs
    kept[#kept + 1] = not same and other or nil
  end
  kept[#kept + 1] = rule.factor > 1 and rule or nil
  own.rules = kept
  if rule.surface then
    for node = 1, core.nav_count(own.handle) do
      weigh(own, node)
    end
  else
    costs.restore(own, rule.area)
  end
end

local function close_kind(own, kind, closed)
  local known = false
  for number = 1, navigator.LAST_LINK_KIND do
    if navigator.KINDS[number] == kind then
      core.nav_close_kind(own.handle, number, closed)
      known = true
    end
  end
  for number, link in ipairs(own.added) do
    if link.kind == kind then
      core.nav_set_toll(own.handle, -number, closed and math.huge or 0)
      known = true
    end
  end
  if not known then
    check.wrong(kind, "what", 'an entity, or a kind of link such as "jump" or one given to graph:link')
  end
end

---@param own carom.Navigator
---@param what any
---@param closed boolean
function costs.close(own, what, closed)
  if type(what) == "string" then
    close_kind(own, what, closed)
    own.closed[what] = closed or nil
    return
  end
  entities.read(what, "what", own.world)
  local id = own.entities[what.id] and what.id or gates.first_leaf(what).id
  if not own.entities[id] then
    check.fail("what must be a door, lift, pad or teleporter of the graph, and %s is none", tostring(what))
  end
  core.nav_set_toll(own.handle, id, closed and math.huge or 0)
  own.closed[id] = closed or nil
end

local function join(own, number)
  local link = own.added[number]
  local start, goal =
    core.nav_snap(own.handle, link.from:unpack()), core.nav_snap(own.handle, link.to:unpack())
  if start and goal then
    core.nav_add_link(own.handle, start, goal, number, link.cost)
    core.nav_set_toll(own.handle, -number, own.closed[link.kind] and math.huge or 0)
  end
end

---@param own carom.Navigator
---@param link carom.AddedLink
function costs.add_link(own, link)
  own.added[#own.added + 1] = link
  join(own, #own.added)
end

---Applies it all to a graph that has been built again.
---@param own carom.Navigator
function costs.renew(own)
  for number = 1, #own.added do
    join(own, number)
  end
  for _, node in ipairs(core.nav_nodes_to_weigh(own.handle)) do
    weigh(own, node)
  end
end

return costs
