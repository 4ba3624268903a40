-- What one client has been told of the world, and what to tell it next.
--
-- Each entity that the client has or should have takes a slot, which knows the tick that the client has acknowledged
-- for it. While the entity has changed since then, its record is due in every packet.
local priority = require("carom.net.priority")
local protocol = require("carom.net.protocol")
local replication = require("carom.replication")
local track = require("carom.net.track")

local max, min = math.max, math.min

---@class carom.net.Slot
---@field entry carom.Replica
---@field acknowledged integer The tick as of which the client has the entity, or -1.
---@field sent integer The last tick in which it was sent, or -1.
---@field size integer Of that record.
---@field listed boolean Whether it is in `due`.
---@field removes? boolean The client is to lose the entity.
---@field replaced? true Another slot has the id now, or none.
---@field initial? boolean The client is loading until it has this.
---@field bulk? { number: integer, tick: integer, sample: carom.Sample? } A record that travels as a reliable message.
---@field track? carom.net.Track
---@field record? string For the packet that is being written.
---@field rank? integer Likewise.
---@field since? integer When it began to wait for room.
---@field held? boolean The client may have the entity from a former slot.
---@field after? integer It waits until this fragment has arrived.

---@class carom.net.Interest
---@field slots table<integer, carom.net.Slot> By id.
---@field tracked carom.net.Slot[] Those with a track, and some that have been replaced.
---@field loading integer How many of the first slots the client still lacks.
---@field player? carom.Entity
---@field source carom.Source
---@field options table The server's.
---@field filters boolean Whether the options leave any entity out.
---@field due carom.net.Slot[]
---@field parts string[]
---@field packets table[]
---@field memory integer The length of the ring of packets.
---@field ground? carom.Entity What the player stands on.
---@field x number With `y` and `z`, where the player is.
---@field y number
---@field z number
local Interest = {}
Interest.__index = Interest

-- A larger record than this, in bytes, is not sent again while it may still be under way.
local SMALL = 64

-- A larger one travels as a reliable message.
local LARGE = 900

-- This many records go into each packet whatever the budget: the player, its ground and one more.
local ASSURED = 3

local function settle(self, slot)
  if slot.initial then
    slot.initial, self.loading = false, self.loading - 1
  end
end

