-- The script of foundry.map: carom run maps/foundry.map maps/foundry.lua
-- It is written in the map's own convention: z is up, and a metre is 32 units.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local classes = {}

local RESPAWN_SECONDS = 20

-- The `editor` tables tell `carom fgd` and `carom check` what a level may hold.
local NAME, TARGET = { kind = "name" }, { kind = "target" }
local FIRES = { kind = "brush", keys = { target = TARGET } }

classes.light = { editor = { keys = { light = { kind = "number" } } } }
classes.info_player_start = { editor = { kind = "point", size = { { -16, -16, -24 }, { 16, 16, 32 } } } }
classes.info_player_deathmatch = { extends = "info_player_start" }
classes.target_position = { editor = { keys = { targetname = NAME } } }
classes.info_teleport_destination = { extends = "target_position" }
classes.path_corner = { editor = { keys = { targetname = NAME, target = TARGET } } }

-- An item falls to the floor, and comes back some time after it is taken.
classes.item = { shape = carom.box({ -16, -16, 0 }, { 16, 16, 32 }), gives = "ammo", amount = 10 }

classes.item.editor = { kind = "base" }

function classes.item:spawn()
  self.next_think = self.world.time + 0.2
end

function classes.item:think()
  self.contents = "trigger"
  behaviours.drop_to_floor(self)
end

function classes.item:touch(other)
  if other.health then
    other[self.gives] = (other[self.gives] or 0) + self.amount
    self.contents, self.next_think = "none", self.world.time + RESPAWN_SECONDS
  end
end

classes.item_health = { extends = "item", gives = "health", amount = 25 }
classes.item_armor1 = { extends = "item", gives = "armor", amount = 100 }
classes.item_shells = { extends = "item" }
classes.item_spikes = { extends = "item" }
classes.item_rockets = { extends = "item" }
classes.weapon_grenadelauncher = { extends = "item", gives = "weapons", amount = 1 }
classes.item_artifact_super_damage = { extends = "item", gives = "treasures", amount = 1 }

-- A lava ball bounces until it lies still, and is gone when it has cooled.
classes.lava_ball = {
  shape = carom.sphere(4),
  editor = { kind = "base" },
  restitution = 0.5,
  update = behaviours.bounce,
  spawn = function(self)
    self.next_think = self.world.time + 12
  end,
  think = function(self)
    self:remove()
  end,
}

classes.misc_fireball = { editor = { keys = { speed = { kind = "length", default = 400 } } } }

function classes.misc_fireball:spawn()
  self.next_think = self.world.time + 0.25 + self.world:random()
end

function classes.misc_fireball:think()
  local world, speed = self.world, self:key("speed")
  local spread = carom.vec3(world:random() - 0.5, world:random() - 0.5, 1 + world:random() / 2)
  world:spawn("lava_ball", { position = self.position, velocity = spread * speed })
  self:spawn()
end

-- A mover rests at `home`. When it is used it goes `travel` away, waits there, and comes back.
classes.mover = { contents = "solid", update = behaviours.push }

classes.mover.editor = {
  kind = "base",
  keys = {
    targetname = NAME,
    angle = { kind = "direction", help = "Where it moves." },
    lip = { kind = "length", help = "How much of it stays in sight." },
    speed = { kind = "length" },
    wait = { kind = "number", default = 2, help = "Seconds before it returns." },
  },
}

---Its own size along its angle, less a lip that stays in sight.
function classes.mover:spawn()
  local mins, maxs = self:bounds()
  local direction = self:key("angle", "direction")
  self.home = self.position
  self.travel = direction * (math.abs(direction:dot(maxs - mins)) - self:key("lip", "length"))
end

function classes.mover:go(position)
  behaviours.move_to(self, position, self:key("speed", "length"))
end

function classes.mover:use()
  self:go(self.home + self.travel)
end

function classes.mover:arrived()
  self.next_think = self.position ~= self.home and self.world.time + self:key("wait") or nil
end

function classes.mover:think()
  self:go(self.home)
end

classes.mover.blocked = classes.mover.use

classes.func_door = { extends = "mover", editor = { kind = "brush" } }

classes.func_button = { extends = "mover", editor = FIRES }

function classes.func_button:touch(other)
  if other.health and self.position == self.home then
    self:use()
    behaviours.fire_targets(self, other)
  end
end

-- A lift is drawn at the top, and waits at the bottom.
classes.func_plat = {
  extends = "mover",
  editor = { kind = "brush", keys = { height = { kind = "length" }, angle = false, lip = false } },
}

function classes.func_plat:spawn()
  self.travel = self.world.up_vector * self:key("height", "length")
  self.home = self.position - self.travel
  self.position = self.home
end

function classes.func_plat:touch(other)
  if other.health and other.ground == self and self.position == self.home then
    self:use()
  end
end

local function target_of(self)
  return self.world:find({ targetname = self.keys.target })[1]
end

classes.trigger_multiple = {
  contents = "trigger",
  editor = {
    kind = "brush",
    keys = { target = TARGET, wait = { kind = "number", help = "Only for carom.quake." } },
  },
}

function classes.trigger_multiple:enter(other)
  if other.health then
    behaviours.fire_targets(self, other)
  end
end

classes.trigger_hurt =
  { contents = "trigger", editor = { kind = "brush", keys = { dmg = { kind = "number" } } } }

function classes.trigger_hurt:touch(other)
  if other.health then
    other.health = other.health - self:key("dmg", "number") * self.world.dt
  end
end

local function send_off(other, velocity)
  other.velocity = velocity
  if other.sent_off then
    other:sent_off()
  end
end

-- A jump pad throws so that its target is the top of the arc.
classes.trigger_push = { contents = "trigger", editor = FIRES }

function classes.trigger_push:enter(other)
  local gravity, way = self.world.gravity, target_of(self).position - other.position
  local seconds = math.sqrt(2 * way.z / gravity)
  send_off(other, { way.x / seconds, way.y / seconds, gravity * seconds })
end

classes.trigger_teleport = { contents = "trigger", editor = FIRES }

function classes.trigger_teleport:enter(other)
  local destination = target_of(self)
  other.position = destination.position
  send_off(other, destination:key("angle", "direction") * other.velocity:length())
end

classes.player = {
  editor = { kind = "base" },
  shape = carom.box({ -16, -16, -24 }, { 16, 16, 32 }),
  contents = "body",
  mask = "player",
  health = 100,
  input = { move = { 0, 0, 0 } },
  update = behaviours.walk,
}

-- The worker walks a round of path corners, and uses everything on the way.
classes.foundry_worker =
  { extends = "player", speed = 200, rounds = 0, editor = { keys = { target = TARGET } } }

local NEAR_ENOUGH, SAME_STOREY = 12, 32

function classes.foundry_worker:spawn()
  self.corner = target_of(self)
end

function classes.foundry_worker:pass_corner()
  self.corner = target_of(self.corner)
  self.rounds = self.rounds + (self.corner.keys.targetname == self.keys.target and 1 or 0)
end

classes.foundry_worker.sent_off = classes.foundry_worker.pass_corner

function classes.foundry_worker:update(dt)
  local way = self.corner.position - self.position
  local level = carom.vec3(way.x, way.y, 0)
  local over_it = level:length() < NEAR_ENOUGH
  if over_it and math.abs(way.z) < SAME_STOREY then
    self:pass_corner()
  end
  self.input.move = level * (self.ground and 0.5 / NEAR_ENOUGH or 0)
  behaviours.walk(self, dt)
end

return classes
