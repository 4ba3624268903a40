-- The receiving end of replication: it makes a world's entities what records say, without calling any callback.
--
-- An entity that is not predicted is a puppet. It has no `update`, and triggers and pushers do not notice it.
local attachments = require("carom.entity.attachments")
local backend = require("carom.backend")
local body = require("carom.entity.body")
local classes = require("carom.world.classes")
local contacts = require("carom.snapshot.contacts")
local core = require("carom.core")
local entity = require("carom.entity.class")
local fields = require("carom.entity.fields")
local format = require("carom.snapshot.format")
local lifecycle = require("carom.entity.lifecycle")
local quat = require("carom.quat")
local records = require("carom.replication.records")
local registry = require("carom.entity.registry")
local scheduler = require("carom.world.scheduler")
local stored_keys = require("carom.stored_keys")
local timers = require("carom.entity.timers")
local values = require("carom.replication.values")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

local damaged, has, ROWS = format.damaged, records.has, records.rows

---What a mirror knows of one entity besides its fields.
---@class carom.Mirrored
---@field id integer
---@field entity? carom.Entity
---@field tick integer Of its latest record.
---@field predicted? boolean
---@field gone? true
---@field sleeping? boolean
---@field _parent? carom.Entity
---@field _local_position? carom.Vec3
---@field _local_rotation? carom.Quat
---@field role? integer Its flags when it is not a puppet.
---@field links table<any, { tape: any[], count: integer, at: integer }> The fields that name entities, as atoms.

---@class carom.Mirror
---@field world carom.World
---@field special table<any, function> What sets each field that is not an ordinary one.
---@field resolve fun(world: carom.World, id: integer): carom.Entity
---@field named? integer[] The ids that `resolve` has been asked for.
local Mirror = {}
Mirror.__index = Mirror

local remove = entity.methods.remove

-- These fields are set once all the records of a string have been read.
local DEFERRED = { sleeping = true, _parent = true, _local_position = true, _local_rotation = true }

local function set_row(mirrored, field, value)
  local state = entity.living(mirrored.entity)
  if DEFERRED[field.name] then
    mirrored[field.name] = fields.readers[field.name](value, field.name, state.world)
  elseif field.name == "shape" and value == state.shape then
    return
  elseif field.name == "update" and not mirrored.predicted then
    fields.assign(state._self, "update", false)
  elseif not field.placed_only then
    fields.assign(state._self, field.name, value)
  elseif rawget(state, "_placed") then
    fields.assign(state._self, field.name, value or 1)
  end
end

local function set_timers(mirrored, list)
  local waiting = {}
  for index, pair in ipairs(list) do
    local timer, arguments = pair[1], pair[2]
    if
      not timers.is(timer)
      or timer._id ~= mirrored.id
      or index > 1 and timer._number <= waiting[index - 1]._number
    then
      damaged("a timer")
    end
    format.whole(arguments.n, 0, 255, "a timer")
    waiting[index] = rawset(timer, "_arguments", arguments)
  end
  timers.restore_entity(entity.living(mirrored.entity), waiting)
end

local function script_fields(self, mirrored)
  return mirrored.entity and entity.living(mirrored.entity)._self or self.world.state
end

local function set_script_field(self, mirrored, key, value)
  if mirrored.entity and (fields.readers[key] or fields.READ_ONLY[key]) or stored_keys.hidden(key) then
    damaged("a field's name")
  end
  rawset(script_fields(self, mirrored), key, value)
end

-- Reads one field and sets it. If it names entities, it is kept, to be read again when one of those arrives.
local function read_field(self, mirrored, reader, start)
  local key, at = reader.tape[start + 1], start + 1
  local known = type(key) == "number" and not records.common[key] and key
  self.named = nil
  if key == true then
    key, at = values.read(reader, at)
  elseif type(key) == "number" then
    key = records.common[key] or ROWS[key] or self.special[key] or damaged("a field's name")
  end
  local value
  value, at = values.read(reader, at)
  mirrored.links[key] = self.named and { tape = reader.tape, count = reader.count, at = start }
  for _, id in ipairs(self.named or {}) do
    self.namers[id] = self.namers[id] or setmetatable({}, { __mode = "k" })
    self.namers[id][mirrored] = true
  end
  if not known then
    set_script_field(self, mirrored, key, value)
  elseif ROWS[known] then
    set_row(mirrored, key, value)
  else
    key(mirrored, value, self.world)
  end
  return at, key
end

