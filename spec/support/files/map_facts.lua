-- What specs read from a loaded map.
local carom = require("carom")

local map_facts = {}

local CONTENTS =
  { "solid", "sky", "water", "slime", "lava", "player_clip", "monster_clip", "ladder", "trigger", "user1" }

-- The six numbers of a map's or a shape's bounds.
function map_facts.bounds(subject)
  local low, high = subject:bounds()
  return { low.x, low.y, low.z, high.x, high.y, high.z }
end

-- The names of all that a map's world model, or a shape, is made of, with spaces between.
function map_facts.contents(subject)
  local names = {}
  for _, name in ipairs(CONTENTS) do
    names[#names + 1] = #subject:triangles(name) > 0 and name or nil
  end
  return table.concat(names, " ")
end

-- All that a map shows, to compare with another.
function map_facts.all(map)
  local models = {}
  for _, name in ipairs(map:model_names()) do
    models[name] = { map:model(name):triangles(), map_facts.contents(map:model(name)) }
  end
  return {
    format = map.format,
    entities = map.entities,
    warnings = map.warnings,
    triangles = map:triangles(),
    contents = map_facts.contents(map),
    models = models,
  }
end

-- The message with which the bytes are refused.
function map_facts.refusal(bytes, options)
  local map, message = carom.parse(bytes, options)
  assert(map == nil, "the bytes were not refused")
  return message
end

return map_facts
