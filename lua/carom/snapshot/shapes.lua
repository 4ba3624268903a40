-- Shapes in snapshots. Equal shapes have one key. A shape is stored with the numbers that make it, unless it is
-- large and the other world must have it anyway: a map's model, or a mesh that is placed or belongs to a class.
local classes = require("carom.world.classes")
local core = require("carom.core")
local format = require("carom.snapshot.format")
local heightfields = require("carom.snapshot.heightfields")
local placements = require("carom.entity.placements")
local shape = require("carom.shape")
local stored_keys = require("carom.stored_keys")
local units = require("carom.units")
local pairs = require("carom.traverse").pairs

local shapes = {
  LACKS_BLOCKS = "the snapshot needs blocks that this world lacks: call add_blocks with the same options first",
}

local DIGEST_SIZE = 16
local LACKS_BASE =
  "the snapshot has edits of a height field that this world's placed geometry and classes lack"
local WEAK_VALUES = { __mode = "v" }

---@class carom.Shape
---@field _origin? { digest: string, name: string, up: string, meter: number } Of a map's model.

---@param value carom.Shape
---@return string
function shapes.key(value)
  local key, origin = rawget(value, "_key"), rawget(value, "_origin")
  if not key then
    key = origin and core.digest({ origin.digest, origin.up, origin.meter }) .. origin.name
      or core.digest({ value._stored_kind or value.kind, value._digest or core.digest(shape.numbers(value)) })
    rawset(value, "_key", key)
  end
  return key
end

local function same_key(candidate, key)
  return shape.is(candidate) and shapes.key(candidate) == key and candidate or nil
end

local function placed_shapes(stream)
  if not stream.placed_shapes then
    stream.placed_shapes = {}
    for _, baseline in pairs(placements.baselines(stream.world)) do
      if not baseline.shape._convex then
        stream.placed_shapes[shapes.key(baseline.shape)] = baseline.shape
      end
    end
  end
  return stream.placed_shapes
end

---@class carom.StoredShapes
---@field met table<string, carom.Shape[]> The shapes of the last snapshot or restore, by key.
---@field held table<string, carom.Shape> The shapes that a snapshot has only named, by key.

local function stored_shapes(world)
  world._stored_shapes = world._stored_shapes or { met = {}, held = {} }
  return world._stored_shapes
end

---Makes the shapes of a whole world's snapshot the ones that the world has met.
---@param stream carom.Writer|carom.Reader
function shapes.remember_only(stream)
  stored_shapes(stream.world).met = stream.met
end

---Lets a restore find a shape that snapshots only name.
---@param world carom.World
---@param value carom.Shape
function shapes.hold(world, value)
  stored_shapes(world).held[shapes.key(value)] = value
end

local function meet(stream, key, value)
  local met = stream.met[key] or setmetatable({ count = 0 }, WEAK_VALUES)
  met.count = met.count + 1
  stream.met[key], met[met.count] = met, value
end

---Adds the shapes of one entity's snapshot to those that the world has met.
---@param stream carom.Writer|carom.Reader
function shapes.remember(stream)
  local known = stored_shapes(stream.world).met
  for key, met in pairs(known) do
    known[key] = met[1] and met or nil
  end
  for key, met in pairs(stream.met) do
    known[key] = known[key] or met
  end
end

---Of the shapes by key, the one with the least key that is of a height field's family, or else `best`.
local function least_relative(field, candidates, best)
  for _, other in pairs(candidates) do
    local related = shape.is(other) and other._family == field._family
    best = related and (not best or stored_keys.before(shapes.key(other), shapes.key(best))) and other or best
  end
  return best
end

---A checksum needs only the key, which tells height fields apart.
local function heightfield_numbers(writer, field)
  if writer.canonical then
    return {}
  end
  local world = writer.world
  local base =
    least_relative(field, classes.catalog(world).values, least_relative(field, placed_shapes(writer)))
  local key = base and shapes.key(base)
  if base then
    stored_shapes(world).held[key] = base
  end
  return heightfields.numbers(field, base, key)
end

---Appends the class's name for the shape, its key, its kind and its numbers.
---@param writer carom.Writer
---@param at integer
---@param value carom.Shape
---@return integer at
function shapes.write(writer, at, value)
  local world, tape, key = writer.world, writer.tape, shapes.key(value)
  local name, numbers = classes.catalog(world).names[value], {}
  if value._convex or shape.rebuild[value.kind] and not name and not placed_shapes(writer)[key] then
    numbers = value.kind == "heightfield" and heightfield_numbers(writer, value) or shape.numbers(value)
  elseif not name then
    shapes.hold(world, value)
  end
  if not name then
    meet(writer, key, value)
  end
  tape[at + 1], tape[at + 2], tape[at + 3], tape[at + 4] =
    name or false, key, value._stored_kind or value.kind, #numbers
  for index = 1, #numbers do
    tape[at + 4 + index] = numbers[index]
  end
  return at + 4 + #numbers
end

local function find_base(reader, key)
  local found = stored_shapes(reader.world).held[key] or placed_shapes(reader)[key]
  for _, value in pairs(classes.catalog(reader.world).values) do
    found = found or same_key(value, key)
  end
  return found or format.refuse(LACKS_BASE)
end

local function build(reader, kind, numbers, key)
  local built, value = pcall(shape.rebuild[kind] or format.damaged, numbers, function(base_key)
    return find_base(reader, base_key)
  end)
  if not built and (value == LACKS_BASE or tostring(value):find("memory")) then
    error(value, 0)
  end
  return same_key(built and value, key)
end

local function find_named(reader, key)
  local world = reader.world
  local model = world.map and #key > DIGEST_SIZE and world.map:_find_model(key:sub(DIGEST_SIZE + 1))
  return model and (same_key(model, key) or same_key(units.model(world.map, world, model), key))
    or not reader.is_other_map and stored_shapes(world).held[key]
    or placed_shapes(reader)[key]
end

---Scripts compare shapes by identity, so one that the world has is better than an equal one: that of the class,
---or the one that stood in the same place among its equals the last time.
---@param reader carom.Reader
---@param at integer
---@return carom.Shape
---@return integer at
function shapes.read(reader, at)
  local world, tape, numbers = reader.world, reader.tape, {}
  local name, key =
    format.optional_string(tape[at + 1], "a shape"), format.typed(tape[at + 2], "string", "a shape")
  local kind, count = tape[at + 3], format.whole(tape[at + 4], 0, reader.count - at - 4, "a shape")
  for index = 1, count do
    numbers[index] = format.finite(tape[at + 4 + index], "a shape")
  end
  local former = not name and not reader.is_other_map and stored_shapes(world).met[key]
  ---@type table?
  local met = reader.met[key]
  local value = same_key(classes.catalog(world).values[name], key)
    or former and former[met and met.count + 1 or 1]
    or count == 0 and find_named(reader, key)
    or kind == "model" and reader.is_other_map and reader.other_model(key:sub(DIGEST_SIZE + 1))
    or build(reader, kind, numbers, key)
  if not value and count > 0 then
    format.damaged("a shape")
  elseif not value and kind == "blocks" then
    format.refuse(shapes.LACKS_BLOCKS)
  elseif not value then
    format.refuse(
      "the snapshot needs a model or mesh that this world's map, placed geometry and classes lack"
    )
  elseif not name and not reader.is_other_map then
    meet(reader, key, value)
  end
  ---@cast value carom.Shape
  return value, at + 4 + count
end

return shapes
