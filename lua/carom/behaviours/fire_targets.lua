local entity = require("carom.entity.class")

-- The tick in which each entity began a firing that has not ended. An error in a `use` leaves its mark
-- behind, which is why the mark is a tick and not a flag.
local firing = setmetatable({}, { __mode = "k" })

---Calls `use` on each entity whose `targetname` is this one's `keys.target`, by id. A chain of targets that
---leads back to this entity ends there.
---@param self carom.Entity
---@param activator? carom.Entity
local function fire_targets(self, activator)
  local world, name = entity.own(self).world, self.keys and self.keys.target
  if activator ~= nil then
    entity.read(activator, "activator", world)
  end
  if name == nil or name == "" or firing[self] == world.tick then
    return
  end
  firing[self] = world.tick
  for _, target in ipairs(world:find({ targetname = name })) do
    if target.valid and target.use then
      target:use(activator)
    end
  end
  firing[self] = nil
end

return fire_targets
