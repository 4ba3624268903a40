-- Filling a checkpoint.
local check = require("carom.check")
local classes = require("carom.world.classes")
local core = require("carom.core")
local entity = require("carom.entity.class")
local groups = require("carom.checkpoint.groups")
local pages = require("carom.checkpoint.pages")
local parts = require("carom.checkpoint.parts")
local placements = require("carom.entity.placements")
local quat = require("carom.quat")
local random = require("carom.world.random")
local registry = require("carom.entity.registry")
local shape = require("carom.shape")
local states = require("carom.checkpoint.states")
local tables = require("carom.checkpoint.tables")
local timers = require("carom.entity.timers")
local vec3 = require("carom.vec3")

---The removed entities that the living ones, or waiting contacts, lead to.
---@class carom.SavedRemoved: carom.SavedStates
---@field numbers table<carom.EntityState, integer> Where each has its script's fields in the copy; 0 until it has.

---@class carom.CheckpointContents
---@field world carom.World
---@field tick integer
---@field gravity number
---@field last_id integer
---@field placings integer
---@field random number[]
---@field edition integer Of the classes.
---@field queues userdata
---@field pages carom.Pages
---@field active carom.SavedGroup
---@field removed carom.SavedRemoved
---@field leavers any[] The removed entities that a waiting `leave` names, or false.
---@field leaver_count integer
---@field kept table[] For each part.
---@field copied table[] For each part.
---@field copy carom.TableCopy
---@field first_entity integer The numbers in the copy.
---@field first_part integer

local state_of = entity.state_of

local save = {}

---@param world carom.World
---@return carom.CheckpointContents
function save.new(world)
  local removed = states.new() --[[@as carom.SavedRemoved]]
  removed.numbers = {}
  return {
    world = world,
    random = {},
    queues = core.checkpoint_new_queues(),
    active = groups.new(),
    removed = removed,
    leavers = {},
    kept = {},
    copied = {},
    copy = tables.new(),
  }
end

local function save_header(saved, world)
  saved.tick, saved.gravity, saved.edition = world.tick, world.gravity, classes.edition(world)
  saved.last_id, saved.placings = registry.last_id(world), placements.count(world)
  for index, word in ipairs(random.words(world)) do
    saved.random[index] = word
  end
end

local function meet_removed(removed, other)
  local state = getmetatable(other)
  if not removed.numbers[state] then
    removed.count = removed.count + 1
    removed.states[removed.count], removed.numbers[state] = state, 0
  end
end

local function forget_removed(removed)
  for index = removed.count, 1, -1 do
    removed.numbers[removed.states[index]], removed.states[index] = nil, nil
  end
  removed.count = 0
end

local function save_queues(saved, world)
  local leavers = saved.leavers
  saved.leaver_count = core.checkpoint_save_queues(world[1], saved.queues, leavers)
  for index = 1, saved.leaver_count do
    leavers[index] = registry.departed(world, leavers[index]) or false
    if leavers[index] then
      meet_removed(saved.removed, leavers[index])
    end
  end
end

local function save_entities(saved, world)
  local own, active = pages.settle(world), saved.active
  local members = active.roster ~= own.roster and own.active or nil
  active.roster = false
  groups.save(active, world, members, meet_removed, saved.removed)
  saved.pages, active.roster = own.pages, own.roster
end

-- Whether a value never changes, so that a checkpoint can share it with the world.
local function is_constant(world, value)
  if type(value) == "function" then
    return classes.function_name(world, value) ~= nil
  end
  return vec3.is(value) or quat.is(value) or shape.is(value) or timers.is(value) and value._world == world
end

local function add_tables(saved, given, count)
  local world, odd = saved.world, saved.copy.odd
  local first, odd_count = tables.add(saved.copy, given, count)
  for index = 1, odd_count do
    local state = state_of(odd[index])
    if state and state.world == world then
      if not state.valid then
        meet_removed(saved.removed, odd[index])
      end
    elseif not is_constant(world, odd[index]) then
      -- A snapshot refuses the same values, and its error names the field.
      world:snapshot()
      check.fail("%s cannot be stored", check.describe(odd[index]))
    end
  end
  return first
end

local function save_parts(saved, world)
  for index, part in ipairs(parts.list) do
    saved.kept[index], saved.copied[index] = saved.kept[index] or {}, saved.copied[index] or {}
    part.save(world, saved.kept[index], saved.copied[index])
  end
  saved.first_part = add_tables(saved, saved.copied, #saved.copied)
end

local ONE = {}

-- Each removed entity may lead to more.
local function save_removed(saved)
  local removed, index = saved.removed, 1
  while index <= removed.count do
    local state = removed.states[index]
    ONE[1] = state._kept
    removed.numbers[state], index = add_tables(saved, ONE, 1), index + 1
    states.meet_named(state, meet_removed, removed)
  end
  ONE[1] = nil
  states.save_removed(removed, meet_removed, removed)
end

---If this raises, the contents are of no use until they are filled again.
---@param saved carom.CheckpointContents
function save.fill(saved)
  local world = saved.world
  if type(world.state) ~= "table" or getmetatable(world.state) ~= nil then
    check.wrong(world.state, "world.state", "a plain table")
  end
  forget_removed(saved.removed)
  save_header(saved, world)
  save_queues(saved, world)
  save_entities(saved, world)
  tables.begin(saved.copy, world.state)
  saved.first_entity = add_tables(saved, saved.active.entities, saved.active.count)
  save_parts(saved, world)
  save_removed(saved)
end

return save
