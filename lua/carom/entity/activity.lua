-- Which entities a checkpoint has to look at. Placed geometry seldom changes, so a checkpoint saves it once and lets
-- it rest (checkpoint/pages.lua). Assigning to a piece, or calling a method that can change it, makes it active again.
-- Until a world's first checkpoint, none of this is tracked.
local fields = require("carom.entity.fields")

---@class carom.Activity
---@field active carom.EntityState[] All that do not rest, and perhaps some that have been removed.
---@field limit integer The length at which those are dropped.
---@field roster integer|false Names the set of living entities and the set that rests. False once either has changed.
---@field disturbed integer[] The slots of those that have stopped resting, since the last checkpoint or rewind.

local activity = {}

local SLACK = 64

---Takes the removed entities out of the list, and those that rest.
---@param own carom.Activity
function activity.compact(own)
  local active, count = own.active, 0
  for index = 1, #active do
    local state = active[index]
    active[index] = nil
    if state.valid and not state._on_disturb then
      count = count + 1
      active[count] = state
    end
  end
  own.limit = 2 * count + SLACK
end

---Call it for a new entity.
---@param state carom.EntityState
function activity.enter(state)
  local own = state.world._activity
  if own then
    if #own.active >= own.limit then
      activity.compact(own)
    end
    own.active[#own.active + 1], own.roster = state, false
  end
end

---@param state carom.EntityState
function activity.stop_resting(state)
  state._on_disturb, state.__newindex = nil, fields.assign
end

---Call it before a living entity is changed other than by assignment.
---@param state carom.EntityState
function activity.disturb(state)
  if state._on_disturb then
    local disturbed = state.world._activity.disturbed
    disturbed[#disturbed + 1], state._was_disturbed = state._slot, true
    activity.stop_resting(state)
    activity.enter(state)
  end
end

---Call it before an entity is removed.
---@param state carom.EntityState
function activity.leave(state)
  local own = state.world._activity
  if own then
    activity.disturb(state)
    own.roster = false
  end
end

local function assign_to_resting(self, name, value)
  activity.disturb(getmetatable(self))
  fields.assign(self, name, value)
end

---@param state carom.EntityState
function activity.rest(state)
  state._on_disturb, state.__newindex = activity.disturb, assign_to_resting
end

---Stops tracking, before a restore changes any entity that it likes.
---@param world carom.World
---@param living carom.Entity[]
function activity.forget(world, living)
  if world._activity then
    for index = 1, #living do
      local state = getmetatable(living[index])
      state._saved_revision = nil
      if state._on_disturb then
        activity.stop_resting(state)
      end
    end
    world._activity = nil
  end
end

return activity
