-- Finds where carom's traces differ from ioquake3's answers, and tells the cause of each by an experiment.
-- An answer is { fraction, the normal's x, y and z, start_solid, all_solid }. docs/traces.md explains the causes.
local carom = require("carom")
local workloads = require("spec.support.corpus.workloads")

local disagreements = {}

-- How far apart the two stops are, along whichever normal shows it more.
local function difference(query, trace, answer)
  local move, their_normal = query[2] - query[1], carom.vec3(answer[2], answer[3], answer[4])
  local rate = math.max(math.abs(move:dot(trace.normal)), math.abs(move:dot(their_normal)))
  return math.abs(trace.fraction - answer[1])
    * ((trace.all_solid or answer[6] == 1) and move:length() or rate)
end

-- The same trace, with a box that is larger by `margin` on every side.
local function trace_grown(world, query, margin)
  local growth, _, mask = carom.vec3(margin, margin, margin), workloads.arguments(query)
  return world:trace(query[1], query[2], carom.box(query[3] - growth, query[4] + growth), mask)
end

-- Whether carom goes on past its stop when the line is moved by `margin`, toward some corner of a cube.
local function passes_nearby(world, query, trace, margin)
  for corner = 0, 7 do
    local signs = carom.vec3(corner % 2, math.floor(corner / 2) % 2, math.floor(corner / 4)) * 2 - { 1, 1, 1 }
    local moved =
      world:trace(query[1] + signs * margin, query[2] + signs * margin, workloads.arguments(query))
    if not moved.start_solid and (not moved.hit or moved.normal:dot(trace.normal) < 0.999) then
      return true
    end
  end
  return false
end

local function cause_of(world, query, trace, answer)
  if trace.start_solid or answer[5] == 1 then
    return "start"
  elseif trace.fraction < answer[1] then
    return passes_nearby(world, query, trace, 2 * world.skin) and "clipped_edge" or "missed_solid"
  end
  local grown = trace_grown(world, query, 2 * world.skin)
  return (grown.start_solid or grown.fraction <= answer[1]) and "near_edge" or "empty_space"
end

-- Adds to `tally.traces`, and to the count of each cause for the stops that are more than `within` apart.
function disagreements.count(tally, world, queries, answers, within)
  assert(#queries == #answers, "the answers are not those of the queries")
  tally.traces = (tally.traces or 0) + #queries
  for i, query in ipairs(queries) do
    local trace = world:trace(query[1], query[2], workloads.arguments(query))
    if difference(query, trace, answers[i]) > within then
      local cause = cause_of(world, query, trace, answers[i])
      tally[cause] = (tally[cause] or 0) + 1
    end
  end
  return tally
end

return disagreements
