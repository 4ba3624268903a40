-- The timers of `entity:after`. C orders them by a key, and this part knows what each key calls.
--
-- A timer never changes. What tells it from others is its entity's id, its number, its time and its method, so a
-- copy from a snapshot cancels just as the first object does.
local backend = require("carom.backend")
local check = require("carom.check")
local entity = require("carom.entity.class")
local registry = require("carom.entity.registry")
local next = require("carom.traverse").next

---@class carom.Entity
local Entity = entity.methods

---@class carom.Timer
---@field _world carom.World
---@field _id integer Its entity's.
---@field _number integer Grows with each timer of the world.
---@field _time number The `world.time` at which it is due.
---@field _method string
---@field _arguments? table With their count in `n`. A copy that a field holds has none.
---@field _spent? true On a copy of one that had been called or cancelled.
local Timer = { __name = "carom.timer", __newindex = check.read_only("timer", "cancel it, and set another") }
Timer.__index = Timer

---@class carom.Timers
---@field waiting table<integer, carom.Timer> By key. Keys grow with each timer, and are in no snapshot.
---@field earliest table<integer, integer> By key: the tick after the one that set it.
---@field keys table<integer, table<integer, integer>> By an entity's id, then by a timer's number.
---@field count integer How many wait.
---@field cancelled integer How many that no longer wait are still in C's heap.
---@field last_key integer
---@field last_number integer

---Waiting timers in the order in which they were set. It may be restored any number of times. The tables among
---their `_arguments` are the script's own, not copies.
---@class carom.SavedTimers: carom.Timer[]
---@field last_number? integer

local unpack = table.unpack or unpack

local timers = { methods = Timer }

-- The heap is filled again once the cancelled timers in it outnumber the waiting ones by this many.
local SLACK = 64

---@param world carom.World
function timers.init(world)
  world._timers =
    { waiting = {}, earliest = {}, keys = {}, count = 0, cancelled = 0, last_key = 0, last_number = 0 }
end

---@param value any
---@return boolean
function timers.is(value)
  return getmetatable(value) == Timer
end

---Makes a timer of its fields. It does not wait yet.
---@param fields table
---@return carom.Timer
function timers.wrap(fields)
  return (setmetatable(fields, Timer))
end

local function send(world, timer, earliest, key)
  local slot = getmetatable(registry.by_id(world)[timer._id])._slot
  backend.add_call(world._link, slot, timer._time, earliest, key)
end

local function start(world, timer)
  local own = world._timers
  local key, earliest, keys = own.last_key + 1, world.tick + 1, own.keys[timer._id] or {}
  own.last_key = key
  send(world, timer, earliest, key)
  own.waiting[key], own.earliest[key], own.count = timer, earliest, own.count + 1
  own.keys[timer._id], keys[timer._number] = keys, key
  own.last_number = math.max(own.last_number, timer._number)
end

local function forget(own, key)
  local timer = own.waiting[key]
  own.waiting[key], own.earliest[key], own.count = nil, nil, own.count - 1
  own.keys[timer._id][timer._number] = nil
end

-- The tables are made anew too, since a walk through one costs as much as it has ever held.
local function drop_cancelled(world, own)
  if own.cancelled > own.count + SLACK then
    local waiting, earliest = {}, {}
    backend.clear_calls(world._link)
    for key, timer in next, own.waiting do
      waiting[key], earliest[key] = timer, own.earliest[key]
      send(world, timer, earliest[key], key)
    end
    own.waiting, own.earliest, own.cancelled = waiting, earliest, 0
  end
end

---@param timer carom.Timer
---@return integer? # Nil unless it waits.
function timers.key_of(timer)
  local own = timer._world._timers
  local keys = not timer._spent and own.keys[timer._id]
  local key = keys and keys[timer._number]
  local found = key and own.waiting[key]
  return found and found._time == timer._time and found._method == timer._method and key or nil
end

---Calls one of the entity's methods later, with these arguments.
---@param seconds number
---@param method_name string
---@param ... any Values that a snapshot can hold.
---@return carom.Timer
function Entity:after(seconds, method_name, ...)
  local state = entity.living(self)
  local world = state.world
  local time = world.time + check.between(seconds, "seconds", 0, check.LIMIT)
  if self[check.string(method_name, "method_name")] == nil then
    check.fail("method_name is %s, but %s has no such method", check.describe(method_name), tostring(self))
  end
  check.callable(self[method_name], "the field that method_name names")
  local timer = timers.wrap({
    _world = world,
    _id = state.id,
    _number = world._timers.last_number + 1,
    _time = time,
    _method = method_name,
    _arguments = { n = select("#", ...), ... },
  })
  drop_cancelled(world, world._timers)
  start(world, timer)
  return timer
end

---Keeps the call from being made.
---@return boolean cancelled False if it has been made or cancelled already, or its entity has been removed.
function Timer:cancel()
  check.self(self, Timer, "timer")
  local own, key = self._world._timers, timers.key_of(self)
  if key then
    forget(own, key)
    own.cancelled = own.cancelled + 1
  end
  return key ~= nil
end

---Cancels all the timers of an entity.
---@param state carom.EntityState
function timers.release(state)
  local own = state.world._timers
  if own.keys[state.id] then
    for _, key in next, own.keys[state.id] do
      forget(own, key)
      own.cancelled = own.cancelled + 1
    end
    own.keys[state.id] = nil
  end
end

---Ends the wait of the timer whose key C has handed out.
---@param world carom.World
---@param key integer
---@return carom.Entity? # Nil if it was cancelled.
---@return carom.Timer?
function timers.take(world, key)
  local own = world._timers
  local timer = own.waiting[key]
  if not timer then
    own.cancelled = own.cancelled - 1
    return nil
  end
  forget(own, key)
  return registry.by_id(world)[timer._id], timer
end

---@param self carom.Entity
---@param timer carom.Timer
function timers.call(self, timer)
  local method, arguments = self[timer._method], timer._arguments --[[@as table]]
  if not method then
    error(("a timer is due, but its method %s has gone"):format(check.describe(timer._method)), 0)
  end
  method(self, unpack(arguments, 1, arguments.n))
end

---The timers that wait, between ticks.
---@param world carom.World
---@param id? integer Only those of this entity.
---@param into? table A former result, to refill.
---@return carom.SavedTimers
function timers.save(world, id, into)
  local own, saved = world._timers, into or {}
  for index = #saved, 1, -1 do
    saved[index] = nil
  end
  if id then
    for _, key in next, own.keys[id] or {} do
      saved[#saved + 1] = key
    end
  else
    for key in next, own.waiting do
      saved[#saved + 1] = key
    end
  end
  table.sort(saved)
  for index = 1, #saved do
    saved[index] = own.waiting[saved[index]]
  end
  saved.last_number = saved[1] and own.last_number
  return saved
end

---Replaces all the world's timers, once its entities and its clock have been restored. It cannot run out of memory
---in C if `core.reserve_calls` has made room.
---@param world carom.World
---@param saved carom.SavedTimers
function timers.restore(world, saved)
  local last_number = saved.last_number or world._timers.last_number
  timers.init(world)
  world._timers.last_number = last_number
  backend.clear_calls(world._link)
  for index = 1, #saved do
    start(world, saved[index])
  end
end

---The same for the timers of one entity.
---@param state carom.EntityState
---@param saved carom.SavedTimers
function timers.restore_entity(state, saved)
  timers.release(state)
  drop_cancelled(state.world, state.world._timers)
  for index = 1, #saved do
    start(state.world, saved[index])
  end
end

return timers
