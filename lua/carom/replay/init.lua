-- Replays: a snapshot, then each tick's inputs and outcome. docs/networking.md describes them.
local World = require("carom.world.class")
local check = require("carom.check")
local file = require("carom.replay.file")
local flat_state = require("carom.replay.flat_state")
local format = require("carom.snapshot.format")
local inputs = require("carom.replay.inputs")
local version = require("carom.version")
local stream = require("carom.stream")
local writing = require("carom.writing")

---@alias carom.Apply fun(world: carom.World, inputs: any)

---@class carom.RecordOptions
---@field apply? carom.Apply Gives a tick's inputs to the world. By default each is the `input` of the entity, or id, that is its key.
---@field fields? boolean `false` stores only a checksum each tick: smaller and faster, but only the tick of a difference is named.
---@field map? string The map's path, for `carom replay`.
---@field script? string The script's path, likewise.

---@class carom.ReplayHeader
---@field version string The release of carom that recorded it.
---@field map? string
---@field script? string
---@field options carom.WorldOptions Those of the recorded world.

---@class carom.Difference
---@field tick integer
---@field entity? integer Its id. Nil for a field of the world, such as `state.score` or `random`.
---@field classname? string
---@field field? string A path, such as `input.jump`. Nil if the replay has no fields, or none of them differs.
---@field recorded string The value in the file, as text.
---@field replayed string

---@class carom.ReplayReport
---@field ticks integer How many were run.
---@field finished boolean Whether the run reached the mark that `recorder:close` leaves.
---@field difference? carom.Difference The first; the world is left at that tick.
---@field error? string What a tick raised, where that ended the run.

---@class carom.Recorder
---@field package _world carom.World
---@field package _path string
---@field package _file file*?
---@field package _failure string?
---@field package _apply carom.Apply
---@field package _flat_state carom.FlatState?
local Recorder = { __name = "carom.recorder" }
Recorder.__index = Recorder

---@class carom.replay
local replay = {}

local RECORD_OPTIONS =
  { apply = check.callable, fields = check.boolean, map = check.string, script = check.string }
local PLAY_OPTIONS = { apply = check.callable }

-- In the order of the header.
local WORLD_OPTIONS = { "tick_rate", "up", "meter", "skin", "history" }
local FIRST_OPTION, SNAPSHOT, HAS_FIELDS = 5, 10, 11

local function check_arguments(world, path, options, known)
  if getmetatable(world) ~= World then
    check.wrong(world, "world", "a world")
  end
  check.string(path, "path")
  check.options(options, "options", known)
  for name, value in pairs(options or {}) do
    known[name](value, "options." .. name)
  end
  return options or {}
end

local function write(self, bytes)
  if not self._file then
    return nil, self._failure
  elseif not stream.is_open(self._file) then
    check.fail("the recorder has been collected")
  end
  local written, cause = writing.append(self._file, bytes)
  if not written then
    self._file:close()
    self._file, self._failure = nil, ("%s: %s"):format(self._path, cause)
  end
  return written, self._failure
end

local function add_changes(self, atoms)
  if self._flat_state then
    local now = flat_state.of(self._world)
    flat_state.write_changes(atoms, self._flat_state, now)
    self._flat_state = now
  end
  return file.record(atoms)
end

