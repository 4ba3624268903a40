-- Things to pick up. Each kind is a class with a `give`; each item is a kind with its amounts.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

-- Quake's boxes of health and ammunition have their origin in a corner.
local CORNERED, STANDING = { 0, 0, 0, 32, 32, 56 }, { -16, -16, 0, 16, 16, 56 }
local FLOATING, QUAKE3_BOX = { -16, -16, -24, 16, 16, 32 }, { -15, -15, -15, 15, 15, 15 }

-- In seconds: by then the lifts and trains that items lie on are in place.
local DROP_DELAY = 0.2

local SUSPENDED, LARGE, ROTTEN, MEGA = 1, 1, 1, 2

local item = { extends = "quake_entity", is_item = true, contents = "trigger", box = STANDING }
item[carom.ROLE] = roles.default("item")

local function teammates(self)
  local team = level.text(self, "team")
  return team and self.world:find({ is_item = true, team = team }) or { self }
end

---In Quake 3 an item with a name waits to be used, and only one of a `team` is there at a time.
function item:setup()
  local quake3 = level.is_quake3(self.world)
  self.shape = self.shape or level.box(self.world, quake3 and QUAKE3_BOX or self.box)
  self.respawn_delay = level.number(self, "wait", self.respawn_delay)
  local count = self:key("count", "number", 0)
  self.amount = count > 0 and count or self.amount
  self.suspended = quake3 and level.has_flag(self, SUSPENDED)
  self:after(DROP_DELAY, "drop")
  if quake3 and (level.text(self, "targetname") or teammates(self)[1] ~= self) then
    self.contents = "none"
  end
end

---Quake raises an item a little before dropping it, and lets clip brushes stop it. Each is done here only if it
---does not leave the item inside something.
local function make_room(self)
  local lifted = self.position + level.vector(self.world, 0, 0, 6)
  local clipped = carom.mask("solid", "player_clip")
  if not self:overlaps(lifted, nil, "solid") then
    self.position = lifted
  end
  self.mask = self:overlaps(nil, nil, clipped) and "solid" or clipped
end

function item:drop()
  if self.suspended then
    return
  end
  self.mask = "solid"
  if not level.is_quake3(self.world) then
    make_room(self)
  end
  self.drop_failure = select(2, behaviours.drop_to_floor(self, level.length(self.world, 4096)))
  self.mask = "none"
end

function item:touch(other)
  if self.contents ~= 0 and level.is_player(other) and self:give(other) then
    self:taken(other)
  end
end

---@param taker carom.Entity
function item:taken(taker)
  if self.pending == "drop" then
    self:drop()
  end
  self.contents = "none"
  if self.respawn_delay >= 0 and self.world.state.respawn ~= false then
    self:after(level.varied(self, self.respawn_delay), "respawn")
  end
  self:fire(taker)
end

