-- Putting another map under a running world.
local attachments = require("carom.entity.attachments")
local changes = require("carom.entity.changes")
local check = require("carom.check")
local checks = require("carom.public_checks")
local contents = require("carom.contents")
local entity = require("carom.entity.class")
local maps = require("carom.map")
local pairs = require("carom.traverse").pairs
local registry = require("carom.entity.registry")
local scheduler = require("carom.world.scheduler")
local shapes = require("carom.shape")
local spawning = require("carom.world.spawning")

---@class carom.World
local World = require("carom.world.class")

local Entity = entity.methods

local function kept_set(world, keep)
  local kept = { [world.worldspawn] = true }
  for index, each in ipairs(keep == nil and {} or check.table(keep, "keep")) do
    local state = getmetatable(checks.entity(each, "keep[" .. index .. "]", world))
    for _, member in ipairs(state.valid and each ~= world.worldspawn and attachments.tree(state) or {}) do
      kept[member] = true
    end
  end
  return kept
end

-- Only what `world:add` placed from outside the callbacks has a baseline. It is the script's, not the map's, as
-- blocks are.
local function is_placed(each)
  return rawget(getmetatable(each), "_baseline") ~= nil or each.shape and each.shape.kind == "blocks"
end

-- A snapshot holds the removed entities that fields refer to. With a model of the former map among their fields,
-- no world of the new map could restore it.
local function forget_models(world, former)
  for _, each in pairs(registry.all_removed(world)) do
    local state = getmetatable(each)
    for name, value in pairs(state.valid and {} or state) do
      if shapes.is(value) and value._origin and value._origin.digest == former._digest then
        state[name], state._kept[name] = nil, nil
      end
    end
  end
end

-- Gives the kept entities, by id.
local function remove_others(world, kept)
  local stayers, all = {}, World.entities(world)
  for _, each in ipairs(all) do
    local parent = Entity.attached_to(each)
    if parent and (kept[each] or is_placed(each)) and not (kept[parent] or is_placed(parent)) then
      Entity.detach(each)
    end
  end
  for _, each in ipairs(all) do
    if kept[each] and each ~= world.worldspawn then
      each.ground, each.sleeping = nil, false
      stayers[#stayers + 1] = each
    elseif not (kept[each] or is_placed(each)) then
      Entity.remove(each)
    end
  end
  return stayers
end

---@return boolean is_free
local function free(each)
  local shape = each.shape
  if not (shape and shape._convex) or contents.has(each.contents, "trigger") or not Entity.overlaps(each) then
    return true
  end
  local filter = { mask = each.mask, ignore = Entity.family(each), rotation = each.rotation }
  filter.ignore[#filter.ignore + 1] = each.owner
  local position = World.depenetrate(each.world, each.position, shape, filter)
  each.position = position or each.position
  return position ~= nil
end

---Replaces the map and the entities with those of another map, usually the same level saved again.
---@param map carom.Map
---@param keep? carom.Entity[] Those that stay, such as the players. One that is now inside something is moved out.
---@return carom.Entity[] spawned
---@return carom.Entity[] stuck Those of `keep` for which no way out was found.
function World:reload(map, keep)
  World._check(self)
  if not maps.is(map) then
    check.wrong(map, "map", "a map from carom.load")
  end
  local kept = kept_set(self, keep)
  scheduler.check_between_ticks(self, "reload")
  spawning.renew_worldspawn(self, map)
  local stayers = remove_others(self, kept)
  if self.map then
    forget_models(self, self.map)
  end
  changes.replace(self, {})
  self._settings.map, self._reloads = map, (self._reloads or 0) + 1
  local spawned, stuck = World.spawn_map(self), {}
  for _, each in ipairs(stayers) do
    if each.valid and not Entity.attached_to(each) and not free(each) then
      stuck[#stuck + 1] = each
    end
  end
  return spawned, stuck
end

return { free = free }
