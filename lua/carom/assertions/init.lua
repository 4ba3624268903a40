-- Adds assertions about vectors, traces and time to busted's `assert`. docs/testing.md describes them.
local luassert = require("luassert")
local result = require("carom.result")
local say = require("say")
local vec3 = require("carom.vec3")
local world_class = require("carom.world.class")

local TOLERANCE = 1e-6

local TRACE_FIELDS = {
  "entity",
  "surface",
  "contents",
  "piece",
  "fraction",
  "position",
  "point",
  "normal",
  "start_solid",
  "all_solid",
}

local function show(value)
  return type(value) == "string" and ("%q"):format(value) or tostring(value)
end

-- A mistake in the call is raised, so that it cannot pass as a negated assertion.
local function need(condition, format, ...)
  if not condition then
    error(format:format(...), 0)
  end
end

local function as_vector(value, name)
  local x, y, z = vec3.parts(value)
  if not x and type(value) == "table" then
    x, y, z = value.x or value[1], value.y or value[2], value.z or value[3]
  end
  need(
    type(x) == "number" and type(y) == "number" and type(z) == "number",
    "%s must be a vector, not %s",
    name,
    show(value)
  )
  return vec3.new(x, y, z)
end

local function as_tolerance(value)
  need(
    value == nil or type(value) == "number" and value >= 0,
    "the tolerance must be a number from 0, not %s",
    show(value)
  )
  return value or TOLERANCE
end

local function need_trace(value)
  need(result.is(value), "a trace result is needed, not %s", show(value))
end

-- Each gives whether it holds, what was expected, and what was found.
local checks = {}

function checks.near_vector(expected, actual, tolerance)
  expected, actual = as_vector(expected, "the expected value"), as_vector(actual, "the actual value")
  tolerance = as_tolerance(tolerance)
  local distance = expected:distance(actual)
  return distance <= tolerance,
    ("a vector within %g of %s"):format(tolerance, show(expected)),
    ("%s, which is %g away"):format(show(actual), distance)
end

local function agrees(field, expected, actual, tolerance)
  if field == "fraction" then
    return math.abs(expected - actual) <= tolerance
  elseif vec3.parts(actual) then
    return as_vector(expected, field):distance(actual) <= tolerance
  end
  return expected == actual
end

function checks.hits(trace, expected, tolerance)
  need_trace(trace)
  expected, tolerance = expected or {}, as_tolerance(tolerance)
  need(
    type(expected) == "table" and not getmetatable(expected),
    "a table of fields is needed, not %s",
    show(expected)
  )
  local names = table.concat(TRACE_FIELDS, ", ")
  for field in pairs(expected) do
    need(
      (" " .. names .. ","):find(" " .. tostring(field) .. ",", 1, true),
      "%s is not one of %s",
      show(field),
      names
    )
  end
  for _, field in ipairs(trace.hit and TRACE_FIELDS or {}) do
    local wanted = expected[field]
    if wanted ~= nil and not agrees(field, wanted, trace[field], tolerance) then
      wanted = vec3.parts(trace[field]) and as_vector(wanted, field) or wanted
      return false, ("a hit whose %s is %s"):format(field, show(wanted)), show(trace[field])
    end
  end
  return trace.hit, next(expected) and "such a hit" or "a hit", show(trace)
end

function checks.misses(trace)
  need_trace(trace)
  return not trace.hit, "a miss", show(trace) .. (trace.entity and " on " .. show(trace.entity) or "")
end

function checks.within_ticks(world, ticks, condition)
  need(getmetatable(world) == world_class, "a world is needed, not %s", show(world))
  need(
    type(ticks) == "number" and ticks >= 0 and ticks % 1 == 0,
    "ticks must be a whole number, not %s",
    show(ticks)
  )
  need(type(condition) == "function", "the condition must be a function, not %s", show(condition))
  local expected = ("the condition to hold within %d ticks"):format(ticks)
  for taken = 0, ticks do
    if taken > 0 then
      world:step()
    end
    if condition() then
      return true, expected, ("that it held after %d"):format(taken), taken
    end
  end
  return false, expected, "that it never did, in " .. show(world)
end

say:set("assertion.carom.positive", "Expected %s, but found %s")
say:set("assertion.carom.negative", "Did not expect %s, but found %s")

for name, check in pairs(checks) do
  luassert:register("assertion", name, function(_, arguments)
    local holds, expected, found, given = check(arguments[1], arguments[2], arguments[3])
    arguments[1], arguments[2], arguments.n, arguments.nofmt = expected, found, 2, { true, true }
    return holds, { given }
  end, "assertion.carom.positive", "assertion.carom.negative")
end

luassert:add_formatter(require("carom.assertions.brief"))

return luassert
