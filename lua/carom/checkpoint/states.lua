-- Copying the fields that the runtime knows between entities' states and flat lists. C is told nothing: it copies
-- the bodies itself.
--
-- Most of the schema's fields are `rare`. Changing one clears the state's `_saved_revision`, and the next checkpoint gives
-- it a number that no state has had. Where a list and a state have the same revision, those fields are skipped.
local backend = require("carom.backend")
local body = require("carom.entity.body")
local registry = require("carom.entity.registry")
local schema = require("carom.entity.schema")
local unroll = require("carom.snapshot.unroll")

---@class carom.SavedStates
---@field states carom.EntityState[]
---@field count integer
---@field often any[] For each state, its revision and the fields that are not rare.
---@field rare any[]
---@field removed? true Whether they are of removed entities, which have no bodies.

local states = {}

-- Stands for nil, so that the lists have no holes.
local NONE = {}

local RARE = { { name = "_scale" }, { name = "_role" }, { name = "_placed" }, { name = "_baseline" } }
local OFTEN, OF_LIVING = {}, {}
for _, field in ipairs(schema) do
  local in_body = backend.name == "ffi" and (field.name == "position" or field.name == "velocity")
  table.insert(field.rare and RARE or OFTEN, field)
  OF_LIVING[#OF_LIVING + 1] = not field.rare and not in_body and field or nil
end

local function each(list, template)
  local place = 0
  return unroll.each(list, function(field)
    place = place + 1
    return ((type(template) == "function" and template(field) or template):gsub("%$place", place))
  end)
end

local last_revision = 0

local function revise(state)
  last_revision = last_revision + 1
  state._saved_revision = last_revision
  return last_revision
end

local function save_rare_field(field)
  local read = field.placed_only and "$own(state)" or 'rawget(state, "$name")'
  return "value = " .. read .. " if value == nil then value = NONE end rare[at + $place] = value"
end

local save_rare = unroll.compile(
  "state, rare, at",
  { "local value", each(RARE, save_rare_field) },
  { NONE = NONE }
)

-- Storing nil under a key that a table lacks would make it grow.
local PUT_RARE = [[
value = rare[at + $place]
if not rawequal(value, NONE) then state.$name = value elseif rawget(state, "$name") ~= nil then state.$name = nil end]]

local put_rare = unroll.compile(
  "state, rare, at",
  { "local value", each(RARE, PUT_RARE) },
  { NONE = NONE, rawequal = rawequal }
)

local function save_field(field)
  if field.type ~= "entity" then
    return "often[at + $place] = state.$name or false"
  end
  return [[
    value = state.$name or false
    often[at + $place] = value
    if value and not value.valid then meet(context, value) end]]
end

local function put_field(field)
  if field.default then
    return "state.$name = often[at + $place]"
  end
  return "value = often[at + $place] if value or state.$name then state.$name = value or nil end"
end

local LOOP = [[
local states, often, rare, value = saved.states, saved.often, saved.rare, nil
for index = 1, saved.count do
  local state, at = states[index], (index - 1) * %d + 1]]

local function saver(list)
  return unroll.compile("saved, meet, context", {
    LOOP:format(#list + 1),
    "local revision = state._saved_revision or revise(state)",
    ("if often[at] ~= revision then save_rare(state, rare, (index - 1) * %d) often[at] = revision end"):format(
      #RARE
    ),
    each(list, save_field),
    "end",
  }, { revise = revise, save_rare = save_rare })
end

local function putter(list, before, revised, after)
  return unroll.compile("saved", {
    LOOP:format(#list + 1),
    before,
    each(list, put_field),
    "if state._saved_revision ~= often[at] then",
    ("put_rare(state, rare, (index - 1) * %d) state._saved_revision = often[at]"):format(#RARE),
    revised,
    "end",
    after,
    "end",
  }, { put_rare = put_rare, ride = body.ride, tag = registry.tag })
end

---Each of these fills the lists from `saved.states`, and calls `meet` with each removed entity that one names.
---@alias carom.StateSaver fun(saved: carom.SavedStates, meet: fun(context: any, removed: carom.Entity), context: any)

---@type carom.StateSaver
states.save_living = saver(OF_LIVING)

---@type carom.StateSaver
states.save_removed = saver(OFTEN)

---@type fun(saved: carom.SavedStates)
states.put_living = putter(
  OF_LIVING,
  "if state.sleeping then ride(state, nil) end"
    .. (#OF_LIVING < #OFTEN and " state.position, state.velocity = nil, nil" or ""),
  "tag(state)",
  "if state.sleeping then ride(state, true) end"
)

---@type fun(saved: carom.SavedStates)
states.put_removed = putter(OFTEN, "", "", "")

local function meet_field(field)
  return field.type == "entity"
      and "if state.$name and not state.$name.valid then meet(context, state.$name) end"
    or ""
end

---Calls `meet` with each removed entity that a state names.
---@type fun(state: carom.EntityState, meet: fun(context: any, removed: carom.Entity), context: any)
states.meet_named = unroll.compile("state, meet, context", { unroll.each(schema, meet_field) })

---Replaces each callback.
---@param saved carom.SavedStates
---@param renew fun(former: function): function
function states.renew(saved, renew)
  local rare, often = saved.rare, saved.often
  local stride = #(saved.removed and OFTEN or OF_LIVING) + 1
  for at = 1, saved.count * #RARE do
    if type(rare[at]) == "function" then
      last_revision = last_revision + 1
      rare[at], often[math.floor((at - 1) / #RARE) * stride + 1] = renew(rare[at]), last_revision
    end
  end
end

return states
