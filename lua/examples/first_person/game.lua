-- The game without its window: a world of Quake's entities, and a player who looks, walks and throws.
local carom = require("carom")
local quake = require("carom.quake")

local Game = {}
Game.__index = Game

-- In metres: the eyes are this far under the top of the player's shape, standing or crouching.
local FOREHEAD = 0.3

-- In metres a second: how fast the eyes catch up with a step or a crouch, which take the body a single tick.
local EYE_SPEED = 6

local PITCH_LIMIT = 1.55

local classes = {
  -- Quake's grenade, and a flash where it goes off.
  hand_grenade = {
    extends = "grenade",
    explode = function(self, struck)
      self.world:spawn("flash", { position = self.position })
      quake.quake_missile.explode(self, struck)
    end,
  },
  flash = {
    spawn = function(self)
      self.born, self.next_think = self.world.time, self.world.time + 0.3
    end,
    think = function(self)
      self:remove()
    end,
  },
  hero = {
    extends = "player",
    tell = function(self, message)
      self.message, self.told = message, self.world.time
    end,
  },
}

---For a map without spawn points: the highest ground near its middle that has room for the player.
local function find_ground(world, shape)
  local mins, maxs = world.worldspawn:bounds()
  local up, size = world.up_vector, maxs - mins
  local above = (mins + maxs) / 2 + up * (size:dot(up) / 2 + 2 * world.meter)
  for try = 0, 199 do
    local aside = carom.quat.from_axis_angle(up, try) * carom.vec3(size:length() * try / 400, 0, 0)
    local trace =
      world:trace(above + aside, above + aside - up * (size:dot(up) + 4 * world.meter), shape, "player")
    if trace.hit and trace.normal:dot(up) > 0.7 then
      return trace.position
    end
  end
  return above
end

---Every map is turned and scaled to Quake's axes and units, so the rest of the game knows only those.
---@param map carom.Map
local function new(map)
  local world = carom.world(map, { up = "z", meter = 32 })
  world:define(quake)
  world:define(classes)
  world:spawn_map()
  local player = world:spawn("hero")
  if #world:find({ is_spawn_point = true }) == 0 then
    player.home = find_ground(world, player.shape)
    player.position = player.home
  end
  local abyss = world.worldspawn:bounds().z - 16 * world.meter
  return setmetatable({ world = world, player = player, pitch = 0, abyss = abyss, lag = 0 }, Game)
end

---The yaw is the player's own rotation, so that spawn points and teleporters turn the view too.
---@param left number In radians.
---@param up number
function Game:turn(left, up)
  self.player.rotation = carom.quat.from_axis_angle(self.world.up_vector, left) * self.player.rotation
  self.pitch = math.max(-PITCH_LIMIT, math.min(self.pitch + up, PITCH_LIMIT))
end

---@return carom.Vec3 ahead, carom.Vec3 right, carom.Vec3 above
function Game:axes()
  local rotation = self.player.rotation * carom.quat.from_axis_angle({ 0, -1, 0 }, self.pitch)
  return rotation * carom.vec3(1, 0, 0), rotation * carom.vec3(0, -1, 0), rotation * carom.vec3(0, 0, 1)
end

---@param alpha number What `update` gave.
---@return carom.Vec3
function Game:eye(alpha)
  local _, top = self.player.shape:bounds()
  return self.player:interpolated(alpha) + carom.vec3(0, 0, top.z - FOREHEAD * self.world.meter - self.lag)
end

function Game:throw()
  if self.player.health > 0 then
    local direction = self:axes() + carom.vec3(0, 0, 0.25)
    self.world:spawn("hand_grenade", { position = self:eye(1), direction = direction, owner = self.player })
  end
end

local function ease_eye(self, dt, rise)
  local most, limit = EYE_SPEED * self.world.meter * dt, self.world.meter / 2
  local lag = math.max(-limit, math.min(self.lag + rise, limit))
  self.lag = lag - math.max(-most, math.min(lag, most))
end

---@param dt number
---@param keys { ahead: number, right: number, jump: boolean, crouch: boolean }
---@return number alpha
function Game:update(dt, keys)
  local player, height = self.player, self:eye(1).z
  local was_standing, alive = player.ground, player.health > 0
  local move = player.rotation * carom.vec3(keys.ahead, -keys.right, 0)
  if (player.water_level or 0) >= 2 then
    local ahead, right = self:axes()
    move = ahead * keys.ahead + right * keys.right
  end
  player.input = { move = alive and move or carom.vec3(), jump = alive and keys.jump, crouch = keys.crouch }
  local alpha = self.world:update(dt)
  if player.position.z < self.abyss then
    player:enter_level()
  end
  ease_eye(self, dt, was_standing and player.ground and self:eye(1).z - height or 0)
  return alpha
end

return { new = new, methods = Game }
