-- Points that launch missiles.
local carom = require("carom")
local level = require("carom.quake.level")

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

---Quake 3's shooters miss by up to `random` degrees, sideways and up or down.
local function scattered(self, direction)
  local world = self.world
  local spread = carom.math.sin(level.nonzero(self, "random", 1) * math.pi / 180)
  local forward, up = direction:normalized(), world.up_vector
  local side = forward:cross(math.abs(forward:dot(up)) < 0.9 and up or carom.vec3(1, 0, 0)):normalized()
  local across, along = 2 * world:random() - 1, 2 * world:random() - 1
  return forward + (side * across + side:cross(forward) * along) * spread
end

function shooter:use()
  local target = level.target(self)
  local direction = target and target.position - self.position or level.direction(self)
  direction = level.is(self, "quake3") and scattered(self, direction) or direction
  self.world:spawn(self.shoots, { position = self.position, direction = direction })
end

local SUPERSPIKE, LASER = 1, 2

local trap = { extends = "quake_entity" }

function trap:use()
  local classname = level.has_flag(self, LASER) and "quake_laser"
    or level.has_flag(self, SUPERSPIKE) and "quake_superspike"
    or "quake_spike"
  self.world:spawn(classname, { position = self.position, direction = level.direction(self) })
end

-- It also shoots by itself, every `wait` seconds. `nextthink` puts the first shot off.
local repeater = { extends = "trap_spikeshooter" }

function repeater:setup()
  self:after(math.max(level.nonzero(self, "wait", 1) + self:key("nextthink", "number", 0), 0), "shoot")
end

function repeater:shoot()
  self:after(math.max(level.nonzero(self, "wait", 1), 0), "shoot")
  self:use()
end

return {
  quake_shooter = shooter,
  misc_fireball = spout,
  shooter_rocket = { extends = "quake_shooter", shoots = "rocket" },
  shooter_grenade = { extends = "quake_shooter", shoots = "grenade" },
  shooter_plasma = { extends = "quake_shooter", shoots = "quake_plasma" },
  trap_spikeshooter = trap,
  trap_shooter = repeater,
}
