-- `carom.check`: the argument checks that behaviours and classes may use, so that their errors read like the
-- library's. Each raises an error that names the argument, or gives the value back.
local backend = require("carom.backend")
local check = require("carom.check")
local entity = require("carom.entity.class")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

local type, between, LIMIT = type, backend.shortcut("between", check.between), check.LIMIT

-- In seconds. A world's tick is never longer.
local LONGEST_TICK = 1e6

---@class carom.Checks
local checks = {
  LIMIT = LIMIT,
  fail = check.fail,
  wrong = check.wrong,
  number = check.number,
  between = between,
  positive = check.positive,
  string = check.string,
  table = backend.shortcut("table", check.table),
  callable = check.callable,
  options = check.options,
  vector = vec3.from,
  parts = vec3.read,
  convex = shape.read_convex,
}

---An entity, which may have been removed.
---@param value any
---@param name string
---@param world? carom.World The world that it must belong to.
---@return carom.Entity
function checks.entity(value, name, world)
  if name == "self" then
    entity.own(value)
  end
  if world then
    entity.read(value, name, world)
  elseif not entity.state_of(value) then
    check.wrong(value, name, "an entity")
  end
  return value
end

---The `self` of a method or a behaviour: an entity that has not been removed.
---@param self any
---@return carom.Entity
function checks.living(self)
  entity.living(self)
  return self
end

---The arguments of an `update`. It runs for every entity in every tick, so the usual case calls nothing else.
---@param self any
---@param dt any
function checks.update(self, dt)
  if
    type(self) ~= "table"
    or self.valid ~= true
    or type(dt) ~= "number"
    or not (dt >= 0 and dt <= LONGEST_TICK)
  then
    entity.living(self)
    between(dt, "dt", 0, LONGEST_TICK)
  end
end

rawset(checks, "update", backend.shortcut("update", checks.update))

---A field that tunes a behaviour: a number from zero up, or the default if the entity lacks it.
---@param self carom.Entity
---@param name string
---@param default number
---@return number
function checks.setting(self, name, default)
  local value = self[name]
  return value == nil and default or between(value, name, 0, LIMIT)
end

return checks
