-- Rockets, grenades, fireballs and bolts.
local behaviours = require("carom.behaviours")
local blast = require("carom.quake.blast")
local carom = require("carom")
local level = require("carom.quake.level")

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

---@param struck carom.Entity? It takes `damage`, in place of the splash.
function missile:explode(struck)
  self:remove()
  if struck then
    level.damage(struck, self.damage, self.owner)
  end
  blast(self, self.splash, self.owner, struck)
end

function missile:touch(other)
  self:explode(other)
end

local rocket =
  { extends = "quake_missile", update = behaviours.fly, launch_speed = 1000, damage = 110, splash = 120 }
rocket.by_game = {
  quake2 = { launch_speed = 650 },
  quake3 = { launch_speed = 900, damage = 100, splash = 100, splash_radius = 120, lifetime = 15 },
}

local grenade = {
  extends = "quake_missile",
  update = behaviours.bounce,
  friction = 0.3,
  launch_speed = 600,
  splash = 120,
  lifetime = 2.5,
  explodes_when_old = true,
  rides_pads = true,
  by_game = { quake3 = { launch_speed = 700, splash = 100, splash_radius = 150 } },
}

function grenade:touch(other)
  if other.hurt and carom.has(other.contents, "body") then
    self:explode()
  end
end

local fireball = { extends = "quake_missile", update = behaviours.bounce, launch_speed = 1000, damage = 20 }

local function bolt(speed, damage, lifetime)
  local class = { extends = "quake_missile", update = behaviours.fly }
  class.launch_speed, class.damage, class.lifetime = speed, damage, lifetime
  return class
end

local plasma = bolt(2000, 20, 10)
plasma.splash, plasma.splash_radius = 15, 20

return {
  quake_missile = missile,
  rocket = rocket,
  grenade = grenade,
  fireball = fireball,
  quake_plasma = plasma,
  quake_spike = bolt(500, 9, 6),
  quake_superspike = bolt(500, 18, 6),
  quake_laser = bolt(600, 15, 5),
}
