-- Reading a level: which game it is for, and its keys and Quake's constants in the world's units.
local carom = require("carom")
local games = require("carom.quake.games")

local level = {}

---Whether the entity's level is for a game.
---@param self carom.Entity
---@param game carom.quake.Game
---@return boolean
function level.is(self, game)
  return games.of(self.world) == game
end

---@param world carom.World
---@return boolean
function level.is_quake3(world)
  return games.of(world) == "quake3"
end

---@param world carom.World
---@return boolean
function level.is_deathmatch(world)
  return (world.state.deathmatch or 0) ~= 0
end

---Chooses a value by the name of the game. One that is not listed gets Quake's.
---@generic T
---@param self carom.Entity
---@param values table<carom.quake.Game, T>
---@return T
function level.by_game(self, values)
  return values[games.of(self.world)] or values.quake
end

---Converts a length or a speed from Quake's units to the world's.
---@param world carom.World
---@param units number
---@return number
function level.length(world, units)
  return units * (world.meter / 32)
end

---Converts a direction from Quake's axes, where z is up, to the world's.
---@param world carom.World
---@return carom.Vec3
function level.axis(world, x, y, z)
  return world.up == "z" and carom.vec3(x, y, z) or carom.vec3(x, z, 0 - y)
end

---Converts an offset or a velocity from Quake's axes and units to the world's.
---@param world carom.World
---@return carom.Vec3
function level.vector(world, x, y, z)
  return level.axis(world, x, y, z) * level.length(world, 1)
end

---@param vector carom.Vec3
---@return carom.Vec3
function level.absolute(vector)
  return carom.vec3(math.abs(vector.x), math.abs(vector.y), math.abs(vector.z))
end

---A box shape, from corners in Quake's axes and units.
---@param world carom.World
---@param corners number[] The mins, then the maxs.
---@return carom.Shape
function level.box(world, corners)
  local a = level.vector(world, corners[1], corners[2], corners[3])
  local b = level.vector(world, corners[4], corners[5], corners[6])
  local half = level.absolute(b - a) / 2
  return carom.box((a + b) / 2 - half, (a + b) / 2 + half)
end

---The player's box, which is a little narrower in Quake 3.
---@param world carom.World
---@return carom.Shape
function level.player_box(world)
  local half = level.is_quake3(world) and 15 or 16
  return level.box(world, { -half, -half, -24, half, half, 32 })
end

---@param self carom.Entity
---@return carom.Vec3
function level.center(self)
  local mins, maxs = self:bounds()
  return (mins + maxs) / 2
end

---How far the entity reaches along a direction.
---@param self carom.Entity
---@param direction carom.Vec3
---@return number
function level.extent(self, direction)
  local mins, maxs = self:bounds()
  return (maxs - mins):dot(level.absolute(direction))
end

---A key as text; nil if it is missing or empty.
---@param self carom.Entity
---@param name string
---@return string?
function level.text(self, name)
  local value = self.keys and self.keys[name]
  return value ~= "" and value or nil
end

---A number key. Quake cannot tell 0 from a missing key, and its maps rely on that.
---@param self carom.Entity
---@param name string
---@param default number
---@param kind? "length" With this, the default is in Quake's units.
---@return number
function level.number(self, name, default, kind)
  local value = self:key(name, kind or "number")
  if value and (value ~= 0 or level.is_quake3(self.world)) then
    return value
  end
  return kind and level.length(self.world, default) or default
end

---A number key for which even Quake 3 takes 0 as missing.
---@param self carom.Entity
---@param name string
---@param default number
---@return number
function level.nonzero(self, name, default)
  local value = self:key(name, "number", 0)
  return value ~= 0 and value or default
end

---The `speed` key, which must be positive to count.
---@param self carom.Entity
---@param default number In Quake's units.
---@return number
function level.speed(self, default)
  local speed = self:key("speed", "length", 0)
  return speed > 0 and speed or level.length(self.world, default)
end

---Where the `angle` or `angles` key points, or else the x axis under the `rotation` key of a glTF node.
---@param self carom.Entity
---@return carom.Vec3
function level.direction(self)
  local ahead = level.text(self, "rotation") and self.rotation * carom.vec3(1, 0, 0) or carom.vec3(1, 0, 0)
  return self:key("angle", "direction") or self:key("angles", "direction") or ahead
end