function item:respawn()
  local team = teammates(self)
  team[#team > 1 and self.world:random(#team) or 1].contents = "trigger"
end

function item:use()
  if level.is_quake3(self.world) then
    self.contents = "trigger"
  end
end

---One of the taker's tables, which a player of the script's own may lack.
local function pocket(taker, name)
  taker[name] = taker[name] or {}
  return taker[name]
end

local function top_up(holder, name, amount, limit)
  local held = holder[name] or 0
  holder[name] = math.max(math.min(held + amount, limit), held)
  return held < limit
end

local health = { extends = "quake_item", box = CORNERED, respawn_delay = 20 }

function health:give(taker)
  return top_up(taker, "health", self.amount, self.limit or taker.max_health or 100)
end

local armor = { extends = "quake_item", respawn_delay = 20 }

---A suit of Quake's takes the place of a worse one. Quake 3's armour adds up.
function armor:give(taker)
  if not self.protection then
    taker.protection = math.max(taker.protection or 0, 0.66)
    return top_up(taker, "armor", self.amount, 200)
  elseif (taker.protection or 0) * (taker.armor or 0) >= self.protection * self.amount then
    return false
  end
  taker.protection, taker.armor = self.protection, self.amount
  return true
end

local ammo = { extends = "quake_item", box = CORNERED, respawn_delay = 30, limit = 200 }

function ammo:setup()
  item.setup(self)
  if not level.is_quake3(self.world) and level.has_flag(self, LARGE) then
    self.amount = self.amount * 2
  end
end

function ammo:give(taker)
  return top_up(pocket(taker, "ammo"), self.kind, self.amount, self.limit)
end

local weapon = { extends = "quake_item", respawn_delay = 30, limit = 200 }

function weapon:setup()
  self.respawn_delay = level.by_game(self, self.respawn_delay, 5)
  item.setup(self)
end

function weapon:give(taker)
  pocket(taker, "weapons")[self.weapon] = true
  if self.kind then
    ammo.give(self, taker)
  end
  return true
end

local powerup = { extends = "quake_item", box = FLOATING, amount = 30, respawn_delay = 60 }

function powerup:give(taker)
  local powerups = pocket(taker, "powerups")
  powerups[self.kind] = math.max(powerups[self.kind] or 0, self.world.time) + self.amount
  return true
end

local keepsake = { extends = "quake_item", box = FLOATING, respawn_delay = 60 }

function keepsake:give(taker)
  local inventory = pocket(taker, "inventory")
  local had = inventory[self.kind]
  inventory[self.kind] = true
  return not had
end

local classes = {
  quake_item = item,
  quake_health = health,
  quake_armor = armor,
  quake_ammo = ammo,
  quake_weapon = weapon,
  quake_powerup = powerup,
  quake_keepsake = keepsake,

  item_health = { extends = "quake_health", amount = 25 },
  item_health_small = { extends = "quake_health", amount = 5, limit = 200 },
  item_health_large = { extends = "quake_health", amount = 50 },
  item_health_mega = { extends = "quake_health", amount = 100, limit = 200 },

  item_armor1 = { extends = "quake_armor", amount = 100, protection = 0.3 },
  item_armor2 = { extends = "quake_armor", amount = 150, protection = 0.6 },
  item_armorInv = { extends = "quake_armor", amount = 200, protection = 0.8 },
  item_armor_shard = { extends = "quake_armor", amount = 5 },
  item_armor_combat = { extends = "quake_armor", amount = 50 },
  item_armor_body = { extends = "quake_armor", amount = 100 },

  item_key1 = { extends = "quake_keepsake", kind = "silver_key", respawn_delay = -1 },
  item_key2 = { extends = "quake_keepsake", kind = "gold_key", respawn_delay = -1 },
  item_sigil = { extends = "quake_keepsake", kind = "sigil", respawn_delay = -1 },
}

function classes.item_health:setup()
  if not level.is_quake3(self.world) and level.has_flag(self, ROTTEN) then
    self.amount = 15
  elseif not level.is_quake3(self.world) and level.has_flag(self, MEGA) then
    self.amount, self.limit = 100, 250
  end
  item.setup(self)
end

-- The kind of ammunition, and how much.
local AMMO = {
  item_shells = { "shells", 20 },
  item_spikes = { "nails", 25 },
  item_rockets = { "rockets", 5 },
  item_cells = { "cells", 6 },
  ammo_shells = { "shells", 10 },
  ammo_bullets = { "bullets", 50 },
  ammo_grenades = { "grenades", 5 },
  ammo_cells = { "cells", 30 },
  ammo_lightning = { "lightning", 60 },
  ammo_rockets = { "rockets", 5 },
  ammo_slugs = { "slugs", 10 },
  ammo_bfg = { "bfg", 15 },
  ammo_nails = { "nails", 20 },
  ammo_mines = { "mines", 10 },
  ammo_belt = { "belt", 100 },
}

for name, row in pairs(AMMO) do
  classes[name] = { extends = "quake_ammo", kind = row[1], amount = row[2] }
end

-- The same for each weapon; a second pair is Quake 3's, where the games differ.
local WEAPONS = {
  gauntlet = {},
  shotgun = { "shells", 10 },
  supershotgun = { "shells", 5 },
  machinegun = { "bullets", 40 },
  chaingun = { "belt", 80 },
  nailgun = { "nails", 30, "nails", 10 },
  supernailgun = { "nails", 30 },
  grenadelauncher = { "rockets", 5, "grenades", 10 },
  rocketlauncher = { "rockets", 5, "rockets", 10 },
  prox_launcher = { "mines", 5 },
  lightning = { "cells", 15, "lightning", 100 },
  railgun = { "slugs", 10 },
  plasmagun = { "cells", 50 },
  bfg = { "bfg", 20 },
}

local function setup_by_game(self)
  local row = WEAPONS[self.weapon]
  if level.is_quake3(self.world) then
    self.kind, self.amount = row[3], row[4]
  end
  weapon.setup(self)
end

for name, row in pairs(WEAPONS) do
  classes["weapon_" .. name] = {
    extends = "quake_weapon",
    weapon = name,
    kind = row[1],
    amount = row[2],
    setup = row[3] and setup_by_game,
  }
end

local POWERUPS = {
  item_artifact_super_damage = "quad",
  item_artifact_invulnerability = "invulnerability",
  item_artifact_invisibility = "invisibility",
  item_artifact_envirosuit = "suit",
  item_quad = "quad",
  item_invis = "invisibility",
  item_enviro = "suit",
  item_haste = "haste",
  item_regen = "regeneration",
  item_flight = "flight",
}

for name, kind in pairs(POWERUPS) do
  classes[name] = { extends = "quake_powerup", kind = kind }
end

for kind in ("teleporter medkit kamikaze invulnerability"):gmatch("%S+") do
  classes["holdable_" .. kind] = { extends = "quake_keepsake", kind = kind }
end

for kind in ("ammoregen doubler guard scout"):gmatch("%S+") do
  classes["item_" .. kind] = { extends = "quake_keepsake", kind = kind }
end

classes.target_give = { extends = "quake_entity" }

function classes.target_give:use(activator)
  local name = level.is_player(activator) and level.text(self, "target")
  for _, gift in ipairs(name and self.world:find({ is_item = true, targetname = name }) or {}) do
    gift:give(activator)
  end
end

return classes
