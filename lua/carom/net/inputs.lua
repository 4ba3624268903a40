-- Checking a player's input. The client and the server pass it through the same check, so both run the same values.
local carom = require("carom")
local replication = require("carom.replication")

local check, pairs, vec3 = carom.check, replication.pairs, carom.vec3

local inputs = {}

---@alias carom.net.InputKind "boolean"|"press"|"direction"|"rotation"|number[]

---@class carom.net.InputRules
---@field names string[] Sorted.
---@field kinds table<string, carom.net.InputKind>
---@field open? true Other fields pass too, and one that is missing stays missing.

-- In bytes, packed.
inputs.LARGEST = 256

-- A direction this little longer than 1 is only rounded, and is left as it is.
local UNIT_SLACK = 1e-9

local function read_direction(value, name)
  local direction = check.vector(value, name)
  return direction:length() > 1 + UNIT_SLACK and direction:normalized() or direction
end

local function read_boolean(value, name)
  if type(value) ~= "boolean" then
    check.wrong(value, name, "a boolean")
  end
  return value
end

local function read_rotation(value, name)
  return carom.quat(value or check.wrong(value, name, "a rotation"))
end

local READERS =
  { boolean = read_boolean, press = read_boolean, direction = read_direction, rotation = read_rotation }
local NEUTRAL = { boolean = false, press = false, direction = vec3(), rotation = carom.quat.identity }

local function read(kind, value, name)
  if READERS[kind] then
    return READERS[kind](value, name)
  end
  return math.max(kind[1], math.min(check.number(value, name), kind[2])) * 1.0
end

local function neutral(kind)
  if type(kind) == "table" then
    return read(kind, 0, "")
  end
  return NEUTRAL[kind]
end

---@param kinds table<string, carom.net.InputKind>
---@return carom.net.InputRules
function inputs.declare(kinds)
  local rules = { names = {}, kinds = {} }
  for name, kind in pairs(check.table(kinds, "input")) do
    local label = "input." .. check.string(name, "each name in input")
    if type(kind) == "table" then
      check.between(kind[2], label .. "[2]", check.number(kind[1], label .. "[1]"), check.LIMIT)
    elseif not READERS[kind] then
      check.wrong(kind, label, '"boolean", "press", "direction", "rotation" or { low, high }')
    end
    rules.names[#rules.names + 1], rules.kinds[name] = name, kind
  end
  -- By their bytes, since the `<` of Lua 5.4 follows the locale.
  table.sort(rules.names, function(a, b)
    local at = 1
    while at <= #a and a:byte(at) == b:byte(at) do
      at = at + 1
    end
    return (a:byte(at) or -1) < (b:byte(at) or -1)
  end)
  return rules
end

---For a class that declares none: the fields that the shipped behaviours read.
inputs.USUAL = inputs.declare({
  move = "direction",
  jump = "boolean",
  crouch = "boolean",
  drop = "boolean",
  use = "boolean",
  throttle = { -1, 1 },
  steer = { -1, 1 },
  brake = { 0, 1 },
})
inputs.USUAL.open = true

---An input with its declared fields checked, and brought into range. It raises an error if one is wrong.
---@param rules carom.net.InputRules
---@param given table
---@return table
function inputs.check(rules, given)
  local input = {}
  for name, value in pairs(check.table(given, "input")) do
    local kind = rules.kinds[name]
    if kind then
      input[name] = read(kind, value, "input." .. name)
    elseif rules.open then
      input[name] = value
    else
      check.fail("input has the field %s, which its class does not declare", tostring(name))
    end
  end
  return input
end

---A new table for one tick, which the script may keep or change.
---@param rules carom.net.InputRules
---@param input table
---@param again? boolean It is used a second time, so its presses are left out.
---@return table
function inputs.for_tick(rules, input, again)
  local copy = {}
  for name, value in pairs(input) do
    copy[name] = value
  end
  for _, name in ipairs(rules.names) do
    local kind = rules.kinds[name]
    if type(copy[name]) == "nil" and (not rules.open or name == "move") or again and kind == "press" then
      copy[name] = neutral(kind)
    end
  end
  return copy
end

---A declared input travels as a list, without its names.
---@param rules carom.net.InputRules
---@param input table It has been checked.
---@return string
function inputs.pack(rules, input)
  local list = input
  if not rules.open then
    list, input = {}, inputs.for_tick(rules, input)
    for index, name in ipairs(rules.names) do
      list[index] = input[name]
    end
  end
  local bytes = replication.pack(list, "input")
  if #bytes > inputs.LARGEST then
    check.fail(
      "input takes %d bytes, and the most is %d: send large things as messages",
      #bytes,
      inputs.LARGEST
    )
  end
  return bytes
end

local function unpack_input(rules, bytes)
  local names, open, list = rules.names, rules.open, check.table(replication.unpack(bytes), "input")
  local input = open and list or {}
  for index = 1, #names do
    local name = names[index]
    local value = list[open and name or index]
    if type(value) ~= "nil" or not open then
      input[name] = read(rules.kinds[name], value, name)
    end
  end
  if open and not input.move then
    input.move = NEUTRAL.direction
  end
  return input
end

---A new table for one tick, as `for_tick` gives.
---@param rules carom.net.InputRules
---@param bytes string
---@return table? # Nil if the bytes are not a sound input.
function inputs.unpack(rules, bytes)
  local sound, input = pcall(unpack_input, rules, bytes)
  return #bytes <= inputs.LARGEST and sound and input or nil
end

return inputs
