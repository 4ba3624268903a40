-- Writing a whole world: its settings, a roster (each entity's id and archetype), the entities' records, the
-- contacts, the pose history, the timers, the blocks, and last the tables and removed entities that those refer to.
local archetypes = require("carom.snapshot.archetypes")
local baselines = require("carom.snapshot.baselines")
local check = require("carom.check")
local contacts = require("carom.snapshot.contacts")
local core = require("carom.core")
local format = require("carom.snapshot.format")
local grids = require("carom.snapshot.grids")
local layouts = require("carom.snapshot.layouts")
local past_changes = require("carom.snapshot.past_changes")
local placements = require("carom.entity.placements")
local random = require("carom.world.random")
local records = require("carom.snapshot.records")
local registry = require("carom.entity.registry")
local waiting_timers = require("carom.snapshot.waiting_timers")
local writers = require("carom.snapshot.writer")

local getmetatable, rawget = getmetatable, rawget

local save = {}

-- Besides the map, what the saving and the restoring world must have in common.
local SETTINGS = { "tick_rate", "up", "meter", "skin" }

local function map_digest(world)
  return world.map and world.map._digest or ""
end

---Begins a tape with what the restoring world must share with this one.
---@param writer carom.Writer
---@return integer at
function save.write_settings(writer)
  writer.tape[1] = map_digest(writer.world)
  for index, name in ipairs(SETTINGS) do
    writer.tape[index + 1] = writer.world[name]
  end
  return #SETTINGS + 1
end

---@param reader carom.Reader
---@return integer at
function save.check_settings(reader)
  local world, tape = reader.world, reader.tape
  reader.is_other_map = tape[1] ~= map_digest(world)
  if reader.is_other_map and not (reader.other_model and world.map and tape[1] ~= "") then
    format.refuse("the snapshot is of another map")
  end
  for index, name in ipairs(SETTINGS) do
    if tape[index + 1] ~= world[name] then
      format.refuse(
        "the snapshot's world has another %s: %s, not %s",
        name,
        check.describe(tape[index + 1]),
        check.describe(world[name])
      )
    end
  end
  return #SETTINGS + 1
end

local function write_header(writer)
  local world, tape, at = writer.world, writer.tape, save.write_settings(writer)
  tape[at + 1], tape[at + 2], tape[at + 3] = world.gravity, world.tick, registry.last_id(world)
  tape[at + 4] = not writer.canonical and placements.count(world) or 0
  for index, word in ipairs(random.words(world)) do
    tape[at + 4 + index] = word
  end
  return at + 4 + #random.MODULI
end

-- Geometry that matches its baseline is stored in runs of four atoms: first id, `false`, first number of placing and
-- count. `run` is the place on the tape before the latest run, which is extended if this piece continues it.
local function write_unchanged(tape, at, run, id, number)
  if run + 4 == at and tape[run + 1] + tape[run + 4] == id and tape[run + 3] + tape[run + 4] == number then
    tape[run + 4] = tape[run + 4] + 1
    return at, run
  end
  tape[at + 1], tape[at + 2], tape[at + 3], tape[at + 4] = id, false, number, 1
  return at + 4, at
end

local function write_roster(writer, at, order)
  local tape, stored, count, digests, run = writer.tape, {}, 0, {}, 0
  for index = 1, #order do
    local state = getmetatable(order[index])
    local baseline = not writer.canonical and rawget(state, "_baseline")
    if baseline and baselines.matches(state, baseline) then
      digests[#digests + 1] = baselines.digest(baseline)
      at, run = write_unchanged(tape, at, run, state.id, baseline.number)
    else
      count, tape[at + 1] = count + 1, state.id
      stored[count], at = order[index], archetypes.write(writer, at + 1, state)
      if rawget(state, "_placed") then
        tape[at + 1], at = baseline and baseline.number or 0, at + 1
      end
    end
  end
  tape[at + 1], tape[at + 2] = false, core.digest(digests)
  return at + 2, stored
end

local function write_past(world, order)
  local slots = {}
  for index = 1, #order do
    slots[index] = getmetatable(order[index])._slot
  end
  return core.state_write_past(world[1], slots, #order)
end

local function write_removed(writer, at, state)
  return records.write(writer, archetypes.write(writer, at, state), state)
end

---@param writer carom.Writer
---@return integer count Of the atoms on its tape.
function save.write(writer)
  local world = writer.world
  local order = registry.list(world)
  local at, stored = write_roster(writer, write_header(writer), order)
  local known = layouts.of_all(stored)
  for index = 1, #stored do
    at = records.write(writer, at, getmetatable(stored[index]), known[index])
  end
  at = contacts.write(writer, at)
  writer.tape[at + 1] = not writer.canonical and write_past(world, order)
  at = grids.write(writer, past_changes.write(writer, waiting_timers.write(writer, at + 1)))
  return (writers.finish(writer, at, write_removed))
end

return save
