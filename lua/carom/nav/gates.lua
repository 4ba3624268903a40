-- Gates are the doors that do not open when a player walks up. A path through one first goes to what opens it.
local carom = require("carom")

-- The most relays between a button and its door.
local LONGEST_CHAIN = 8

---@class carom.Openers
---@field [integer] carom.Entity
---@field counters table<carom.Entity, carom.Entity> For an opener that is one of several, the relay that counts them.

local gates = {}

local function key(entity, name)
  local value = entity.keys and entity.keys[name]
  return value ~= "" and value or nil
end

local function is_touched(entity)
  return entity.shape and entity.touch and entity.contents ~= 0 and entity:key("health", "number", 0) <= 0
end

---Whether a relay fires only when it has been used several more times.
local function is_counter(entity)
  return not entity.shape and type(entity.count) == "number" and entity.count > 1
end

local add_openers

---A counter's openers are no use unless there are enough of them.
local function add_counted(found, depths, counter, depth)
  local own = { counters = {} }
  add_openers(own, depths, counter, depth)
  for _, opener in ipairs(#own >= counter.count and own or {}) do
    found[#found + 1], found.counters[opener] = opener, counter
  end
end

---`depths` has the least depth at which each name has been followed.
function add_openers(found, depths, entity, depth)
  local name = key(entity, "targetname")
  if not name or depth >= (depths[name] or LONGEST_CHAIN) then
    return
  end
  local is_new = depths[name] == nil
  depths[name] = depth
  for _, source in ipairs(entity.world:find({ target = name })) do
    if is_counter(source) then
      add_counted(found, depths, source, depth + 1)
    elseif not is_touched(source) or source.is_door then
      add_openers(found, depths, source, depth + 1)
    elseif is_new then
      found[#found + 1] = source
    end
  end
end

---The leaves of a door count as one, which the first stands for.
---@param door carom.Entity
---@return carom.Entity
function gates.first_leaf(door)
  return door.leaves and door.leaves[1] or door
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
---@return carom.Openers
function gates.openers(door)
  local found, depths = { counters = {} }, {}
  for _, item in ipairs(door.needs and door.world:find({ kind = door.needs }) or {}) do
    found[#found + 1] = (item.is_item == true or carom.role_of(item) == "item") and item or nil
  end
  for _, leaf in ipairs(door.leaves or { door }) do
    add_openers(found, depths, leaf, 0)
  end
  return found
end

---Whether a gate has gone, or opened for good, since the graph was built.
---@param door carom.Entity
---@return boolean
function gates.stays_open(door)
  return not door.valid or door.phase == "away" and (door.wait or 0) < 0
end

---Whether standing on a button presses it. The top of one in a wall is seldom within reach.
---@param button carom.Entity
---@return boolean
function gates.is_trodden(button)
  return button.ends ~= nil and (button.ends[2] - button.ends[1]):dot(button.world.up_vector) < 0
end

return gates
