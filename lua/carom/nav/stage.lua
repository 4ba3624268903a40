-- Deciding what each entity is to navigation, and copying it to the stage: see src/nav/stage.h.
local carom = require("carom")
local core = require("carom.core")
local gates = require("carom.nav.gates")
local roles = require("carom.quake.roles")
local state_of = require("carom.entity.class").state_of
local steering = require("carom.behaviours.steering")

local check, has = carom.check, carom.has

-- The roles of src/nav/stage.h.
local RESTLESS, ZONE, PAD, TELEPORTER, LOCKED, LIFT, HATCH, DOOR, GATE, LIP =
  1, 2, 4, 8, 16, 32, 64, 128, 256, 512

local NOWHERE = carom.vec3()

-- In metres: the least width of a door that is stood on, and the room above one that serves as a lift.
local DECK_WIDTH, HEADROOM = 1.4, 1.75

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
  return entity.launch and roles.is_jump_pad(entity)
    or (entity.launch or entity.destination) and roles.is_teleporter(entity)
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

local function vector_of(entity, value, field)
  return value ~= nil and check.vector(value, ("%s of %s"):format(field, tostring(entity))) or NOWHERE
end

---A script that moves its own entity may keep anything under this name.
local function spin_of(entity)
  local is_vector, spin = pcall(carom.vec3, entity.angular_velocity)
  return is_vector and spin or NOWHERE
end

