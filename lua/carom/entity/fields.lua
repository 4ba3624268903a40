-- The fields that the runtime knows: how each is checked, and what setting it does.
local body = require("carom.entity.body")
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local backend = require("carom.backend")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

local function optional(read)
  return function(value, name, world)
    if value ~= nil then
      return (read(value, name, world))
    end
  end
end

local function or_default(read, default)
  return function(value, name)
    return value == nil and default or read(value, name)
  end
end

local function read_entity(value, name, world)
  return entity.read(value, name, world)._self
end

local function read_callback(value, name)
  return value and check.callable(value, name)
end

local fields = {}

---Each turns a given value into the stored one, or raises.
---@type table<string, fun(value: any, name: string, world: carom.World): any>
fields.readers = {
  position = vec3.from,
  velocity = vec3.from,
  rotation = quat.from,
  sleeping = check.boolean,
  shape = optional(shape.read),
  contents = or_default(contents.read, entity.defaults.contents),
  mask = or_default(contents.read, entity.defaults.mask),
  owner = optional(read_entity),
  ground = optional(read_entity),
  next_think = optional(check.number),
  update = read_callback,
  touch = read_callback,
}

fields.READ_ONLY = { id = true, world = true, classname = true, valid = true }

---The scale of placed geometry: one factor, or one for each axis.
---@param value any
---@param placed carom.Shape?
---@return carom.Vec3
function fields.read_scale(value, placed)
  local scale = type(value) == "number" and vec3.new(check.number(value, "scale"), value, value)
    or vec3.from(value, "scale")
  local x, y, z = math.abs(scale.x), math.abs(scale.y), math.abs(scale.z)
  if math.min(x, y, z) < 1e-9 or math.max(x, y, z) > 1e9 then
    check.fail("scale must be from 1e-9 to 1e9 in size on every axis, not %s", tostring(scale))
  elseif placed and placed.radius and (x ~= y or y ~= z) then
    check.fail("scale must be the same on every axis for a %s", placed.kind)
  end
  return scale
end

local set_position, set_rotation, set_ground, set_think =
  backend.set_position, backend.set_rotation, backend.set_ground, backend.set_think
local parts = vec3.parts

---Each stores a checked value, and passes it on.
---@type table<string, fun(state: carom.EntityState, value: any, name: string)>
local setters = { sleeping = body.set_sleeping }
fields.setters = setters

function setters.position(state, position)
  if position ~= state.position then
    body.will_move(state)
    state.position = position
    set_position(state.world._link, state._slot, parts(position))
  end
end

function setters.rotation(state, rotation)
  if rotation ~= state.rotation then
    body.will_move(state)
    state.rotation = rotation
    set_rotation(state.world._link, state._slot, rotation:unpack())
  end
end

function setters.velocity(state, velocity)
  state.velocity = velocity
  if state.sleeping then
    body.set_sleeping(state, false)
  end
end

local function reconfigure(state, value, name)
  if state[name] ~= value then
    if name == "shape" then
      fields.read_scale(state._scale, value)
    end
    state[name] = value
    body.configure(state)
    body.wake_riders(state)
  end
end

setters.shape, setters.contents, setters.mask = reconfigure, reconfigure, reconfigure

local function slot_of(other)
  return other and other.valid and other._slot or -1
end

function setters.owner(state, owner)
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

function setters.update(state, callback, name)
  state[name] = callback
  body.send_flags(state)
end

setters.touch = setters.update

local readers = fields.readers

---The `__newindex` of a living entity. Only placed geometry has a `scale` that the runtime knows.
---@param self carom.Entity
---@param name any
---@param value any
function fields.assign(self, name, value)
  local read, state = readers[name], getmetatable(self)
  if read then
    setters[name](state, read(value, name, state.world), name)
  elseif fields.READ_ONLY[name] then
    check.fail("%s cannot be set", name)
  elseif name == "scale" and rawget(state, "_placed") then
    reconfigure(state, fields.read_scale(value, state.shape), "_scale")
    state.scale = type(value) == "number" and value or state._scale
  else
    rawset(self, name, value)
  end
end

return fields
