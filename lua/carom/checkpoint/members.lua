-- The part of a rewind that removes the entities made since the checkpoint, and brings back those removed since.
local activity = require("carom.entity.activity")
local body = require("carom.entity.body")
local lifecycle = require("carom.entity.lifecycle")
local pages = require("carom.checkpoint.pages")
local placements = require("carom.entity.placements")
local registry = require("carom.entity.registry")
local stored_keys = require("carom.stored_keys")
local next = require("carom.traverse").next

---@class carom.MemberChange
---@field groups carom.SavedGroup[] All that are to be put back. The first is that of the active entities.
---@field affected carom.EntityState[] The resting pieces that are among those, or that leave.
---@field leaving carom.EntityState[] With those that stay, but in another slot.
---@field slots integer[] Theirs.

local members = {}

local function add_leaving(change, candidates, slot_of)
  for _, state in ipairs(candidates) do
    if state.valid and slot_of[state] ~= state._slot then
      change.leaving[#change.leaving + 1], change.slots[#change.slots + 1] = state, state._slot
      body.detach(state)
    end
  end
end

---Finds what has to change, and changes nothing that a script can see.
---@param own carom.Activity
---@param saved carom.CheckpointContents
---@return carom.MemberChange
function members.plan(own, saved)
  local change = { groups = { saved.active }, affected = {}, leaving = {}, slots = {} }
  if own.roster ~= saved.active.roster then
    local slot_of = {}
    change.groups, change.affected = pages.compare(own, saved.pages)
    table.insert(change.groups, 1, saved.active)
    for _, group in ipairs(change.groups) do
      for index = 1, group.count do
        slot_of[group.states[index]] = group.slots[index]
      end
    end
    add_leaving(change, own.active, slot_of)
    add_leaving(change, change.affected, slot_of)
  end
  return change
end

local function bring_back(group, arrivals)
  for index = 1, group.count do
    local state = group.states[index]
    if not state.valid then
      lifecycle.thaw(state)
      registry.occupy(state, group.slots[index])
      arrivals[#arrivals + 1] = state
    end
  end
end

local function clear_fields(self)
  for name in next, self do
    if not stored_keys.hidden(name) then
      self[name] = nil
    end
  end
end

---Does it in Lua, once C has. The entities that come back still have the fields that they were removed with.
---@param own carom.Activity
---@param saved carom.CheckpointContents
---@param change carom.MemberChange
---@return carom.EntityState[] arrivals
function members.commit(own, saved, change)
  local arrivals, active = {}, {}
  if own.roster == saved.active.roster then
    return arrivals
  end
  for _, state in ipairs(change.affected) do
    activity.stop_resting(state)
  end
  for _, state in ipairs(change.leaving) do
    placements.release(state)
    lifecycle.retire(state)
  end
  for number, group in ipairs(change.groups) do
    bring_back(group, arrivals)
    for index = 1, group.count do
      if number == 1 then
        active[index] = group.states[index]
      else
        clear_fields(group.entities[index])
        activity.rest(group.states[index])
      end
    end
  end
  registry.amend(saved.world, change.leaving, arrivals, saved.last_id)
  own.active, own.disturbed, own.pages, own.roster = active, {}, saved.pages, saved.active.roster
  return arrivals
end

return members
