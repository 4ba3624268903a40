-- From lists of vertices and indices to a world that has answered its first trace.
local carom = require("carom")
local held = require("spec.support.held")
local scenes = require("spec.bench.scenes")

local cases = {}

function cases.mesh_building()
  local vertices, indices = scenes.terrain(707)
  return function(report)
    local bytes, start = held(), os.clock()
    local world = carom.world()
    world:add(carom.mesh(vertices, indices))
    assert(world:trace({ 99, 99, 999 }, { 99, 99, -999 }).hit)
    report("building a million triangles", os.clock() - start, "s")
    report("their memory, in C", (held() - bytes) / 1e6, "MB")
    assert(world.tick == 0, "the world must live until it has been measured")
  end
end

return cases
