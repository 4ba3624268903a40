-- An entity's body is its twin in C, which queries and the scheduler see. This keeps the body in step with the
-- entity's state, and wakes the entity's riders (the sleepers that stand on it) when it moves or changes.
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local backend = require("carom.backend")
local registry = require("carom.entity.registry")
local pairs = require("carom.traverse").pairs

local body = {}

---@param state carom.EntityState
---@return integer
function body.flags(state)
  return state._role
    + (state.sleeping and entity.ASLEEP or 0)
    + (state.update and entity.UPDATES or 0)
    + (state.touch and entity.TOUCHES or 0)
end

local set_flags = backend.set_flags

---@param state carom.EntityState
function body.send_flags(state)
  set_flags(state.world._link, state._slot, body.flags(state))
end

---Adds a sleeper to the riders of its ground, or with nil takes it out.
---@param state carom.EntityState
---@param riding true?
function body.ride(state, riding)
  local ground = state.ground and getmetatable(state.ground)
  if ground and (riding or ground._riders) then
    ground._riders = ground._riders or {}
    ground._riders[state._self] = riding
  end
end

---@param state carom.EntityState
---@param sleeping boolean
function body.set_sleeping(state, sleeping)
  if state.sleeping ~= sleeping then
    state.sleeping = sleeping
    body.ride(state, sleeping or nil)
    body.send_flags(state)
  end
end

---Waking changes only the sleeper itself, so the order of `pairs` does not matter here.
---@param state carom.EntityState
function body.wake_riders(state)
  local riders = state._riders
  if riders then
    state._riders = nil
    for rider in pairs(riders) do
      body.set_sleeping(getmetatable(rider), false)
    end
  end
end

---Call it before the state's position or rotation changes. The first call in a tick keeps the former pose, for
---`entity:interpolated`.
---@param state carom.EntityState
function body.will_move(state)
  local tick = state.world._open_tick
  if state._moved ~= tick then
    state._moved, state._old_position, state._old_rotation = tick, state.position, state.rotation
  end
  if state._riders then
    body.wake_riders(state)
  end
end

---Sends the shape, contents, mask and scale to C.
---@param state carom.EntityState
function body.configure(state)
  local world, slot, shape = state.world, state._slot, state.shape
  if state.contents ~= 0 then
    registry.tag(state)
  end
  if
    not core.body_configure(
      world[1],
      slot,
      shape and shape[1],
      state.contents,
      state.mask,
      state._scale:unpack()
    )
  then
    check.fail("out of memory")
  end
end

return body
