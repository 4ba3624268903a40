-- Running ticks. C says what is due; these loops call the script. Each loop runs under one protected call,
-- and after an error is simply started again, since C has already moved on.
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local next = require("carom.traverse").next
local backend = require("carom.backend")

---@class carom.World
local World = require("carom.world.class")
---@class carom.Entity
local Entity = entity.methods

local next_think, next_update, next_contact = backend.next_think, backend.next_update, backend.next_contact

-- The kinds of contact in carom.h.
local IMPACT, ENTER, TOUCH = 1, 2, 3

local function run_thinks(world)
  local link = world._link
  local slot = next_think(link)
  while slot >= 0 do
    local self = world._slots[slot + 1]
    getmetatable(self).next_think = nil
    local think = self.think
    if think then
      world._current = self
      think(self)
    end
    slot = next_think(link)
  end
end

-- Fetching and updating take a turn of the loop each. LuaJIT cannot begin a loop's code with an update that has
-- a loop of its own, and after a few tries would give this one up for all entities. It can begin with a fetch.
local function run_updates(world)
  local link, slots, dt, slot = world._link, world._slots, world.dt, -1
  while true do
    if slot >= 0 then
      local self = slots[slot + 1]
      slot, world._current = -1, self
      self:update(dt)
    else
      slot = next_update(link)
      if slot < 0 then
        return
      end
    end
  end
end

local function notify(world, self, callback, other, detail)
  if callback then
    world._current = self
    callback(self, other, detail)
  end
end

-- The second half of an impact waits in the world, so that an error in the first does not lose it.
local function finish_impact(world)
  local struck, striker = world._struck, world._striker
  world._struck = false
  if struck and struck.valid and striker.valid then
    notify(world, struck, struck.touch, striker, world._impact)
  end
end

local function deliver(world, kind, first, second, detail)
  if kind == IMPACT then
    world._struck, world._striker, world._impact = second, first, detail
    notify(world, first, first.touch, second, detail)
    finish_impact(world)
  elseif kind == TOUCH then
    notify(world, first, first.touch, second)
  elseif kind == ENTER then
    notify(world, first, first.enter, second, detail)
  else
    notify(world, first, first.leave, second, detail)
  end
end

local function run_contacts(world)
  local link, by_id = world._link, world._by_id
  finish_impact(world)
  local kind, first, second, detail = next_contact(link)
  while kind do
    deliver(
      world,
      kind,
      by_id[first],
      by_id[second] or world._departed[second] or world._departed_before[second],
      detail
    )
    kind, first, second, detail = next_contact(link)
  end
end

local function with_traceback(failure)
  return debug.traceback(tostring(failure), 2)
end

local function report(world, message)
  local culprit = world._current
  message = culprit and ("%s: %s"):format(tostring(culprit), message) or message
  local handled, failure = false, message
  if world.on_error then
    handled, failure = xpcall(world.on_error, with_traceback, message, culprit)
  end
  if not handled then
    world._failure = world._failure or failure
  end
end

local function attempt(world, action, argument)
  local done, message = xpcall(action, with_traceback, argument)
  if not done then
    report(world, message)
  end
  return done
end

local function run_phase(world, begin, loop)
  if attempt(world, begin, world._link) then
    repeat
    until attempt(world, loop, world)
  end
end

local function raise_failure(world)
  local failure = world._failure
  if failure and not world._ticking then
    world._failure = nil
    error(failure, 0)
  end
end

local function check_between_ticks(world, what)
  if world._ticking then
    check.fail("%s cannot be called during a tick", what)
  end
end

local function run_tick(world)
  local tick = world.tick + 1
  world.tick, world.time, world._ticking = tick, tick / world.tick_rate, true
  run_phase(world, backend.begin_tick, run_thinks)
  run_phase(world, backend.begin_updates, run_updates)
  run_phase(world, backend.begin_contacts, run_contacts)
  world._ticking, world._open_tick, world._current = false, tick + 1, nil
  backend.end_tick(world._link)
  if next(world._departed) or next(world._departed_before) then
    world._departed, world._departed_before = {}, world._departed
  end
  raise_failure(world)
end

---Runs whole ticks: thinks, then updates, then contacts.
---@param count? integer 1 by default.
function World:step(count)
  World._check(self)
  check_between_ticks(self, "step")
  for _ = 1, count == nil and 1 or check.integer(count, "count", 0, check.LIMIT) do
    run_tick(self)
  end
end

-- In ticks: frames that add up to a whole tick but for rounding do run it.
local FRAME_SLACK = 1e-9

---Runs as many ticks as fit in the time that has passed. Time beyond `max_ticks` is dropped.
---@param dt number Seconds.
---@param before_tick? fun(world: carom.World) The place to read input.
---@return number alpha The fraction of a tick that is left over, for `entity:interpolated`.
function World:update(dt, before_tick)
  World._check(self)
  check_between_ticks(self, "update")
  local due = self._leftover + check.between(dt, "dt", 0, 1e9) * self.tick_rate
  if before_tick ~= nil then
    check.callable(before_tick, "before_tick")
  end
  local whole = math.floor(due + FRAME_SLACK)
  self._leftover = math.max(due - whole, 0)
  for _ = 1, math.min(whole, self.max_ticks) do
    if before_tick then
      before_tick(self)
    end
    run_tick(self)
  end
  return self._leftover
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
  local waiting = core.waiting(world[1])
  world._ticking, world._current = true, self
  attempt(world, update_alone, self)
  run_phase(world, function()
    core.begin_own_contacts(world[1], state.valid and state._slot or nil, waiting)
  end, run_contacts)
  world._ticking, world._current = false, nil
  raise_failure(world)
end

local scheduler = { check_between_ticks = check_between_ticks }

---Calls the `spawn` of each entity that is still there.
---@param world carom.World
---@param spawned carom.Entity[]
function scheduler.announce(world, spawned)
  -- An error of an outer `spawn` is not this caller's to hear.
  local current, earlier = world._current, world._failure
  world._failure = nil
  for _, self in ipairs(spawned) do
    if self.valid and self.spawn then
      world._current = self
      attempt(world, self.spawn, self)
    end
  end
  local failure = world._failure
  world._current, world._failure = current, earlier or world._ticking and failure or nil
  if failure and not world._ticking then
    error(failure, 0)
  end
end

return scheduler
