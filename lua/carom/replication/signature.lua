-- What two worlds must share before one can mirror the other, each part as a short text.
local classes = require("carom.world.classes")
local core = require("carom.core")
local placements = require("carom.entity.placements")
local records = require("carom.replication.records")
local shape = require("carom.shape")
local shapes = require("carom.snapshot.shapes")
local stored_keys = require("carom.stored_keys")
local vec3 = require("carom.vec3")

local signature = {}

local function append(tape, ...)
  for index = 1, select("#", ...) do
    tape[#tape + 1] = select(index, ...)
  end
end

local function sorted_names(fields)
  local names = {}
  for name in pairs(fields) do
    names[#names + 1] = type(name) == "string" and not stored_keys.hidden(name) and name or nil
  end
  table.sort(names, stored_keys.before)
  return names
end

-- Functions and tables are left out, so that a server may have callbacks that its clients lack.
local function append_class(tape, name, class)
  append(tape, name)
  for _, key in ipairs(sorted_names(class)) do
    local value, kind = class[key], type(class[key])
    if kind == "number" or kind == "string" or kind == "boolean" then
      append(tape, key, value)
    elseif shape.is(value) then
      append(tape, key, shapes.key(value))
    elseif vec3.is(value) then
      append(tape, key, value:unpack())
    end
  end
end

local function classes_digest(world)
  local tape = {}
  for _, name in ipairs(sorted_names(classes.records(world))) do
    if classes.is_defined(world, name) then
      append_class(tape, name, classes.record(world, name).whole)
    end
  end
  return core.digest(tape)
end

local function geometry_digest(world)
  local tape, baselines = {}, placements.baselines(world)
  for number = 1, placements.count(world) do
    local baseline = baselines[number]
    if baseline and baseline.early then
      append(tape, number, shapes.key(baseline.shape), baseline.contents, baseline.position:unpack())
      append(tape, baseline.rotation:unpack())
      append(tape, baseline._scale:unpack())
    end
  end
  return core.digest(tape)
end

local function schema_digest()
  local tape = {}
  for _, field in ipairs(records.rows) do
    append(tape, field.name, field.type)
  end
  return core.digest(tape)
end

---@param world carom.World
---@return { [1]: string, [2]: string }[] # The name of each part, and its text.
function signature.of(world)
  return {
    { "release of carom", schema_digest() },
    { "map", core.digest({ world.map and world.map._digest or "" }) },
    { "tick_rate, up, meter or skin", core.digest({ world.tick_rate, world.up, world.meter, world.skin }) },
    { "map of placed geometry", geometry_digest(world) },
    { "set of classes", classes_digest(world) },
  }
end

return signature
