-- The standard entities of Quake, Quake 2, Quake 3 and Half-Life, as classes for `world:define`. docs/quake.md
-- describes them.
local attach_declarations = require("carom.quake.editor")
local games = require("carom.quake.games")

local FAMILIES = {
  "base",
  "players",
  "items",
  "catalog",
  "flags",
  "missiles",
  "shooters",
  "monsters",
  "breakables",
  "movers",
  "doors",
  "secret_doors",
  "swing_doors",
  "lifts",
  "trains",
  "scenery",
  "triggers",
  "relays",
  "targets",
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

games.compile(classes)
attach_declarations(classes)

return classes
