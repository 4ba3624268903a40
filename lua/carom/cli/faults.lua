-- Finding what `carom check` reports. Entities are numbered from 0 in the map's order, as editors number them.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local definitions = require("carom.cli.definitions")
local quake = require("carom.quake.level")
local nav = require("carom.nav")
local navigation = require("carom.cli.navigation")
local new_doubts = require("carom.cli.doubts")
local new_reach = require("carom.cli.reach")
local roles = require("carom.quake.roles")

local faults = {
  KINDS = {
    "in_solid",
    "over_nothing",
    "broken_target",
    "unreachable",
    "no_spawn_point",
    "unknown_class",
    "unknown_key",
    "bad_value",
  },
}

-- Settings for `world.state`. Spawn flags leave entities out of some skills and game types, so the level is
-- started with each of these, and an entity is checked with the first that spawns it.
local GAMES = {
  {},
  { deathmatch = 1, gametype = "ctf" },
  { skill = 0, gametype = "team" },
  { skill = 2, gametype = "tournament" },
}

-- In metres: how far down a floor is looked for, and the deepest drop of a path, since no fall kills a player.
local DEEPEST = 128

local function add_to(list, kind, subject, message, key)
  local problem, lines = { kind = kind, message = message }, subject.lines
  problem.line = lines and (lines.keys[key] or lines.line)
  problem.entity, problem.classname, problem.position = subject.number, subject.classname, subject.position
  list[#list + 1] = problem
end

local function add(report, kind, subject, message, key)
  add_to(report.problems, kind, subject, message, key)
end

---What the report says of each entity that `spawn_map` makes, in its order.
local function list_subjects(map)
  local world, subjects, number = carom.world(map), {}, 0
  local function same(a, b)
    for name, value in pairs(a) do
      if b[name] ~= value then
        return false
      end
    end
    return a.classname == b.classname
  end
  for i, entity in ipairs(world:spawn_map()) do
    repeat
      number = number + 1
    until not map.entities[number] or same(map.entities[number], entity.keys)
    local mins, maxs = entity:bounds()
    subjects[i] = { number = number - 1, classname = entity.classname or "", keys = entity.keys }
    subjects[i].position, subjects[i].is_light = (mins + maxs) / 2, roles.is_sure_light(entity)
  end
  return subjects
end

-- The worldspawn is not among the spawned entities, but its keys can be wrong too.
local function with_worldspawn(map, subjects)
  local all = {}
  for index, keys in ipairs(map.entities) do
    if keys.classname == "worldspawn" then
      all[1] = { number = index - 1, classname = keys.classname, keys = keys }
      break
    end
  end
  for _, subject in ipairs(subjects) do
    all[#all + 1] = subject
  end
  return all
end

local function check_definitions(report, map, subjects, script)
  local all = script and with_worldspawn(map, subjects) or subjects
  for _, subject in ipairs(script and all or {}) do
    subject.lines = script.lines[subject.number + 1]
  end
  report.targets = definitions.check(map, all, script and script.declared, function(...)
    add(report, ...)
  end)
end

---Where a player appears, if the entity is a spawn point. A script's own classes tell that by their role or name.
local function arrival_at(entity, script)
  if entity.is_spawn_point or script and roles.is_spawn_point(entity) then
    return entity.arrival or entity.position
  end
end

---An item of a class that carom.quake lacks gets a small box, and falls like the others.
local function drop_unknown_item(item)
  item.shape, item.mask = quake.box(item.world, { -4, -4, 0, 4, 4, 8 }), "solid"
  item.suspended = quake.is_quake3(item.world) and quake.has_flag(item, 1)
  if not item.suspended then
    item.drop_failure = select(2, behaviours.drop_to_floor(item, DEEPEST * item.world.meter))
  end
end

---Whether an item that could not fall only reaches through a curved surface, which Quake 3 lets it.
local function is_through_patch(item)
  local world, mins, maxs = item.world, item:bounds()
  for corner = 0, 7 do
    local share = carom.vec3(corner % 2, math.floor(corner / 2) % 2, math.floor(corner / 4))
    if world:contents(mins + (maxs - mins) * share, nil, "solid") ~= 0 then
      return false
    end
  end
  return world:contents(item.position, nil, "solid") == 0
end

local function item_fault(item)
  if not item.is_item then
    drop_unknown_item(item)
  end
  local below = item.position - item.world.up_vector * item.world.meter
  -- One that is suspended does not fall, and can be taken even if it is half in the floor.
  local top = item.position + item.world.up_vector * (item.world.meter / 4)
  if item.drop_failure == "start_solid" and quake.is_quake3(item.world) and is_through_patch(item) then
    return nil
  elseif item.drop_failure == "start_solid" or item.suspended and item.world:overlaps(top, nil, "solid") then
    return "in_solid", "is inside something solid"
  elseif
    item.drop_failure
    or not item.suspended and carom.has(item:trace(item.position, below, "shot").contents, "sky")
  then
    return "over_nothing", "has no floor under it"
  end
end

local function spawn_fault(point, options)
  local world, from = point.world, point.arrival or point.position
  local shape = options.shape or nav.player_shape(world)
  if world:overlaps(from, shape, options.filter) then
    return "in_solid", "puts the player inside something solid"
  end
  local floor = world:trace(from, from - world.up_vector * (DEEPEST * world.meter), shape, options.filter)
  if floor.hit and not carom.has(floor.contents, "sky") then
    return nil
  end
  for _, hit in ipairs(world:trace_all(from, floor.position, shape, "trigger")) do
    if hit.entity.launch then
      return nil
    end
  end
  return "over_nothing", "has no floor under it"
end

---Reports the misplaced items and spawn points. Gives the other items, which a player should be able to reach.
local function check_places(report, spawned, subjects, options, script)
  local placed = {}
  for i, entity in ipairs(spawned) do
    local subject, counted =
      subjects[i], arrival_at(entity, script) and "spawn_points" or roles.is_pickup(entity) and "items"
    if entity.valid and counted and not subject.judged then
      local kind, message = (counted == "items" and item_fault or spawn_fault)(entity, options)
      subject.judged, report[counted] = true, report[counted] + 1
      if kind then
        add(report, kind, subject, message)
      elseif
        counted == "items" and not (quake.is_quake3(entity.world) and quake.text(entity, "targetname"))
      then
        placed[#placed + 1] = { entity = entity, subject = subject }
      end
    end
  end
  return placed
end

local function check_reach(report, world, items, options, script)
  local starts = {}
  for _, entity in ipairs(world:entities()) do
    starts[#starts + 1] = arrival_at(entity, script)
  end
  if #items == 0 or #starts == 0 then
    return
  end
  local places = navigation.survey(nav.build, world, options):reachable(starts)
  local can_reach, missed = new_reach(world, places), {}
  for _, item in ipairs(items) do
    missed[#missed + 1] = not can_reach(item.entity) and item or nil
  end
  if #missed == 0 then
    return
  end
  local doubt_of = new_doubts(world, places, options)
  for _, item in ipairs(missed) do
    local doubt = doubt_of(item.entity)
    if doubt then
      add_to(report.notes, "unproven", item.subject, "has no proven path, but may be reached by " .. doubt)
    else
      add(report, "unreachable", item.subject, "cannot be reached from any spawn point")
    end
  end
end

local function in_order(a, b)
  if a.entity ~= b.entity then
    return a.entity < b.entity
  elseif a.line ~= b.line then
    return a.line < b.line
  end
  return a.message < b.message
end

---@param map carom.Map
---@param options carom.NavOptions
---@param script? { classes: table, declared: table, lines: table } As cli/level.lua gives them.
---@return table report
function faults.find(map, options, script)
  local report, subjects =
    { items = 0, spawn_points = 0, targets = 0, problems = {}, notes = {} }, list_subjects(map)
  options.max_drop = options.max_drop or DEEPEST * map.meter
  check_definitions(report, map, subjects, script)
  for _, game in ipairs(GAMES) do
    local world, spawned = navigation.start(map, game, script and script.classes)
    check_reach(report, world, check_places(report, spawned, subjects, options, script), options, script)
  end
  table.sort(report.problems, in_order)
  table.sort(report.notes, in_order)
  if report.spawn_points == 0 then
    local message = ("the map has no %s, so nothing can be reached"):format(roles.USUAL_SPAWN_POINT)
    add(report, "no_spawn_point", {}, message)
  end
  return report
end

return faults
