-- The timers' part in checkpoints. A timer never changes, so only its arguments are copied.
local core = require("carom.core")
local parts = require("carom.checkpoint.parts")
local timers = require("carom.entity.timers")

local function save(world, kept, copied)
  local saved = timers.save(world, nil, kept.timers)
  for index = math.max(#copied, #saved), 1, -1 do
    copied[index] = saved[index] and saved[index]._arguments
  end
  kept.timers = saved
end

local function reserve(world, kept)
  core.reserve_calls(world[1], #kept.timers)
end

local function rewind(world, kept, copied)
  local restored = { last_number = kept.timers.last_number }
  for index, timer in ipairs(kept.timers) do
    restored[index] = timers.wrap({
      _world = world,
      _id = timer._id,
      _number = timer._number,
      _time = timer._time,
      _method = timer._method,
      _arguments = copied[index],
    })
  end
  timers.restore(world, restored)
end

parts.join({ save = save, reserve = reserve, rewind = rewind })