local function enlist(self, slot)
  if not slot.listed then
    slot.listed, self.due[#self.due + 1] = true, slot
  end
end

local function replace(self, entry, removes)
  local former = self.slots[entry.id]
  local slot = { entry = entry, acknowledged = -1, sent = -1, size = 0, listed = false, removes = removes }
  if former then
    -- A reliable record must arrive before anything that follows it.
    slot.after = former.bulk and former.bulk.number or former.after
    slot.held = former.held or former.sent >= 0
    former.replaced = true
    settle(self, former)
  end
  if removes and not (slot.held or entry.id <= self.source.level) then
    self.slots[entry.id] = nil
  else
    self.slots[entry.id] = slot
    enlist(self, slot)
  end
  return slot
end

local function consider(self, entry)
  local slot = self.slots[entry.id]
  local held = slot and not slot.removes
  if entry.gone or not priority.is_relevant(self, entry, held) then
    if held and slot.entry == entry or not slot and entry.id <= self.source.level then
      replace(self, entry, true)
    end
  elseif held and slot.entry == entry then
    if entry.changed_for_owner > slot.acknowledged then
      enlist(self, slot)
    end
  elseif entry.changed > 0 or entry.entity == self.player then
    replace(self, entry, false)
  end
end

local function locate(self)
  if self.player then
    self.x, self.y, self.z = self.player.position:unpack()
  end
end

---Call it after each scan.
---@param candidates carom.net.Candidates
function Interest:update(candidates)
  local entries = self.source.entries
  locate(self)
  if not self.loading then
    for _, list in ipairs({ entries, self.source.lost }) do
      for _, entry in ipairs(list) do
        consider(self, entry)
      end
    end
    for _, slot in ipairs(self.due) do
      slot.initial = true
    end
    self.loading = #self.due
    return
  end
  for _, entry in ipairs(self.sweeps_all and entries or {}) do
    consider(self, entry)
  end
  local reach, slots, places = self.player and candidates.reach or math.huge, self.slots, candidates.places
  local player_x, player_y, player_z = self.x, self.y, self.z
  for index = 1, candidates.count do
    local at = 4 * index
    local x, y, z = places[at - 3] - player_x, places[at - 2] - player_y, places[at - 1] - player_z
    if index <= candidates.exempt or x * x + y * y + z * z <= reach * reach or slots[places[at]] then
      consider(self, candidates.entries[index])
    end
  end
  self.sweeps_all = false
end

---What the former and the new player are or own is sent whole again, since other fields are now the client's to see.
---@param player carom.Entity?
function Interest:control(player)
  local former = self.player
  self.player, self.sweeps_all = player, true
  for _, entry in ipairs(self.source.entries) do
    local slot, holder = self.slots[entry.id], entry.owner
    local affected = former and (entry.entity == former or holder == former)
      or player and (entry.entity == player or holder == player)
    if affected and slot and not slot.removes then
      replace(self, entry, false)
    end
  end
end

local function confirm(self, slot, tick, sample)
  local entry = slot.entry
  slot.acknowledged = max(slot.acknowledged, tick)
  settle(self, slot)
  if slot.replaced then
    return
  elseif slot.removes then
    self.slots[entry.id], slot.replaced = nil, true
  elseif sample and (slot.track or sample.contents ~= 0 or sample.joined) then
    if not slot.track then
      slot.track, self.tracked[#self.tracked + 1] =
        track.new(math.ceil(self.memory / self.options.interval)), slot
    end
    track.add(slot.track, tick, sample)
  end
end

---The client has the packet of this tick.
---@param tick integer
---@return boolean is_news
function Interest:acknowledge(tick)
  local sent = self.packets[tick % self.memory + 1]
  if not sent or sent.tick ~= tick then
    return false
  end
  sent.tick = -1
  for at = 1, 2 * sent.count, 2 do
    confirm(self, sent[at], tick, sent[at + 1])
  end
  return true
end

local function changed_at(self, entry)
  local player = self.player
  return player and (entry.entity == player or entry.owner == player) and entry.changed_for_owner
    or entry.changed
end

local function record_of(self, slot)
  return slot.removes and self.source:removal(slot.entry.id)
    or slot.entry:record(slot.acknowledged, self.player)
end

local function sample_of(self, slot)
  local entry = slot.entry
  return not (entry.predicted or entry.is_blocks) and entry.entity ~= self.player and entry.sample or false
end

local function is_waiting(self, slot, tick, patience)
  local bulk, arrived = slot.bulk, self.channel.acknowledged
  if bulk and bulk.number <= arrived then
    slot.bulk = nil
    confirm(self, slot, bulk.tick, bulk.sample)
  end
  if bulk or slot.after and slot.after > arrived then
    return true
  end
  return slot.size > SMALL
    and slot.sent >= changed_at(self, slot.entry)
    and tick - slot.sent < patience
    and not (slot.entry.predicted and slot.acknowledged >= 0 or slot.entry.entity == self.player)
end

-- Takes the slots that are up to date off the list, and gives those that may be sent now, and their size.
local function gather(self, tick, patience)
  local due, ready, kept, count, size = self.due, self.ready, 0, 0, 0
  for index = 1, #due do
    local slot = due[index]
    due[index] = nil
    slot.listed = not slot.replaced and (slot.removes or slot.acknowledged < changed_at(self, slot.entry))
    if slot.listed then
      kept = kept + 1
      due[kept] = slot
      if not is_waiting(self, slot, tick, patience) then
        count = count + 1
        ready[count], slot.record = slot, record_of(self, slot)
        size = size + #slot.record
      end
    end
  end
  for index = #ready, count + 1, -1 do
    ready[index] = nil
  end
  return ready, size
end

local function send_in_bulk(self, slot, record, tick)
  local number = self.channel:send(protocol.RECORD .. replication.seal({ tick, record }))
  slot.bulk = { number = number, tick = tick, sample = sample_of(self, slot) }
end

local function drop_replaced_tracks(self)
  if #self.tracked > self.tracked_limit then
    local kept = {}
    for _, slot in ipairs(self.tracked) do
      kept[#kept + 1] = not slot.replaced and slot or nil
    end
    self.tracked, self.tracked_limit = kept, 2 * #kept + 64
  end
end

---The records of one packet. The most urgent may go over the allowance, so that a large one does not starve.
---@param tick integer
---@param allowance number In bytes.
---@param room number In bytes: what the packet can hold at the most.
---@param patience number The ticks after which a packet counts as lost.
---@return string
function Interest:write(tick, allowance, room, patience)
  local ready, size = gather(self, tick, patience)
  local parts, place, count, used = self.parts, tick % self.memory + 1, 0, 0
  local sent = self.packets[place] or {}
  allowance = min(allowance, room)
  if size > allowance then
    ready = priority.sort(self, ready, tick)
  end
  for index = 1, #ready do
    local slot = ready[index]
    local record = slot.record
    if #record > LARGE then
      send_in_bulk(self, slot, record, tick)
    elseif used + #record <= (index <= ASSURED and room or allowance) then
      count, used = count + 1, used + #record
      parts[count] = record
      sent[2 * count - 1] = slot
      sent[2 * count] = sample_of(self, slot)
    else
      break
    end
    slot.sent, slot.size, slot.since = tick, #record, nil
  end
  self.packets[place], sent.tick, sent.count = sent, tick, count
  drop_replaced_tracks(self)
  return table.concat(parts, "", 1, count)
end

---@param server carom.net.Server
---@param channel carom.net.Channel
---@param player carom.Entity?
---@return carom.net.Interest
return function(server, channel, player)
  local world, options = server.world, server._options
  return setmetatable({
    world = world,
    source = server._source,
    options = options,
    filters = options.radius ~= nil or options.relevant ~= nil,
    channel = channel,
    player = player,
    slots = {},
    due = {},
    ready = {},
    parts = {},
    tracked = {},
    tracked_limit = 64,
    -- A ring, by tick: the slots that each packet held, each with its sample.
    packets = {},
    memory = math.ceil(protocol.FURTHEST * world.tick_rate),
    x = 0.0,
    y = 0.0,
    z = 0.0,
  }, Interest)
end
