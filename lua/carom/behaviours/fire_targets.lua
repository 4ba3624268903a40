local check = require("carom").check

-- The entities that are firing now, so that a circle of targets ends. Each is marked with the tick, not with a
-- flag: an error in a `use` leaves the mark behind, and a flag would then stop the entity from ever firing again.
local firing = setmetatable({}, { __mode = "k" })

---Calls `use` on each entity whose `targetname` is this one's `keys.target`, by id. A chain of targets that
---leads back to this entity ends there.
---@param self carom.Entity
---@param activator? carom.Entity
local function fire_targets(self, activator)
  local world, name = check.entity(self, "self").world, self.keys and self.keys.target
  if activator ~= nil then
    check.entity(activator, "activator", world)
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
