-- A client's world, which runs ahead of the server's. The last state that the server sent is kept in a checkpoint.
-- To take a newer one, the world is rewound to that, changed, and run again with the inputs since. The rewind undoes
-- all that predicted callbacks did, so none has its effect twice.
local inputs = require("carom.net.inputs")
local rules = require("carom.net.rules")

---@class carom.net.Prediction
---@field commands table<integer, table> By tick: the input, and what was on the screen when it was made.
---@field last? integer The tick of the latest command.
---@field is_repeat boolean
---@field world carom.World
local Prediction = {}
Prediction.__index = Prediction

local NONE = {}

---Runs one tick, with its command if there is one.
---@param player carom.Entity?
function Prediction:run(player)
  local world = self.world
  local command, declared = self.commands[world.tick + 1], rules.of(player).input
  if player and player.valid then
    player.input = command and inputs.unpack(declared, command.bytes) or inputs.for_tick(declared, NONE)
  end
  self.is_repeat, self.furthest = world.tick < self.furthest, math.max(self.furthest, world.tick + 1)
  local done, failure = pcall(world.step, world)
  self.is_repeat, self.failure = false, self.failure or not done and failure or nil
end

---Raises the first error of the ticks since the last call.
function Prediction:raise()
  local failure = self.failure
  self.failure = nil
  if failure then
    error(failure, 0)
  end
end

---Goes back to the server's last state.
function Prediction:rewind()
  if self.checkpoint then
    self.world:rewind(self.checkpoint)
  end
end

---Keeps the world as the server's latest state, and forgets the commands that this includes.
function Prediction:keep()
  self.checkpoint = self.world:checkpoint(self.checkpoint)
  while self.last and self.first <= math.min(self.world.tick, self.last) do
    self.commands[self.first], self.first = nil, self.first + 1
  end
end

---Makes the command for the next tick.
---@param bytes string The input, packed.
---@param view number
---@param newest integer
function Prediction:command(bytes, view, newest)
  local tick = self.world.tick + 1
  if not self.last or self.first > self.last then
    self.first = tick
  end
  self.last = tick
  self.commands[tick] = { bytes = bytes, view = view, newest = newest }
end

---@param world carom.World
---@return carom.net.Prediction
return function(world)
  return setmetatable({ world = world, commands = {}, is_repeat = false, furthest = 0 }, Prediction)
end
