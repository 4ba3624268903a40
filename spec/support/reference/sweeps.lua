-- Holds `world:trace` and `world:overlaps` to spec.support.reference.distance, in random scenes of one convex solid.
local carom = require("carom")
local reference = require("spec.support.reference.distance")
local seeded = require("spec.support.random")
local solids = require("spec.support.reference.solids")

local along, dot, abs, max = reference.along, reference.dot, math.abs, math.max

local SKIN = 0.125
local TOUCH = SKIN / 16

-- How far, in units, a stop or a point may be from the reference's.
local ERROR = 0.01

-- A case this near the border between two answers, in units, may have either.
local BORDER = 1e-5

local function triple(vector)
  return { vector.x, vector.y, vector.z }
end

local function at(obstacle, measure, point)
  local value, x, y, z = obstacle[measure](obstacle, point[1], point[2], point[3])
  return value, { x, y, z }
end

local function length(vector)
  return math.sqrt(dot(vector, vector))
end

-- When the gap along a normal is the skin.
local function skin_time(scene, move, normal)
  return max(0, (scene.obstacle:gap(move.from, normal) - SKIN) / -dot(normal, move.delta))
end

local function stops_at(move, trace, time)
  return abs(trace.fraction - time) * length(move.delta) <= ERROR
end

-- On a flat contact, the normal is the one at the contact, and the skin comes off along it.
local function stops_flat(scene, move, trace, normal, contact)
  local gap = scene.obstacle:gap(along(move.from, move.delta, contact), normal)
  return scene.obstacle:plane_along(normal)
    and gap >= scene.goal - BORDER
    and stops_at(move, trace, skin_time(scene, move, normal))
end

-- On a curved one the mover stops where the distance is the skin, with the normal there.
local function stops_curved(scene, move, trace, normal)
  local distance, true_normal = at(scene.obstacle, "distance", triple(trace.position))
  local time = at(scene.obstacle, "distance", move.from) <= SKIN and 0
    or scene.obstacle:approach(move.from, move.delta, SKIN)
  return distance <= SKIN + BORDER and stops_at(move, trace, time) and dot(normal, true_normal) > 1 - 1e-8
end

local function judge_point(scene, move, trace, normal, contact)
  local point = triple(trace.point)
  if abs((at(scene.surface, "distance", point))) > ERROR then
    return "the point is not on the surface"
  end
  local slid = abs(contact - trace.fraction) * length(move.delta)
  local apart = at(scene.body, "distance", along(point, triple(trace.position), -1))
  local nearest = at(scene.obstacle, "distance", triple(trace.position))
  if apart > max(nearest, SKIN) + SKIN + slid + ERROR then
    return "the point is not where the mover is"
  elseif abs(scene.surface:gap(point, normal)) > ERROR then
    return "the point is not on the side that was hit"
  end
end

local function judge_hit(scene, move, trace, contact)
  local obstacle, normal = scene.obstacle, triple(trace.normal)
  local _, struck = at(obstacle, "depth", along(move.from, move.delta, contact))
  local plane = obstacle:plane_along(struck)
  local curved = obstacle.radius > 0 and not (plane and plane.of_a_solid and contact < 1)
  if abs(length(normal) - 1) > 1e-12 or dot(normal, move.delta) >= 0 then
    return "the normal does not face the move"
  elseif not stops_flat(scene, move, trace, normal, contact) then
    local on_border = obstacle.radius > 0 and not obstacle:plane_along(normal) and dot(normal, struck) > 0.9
    if not ((curved or on_border) and stops_curved(scene, move, trace, normal)) then
      return ("the stop or the normal is wrong: contact at %.9f, normal %.6f %.6f %.6f"):format(
        contact,
        struck[1],
        struck[2],
        struck[3]
      )
    end
  end
  return judge_point(scene, move, trace, normal, contact)
end

