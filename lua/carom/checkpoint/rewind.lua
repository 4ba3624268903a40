-- Going back to a checkpoint. All that can fail comes before C is rewound, and changes nothing.
local body = require("carom.entity.body")
local classes = require("carom.world.classes")
local core = require("carom.core")
local lifecycle = require("carom.entity.lifecycle")
local members = require("carom.checkpoint.members")
local pages = require("carom.checkpoint.pages")
local parts = require("carom.checkpoint.parts")
local placements = require("carom.entity.placements")
local random = require("carom.world.random")
local registry = require("carom.entity.registry")
local scheduler = require("carom.world.scheduler")
local states = require("carom.checkpoint.states")
local tables = require("carom.checkpoint.tables")

-- After a class has been defined again, a field that held one of its functions gets the new one of that name.
local function renew_functions(saved, world)
  local function renew(former)
    return classes.catalog(world).values[classes.function_name(world, former)] or former
  end
  local tape = saved.copy.tape
  for at = 1, saved.copy.length do
    if type(tape[at]) == "function" then
      tape[at] = renew(tape[at])
    end
  end
  states.renew(saved.active, renew)
  states.renew(saved.removed, renew)
end

local function put_header(saved, world)
  local words = random.words(world)
  for index, word in ipairs(saved.random) do
    words[index] = word
  end
  world.gravity = saved.gravity
  scheduler.set_tick(world, saved.tick)
  placements.set_count(world, saved.placings)
end

local function put_removed(saved, world)
  local removed = saved.removed
  for index = 1, removed.count do
    lifecycle.thaw(removed.states[index])
  end
  states.put_removed(removed)
  for index = 1, removed.count do
    local state = removed.states[index]
    tables.put(saved.copy, { state._self }, 1, removed.numbers[state])
    lifecycle.freeze(state)
    registry.note_removed(state)
  end
  registry.forget_departed(world)
  for index = 1, saved.leaver_count do
    if saved.leavers[index] then
      registry.note_departed(getmetatable(saved.leavers[index]))
    end
  end
end

local function put_parts(saved, world)
  for index, kept in ipairs(saved.kept) do
    local copied = {}
    tables.put(saved.copy, { copied }, 1, saved.first_part + index - 1)
    parts.list[index].rewind(world, kept, copied)
  end
end

-- The bodies have the flags of the classes as they were, which may have gained or lost callbacks.
local function resend_flags(change)
  for _, group in ipairs(change.groups) do
    for index = 1, group.count do
      body.send_flags(group.states[index])
    end
  end
end

local function stage(saved, world, change, state)
  local bodies = {}
  for index, group in ipairs(change.groups) do
    bodies[index] = group.bodies
  end
  for index, kept in ipairs(saved.kept) do
    if parts.list[index].reserve then
      parts.list[index].reserve(world, kept)
    end
  end
  tables.build(saved.copy, state)
  return bodies
end

---@param saved carom.CheckpointContents
return function(saved)
  local world = saved.world
  local own, reloaded = pages.track(world), saved.edition ~= classes.edition(world)
  local state = type(world.state) == "table" and getmetatable(world.state) == nil and world.state or {}
  if reloaded then
    renew_functions(saved, world)
  end
  local change = members.plan(own, saved)
  core.checkpoint_rewind(world[1], saved.queues, stage(saved, world, change, state), change.slots)
  scheduler.drop_tick(world)

  local arrivals = members.commit(own, saved, change)
  for _, group in ipairs(change.groups) do
    states.put_living(group)
  end
  for _, arrival in ipairs(arrivals) do
    placements.reinstate(arrival)
  end
  if reloaded then
    resend_flags(change)
  end
  world.state = state
  tables.put(saved.copy, { state }, 1, 1)
  tables.put(saved.copy, saved.active.entities, saved.active.count, saved.first_entity)
  put_removed(saved, world)
  put_header(saved, world)
  put_parts(saved, world)
end