---Starts a replay file with the world as it is now. From here on, change the world only through `recorder:step`.
---@param world carom.World
---@param path string
---@param options? carom.RecordOptions
---@return carom.Recorder? recorder
---@return string? message
function replay.record(world, path, options)
  options = check_arguments(world, path, options, RECORD_OPTIONS)
  local header = { "header", version, options.map or false, options.script or false }
  for _, name in ipairs(WORLD_OPTIONS) do
    header[#header + 1] = world[name]
  end
  header[SNAPSHOT], header[HAS_FIELDS] = world:snapshot(), options.fields ~= false
  local self = { _world = world, _path = path }
  self._apply, self._flat_state = options.apply or inputs.apply, header[HAS_FIELDS] and {} or nil
  local handle, message = writing.begin(path, format.prefix("replay") .. add_changes(self, header))
  if not handle then
    return nil, message
  end
  self._file = handle
  return (setmetatable(self, Recorder))
end

local function run_tick(world, apply, given)
  apply(world, given)
  world:step()
end

---Writes a tick's inputs, applies a copy of them, runs the tick, and writes its outcome. The inputs come first so
---that a tick that crashes is in the file. A file that cannot be written does not stop the world.
---@param given? any
---@return true? written
---@return string? message
function Recorder:step(given)
  check.self(self, Recorder, "recorder")
  if not self._file and not self._failure then
    check.fail("the recorder has been closed")
  end
  local world = self._world
  local record = inputs.write(world, given)
  write(self, file.record(record))
  local ran, failure = pcall(run_tick, world, self._apply, inputs.read(world, record))
  local written, message = write(self, add_changes(self, { "outcome", world:checksum(), ran }))
  if not ran then
    error(failure, 0)
  end
  return written, message
end

---Marks the replay as finished. It may be called twice.
---@return true? closed
---@return string? message
function Recorder:close()
  check.self(self, Recorder, "recorder")
  if self._file and write(self, file.record({ "end" })) then
    local closed, cause = self._file:close()
    self._file, self._failure = nil, not closed and ("%s: %s"):format(self._path, cause) or nil
  end
  return not self._failure or nil, self._failure
end

local function read_header(next_record)
  local record = next_record() or format.damaged("cut short before the first tick")
  if record[1] ~= "header" then
    format.damaged("its header")
  end
  local header = { version = format.typed(record[2], "string", "its header"), options = {} }
  header.map, header.script =
    format.optional_string(record[3], "a path"), format.optional_string(record[4], "a path")
  for index, name in ipairs(WORLD_OPTIONS) do
    header.options[name] =
      format.typed(record[FIRST_OPTION + index - 1], name == "up" and "string" or "number", name)
  end
  return header, record
end

local function with_file(path, action, ...)
  local handle, message = stream.open(path, "rb")
  if not handle then
    return nil, message
  end
  local result, cause = format.attempt(function(...)
    return (action(file.reader(handle), ...))
  end, ...)
  handle:close()
  return result, cause and ("%s: %s"):format(path, cause)
end

---What a replay says about the world that it needs.
---@param path string
---@return carom.ReplayHeader? header
---@return string? message
function replay.header(path)
  return with_file(check.string(path, "path"), read_header)
end

local function compare(world, outcome, recorded)
  local checksum, expected = world:checksum(), format.typed(outcome[2], "string", "a checksum")
  if recorded then
    flat_state.read_changes(outcome, 3, recorded)
  end
  if checksum ~= expected then
    local difference = recorded and flat_state.first_difference(recorded, flat_state.of(world))
    difference = difference or { recorded = expected, replayed = checksum }
    difference.tick = world.tick
    return difference
  end
end

local function expect(record, kind)
  return record and (record[1] == kind and record or format.damaged("the order of its records"))
end

local function begin(next_record, world)
  local _, header = read_header(next_record)
  local snapshot = format.typed(header[SNAPSHOT], "string", "its header")
  local recorded = format.typed(header[HAS_FIELDS], "boolean", "its header") and {} or nil
  if recorded then
    flat_state.read_changes(header, HAS_FIELDS, recorded)
  end
  local restored, message = world:restore(snapshot)
  if not restored then
    format.refuse("%s", message)
  end
  return recorded
end

-- An error that the recorded game had too, and lived through, does not end the run.
local function play(next_record, world, apply)
  local recorded, report = begin(next_record, world), { ticks = 0, finished = false }
  for record in next_record do
    if record[1] == "end" then
      report.finished = true
      return next_record() and format.damaged("records after its end") or report
    end
    local ran, failure = pcall(run_tick, world, apply, inputs.read(world, expect(record, "inputs")))
    local outcome = expect(next_record(), "outcome")
    report.ticks, report.difference = report.ticks + 1, outcome and compare(world, outcome, recorded)
    report.error = not ran and not (outcome and outcome[3] == false) and tostring(failure) or nil
    if report.difference or report.error then
      break
    end
  end
  return report
end

---Runs a replay in a world with the same map, placed geometry and classes, up to the first difference.
---@param world carom.World
---@param path string
---@param options? { apply?: carom.Apply }
---@return carom.ReplayReport? report
---@return string? message Why the file cannot be read or run.
function replay.play(world, path, options)
  options = check_arguments(world, path, options, PLAY_OPTIONS)
  return with_file(path, play, world, options.apply or inputs.apply)
end

return replay
