-- `world:add_blocks`. docs/blocks.md describes blocks.
local blocks = require("carom.blocks.class")
local classes = require("carom.world.classes")
local core = require("carom.core")
local entity = require("carom.entity.class")
local grids = require("carom.snapshot.grids")
local kinds = require("carom.blocks.kinds")
local lifecycle = require("carom.entity.lifecycle")
local parts = require("carom.checkpoint.parts")
local registry = require("carom.entity.registry")

-- Each of these adds methods to blocks.
require("carom.blocks.cells")
require("carom.blocks.changes")
require("carom.blocks.meshes")

---@class carom.World
local World = require("carom.world.class")
---@class carom.Blocks
local Blocks = blocks.methods

local CLASSNAME = blocks.CLASSNAME

---Takes the blocks out of their world, and frees their cells.
function Blocks:remove()
  local state = entity.own(self)
  if state.valid and state.shape and state.shape._kinds then
    core.blocks_revert(state.shape[1])
  end
  entity.methods.remove(self)
end

-- Grids with the same kinds are told apart by a number: the lowest that no living one has.
local function free_key(world, digest)
  local taken, number = {}, 1
  for _, each in ipairs(registry.list(world)) do
    if each.shape and each.shape._kinds then
      taken[each.shape._key] = true
    end
  end
  while taken[digest .. number] do
    number = number + 1
  end
  return digest .. number
end

---Adds an endless grid of blocks, all empty.
---@param options carom.BlockOptions
---@return carom.Blocks
function World:add_blocks(options)
  World._check(self)
  local read = kinds.read(self, options)
  local key = free_key(self, read.digest)
  local shape = grids.find(self, key) or grids.add(self, kinds.make_shape(self, read, key))
  if not classes.is_defined(self, CLASSNAME) then
    World.define(self, CLASSNAME, Blocks --[[@as carom.Class]])
  end
  local state = lifecycle.prepare(self, classes.record(self, CLASSNAME), CLASSNAME)
  state.shape, state.contents, state._role = shape, shape.contents, entity.STATIC
  core.blocks_revert(shape[1])
  return lifecycle.enter(state) --[[@as carom.Blocks]]
end

-- A checkpoint keeps a version of each grid. One that was made later has none, and is emptied.
parts.join({
  save = function(world, kept)
    for index, shape in ipairs(grids.list(world)) do
      kept[index] = core.blocks_take(shape[1], kept[index])
    end
  end,
  rewind = function(world, kept)
    for index, shape in ipairs(grids.list(world)) do
      core.blocks_revert(shape[1], kept[index])
    end
  end,
})
