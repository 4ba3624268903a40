-- Checkpoints: the simulation, held in memory for rollback. Where a snapshot describes the world to any other, a
-- checkpoint keeps this world's own objects and slots, so that most of it is plain copying.
local check = require("carom.check")
local names = require("carom.entity.names")
local rewind = require("carom.checkpoint.rewind")
local save = require("carom.checkpoint.save")
local scheduler = require("carom.world.scheduler")

require("carom.checkpoint.changes")
require("carom.checkpoint.timers")

---@class carom.World
local World = require("carom.world.class")

---@class carom.Checkpoint
---@field _reloads? integer The world's, when it was made.
---@field _contents carom.CheckpointContents
local Checkpoint = { __name = "carom.checkpoint" }

function Checkpoint:__tostring()
  return ("checkpoint of tick %d"):format(self._contents.tick)
end

local function contents_of(value, name, world)
  if getmetatable(value) ~= Checkpoint then
    check.wrong(value, name, "a checkpoint from world:checkpoint")
  elseif value._contents.world ~= world then
    check.fail("%s is a checkpoint of another world: only a snapshot can go from one world to another", name)
  end
  return value._contents
end

---All that a snapshot holds, in memory. A field that cannot be stored raises an error that names it.
---@param into? carom.Checkpoint A former one of this world, to refill. After an error it is as it was.
---@return carom.Checkpoint
function World:checkpoint(into)
  World._check(self)
  scheduler.check_between_ticks(self, "checkpoint")
  names.drop(self)
  local former = into ~= nil and contents_of(into, "into", self) or nil
  -- The world's spare contents are filled, and then exchanged for those of `into`.
  self._spare_contents = self._spare_contents or save.new(self)
  save.fill(self._spare_contents)
  into = into or setmetatable({}, Checkpoint)
  into._contents, self._spare_contents = self._spare_contents, former
  into._reloads = self._reloads
  return into
end

---Puts the world into the state of a checkpoint, as `restore` does for a snapshot.
---@param checkpoint carom.Checkpoint
---@return true
function World:rewind(checkpoint)
  World._check(self)
  scheduler.check_outside_ticks(self, "rewind")
  names.drop(self)
  local contents = contents_of(checkpoint, "checkpoint", self)
  if checkpoint._reloads ~= self._reloads then
    check.fail("checkpoint is from before world:reload")
  end
  rewind(contents)
  return true
end
