-- How a part of the world that is not an entity joins checkpoints.
local parts = {}

---Each function gets `kept`, a table of the part's own that a refilled checkpoint gives again. A checkpoint may be
---gone back to any number of times, in any order, so `rewind` must not change what it reads there.
---
---Values of the script's go in `copied`, which is empty or as an earlier `save` left it. It is copied deeply along
---with the entities' fields, and `rewind` gets a new copy.
---@class carom.CheckpointPart
---@field save fun(world: carom.World, kept: table, copied: table)
---@field reserve? fun(world: carom.World, kept: table) Allocates what `rewind` needs. It may raise, and changes nothing.
---@field rewind fun(world: carom.World, kept: table, copied: table) Called once the entities and the clock are back.

---@type carom.CheckpointPart[]
parts.list = {}

---Call it once, when the part's module is loaded.
---@param part carom.CheckpointPart
function parts.join(part)
  parts.list[#parts.list + 1] = part
end

return parts
