-- The game's entities, by classname. `editor` tells the level editor about one: after a change to it, run
--   carom fgd classes.lua -o editor
local behaviours = require("carom.behaviours")
local carom = require("carom")

local classes = {}

classes.player = {
  editor = { kind = "base" }, -- Spawned by the game, not placed in the level.
  shape = carom.box({ -16, -16, -24 }, { 16, 16, 32 }),
  contents = "body",
  mask = "player",
  input = {},
  score = 0,
  update = behaviours.walk,
}

classes.info_player_start = {
  editor = { kind = "point", help = "Where a player begins.", size = { { -16, -16, -24 }, { 16, 16, 32 } } },
}

classes.item_coin = {
  editor = {
    kind = "point",
    help = "Adds to the score of the player who takes it.",
    color = { 255, 215, 50 },
    keys = { value = { kind = "number", default = 1, help = "The points that it is worth." } },
  },
  shape = carom.box({ -8, -8, -8 }, { 8, 8, 8 }),
  contents = "trigger",
}

function classes.item_coin:enter(other)
  if other.classname == "player" then
    other.score = other.score + self:key("value")
    self:remove()
  end
end

classes.trigger_once = {
  editor = {
    kind = "brush",
    help = "Uses its target when it is entered.",
    keys = { target = { kind = "target" } },
  },
  contents = "trigger",
}

function classes.trigger_once:enter(other)
  behaviours.fire_targets(self, other)
  self:remove()
end

classes.func_door = {
  editor = {
    kind = "brush",
    help = "Rises when it is used.",
    keys = {
      targetname = { kind = "name" },
      height = { kind = "length", default = 104, help = "How far it rises." },
      speed = { kind = "length", default = 200, help = "Units a second." },
    },
  },
  contents = "solid",
  update = behaviours.push,
}

function classes.func_door:use()
  behaviours.move_to(self, self.position + self.world.up_vector * self:key("height"), self:key("speed"))
end

return classes
