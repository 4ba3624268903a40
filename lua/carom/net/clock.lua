-- A client's two clocks. Its world runs ahead of the server's, by just enough for each input to arrive before its
-- tick. What it does not predict is shown behind the server's, by enough to have a sample on either side.
local protocol = require("carom.net.protocol")

local floor, max, min, PARTS = math.floor, math.max, math.min, protocol.VIEW_PARTS

---@class carom.net.Clock
---@field step integer How many steps the client has made.
---@field view? number The tick at which it shows the others.
---@field view_before? number That of the step before.
---@field tick_rate number
---@field delay? number In seconds, in place of the usual one.
local Clock = {}
Clock.__index = Clock

-- In ticks: how long the latest of the recent inputs would have waited on the server, and how much longer it may
-- before the client skips a tick.
local MARGIN, SLACK = 3, 3

-- The most by which the view runs fast or slow to catch up, as a share.
local SLEW = 1 / 16

-- In seconds: a view that is further off jumps.
local JUMP = 0.5

---Call it for each packet.
---@param tick integer The packet's.
---@param lateness integer
---@param interval integer The ticks between packets.
function Clock:hear(tick, lateness, interval)
  local offset = tick - self.step
  if not self.offset or math.abs(offset - self.offset) > JUMP * self.tick_rate then
    self.offset = offset
  end
  self.offset, self.lateness, self.interval = self.offset + (offset - self.offset) / 16, lateness, interval
  self.newest = tick
end

---The tick that this step should run, by the server's report.
---@return integer
function Clock:target()
  local target = self.step + self.lateness + 1 + MARGIN
  return max(self.newest + 1, min(target, self.newest + floor(protocol.FURTHEST * self.tick_rate)))
end

---How many ticks this step should run: mostly one.
---@param tick integer The world's.
---@return integer
function Clock:ticks_due(tick)
  local behind = self:target() - tick
  return behind >= 1 and behind or behind > -SLACK and 1 or 0
end

-- The delay covers one lost packet, and two ticks of jitter.
function Clock:advance_view()
  local target = self.step
    + self.offset
    - (self.delay and self.delay * self.tick_rate or 2 * self.interval + 2)
  local view = self.view and self.view + 1 or target
  if math.abs(target - view) > JUMP * self.tick_rate then
    view, self.view = target, nil
  end
  view = floor((view + max(-SLEW, min((target - view) / 16, SLEW))) * PARTS + 0.5) / PARTS
  self.view_before, self.view = self.view or view, view
end

---@param alpha number
---@return number
function Clock:view_at(alpha)
  return floor((self.view_before + (self.view - self.view_before) * alpha) * PARTS + 0.5) / PARTS
end

---@param tick_rate number
---@param delay? number In seconds, in place of the usual one.
---@return carom.net.Clock
return function(tick_rate, delay)
  return setmetatable({ tick_rate = tick_rate, delay = delay, step = 0 }, Clock)
end
