-- Snapshots and checksums, of worlds and of single entities.
local atom_lists = require("carom.snapshot.atom_lists")
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")
local format = require("carom.snapshot.format")
local maps = require("carom.map")
local migration = require("carom.snapshot.migration")
local restore = require("carom.snapshot.restore")
local save = require("carom.snapshot.save")
local scheduler = require("carom.world.scheduler")
local shapes = require("carom.snapshot.shapes")
local single = require("carom.snapshot.single_entity")
local writers = require("carom.snapshot.writer")

---@class carom.World
local World = require("carom.world.class")
---@class carom.Entity
local Entity = entity.methods

---Long lists that every snapshot and restore of a world uses again, so that they make little garbage.
---@class carom.SnapshotBuffers
---@field tape any[]
---@field plan any[]
---@field targets any[]
---@field entries carom.Entry[]
---@field slots integer[]
---@field rows number[]

local function buffers_of(world)
  world._buffers = world._buffers
    or { tape = {}, plan = {}, targets = {}, entries = {}, slots = {}, rows = {} }
  return world._buffers
end

local function begin(world, what, canonical, detached)
  scheduler.check_between_ticks(world, what)
  return writers.new(world, buffers_of(world).tape, canonical, detached)
end

local function take(world)
  local writer = begin(world, "snapshot", false, false)
  local bytes = atom_lists.pack(writer.tape, save.write(writer), format.prefix("world snapshot"))
  shapes.remember_only(writer)
  return bytes, writer.objects
end

local function stage(world, bytes, originals)
  return restore.stage(world, bytes, buffers_of(world), originals)
end

local function put_back(world, bytes, originals)
  local job, message = format.attempt(stage, world, bytes, originals)
  if not job then
    return nil, message
  end
  scheduler.drop_tick(world)
  restore.commit(job)
  return true
end

local function migrate(world, bytes, former_map)
  local job, message = format.attempt(migration.stage, world, former_map, function(other_model)
    return restore.stage(world, bytes, buffers_of(world), nil, other_model)
  end)
  if not job then
    return nil, message
  end
  scheduler.drop_tick(world)
  restore.commit(job)
  return true, migration.finish(world, job.migration)
end

local RESTORE_OPTIONS = { migrate = true, former_map = true }

---The whole simulation as a string. A field that cannot be stored raises an error that names it; fields that
---start with `_` are skipped.
---@return string
function World:snapshot()
  World._check(self)
  return (take(self))
end

---Puts the world into the state of a snapshot, all or nothing, without any callback. It needs the same map,
---placed geometry and classes. An entity that is in both keeps its object.
---@param bytes string
---@param options? { migrate?: boolean, former_map?: carom.Map } With `migrate`, the map may have been edited since.
---@return true? restored
---@return string|carom.MigrationReport|nil message Why not; or with `migrate`, what was done.
function World:restore(bytes, options)
  World._check(self)
  scheduler.check_outside_ticks(self, "restore")
  check.string(bytes, "bytes")
  -- `world:restore(assert(read(path)))` passes on whatever else the reader gave.
  if type(options) ~= "table" then
    return put_back(self, bytes)
  end
  check.options(options, "options", RESTORE_OPTIONS)
  if options.former_map ~= nil and not maps.is(options.former_map) then
    check.wrong(options.former_map, "options.former_map", "a map from carom.load")
  elseif options.migrate ~= nil and check.boolean(options.migrate, "options.migrate") then
    return migrate(self, bytes, options.former_map)
  end
  return put_back(self, bytes)
end

---Sixteen hexadecimal digits that are the same for equal worlds, on every platform.
---@return string
function World:checksum()
  World._check(self)
  local writer = begin(self, "checksum", true, false)
  return (core.digest(writer.tape, save.write(writer)))
end

---This entity as a string, with the triggers that it is in. Other entities are only named.
---@return string
function Entity:snapshot()
  local state = entity.living(self)
  local writer = begin(state.world, "snapshot", false, true)
  local bytes = atom_lists.pack(writer.tape, single.write(writer, state), format.prefix("entity snapshot"))
  shapes.remember(writer)
  return bytes
end

---Puts the entity into the state of a snapshot of the same id and class, from this world or another.
---@param bytes string
---@return true? restored
---@return string? message Why not.
function Entity:restore(bytes)
  local state = entity.living(self)
  scheduler.check_between_ticks(state.world, "restore")
  local job, message = format.attempt(single.stage, state, check.string(bytes, "bytes"))
  if not job then
    return nil, message
  end
  single.commit(state, job)
  return true
end

local snapshot = {}

---Notes the world's state. The function that it gives goes back to it, with the very same tables.
---@param world carom.World
---@return fun()
function snapshot.bookmark(world)
  local bytes, objects = take(world)
  return function()
    assert(put_back(world, bytes, objects))
  end
end

return snapshot
