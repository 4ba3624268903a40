-- Entities that are fixed to others. C keeps the families and moves them (src/world/family.h); the states have each
-- child's parent and local pose, for snapshots.
local backend = require("carom.backend")
local body = require("carom.entity.body")
local check = require("carom.check")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local vec3 = require("carom.vec3")

---@class carom.Entity
local Entity = entity.methods

local attachments = {}

local function id_before(a, b)
  return a.id < b.id
end

---An entity and all that hangs from it, parents before their children.
---@param state carom.EntityState
---@return carom.Entity[]
function attachments.tree(state)
  local world, slot, found = state.world, state._slot, {}
  while slot >= 0 do
    found[#found + 1] = world._slots[slot + 1]
    slot = backend.next_attached(world._link, state._slot, slot)
  end
  return found
end

---Whether attaching a living entity to another would close a circle.
---@param state carom.EntityState
---@param parent carom.EntityState
---@return boolean
function attachments.would_circle(state, parent)
  return backend.body_holds(state.world._link, state._slot, parent._slot) ~= 0
end

---Clears a state's record of its parent, without telling C.
---@param state carom.EntityState
function attachments.forget(state)
  if state._parent then
    state._parent, state._local_position, state._local_rotation = nil, nil, nil
    body.revise(state)
  end
end

---Attaches an entity, or with no parent detaches it. What is not given of the local pose stays as it is.
---@param state carom.EntityState
---@param parent? carom.EntityState
---@param position? carom.Vec3
---@param rotation? carom.Quat
function attachments.set(state, parent, position, rotation)
  local link, slot = state.world._link, state._slot
  backend.attach(link, slot, parent and parent._slot or -1)
  if not parent then
    attachments.forget(state)
    return
  end
  state._parent = parent._self
  body.revise(state)
  body.mark_joined(state)
  body.mark_joined(parent)
  body.read_local_pose(state)
  if position or rotation then
    local x, y, z = vec3.parts(position or state._local_position)
    backend.set_local_pose(link, slot, x, y, z, (rotation or state._local_rotation):unpack())
    body.follow_family(state)
  end
end

---Fixes the entity to another, which it then follows. The two, and all else that is fixed to them, never collide.
---@param parent carom.Entity
---@param position? carom.Vector In the parent's axes. By default it stays where it is.
---@param rotation? carom.Rotation Relative to the parent's. By default it stays as it is.
function Entity:attach(parent, position, rotation)
  local state = entity.living(self)
  local above = entity.read_living(parent, "parent", state.world)
  local offset = position ~= nil and vec3.from(position, "position") or nil
  local turn = rotation ~= nil and quat.from(rotation, "rotation") or nil
  if self == state.world.worldspawn then
    check.fail("the worldspawn cannot be attached")
  elseif attachments.would_circle(state, above) then
    check.fail("attaching %s to %s would make a circle", tostring(self), tostring(parent))
  end
  attachments.set(state, entity.living(parent), offset, turn)
end

---Frees the entity from its parent, if it has one. It stays where it is, and keeps its own children.
function Entity:detach()
  attachments.set(entity.living(self), nil)
end

---@return carom.Entity? parent
---@return carom.Vec3? position In the parent's axes.
---@return carom.Quat? rotation Relative to the parent's.
function Entity:attached_to()
  local state = entity.own(self)
  if state._parent then
    return state._parent, state._local_position, state._local_rotation
  end
  return nil
end

---The entities that are attached to this one itself, by id.
---@return carom.Entity[]
function Entity:attachments()
  local state, children = entity.own(self), {}
  for _, each in ipairs(state.valid and attachments.tree(state) or {}) do
    children[#children + 1] = getmetatable(each)._parent == self and each or nil
  end
  return children
end

---The entity and all that are joined to it by attachments, by id: a list for a filter's `ignore`.
---@return carom.Entity[]
function Entity:family()
  local root = entity.own(self)
  if not (root._joined and root.valid) then
    return { self }
  end
  while root._parent do
    root = getmetatable(root._parent)
  end
  local members = attachments.tree(root)
  table.sort(members, id_before)
  return members
end

return attachments
