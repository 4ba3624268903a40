-- Restoring a whole world, all or nothing. `stage` reads and checks the snapshot and builds the new state of C in a
-- copy of the world; it may refuse, and changes nothing. `commit` then swaps that copy in, and cannot refuse.
local activity = require("carom.entity.activity")
local archetypes = require("carom.snapshot.archetypes")
local atom_lists = require("carom.snapshot.atom_lists")
local baselines = require("carom.snapshot.baselines")
local body = require("carom.entity.body")
local changes = require("carom.entity.changes")
local contacts = require("carom.snapshot.contacts")
local core = require("carom.core")
local entity = require("carom.entity.class")
local format = require("carom.snapshot.format")
local grids = require("carom.snapshot.grids")
local lifecycle = require("carom.entity.lifecycle")
local past_changes = require("carom.snapshot.past_changes")
local placements = require("carom.entity.placements")
local quat = require("carom.quat")
local random = require("carom.world.random")
local readers = require("carom.snapshot.reader")
local records = require("carom.snapshot.records")
local registry = require("carom.entity.registry")
local save = require("carom.snapshot.save")
local scheduler = require("carom.world.scheduler")
local shapes = require("carom.snapshot.shapes")
local timers = require("carom.entity.timers")
local vec3 = require("carom.vec3")
local waiting_timers = require("carom.snapshot.waiting_timers")

---A record, with what the roster says of its entity. Those keys start with `_`, which no field's name
---does. These tables are used again by each restore.
---@class carom.Entry: carom.Record
---@field _state carom.EntityState
---@field _archetype carom.Archetype|false False for geometry that needs no change.
---@field _baseline carom.Baseline|false
---@field _stored boolean Whether its record is on the tape.

---@class carom.Restore: carom.Reader
---@field members table<integer, carom.Entity>
---@field order carom.Entity[]
---@field size integer Of that list.
---@field entries carom.Entry[] In the same order.
---@field slots integer[] In the same order. An entity whose body is yet to be made has its id, negated.
---@field rows number[]
---@field removed carom.Entry[] The removed entities that fields name.
---@field doomed carom.EntityState[] The living entities that the snapshot lacks, which will be removed.
---@field implied table[] The archetypes of geometry that is put back as it was placed.
---@field last_placing integer
---@field header table
---@field contacts carom.StoredContacts
---@field timers carom.SavedTimers
---@field grids table<carom.Shape, userdata>
---@field changes carom.Change[]
---@field migration? carom.Migration
---@field copy userdata

local getmetatable, rawget, parts = getmetatable, rawget, vec3.parts
local damaged, whole, LIMIT = format.damaged, format.whole, format.LIMIT

local restore = {}

local OTHER_GEOMETRY = "the snapshot is of a world with other placed geometry"

local function read_header(tape, at)
  local header = {
    gravity = format.finite(tape[at + 1], "gravity"),
    tick = whole(tape[at + 2], 0, LIMIT, "the tick"),
    last_id = whole(tape[at + 3], 1, LIMIT, "the last id"),
    placings = whole(tape[at + 4], 0, LIMIT, "the placed geometry"),
    random = {},
  }
  for index, modulus in ipairs(random.MODULI) do
    header.random[index] = whole(tape[at + 4 + index], 0, modulus - 1, "the random numbers") * 1.0
  end
  return header, at + 4 + #random.MODULI
end

-- An entity keeps its object if its class and role are the same. After a rollback its id may have gone to another
-- kind of entity, and that gets another object.
local function state_for(job, id, archetype)
  local living = job.living[id]
  local state = living and getmetatable(living)
  if (archetype._role >= entity.TERRAIN) ~= (id == 1) then
    damaged("an entity's role")
  elseif state and state.classname == archetype.classname and state._role == archetype._role then
    return state
  end
  return (readers.outsider(job.world, id, archetype.classname))
end

-- Adds an entity to those that the restored world will have.
local function enrol(job, id, state, archetype, baseline)
  local place = job.size + 1
  job.size = place
  local entry = job.entries[place] or records.new() --[[@as carom.Entry]]
  job.entries[place], job.order[place], job.members[id] = entry, state._self, state._self
  job.slots[place] = state.valid and state._slot or -id
  entry._state, entry._archetype, entry._baseline, entry._stored = state, archetype, baseline, false
  return entry
end

