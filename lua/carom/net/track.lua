-- The samples of one entity that a client has received, and the pose that it shows between them. The server keeps
-- the same track from the client's acknowledgements, and so knows exactly what was on its screen.
-- `LONGEST` is in packets: no move between two samples is drawn out for longer.
local track = { LONGEST = 3 }

---@class carom.net.Track
---@field ticks integer[]
---@field samples carom.Sample[]

-- In metres a second: an entity that seems this much faster than its velocity has been teleported.
local TELEPORT_SPEED = 64

---@return carom.net.Track
function track.new()
  return { ticks = {}, samples = {} }
end

---@param self carom.net.Track
---@param tick integer
---@param sample carom.Sample
---@param oldest number No tick before this will be asked for.
function track.add(self, tick, sample, oldest)
  local ticks, samples = self.ticks, self.samples
  local count = #ticks
  if count > 0 and ticks[count] >= tick then
    return
  end
  ticks[count + 1], samples[count + 1] = tick, sample
  -- Half are dropped at a time, so that few additions move any.
  local half = math.floor(count / 2)
  if half > 1 and ticks[half + 1] <= oldest then
    for index = 1, count + 1 do
      ticks[index], samples[index] = ticks[index + half], samples[index + half]
    end
  end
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
  local ticks, samples = self.ticks, self.samples
  local last = #ticks
  while last > 0 and ticks[last] > newest do
    last = last - 1
  end
  local index = last
  while index > 1 and ticks[index - 1] > time do
    index = index - 1
  end
  if index <= 1 or ticks[index] <= time then
    return samples[index], samples[index], 0, 0, samples[last]
  end
  local gap = ticks[index] - ticks[index - 1]
  local share = math.max(1 - (ticks[index] - time) / math.min(gap, longest), 0)
  return samples[index - 1], samples[index], share, gap, samples[last]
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
