-- The entity table of a world. It gives out ids, and finds an entity by its id or by the slot of its body in C.
-- It also remembers removed entities for as long as a `leave` callback or a restore may need them.
local names = require("carom.entity.names")
local next = require("carom.traverse").next

---@class carom.Registry
---@field tags table For each slot, plus 1: `{ entity, surface names }`, from which a trace names what it hit.
---@field by_id table<integer, carom.Entity> The living entities.
---@field order carom.Entity[] Sorted by id. Removed entities stay in it until `registry.living` drops them.
---@field stale integer How many in `order` have been removed.
---@field last_id integer
---@field departed table<integer, carom.Entity> Those removed since the last tick ended, by id.
---@field departed_before table<integer, carom.Entity> The same for the tick before.
---@field removed? table<integer, carom.Entity> Weak, by id: the removed ones that the script still holds.

local registry = {}

local WEAK_VALUES = { __mode = "v" }

---@param world carom.World
---@return table tags For the backend, which reads them when a trace hits a body.
function registry.init(world)
  names.init(world)
  world._slots = {}
  world._registry =
    { tags = {}, by_id = {}, order = {}, stale = 0, last_id = 0, departed = {}, departed_before = {} }
  return world._registry.tags
end

---@param world carom.World
---@return integer
function registry.last_id(world)
  return world._registry.last_id
end

---The living entities by id. Only read the table, and ask for it again after a restore.
---@param world carom.World
---@return table<integer, carom.Entity>
function registry.by_id(world)
  return world._registry.by_id
end

