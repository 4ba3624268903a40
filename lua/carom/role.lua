-- Roles: how a class tells navigation and the commands what it is. docs/navigation.md lists them.
local check = require("carom.check")
local checks = require("carom.public_checks")

---@alias carom.Role "door"|"lift"|"train"|"jump_pad"|"teleporter"|"destination"|"hazard"|"spawn_point"|"item"|"light"|"none"

local NAMES = "door, lift, train, jump_pad, teleporter, destination, hazard, spawn_point, item, light, none"

local KNOWN = {}
for name in NAMES:gmatch("[%w_]+") do
  KNOWN[name] = true
end

local role = {}

-- The key under which a class has its role. It is not a string, so that it is none of a script's own fields.
role.KEY = setmetatable({}, {
  __tostring = function()
    return "carom.ROLE"
  end,
})

---The role that an entity's class declares, if it declares one.
---@param entity carom.Entity
---@return carom.Role?
function role.of(entity)
  local declared = checks.entity(entity, "entity")[role.KEY]
  if type(declared) == "function" then
    declared = declared(entity)
  end
  if declared ~= nil and not KNOWN[declared] then
    check.wrong(declared, "the role of " .. tostring(entity), "one of " .. NAMES)
  end
  return declared
end

return role
