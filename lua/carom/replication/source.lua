-- The sending end of replication. A scan finds what has changed in a world, and keeps an entry for each entity.
local body_roles = require("carom.entity.class")
local core = require("carom.core")
local entries = require("carom.replication.entry")
local quat = require("carom.quat")
local records = require("carom.replication.records")
local registry = require("carom.entity.registry")
local timers = require("carom.entity.timers")
local values = require("carom.replication.values")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

---@class carom.ReplicationPolicy
---@field audience fun(entity: carom.Entity, name: any): "all"|"owner"|"none" Who gets a field of the script's.
---@field predicts fun(entity: carom.Entity, has_pushed: boolean): boolean Whether every reader runs it.

---@class carom.Source
---@field entries carom.Replica[] The world's own, and those of the living entities.
---@field by_id table<integer, carom.Replica>
---@field lost carom.Replica[] The pieces of the level that have been removed.
---@field level integer Up to this id, a reader has the same placed geometry before it is told anything.
---@field world carom.World
---@field step number What positions are rounded to.
---@field writer table
---@field tables table[]
---@field copies table[]
---@field sizes integer[]
local Source = {}
Source.__index = Source

local ROWS, NO_STATE = records.rows, {}

-- A copy that is like no value, so that the field is encoded in every scan.
local UNLIKE = setmetatable({}, {})

-- Only a reader that runs an entity needs these.
local FOR_PREDICTORS =
  { update = true, next_think = true, _carry_tick = true, _carry_velocity = true, _carry_spin = true }

-- Whether all rows of the schema are as in the last scan. It is unrolled, since LuaJIT is slow on keys that vary.
local are_rows_same
do
  local tests = {}
  for index, field in ipairs(ROWS) do
    tests[index] = ("rawequal(rawget(state, %q), seen[%d])"):format(field.name, index)
  end
  local text = "local rawequal, rawget = ... return function(state, seen) return %s end"
  are_rows_same = assert(load(text:format(table.concat(tests, " and ")), "=replication"))(rawequal, rawget)
end

local function made_by(state)
  return rawget(state, "_placed") and records.PLACED
    or state._role % body_roles.TERRAIN >= body_roles.STATIC and records.INERT
    or records.SPAWNED
end

local function add(self, entry, fields)
  local index = #self.entries + 1
  self.entries[index], self.tables[index], self.copies[index], self.sizes[index] = entry, fields, {}, 0
  self.by_id[entry.id] = entry
end

local function add_entity(self, entity, tick)
  local state = getmetatable(entity)
  local head = core.atoms_join({ state.classname or false, made_by(state) }, 2)
  local entry = entries.new(state.id, entity, head, self.step, tick)
  entry.state, entry.seen, entry.placed = state, {}, made_by(state) == records.PLACED
  if state.shape and state.shape._kinds then
    entry.is_blocks, entry.placed, entry.chunks = true, true, {}
  end
  add(self, entry, entity)
end

