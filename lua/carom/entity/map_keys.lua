-- A map's keys are strings in the file's own units. This reads them in the world's.
local check = require("carom.check")
local declaration = require("carom.editor.declaration")
local entity = require("carom.entity.class")
local exact = require("carom.math")
local quat = require("carom.quat")
local units = require("carom.units")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

local Z_UP = { up = "z", meter = 1 }
-- In Quake maps these two values of `angle` mean straight up and straight down.
local UP_ANGLE, DOWN_ANGLE = -1, -2

local function source_of(world)
  return world.map and world.map._source or world
end

---The numbers in a key's text, or an empty list if it has anything but numbers.
local function numbers_in(text)
  local numbers = {}
  for word in
    (type(text) == "number" and ("%.17g"):format(text) or type(text) == "string" and text or ""):gmatch("%S+")
  do
    local number = not word:find("[^%d.eE+-]") and tonumber(word)
    if not number or math.abs(number * 1.0) > check.LIMIT / 1e3 then
      return {}
    end
    -- Lua 5.4 reads "-0" as an integer, which has no sign; the sum drops it on LuaJIT too.
    numbers[#numbers + 1] = number + 0.0
  end
  return numbers
end

-- Whole quarter turns are exact, so that a door keeps to its axis.
local QUARTERS = { [0] = { 0.0, 1.0 }, [90] = { 1.0, 0.0 }, [180] = { 0.0, -1.0 }, [270] = { -1.0, 0.0 } }

local function sine_and_cosine(degrees)
  local quarter = QUARTERS[degrees - math.floor(degrees / 360) * 360]
  if quarter then
    return quarter[1], quarter[2]
  end
  return exact.sin(degrees * math.pi / 180), exact.cos(degrees * math.pi / 180)
end

---Pitch (down is positive), yaw and roll in degrees, from "yaw" or "pitch yaw roll".
local function angles_of(numbers)
  local pitch, yaw, roll = numbers[1], numbers[2], numbers[3]
  if #numbers == 1 then
    pitch, yaw, roll = 0, numbers[1], 0
  end
  if pitch == 0 and roll == 0 and (yaw == UP_ANGLE or yaw == DOWN_ANGLE) then
    return yaw == UP_ANGLE and -90 or 90, 0, 0
  end
  return pitch, yaw, roll
end

local readers = {}

function readers.number(numbers)
  return #numbers == 1 and numbers[1] or nil
end

function readers.length(numbers, world)
  return #numbers == 1 and numbers[1] * (world.meter / source_of(world).meter) or nil
end

function readers.point(numbers, world)
  return #numbers == 3 and units.point(source_of(world), world, numbers[1], numbers[2], numbers[3]) or nil
end

function readers.direction(numbers, world, name)
  if #numbers == 3 and not name:find("angle") then
    return vec3.new(units.turn(source_of(world), world, numbers[1], numbers[2], numbers[3])):normalized()
  elseif #numbers == 1 or #numbers == 3 then
    local pitch, yaw = angles_of(numbers)
    local drop, level = sine_and_cosine(pitch)
    local sine, cosine = sine_and_cosine(yaw)
    return vec3.new(units.turn(Z_UP, world, level * cosine + 0, level * sine + 0, 0 - drop))
  end
end

-- Components run to 255 if any is above 1. A fourth number, a brightness or an opacity, is passed over.
function readers.color(numbers)
  local red, green, blue = numbers[1], numbers[2], numbers[3]
  if (#numbers == 3 or #numbers == 4) and math.min(red, green, blue) >= 0 then
    local full = math.max(red, green, blue) > 1 and 255 or 1
    return vec3.new(red / full, green / full, blue / full)
  end
end

-- A negative sum is the same bits as a signed integer.
function readers.flags(numbers, _, _, declared)
  if #numbers ~= 1 or numbers[1] % 1 ~= 0 then
    return nil
  end
  local set, names, bit = {}, declared and declared.flags or {}, 1
  for _ = 1, declaration.FLAG_BITS do
    if math.floor(numbers[1] / bit) % 2 == 1 then
      set[bit], set[names[bit] or bit] = true, true
    end
    bit = bit * 2
  end
  return set
end

local BOOLEANS = { ["true"] = true, yes = true, on = true, ["false"] = false, no = false, off = false }

-- The kinds that are not only numbers get the key's text.
local text_readers = {}

function text_readers.string(text)
  return text
end

text_readers.name, text_readers.target = text_readers.string, text_readers.string

function text_readers.boolean(text)
  local number = readers.number(numbers_in(text))
  if number then
    return number ~= 0
  end
  return BOOLEANS[(text:match("^%s*(%a+)%s*$") or ""):lower()]
end

function text_readers.color(text)
  local red, green, blue = text:match("^%s*#(%x%x)(%x%x)(%x%x)%s*$")
  if red then
    return vec3.new(tonumber(red, 16), tonumber(green, 16), tonumber(blue, 16)) / 255
  end
  return readers.color(numbers_in(text))
end

function text_readers.choice(text, declared)
  local choices, number = declared and declared.choices or {}, readers.number(numbers_in(text))
  if choices[text] then
    return text
  end
  return choices[number] and number or nil
end

---A key's value as that kind, or nil if it is not one.
---@param world carom.World
---@param name string
---@param kind carom.KeyKind
---@param value any
---@param declared? carom.KeyDeclaration
---@return any
local function read_key(world, name, kind, value, declared)
  if not text_readers[kind] then
    return readers[kind](numbers_in(value), world, name, declared)
  elseif type(value) == "string" or type(value) == "number" or type(value) == "boolean" then
    return text_readers[kind](declaration.text(value), declared)
  end
end

local UNDECLARED = { keys = {} }

local function declared_key(state, name)
  local class = state._class
  class.declared = class.declared
    or declaration.resolve(state.world._classes.records, class.name)
    or UNDECLARED
  return class.declared.keys[name]
end

local KINDS = '"number", "length", "point", "direction", "boolean", "color", "flags" or "string"'

---A key of the map, in the world's units. A direction is one angle in degrees (-1 is up, -2 down), three
---angles if the key's name has "angle" in it, or else a vector.
---@param name string
---@param kind? carom.KeyKind Without it, the kind and the default are those that the class declares.
---@param default? any Given back as it is, if the key is missing or not of that kind.
---@return any
function Entity:key(name, kind, default)
  local state, keys = entity.own(self), self.keys
  check.string(name, "name")
  local declared = (kind == nil or kind == "flags" or kind == "choice") and declared_key(state, name) or nil
  local chosen = kind or declared and declared.kind
  if not (readers[chosen] or text_readers[chosen]) then
    check.wrong(kind, "kind", KINDS, kind == nil and "the class does not declare this key" or nil)
  end
  ---@cast chosen carom.KeyKind
  local given = nil
  if type(keys) == "table" then
    given = keys[name]
  end
  local value = read_key(state.world, name, chosen, given, declared)
  if value ~= nil then
    return value
  elseif kind or default ~= nil then
    return default
  end
  return read_key(state.world, name, chosen, declaration.default_text(declared --[[@as table]]), declared)
end

local function about(axis, degrees)
  return quat.public.from_axis_angle(axis, degrees * math.pi / 180)
end

local function rotation_of(world, keys)
  local given = numbers_in(keys.rotation)
  if #given == 4 and pcall(quat.read, given, "rotation") then
    return units.rotation(source_of(world), world, quat.from(given, "rotation"))
  end
  local angles = numbers_in(keys.angles)
  angles = #angles == 3 and angles or numbers_in(keys.angle)
  if #angles ~= 1 and #angles ~= 3 then
    return nil
  end
  local pitch, yaw, roll = angles_of(angles)
  return units.rotation(
    Z_UP,
    world,
    about({ 0, 0, 1 }, yaw) * about({ 0, 1, 0 }, pitch) * about({ 1, 0, 0 }, roll)
  )
end

---The pose that a definition asks for. The angles of an entity with brushes say where it moves, not how it
---is turned.
---@param world carom.World
---@param keys table<string, string>
---@param has_brushes boolean
---@return carom.Vec3? position
---@return carom.Quat? rotation
local function pose(world, keys, has_brushes)
  return readers.point(numbers_in(keys.origin), world), not has_brushes and rotation_of(world, keys) or nil
end

return { pose = pose, read = read_key }
