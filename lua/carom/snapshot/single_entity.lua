-- The snapshot of one entity. Other entities are only named in it, and found again by id and class.
local archetypes = require("carom.snapshot.archetypes")
local attachments = require("carom.entity.attachments")
local body = require("carom.entity.body")
local changes = require("carom.entity.changes")
local contacts = require("carom.snapshot.contacts")
local core = require("carom.core")
local entity = require("carom.entity.class")
local format = require("carom.snapshot.format")
local names = require("carom.entity.names")
local readers = require("carom.snapshot.reader")
local records = require("carom.snapshot.records")
local save = require("carom.snapshot.save")
local shapes = require("carom.snapshot.shapes")
local timers = require("carom.entity.timers")
local waiting_timers = require("carom.snapshot.waiting_timers")
local writers = require("carom.snapshot.writer")

local single = {}

---@param writer carom.Writer
---@param state carom.EntityState
---@return integer count Of the atoms on its tape.
function single.write(writer, state)
  names.touch(state)
  local at = save.write_settings(writer)
  writer.tape[at + 1] = state.id
  at = records.write(writer, archetypes.write(writer, at + 1, state), state)
  at = waiting_timers.write(writer, contacts.write(writer, at, state._slot), state.id)
  return (writers.finish(writer, at))
end

---Reads and checks a snapshot, and changes nothing yet.
---@param state carom.EntityState
---@param bytes string
---@return table job
function single.stage(state, bytes)
  local reader = readers.new(state.world, format.open(bytes, "entity snapshot"))
  local job, at = { reader = reader, record = {} }, save.check_settings(reader)
  local id = format.whole(reader.tape[at + 1], 1, format.LIMIT, "an id")
  job.archetype, at = archetypes.read(reader, at + 1)
  if id ~= state.id or job.archetype.classname ~= state.classname or job.archetype._role ~= state._role then
    format.refuse(
      "the snapshot is of %.40s #%d, not of %s",
      job.archetype.classname or "entity",
      id,
      tostring(state._self)
    )
  end
  at = records.read(reader, at, state._self, job.archetype, job.record)
  local parent = job.record._parent
  if parent and parent.valid and (id == 1 or attachments.would_circle(state, getmetatable(parent))) then
    format.refuse("the snapshot's attachment to %s would make a circle", tostring(parent))
  end
  job.contacts, at = contacts.read(reader, at, state._self)
  job.timers, at = waiting_timers.read(reader, at, id)
  readers.finish(reader, at)
  core.reserve_calls(state.world[1], #job.timers)
  return job
end

local function locate(party)
  if party.valid then
    return getmetatable(party)._slot, party.shape
  end
end

---Applies what `stage` read. It goes through the usual setters, which keep the pose history and the riders right.
---The contacts that they queue are then replaced by the snapshot's.
---@param state carom.EntityState
---@param job table
function single.commit(state, job)
  names.touch(state)
  local archetype = job.archetype
  if
    archetype.shape ~= state.shape
    or archetype.contents ~= state.contents
    or archetype._scale ~= state._scale
  then
    changes.note(state)
  end
  if archetypes.assign(state, job.archetype) then
    body.revise(state)
    body.configure(state)
    body.send_flags(state)
    body.wake_riders(state)
  end
  local record, parent = job.record, job.record._parent
  attachments.set(state, nil)
  record._parent = nil
  records.apply(state, record)
  if parent and parent.valid then
    attachments.set(state, entity.living(parent), record._local_position, record._local_rotation)
  else
    state._local_position, state._local_rotation = nil, nil
  end
  readers.commit(job.reader)
  contacts.put(job.contacts, state.world[1], state._slot, locate)
  contacts.commit(job.contacts)
  timers.restore_entity(state, job.timers)
  shapes.remember(job.reader)
end

return single
