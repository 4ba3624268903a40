-- The samples of one entity that a client has received, and the pose that it shows between them. The server keeps
-- the same track from the client's acknowledgements, and so knows exactly what was on its screen.
-- `LONGEST` is in packets: no move between two samples is drawn out for longer.
local track = { LONGEST = 3 }

---A ring. Sample `n` is at `2 * (n % size) + 2`, and its tick is before it.
---@class carom.net.Track
---@field count integer How many have been added.
---@field size integer How many are kept.
---@field last integer The tick of the latest.
---@field [integer] any

-- In metres a second: an entity that seems this much faster than its velocity has been teleported.
local TELEPORT_SPEED = 64

---@param size integer
---@return carom.net.Track
function track.new(size)
  return { count = 0, size = size, last = -1 }
end

---@param self carom.net.Track
---@param tick integer
---@param sample carom.Sample
function track.add(self, tick, sample)
  if tick > self.last then
    local at = 2 * (self.count % self.size)
    self[at + 1], self[at + 2], self.count, self.last = tick, sample, self.count + 1, tick
  end
end

local function tick_of(self, number)
  return self[2 * (number % self.size) + 1]
end

local function sample_of(self, number)
  return self[2 * (number % self.size) + 2]
end

---The two samples around a time, and how far it is from the first to the second. Beyond the ends, both are the end.
---@param self carom.net.Track
---@param time number In ticks.
---@param newest integer Later samples had not arrived yet.
---@param longest integer After a longer gap, the entity has stood still until this many ticks before the second.
---@return carom.Sample? from Nil if none had arrived.
---@return carom.Sample to
---@return number share
---@return number ticks Between the two.
---@return carom.Sample latest
function track.around(self, time, newest, longest)
  local first, last = math.max(self.count - self.size, 0), self.count - 1
  while last >= first and tick_of(self, last) > newest do
    last = last - 1
  end
  local number = last
  while number > first and tick_of(self, number - 1) > time do
    number = number - 1
  end
  local tick, sample, latest = tick_of(self, number), sample_of(self, number), sample_of(self, last)
  if number <= first or tick <= time then
    return last >= first and sample or nil, sample, 0, 0, latest
  end
  local gap = tick - tick_of(self, number - 1)
  return sample_of(self, number - 1),
    sample,
    math.max(1 - (tick - time) / math.min(gap, longest), 0),
    gap,
    latest
end

---@param world carom.World
---@param from carom.Sample
---@param to carom.Sample
---@param share number
---@param ticks number
---@return carom.Vec3 position
---@return carom.Quat rotation
function track.blend(world, from, to, share, ticks)
  local speed = math.max(from.velocity:length(), to.velocity:length()) + TELEPORT_SPEED * world.meter
  if share == 0 or from.position:distance(to.position) > speed * ticks * world.dt then
    return from.position, from.rotation
  end
  local rotation = from.rotation == to.rotation and to.rotation or from.rotation:slerp(to.rotation, share)
  return from.position:lerp(to.position, share), rotation
end

return track