---Copies an entity that is more than a plain solid.
---@param part { roles: integer, owner?: carom.Entity, home?: carom.Vec3, top?: carom.Vec3, sensors?: carom.Vec3[] }
local function put(own, entity, part)
  local owner, flat = part.owner or entity, {}
  local points = { part.home or entity.position, part.top or NOWHERE, NOWHERE, NOWHERE }
  points[5] = part.roles == RESTLESS and spin_of(entity) or NOWHERE
  if part.roles % (2 * ZONE) >= ZONE and part.owner then
    points[3], points[4] =
      vector_of(owner, owner.launch, "launch"), vector_of(owner, owner.destination, "destination")
  end
  for _, list in ipairs({ points, part.sensors }) do
    for _, point in ipairs(list) do
      flat[#flat + 1], flat[#flat + 2], flat[#flat + 3] = point:unpack()
    end
  end
  own.entities[owner.id] = owner
  core.nav_put(own.handle, own.world[1], state_of(entity)._slot, part.roles, owner.id, flat)
end

local function restlessness(entity)
  return entity.update ~= nil and RESTLESS or 0
end

---Of two pads in the very same place, the later one has the last word.
local function is_overruled(trigger)
  local mins, maxs = trigger:bounds()
  for _, other in ipairs(trigger.world:overlapping(NOWHERE, carom.box(mins, maxs), "trigger")) do
    local low, high = other:bounds()
    if
      other.id > trigger.id
      and low == mins
      and high == maxs
      and is_carrier(other)
      and not other.destination
    then
      return true
    end
  end
  return false
end

local function add_zone(own, trigger)
  local carrier = carrier_of(trigger)
  if carrier and not carrier.destination and is_overruled(trigger) then
    return
  elseif carrier then
    local kind = (carrier.destination and TELEPORTER or PAD) + (carrier.locked and LOCKED or 0)
    put(own, trigger, { roles = ZONE + kind, owner = carrier })
  elseif roles.is_hazard(trigger) then
    put(own, trigger, { roles = ZONE })
  end
end

---The two corners of each place where a walker sets a lift off. A lift that has no sensor and no name is taken to
---go for one who stands in the middle of its deck.
local function sensors_of(lift, bottom)
  local corners = {}
  local function add(mins, maxs)
    corners[#corners + 1], corners[#corners + 2] = mins, maxs
  end
  if lift.sensor then
    add(lift.sensor:bounds())
  elseif not gates.is_gate(lift) and not is_door(lift) then
    local up, mins, maxs = lift.world.up_vector, lift:bounds()
    local deck = (mins + maxs) / 2 + up * (up:dot(maxs - mins) / 2) + bottom - lift.position
    add(deck, deck + up * lift.world.meter)
  end
  for _, opener in ipairs(not lift.sensor and gates.openers(lift) or {}) do
    if has(opener.contents, "trigger") then
      add(opener:bounds())
    end
  end
  return corners
end

---A lift with both a sensor and a name may be `locked` at the top until something calls it, as a gate is.
local function add_lift(own, lift)
  local bottom, top = vector_of(lift, lift.ends[1], "ends[1]"), vector_of(lift, lift.ends[2], "ends[2]")
  local is_called = lift.sensor ~= nil and not is_door(lift) and gates.is_gate(lift)
  local kind = LIFT + restlessness(lift) + (is_called and DOOR + GATE or 0)
  own.gates[lift.id] = {
    source = lift,
    openers = is_called and gates.openers(lift) or { counters = {} },
    is_called = is_called,
  }
  put(own, lift, { roles = kind, home = bottom, top = top, sensors = sensors_of(lift, bottom) })
end

---Maps make lifts and trapdoors of doors too.
---@return "lift"|"hatch"|nil
local function use_of(door)
  local world, mins, maxs = door.world, door:bounds()
  local split, up = steering.axes(world), world.up_vector
  local width, depth, height = split(maxs - mins)
  if math.min(width, depth) < DECK_WIDTH * world.meter then
    return nil
  end
  local travel = door.ends and door.ends[2] - door.ends[1] or NOWHERE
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

---Whether it opens into a wall, or into a slot that is too narrow for the walker.
local function opens_into_wall(own, door)
  local world, mins, maxs = door.world, door:bounds()
  local middle = (mins + maxs) / 2 + vector_of(door, door.ends[2], "ends[2]") - door.position
  for _, other in ipairs(world:overlapping(middle, own.settings.shape, "solid")) do
    if other ~= door and not other.update then
      return true
    end
  end
  return false
end

---A train with a name may stand in the way until something sends it off, as a gate does.
local function add_named_train(own, train)
  local openers, at_rest = gates.openers(train), not (train.goal or train.next_think)
  own.gates[train.id] = {
    source = train,
    openers = openers,
    is_train = true,
    parked = at_rest and train.position,
    corner = train.corner,
  }
  put(own, train, { roles = DOOR + GATE + (at_rest and #openers == 0 and LOCKED or 0) })
end

---A door that will shut again is copied as it is when shut.
local function add_door(own, door)
  local use, first = use_of(door), gates.first_leaf(door)
  if use == "lift" then
    return add_lift(own, door)
  end
  local part = { roles = DOOR, owner = first }
  if door.ends and not gates.stays_open(door) then
    part.home = vector_of(door, door.ends[1], "ends[1]")
  end
  if gates.is_gate(door) then
    local openers = gates.openers(door)
    own.gates[first.id] = { source = first, openers = openers, is_hatch = use == "hatch" }
    part.roles = DOOR
      + GATE
      + (#openers == 0 and LOCKED or 0)
      + (use == "hatch" and HATCH + restlessness(door) or 0)
  end
  if use ~= "hatch" and door.ends and opens_into_wall(own, door) then
    part.roles, part.top = part.roles + LIP, door.ends[2]
  end
  put(own, door, part)
end

local function admit(own, entity)
  local is_level = entity == own.world.worldspawn
  if not is_level and has(entity.contents, "trigger") then
    add_zone(own, entity)
  elseif not is_level and entity.ends and roles.is_lift(entity) then
    add_lift(own, entity)
  elseif not is_level and is_door(entity) then
    add_door(own, entity)
  elseif not is_level and entity.corner and gates.is_gate(entity) and roles.is_train(entity) then
    add_named_train(own, entity)
  elseif is_level or not moves_away(entity) then
    if entity.update then
      put(own, entity, { roles = RESTLESS })
    else
      core.nav_put(own.handle, own.world[1], state_of(entity)._slot)
    end
  end
end

local function admit_all(own, entities)
  local filter, ignored = own.settings.filter, {}
  local ignore = filter.ignore or {}
  for _, entity in pairs(ignore.world and { ignore } or ignore) do
    ignored[entity] = true
  end
  for _, entity in ipairs(entities) do
    if
      entity.shape
      and entity.contents ~= 0
      and not ignored[entity]
      and (not filter.test or filter.test(entity))
    then
      admit(own, entity)
    end
  end
end

local stage = {}

---@param own carom.Navigator
function stage.fill(own)
  admit_all(own, own.world:entities())
end

---Copies again all that is in a region, or was.
---@param own carom.Navigator
---@param mins carom.Vec3
---@param maxs carom.Vec3
function stage.refresh(own, mins, maxs)
  local world, entities, seen = own.world, {}, {}
  local function renew(id)
    if not seen[id] then
      core.nav_take_out(own.handle, id)
      seen[id] = true
      entities[#entities + 1] = world:entity(id)
    end
  end
  local margin = carom.vec3(1, 1, 1) * world.skin
  mins, maxs = mins - margin, maxs + margin
  for _, id in ipairs(core.nav_staged(own.handle, mins.x, mins.y, mins.z, maxs:unpack())) do
    renew(id)
  end
  for _, entity in ipairs(world:overlapping(NOWHERE, carom.box(mins, maxs), "all")) do
    renew(entity.id)
  end
  admit_all(own, entities)
end

return stage