---The living entities, sorted by id. Only read the list, and read their fields only by name: see `registry.list`.
---@param world carom.World
---@return carom.Entity[]
function registry.living(world)
  local own = world._registry
  if own.stale > 0 then
    local kept = {}
    for _, each in ipairs(own.order) do
      kept[#kept + 1] = each.valid and each or nil
    end
    own.order, own.stale = kept, 0
  end
  return own.order
end

---The same, with all their fields in place for `next` and `rawget`: the index of names moves some aside.
---@param world carom.World
---@return carom.Entity[]
function registry.list(world)
  names.drop(world)
  return registry.living(world)
end

---The living entities that may have a name, by id; nil where a pass over all of them is cheaper.
---@param world carom.World
---@param field string One of `names.FIELDS`.
---@param name string
---@return carom.Entity[]?
function registry.named(world, field, name)
  return names.candidates(world, field, name, world._registry.order)
end

---Lists a new entity, whose id is above all others.
---@param state carom.EntityState
---@param id integer
---@param slot integer
function registry.add(state, id, slot)
  local world, self = state.world, state._self
  local own = world._registry
  state.id, state._slot, own.last_id = id, slot, id
  world._slots[slot + 1], own.tags[slot + 1], own.by_id[id] = self, false, self
  own.order[#own.order + 1] = self
  names.touch(state)
end

---Gives a slot to an entity that a restore brings back.
---@param state carom.EntityState
---@param slot integer
function registry.occupy(state, slot)
  local world = state.world
  state._slot, world._slots[slot + 1], world._registry.tags[slot + 1] = slot, state._self, false
end

---Lets a restore find the object of a removed entity, for as long as the script holds it.
---@param state carom.EntityState
function registry.note_removed(state)
  local own = state.world._registry
  own.removed = own.removed or setmetatable({}, WEAK_VALUES)
  own.removed[state.id] = state._self
end

---@param world carom.World
---@param id integer
---@return carom.Entity? # The object that was last removed with this id. It may have come back since.
function registry.removed(world, id)
  local removed = world._registry.removed
  return removed and removed[id]
end

---The removed entities that something still holds, by id. Only read the table.
---@param world carom.World
---@return table<integer, carom.Entity>
function registry.all_removed(world)
  return world._registry.removed or {}
end

---Frees the slot of an entity whose body has gone.
---@param state carom.EntityState
function registry.vacate(state)
  local world, slot = state.world, state._slot
  world._slots[slot + 1], world._registry.tags[slot + 1] = false, false
  registry.note_removed(state)
end

---Takes a removed entity out of the lists by id.
---@param state carom.EntityState
function registry.remove(state)
  local own = state.world._registry
  own.by_id[state.id], own.departed[state.id], own.stale = nil, state._self, own.stale + 1
  if own.stale > #own.order / 2 then
    registry.living(state.world)
  end
end

---Keeps a removed entity at hand until the end of the next tick, since a `leave` that waits names it.
---@param state carom.EntityState
function registry.note_departed(state)
  state.world._registry.departed[state.id] = state._self
end

---@param world carom.World
---@param id integer
---@return carom.Entity? # An entity that was removed in this tick or the one before.
function registry.departed(world, id)
  local own = world._registry
  return own.departed[id] or own.departed_before[id]
end

---Lets go of the entities that were removed before this tick.
---@param world carom.World
function registry.end_tick(world)
  names.drop(world)
  local own = world._registry
  if next(own.departed) or next(own.departed_before) then
    own.departed, own.departed_before = {}, own.departed
  end
end

---Takes over the lists that a restore has built.
---@param world carom.World
---@param by_id table<integer, carom.Entity>
---@param order carom.Entity[]
---@param last_id integer
function registry.replace(world, by_id, order, last_id)
  local own = world._registry
  own.by_id, own.order, own.stale, own.last_id = by_id, order, 0, last_id
  own.departed, own.departed_before = {}, {}
end

---@param world carom.World
function registry.forget_departed(world)
  local own = world._registry
  if next(own.departed) or next(own.departed_before) then
    own.departed, own.departed_before = {}, {}
  end
end

local function place_in(order, id)
  local low, high = 1, #order + 1
  while low < high do
    local middle = math.floor((low + high) / 2)
    if order[middle].id < id then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

---Has an entity made with an id that no living one has, in place of the next.
---@param state carom.EntityState
---@param id integer
---@param enter fun(state: carom.EntityState): carom.Entity
---@return carom.Entity
function registry.add_as(state, id, enter)
  local own = state.world._registry
  local last_id = own.last_id
  own.last_id = id - 1
  local self = enter(state)
  local order = own.order
  order[#order], own.last_id = nil, math.max(last_id, id)
  local place = place_in(order, id)
  if order[place] and order[place].id == id then
    order[place], own.stale = self, own.stale - 1
  else
    table.insert(order, place, self)
  end
  return self
end

local function id_before(a, b)
  return a.id < b.id
end

-- Merges from the end, so that the entities before the first new one are not touched.
local function merge(order, fresh)
  table.sort(fresh, id_before)
  local old, left = #order, #fresh
  for index = 1, left do
    order[old + index] = fresh[index]
  end
  while left > 0 do
    if old > 0 and order[old].id > fresh[left].id then
      order[old + left], old = order[old], old - 1
    else
      order[old + left], left = fresh[left], left - 1
    end
  end
end

---Mends the lists by id after a rewind, with work in proportion to the change.
---@param world carom.World
---@param left carom.EntityState[] Those that it removed. Some may have arrived again.
---@param arrivals carom.EntityState[]
---@param last_id integer
function registry.amend(world, left, arrivals, last_id)
  local own = world._registry
  local order, fresh = own.order, {}
  for _, state in ipairs(left) do
    own.by_id[state.id] = nil
  end
  own.stale, own.last_id = own.stale + #left, last_id
  while order[1] and order[#order].id > last_id do
    order[#order], own.stale = nil, own.stale - 1
  end
  for _, state in ipairs(arrivals) do
    local place = place_in(order, state.id)
    own.by_id[state.id] = state._self
    if order[place] and order[place].id == state.id then
      order[place], own.stale = state._self, own.stale - 1
    else
      fresh[#fresh + 1] = state._self
    end
  end
  merge(order, fresh)
end

---Lets a trace that hits an entity's body name the entity and its surfaces.
---@param state carom.EntityState
function registry.tag(state)
  local tags, shape = state.world._registry.tags, state.shape
  local tag, surfaces = tags[state._slot + 1], shape and shape._surfaces
  if not (tag and tag[2] == surfaces) then
    tags[state._slot + 1] = { state._self, surfaces }
  end
end

---@param state carom.EntityState
---@return string[]? # The surface names that the entity was last tagged with.
function registry.surfaces(state)
  local tag = state.world._registry.tags[state._slot + 1]
  return tag and tag[2] or nil
end

---@param world carom.World
---@param slot integer A body's, or -1.
---@param surface integer
---@return string?
function registry.surface_name(world, slot, surface)
  local tag = world._registry.tags[slot + 1]
  local surfaces = tag and tag[2]
  return surfaces and surfaces[surface] or nil
end

return registry