-- The same for geometry that the snapshot has as it was placed. If it has changed here, it goes back to its baseline.
local function enrol_unchanged(job, id, baseline)
  local living = job.living[id]
  local state = living and getmetatable(living)
  if state and rawget(state, "_placed") and baselines.matches(state, baseline) then
    enrol(job, id, state, false, baseline)
    return
  end
  local archetype =
    { _role = entity.STATIC, _placed = true, scale = baseline.scale, _scale = baseline._scale }
  archetype.shape, archetype.contents, archetype.mask = baseline.shape, baseline.contents, baseline.mask
  job.implied[#job.implied + 1] = archetype
  local entry = enrol(job, id, state_for(job, id, archetype), archetype, baseline)
  records.reset(entry)
  entry.position, entry.rotation = baseline.position, baseline.rotation
  readers.plan_fields(job, entry._state._self, baseline.fields)
end

-- A run is a series of unchanged pieces of geometry whose ids and numbers of placing both count up by one.
local function read_run(job, at, id, digests)
  local placed = placements.baselines(job.world)
  local first = whole(job.tape[at + 1], job.last_placing + 1, LIMIT, "a run")
  local count = whole(job.tape[at + 2], 1, job.header.last_id - id + 1, "a run")
  for offset = 0, count - 1 do
    local baseline = placed[first + offset] or format.refuse(OTHER_GEOMETRY)
    digests[#digests + 1] = baselines.digest(baseline)
    enrol_unchanged(job, id + offset, baseline)
  end
  job.last_placing = first + count - 1
  return at + 2, id + count - 1
end

local function read_member(job, at, id)
  ---@type carom.Baseline|false
  local baseline = false
  local archetype
  archetype, at = archetypes.read(job, at)
  if rawget(archetype, "_placed") then
    local number = whole(job.tape[at + 1], 0, LIMIT, "the placed geometry")
    baseline, at = number > job.last_placing and placements.baselines(job.world)[number] or false, at + 1
    job.last_placing = math.max(job.last_placing, number)
  end
  enrol(job, id, state_for(job, id, archetype), archetype, baseline)._stored = true
  return at
end

local function read_roster(job, at)
  local tape, id, digests = job.tape, 0, {}
  while tape[at + 1] do
    id = whole(tape[at + 1], id + 1, job.header.last_id, "an id")
    if tape[at + 2] then
      at = read_member(job, at + 1, id)
    else
      at, id = read_run(job, at + 2, id, digests)
    end
  end
  if job.last_placing > job.header.placings then
    damaged("the placed geometry")
  elseif tape[at + 2] ~= core.digest(digests) then
    format.refuse(OTHER_GEOMETRY)
  end
  return at + 2
end

local function read_records(job, at)
  local entries = job.entries
  for place = 1, job.size do
    local entry = entries[place]
    if entry._stored then
      at = records.read(job, at, entry._state._self, entry._archetype, entry)
    end
  end
  return at
end

local function read_removed(job, at, state)
  local entry = { _state = state }
  entry._archetype, at = archetypes.read(job, at)
  if entry._archetype.classname ~= state.classname then
    damaged("a removed entity")
  end
  job.removed[#job.removed + 1] = entry
  at = records.read(job, at, state._self, entry._archetype, entry)
  return entry._parent and damaged("an attachment") or at
end

local function remove_doomed(job)
  local order, members = registry.list(job.world), job.members
  for place = 1, #order do
    local state = getmetatable(order[place])
    if members[state.id] ~= state._self then
      job.doomed[#job.doomed + 1] = state
      core.body_remove(job.copy, state._slot)
    end
  end
end

local function archetype_rows(job)
  local rows = {}
  for _, archetype in ipairs(job.implied) do
    archetypes.add(job, archetype)
  end
  for _, archetype in ipairs(job.archetypes) do
    local at = #rows
    rows[at + 1], rows[at + 2], rows[at + 3] =
      archetype.shape and archetype.shape[1] or false, archetype.contents, archetype.mask
    rows[at + 4], rows[at + 5], rows[at + 6] = parts(archetype._scale)
  end
  return rows
end

local function id_of(members, other)
  local id = other and getmetatable(other).id
  return id and members[id] == other and id or 0
end

-- world/state_rows.h has the columns.
local function put_bodies(job)
  local shared, rows, members, at, count = archetype_rows(job), job.rows, job.members, 0, 0
  for place = 1, job.size do
    local entry = job.entries[place]
    local archetype = entry._archetype
    if archetype then
      rows[at + 1], rows[at + 2] = place, archetype.number
      rows[at + 3] = archetype.flags + (entry.sleeping and entity.ASLEEP or 0)
      rows[at + 4], rows[at + 5], rows[at + 6] = parts(entry.position)
      rows[at + 7], rows[at + 8], rows[at + 9], rows[at + 10] = quat.read(entry.rotation, "rotation")
      rows[at + 11], rows[at + 12] = id_of(members, entry.owner), id_of(members, entry.ground)
      rows[at + 13], rows[at + 14] = entry.next_think or -math.huge, job.slots[place]
      at, count = at + 14, count + 1
    end
  end
  core.state_put_bodies(job.copy, job.slots, shared, atom_lists.send(rows, at), count)
end

-- Gives the function that `contacts.put` needs. It finds an entity's new slot and shape by binary search on its id.
local function locator(job)
  return function(party)
    local entries, id, low, high = job.entries, party.id, 1, job.size
    while low < high do
      local middle = math.floor((low + high) / 2)
      if entries[middle]._state.id < id then
        low = middle + 1
      else
        high = middle
      end
    end
    if job.order[low] == party then
      return job.slots[low], (entries[low]._archetype or entries[low]._baseline).shape
    end
  end
end

local function put_attachments(job)
  local locate = locator(job)
  for place = 1, job.size do
    local entry = job.entries[place]
    if entry._parent and entry._archetype then
      local slot, parent, x, y, z = job.slots[place], locate(entry._parent), parts(entry._local_position)
      local linked = core.link_family(job.copy, slot, parent, x, y, z, entry._local_rotation:unpack())
      if not linked or entry._state.id == 1 then
        damaged("an attachment")
      end
    end
  end
  if not core.label_families(job.copy) then
    damaged("a circle of attachments")
  end
end

local function build_copy(job, past)
  local world = job.world
  job.copy = core.state_copy(world[1], job.header.tick)
  core.reserve_calls(job.copy, #job.timers)
  core.reserve_changes(job.copy, #job.changes)
  remove_doomed(job)
  put_bodies(job)
  put_attachments(job)
  contacts.put(job.contacts, job.copy, nil, locator(job))
  if not core.state_read_past(job.copy, job.slots, job.size, world.history, past) then
    damaged("the history")
  end
end

---@param world carom.World
---@param bytes string
---@param buffers carom.SnapshotBuffers
---@param originals? any[] The objects of the writer of those bytes, whose tables are then kept.
---@param other_model? fun(name: string): carom.Shape See carom.Reader.
---@return carom.Restore
function restore.stage(world, bytes, buffers, originals, other_model)
  local tape, count = format.open(bytes, "world snapshot")
  local job = readers.new(world, tape, count, buffers) --[[@as carom.Restore]]
  job.entries, job.slots, job.rows = buffers.entries, buffers.slots, buffers.rows
  job.members, job.order, job.removed, job.doomed, job.implied = {}, {}, {}, {}, {}
  job.originals, job.last_placing, job.size = originals, 0, 0
  job.other_model = other_model
  local at
  job.header, at = read_header(tape, save.check_settings(job))
  at = read_records(job, read_roster(job, at))
  job.contacts, at = contacts.read(job, at)
  local past = tape[at + 1]
  job.timers, at = waiting_timers.read(job, at + 1)
  job.changes, at = past_changes.read(job, at)
  job.grids, at = grids.read(job, at)
  past_changes.rebuild_blocks(job.changes, job.grids)
  readers.finish(job, at, read_removed)
  build_copy(job, format.typed(past, "string", "the history"))
  return job
end

-- Storing nil under a key that a table lacks would make it grow.
local function assign(state, name, value)
  if value ~= nil or rawget(state, name) ~= nil then
    state[name] = value
  end
end

local function commit_member(entry, slot)
  local state = entry._state
  local arrives = not state.valid
  if arrives then
    lifecycle.thaw(state)
    registry.occupy(state, slot)
  elseif state.sleeping then
    body.ride(state, nil)
  end
  assign(state, "_baseline", entry._baseline or nil)
  if entry._archetype then
    if (archetypes.assign(state, entry._archetype) or arrives) and state.contents ~= 0 then
      registry.tag(state)
    end
    records.assign(state, entry, arrives)
    if entry._parent then
      body.mark_joined(state)
      body.mark_joined(getmetatable(entry._parent))
    end
    if entry.sleeping then
      body.ride(state, true)
    end
  end
end

local function commit_header(world, header)
  world.gravity = header.gravity
  scheduler.set_tick(world, header.tick)
  placements.set_count(world, header.placings)
  random.set_words(world, header.random)
end

---@param job carom.Restore
function restore.commit(job)
  local world = job.world
  activity.forget(world, registry.list(world))
  for _, state in ipairs(job.doomed) do
    body.detach(state)
  end
  core.state_adopt(world[1], job.copy)
  for _, state in ipairs(job.doomed) do
    lifecycle.retire(state)
  end
  for place = 1, job.size do
    commit_member(job.entries[place], job.slots[place])
  end
  for place = 1, job.size do
    local entry = job.entries[place]
    if entry._archetype then
      body.send_motion(entry._state)
    end
  end
  for _, entry in ipairs(job.removed) do
    lifecycle.thaw(entry._state)
    archetypes.assign(entry._state, entry._archetype)
    records.assign_removed(entry._state, entry)
  end
  readers.commit(job)
  for _, entry in ipairs(job.removed) do
    lifecycle.freeze(entry._state)
    registry.note_removed(entry._state)
  end
  commit_header(world, job.header)
  registry.replace(world, job.members, job.order, job.header.last_id)
  world.state, world.worldspawn = job.objects[1], job.members[1] or world.worldspawn
  timers.restore(world, job.timers)
  changes.replace(world, job.changes)
  grids.commit(world, job.grids)
  shapes.remember_only(job)
  contacts.commit(job.contacts)
end

return restore
