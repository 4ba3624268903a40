-- A behaviour of your own: a missile that steers towards a target while it can see it. homing_spec.lua tests it.
--   build/carom run foundry.map lua/examples/homing.lua
local carom = require("carom")

---A behaviour is a function that a class takes as its `update`. What it needs to know is in the entity's fields.
local function home(self, dt)
  local target, velocity = self.target, self.velocity
  if target and target.valid then
    local sight = self.world:trace(self.position, target.position, nil, { ignore = target })
    if not sight.hit then
      local change = (target.position - self.position):normalized() * self.speed - velocity
      velocity = velocity + change:normalized() * math.min(change:length(), self.thrust * dt)
    end
  end
  self.velocity = velocity
  self:move(velocity * dt)
end

local seeker = { shape = carom.sphere(4), update = home, speed = 400, thrust = 900 }

function seeker:touch(other)
  if other.health then
    other.health = other.health - 10
  end
  self:remove()
end

-- In a level, the deathmatch spawn points shoot at a dummy on the start point, once a second.
local dummy = { shape = carom.box({ -16, -16, -24 }, { 16, 16, 32 }), contents = "body", health = 1000 }
local launcher = {}

function launcher:spawn()
  self.next_think = self.world.time + 1
end

function launcher:think()
  local world = self.world
  local velocity = carom.vec3(world:random() - 0.5, world:random() - 0.5, world:random()) * 500
  world:spawn(
    "seeker",
    { position = self.position, velocity = velocity, target = world:find("info_player_start")[1] }
  )
  self:spawn()
end

return { seeker = seeker, info_player_start = dummy, info_player_deathmatch = launcher }
