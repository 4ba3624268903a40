-- The bouncing balls that `carom run` throws through a level, to show that none leaks out.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.cli.level")

local volley = {}

local CLASSNAME = "carom_projectile"

-- In metres, and metres a second. The values are those of a grenade.
local RADIUS, SPEED = 0.125, 20

-- In metres: how far under the map a ball is given up.
local ABYSS = 32

-- How many places are tried for a ball before it is left out.
local ATTEMPTS = 32

---@param world carom.World
---@return table<string, carom.Class>
function volley.classes(world)
  local up = world.up_vector
  local bottom = world.map:bounds():dot(up) - ABYSS * world.meter
  local function update(self, dt)
    if self.position:dot(up) < bottom then
      self:remove()
    else
      behaviours.bounce(self, dt)
    end
  end
  return { [CLASSNAME] = { shape = carom.sphere(RADIUS * world.meter), update = update } }
end

local function random_between(world, low, high)
  local size = high - low
  return low + carom.vec3(size.x * world:random(), size.y * world:random(), size.z * world:random())
end

---A spawn point; failing that, anywhere over the map's geometry, up to a metre above it.
local function find_start(world, points, shape)
  local mins, maxs = world.map:bounds()
  local up = world.up_vector
  for attempt = 1, ATTEMPTS do
    local listed = attempt <= math.min(#points, ATTEMPTS / 2)
    local start = listed and points[world:random(#points)].position
      or random_between(world, mins, maxs + up * world.meter)
    local below = world:trace(start, start - up * ((maxs - mins):dot(up) + 2 * world.meter), shape)
    if not below.start_solid and (listed or below.hit) then
      return start
    end
  end
end

---@param world carom.World
---@param count integer
---@return carom.Entity[]
function volley.throw(world, count)
  local points, shape, balls = level.spawn_points(world), world:class(CLASSNAME).shape, {}
  local corner = carom.vec3(1, 1, 1)
  for _ = 1, count do
    local start = find_start(world, points, shape)
    if start then
      local velocity = random_between(world, -corner, corner):normalized() * (SPEED * world.meter)
      balls[#balls + 1] = world:spawn(CLASSNAME, { position = start, velocity = velocity })
    end
  end
  return balls
end

---Adds to a report what became of the balls.
---@param balls carom.Entity[]
---@param report table
function volley.count(balls, report)
  local at_rest, in_solid, lost = 0, 0, 0
  for _, ball in ipairs(balls) do
    if not ball.valid then
      lost = lost + 1
    elseif ball:overlaps(nil, nil, "solid") then
      in_solid = in_solid + 1
    elseif ball.sleeping then
      at_rest = at_rest + 1
    end
  end
  report.projectiles, report.projectiles_at_rest = #balls, at_rest
  report.projectiles_in_solid, report.projectiles_lost = in_solid, lost
end

return volley
