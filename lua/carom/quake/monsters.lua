-- Monsters. They do not think: they stand, fall and are thrown, and fire their targets when they are killed.
local behaviours = require("carom.behaviours")
local level = require("carom.quake.level")

local CRUCIFIED, APPEARS_WHEN_USED = { quake = 1 }, { quake2 = 2 }

-- Half-Life's number for "on death", in the key `TriggerCondition`.
local ON_DEATH = 4

-- In seconds: by then the lifts that monsters stand on are in place.
local DROP_DELAY = 0.2

local monster = {
  extends = "quake_entity",
  is_monster = true,
  contents = "body",
  mask = "monster",
  restitution = 0,
  friction = 2,
  health = 100,
  box = { -16, -16, -24, 16, 16, 32 },
}

---Deathmatch has no monsters.
function monster:setup()
  if level.is_deathmatch(self.world) then
    self:remove()
    return
  end
  self.shape = self.shape or level.box(self.world, self.box)
  self:sleep()
  if level.has_flag(self, APPEARS_WHEN_USED) then
    self.contents, self.mask, self.hidden = "none", "none", true
  else
    self:after(DROP_DELAY, "drop")
  end
end

---One that is `anchored` flies or swims, or is built into a wall. It stays where it is.
function monster:drop()
  if not self.anchored then
    local lifted = self.position + level.vector(self.world, 0, 0, 1)
    self.position = self:overlaps(lifted) and self.position or lifted
    local _, failure = behaviours.drop_to_floor(self)
    self.anchored = failure == "start_solid" or nil
    self:wake()
  end
end

function monster:update(dt)
  if self.anchored or not self.shape then
    self:sleep()
  else
    behaviours.bounce(self, dt)
  end
end

function monster:use()
  if self.hidden then
    self.contents, self.mask, self.hidden = "body", "monster", nil
    level.telefrag(self)
    self:drop()
  end
end

function monster:teleport(position)
  level.place(self, position)
  self:wake()
  level.telefrag(self)
end

---@param amount number
---@param attacker carom.Entity?
function monster:hurt(amount, attacker)
  if self.hidden or amount < (self.least_damage or 0) then
    return
  end
  self.health = self.health - amount
  if self.health <= 0 then
    self:die(attacker)
  end
end

---Quake 2's monsters leave the item that their `item` key names. It may be a key.
local function leave_item(self)
  local name = level.is(self, "quake2") and level.text(self, "item")
  local class = name and self.world:class(name)
  if name and class and class.is_item then
    self.world:spawn(name, { position = self.position, respawn_delay = -1 })
  end
end

---@param attacker carom.Entity?
function monster:die(attacker)
  local state = self.world.state
  state.kills, self.killer = (state.kills or 0) + 1, attacker
  leave_item(self)
  if level.is(self, "quake2") and level.text(self, "deathtarget") then
    self.keys.target = self.keys.deathtarget
  end
  self:remove()
  if level.is(self, "halflife") then
    local on_death = self:key("TriggerCondition", "number") == ON_DEATH
    self:fire_named(on_death and level.text(self, "TriggerTarget") or nil, attacker)
  else
    self:fire(attacker)
  end
end

local classes = { quake_monster = monster }