---@param self carom.Entity
---@param flag integer|table<carom.quake.Game, integer> A power of two, or one for each game that has the flag.
---@return boolean
function level.has_flag(self, flag)
  local bit = flag
  if type(flag) == "table" then
    bit = flag[games.of(self.world)]
  end
  return bit ~= nil and math.floor(self:key("spawnflags", "number", 0) / bit) % 2 == 1
end

---A time, give or take up to the `random` key.
---@param self carom.Entity
---@param seconds number
---@param spread? number In place of the key.
---@return number
function level.varied(self, seconds, spread)
  spread = spread or self:key("random", "number", 0)
  return spread == 0 and seconds or math.max(seconds + spread * (2 * self.world:random() - 1), 0)
end

local NOT_EASY, NOT_NORMAL, NOT_HARD, NOT_DEATHMATCH = 256, 512, 1024, 2048
local WITHOUT_TEAMS = { ffa = true, tournament = true, single = true, lms = true }

local function in_gametype(self, gametype)
  local listed = level.text(self, "gametype")
  return self:key(WITHOUT_TEAMS[gametype] and "notfree" or "notteam", "number", 0) == 0
    and (gametype ~= "single" or self:key("notsingle", "number", 0) == 0)
    and self:key("notq3a", "number", 0) == 0
    and (not listed or listed:find(gametype, 1, true) ~= nil)
end

---Whether the entity belongs in this game, by `skill`, `deathmatch` and `gametype` in `world.state`.
---@param self carom.Entity
---@return boolean
function level.includes(self)
  local state = self.world.state
  if level.is_quake3(self.world) then
    return in_gametype(self, state.gametype or "ffa")
  elseif level.is_deathmatch(self.world) then
    return not level.has_flag(self, NOT_DEATHMATCH)
  elseif level.is(self, "halflife") then
    return true
  end
  local skill = state.skill or 1
  return not level.has_flag(self, skill < 1 and NOT_EASY or skill < 2 and NOT_NORMAL or NOT_HARD)
end

---The entities whose `targetname` is a name; none for nil.
---@param world carom.World
---@param name string?
---@return carom.Entity[]
function level.named(world, name)
  return name and world:find({ targetname = name }) or {}
end

---The first entity that this one's `target` names. It need not have spawned yet.
---@param self carom.Entity
---@return carom.Entity?
function level.target(self)
  for _, candidate in ipairs(level.named(self.world, level.text(self, "target"))) do
    if level.includes(candidate) then
      return candidate
    end
  end
end

---Whether an entity opens doors, sets off triggers and picks up items: any that has an `input` and is not dead.
---@param entity carom.Entity?
---@return boolean
function level.is_player(entity)
  return entity ~= nil
    and entity.valid
    and (entity.input ~= nil or entity.classname == "player")
    and (entity.health or 1) > 0
end

---Whether an entity may work: in Half-Life, not until the `multisource` that its `master` key names is on.
---@param self carom.Entity
---@return boolean
function level.is_enabled(self)
  local master = level.is(self, "halflife") and level.named(self.world, level.text(self, "master"))[1]
  return not (master and master.is_on) or master:is_on()
end

---Puts a player's feet where those of Quake's would be at a position, then frees it of any wall.
---@param player carom.Entity
---@param position carom.Vec3
function level.place(player, position)
  local world, up = player.world, player.world.up_vector
  local legs = player.shape and -player.shape:bounds(world.up):dot(up) or 0
  position = position + up * (legs - level.length(world, 24))
  local filter = { mask = carom.mask("solid", "sky", "player_clip"), ignore = player }
  player.position, player.ground = world:depenetrate(position, player.shape, filter) or position, nil
end

---Enough to kill through any armour or power-up.
level.FATAL_DAMAGE = 50000

---Calls the victim's `hurt`, if it has one.
---@param victim carom.Entity
---@param amount number
---@param attacker carom.Entity?
function level.damage(victim, amount, attacker)
  if victim.valid and victim.hurt and amount > 0 then
    victim:hurt(amount, attacker)
  end
end

---Kills the bodies that an entity has been put down in.
---@param self carom.Entity
function level.telefrag(self)
  for _, other in ipairs(self:overlapping("body")) do
    level.damage(other, level.FATAL_DAMAGE, self)
  end
end

---Calls the listener's `tell`, if it has one.
---@param listener carom.Entity?
---@param message string?
function level.tell(listener, message)
  if message and listener and listener.valid and listener.tell then
    listener:tell(message)
  end
end

return level
