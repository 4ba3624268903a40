-- The rules of an arena, which the server and its clients share: Quake's entities, and fighters with railguns.
local carom = require("carom")
local net = require("carom.net")
local quake = require("carom.quake")

local arena = {}

-- The eyes are this far under the top of a fighter's shape.
local FOREHEAD = 9.6

local fighter = {
  extends = "player",
  hits = 0,
  ready_at = 0,
  replication = net.rules({
    input = {
      move = "direction",
      yaw = { -math.pi, math.pi },
      pitch = { -math.pi / 2, math.pi / 2 },
      jump = "boolean",
      crouch = "boolean",
      fire = "press",
    },
    fields = { ready_at = "owner", ammo = "owner", inventory = "owner", message = "owner", told = "owner" },
  }),
}

function fighter:eye()
  return self.position + carom.vec3(0, 0, select(2, self.shape:bounds()).z - FOREHEAD)
end

-- Only the server decides who is hit.
function fighter:shoot(direction)
  self.ready_at = self.world.time + 0.5
  local victim = not net.is_client(self) and net.trace(self, self:eye(), self:eye() + direction * 4096).entity
  if victim and victim.classname == "fighter" then
    self.hits = self.hits + 1
    victim:hurt(35, self)
  end
end

-- It shoots before it moves, and so from where its client saw it.
function fighter:update(dt)
  local input = self.input
  if self.health <= 0 then
    self.input = {}
  elseif input.yaw then
    self.rotation = carom.quat.from_euler(input.yaw, 0, 0)
    if input.fire and self.world.time >= self.ready_at then
      self:shoot(carom.quat.from_euler(input.yaw, input.pitch, 0) * carom.vec3(1, 0, 0))
    end
  end
  quake.player.update(self, dt)
end

function fighter:tell(message)
  self.message, self.told = message, self.world.time
end

---A world with the arena's classes, and no entities yet.
function arena.world(map)
  local world = carom.world(map or assert(carom.load("maps/foundry.map")))
  world:define(quake)
  world:define("fighter", fighter)
  return world
end

---A bot's input: it runs at the nearest other fighter, and fires if it can see it.
---@param self carom.Entity
function arena.bot_input(self)
  local target, least = nil, math.huge
  for _, other in ipairs(self.world:find("fighter")) do
    if other ~= self and other.health > 0 and other.position:distance(self.position) < least then
      target, least = other, other.position:distance(self.position)
    end
  end
  if not target then
    return {}
  end
  local yaw, pitch = carom.quat.look_at(target.position - self:eye()):to_euler()
  local seen = net.trace(self, self:eye(), target.position).entity == target
  local veer = carom.math.sin(self.world.time + self.id) * (seen and 1 or 2)
  local move = carom.quat.from_euler(yaw + veer, 0, 0) * carom.vec3(1, 0, 0)
  return { move = move, yaw = yaw, pitch = pitch, fire = seen, jump = (self.world.tick + self.id) % 90 == 0 }
end

return arena
