-- Restoring a snapshot of another edition of the map. It is read twice: once to learn its entities' keys, from which
-- follows which model is which, and once for good. The world is then mended as a script would mend it.
local changes = require("carom.entity.changes")
local entity = require("carom.entity.class")
local identity = require("carom.snapshot.identity")
local map_keys = require("carom.entity.map_keys")
local readers = require("carom.snapshot.reader")
local reload = require("carom.world.reload")
local scheduler = require("carom.world.scheduler")
local shape = require("carom.shape")
local spawning = require("carom.world.spawning")
local units = require("carom.units")
local pairs = require("carom.traverse").pairs

---@class carom.MigrationReport
---@field added carom.Entity[]
---@field dropped carom.Entity[]
---@field changed carom.Entity[]
---@field guessed carom.Entity[]
---@field freed carom.Entity[]
---@field stuck carom.Entity[]

---@class carom.Migration
---@field saved { id: integer, keys: table }[] The snapshot's entities that came from its map.
---@field partners table<table, table>
---@field guessed table<table, true>
---@field fresh table[] The definitions to spawn.

local Entity = entity.methods

local migration = {}

-- Stands for a model that the map no longer has.
local function no_model()
  return shape.box({ 0, 0, 0 }, { 0, 0, 0 })
end

local function saved_map_entities(job)
  local planned, saved, all_keys = readers.planned_fields(job), {}, {}
  for place = 1, job.size do
    local each = job.order[place]
    local keys = planned[planned[each] and planned[each].keys]
    if each.id ~= 1 and keys and keys.classname and keys.classname == each.classname then
      saved[#saved + 1], all_keys[#all_keys + 1] = { id = each.id, keys = keys }, keys
    end
  end
  return saved, all_keys
end

-- A definition without a partner is new, unless the former map had it: its entity was then removed in play.
local function fresh_definitions(plan, present, map, former_map)
  local known = former_map and identity.match(spawning.definitions(former_map), former_map, present, map)
    or {}
  local fresh = {}
  for _, definition in ipairs(present) do
    fresh[#fresh + 1] = not (plan.partners[definition] or known[definition]) and definition or nil
  end
  return fresh
end

---Reads and checks a snapshot, and changes nothing.
---@param world carom.World
---@param former_map? carom.Map
---@param stage fun(other_model: fun(name: string): carom.Shape): carom.Restore
---@return carom.Restore
function migration.stage(world, former_map, stage)
  local map, first = world.map, stage(no_model)
  if not first.is_other_map then
    return first
  end
  ---@cast map carom.Map
  if former_map and former_map._digest ~= first.tape[1] then
    error("the snapshot is not of options.former_map", 0)
  end
  local saved, all_keys = saved_map_entities(first)
  local plan, present, models = { saved = saved }, spawning.definitions(map), {}
  plan.partners, plan.guessed = identity.match(all_keys, former_map, present, map)
  plan.fresh = fresh_definitions(plan, present, map, former_map)
  for _, keys in ipairs(all_keys) do
    local name = plan.partners[keys] and plan.partners[keys].model
    if name and keys.model then
      models[keys.model] = map:_find_model(name)
    end
  end
  models[map._shape._origin.name] = map._shape
  local job = stage(function(name)
    local model = models[name] or not name:find("^%*") and map:_find_model(name)
    return model and units.model(map, world, model) or no_model()
  end)
  job.migration = plan
  return job
end

-- What still stands where the former map put it goes where this one does.
local function renew(each, definition)
  local world, keys = each.world, {}
  local has_model = definition.model ~= nil and world.map:_find_model(definition.model) ~= nil
  local before, turned = map_keys.pose(world, each.keys, has_model)
  local position, rotation = map_keys.pose(world, definition, has_model)
  if position and each.position == before then
    each.position = position
  end
  if rotation and each.rotation == turned then
    each.rotation = rotation
  end
  for name, value in pairs(definition) do
    keys[name] = value
  end
  each.keys = keys
end

local function mend_map_entities(world, plan, report)
  for _, saved in ipairs(plan.saved) do
    local each, definition = world:entity(saved.id), plan.partners[saved.keys]
    if not definition then
      table.insert(report.dropped, each)
    else
      report.guessed[#report.guessed + 1] = plan.guessed[saved.keys] and each or nil
      if identity.text(saved.keys) ~= identity.text(definition) then
        table.insert(report.changed, each)
      end
      renew(each, definition)
    end
  end
  for _, each in ipairs(report.dropped) do
    for _, child in ipairs(Entity.attachments(each)) do
      Entity.detach(child)
    end
    Entity.remove(each)
  end
end

-- Any floor may have gone, and any wall may be new.
local function settle(world, report)
  for _, each in ipairs(world:entities()) do
    if getmetatable(each)._role == 0 and not Entity.attached_to(each) then
      local position = each.position
      each.sleeping = each.sleeping and not each.ground
      if each.ground and not each.ground.valid then
        each.ground = nil
      end
      if not reload.free(each) then
        table.insert(report.stuck, each)
      elseif each.position ~= position then
        table.insert(report.freed, each)
      end
    end
  end
end

---Fits a world that has just been restored to its map.
---@param world carom.World
---@param plan? carom.Migration None if the snapshot was of this very map.
---@return carom.MigrationReport
function migration.finish(world, plan)
  local report = { added = {}, dropped = {}, changed = {}, guessed = {}, freed = {}, stuck = {} }
  if plan then
    spawning.renew_worldspawn(world, world.map)
    mend_map_entities(world, plan, report)
    changes.replace(world, {})
    for index, definition in ipairs(plan.fresh) do
      report.added[index] = spawning.spawn_definition(world, world.map, definition)
    end
    scheduler.announce(world, report.added)
    settle(world, report)
  end
  return report
end

return migration
