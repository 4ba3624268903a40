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
---@field revisions integer[]
---@field often table<string, any[]> A list for each field that is not rare.
---@field rare any[] All the others, state by state.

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

-- Through the FFI `rawget` is free, and a field that the state lacks is slow to read. Elsewhere it is the reverse.
local RAW = backend.name == "ffi"
local READ = RAW and 'rawget(state, "$name")' or "state.$name"

local SAVE_ENTITY = [[

of_$name[index] = value or false
if value and not value.valid then meet(context, value) end]]

local function save_field(field)
  if field.type == "entity" then
    return "value = " .. READ .. SAVE_ENTITY
  end
  return "of_$name[index] = " .. READ .. ((RAW or field.default == nil) and " or false" or "")
end

local function put_field(field)
  if field.default and not RAW then
    return "state.$name = of_$name[index]"
  end
  return ("value = of_$name[index] if value or %s then state.$name = value or nil end"):format(READ)
end

local function loop(list)
  return table.concat({
    unroll.each(list, "local of_$name = saved.often.$name"),
    "local states, revisions, rare, value = saved.states, saved.revisions, saved.rare, nil",
    "for index = 1, saved.count do local state = states[index]",
  }, "\n")
end

local function saver(list)
  return unroll.compile("saved, meet, context", {
    loop(list),
    "local revision = state._saved_revision or revise(state)",
    "if revisions[index] ~= revision then",
    ("save_rare(state, rare, (index - 1) * %d) revisions[index] = revision"):format(#RARE),
    "end",
    unroll.each(list, save_field),
    "end",
  }, { revise = revise, save_rare = save_rare })
end

-- Code that takes a sleeper out of its ground's riders.
local STOP_RIDING = ("if %s then ride(state, nil) end"):format((READ:gsub("%$name", "sleeping")))

local function putter(list, before, revised, after)
  return unroll.compile("saved", {
    loop(list),
    before,
    unroll.each(list, put_field),
    "if state._saved_revision ~= revisions[index] then",
    ("put_rare(state, rare, (index - 1) * %d) state._saved_revision = revisions[index]"):format(#RARE),
    revised,
    "end",
    after,
    "end",
  }, { put_rare = put_rare, ride = body.ride, tag = registry.tag })
end

---@return carom.SavedStates
function states.new()
  local often = {}
  for _, field in ipairs(OFTEN) do
    often[field.name] = {}
  end
  return { states = {}, count = 0, revisions = {}, often = often, rare = {} }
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
  STOP_RIDING .. (RAW and " state.position, state.velocity = nil, nil" or ""),
  "tag(state)",
  "if of_sleeping[index] then ride(state, true) end"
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
  local rare = saved.rare
  for at = 1, saved.count * #RARE do
    if type(rare[at]) == "function" then
      last_revision = last_revision + 1
      rare[at], saved.revisions[math.ceil(at / #RARE)] = renew(rare[at]), last_revision
    end
  end
end

return states
