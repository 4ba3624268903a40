-- Running ticks. A tick has three phases: thinks and timers, updates, and contacts. In each, C hands out what is due
-- and a loop here calls the script. A whole loop runs under one protected call, which is cheaper than one for each
-- callback. After an error the loop is simply started again: C has already moved past the entity that failed.
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local backend = require("carom.backend")
local registry = require("carom.entity.registry")
local timers = require("carom.entity.timers")

---@class carom.World
local World = require("carom.world.class")
---@class carom.Entity
local Entity = entity.methods

local next_call, next_think = backend.next_call, backend.next_think
local next_update, next_contact = backend.next_update, backend.next_contact

-- The kinds of contact in carom.h.
local IMPACT, ENTER, TOUCH = 1, 2, 3

---@class carom.Scheduler
---@field world carom.World
---@field link any The world, as the backend takes it.
---@field clock table Where the world reads its `tick` and `time`, which a script cannot assign.
---@field ticking boolean
---@field leftover number The part of a tick that `world:update` has not run.
---@field current carom.Entity|false The entity whose callback is running.
---@field struck carom.Entity|false The second party of the impact that is being delivered.
---@field striker? carom.Entity The first party.
---@field impact? carom.Trace
---@field failure? any The first error of this tick.

local scheduler = {}

---@param world carom.World
---@param clock table
function scheduler.init(world, clock)
  world._scheduler = {
    world = world,
    link = world._link,
    clock = clock,
    ticking = false,
    leftover = 0.0,
    current = false,
    struck = false,
  }
  scheduler.set_tick(world, 0)
end

---Sets the clock, between ticks.
---@param world carom.World
---@param tick integer
function scheduler.set_tick(world, tick)
  local clock = world._scheduler.clock
  clock.tick, clock.time = tick, tick / world.tick_rate
end

---Whether a tick or a `spawn` is under way.
---@param world carom.World
---@return boolean
function scheduler.is_running(world)
  local own = world._scheduler
  return own.ticking or own.current ~= false
end

local function run_timer(own, key)
  local self, timer = timers.take(own.world, key)
  if self and timer then
    own.current = self
    timers.call(self, timer)
  end
end

local function run_think(own, self)
  getmetatable(self).next_think = nil
  local think = self.think
  if think then
    own.current = self
    think(self)
  end
end

local function run_thinks(own)
  local link, slots = own.link, own.world._slots
  while true do
    local key = next_call(link)
    if key > 0 then
      run_timer(own, key)
    else
      local slot = next_think(link)
      if slot < 0 then
        return
      end
      run_think(own, slots[slot + 1])
    end
  end
end

-- One turn of this loop either fetches the next entity or updates it, never both. That is for LuaJIT: it cannot
-- start a compiled trace with an `update` that has a loop of its own, and after a few failures it would stop
-- compiling this loop for every entity. A turn that only fetches always compiles.
local function run_updates(own)
  local link, slots, dt, slot = own.link, own.world._slots, own.world.dt, -1
  while true do
    if slot >= 0 then
      local self = slots[slot + 1]
      slot, own.current = -1, self
      self:update(dt)
    else
      slot = next_update(link)
      if slot < 0 then
        return
      end
    end
  end
end

local function notify(own, self, callback, other, detail)
  if callback then
    own.current = self
    callback(self, other, detail)
  end
end

-- An impact calls `touch` on both parties. The second call is noted in the scheduler before the first is made, so
-- that an error in the first does not lose it.
local function finish_impact(own)
  local struck, striker = own.struck, own.striker
  own.struck = false
  if struck and struck.valid and striker.valid then
    notify(own, struck, struck.touch, striker, own.impact)
  end
end

local function deliver(own, kind, first, second, detail)
  if kind == IMPACT then
    own.struck, own.striker, own.impact = second, first, detail
    notify(own, first, first.touch, second, detail)
    finish_impact(own)
  elseif kind == TOUCH then
    notify(own, first, first.touch, second)
  elseif kind == ENTER then
    notify(own, first, first.enter, second, detail)
  else
    notify(own, first, first.leave, second, detail)
  end
end

local function run_contacts(own)
  local link, world = own.link, own.world
  if own.struck then
    finish_impact(own)
  end
  local kind, first, second, detail = next_contact(link)
  local by_id = kind and registry.by_id(world)
  while kind do
    deliver(own, kind, by_id[first], by_id[second] or registry.departed(world, second), detail)
    kind, first, second, detail = next_contact(link)
  end
