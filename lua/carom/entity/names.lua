-- An index of the entities by `classname` and by `targetname`, for ticks in which many are looked up.
--
-- A name is a plain field of an entity or of its `keys`, and Lua cannot see a write to a field that exists. So while
-- an entity is in the index it is watched: its `keys` and `targetname` are moved aside, and the first read or write
-- of either puts them back and has the entity indexed again before the next look-up.
--
-- The index lasts until the tick ends, or until `registry.list` hands out the entities with their fields in place.
local next = require("carom.traverse").next

---@class carom.Names
---@field lookups integer How many there have been since the index was last dropped.
---@field index? table<string, table<any, table<carom.Entity, true>>> By field and name: all that have had that name.
---@field changed? table<carom.Entity, true> Those to be indexed again.
---@field watched? carom.Entity[] All that have been indexed.

local names = {
  ---The fields that are indexed, the most telling first.
  FIELDS = { "targetname", "classname" },
  ---The fields of an entity whose change may change its names.
  WATCHED = { keys = true, targetname = true },
}

local WATCHED = names.WATCHED

-- Watching shows in `pairs`, so it is kept for bursts such as the spawning of a large map. An ordinary tick makes
-- fewer look-ups than this, and each is a pass over the entities.
local PASSES_BEFORE_INDEX = 64

---@param world carom.World
function names.init(world)
  world._names = { lookups = 0 }
end

local function unwatch(state)
  local aside = rawget(state, "_aside")
  if aside then
    for name in next, WATCHED do
      if rawget(state._self, name) == nil and aside[name] ~= nil then
        rawset(state._self, name, aside[name])
      end
    end
    state.__index, state._aside = state, false
  end
end

---Notes that an entity is new or about to go, or that its names may be about to change.
---@param state carom.EntityState
function names.touch(state)
  local changed = state.world._names.changed
  if changed then
    changed[state._self] = true
    unwatch(state)
  end
end

local function read_watched(self, name)
  local state = getmetatable(self)
  if WATCHED[name] then
    names.touch(state)
    return self[name]
  end
  return state[name]
end

---Reads a field of an entity, for carom's own use: it stays watched.
---@param self carom.Entity
---@param name any
---@return any
function names.peek(self, name)
  if WATCHED[name] and rawget(self, name) == nil then
    local state = getmetatable(self)
    local aside = rawget(state, "_aside")
    if aside and aside[name] ~= nil then
      return aside[name]
    end
    return state[name]
  end
  return self[name]
end

local function list(by_name, name, self)
  if type(name) == "string" then
    by_name[name] = by_name[name] or {}
    by_name[name][self] = true
  end
end

local function add(own, self)
  local state, keys = getmetatable(self), self.keys
  for _, field in ipairs(names.FIELDS) do
    list(own.index[field], self[field], self)
    list(own.index[field], type(keys) == "table" and keys[field], self)
  end
  if rawget(self, "keys") ~= nil or rawget(self, "targetname") ~= nil then
    if rawget(state, "_aside") == nil then
      own.watched[#own.watched + 1] = self
    end
    state._aside = { keys = rawget(self, "keys"), targetname = rawget(self, "targetname") }
    state.__index = read_watched
    rawset(self, "keys", nil)
    rawset(self, "targetname", nil)
  end
end

local function refresh(own)
  local changed = own.changed
  if next(changed) then
    own.changed = {}
    for self in next, changed do
      if self.valid then
        add(own, self)
      end
    end
  end
end

local function by_id(a, b)
  return a.id < b.id
end

---The living entities that may have a name, by id.
---@param world carom.World
---@param field string One of `names.FIELDS`.
---@param name string
---@param all carom.Entity[] The world's entities, among which may be removed ones.
---@return carom.Entity[]? # Nil if there is no index yet.
function names.candidates(world, field, name, all)
  local own = world._names
  own.lookups = own.lookups + 1
  if own.lookups <= PASSES_BEFORE_INDEX then
    return nil
  elseif not own.index then
    local changed = {}
    for index = 1, #all do
      changed[all[index]] = true
    end
    own.watched, own.changed, own.index = {}, changed, { targetname = {}, classname = {} }
  end
  refresh(own)
  local found, named = {}, own.index[field][name] or {}
  for self in next, named do
    if self.valid then
      found[#found + 1] = self
    else
      named[self] = nil
    end
  end
  table.sort(found, by_id)
  return found
end

---Drops the index, and puts every entity's fields back in place.
---@param world carom.World
function names.drop(world)
  local own = world._names
  if own.watched then
    for _, self in ipairs(own.watched) do
      unwatch(getmetatable(self))
      getmetatable(self)._aside = nil
    end
    own.index, own.changed, own.watched = nil, nil, nil
  end
  own.lookups = 0
end

return names
