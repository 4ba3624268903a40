-- Gates are the doors that do not open when a player walks up. A path through one first goes to what opens it.
local carom = require("carom")

-- The most relays between a button and its door.
local LONGEST_CHAIN = 8

local gates = {}

local function key(entity, name)
  local value = entity.keys and entity.keys[name]
  return value ~= "" and value or nil
end

local function is_touched(entity)
  return entity.shape and entity.touch and entity.contents ~= 0 and entity:key("health", "number", 0) <= 0
end

local function add_openers(found, entity, depth)
  local name = depth < LONGEST_CHAIN and key(entity, "targetname")
  for _, source in ipairs(name and entity.world:find({ target = name }) or {}) do
    if is_touched(source) and not source.is_door then
      found[#found + 1] = source
    else
      add_openers(found, source, depth + 1)
    end
  end
end

---@param door carom.Entity
---@return boolean
function gates.is_gate(door)
  for _, leaf in ipairs(door.leaves or { door }) do
    if leaf.needs or leaf.bend or key(leaf, "targetname") or leaf:key("health", "number", 0) > 0 then
      return true
    end
  end
  return false
end

---The buttons, triggers and keys whose touch opens a gate.
---@param door carom.Entity
---@return carom.Entity[]
function gates.openers(door)
  local found = {}
  for _, item in ipairs(door.needs and door.world:find({ kind = door.needs }) or {}) do
    found[#found + 1] = (item.is_item == true or carom.role_of(item) == "item") and item or nil
  end
  for _, leaf in ipairs(door.leaves or { door }) do
    add_openers(found, leaf, 0)
  end
  return found
end

---Whether a gate has gone, or opened for good, since the graph was built.
---@param door carom.Entity
---@return boolean
function gates.stays_open(door)
  return not door.valid or door.phase == "away" and (door.wait or 0) < 0
end

-- How many of the nodes nearest to an opener are tried, and how many of those that touch it are kept.
local TRIES, KEPT = 48, 3

local function clamp(value, low, high)
  return math.max(low, math.min(value, high))
end

---The top of a button in a wall is seldom within reach.
local function is_trodden(button)
  return button.ends ~= nil and (button.ends[2] - button.ends[1]):dot(button.world.up_vector) < 0
end

---The waypoint at which a walk from a node touches the opener, if it does.
local function touch_point(scout, node, opener, volume)
  local mins, maxs = opener:bounds()
  local ax, ay = scout.split(mins)
  local bx, by = scout.split(maxs)
  local inset_x, inset_y = math.min(scout.reach, (bx - ax) / 2), math.min(scout.reach, (by - ay) / 2)
  local x, y = clamp(node.x, ax + inset_x, bx - inset_x), clamp(node.y, ay + inset_y, by - inset_y)
  local _, hx, hy = scout:sweep(node.x, node.y, node.z, x, y, node.z)
  local struck = scout.last.entity
  local touches = struck and struck.source == opener
    or node.ground.source == opener and is_trodden(opener)
    or carom.has(opener.contents, "trigger")
      and volume:overlaps(scout.join(hx, hy, node.z), scout.shape, "all")
  return touches and { x = x, y = y, z = node.z, kind = "touch", entity = opener, node = node } or nil
end

---Some places from which to touch an opener. Each is a waypoint, with the `node` that it is walked to from.
---@param scout carom.Scout
---@param field carom.NavField
---@param opener carom.Entity
---@return table[]
function gates.approaches(scout, field, opener)
  local volume = carom.world(nil, { up = scout.world.up, meter = scout.world.meter })
  volume:add(opener.shape, { position = opener.position, contents = "trigger" })
  local mins, maxs = opener:bounds()
  local x, y, z = scout.split((mins + maxs) / 2)
  local found, near = {}, field:around(x, y, z, 3)
  for i = 1, math.min(#near, TRIES) do
    found[#found + 1] = #found < KEPT and touch_point(scout, near[i].node, opener, volume) or nil
  end
  return found
end

return gates
