-- Running ticks. A tick has three phases: thinks and timers, updates, and contacts. In each, C hands out what is due
-- and a loop here calls the script. A whole loop runs under one protected call, which is cheaper than one for each
-- callback. After an error the loop is simply started again: C has already moved past the entity that failed.
--
-- A callback can also leave a tick for good, as by a yield that never returns. The next step then finishes that tick.
local call_stack = require("carom.world.call_stack")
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

-- The phases of a tick. ALONE is an entity's own step.
local NOT_BEGUN, THINKS, UPDATES, CONTACTS, ALONE = 0, 1, 2, 3, 4

---@class carom.Scheduler
---@field world carom.World
---@field link any The world, as the backend takes it.
---@field clock table Where the world reads its `tick` and `time`, which a script cannot assign.
---@field ticking boolean It stays set if a tick is left unfinished.
---@field tick? integer The latest that was begun.
---@field phase? integer How far that has come.
---@field threads { tick: thread|false|nil, spawn: thread|false|nil } Weak: where each was last called.
---@field replaced? true Once another table has taken this one's place.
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
    threads = setmetatable({}, { __mode = "v" }),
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
  while not own.replaced do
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
  while not own.replaced do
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
  local by_id = registry.by_id(world)
  while not own.replaced do
    local kind, first, second, detail = next_contact(link)
    if not kind then
      return
    end
    deliver(own, kind, by_id[first], by_id[second] or registry.departed(world, second), detail)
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

local function run_loop(own, loop)
  repeat
  until attempt(own, loop, own)
  if own.replaced then
    error("this tick was finished or undone while its callback was suspended", 0)
  end
end

local function run_phase(own, phase, begin, loop)
  own.phase = phase
  if attempt(own, begin, own.link) then
    run_loop(own, loop)
  end
end

local function raise_failure(own)
  local failure = own.failure
  if failure and not own.ticking then
    own.failure = nil
    error(failure, 0)
  end
end

local LOOPS = { run_thinks, run_updates, run_contacts, run_contacts }

-- Runs the phases after `own.phase`. Each step may be made twice, so a tick can be taken up wherever it was left.
local function run_phases(own)
  local world, phase = own.world, own.phase
  if phase == ALONE then
    return
  elseif phase < THINKS then
    own.clock.tick, own.clock.time = own.tick, own.tick / world.tick_rate
    backend.begin_tick(own.link, own.tick)
    own.phase = THINKS
    run_loop(own, run_thinks)
  end
  if phase < UPDATES then
    run_phase(own, UPDATES, backend.begin_updates, run_updates)
  end
  if phase < CONTACTS then
    run_phase(own, CONTACTS, backend.begin_contacts, run_contacts)
  end
  backend.end_tick(own.link)
  registry.end_tick(world)
end

-- The world is ticking for as long as this is on the stack.
local function while_ticking(own, action, argument)
  own.threads.tick = call_stack.thread()
  own.ticking = true
  action(own, argument)
  own.current, own.ticking = false, false
  raise_failure(own)
end

local function run_tick(own)
  own.tick, own.phase = own.clock.tick + 1, NOT_BEGUN
  while_ticking(own, run_phases)
end

local function run_rest(own)
  if own.phase ~= NOT_BEGUN then
    run_loop(own, LOOPS[own.phase])
  end
  run_phases(own)
end

---Raises if it is called from within a tick. A tick that was left unfinished passes.
---@param world carom.World
---@param what string The method that was called.
function scheduler.check_outside_ticks(world, what)
  local own = world._scheduler
  if own.ticking and call_stack.holds(own.threads.tick, while_ticking, own) then
    check.fail("%s cannot be called during a tick", what)
  elseif own.ticking then
    -- This raises if the world has been collected. In the rest of the tick, that error would come again for ever.
    core.waiting(world[1])
  end
end

---Raises during a tick, and after one that was left unfinished.
---@param world carom.World
---@param what string The method that was called.
function scheduler.check_between_ticks(world, what)
  if world._scheduler.ticking then
    scheduler.check_outside_ticks(world, what)
    check.fail("%s cannot be called during a tick: one was left unfinished, which world:step(0) ends", what)
  end
end

-- The coroutine that left a tick may yet be resumed. It keeps the former state, which tells it to stop.
local function take_over(world)
  local former, own = world._scheduler, {}
  for name, value in pairs(former) do
    own[name] = value
  end
  world._scheduler, former.replaced, former.struck = own, true, false
  return own
end

---For a restore: forgets a tick that was left unfinished.
---@param world carom.World
function scheduler.drop_tick(world)
  if world._scheduler.ticking then
    local own = take_over(world)
    backend.end_tick(own.link)
    own.current, own.struck, own.failure, own.ticking = false, false, nil, false
  end
end

-- Gives the scheduler's state, once any tick that was left unfinished has been run to its end.
local function between_ticks(world, what)
  if world._scheduler.ticking then
    scheduler.check_outside_ticks(world, what)
    while_ticking(take_over(world), run_rest)
  end
  return world._scheduler
end

---Runs whole ticks: thinks and timers, then updates, then contacts.
---@param count? integer 1 by default.
function World:step(count)
  World._check(self)
  count = count == nil and 1 or check.integer(count, "count", 0, check.LIMIT)
  local own = between_ticks(self, "step")
  for _ = 1, count do
    run_tick(own)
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
  local own = between_ticks(self, "update")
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
    run_tick(between_ticks(self, "update"))
  end
  return own.leftover
end

local function update_alone(self)
  if self.update and not self.sleeping then
    self:update(self.world.dt)
  end
end

local function step_alone(own, state)
  local handle = own.world[1]
  local waiting = core.waiting(handle)
  own.current = state._self
  attempt(own, update_alone, state._self)
  run_phase(own, ALONE, function()
    if not own.replaced then
      core.begin_own_contacts(handle, state.valid and state._slot or nil, waiting)
    end
  end, run_contacts)
end

---Runs this entity's update and delivers its contacts. The world's clock, and all else, stand still.
function Entity:step()
  local own = between_ticks(entity.living(self).world, "step")
  own.phase = ALONE
  while_ticking(own, step_alone, entity.living(self))
end

local function call_spawns(own, spawned)
  for _, self in ipairs(spawned) do
    if self.valid and self.spawn then
      own.current = self
      attempt(own, self.spawn, self)
    end
  end
end

---Whether a tick or a `spawn` is under way.
---@param world carom.World
---@return boolean
function scheduler.is_running(world)
  local own = world._scheduler
  return own.ticking or own.current ~= false and call_stack.holds(own.threads.spawn, call_spawns, own)
end

---Calls the `spawn` of each entity that is still there.
---@param world carom.World
---@param spawned carom.Entity[]
function scheduler.announce(world, spawned)
  local own = world._scheduler
  -- A `spawn` can spawn others. An error from further out is set aside, so that only new ones are raised here.
  local current, earlier, thread = own.current, own.failure, own.threads.spawn
  own.failure, own.threads.spawn = nil, not own.ticking and call_stack.thread()
  call_spawns(own, spawned)
  local failure = own.failure
  own.current, own.failure, own.threads.spawn = current, earlier or own.ticking and failure or nil, thread
  if failure and not own.ticking then
    error(failure, 0)
  end
end

return scheduler
