-- Reliable, ordered strings over packets that are neither. A string is cut into numbered fragments, which are sent
-- again until the other end acknowledges them. It acknowledges the number up to which it has them all.
local protocol = require("carom.net.protocol")

---@class carom.net.Channel
---@field acknowledged integer The other end has all fragments up to this number.
---@field received integer This end has all up to this number.
---@field backlog integer The bytes that wait to be acknowledged.
---@field overflowed? true The other end has sent a string that is too long.
---@field longest integer The longest string that this end accepts.
---@field outgoing table<integer, table> Fragments, by number.
---@field incoming table<integer, table> Likewise.
local Channel = {}
Channel.__index = Channel

-- In bytes: what a fragment takes besides its text, and the longest text.
local OVERHEAD = 10
local FRAGMENT = protocol.FRAGMENT_ROOM - OVERHEAD

-- How many fragments may be under way.
local WINDOW = 256

---@param bytes string
---@return integer number Once `acknowledged` has reached it, the string has arrived.
function Channel:send(bytes)
  for first = 1, #bytes, FRAGMENT do
    self.queued = self.queued + 1
    self.outgoing[self.queued] =
      { text = bytes:sub(first, first + FRAGMENT - 1), last = first + FRAGMENT > #bytes }
  end
  self.backlog = self.backlog + #bytes
  return self.queued
end

---Appends the fragments that are due to a packet: each is twice its number, plus 1 if it ends a string, and its text.
---@param atoms any[]
---@param room number In bytes.
---@param now integer In ticks.
---@param patience number The ticks after which a fragment is sent again.
---@return integer used
function Channel:write(atoms, room, now, patience)
  local used, at = 0, #atoms
  for number = self.acknowledged + 1, math.min(self.queued, self.acknowledged + WINDOW) do
    local fragment = self.outgoing[number]
    if not fragment.sent or now - fragment.sent >= patience then
      if used + #fragment.text + OVERHEAD > room then
        break
      end
      atoms[at + 1] = 2 * number + (fragment.last and 1 or 0)
      atoms[at + 2], at = fragment.text, at + 2
      fragment.sent, used = now, used + #fragment.text + OVERHEAD
    end
  end
  return used
end

---@param number integer
function Channel:acknowledge(number)
  while self.acknowledged < number and (self.outgoing[self.acknowledged + 1] or {}).sent do
    self.acknowledged = self.acknowledged + 1
    self.backlog = self.backlog - #self.outgoing[self.acknowledged].text
    self.outgoing[self.acknowledged] = nil
  end
end

---Takes the fragments at the end of a packet.
---@param atoms any[]
---@param first integer
function Channel:read(atoms, first)
  for at = first, #atoms - 1, 2 do
    local code, text = atoms[at], atoms[at + 1]
    if protocol.is_count(code) and type(text) == "string" and #text > 0 and #text <= FRAGMENT then
      local number = math.floor(code / 2)
      if number > self.received and number <= self.received + WINDOW then
        self.incoming[number] = { text = text, last = code % 2 == 1 }
      end
    end
  end
end

---The next string that has arrived whole.
---@return string?
function Channel:next()
  while self.incoming[self.received + 1] and not self.overflowed do
    self.received = self.received + 1
    local fragment, parts, count = self.incoming[self.received], self.parts, self.received - self.delivered
    self.incoming[self.received], parts[count], self.size = nil, fragment.text, self.size + #fragment.text
    if self.size > self.longest then
      self.overflowed = true
    elseif fragment.last then
      self.parts, self.size, self.delivered = {}, 0, self.received
      return table.concat(parts, "", 1, count)
    end
  end
end

---@param longest integer The longest string that this end accepts.
---@return carom.net.Channel
return function(longest)
  return setmetatable({
    longest = longest,
    outgoing = {},
    queued = 0,
    acknowledged = 0,
    backlog = 0,
    incoming = {},
    received = 0,
    -- The fragments after this one are in `parts`.
    delivered = 0,
    parts = {},
    size = 0,
  }, Channel)
end