-- Each row has the health, then half the width and the bottom and top of the box, in Quake's units.
local BESTIARY = {
  -- Quake
  army = { 30, 16, -24, 40 },
  boss = { 3, 128, -24, 256, anchored = true },
  demon1 = { 300, 32, -24, 64 },
  dog = { 25, 32, -24, 40 },
  enforcer = { 80, 16, -24, 40 },
  fish = { 25, 16, -24, 24, anchored = true },
  hell_knight = { 250, 16, -24, 40 },
  knight = { 75, 16, -24, 40 },
  ogre = { 200, 32, -24, 64 },
  ogre_marksman = { 200, 32, -24, 64 },
  oldone = { 40000, 128, -24, 256, anchored = true },
  shalrath = { 400, 32, -24, 64 },
  shambler = { 600, 32, -24, 64 },
  tarbaby = { 80, 16, -24, 40 },
  wizard = { 80, 16, -24, 40, anchored = true },
  zombie = { 60, 16, -24, 40 },
  -- Quake 2
  berserk = { 240, 16, -24, 32 },
  boss2 = { 2000, 56, 0, 80, anchored = true },
  brain = { 300, 16, -24, 32 },
  chick = { 175, 16, 0, 56 },
  flipper = { 50, 16, 0, 32, anchored = true },
  floater = { 200, 24, -24, 32, anchored = true },
  flyer = { 50, 16, -24, 32, anchored = true },
  gladiator = { 400, 32, -24, 64 },
  gunner = { 175, 16, -24, 32 },
  hover = { 240, 24, -24, 32, anchored = true },
  infantry = { 100, 16, -24, 32 },
  jorg = { 3000, 80, 0, 140 },
  medic = { 300, 24, -24, 32 },
  mutant = { 300, 32, -24, 48 },
  parasite = { 175, 16, -24, 24 },
  soldier = { 30, 16, -24, 32 },
  soldier_light = { 20, 16, -24, 32 },
  soldier_ss = { 40, 16, -24, 32 },
  supertank = { 1500, 64, 0, 112 },
  tank = { 750, 32, -16, 72 },
  tank_commander = { 1000, 32, -16, 72 },
  -- Half-Life
  alien_controller = { 60, 32, 0, 64, anchored = true },
  alien_grunt = { 90, 32, 0, 64 },
  alien_slave = { 30, 16, 0, 72 },
  barnacle = { 25, 16, -32, 0, anchored = true },
  barney = { 35, 16, 0, 72 },
  bullchicken = { 40, 32, 0, 64 },
  gargantua = { 800, 32, 0, 64 },
  headcrab = { 10, 12, 0, 24 },
  houndeye = { 20, 16, 0, 36 },
  human_assassin = { 50, 16, 0, 72 },
  human_grunt = { 50, 16, 0, 72 },
  ichthyosaur = { 200, 32, -32, 32, anchored = true },
  scientist = { 20, 16, 0, 72 },
}

for name, row in pairs(BESTIARY) do
  local half = row[2]
  classes["monster_" .. name] = {
    extends = "quake_monster",
    health = row[1],
    box = { -half, -half, row[3], half, half, row[4] },
    anchored = row.anchored,
  }
end

local zombie = classes.monster_zombie

---Quake's zombie only dies of one heavy blow, and one that is crucified is decoration. Half-Life has a zombie too.
function zombie:setup()
  if level.has_flag(self, CRUCIFIED) then
    self:remove()
    return
  elseif level.is(self, "halflife") then
    self.box = classes.monster_barney.box
  else
    self.least_damage = self.health
  end
  monster.setup(self)
end

zombie.by_game = { halflife = { health = 50 } }

-- The master of Quake's first episode rises when he is used, and only lightning harms him.
local chthon = classes.monster_boss

chthon.hurt = false

function chthon:setup()
  monster.setup(self)
  if self.valid then
    self.contents, self.hidden = "none", true
    self.health = (self.world.state.skill or 1) < 1 and 1 or self.health
  end
end

classes.event_lightning = { extends = "quake_entity" }

---It strikes between the doors whose `target` is "lightning", and hits him if they are all at the ends of their strokes.
function classes.event_lightning:use(activator)
  for _, electrode in ipairs(self.world:find({ target = "lightning", is_door = true })) do
    if electrode.phase ~= "away" then
      return
    end
  end
  local boss = self.world:find("monster_boss")[1]
  if boss and boss.shape then
    monster.hurt(boss, 1, activator)
  end
end

---Her death ends Quake.
function classes.monster_oldone:die(attacker)
  self.world.state.next_map = "start"
  monster.die(self, attacker)
end

return classes
