-- Small worlds for the specs of behaviours. Scenes are written Z-up at 32 units a metre, and built in any
-- convention.
local carom = require("carom")

local Arena = {}
Arena.__index = Arena

local arena = { CONVENTIONS = { { up = "z", meter = 32 }, { up = "y", meter = 1 } } }

function arena.around(world)
  return setmetatable({ world = world, scale = world.meter / 32 }, Arena)
end

function arena.new(convention, tick_rate)
  return arena.around(carom.world({ up = convention.up, meter = convention.meter, tick_rate = tick_rate }))
end

--- A vector of the scene in the world.
function Arena:vector(x, y, z)
  return (self.world.up == "z" and carom.vec3(x, y, z) or carom.vec3(x, z, -y)) * self.scale
end

--- A vector of the world in the scene.
function Arena:read(vector)
  local x, y, z = (vector / self.scale):unpack()
  return self.world.up == "z" and carom.vec3(x, y, z) or carom.vec3(x, -z, y)
end

function Arena:box(x0, y0, z0, x1, y1, z1)
  if self.world.up == "y" then
    y0, y1 = y1, y0
  end
  return carom.box(self:vector(x0, y0, z0), self:vector(x1, y1, z1))
end

function Arena:block(x0, y0, z0, x1, y1, z1, fields)
  return self.world:add(self:box(x0, y0, z0, x1, y1, z1), fields)
end

--- Places triangles, given as the corners of the scene.
function Arena:triangles(corners)
  local vertices = {}
  for i, corner in ipairs(corners) do
    vertices[i] = self:vector(corner[1], corner[2], corner[3])
  end
  return self.world:add(carom.mesh(vertices))
end

--- Asserts that a vector of the world is within a distance of one of the scene.
function Arena:expect(x, y, z, vector, within)
  local actual = self:read(vector)
  require("luassert").is_true(
    actual:distance({ x, y, z }) <= within,
    ("%s is not within %g of (%g, %g, %g)"):format(tostring(actual), within, x, y, z)
  )
end

return arena
