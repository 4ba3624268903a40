-- The standard entities of Quake and Quake 3, as classes for `world:define`. docs/quake.md describes them.
local FAMILIES = {
  "base",
  "players",
  "items",
  "missiles",
  "movers",
  "doors",
  "lifts",
  "trains",
  "scenery",
  "triggers",
  "pads",
  "teleporters",
}

---@type table<string, carom.Class>
local classes = {}

for _, family in ipairs(FAMILIES) do
  for name, class in pairs(require("carom.quake." .. family)) do
    classes[name] = class
  end
end

return classes
