-- What a source knows of one entity: each field as bytes, and the tick at which it last changed. A record holds all
-- that has changed since a given tick, as absolute values, so no reader needs an earlier state to decode it. Both
-- the fields and the records are encoded once, however many readers there are.
local core = require("carom.core")
local records = require("carom.replication.records")
local values = require("carom.replication.values")

---@alias carom.Audience "all"|"owner"|"predictor"|"none"

---@class carom.ReplicaField
---@field key any
---@field bytes string
---@field tick integer
---@field audience carom.Audience
---@field usual boolean A new entity has this value anyway, so a whole record leaves it out.

---The motion and the solid of an entity at one tick. It never changes.
---@class carom.Sample
---@field position carom.Vec3
---@field velocity carom.Vec3
---@field rotation carom.Quat
---@field shape? carom.Shape
---@field scale? carom.Vec3
---@field contents integer
---@field exact? boolean
---@field joined? boolean It is attached, or something is to it.
---@field parent? carom.Entity
---@field local_position? carom.Vec3
---@field local_rotation? carom.Quat

---@class carom.Replica
---@field id integer
---@field entity? carom.Entity None for the world's own entry.
---@field owner? carom.Entity
---@field gone? true
---@field placed? boolean It is placed geometry, or blocks.
---@field is_blocks? boolean
---@field [string] any What the source keeps for its scans.
---@field predicted boolean
---@field changed integer The tick of the last change that all can see; 0 for geometry that is as it was placed.
---@field changed_for_owner integer
---@field sample? carom.Sample
---@field born integer A reader that knows it from before this tick needs a whole record.
---@field head string What a whole record starts with.
---@field fields carom.ReplicaField[]
---@field by_key table<any, carom.ReplicaField>
---@field fields_changed integer
---@field emptied integer How often a field has been removed since `born`.
---@field cache? table<integer, string>
---@field step number
local Entry = {}
Entry.__index = Entry

local entries = {}

-- Removed fields are remembered until there are this many, and they are most of all.
local EMPTIED_SLACK = 64

---@param id integer
---@param entity carom.Entity?
---@param head string
---@param step number
---@param tick integer
---@return carom.Replica
function entries.new(id, entity, head, step, tick)
  return setmetatable({
    id = id,
    entity = entity,
    head = head,
    step = step,
    predicted = false,
    fields = {},
    by_key = {},
    emptied = 0,
    born = tick,
    changed = tick,
    changed_for_owner = tick,
    fields_changed = tick,
    moved = tick,
    accelerated = tick,
    turned = tick,
  }, Entry)
end

local function touch(self, tick, for_all)
  self.changed, self.changed_for_owner, self.cache = for_all and tick or self.changed, tick, nil
end

---Makes every reader's next record whole.
---@param self carom.Replica
---@param tick integer
function entries.renew(self, tick)
  local kept = {}
  for _, field in ipairs(self.fields) do
    if field.usual then
      self.by_key[field.key] = nil
    else
      kept[#kept + 1] = field
    end
  end
  self.fields, self.emptied, self.born = kept, 0, tick
  touch(self, tick, true)
end

---@param self carom.Replica
---@param key any What tells the field from the entry's others.
---@param bytes string Its key and its value.
---@param usual boolean
---@param audience carom.Audience
---@param tick integer
function entries.put(self, key, bytes, usual, audience, tick)
  local field = self.by_key[key]
  if field and field.bytes == bytes or not field and usual then
    return
  elseif not field then
    field = { key = key, bytes = bytes, tick = tick, audience = audience, usual = usual }
    self.by_key[key], self.fields[#self.fields + 1] = field, field
  end
  field.bytes, field.usual, field.audience, field.tick, self.fields_changed =
    bytes, usual, audience, tick, tick
  touch(self, tick, audience == "all" or audience == "predictor" and self.predicted)
  self.emptied = self.emptied + (usual and 1 or 0)
  if self.emptied > EMPTIED_SLACK and #self.fields > EMPTIED_SLACK and 2 * self.emptied > #self.fields then
    entries.renew(self, tick)
  end
end

---@param self carom.Replica
---@param sample carom.Sample
---@param tick integer
function entries.move(self, sample, tick)
  local before = self.sample
  local all = not before or before.exact ~= sample.exact
  before = before or sample
  self.moved = (all or before.position ~= sample.position) and tick or self.moved
  self.accelerated = (all or before.velocity ~= sample.velocity) and tick or self.accelerated
  self.turned = (all or before.rotation ~= sample.rotation) and tick or self.turned
  self.sample = sample
  touch(self, tick, true)
end

local function field_bytes(self, since, whole, owns, predicts)
  local parts, count = { whole and self.head or "" }, 1
  for _, field in ipairs(self.fields) do
    local audience = field.audience
    local wanted = audience == "all" or audience == "owner" and owns or audience == "predictor" and predicts
    if wanted and field.tick > since and not (whole and field.usual) then
      count = count + 1
      parts[count] = field.bytes
    end
  end
  return table.concat(parts, "", 1, count)
end

local function pack(self, since, owns, controls)
  local whole, predicts, sample = since < self.born, controls or self.predicted, self.sample
  since = whole and -1 or since
  local bytes = self.fields_changed > since and field_bytes(self, since, whole, owns, predicts) or ""
  local flags = (whole and records.WHOLE or 0) + (predicts and records.PREDICTED or 0)
  if not sample then
    return (core.record_pack(self.id, flags, self.step, bytes))
  end
  flags = flags
    + ((predicts or sample.exact) and records.EXACT or 0)
    + (self.moved > since and records.POSITION or 0)
    + (self.accelerated > since and records.VELOCITY or 0)
    + (self.turned > since and records.ROTATION or 0)
  local x, y, z = sample.position:unpack()
  local vx, vy, vz = sample.velocity:unpack()
  return (core.record_pack(self.id, flags, self.step, bytes, x, y, z, vx, vy, vz, sample.rotation:unpack()))
end

---The record that brings a reader up to date.
---@param since integer The tick as of which it has the entity; -1 if it has none.
---@param player? carom.Entity The reader's own.
---@return string
function Entry:record(since, player)
  local controls = player ~= nil and player == self.entity
  local owns = controls or player ~= nil and player == self.owner
  local cache, key = self.cache or {}, 3 * since + (controls and 2 or owns and 1 or 0)
  local record = cache[key]
  if not record then
    record = pack(self, since, owns, controls)
    self.cache, cache[key] = cache, record
  end
  return record
end

local tape = {}

---The bytes of a field of the script's.
---@param writer carom.ValueStream
---@param key any
---@param value any
---@return string
function entries.script_field(writer, key, value)
  local at = 1
  writer.tape, writer.name = tape, key
  if type(key) == "string" then
    tape[1] = records.common[key] or key
  else
    tape[1], at = true, values.write(writer, 1, key)
  end
  return (core.atoms_join(tape, values.write(writer, at, value)))
end

---The same for one that goes by a number.
---@param writer carom.ValueStream
---@param key integer
---@param name string
---@param value any
---@return string
function entries.known_field(writer, key, name, value)
  writer.tape, writer.name, tape[1] = tape, name, key
  return (core.atoms_join(tape, values.write(writer, 1, value)))
end

return entries
