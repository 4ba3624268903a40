-- A private copy of what matters in a world, which shares its geometry. Doors and characters are left out once,
-- so that no sweep needs more than a mask, and a lift can be moved without touching the game.
local carom = require("carom")
local gates = require("carom.nav.gates")
local roles = require("carom.quake.roles")
local steering = require("carom.behaviours.steering")

---@class carom.Stage
---@field solids carom.World Also holds, as triggers, the zones: what carries a player off, or hurts it.
---@field gates carom.World The doors that a player cannot open by walking up to them.
---@field lifts carom.Entity[] Copies, at the bottom. Each has its `source`.
---@field hatches carom.Entity[] Copies of the gates that are floors until they open.
---@field by_leaf table<carom.Entity, table> Each gate, by its first leaf.
---@field mask integer
---@field has_gates? boolean
---@field has_carriers? boolean Whether any zone is a pad or a teleporter.
---@field mins? carom.Vec3 Around the solids, if there are any.
---@field maxs? carom.Vec3

local has = carom.has

local function is_door(entity)
  if entity.opens ~= nil then
    return entity.opens
  end
  return roles.is_door(entity)
end

---Trains and characters will not be where they are now, so they are neither floors nor obstacles.
local function moves_away(entity)
  return roles.is_train(entity) or has(entity.contents, "body") and (entity.update or entity.input) ~= nil
end

local function is_carrier(entity)
  return entity.launch and (roles.is_jump_pad(entity) or roles.is_teleporter(entity))
end

---The pad or teleporter that a trigger is, or fires.
local function carrier_of(entity)
  local target = entity.keys and entity.keys.target
  if is_carrier(entity) then
    return (not entity.locked or entity.keys and entity.keys.targetname) and entity or nil
  end
  for _, other in ipairs(target and entity.use and entity.world:find({ targetname = target }) or {}) do
    if is_carrier(other) and other.use and not other.shape and not entity.is_item then
      return other
    end
  end
end

local function ignored_by(filter)
  local ignore, ignored = filter.ignore or {}, {}
  for _, entity in pairs(ignore.world and { ignore } or ignore) do
    ignored[entity] = true
  end
  return ignored
end

local function without_triggers(mask)
  local kept = 0
  for _, name in ipairs(carom.contents_names(mask)) do
    kept = name == "trigger" and kept or carom.mask(kept, name)
  end
  return kept
end

local function copy(entity, into, fields)
  fields.position, fields.rotation, fields.scale = entity.position, entity.rotation, entity.scale
  fields.contents, fields.source = entity.contents, entity
  return into:add(entity.shape, fields)
end

local function each_axis(choose, a, b)
  return b and carom.vec3(choose(a.x, b.x), choose(a.y, b.y), choose(a.z, b.z)) or a
end

local function enclose(stage, entity)
  local mins, maxs = entity:bounds()
  stage.mins, stage.maxs = each_axis(math.min, mins, stage.mins), each_axis(math.max, maxs, stage.maxs)
end

---The leaves of a door are one gate.
local function add_gate(stage, door)
  local first = door.leaves and door.leaves[1] or door
  stage.by_leaf[first] = stage.by_leaf[first] or { source = door, openers = gates.openers(door), links = {} }
  copy(door, stage.gates, { gate = stage.by_leaf[first] })
  stage.has_gates = true
end

local function add_solid(stage, entity)
  local twin = copy(entity, stage.solids, { restless = entity.update ~= nil })
  if has(entity.contents, stage.mask) then
    enclose(stage, twin)
  end
  return twin
end

local function add_lift(stage, entity)
  local twin = add_solid(stage, entity)
  twin.position, twin.sensors = entity.ends[1], { entity.sensor }
  for _, opener in ipairs(gates.openers(entity)) do
    twin.sensors[#twin.sensors + 1] = has(opener.contents, "trigger") and opener or nil
  end
  stage.lifts[#stage.lifts + 1] = twin
end

-- In metres: the least width of a door that is stood on, and the room above one that serves as a lift.
local DECK_WIDTH, HEADROOM = 1.4, 1.75

---Maps make lifts and trapdoors of doors too.
---@return "lift"|"hatch"|nil
local function use_of(door)
  local world, mins, maxs = door.world, door:bounds()
  local split, up = steering.axes(world), world.up_vector
  local width, depth, height = split(maxs - mins)
  if math.min(width, depth) < DECK_WIDTH * world.meter then
    return nil
  end
  local travel = door.ends and door.ends[2] - door.ends[1] or carom.vec3()
  local rise = travel:dot(up)
  if rise > 0.99 * travel:length() then
    local top = (mins + maxs) / 2 + up * (height / 2) + door.ends[1] - door.position
    local above =
      world:trace(top, top + up * (rise + HEADROOM * world.meter), nil, { mask = "solid", ignore = door })
    if not above.hit and not above.start_solid then
      return "lift"
    end
  end
  return height < math.min(width, depth) and gates.is_gate(door) and "hatch" or nil
end

local function add_door(stage, door)
  local use = use_of(door)
  if use == "lift" then
    return add_lift(stage, door)
  elseif use == "hatch" then
    local twin = add_solid(stage, door)
    twin.is_hatch, stage.hatches[#stage.hatches + 1] = true, twin
  end
  if gates.is_gate(door) then
    add_gate(stage, door)
  end
end

local function admit(stage, entity)
  if has(entity.contents, "trigger") then
    local carrier = carrier_of(entity)
    if carrier or roles.is_hazard(entity) then
      copy(entity, stage.solids, { is_zone = true, carrier = carrier })
      stage.has_carriers = stage.has_carriers or carrier ~= nil
    end
  elseif roles.is_lift(entity) and entity.ends then
    add_lift(stage, entity)
  elseif is_door(entity) then
    add_door(stage, entity)
  elseif not moves_away(entity) then
    add_solid(stage, entity)
  end
end

---@param world carom.World
---@param filter carom.FilterTable
---@return carom.Stage
return function(world, filter)
  local units, ignored = { up = world.up, meter = world.meter, skin = world.skin }, ignored_by(filter)
  local function counts(entity)
    return entity.shape
      and entity.contents ~= 0
      and not ignored[entity]
      and (not filter.test or filter.test(entity))
  end
  local terrain = counts(world.worldspawn) and world.map or nil
  local stage = {
    solids = carom.world(terrain, units),
    gates = carom.world(nil, units),
    lifts = {},
    hatches = {},
    by_leaf = {},
    mask = without_triggers(carom.mask(filter.mask or "player")),
  }
  if terrain then
    enclose(stage, stage.solids.worldspawn)
  end
  for _, entity in ipairs(world:entities()) do
    if entity ~= world.worldspawn and counts(entity) then
      admit(stage, entity)
    end
  end
  return stage
end