end

local function with_traceback(failure)
  return debug.traceback(tostring(failure), 2)
end

-- Gives a callback's error to `on_error`. Without a handler, or if it fails too, the error is raised after the tick.
local function report(own, message)
  local world, culprit = own.world, own.current or nil
  message = culprit and ("%s: %s"):format(tostring(culprit), message) or message
  local handled, failure = false, message
  if world.on_error then
    handled, failure = xpcall(world.on_error, with_traceback, message, culprit)
  end
  if not handled then
    own.failure = own.failure or failure
  end
end

local function attempt(own, action, argument)
  local done, message = xpcall(action, with_traceback, argument)
  if not done then
    report(own, message)
  end
  return done
end

local function run_phase(own, begin, loop)
  if attempt(own, begin, own.link) then
    repeat
    until attempt(own, loop, own)
  end
end

local function raise_failure(own)
  local failure = own.failure
  if failure and not own.ticking then
    own.failure = nil
    error(failure, 0)
  end
end

---Raises if a tick is under way.
---@param world carom.World
---@param what string The method that was called.
local function check_between_ticks(world, what)
  if world._scheduler.ticking then
    check.fail("%s cannot be called during a tick", what)
  end
end

scheduler.check_between_ticks = check_between_ticks

local function run_tick(own)
  local world = own.world
  local tick = world.tick + 1
  own.clock.tick, own.clock.time, own.ticking = tick, tick / world.tick_rate, true
  run_phase(own, backend.begin_tick, run_thinks)
  run_phase(own, backend.begin_updates, run_updates)
  run_phase(own, backend.begin_contacts, run_contacts)
  own.ticking, own.current = false, false
  backend.end_tick(own.link)
  registry.end_tick(world)
  raise_failure(own)
end

---Runs whole ticks: thinks, then updates, then contacts.
---@param count? integer 1 by default.
function World:step(count)
  World._check(self)
  check_between_ticks(self, "step")
  for _ = 1, count == nil and 1 or check.integer(count, "count", 0, check.LIMIT) do
    run_tick(self._scheduler)
  end
end

-- In ticks. Frames whose times add up to a whole tick, but for rounding errors, still run that tick.
local FRAME_SLACK = 1e-9

---Runs as many ticks as fit in the time that has passed. Time beyond `max_ticks` is dropped.
---@param dt number Seconds.
---@param before_tick? fun(world: carom.World) The place to read input.
---@return number alpha The fraction of a tick that is left over, for `entity:interpolated`.
function World:update(dt, before_tick)
  World._check(self)
  check_between_ticks(self, "update")
  local own = self._scheduler
  local due = own.leftover + check.between(dt, "dt", 0, 1e9) * self.tick_rate
  if before_tick ~= nil then
    check.callable(before_tick, "before_tick")
  end
  local whole = math.floor(due + FRAME_SLACK)
  own.leftover = math.max(due - whole, 0)
  for _ = 1, math.min(whole, self.max_ticks) do
    if before_tick then
      before_tick(self)
    end
    run_tick(own)
  end
  return own.leftover
end

local function update_alone(self)
  if self.update and not self.sleeping then
    self:update(self.world.dt)
  end
end

---Runs this entity's update and delivers its contacts. The world's clock, and all else, stand still.
function Entity:step()
  local state = entity.living(self)
  local world = state.world
  check_between_ticks(world, "step")
  local own, waiting = world._scheduler, core.waiting(world[1])
  own.ticking, own.current = true, self
  attempt(own, update_alone, self)
  run_phase(own, function()
    core.begin_own_contacts(world[1], state.valid and state._slot or nil, waiting)
  end, run_contacts)
  own.ticking, own.current = false, false
  raise_failure(own)
end

---Calls the `spawn` of each entity that is still there.
---@param world carom.World
---@param spawned carom.Entity[]
function scheduler.announce(world, spawned)
  local own = world._scheduler
  -- A `spawn` can spawn others. An error from further out is set aside, so that only new ones are raised here.
  local current, earlier = own.current, own.failure
  own.failure = nil
  for _, self in ipairs(spawned) do
    if self.valid and self.spawn then
      own.current = self
      attempt(own, self.spawn, self)
    end
  end
  local failure = own.failure
  own.current, own.failure = current, earlier or own.ticking and failure or nil
  if failure and not own.ticking then
    error(failure, 0)
  end
end

return scheduler
