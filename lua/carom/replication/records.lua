-- What the two ends of replication agree on: the flags of a record, and the numbers that stand for fields' names.
-- src/binding/replication.c packs a record, and docs/protocol.md describes it.
local schema = require("carom.entity.schema")

local records = {
  -- The flags. C reads the first five.
  POSITION = 1,
  VELOCITY = 2,
  ROTATION = 4,
  FIELDS = 8,
  EXACT = 16,
  WHOLE = 32,
  GONE = 64,
  PREDICTED = 128,

  -- The id under which the world itself travels: the keys of its `state`, and its gravity.
  WORLD = 0,

  -- What made an entity, as a whole record says.
  SPAWNED = 0,
  INERT = 1,
  PLACED = 2,

  ---The rows of the schema that travel as fields. The key of each is its index here.
  ---@type carom.EntityField[]
  rows = {},

  -- The keys of what is not a field.
  TIMERS = 48,
  GRAVITY = 49,
  CHUNK = 50,

  ---The key of each name that scripts often have, and the name of each such key.
  ---@type table<string|integer, string|integer>
  common = {},
}

local MOTION = { position = true, velocity = true, rotation = true }

for _, field in ipairs(schema) do
  records.rows[#records.rows + 1] = not MOTION[field.name] and field or nil
end

local key = 64
for name in
  ([[ground_normal ground_surface water_level liquid on_ladder crouching vaulting coyote_left jump_left wall goal
  angular_velocity keys health]]):gmatch("%S+")
do
  records.common[name], records.common[key], key = key, name, key + 1
end

---@param flags integer
---@param flag integer
---@return boolean
function records.has(flags, flag)
  return flags % (2 * flag) >= flag
end

---What positions are rounded to: the largest power of two that is no more than 1/128 of a metre.
---@param world carom.World
---@return number
function records.step(world)
  local step = 1.0
  while step < world.meter / 128 do
    step = step * 2
  end
  while step > world.meter / 128 do
    step = step / 2
  end
  return step
end

return records