-- The skin holds a move that would sink in if it went on. Between solids with corners, the mover must also be
-- well over a face of one piece, and inside the planes beside that.
local function skin_holds(scene, move, distance, normal)
  local obstacle = scene.obstacle
  local onward = along({ 0, 0, 0 }, move.delta, 2 * (distance + TOUCH + ERROR) / -dot(normal, move.delta))
  local time, least = obstacle:approach(move.to, onward, scene.goal - ERROR)
  if least > scene.goal - ERROR / 2 or time == 1 then
    return false
  end
  local pressed = along(move.to, normal, scene.goal - distance)
  return obstacle.radius > 0
    or not scene.tiled
      and obstacle:plane_along(normal)
      and obstacle:planes_outside(move.to, scene.goal - BORDER) == 1
      and at(obstacle, "edge_distance", pressed) > 8 * SKIN
end

-- Without a contact, only the end of the move counts.
local function judge_gap(scene, move, trace)
  local obstacle = scene.obstacle
  local distance, normal = at(obstacle, "distance", move.to)
  if trace.hit then
    if at(obstacle, "depth", move.to) > SKIN + BORDER then
      return "it hits what it passes"
    end
    return judge_hit(scene, move, trace, 1)
  end
  if
    distance < SKIN - BORDER
    and dot(normal, move.delta) < -BORDER
    and skin_holds(scene, move, distance, normal)
  then
    return "it ends within the skin"
  end
  return trace.fraction ~= 1 and "a miss stops short" or nil
end

local function judge_from_inside(scene, move, trace)
  local last = at(scene.obstacle, "depth", move.to) - scene.goal
  if not trace.start_solid then
    return "it starts inside unnoticed"
  elseif scene.tiled and trace.hit and not trace.all_solid then
    -- A pointed mover that comes out at a seam can be clear of one piece just before it enters the next.
    return abs((at(scene.obstacle, "depth", triple(trace.position)))) > 2 * SKIN and "it stops at a seam"
      or nil
  elseif
    abs(last) > BORDER and (trace.all_solid ~= (last < 0) or trace.fraction ~= (last < 0 and 0 or 1))
  then
    return "all_solid or the fraction is wrong"
  end
end

-- A ray has no tolerance to keep it off the border: it can run exactly through an edge, or along a face.
local function grazes(scene, move, time, least)
  local obstacle, point = scene.obstacle, along(move.from, move.delta, time)
  if obstacle.flat and scene.goal == 0 then
    local in_plane = abs(dot(obstacle.planes[1], move.delta)) < BORDER
    return least < BORDER and (in_plane or time > 1 - BORDER or at(obstacle, "edge_distance", point) < ERROR)
  end
  local _, deepest = obstacle:approach(move.from, move.delta, scene.goal - BORDER)
  return abs(deepest - scene.goal) < BORDER
end

local function judge(scene, move, trace)
  local first = at(scene.obstacle, "depth", move.from) - scene.goal
  if abs(first) <= BORDER then
    return nil, "border"
  elseif scene.world:overlaps(move.from, scene.shape, scene.filter) ~= (first < 0) then
    return "overlaps disagrees"
  elseif first < 0 then
    return judge_from_inside(scene, move, trace), "inside"
  elseif trace.start_solid or at(scene.obstacle, "depth", triple(trace.position)) < scene.goal - 1e-6 then
    return "it is inside"
  end
  local time, least = scene.obstacle:approach(move.from, move.delta, scene.goal)
  local fault
  if least > scene.goal + 1e-6 then
    fault = judge_gap(scene, move, trace)
  else
    fault = not trace.hit and "it tunnels" or judge_hit(scene, move, trace, time)
  end
  if fault and grazes(scene, move, time, least) then
    return nil, "border"
  end
  return fault, trace.hit and "hit" or "miss"
end

local function same_bits(a, b)
  return a.fraction == b.fraction
    and a.normal == b.normal
    and a.point == b.point
    and a.start_solid == b.start_solid
    and (a.entity and a.entity.id) == (b.entity and b.entity.id)