local function reader_of(self, tape, count)
  return { world = self.world, resolve = self.resolve, tape = tape, count = count }
end

local function set_role(mirrored)
  local state = entity.living(mirrored.entity)
  local role = (mirrored.predicted or mirrored.role ~= 0) and mirrored.role or entity.STATIC
  if role ~= state._role then
    state._role = role
    body.revise(state)
    body.send_flags(state)
    body.configure(state)
  end
end

-- After a whole record, what it has not mentioned is as in a new entity.
local function reset_others(self, mirrored, mentioned)
  local holder = script_fields(self, mirrored)
  for key in next, holder do
    if not (mentioned[key] or stored_keys.hidden(key)) then
      rawset(holder, key, nil)
    end
  end
  if mirrored.entity then
    local state = entity.living(mirrored.entity)
    for _, field in ipairs(ROWS) do
      local usual = state._class.known[field.name]
      if not mentioned[field] then
        set_row(mirrored, field, usual or field.default)
      end
    end
    if not mentioned[set_timers] then
      timers.release(state)
    end
    classes.give_tables(state)
    set_role(mirrored)
  end
end

local function forget(self, id)
  local mirrored, present = self.by_id[id], registry.by_id(self.world)[id]
  if id == self.world.worldspawn.id or id == records.WORLD then
    damaged("a removal")
  elseif present then
    for _, child in ipairs(entity.methods.attachments(present)) do
      attachments.set(entity.living(child), nil)
    end
    remove(present)
    -- This drops it from C's list of updates, where a new entity with its id and slot would be listed twice.
    backend.begin_updates(self.world._link)
  end
  if mirrored then
    self.by_id[id], mirrored.gone, self.changed[#self.changed + 1] = nil, true, mirrored
  end
end

local function make(self, id, classname, made_by)
  local state = lifecycle.prepare(self.world, classes.record(self.world, classname or ""), classname)
  state._role = made_by == records.SPAWNED and 0 or entity.STATIC
  local made = registry.add_as(state, id, lifecycle.enter)
  state._placed = made_by == records.PLACED or nil
  self.arrived[#self.arrived + 1] = id
  return made
end

-- Finds or makes the entity of a whole record, and gives how many atoms describe it.
local function admit(self, id, tape)
  if id == records.WORLD then
    self.by_id[id] = { id = id, tick = -1, links = {} }
    return 0
  end
  local classname = format.optional_string(tape[1], "a class")
  local made_by = format.whole(tape[2], records.SPAWNED, records.PLACED, "a class")
  ---@type carom.Entity?
  local present = registry.by_id(self.world)[id]
  if present and present.classname ~= classname then
    forget(self, id)
    present = nil
  end
  present = present or make(self, id, classname, made_by)
  self.by_id[id] = self.by_id[id] or { id = id, entity = present, role = present._role }
  self.by_id[id].links = {}
  return 2
end

local function parse(self, bytes, at)
  local after, id, flags, packed, x, y, z, vx, vy, vz, qx, qy, qz, qw =
    core.record_unpack(bytes, at, self.step)
  local tape, count = core.atoms_split(after and packed or damaged("a record"))
  return after,
    {
      id = id,
      flags = flags,
      reader = reader_of(self, tape or damaged("a record"), count),
      at = 0,
      position = has(flags, records.POSITION) and vec3.new(x, y, z),
      velocity = has(flags, records.VELOCITY) and vec3.new(vx, vy, vz),
      rotation = has(flags, records.ROTATION) and quat.from({ qx, qy, qz, qw }, "a rotation"),
    }
end

local MOTION, SHAPE = { "position", "rotation", "velocity" }, fields.by_name.shape

local function fill(self, mirrored, record, tick)
  local reader, at, mentioned = record.reader, record.at, {}
  mirrored.tick, mirrored.predicted = tick, has(record.flags, records.PREDICTED)
  local state, is_whole = mirrored.entity and entity.living(mirrored.entity), has(record.flags, records.WHOLE)
  if state and state._parent then
    attachments.set(state, nil)
  end
  for _, name in ipairs(MOTION) do
    if record[name] then
      fields.assign(entity.living(mirrored.entity)._self, name, record[name])
    end
  end
  while at < reader.count do
    local key
    at, key = read_field(self, mirrored, reader, at)
    if is_whole and key == SHAPE and state.shape and state.shape._kinds then
      mirrored.entity:clear()
    end
    mentioned[key] = true
  end
  if is_whole then
    reset_others(self, mirrored, mentioned)
  end
  self.changed[#self.changed + 1] = mirrored
end

local function relink(self, id)
  local namers = self.namers[id] or {}
  self.namers[id] = nil
  for mirrored in next, namers do
    for _, link in next, not mirrored.gone and mirrored.links or {} do
      read_field(self, mirrored, reader_of(self, link.tape, link.count), link.at)
    end
    self.relinked[#self.relinked + 1] = mirrored
  end
end

-- Records arrive one by one, so for a while an attachment may close a circle. It is then left out.
local function attach(mirrored)
  local state, parent = entity.living(mirrored.entity), mirrored._parent
  if
    parent
    and parent.valid
    and state.id > 1
    and not attachments.would_circle(state, entity.living(parent))
  then
    attachments.set(state, entity.living(parent), mirrored._local_position, mirrored._local_rotation)
  end
end

-- Setting a velocity, or moving the ground, has woken some that sleep.
local function finish(list)
  for _, mirrored in ipairs(list) do
    if mirrored.entity and not mirrored.gone then
      attach(mirrored)
      mirrored.entity.sleeping = mirrored.sleeping == true
    end
  end
end

-- Entities are made before any field is read, so that those of one string can name each other.
local function apply(self, bytes, tick)
  local at, list = 0, {}
  while at < #bytes do
    local record
    at, record = parse(self, bytes, at)
    local known = self.by_id[record.id]
    if has(record.flags, records.GONE) then
      forget(self, record.id)
    elseif not known or known.tick <= tick then
      if has(record.flags, records.WHOLE) then
        record.at = admit(self, record.id, record.reader.tape)
      end
      record.mirrored = self.by_id[record.id] or damaged("a change to an unknown entity")
      list[#list + 1], record.mirrored.tick = record, tick
    end
  end
  for _, record in ipairs(list) do
    fill(self, record.mirrored, record, tick)
  end
  for _, id in ipairs(self.arrived) do
    relink(self, id)
  end
  finish(self.changed)
  finish(self.relinked)
  return self.changed
end

local function locate(party)
  return getmetatable(party)._slot, party.shape
end

-- The moves that records make have queued `enter` and `leave`, which the source's world has delivered already.
local function drop_contacts(world)
  local by_id, overlaps, waiting = registry.by_id(world), core.state_get_contacts(world[1])
  if waiting[1] then
    for row = 0, #overlaps - 1, 3 do
      overlaps[row + 1], overlaps[row + 2], overlaps[row + 3] =
        by_id[overlaps[row + 1]], by_id[overlaps[row + 2]], 0
    end
    contacts.put({ overlaps = overlaps, waiting = {} }, world[1], nil, locate)
  end
end

---Sets the world's clock, forward or back, and runs nothing.
---@param tick integer
function Mirror:set_tick(tick)
  scheduler.check_between_ticks(self.world, "set_tick")
  scheduler.set_tick(self.world, tick)
  backend.begin_tick(self.world._link, tick)
  backend.end_tick(self.world._link)
end

---Removes all entities above an id. Call it first, with the source's `level`.
---@param level integer
function Mirror:clear(level)
  local living = registry.list(self.world)
  for index = #living, 2, -1 do
    if living[index].id > level then
      remove(living[index])
    end
  end
  backend.begin_updates(self.world._link)
  drop_contacts(self.world)
end

---Applies records that were joined. If they are damaged, some may have been applied.
---@param bytes string
---@param tick integer When they were made. An entity that has had a later record ignores this one.
---@return carom.Mirrored[]? changed
---@return string? message
function Mirror:apply(bytes, tick)
  self.changed, self.arrived, self.relinked = {}, {}, {}
  local changed, message = format.attempt(apply, self, bytes, tick)
  drop_contacts(self.world)
  return changed, message
end

local function set_chunk(mirrored, chunk)
  if not mirrored.entity:write_chunk(chunk[1], chunk[2], chunk[3], chunk[4]) then
    damaged("a chunk of blocks")
  end
end

local function set_gravity(_, gravity, world)
  world.gravity = gravity
end

---@param world carom.World
---@return carom.Mirror
return function(world)
  local self = setmetatable({ world = world, step = records.step(world), by_id = {}, namers = {} }, Mirror)
  self.special =
    { [records.TIMERS] = set_timers, [records.GRAVITY] = set_gravity, [records.CHUNK] = set_chunk }
  function self.resolve(_, id)
    self.named = self.named or {}
    self.named[#self.named + 1] = id
    return values.entity(world, id)
  end
  return self
end
