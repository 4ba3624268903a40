-- A client's inputs on the server. Each is for one tick, and waits for it: sending more cannot make a player faster.
local inputs = require("carom.net.inputs")
local protocol = require("carom.net.protocol")

---@class carom.net.Command
---@field tick integer
---@field bytes string
---@field view number The tick, with its fraction, at which the client showed the others.
---@field newest integer The latest packet that it had then.

---@class carom.net.InputBuffer
---@field command? carom.net.Command The latest that was run.
---@field waiting (carom.net.Command|false)[] A ring, by tick.
---@field missed integer The ticks for which no sound input had come.
---@field world carom.World
---@field furthest integer The length of the ring.
local Buffer = {}
Buffer.__index = Buffer

-- In seconds: for how long the last input stands in for missing ones.
local REPEAT_TIME = 0.25

-- In seconds: a late arrival is remembered for one to two times this.
local WINDOW = 2

local ATOMS_A_COMMAND = 3

local NONE = {}

---Notes how late the input of a step was at the worst, for the client's clock. One that was in a lost packet has
---only arrived with this one.
---@param step integer The client's count of its own steps.
---@param former integer That of its packet before.
function Buffer:note_arrival(step, former)
  local tick = self.world.tick
  local lateness = tick - math.max(former + 1, step - protocol.REDUNDANCY / 2)
  if tick >= self.window_end then
    self.worst_before, self.worst, self.window_end = self.worst, nil, tick + WINDOW * self.world.tick_rate
  end
  self.worst = math.max(self.worst or lateness, lateness)
end

---By the server's tick `step + lateness`, the input of the client's `step` has arrived.
---@return integer
function Buffer:lateness()
  return math.floor(math.max(self.worst, self.worst_before or self.worst))
end

---Takes the commands of a packet, the newest first. `true` stands for the same input as the one before it.
---@param atoms any[]
---@param at integer Where they start.
---@param count integer
---@param last integer The tick of the first.
---@return integer at Where they end.
function Buffer:read(atoms, at, count, last)
  local now, bytes = self.world.tick, nil
  for tick = last, last - count + 1, -1 do
    bytes = atoms[at] == true and bytes or atoms[at]
    if tick > now and tick <= now + self.furthest and not self.waiting[tick % self.furthest + 1] then
      if type(bytes) == "string" and protocol.are_counts(atoms, at + 1, at + 2) then
        local view = tick - atoms[at + 1] / protocol.VIEW_PARTS
        self.waiting[tick % self.furthest + 1] =
          { tick = tick, bytes = bytes, view = view, newest = tick - atoms[at + 2] }
      end
    end
    at = at + ATOMS_A_COMMAND
  end
  return at
end

---The input for the tick that is about to run.
---@param rules carom.net.InputRules
---@return table input
---@return boolean is_clients False for the neutral one.
function Buffer:take(rules)
  local tick = self.world.tick + 1
  local command, former = self.waiting[tick % self.furthest + 1], self.command
  self.waiting[tick % self.furthest + 1] = false
  local input = command and command.tick == tick and inputs.unpack(rules, command.bytes)
  if input then
    ---@cast command -false
    self.command, self.ran = command, tick
    return input, true
  end
  self.missed = self.missed + (former and 1 or 0)
  input = former
    and tick - self.ran <= REPEAT_TIME * self.world.tick_rate
    and inputs.unpack(rules, former.bytes)
  return inputs.for_tick(rules, input or NONE, true), input and true or false
end

---@param world carom.World
---@return carom.net.InputBuffer
return function(world)
  local furthest = math.ceil(protocol.FURTHEST * world.tick_rate)
  return setmetatable(
    { world = world, furthest = furthest, waiting = {}, missed = 0, window_end = 0 },
    Buffer
  )
end
