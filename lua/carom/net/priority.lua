-- Which entities matter to a client, and which go first when its budget is short.
local rules = require("carom.net.rules")

local floor, log, max, min, sqrt = math.floor, math.log, math.max, math.min, math.sqrt

local priority = {}

-- An entity stays relevant until it is this much further than the radius, so that one at the rim does not flicker.
local RIM = 1.1

-- Entities that do not change are checked for relevance once in this many seconds.
local SWEEP_TIME = 0.25

-- In metres: an entity this far away has half the priority of one that is at hand.
local HALF_PRIORITY = 16

-- Slots are not sorted by urgency, only dealt into this many ranks. Two ranks are a factor of about 1.4 apart.
local RANKS = 64

---The entities that every client must consider after a scan. Their places are in one flat list, so that each client
---passes quickly over those that are far from it.
---@class carom.net.Candidates
---@field entries carom.Replica[]
---@field places number[] Four numbers for each: its position, and its id.
---@field count integer
---@field exempt integer The first so many may be relevant however far they are.
---@field reach number
---@field swept integer The index among the source's entries at which the sweep has arrived.

local function is_exempt(entry)
  return entry.gone
    or entry.id <= 1
    or entry.placed
    or entry.predicted
    or entry.owner
    or entry.sample.parent
    or rules.of(entry.entity).always
end

local function add_candidate(candidates, entry)
  local count, places = candidates.count + 1, candidates.places
  local x, y, z = 0.0, 0.0, 0.0
  if entry.sample then
    x, y, z = entry.sample.position:unpack()
  end
  candidates.count, candidates.entries[count] = count, entry
  places[4 * count - 3], places[4 * count - 2], places[4 * count - 1], places[4 * count] = x, y, z, entry.id
end

---What has changed and, if relevance is limited, the next part of a sweep through all the rest.
---@param server carom.net.Server
---@param changed carom.Replica[] It is added to.
---@param former carom.net.Candidates?
---@return carom.net.Candidates
function priority.candidates(server, changed, former)
  local entries, options, near = server._source.entries, server._options, {}
  local candidates = { entries = {}, places = {}, count = 0, swept = former and former.swept or 0 }
  local share = (options.radius or options.relevant) and options.interval * server.world.dt / SWEEP_TIME or 0
  for _ = 1, min(math.ceil(#entries * share), #entries) do
    candidates.swept = candidates.swept % #entries + 1
    changed[#changed + 1] = entries[candidates.swept]
  end
  for _, entry in ipairs(changed) do
    if not options.radius or is_exempt(entry) then
      add_candidate(candidates, entry)
    else
      near[#near + 1] = entry
    end
  end
  candidates.exempt, candidates.reach = candidates.count, (options.radius or math.huge) * RIM
  for _, entry in ipairs(near) do
    add_candidate(candidates, entry)
  end
  return candidates
end

---From the client's player.
---@param self carom.net.Interest
---@param entry carom.Replica
---@return number
function priority.distance_squared(self, entry)
  local position = entry.sample.position
  local x, y, z = position.x - self.x, position.y - self.y, position.z - self.z
  return x * x + y * y + z * z
end

---@param self carom.net.Interest
---@param entry carom.Replica
---@param held boolean? The client has it.
---@return boolean?
function priority.is_relevant(self, entry, held)
  local entity, player, options = entry.entity, self.player, self.options
  if not self.filters or not entity or entry.placed or entry.id == 1 or not player then
    return true
  elseif entity == player or entry.owner == player or entry.sample.parent == player then
    return true
  end
  local radius = (options.radius or math.huge) * (held and RIM or 1)
  if priority.distance_squared(self, entry) > radius * radius then
    -- The middle of a door or a trigger may be far from its position.
    return entry.predicted or rules.of(entity).always
  end
  return not options.relevant or rules.of(entity).always or options.relevant(entity, player)
end

-- What has waited longest, and is nearest, comes first. The player and what it stands on come before all else.
local function rank_of(self, slot, tick)
  local entry, player = slot.entry, self.player
  if player and (entry.entity == player or entry.entity == self.ground) then
    return entry.entity == player and RANKS or RANKS - 1
  end
  slot.since = slot.since or tick - self.options.interval
  local urgency = (tick - max(slot.sent, slot.since)) * rules.of(entry.entity).priority
  if entry.predicted or slot.removes then
    urgency = urgency * 4
  end
  if player and entry.sample then
    urgency = urgency
      / (1 + sqrt(priority.distance_squared(self, entry)) / (HALF_PRIORITY * self.world.meter))
  end
  return max(1, min(floor(3 * log(urgency)) + 24, RANKS - 2))
end

-- A counting sort. For each rank, this is first a count and then the last place that has been filled.
local places, sorted = {}, {}

---@param self carom.net.Interest
---@param ready carom.net.Slot[]
---@param tick integer
---@return carom.net.Slot[] # The most urgent first. The next call fills the same list.
function priority.sort(self, ready, tick)
  local place = 0
  self.ground = self.player and self.player.ground
  for rank = 1, RANKS do
    places[rank] = 0
  end
  for index = 1, #ready do
    local rank = rank_of(self, ready[index], tick)
    ready[index].rank, places[rank], sorted[index] = rank, places[rank] + 1, false
  end
  for index = #sorted, #ready + 1, -1 do
    sorted[index] = nil
  end
  for rank = RANKS, 1, -1 do
    places[rank], place = place, place + places[rank]
  end
  for index = 1, #ready do
    local rank = ready[index].rank --[[@as integer]]
    places[rank] = places[rank] + 1
    sorted[places[rank]] = ready[index]
  end
  return sorted
end

return priority
