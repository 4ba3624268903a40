-- An entity's body is its twin in C, which queries and the scheduler see. This keeps the body in step with the
-- entity's state, and wakes the entity's riders (the sleepers that stand on it) when it moves or changes.
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local backend = require("carom.backend")
local registry = require("carom.entity.registry")
local vec3 = require("carom.vec3")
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

---Call it when a field changes that the schema marks as `rare`.
---@param state carom.EntityState
function body.revise(state)
  if rawget(state, "_saved_revision") then
    state._saved_revision = nil
  end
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

---@param other carom.Entity?
---@return integer # -1 for none, or one that has been removed.
function body.slot_of(other)
  return other and other.valid and other._slot or -1
end

-- The body holds the entity's position and velocity. Through the FFI, the state drops its copy of either when that
-- changes, and each read makes a new vector, which LuaJIT mostly optimises away: so a move allocates nothing. Through
-- the C API a read would be a slow call, so the state always has a copy.
local position_of, velocity_of, set_velocity =
  backend.body_position, backend.body_velocity, backend.set_velocity
local parts, MOVED = vec3.parts, 2

if backend.name == "ffi" then
  ---@param shared table What a class gives all its entities.
  ---@return table metatable For their states.
  function body.lookup(shared)
    return {
      __index = function(state, name)
        if name ~= "position" and name ~= "velocity" or rawget(state, "valid") ~= true or state._slot < 0 then
          return shared[name]
        elseif name == "position" then
          return (position_of(state.world._link, state._slot))
        end
        return (velocity_of(state.world._link, state._slot))
      end,
    }
  end

  function body.moved(state, outcome)
    state.position = nil
    if state._riders and outcome == MOVED then
      body.wake_riders(state)
    end
  end

  function body.accelerated(state)
    state.velocity = nil
  end

  function body.set_velocity(state, velocity)
    state.velocity = nil
    set_velocity(state.world._link, state._slot, parts(velocity))
  end
else
  function body.lookup(shared)
    return { __index = shared }
  end

  ---Call it after C has made a move.
  ---@param state carom.EntityState
  ---@param outcome integer What the move gave.
  function body.moved(state, outcome)
    if outcome == MOVED then
      state.position = position_of(state.world._link, state._slot)
      if state._riders then
        body.wake_riders(state)
      end
    end
  end

  ---Call it after C has changed the velocity.
  ---@param state carom.EntityState
  function body.accelerated(state)
    state.velocity = velocity_of(state.world._link, state._slot)
  end

  ---@param state carom.EntityState
  ---@param velocity carom.Vec3
  function body.set_velocity(state, velocity)
    state.velocity = velocity
    set_velocity(state.world._link, state._slot, parts(velocity))
  end
end

---Gives the state its own position and velocity, before the body goes.
---@param state carom.EntityState
function body.detach(state)
  state.position, state.velocity = state.position, state.velocity
end

---Sends what a restore has put in the state, but has no row for.
---@param state carom.EntityState
function body.send_motion(state)
  set_velocity(state.world._link, state._slot, parts(state.velocity))
  if state.ground then
    backend.set_ground(state.world._link, state._slot, body.slot_of(state.ground))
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
