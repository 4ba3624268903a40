-- A baseline is a piece of geometry as `world:add` placed it. While the piece is still like that, a snapshot
-- has only its number in the order of placing, and the restoring world fills in the rest from its own.
local core = require("carom.core")
local fields = require("carom.entity.fields")
local format = require("carom.snapshot.format")
local layouts = require("carom.snapshot.layouts")
local quat = require("carom.quat")
local shapes = require("carom.snapshot.shapes")
local stored_fields = require("carom.snapshot.stored_fields")
local stored_keys = require("carom.stored_keys")
local unroll = require("carom.snapshot.unroll")
local vec3 = require("carom.vec3")
local next = require("carom.traverse").next

local baselines = {}

local known = fields.by_name
local IN_BASELINE = { known.position, known.rotation, known.shape, known.contents, known.mask, known.scale }

local function is_default(field)
  return field.default and "state.$name == $default and" or "not state.$name and"
end

-- Whether all the fields of the schema that a baseline does not hold are at their defaults.
local has_defaults =
  unroll.compile("state", { "return", unroll.each(stored_fields.all_but(IN_BASELINE), is_default), "true" })

local function same_fields(self, baseline)
  local count = 0
  for name, value in next, self do
    if not stored_keys.hidden(name) then
      count = count + 1
      if baseline.fields[name] ~= value then
        return false
      end
    end
  end
  return count == baseline.count
end

---Whether an entity is just as the baseline has it.
---@param state carom.EntityState
---@param baseline carom.Baseline
---@return boolean
function baselines.matches(state, baseline)
  return state.position == baseline.position
    and state.rotation == baseline.rotation
    and (state.shape == baseline.shape or state.shape ~= nil and shapes.key(state.shape) == shapes.key(
      baseline.shape
    ))
    and state.contents == baseline.contents
    and state.mask == baseline.mask
    and state.scale == baseline.scale
    and has_defaults(state)
    and same_fields(state._self, baseline)
end

local function append(list, ...)
  for index = 1, select("#", ...) do
    list[#list + 1] = select(index, ...)
  end
end

---A digest of a baseline, by which a restore tells that its world placed the same geometry.
---@param baseline carom.Baseline
---@return string
function baselines.digest(baseline)
  if not baseline.digest then
    local atoms =
      { shapes.key(baseline.shape), format.write_mask(baseline.contents), format.write_mask(baseline.mask) }
    append(atoms, baseline.position:unpack())
    append(atoms, quat.read(baseline.rotation, "rotation"))
    append(atoms, baseline._scale:unpack())
    for _, name in ipairs((layouts.of(baseline.fields))) do
      local value = baseline.fields[name]
      append(atoms, name, vec3.is(value) and core.digest({ value:unpack() }) or value)
    end
    baseline.digest = core.digest(atoms)
  end
  return baseline.digest
end

return baselines
