-- Rockets, grenades and fireballs, and what shoots them.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")

-- In Quake's units: a blast loses this much damage in each, and gives this much speed for each point.
local FALLOFF, KNOCKBACK = 0.5, 8

local missile = {
  extends = "quake_entity",
  is_missile = true,
  mask = "shot",
  vanish_on_sky = true,
  damage = 0,
  splash = 0,
  lifetime = 5,
}

---One that is given a `direction` leaves at the speed of its class.
function missile:setup()
  if self.direction then
    self.velocity = carom.vec3(self.direction):normalized() * level.length(self.world, self.launch_speed)
  end
  self:after(self.lifetime, self.explodes_when_old and "explode" or "remove")
end

local function in_sight(self, victim, center)
  local trace = self.world:trace(self.position, center, nil, "solid")
  return not trace.hit or trace.entity == victim
end

local function blast(self, victim)
  local world, center = self.world, level.center(victim)
  local amount = self.splash - FALLOFF * center:distance(self.position) / level.length(world, 1)
  if amount > 0 and in_sight(self, victim, center) then
    amount = victim == self.owner and amount / 2 or amount
    if carom.has(victim.contents, "body") then
      local away = (center - self.position):normalized()
      victim.velocity = victim.velocity + away * level.length(world, KNOCKBACK * amount)
    end
    level.damage(victim, amount, self.owner)
  end
end

---@param struck carom.Entity? It takes `damage`, in place of the splash.
function missile:explode(struck)
  local world = self.world
  self:remove()
  if struck then
    level.damage(struck, self.damage, self.owner)
  end
  if self.splash > 0 then
    local reach = carom.sphere(level.length(world, self.splash + 40))
    for _, victim in ipairs(world:overlapping(self.position, reach)) do
      if victim.valid and victim.hurt and victim ~= struck then
        blast(self, victim)
      end
    end
  end
end

function missile:touch(other)
  self:explode(other)
end

local rocket =
  { extends = "quake_missile", update = behaviours.fly, launch_speed = 1000, damage = 110, splash = 120 }

local grenade = {
  extends = "quake_missile",
  update = behaviours.bounce,
  friction = 0.3,
  launch_speed = 600,
  splash = 120,
  lifetime = 2.5,
  explodes_when_old = true,
  rides_pads = true,
}

function grenade:touch(other)
  if other.hurt and carom.has(other.contents, "body") then
    self:explode()
  end
end

local fireball = { extends = "quake_missile", update = behaviours.bounce, launch_speed = 1000, damage = 20 }

local spout = { extends = "quake_entity" }

function spout:setup()
  self:after(5 * self.world:random(), "spit")
end

function spout:spit()
  local world = self.world
  local x, y, z = world:random(), world:random(), world:random()
  local scatter = level.vector(world, 100 * x - 50, 100 * y - 50, 200 * z)
  world:spawn(
    "fireball",
    { position = self.position, velocity = world.up_vector * level.speed(self, 1000) + scatter }
  )
  self:after(3 + 5 * world:random(), "spit")
end

local shooter = { extends = "quake_entity" }

function shooter:use()
  local target = level.target(self)
  local direction = target and target.position - self.position or level.direction(self)
  self.world:spawn(self.shoots, { position = self.position, direction = direction })
end

return {
  quake_missile = missile,
  quake_shooter = shooter,
  rocket = rocket,
  grenade = grenade,
  fireball = fireball,
  misc_fireball = spout,
  shooter_rocket = { extends = "quake_shooter", shoots = "rocket" },
  shooter_grenade = { extends = "quake_shooter", shoots = "grenade" },
}
