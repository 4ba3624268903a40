-- What `at_tick` needs besides poses: what entities were before they changed, and when they were teleported. C has a
-- copy of the list, which queries read (src/world/changes.h).
local core = require("carom.core")
local registry = require("carom.entity.registry")
local shapes = require("carom.shape")

---It is never altered. One without `contents` is a teleport; in any other, the fields are as they were before the tick.
---@class carom.Change
---@field id integer
---@field tick integer
---@field contents? integer
---@field shape? carom.Shape
---@field scale? carom.Vec3
---@field owner? integer An id, or 0.
---@field cells? string While a snapshot is read: how former blocks differ from the present ones.

---@class carom.World
---@field _changes? carom.Change[] By tick.

local changes = {}

---@param handle userdata A world, or its copy.
---@param slot integer
---@param change carom.Change
---@return boolean is_new
function changes.send(handle, slot, change)
  if not change.contents then
    return core.add_change(handle, slot, change.tick)
  end
  local shape = change.shape and change.shape[1]
  return core.add_change(
    handle,
    slot,
    change.tick,
    change.contents,
    shape,
    change.owner,
    change.scale:unpack()
  )
end

---The changes that a query can still see, as a list of their own.
---@param world carom.World
---@param into? carom.Change[] A former result, to refill.
---@return carom.Change[]
function changes.current(world, into)
  local list, count, living, oldest = into or {}, 0, registry.by_id(world), world.tick - world.history
  for index = 1, world._changes and #world._changes or 0 do
    local change = world._changes[index]
    if change.tick > oldest and living[change.id] then
      count = count + 1
      list[count] = change
    end
  end
  for index = #list, count + 1, -1 do
    list[index] = nil
  end
  return list
end

---Replaces a world's changes. It cannot run out of memory in C if `core.reserve_changes` has made room.
---@param world carom.World
---@param list carom.Change[] Of living entities.
function changes.replace(world, list)
  core.forget_changes(world[1], math.huge)
  world._changes = list[1] and {}
  for index, change in ipairs(list) do
    local state = getmetatable(registry.by_id(world)[change.id])
    world._changes[index] = change
    changes.send(world[1], state._slot, change)
    registry.tag(state)
  end
end

local function add(state, change)
  local world = state.world
  local list, oldest = world._changes or {}, world.tick - world.history
  if list[1] and list[1].tick <= oldest then
    core.forget_changes(world[1], oldest)
    changes.current(world, list)
  end
  world._changes = list
  list[#list + 1] = changes.send(world[1], state._slot, change) and change or nil
end

---Blocks are edited in place, so the past takes a copy, which shares their chunks.
---@param grid carom.Shape
---@return carom.Shape # Its `_grid` is the argument.
function changes.freeze_blocks(grid)
  local handle, bytes = core.blocks_freeze(grid[1])
  -- The collector cannot see what a copy holds in C.
  ---@diagnostic disable-next-line: param-type-mismatch
  if collectgarbage("isrunning") then
    collectgarbage("step", math.floor(bytes / 1024))
  end
  return shapes.wrap(handle, "blocks", nil, { _grid = grid })
end

---Call it before an entity's shape, blocks, contents, scale or owner change. What it is given in the tick that made it
---counts as how it was made.
---@param state carom.EntityState
function changes.note(state)
  if state.world.history == 0 then
    return
  end
  local tick, is_known = core.begin_change(state.world[1], state._slot)
  if not is_known then
    local owner, shape = state.owner and state.owner.id or 0, state.shape
    add(state, {
      id = state.id,
      tick = tick,
      contents = state.contents,
      shape = shape and shape._kinds and changes.freeze_blocks(shape) or shape,
      scale = state._scale,
      owner = owner,
    })
  end
end

---@param moved carom.Entity[] Those that have just been teleported.
function changes.note_teleport(moved)
  for _, each in ipairs(moved) do
    local state = getmetatable(each)
    add(state, { id = state.id, tick = (core.begin_change(state.world[1], state._slot)) })
  end
end

return changes
