-- The nodes, by column. A column is a square of the grid; it has a node for each storey, from the top down.
local carom = require("carom")

---@class carom.Node
---@field x number
---@field y number
---@field z number
---@field i integer The column.
---@field j integer
---@field bearing number The height of the point that bears the shape.
---@field id? integer Once it is known to be inside the level.
---@field toll number What it costs to come here, beyond the distance.
---@field links carom.Link[]
---@field [string] any

---@class carom.Link
---@field to carom.Node
---@field cost number
---@field kind string
---@field via? table[] Waypoints before its end, each with `x`, `y`, `z`, `kind` and perhaps an `entity`.
---@field entity? carom.Entity
---@field gate? table The door that is in its way, as the stage has it.

---@class carom.NavField
---@field nodes carom.Node[] By id.
---@field scout carom.Scout
---@field columns carom.Node[][] By `index`.
---@field [string] any
local Field = {}
Field.__index = Field

local NONE, CARRIED = {}, { pad = true, teleport = true }
local HARMFUL = carom.mask("lava", "slime")

-- In spacings: the detour that is worth making to keep off each kind of place.
local TOLLS = { brink = 3, squeeze = 0.5, liquid = 1, restless = 12, gate = 60, shut = 2000, harmful = 100 }

---Makes room for the columns from one corner to another.
function Field:cover(i0, j0, i1, j1)
  self.i0, self.j0, self.i1, self.j1 = i0, j0, i1, j1
  for at = 1, self:index(i1, j1) do
    self.columns[at] = NONE
  end
end

---@return integer? # Nil for a column that is not covered.
function Field:index(i, j)
  if i >= self.i0 and i <= self.i1 and j >= self.j0 and j <= self.j1 then
    return (i - self.i0) * (self.j1 - self.j0 + 1) + j - self.j0 + 1
  end
end

---@return carom.Node[]
function Field:column(i, j)
  local at = self:index(i, j)
  return at and self.columns[at] or NONE
end

---@return integer i, integer j
function Field:locate(x, y)
  return math.floor(x / self.scout.spacing), math.floor(y / self.scout.spacing)
end

---@return number x, number y
function Field:center(i, j)
  return (i + 0.5) * self.scout.spacing, (j + 0.5) * self.scout.spacing
end

---Notes a place where the shape stands, on the entity that the scout's latest sweep hit.
---@return carom.Node
function Field:place(i, j, x, y, z, bearing)
  local ground = self.scout.last.entity
  local node =
    { i = i, j = j, x = x, y = y, z = z, bearing = bearing, ground = ground, toll = 0.0, links = {} }
  local index = self:index(i, j) --[[@as integer]]
  local column = self.columns[index] ~= NONE and self.columns[index] or {}
  self.columns[index] = column
  local at = #column + 1
  while at > 1 and column[at - 1].z < z do
    at = at - 1
  end
  table.insert(column, at, node)
  return node
end

---Whether there is no floor under the shape's middle.
---@return boolean
function Field:overhangs(x, y, z)
  local scout = self.scout
  local depth = scout.step_height + scout.reach * math.min(scout.steepest, 1.0) + 2 * scout.skin
  return not scout:ray(x, y, z + scout.foot, x, y, z + scout.foot - depth).hit
end

---Counts a node as inside the level.
---@param node carom.Node
function Field:admit(node)
  local scout, x, y, z = self.scout, node.x, node.y, node.z
  local position = scout.join(x, y, z)
  local held = scout.solids:contents(position, scout.shape)
  node.id, node.in_zone, node.brink = #self.nodes + 1, carom.has(held, "trigger"), self:overhangs(x, y, z)
  node.wet = carom.has(held, "liquid") and scout:swims(x, y, z)
  node.toll = scout.spacing
    * (
      (node.brink and TOLLS.brink or 0)
      + (node.squeezed and TOLLS.squeeze or 0)
      + (node.wet and TOLLS.liquid or 0)
      + (node.ground.restless and TOLLS.restless or 0)
      + (carom.has(held, HARMFUL) and TOLLS.harmful or 0)

    )
  self.nodes[node.id] = node
end

local function gate_on(scout, from, to)
  local world = scout.stage.gates
  local trace = world:trace(from, to, scout.shape, scout.solid, scout.last_ray)
  local met = trace.start_solid and world:overlapping(from, scout.shape, scout.solid)[1] or trace.entity
  return met and met.gate
end

---The gate that is met going across at the height of the higher node, or up or down at the lower.
local function gate_between(scout, from, to)
  local high, low = from, to
  if to.z > from.z then
    high, low = to, from
  end
  local corner = scout.join(low.x, low.y, high.z)
  return gate_on(scout, scout.join(high.x, high.y, high.z), corner)
    or gate_on(scout, corner, scout.join(low.x, low.y, low.z))
end

---@param from carom.Node
---@param to carom.Node
---@param kind string
---@param effort number In spacings, beyond the distance and the toll.
---@param via? table[]
---@return carom.Link
function Field:link(from, to, kind, effort, via)
  local dx, dy, dz = to.x - from.x, to.y - from.y, to.z - from.z
  local scout = self.scout
  local gate = scout.stage.has_gates and not CARRIED[kind] and gate_between(scout, from, to) or nil
  effort = effort + (gate and (#gate.openers > 0 and TOLLS.gate or TOLLS.shut) or 0)
  local cost = math.sqrt(dx * dx + dy * dy + dz * dz) + to.toll + effort * scout.spacing
  local link = { to = to, cost = cost, kind = kind, via = via, gate = gate }
  from.links[#from.links + 1] = link
  if gate then
    gate.links[#gate.links + 1] = { from.id, to.id }
  end
  return link
end

local function nearer(a, b)
  return a.distance < b.distance or a.distance == b.distance and a.node.id < b.node.id
end

---The nodes that can be linked, within some columns of a point, nearest first.
---@return { node: carom.Node, distance: number }[]
function Field:around(x, y, z, rings)
  local found, ci, cj = {}, self:locate(x, y)
  for i = ci - rings, ci + rings do
    for j = cj - rings, cj + rings do
      for _, node in ipairs(self:column(i, j)) do
        if node.id and not node.in_zone then
          local dx, dy, dz = node.x - x, node.y - y, node.z - z
          found[#found + 1] = { node = node, distance = math.sqrt(dx * dx + dy * dy + dz * dz) }
        end
      end
    end
  end
  table.sort(found, nearer)
  return found
end

---@return carom.Vec3[]
function Field:positions()
  local positions = {}
  for id, node in ipairs(self.nodes) do
    positions[id] = self.scout.join(node.x, node.y, node.z)
  end
  return positions
end

---@param scout carom.Scout
---@return carom.NavField
return function(scout)
  return setmetatable({ scout = scout, nodes = {}, columns = {}, i0 = 0, j0 = 0, i1 = -1, j1 = -1 }, Field)
end
