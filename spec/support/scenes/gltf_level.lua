-- Worlds from the glTF files that a spec writes.
local assert = require("luassert")
local carom = require("carom")

local level = {}

function level.open(file, options, classes)
  local world = carom.world(assert(carom.parse(file:glb(), options)))
  world:define(classes or {})
  world:spawn_map()
  return world
end

function level.named(world, name)
  return world:find({ name = name })[1]
end

function level.contents_at(world, point)
  return table.concat(carom.contents_names(world:contents(point)), " ")
end

-- `wanted` is the lowest corner and then the highest.
function level.assert_bounds(wanted, thing)
  local mins, maxs = thing:bounds()
  for index, number in ipairs({ mins.x, mins.y, mins.z, maxs.x, maxs.y, maxs.z }) do
    assert.near(wanted[index], number, 1e-6)
  end
end

return level
