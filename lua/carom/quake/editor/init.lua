-- The keys of the Quake classes, for `carom fgd` and `carom check`. A class without an entry has its parent's.
local declare = require("carom.quake.editor.declare")

local FAMILIES = {
  (require("carom.quake.editor.actors")),
  (require("carom.quake.editor.movers")),
  (require("carom.quake.editor.triggers")),
}

local COMMON = {
  targetname = { kind = "name", help = "The name by which others use it." },
  angle = declare.direction("Where it faces or moves, in degrees; -1 is up, and -2 down."),
  angles = declare.direction("Pitch, yaw and roll, in place of angle."),
  spawnflags = declare.flags({
    [256] = "not_easy",
    [512] = "not_normal",
    [1024] = "not_hard",
    [2048] = "not_deathmatch",
  }),
  gametype = declare.text("Quake 3: the only game types that have it, such as ffa team ctf."),
  notfree = declare.boolean("Quake 3: left out of games without teams.", false),
  notteam = declare.boolean("Quake 3: left out of games with teams.", false),
  notsingle = declare.boolean("Quake 3: left out of the single-player game.", false),
  notq3a = declare.boolean("Quake 3: only for Team Arena, so left out.", false),
  notta = declare.boolean("Quake 3: not for Team Arena. carom keeps it.", false),
}

local function size_of(box)
  return { { box[1], box[2], box[3] }, { box[4], box[5], box[6] } }
end

---Gives the classes their `editor` tables. A class's `box` is its size in the editor.
---@param classes table<string, carom.Class>
local function attach(classes)
  classes.quake_entity.editor = declare.base("The parent of all the Quake classes.", COMMON)
  for _, family in ipairs(FAMILIES) do
    for name, declaration in pairs(family) do
      classes[name].editor = declaration
    end
  end
  for _, class in pairs(classes) do
    if class.box then
      class.editor = class.editor or { kind = "point" }
      class.editor.size = size_of(class.box)
    end
  end
end

return attach
