-- The player, and where it starts.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")
local liquids = require("carom.quake.liquids")
local roles = require("carom.quake.roles")

-- In Quake's units: how far from its middle a player can press something.
local REACH = 64

local player = {
  extends = "quake_entity",
  contents = "body",
  mask = "player",
  input = { move = { 0, 0, 0 }, jump = false, crouch = false },
  health = 100,
  max_health = 100,
  armor = 0,
  protection = 0,
  ammo = {},
  weapons = {},
  inventory = {},
  powerups = {},
  deaths = 0,
  respawn_delay = 1,
}

-- A snapshot can only hold a function that some class has, and scripts put this one in their entities' fields.
player.plain_update = behaviours.walk

local function press_nearest(self)
  local center, nearest, least = level.center(self), nil, math.huge
  local reach = carom.sphere(level.length(self.world, REACH))
  for _, other in ipairs(self.world:overlapping(center, reach, "solid")) do
    local distance = level.center(other):distance(center)
    if other.press and distance < least then
      nearest, least = other, distance
    end
  end
  if nearest then
    nearest:press(self)
  end
end

---It walks, is burnt by what it wades in, and in Half-Life presses once for each time that `input.use` is turned on.
function player:update(dt)
  behaviours.walk(self, dt)
  if self.valid and self.water_level ~= 0 then
    liquids.burn(self)
  end
  local using = self.input and self.input.use and level.is(self, "halflife") or nil
  if self.valid and using ~= self.holds_use then
    self.holds_use = using
    if using and level.is_player(self) then
      press_nearest(self)
    end
  end
end

---A player that is given no position goes to a spawn point.
function player:setup()
  self.shape = self.shape or level.player_box(self.world)
  self.home = self.position
  if self.position == carom.vec3() then
    self:enter_level()
  end
end

local function spawn_points(world)
  local deathmatch = level.is_quake3(world) or level.is_deathmatch(world)
  local starts, arenas = world:find("info_player_start"), world:find("info_player_deathmatch")
  local first, second = deathmatch and arenas or starts, deathmatch and starts or arenas
  return #first > 0 and first or #second > 0 and second or world:find({ is_spawn_point = true })
end

---The first spawn point that no body occupies, counting from a random one. If all are taken, the random one.
local function choose_point(self)
  local points = spawn_points(self.world)
  local offset = #points > 1 and self.world:random(#points) or 0
  for i = 1, #points do
    local point = points[(i + offset) % #points + 1]
    if not self:overlaps(point.arrival, nil, "body") then
      return point
    end
  end
  return #points > 0 and points[offset % #points + 1] or nil
end

---Goes to a spawn point, and fires its targets. Without any, goes back to where it was made.
function player:enter_level()
  local point = choose_point(self)
  self:teleport(point and point.arrival or self.home, point and level.direction(point), 0)
  if point then
    point:fire(self)
  end
end

---Puts the player down, killing whoever is there.
---@param position carom.Vec3
---@param direction carom.Vec3? Where it then faces and moves.
---@param speed number
function player:teleport(position, direction, speed)
  local world = self.world
  level.place(self, position)
  self.velocity = (direction or carom.vec3()) * speed
  if direction then
    local yaw = carom.math.atan2(direction:dot(level.axis(world, 0, 1, 0)), direction.x)
    self.rotation = carom.quat.from_axis_angle(world.up_vector, yaw)
  end
  level.telefrag(self)
end

---@param name string
---@return boolean
function player:has_powerup(name)
  return (self.powerups[name] or 0) > self.world.time
end

---@param amount number
---@param attacker carom.Entity?
function player:hurt(amount, attacker)
  if self.health <= 0 or (self:has_powerup("invulnerability") and amount < level.FATAL_DAMAGE) then
    return
  end
  local absorbed = math.min(math.ceil(amount * self.protection), self.armor, amount)
  self.armor, self.health = self.armor - absorbed, self.health - (amount - absorbed)
  if self.health <= 0 then
    self:die(attacker)
  end
end

---@param attacker carom.Entity?
function player:die(attacker)
  self.contents, self.deaths, self.killer = "none", self.deaths + 1, attacker
  self:after(self.respawn_delay, "respawn")
  if self.carried_flag then
    self.carried_flag:let_go()
  end
end

---Keys are kept, since they do not come back.
function player:respawn()
  self.contents, self.health, self.armor, self.protection = "body", self.max_health, 0, 0
  self.ammo, self.weapons, self.powerups = {}, {}, {}
  self:enter_level()
end

---@param message string
function player:tell(message)
  self.message = message
end

local spawn_point = { extends = "quake_entity", is_spawn_point = true }
spawn_point[carom.ROLE] = roles.default("spawn_point")

local LIFT = { quake = 1, quake2 = 10, quake3 = 9 }

---Maps put spawn points a little into the floor, as far as their game lifts the player.
function spawn_point:setup()
  self.arrival = self.position + level.vector(self.world, 0, 0, level.by_game(self, LIFT))
end

local classes = { player = player, quake_spawn_point = spawn_point }

for name in
  ([[info_player_start info_player_start2 info_player_deathmatch info_player_coop
  team_CTF_redplayer team_CTF_blueplayer team_CTF_redspawn team_CTF_bluespawn]]):gmatch("%S+")
do
  classes[name] = { extends = "quake_spawn_point" }
end

return classes
