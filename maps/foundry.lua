-- The script of foundry.map: carom run maps/foundry.map maps/foundry.lua
local behaviours = require("carom.behaviours")
local carom = require("carom")

local classes = {}

local RESPAWN_SECONDS = 20

-- An item falls to the floor, and comes back some time after it is taken.
classes.item = { shape = carom.box({ -16, -16, 0 }, { 16, 16, 32 }), gives = "ammo", amount = 10 }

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
  restitution = 0.5,
  update = behaviours.bounce,
  spawn = function(self)
    self.next_think = self.world.time + 12
  end,
  think = function(self)
    self:remove()
  end,
}

classes.misc_fireball = {}

function classes.misc_fireball:spawn()
  self.next_think = self.world.time + 0.25 + self.world:random()
end

function classes.misc_fireball:think()
  local world, speed = self.world, self:key("speed", "length", 400)
  local spread = carom.vec3(world:random() - 0.5, world:random() - 0.5, 1 + world:random() / 2)
  world:spawn("lava_ball", { position = self.position, velocity = spread * speed })
  self:spawn()
end

return classes
