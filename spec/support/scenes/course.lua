-- An arena for moving characters, whose solids are brushes or meshes and whose player is a box or a capsule.
-- A player's place is given by the middle of its feet, which means the same for both shapes.
local arena = require("spec.support.scenes.arena")
local behaviours = require("carom.behaviours")
local carom = require("carom")

local vec3 = carom.vec3

local Course = setmetatable({}, getmetatable(arena.new(arena.CONVENTIONS[1])))
Course.__index = Course

local course = { SKIN = 0.125 }

--- `kind` has `shape`, `solids`, `up` and `meter`. `options` may have `tick_rate`, `meter` and `shift`, which
--- moves the whole scene along every axis.
function course.new(kind, options)
  options = options or {}
  local self = arena.new({ up = kind.up, meter = options.meter or kind.meter }, options.tick_rate or 64)
  setmetatable(self, Course)
  self.kind, self.shift, self.round = kind, options.shift or 0, kind.shape == "capsule"
  self.shape = self.round and carom.capsule(15 * self.scale, 56 * self.scale)
    or self:box(-15, -15, -24, 15, 15, 32)
  self.lift = self.round and 28 or 24
  self.world:define(
    "player",
    { shape = self.shape, contents = "body", mask = "player", update = behaviours.walk }
  )
  return self
end

--- Calls `body(kind, name)` for four kinds, among which every shape meets every kind of solid and convention.
function course.each(body)
  for i, shape in ipairs({ "box", "capsule" }) do
    for j, solids in ipairs({ "brushes", "meshes" }) do
      local units = arena.CONVENTIONS[(i + j) % 2 + 1]
      local name = ("a %s on %s, %s up"):format(shape, solids, units.up)
      body({ shape = shape, solids = solids, up = units.up, meter = units.meter }, name)
    end
  end
end

local function prism_faces(base, along)
  local top, faces = {}, {}
  for i, corner in ipairs(base) do
    local next_corner = base[i % #base + 1]
    top[i], faces[i] = corner + along, { corner, next_corner, next_corner + along, corner + along }
  end
  faces[#base + 1], faces[#base + 2] = base, top
  return faces, (base[1] + base[2] + base[3]) / 3 + along / 2
end

local function as_brush(faces, inside)
  local lines = {}
  for i, face in ipairs(faces) do
    local a, b, c = face[1], face[2], face[3]
    if (c - a):cross(b - a):dot(a - inside) < 0 then
      b, c = c, b
    end
    local corners = {}
    for j, corner in ipairs({ a, b, c }) do
      corners[j] = ("( %.17g %.17g %.17g )"):format(corner:unpack())
    end
    lines[i] = table.concat(corners, " ") .. " stone 0 0 0 1 1"
  end
  return assert(carom.parse('{\n"classname" "worldspawn"\n{\n' .. table.concat(lines, "\n") .. "\n}\n}\n"))
end

function Course:mesh(faces)
  local vertices = {}
  for _, face in ipairs(faces) do
    for i = 2, #face - 1 do
      for _, corner in ipairs({ face[1], face[i], face[i + 1] }) do
        vertices[#vertices + 1] = self:vector(corner:unpack())
      end
    end
  end
  return carom.mesh(vertices)
end

--- Places a convex polygon, drawn out along a vector.
function Course:prism(base, along)
  local faces, inside = prism_faces(base, along)
  local geometry = self.kind.solids == "brushes" and as_brush(faces, inside) or self:mesh(faces)
  return self.world:add(geometry, { position = self:vector(self.shift, self.shift, self.shift) })
end

--- Places a profile, given as x, z, x, z..., from one y to another.
function Course:profile(numbers, y0, y1)
  local base = {}
  for i = 1, #numbers, 2 do
    base[#base + 1] = vec3(numbers[i], y0 or -1024, numbers[i + 1])
  end
  return self:prism(base, vec3(0, (y1 or 1024) - (y0 or -1024), 0))
end

function Course:solid(x0, y0, z0, x1, y1, z1)
  return self:profile({ x0, z0, x1, z0, x1, z1, x0, z1 }, y0, y1)
end

function Course:floor()
  return self:solid(-2048, -2048, -16, 2048, 2048, 0)
end

--- Places a wall 128 high, whose face runs from one point to another with the solid on its right.
function Course:wall(x0, y0, x1, y1)
  local from, to = vec3(x0, y0, 0), vec3(x1, y1, 0)
  local back = vec3(y1 - y0, x0 - x1, 0):normalized() * 5
  return self:prism({ from, to, to + back, from + back }, vec3(0, 0, 128))
end

--- Where the player's origin is when its feet are at a point of the scene.
function Course:origin(x, y, z)
  return self:vector(x + self.shift, y + self.shift, z + self.lift + self.shift)
end

--- The point of the scene at which a standing player's feet are, for its origin.
function Course:feet(origin)
  return self:read(origin) - vec3(self.shift, self.shift, self.shift + self.lift)
end

function Course:player(x, y, z, fields)
  fields = fields or {}
  fields.position, fields.input = self:origin(x, y, z), fields.input or {}
  return self.world:spawn("player", fields)
end

--- Holds a direction, as a share of full speed. With `speed`, the player is going at that already.
function Course:hold(player, x, y, speed)
  player.input.move = self:vector(x, y, 0) / self.scale
  if speed then
    player.velocity = self:vector(x, y, 0):normalized() * speed * self.scale
  end
end

--- Runs ticks, and after each calls `each(feet, tick)`, which may give true to stop. Gives the last feet.
function Course:run(player, ticks, each)
  for tick = 1, ticks do
    self.world:step()
    if player:overlaps() then
      error("inside a solid at tick " .. tick, 2)
    elseif each and each(self:feet(player.position), tick) then
      break
    end
  end
  return self:feet(player.position)
end

--- An assertion that is quick enough for every tick.
function course.holds(condition)
  if not condition then
    error("the condition does not hold", 2)
  end
end

--- Asserts that a number is within a range, give or take rounding.
function course.within(low, high, value)
  if not (value >= low - 1e-6 and value <= high + 1e-6) then
    error(("%.9g is not from %.9g to %.9g"):format(value, low, high), 2)
  end
end

--- Asserts that two points are within a distance.
function course.near(expected, actual, distance)
  if actual:distance(expected) > distance then
    error(("%s is not within %g of %s"):format(tostring(actual), distance, tostring(vec3(expected))), 2)
  end
end

return course
