-- Lag compensation: a trace through the world as one client showed it when it made its present input.
--
-- The entities that it interpolated are met at the very poses that it had, which follow from the packets that it has
-- acknowledged. Each is tried alone, in a world of its own, so that the real world is never moved.
local carom = require("carom")
local track = require("carom.net.track")

local BODY, RESULT_FIELDS =
  carom.mask("body"), "hit fraction position point normal contents surface start_solid all_solid"

-- Attachments that arrive one by one may make a circle for a while. No chain is followed further than this.
local DEEPEST = 64

-- For each shape: how far from its origin it reaches.
local reaches = setmetatable({}, { __mode = "k" })

local function reach_of(shape)
  if shape and not reaches[shape] then
    local mins, maxs = shape:bounds()
    reaches[shape] = ((mins + maxs) / 2):length() + ((maxs - mins) / 2):length()
  end
  return shape and reaches[shape] or 0
end

local function distance_to_path(point, from, path)
  local offset = point - from
  local share = math.max(0, math.min(offset:dot(path) / math.max(path:dot(path), 1e-300), 1))
  return (offset - path * share):length()
end

local function probe_of(server)
  local world = server.world
  server._probe = server._probe
    or carom.world({ up = world.up, meter = world.meter, skin = world.skin }):add(carom.sphere(1))
  return server._probe
end

local function is_admitted(query, entity)
  local shooter, test = query.shooter, query.filter.test
  return entity ~= shooter
    and entity.owner ~= shooter
    and shooter.owner ~= entity
    and not query.ignored[entity]
    and (not test or test(entity))
end

-- An attached entity is shown where its parent is. Nothing is given for one that hangs from a predicted entity.
local function shown_pose(query, slot, depth)
  if not (slot and slot.track) or slot.entry.predicted or depth > DEEPEST then
    return nil
  end
  local source = query.server._source
  local from, to, share, ticks, latest = track.around(slot.track, query.view, query.newest, query.longest)
  if from and latest.parent then
    local position, rotation = shown_pose(query, query.slots[latest.parent.id], depth + 1)
    return position and position + rotation * latest.local_position,
      position and rotation * latest.local_rotation
  elseif from then
    return track.blend(source.world, source:as_received(from), source:as_received(to), share, ticks)
  end
end

local function trace_slot(query, slot)
  local server, entity = query.server, slot.entry.entity
  local from, to, _, _, latest = track.around(slot.track, query.view, query.newest, query.longest)
  if not from or latest.parent and not shown_pose(query, slot, 0) then
    return nil
  end
  query.shown[entity] = true
  local x, y, z = latest.scale:unpack()
  local size = reach_of(latest.shape) * math.max(math.abs(x), math.abs(y), math.abs(z))
  local reach = size + query.reach + from.position:distance(to.position)
  if
    not latest.shape
    or not latest.parent and distance_to_path(from.position, query.from, query.path) > reach
  then
    return nil
  elseif not (entity.valid and is_admitted(query, entity)) then
    return nil
  end
  local probe = probe_of(server)
  probe.scale = 1
  probe.shape, probe.contents = latest.shape, latest.contents
  probe.scale = latest.scale
  local position, rotation = shown_pose(query, slot, 0)
  ---@cast position -nil
  ---@cast rotation -nil
  probe.position, probe.rotation = position, rotation
  return probe.world:trace(query.from, query.to, query.shape, query.alone)
end

local function as_result(trace, entity)
  local result = { entity = entity }
  for name in RESULT_FIELDS:gmatch("%S+") do
    result[name] = trace[name]
  end
  return result
end

-- What the client predicts is met as it was before this tick. A body that it was never shown is not met at all.
local function trace_rest(query)
  local filter, world, source = query.filter, query.server.world, query.server._source
  local function test(entity)
    local entry = source.by_id[entity.id]
    local is_unseen_body = carom.has(entity.contents, BODY) and not (entry and entry.predicted)
    return not query.shown[entity] and not is_unseen_body and is_admitted(query, entity)
  end
  return world:trace(query.from, query.to, query.shape, {
    mask = filter.mask,
    rotation = filter.rotation,
    back_faces = filter.back_faces,
    at_tick = world.tick - 1,
    test = test,
  })
end

---@param peer carom.net.Peer It has run an input.
---@param from carom.Vec3
---@param to carom.Vec3
---@param shape carom.Shape?
---@param filter table Its `ignore` is a list.
---@return carom.Trace
return function(peer, from, to, shape, filter)
  local server = peer._server
  local query = {
    server = server,
    shooter = peer.player,
    from = from,
    to = to,
    path = to - from,
    shape = shape,
    -- The margin covers the rounding of positions.
    reach = reach_of(shape) + server.world.skin + server.world.meter / 32,
    filter = filter,
    alone = { mask = filter.mask, rotation = filter.rotation, back_faces = filter.back_faces },
    view = peer.view_tick,
    newest = math.max(peer._inputs.command.newest, peer.view_tick - server.world.tick_rate / 2),
    longest = track.LONGEST * server._options.interval,
    slots = peer._interest.slots,
    ignored = {},
    shown = {},
  }
  for _, entity in ipairs(filter.ignore) do
    query.ignored[entity] = true
  end
  local first, struck
  for _, slot in ipairs(peer._interest.tracked) do
    local trace = not (slot.replaced or slot.entry.predicted) and trace_slot(query, slot)
    if trace and (trace.hit or trace.start_solid) and (not first or trace.fraction < first.fraction) then
      first, struck = trace, slot.entry.entity
    end
  end
  local rest = trace_rest(query)
  if first and (first.fraction < rest.fraction or not rest.hit) then
    return as_result(first, first.entity and struck)
  end
  return rest
end
