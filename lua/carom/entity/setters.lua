-- What assigning to each field of the schema does. A setter stores a value that has been checked, and passes it on
-- to the entity's body in C.
local attachments = require("carom.entity.attachments")
local backend = require("carom.backend")
local body = require("carom.entity.body")
local changes = require("carom.entity.changes")
local core = require("carom.core")
local field_types = require("carom.entity.field_types")
local vec3 = require("carom.vec3")

local set_position, set_rotation, set_ground, set_think =
  backend.set_position, backend.set_rotation, backend.set_ground, backend.set_think
local parts, set_velocity, slot_of = vec3.parts, body.set_velocity, body.slot_of

-- In metres: setting a position farther away than this is a teleport, and any nearer is taken for motion.
local TELEPORT_REACH = 2

-- As in carom.h.
local TELEPORTED = 3

---@type table<string, fun(state: carom.EntityState, value: any, name?: string)>
local setters = { sleeping = body.set_sleeping }

function setters.position(state, position)
  if position ~= state.position then
    state.position = position
    local world = state.world
    local outcome = set_position(world._link, state._slot, TELEPORT_REACH * world.meter, parts(position))
    if outcome == TELEPORTED and world.history > 0 then
      changes.note_teleport(attachments.tree(state))
    end
    if state._riders then
      body.tell_dependants(state)
    end
  end
end

function setters.rotation(state, rotation)
  if rotation ~= state.rotation then
    state.rotation = rotation
    set_rotation(state.world._link, state._slot, rotation:unpack())
    if state._riders then
      body.tell_dependants(state)
    end
  end
end

function setters.velocity(state, velocity)
  set_velocity(state, velocity)
  if state.sleeping then
    body.set_sleeping(state, false)
  end
end

-- For all that changes what the body collides with.
function setters.collision(state, value, name)
  if state[name] ~= value then
    if name ~= "mask" then
      changes.note(state)
    end
    state[name] = value
    body.revise(state)
    body.configure(state)
    body.wake_riders(state)
  end
end

function setters.shape(state, shape, name)
  if state.shape ~= shape then
    -- A sphere or a capsule cannot take over an uneven scale.
    field_types.read_scale(state._scale, shape)
    setters.collision(state, shape, name)
  end
end

-- `scale` keeps the form that the script gave, a number or a vector. `_scale` is always the vector.
function setters.scale(state, given)
  setters.collision(state, field_types.read_scale(given, state.shape), "_scale")
  state.scale = type(given) == "number" and given or state._scale
  body.revise(state)
end

function setters.owner(state, owner)
  if owner ~= state.owner then
    changes.note(state)
  end
  state.owner = owner
  core.set_owner(state.world[1], state._slot, slot_of(owner))
end

function setters.ground(state, ground)
  if ground ~= state.ground then
    if state.sleeping then
      body.ride(state, nil)
    end
    state.ground = ground
    if state.sleeping then
      body.ride(state, true)
    end
    set_ground(state.world._link, state._slot, slot_of(ground))
  end
end

function setters.next_think(state, time)
  set_think(state.world._link, state._slot, time or -math.huge)
  state.next_think = time
end

-- C only needs to know whether there is one.
function setters.callback(state, callback, name)
  state[name] = callback
  body.revise(state)
  body.send_flags(state)
end

function setters.one_way(state, side)
  state._one_way = side
  body.revise(state)
  backend.set_one_way(state.world._link, state._slot, parts(side))
  body.wake_riders(state)
end

-- For each of the three fields that describe the latest push.
function setters.carry(state, value, name)
  state[name] = value
  body.revise(state)
  local x, y, z = parts(state._carry_velocity)
  backend.set_carry(
    state.world._link,
    state._slot,
    state._carry_tick or -2,
    x,
    y,
    z,
    parts(state._carry_spin)
  )
end

return setters
