-- An entity's body is its twin in C, which queries and the scheduler see. This keeps the body in step with the
-- entity's state, and wakes the entity's riders (the sleepers that stand on it) when it moves or changes.
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local backend = require("carom.backend")
local quat = require("carom.quat")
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
    state._riders = state._joined and riders
    for rider in pairs(riders) do
      riders[rider] = nil
      body.set_sleeping(getmetatable(rider), false)
    end
  end
end

---Call it for both sides of an attachment. The list of riders then stays even while it is empty, so that a move
---needs only one test to know that nothing depends on it.
---@param state carom.EntityState
function body.mark_joined(state)
  state._joined, state._riders = true, state._riders or {}
end

local body_pose, next_attached = backend.body_pose, backend.next_attached
local IN_WORLD, IN_PARENT = 0, 1

-- Gives the body's position and rotation, as the very objects that it is given where those are still right.
local function read_pose(state, frame, position, rotation)
  local x, y, z, qx, qy, qz, qw = body_pose(state.world._link, state._slot, frame)
  local px, py, pz = vec3.parts(position)
  local rx, ry, rz, rw = rotation:unpack()
  return x == px and y == py and z == pz and position or vec3.new(x, y, z),
    qx == rx and qy == ry and qz == rz and qw == rw and rotation or quat.new(qx, qy, qz, qw)
end

---Call it after an entity has moved by itself, which changes its pose relative to any parent.
---@param state carom.EntityState
function body.read_local_pose(state)
  if state._parent then
    state._local_position, state._local_rotation =
      read_pose(state, IN_PARENT, state._local_position, state._local_rotation)
    body.revise(state)
  end
end

---Brings an entity that C has moved, and all that hangs from it, into step with their bodies.
---@param top carom.EntityState
function body.follow_family(top)
  local world, slot = top.world, top._slot
  body.read_local_pose(top)
  while slot >= 0 do
    local state = getmetatable(world._slots[slot + 1])
    state.position, state.rotation = read_pose(state, IN_WORLD, state.position, state.rotation)
    body.wake_riders(state)
    slot = next_attached(world._link, top._slot, slot)
  end
end

---Call it after an entity that has `_riders` has moved.
---@param state carom.EntityState
function body.tell_dependants(state)
  if state._joined then
    body.follow_family(state)
  else
    body.wake_riders(state)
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
      body.tell_dependants(state)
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
        body.tell_dependants(state)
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
