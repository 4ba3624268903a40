-- TrenchBroom's GameConfig.cfg, in version 9 of its format. The tags make tool brushes see-through.
local TEMPLATE = [[
{
  "version": 9,
  "name": "$NAME",
  "fileformats": [ { "format": "Valve" }, { "format": "Standard" } ],
  "filesystem": { "searchpath": ".", "packageformat": { "extension": ".pk3", "format": "zip" } },
  "materials": { "root": "textures", "extensions": [ ".png", ".jpg", ".jpeg", ".tga" ] },
  "entities": { "definitions": [ "$DEFINITIONS" ], "defaultcolor": "0.6 0.6 0.6 1.0" },
  "tags": {
    "brush": [
      { "name": "Trigger", "attribs": [ "transparent" ], "match": "classname", "pattern": "trigger*" }
    ],
    "brushface": [
      { "name": "Clip", "attribs": [ "transparent" ], "match": "material", "pattern": "*clip" },
      { "name": "Skip", "attribs": [ "transparent" ], "match": "material", "pattern": "skip" },
      { "name": "Origin", "attribs": [ "transparent" ], "match": "material", "pattern": "origin" }
    ]
  }
}
]]

---Neither argument may hold a quote, a backslash or a line end.
---@param name string The game's.
---@param definitions string The name of the FGD file beside it.
---@return string
return function(name, definitions)
  return (TEMPLATE:gsub("%$(%u+)", { NAME = name, DEFINITIONS = definitions }))
end
