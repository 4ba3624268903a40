-- The part in checkpoints of the changes that `at_tick` sees. A change is never altered, so none is copied.
local changes = require("carom.entity.changes")
local core = require("carom.core")
local parts = require("carom.checkpoint.parts")

parts.join({
  save = function(world, kept)
    kept.changes = changes.current(world, kept.changes)
  end,
  reserve = function(world, kept)
    core.reserve_changes(world[1], #kept.changes)
  end,
  rewind = function(world, kept)
    changes.replace(world, kept.changes)
  end,
})
