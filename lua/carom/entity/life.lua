-- The beginning and end of an entity, and its sleep.
local baselines = require("carom.snapshot.baselines")
local body = require("carom.entity.body")
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local fields = require("carom.entity.fields")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

---@class carom.Entity
local Entity = entity.methods

local life = {}

local function describe(self)
  return ("%s #%d"):format(self.classname or "entity", self.id)
end

local function refuse(self, name)
  check.fail("cannot set %s: the entity %s has been removed", check.describe(name), describe(self))
end

---An entity that is not in its world yet. Set its known fields on the state, then call `life.enter`.
---@param world carom.World
---@param class carom.ClassRecord
---@param classname string?
---@return carom.EntityState
function life.prepare(world, class, classname)
  local self = {}
  local state = {
    __newindex = fields.assign,
    __tostring = describe,
    _self = self,
    world = world,
    valid = true,
    position = vec3.zero,
    -- These are set later. Naming them here sizes the table once.
    id = 0,
    _slot = -1,
    __index = self,
  }
  state.__index = state
  setmetatable(self, setmetatable(state, class.lookup))
  if classname ~= state.classname then
    state.classname = classname
  end
  return state
end

-- These refer to the body, so they are set once there is one.
local LATER_FIELDS = { "owner", "ground", "next_think" }

local function link(state)
  for _, name in ipairs(LATER_FIELDS) do
    local value = state[name]
    if value then
      state[name] = nil
      fields.setters[name](state, value, name)
    end
  end
  body.configure(state)
end

---Gives a prepared entity an id and a body. If that fails, the world is as it was.
---@param state carom.EntityState
---@return carom.Entity
function life.enter(state)
  local world, self = state.world, state._self
  local id, x, y, z = world._last_id + 1, state.position:unpack()
  local slot = core.body_create(world[1], id, body.flags(state), x, y, z, state.rotation:unpack())
  state.id, state._slot, world._last_id = id, slot, id
  world._slots[slot + 1], world._tags[slot + 1], world._by_id[id] = self, false, self
  world._order[#world._order + 1] = self
  local linked, message = pcall(link, state)
  if not linked then
    Entity.remove(self)
    error(message, 0)
  end
  if rawget(state, "scale") then
    state._placed = true
    baselines.note(state)
  end
  return self
end

---Drops removed entities from the list in id order, and gives that list.
---@param world carom.World
---@return carom.Entity[]
function life.tidy(world)
  if world._lingering > 0 then
    local kept = {}
    for _, each in ipairs(world._order) do
      kept[#kept + 1] = each.valid and each or nil
    end
    world._order, world._lingering = kept, 0
  end
  return world._order
end

---Makes an entity read-only. The script's fields move into the state, so that writing to them is caught too.
---@param state carom.EntityState
function life.freeze(state)
  local self, kept = state._self, {}
  state.valid, state.__newindex = false, refuse
  for name, value in next, self do
    if rawget(state, name) == nil then
      state[name], kept[name] = value, value
    end
    rawset(self, name, nil)
  end
  state._kept = kept
end

---Undoes `freeze`.
---@param state carom.EntityState
function life.thaw(state)
  for name, value in next, state._kept do
    state[name] = nil
    rawset(state._self, name, value)
  end
  state.valid, state.__newindex, state._kept = true, fields.assign, nil
end

local WEAK_VALUES = { __mode = "v" }

---Freezes an entity, and lets a restore find its object for as long as the script holds it.
---@param state carom.EntityState
function life.bury(state)
  local world = state.world
  life.freeze(state)
  world._removed = world._removed or setmetatable({}, WEAK_VALUES)
  world._removed[state.id] = state._self
end

---Lua's share of a removal, but for the world's lists by id.
---@param state carom.EntityState
function life.retire(state)
  local world, slot = state.world, state._slot
  body.ride(state, nil)
  world._slots[slot + 1], world._tags[slot + 1] = false, false
  life.bury(state)
end

---Takes the entity out of its world. Safe anywhere, and twice. It stays readable.
function Entity:remove()
  local state = entity.own(self)
  if not state.valid then
    return
  end
  local world = state.world
  body.wake_riders(state)
  local announced = core.body_remove(world[1], state._slot)
  baselines.release(state)
  life.retire(state)
  world._by_id[state.id], world._departed[state.id] = nil, self
  world._lingering = world._lingering + 1
  if world._lingering > #world._order / 2 then
    life.tidy(world)
  end
  if not announced then
    check.fail("out of memory")
  end
end

---A sleeper gets no `update`. It wakes when its velocity is set, or its ground moves or goes.
function Entity:sleep()
  body.set_sleeping(entity.living(self), true)
end

function Entity:wake()
  body.set_sleeping(entity.living(self), false)
end

return life
