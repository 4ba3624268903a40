-- A group is the copy of some living entities: their bodies in C, and the fields that the runtime knows.
local core = require("carom.core")
local states = require("carom.checkpoint.states")

---@class carom.SavedGroup: carom.SavedStates
---@field entities carom.Entity[]
---@field slots integer[]
---@field bodies userdata
---@field roster integer|false That of the world's activity, when the members were chosen.

local groups = {}

---@return carom.SavedGroup
function groups.new()
  local group = states.new() --[[@as carom.SavedGroup]]
  group.entities, group.slots, group.bodies, group.roster = {}, {}, core.checkpoint_new_bodies(), false
  return group
end

local function choose(group, members)
  for index = 1, #members do
    local state = members[index]
    group.states[index], group.entities[index], group.slots[index] = state, state._self, state._slot
  end
  for index = group.count, #members + 1, -1 do
    group.states[index], group.entities[index] = nil, nil
  end
  group.count = #members
end

---@param group carom.SavedGroup
---@param world carom.World
---@param members? carom.EntityState[] Without it, those that the group has.
---@param meet? fun(context: any, removed: carom.Entity) Called with each removed entity that a member names.
---@param context? any
function groups.save(group, world, members, meet, context)
  if members then
    choose(group, members)
  end
  core.checkpoint_save_bodies(world[1], group.bodies, members and group.slots, group.count)
  states.save_living(group, meet --[[@as function]], context)
end

return groups