local function drop(self, index, changed)
  local entry, last = self.entries[index], #self.entries
  for _, list in ipairs({ self.entries, self.tables, self.copies, self.sizes }) do
    list[index] = list[last]
    list[last] = nil
  end
  self.by_id[entry.id], entry.gone, changed[#changed + 1] = nil, true, entry
  self.lost[#self.lost + 1] = entry.id <= self.level and entry or nil
end

-- New entities have the highest ids, unless a restore has brought some back.
local function update_roster(self, tick, changed)
  for index = #self.entries, 2, -1 do
    if not self.entries[index].state.valid then
      drop(self, index, changed)
    end
  end
  local living = registry.list(self.world)
  for index = #living, 1, -1 do
    if #self.entries > #living then
      break
    elseif not self.by_id[living[index].id] then
      add_entity(self, living[index], tick)
    end
  end
end

local function scan_script_field(self, index, key, tick)
  local entry, copy, value = self.entries[index], self.copies[index], rawget(self.tables[index], key)
  local audience, is_nil =
    entry.entity and self.policy.audience(entry.entity, key) or "all", type(value) == "nil"
  if audience ~= "none" then
    self.writer.holder = entry.entity or "world.state"
    entries.put(entry, key, entries.script_field(self.writer, key, value), is_nil, audience, tick)
    value = self.writer.shares and UNLIKE or values.copy(value)
  end
  self.sizes[index] = self.sizes[index] + (type(copy[key]) == "nil" and 1 or 0) - (is_nil and 1 or 0)
  copy[key] = value
end

local function scan_row(self, entry, index, tick)
  local state, field = entry.state, ROWS[index]
  local name, usual = field.name, state._class.known[field.name]
  local value = rawget(state, name)
  if type(usual) == "nil" then
    usual = field.default
  end
  if type(value) == "nil" then
    value = field.default
  end
  if value ~= usual or entry.by_key[field] then
    local audience = FOR_PREDICTORS[name] and "predictor" or "all"
    self.writer.holder = entry.entity
    entries.put(
      entry,
      field,
      entries.known_field(self.writer, index, name, value),
      value == usual,
      audience,
      tick
    )
  end
end

local function scan_rows(self, entry, tick)
  local state, seen = entry.state, entry.seen
  for index = 1, #ROWS do
    local value = rawget(state, ROWS[index].name)
    if not (entry.sample and rawequal(value, seen[index])) then
      scan_row(self, entry, index, tick)
      seen[index] = value
    end
  end
  entry.is_revised = true
  local predicted = self.policy.predicts(entry.entity, state._carry_tick ~= nil) and true or false
  if predicted ~= entry.predicted or state.owner ~= entry.owner then
    entry.predicted, entry.owner = predicted, state.owner
    entries.renew(entry, tick)
  end
end

local function is_same_solid(state, sample)
  return state.shape == sample.shape
    and state.contents == sample.contents
    and state._scale == sample.scale
    and state._parent == sample.parent
    and not sample.parent
end

-- Each chunk of a grid of blocks travels as a field.
local function scan_blocks(self, entry, tick)
  local blocks = entry.entity
  for _, place in ipairs(blocks:chunks(entry.mark)) do
    local name = ("%d %d %d"):format(place[1], place[2], place[3])
    entry.chunks[name], place[4] = entry.chunks[name] or {}, blocks:read_chunk(place[1], place[2], place[3])
    local bytes = entries.known_field(self.writer, records.CHUNK, name, place)
    entries.put(entry, entry.chunks[name], bytes, false, "all", tick)
  end
  entry.mark = blocks:mark(entry.mark)
end

-- A solid that stands still is sent exactly, since a predicted entity may stand on it.
local function scan_motion(entry, tick)
  local state, before = entry.state, entry.sample
  local position, velocity, rotation = state.position, state.velocity, state.rotation
  local still = velocity == vec3.zero
  if before then
    still = position == before.position
      and (rawequal(rotation, before.rotation) or rotation == before.rotation)
  end
  local exact = still and state.contents ~= 0 and (state.sleeping or not state.update)
  if
    not (still and before and velocity == before.velocity and exact == before.exact)
    or entry.is_revised and not is_same_solid(state, before)
  then
    local sample =
      { position = state.position, velocity = state.velocity, rotation = rotation, exact = exact }
    sample.shape, sample.contents, sample.scale = state.shape, state.contents, state._scale
    if state._joined then
      sample.joined, sample.parent = true, state._parent
      sample.local_position, sample.local_rotation = state._local_position, state._local_rotation
    end
    entries.move(entry, sample, tick)
  end
  entry.is_revised = false
end

local function is_same_list(a, b)
  for index = 1, math.max(#a, #b) do
    if a[index] ~= b[index] then
      return false
    end
  end
  return true
end

local function put_timers(self, entry, waiting, tick)
  local list = {}
  for index, timer in ipairs(waiting) do
    list[index] = { timer, timer._arguments }
  end
  self.writer.holder = entry.entity
  local bytes = entries.known_field(self.writer, records.TIMERS, "timers", list)
  entries.put(entry, timers, bytes, #list == 0, "predictor", tick)
end

local function scan_timers(self, tick)
  local before, now = self.timers, {}
  for _, timer in ipairs(timers.save(self.world)) do
    local entry = self.by_id[timer._id]
    now[entry] = now[entry] or {}
    table.insert(now[entry], timer)
  end
  for entry in next, before do
    if not now[entry] then
      put_timers(self, entry, {}, tick)
    end
  end
  for entry, waiting in next, now do
    if not is_same_list(waiting, before[entry] or {}) then
      put_timers(self, entry, waiting, tick)
    end
  end
  self.timers = now
end

local function is_as_placed(self, index)
  local state = self.entries[index].state
  local baseline = rawget(state, "_baseline")
  for _, field in ipairs(ROWS) do
    if rawget(state, field.name) ~= nil and state[field.name] ~= (baseline[field.name] or field.default) then
      return false
    end
  end
  return self.sizes[index] == 0
    and state.position == baseline.position
    and state.rotation == baseline.rotation
    and state.velocity == vec3.zero
end

-- The level is the pieces that were placed first of all, whose ids are therefore the same in every world.
local function find_level(self)
  for _, entity in ipairs(registry.list(self.world)) do
    local baseline = rawget(getmetatable(entity), "_baseline")
    if entity.id == self.level + 1 and baseline and baseline.early and baseline.number == self.level then
      self.level = entity.id
    end
  end
end

local function is_level(self, entry)
  return entry.placed and entry.id <= self.level
end

---Brings the entries up to date. Call it between ticks, and at most once for each.
---@return carom.Replica[] changed With those that have gone.
function Source:scan()
  local world, changed, is_first = self.world, {}, #self.entries == 1
  local tick = world.tick
  if is_first then
    find_level(self)
  end
  update_roster(self, tick, changed)
  self.tables[1] = type(world.state) == "table" and world.state or NO_STATE
  local gravity = entries.known_field(self.writer, records.GRAVITY, "gravity", world.gravity)
  entries.put(self.entries[1], self, gravity, false, "all", tick)
  local found = core.changed_keys(self.tables, self.copies, self.sizes)
  for at = 1, #found, 2 do
    scan_script_field(self, found[at], found[at + 1], tick)
  end
  scan_timers(self, tick)
  for index, entry in ipairs(self.entries) do
    if index > 1 then
      if not (entry.sample and are_rows_same(entry.state, entry.seen)) then
        scan_rows(self, entry, tick)
      end
      scan_motion(entry, tick)
      if entry.is_blocks then
        scan_blocks(self, entry, tick)
      end
    end
    if is_first and is_level(self, entry) and is_as_placed(self, index) then
      entry.changed, entry.changed_for_owner = 0, 0
    elseif entry.changed_for_owner == tick then
      changed[#changed + 1] = entry
    end
  end
  return changed
end

---The record that takes an entity away from a reader.
---@param id integer
---@return string
function Source:removal(id)
  return (core.record_pack(id, records.GONE, self.step, ""))
end

local ALL_MOTION = records.POSITION + records.VELOCITY + records.ROTATION

---A sample as a reader that does not predict the entity has it: rounded.
---@param sample carom.Sample
---@return carom.Sample
function Source:as_received(sample)
  if sample.exact then
    return sample
  end
  local x, y, z = sample.position:unpack()
  local vx, vy, vz = sample.velocity:unpack()
  local record = core.record_pack(0, ALL_MOTION, self.step, "", x, y, z, vx, vy, vz, sample.rotation:unpack())
  local n = { select(5, core.record_unpack(record, 0, self.step)) }
  return {
    position = vec3.new(n[1], n[2], n[3]),
    velocity = vec3.new(n[4], n[5], n[6]),
    rotation = quat.new(n[7], n[8], n[9], n[10]),
    contents = sample.contents,
  }
end

---@param world carom.World
---@param policy carom.ReplicationPolicy
---@return carom.Source
return function(world, policy)
  local self = setmetatable({
    world = world,
    policy = policy,
    step = records.step(world),
    writer = { world = world },
    entries = {},
    by_id = {},
    lost = {},
    level = 1,
    -- Beside each entry: the table of the script's fields, its copy from the last scan, and how many keys that has.
    tables = {},
    copies = {},
    sizes = {},
    timers = {},
  }, Source)
  add(self, entries.new(records.WORLD, nil, "", self.step, world.tick), NO_STATE)
  return self
end