end

local function make_scene(dice, mover_kind, piece_kind)
  local center = dice:vector(-dice:pick({ 64, 64, 100000 }), 64)
  local additions, piece = solids.piece(dice, piece_kind, center)
  local scene = { world = carom.world(), brute = carom.world({ simd = "brute" }), center = center }
  for _, addition in ipairs(additions) do
    scene.world:add(addition[1], addition[2])
    scene.brute:add(addition[1], addition[2])
  end
  local mover
  scene.shape, scene.filter, mover = solids.mover(dice, mover_kind)
  scene.obstacle = reference.obstacle(mover, piece)
  scene.surface = reference.obstacle(reference.POINT, piece)
  scene.body = reference.obstacle(reference.POINT, mover)
  scene.goal = scene.shape and -TOUCH or 0
  scene.tiled = piece_kind:find("tiled")
  return scene
end

-- A place at a given distance from the obstacle.
local function near_surface(scene, dice, distance)
  local point = along(scene.center, dice:vector(-64, 64), 1)
  local now, normal = at(scene.obstacle, "distance", point)
  return along(point, normal, distance - now), normal
end

-- Moves through the scene, from its surface, along it, to just short of it, and from very far.
local function make_move(scene, dice)
  local style = dice.random(8)
  local from, delta = along(scene.center, dice:vector(-64, 64), 1), dice:vector(-1, 1)
  delta = along({ 0, 0, 0 }, delta, dice:number(1, 128))
  if style <= 2 then
    local normal
    from, normal = near_surface(scene, dice, dice:pick({ 0, SKIN, SKIN, SKIN / 2, 1 }))
    delta = style == 1 and delta or along(delta, normal, -dot(delta, normal) - dice:pick({ 0, 0, 0.25, 2 }))
  elseif style == 3 then
    from = along(near_surface(scene, dice, dice:pick({ 0, 0.05, 0.2, -0.05 })), delta, -1)
  elseif style <= 6 then
    local through = along(scene.center, dice:vector(-24, 24), 1)
    local speed = style == 6 and dice:pick({ 16, 4096 }) or 2
    from, delta = along(through, delta, -speed / 2), along({ 0, 0, 0 }, delta, speed)
  end
  local to = along(from, length(delta) > 1e-3 and delta or { 1, 0, 0 }, 1)
  return { from = from, to = to, delta = along(to, from, -1) }
end

local sweeps = {}

---Runs moves in the scene of one seed. `tally` counts each outcome and keeps the `last`; each fault is appended to it.
function sweeps.run(tally, mover_kind, piece_kind, seed, count)
  local dice = solids.dice(seeded(seed), seed % 2 == 0)
  local scene = make_scene(dice, mover_kind, piece_kind)
  local trace, slow
  for case = 1, count do
    local move = make_move(scene, dice)
    trace = scene.world:trace(move.from, move.to, scene.shape, scene.filter, trace)
    slow = scene.brute:trace(move.from, move.to, scene.shape, scene.filter, slow)
    local fault, outcome = judge(scene, move, trace)
    fault = fault or not same_bits(trace, slow) and "brute force gives other bits"
    if fault then
      tally[#tally + 1] = ("%s against %s, seed %d, case %d: %s; got %.9f of %.6g, %s"):format(
        mover_kind,
        piece_kind,
        seed,
        case,
        fault,
        trace.fraction,
        length(move.delta),
        tostring(trace)
      )
    else
      tally[outcome], tally.last = (tally[outcome] or 0) + 1, outcome
    end
  end
end

---Calls `visit(mover_kind, piece_kind)` for every pair.
function sweeps.each_pair(visit)
  for _, mover_kind in ipairs(solids.MOVERS) do
    for _, kinds in ipairs({ solids.PIECES, solids.SLABS }) do
      for _, piece_kind in ipairs(kinds) do
        visit(mover_kind, piece_kind)
      end
    end
  end
end

return sweeps
