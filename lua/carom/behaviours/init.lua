-- Ready-made movement and map logic, to use as the callbacks of a class. docs/behaviours.md describes each.
---@class carom.Behaviours
local behaviours = {
  arena_walk = require("carom.behaviours.arena_walk"),
  bounce = require("carom.behaviours.bounce"),
  drive = require("carom.behaviours.drive"),
  drop_to_floor = require("carom.behaviours.drop_to_floor"),
  fire_targets = require("carom.behaviours.fire_targets"),
  fly = require("carom.behaviours.fly"),
  follow = require("carom.behaviours.follow"),
  move_to = require("carom.behaviours.push").move_to,
  push = require("carom.behaviours.push").push,
  walk = require("carom.behaviours.walk"),
}

return behaviours
