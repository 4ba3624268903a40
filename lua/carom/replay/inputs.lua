-- A tick's inputs: any value that a snapshot can hold. Entities in it are found again by id.
local check = require("carom.check")
local entity = require("carom.entity.class")
local readers = require("carom.snapshot.reader")
local writers = require("carom.snapshot.writer")
local pairs = require("carom.traverse").pairs

local inputs = {}

---@param world carom.World
---@param value any
---@return any[] record
function inputs.write(world, value)
  local writer = writers.new(world, { "inputs" }, false, true)
  if value ~= nil then
    writers.finish(writer, writers.value(writer, 1, value, "recorder", "inputs"))
  end
  return writer.tape
end

---@param world carom.World
---@param record any[]
---@return any
function inputs.read(world, record)
  if #record == 1 then
    return nil
  end
  local reader = readers.new(world, record, #record)
  local value, at = readers.value(reader, 1)
  readers.finish(reader, at)
  readers.commit(reader)
  return value
end

---What is done with inputs unless the game says otherwise: each is the `input` of the entity, or the id, that is
---its key. That of an entity which has gone is dropped.
---@param world carom.World
---@param given any
function inputs.apply(world, given)
  for key, input in pairs(given == nil and {} or check.table(given, "inputs")) do
    if type(key) ~= "number" and not entity.state_of(key) then
      check.wrong(key, "each key of inputs", "an entity or an id, unless options.apply is given")
    end
    local target = type(key) == "number" and world:entity(key) or key
    if type(target) == "table" and target.valid then
      target.input = input
    end
  end
end

return inputs
