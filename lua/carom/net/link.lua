-- One direction of a simulated network, for tests: it delays, loses, repeats and reorders packets, repeatably.
local carom = require("carom")

local check = carom.check

---@class carom.net.LinkOptions
---@field delay? number In seconds.
---@field jitter? number In seconds: each packet takes up to this much longer, so some overtake others.
---@field loss? number The share of packets that are lost.
---@field duplication? number The share that arrive twice.
---@field seed? integer

---The options can be changed later, as fields.
---@class carom.net.Link: carom.net.LinkOptions
---@field packets integer How many have been sent, with the lost ones.
---@field bytes integer Their size in all.
---@field largest integer
---@field _dice carom.World It gives the random numbers.
local Link = { __name = "carom.net.link" }
Link.__index = Link

local links = { methods = Link }

local OPTIONS = { delay = true, jitter = true, loss = true, duplication = true, seed = true }

-- In seconds: a packet that is due but for rounding arrives.
local ROUNDING = 1e-9

local function own(self)
  return getmetatable(self) == Link and self
    or check.wrong(self, "self", "a link", "call methods with a colon")
end

local function launch(self, bytes)
  local flying, due = self._flying, self._time + self.delay + self.jitter * self._dice:random()
  local place = #flying + 1
  while place > 1 and flying[place - 1].due > due do
    place = place - 1
  end
  table.insert(flying, place, { due = due, bytes = bytes })
end

---@param bytes string? Nil sends nothing.
function Link:send(bytes)
  if own(self) and bytes ~= nil then
    local size = #check.string(bytes, "bytes")
    self.packets, self.bytes, self.largest = self.packets + 1, self.bytes + size, math.max(self.largest, size)
    if self._dice:random() >= self.loss then
      launch(self, bytes)
      if self._dice:random() < self.duplication then
        launch(self, bytes)
      end
    end
  end
end

---Lets time pass, and hands the packets that arrive in it to `receiver:receive`.
---@param dt number
---@param receiver { receive: fun(self: any, bytes: string) } A peer or a client.
function Link:deliver(dt, receiver)
  local flying = own(self)._flying
  self._time = self._time + check.between(dt, "dt", 0, check.LIMIT)
  check.callable(type(receiver) == "table" and receiver.receive or nil, "receiver.receive")
  while flying[1] and flying[1].due <= self._time + ROUNDING do
    receiver:receive(table.remove(flying, 1).bytes)
  end
end

---@param options? carom.net.LinkOptions
---@return carom.net.Link
function links.new(options)
  check.options(options, "options", OPTIONS)
  options = options or {}
  return setmetatable({
    delay = check.between(options.delay == nil and 0 or options.delay, "delay", 0, check.LIMIT),
    jitter = check.between(options.jitter == nil and 0 or options.jitter, "jitter", 0, check.LIMIT),
    loss = check.between(options.loss == nil and 0 or options.loss, "loss", 0, 1),
    duplication = check.between(options.duplication == nil and 0 or options.duplication, "duplication", 0, 1),
    packets = 0,
    bytes = 0,
    largest = 0,
    _dice = carom.world({ seed = options.seed }),
    _time = 0,
    _flying = {},
  }, Link)
end

return links
