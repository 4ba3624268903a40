-- Making and removing entities, and putting them to sleep.
local activity = require("carom.entity.activity")
local attachments = require("carom.entity.attachments")
local backend = require("carom.backend")
local body = require("carom.entity.body")
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local fields = require("carom.entity.fields")
local names = require("carom.entity.names")
local placements = require("carom.entity.placements")
local registry = require("carom.entity.registry")
local timers = require("carom.entity.timers")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

---@class carom.Entity
local Entity = entity.methods

local lifecycle = {}

local function describe(self)
  return ("%s #%d"):format(self.classname or "entity", self.id)
end

local function refuse(self, name)
  check.fail("cannot set %s: the entity %s has been removed", check.describe(name), describe(self))
end

-- LuaJIT compiles code anew for each arrangement of a table's keys. A table that grows, or lacks room for a key that
-- comes and goes, is rearranged by what it holds at that moment, so a crowd would soon have dozens of arrangements.
-- A character therefore starts with room for this many of the script's fields. Projectiles and
-- sleepers have few fields and may be very many, so they start with none.
local ROOM = 16

---An entity that is not in its world yet. Set its known fields on the state, then call `lifecycle.enter`.
---@param world carom.World
---@param class carom.ClassRecord
---@param classname string?
---@return carom.EntityState
function lifecycle.prepare(world, class, classname)
  local self, unset = class.is_character and backend.new_table(0, ROOM) or {}, nil
  local state = {
    __newindex = fields.assign,
    __tostring = describe,
    _self = self,
    world = world,
    valid = true,
    position = vec3.zero,
    velocity = vec3.zero,
    -- These are set later. Naming them here sizes the table once, and gives each its place.
    id = 0,
    _slot = -1,
    __index = self,
    shape = unset,
    contents = unset,
    mask = unset,
    ground = unset,
    sleeping = unset,
    _saved_revision = unset,
  }
  state.__index = state
  setmetatable(self, setmetatable(state, class.lookup))
  if classname ~= state.classname then
    state.classname = classname
  end
  return state
end

local BODY_FIELDS = fields.with("needs_body")

-- Sends the fields that creating a body does not take.
local function link(state)
  local sleeping = state.sleeping
  for index = 1, #BODY_FIELDS do
    local field = BODY_FIELDS[index]
    local name = field.name
    local value = state[name]
    if value ~= field.default then
      state[name] = nil
      field.set(state, value, name)
    end
  end
  body.set_sleeping(state, sleeping)
  body.configure(state)
end

---Gives a prepared entity an id and a body. If that fails, the world is as it was.
---@param state carom.EntityState
---@return carom.Entity
function lifecycle.enter(state)
  local world, self = state.world, state._self
  local id, x, y, z = registry.last_id(world) + 1, state.position:unpack()
  local slot = core.body_create(world[1], id, body.flags(state), x, y, z, state.rotation:unpack())
  registry.add(state, id, slot)
  activity.enter(state)
  local linked, message = pcall(link, state)
  if not linked then
    Entity.remove(self)
    error(message, 0)
  end
  return self
end

---Makes an entity read-only. The script's fields move into the state, so that writing to them is caught too.
---@param state carom.EntityState
function lifecycle.freeze(state)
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
function lifecycle.thaw(state)
  for name, value in next, state._kept do
    state[name] = nil
    rawset(state._self, name, value)
  end
  state.valid, state.__newindex, state._kept, state._saved_revision = true, fields.assign, nil, nil
end

---Freezes an entity whose body has been removed in C, and frees its slot. The caller must still take it out of
---the registry's lists by id, or replace those whole as a restore does.
---@param state carom.EntityState
function lifecycle.retire(state)
  body.ride(state, nil)
  attachments.forget(state)
  timers.release(state)
  names.touch(state)
  lifecycle.freeze(state)
  registry.vacate(state)
end

---@return boolean announced False if memory ran out.
local function remove(state)
  local world = state.world
  activity.leave(state)
  body.wake_riders(state)
  body.detach(state)
  local announced = core.body_remove(world[1], state._slot)
  placements.release(state)
  lifecycle.retire(state)
  registry.remove(state)
  return announced
end

-- Children go before their parents.
local function remove_tree(state)
  local tree, announced = attachments.tree(state), true
  for index = #tree, 1, -1 do
    announced = remove(getmetatable(tree[index])) and announced
  end
  return announced
end

---Takes the entity out of its world, with all that is attached to it. It may be called from any callback, and twice.
---The entity stays readable.
function Entity:remove()
  local state = entity.own(self)
  if state.valid and not (state._joined and remove_tree or remove)(state) then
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

return lifecycle
