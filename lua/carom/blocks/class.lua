-- The table of the methods of blocks, which the files beside this one fill, and the checks that they share.
-- Blocks are an entity, and this is its class.
local body = require("carom.entity.body")
local changes = require("carom.entity.changes")
local check = require("carom.check")
local core = require("carom.core")
local entity = require("carom.entity.class")

---@class carom.Blocks: carom.Entity
local Blocks = {}

local blocks = { methods = Blocks, CLASSNAME = "carom.blocks", CHUNK = 16, LIMIT = 4194304 }

local state_of = entity.state_of

---@param self any
---@return userdata handle Of the shape.
---@return carom.EntityState
function blocks.own(self)
  local state = state_of(self)
  local shape = state and state.shape
  if not (state and shape and shape._kinds) then
    check.not_self(self, "blocks")
  elseif not state.valid then
    check.fail("the entity %s has been removed", tostring(self))
  end
  ---@cast shape carom.Shape
  ---@cast state carom.EntityState
  return shape[1], state
end

local function check_indices(limit, i, j, k, suffix)
  check.integer(i, "i" .. suffix, -limit, limit - 1)
  check.integer(j, "j" .. suffix, -limit, limit - 1)
  check.integer(k, "k" .. suffix, -limit, limit - 1)
end

---@param suffix? string Of the arguments' names.
function blocks.check_cell(i, j, k, suffix)
  check_indices(blocks.LIMIT, i, j, k, suffix or "")
end

function blocks.check_chunk(i, j, k)
  check_indices(blocks.LIMIT / blocks.CHUNK, i, j, k, "")
end

---@param world carom.World
---@param slots? integer[]
function blocks.wake(world, slots)
  for index = 1, slots and #slots or 0 do
    ---@cast slots integer[]
    body.set_sleeping(getmetatable(world._slots[slots[index] + 1]), false)
  end
end

---Makes an edit in C, and wakes the sleepers that stood where it changed something.
---@param state carom.EntityState
---@param edit fun(handle: userdata, ...): boolean?, string?
---@return string? failure
function blocks.edit(state, edit, ...)
  local handle, world = state.shape[1], state.world
  changes.note(state)
  local before = state._riders and core.blocks_take(handle)
  local _, failure = edit(handle, ...)
  if before then
    blocks.wake(world, core.blocks_sleepers_since(handle, before, world[1], state._slot))
    core.blocks_drop(before)
  end
  return failure
end

return blocks
