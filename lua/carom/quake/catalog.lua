-- The items of the games: each is one of the kinds in items.lua, with its amounts.
local items = require("carom.quake.items")
local level = require("carom.quake.level")

local NEVER = -1

local classes = {
  item_health = { extends = "quake_health", amount = 25, by_game = { quake2 = { amount = 10 } } },
  item_health_small = {
    extends = "quake_health",
    amount = 5,
    limit = 200,
    by_game = { quake2 = { amount = 2, limit = math.huge } },
  },
  item_health_large = { extends = "quake_health", amount = 50, by_game = { quake2 = { amount = 25 } } },
  item_health_mega = {
    extends = "quake_health",
    amount = 100,
    limit = 200,
    by_game = { quake2 = { limit = math.huge } },
  },
  item_adrenaline = { extends = "quake_health", amount = 100, respawn_delay = 60 },
  item_healthkit = { extends = "quake_health", amount = 15 },

  item_armor1 = { extends = "quake_armor", amount = 100, protection = 0.3 },
  item_armor2 = { extends = "quake_armor", amount = 150, protection = 0.6 },
  item_armorInv = { extends = "quake_armor", amount = 200, protection = 0.8 },
  item_armor_shard = {
    extends = "quake_armor",
    amount = 5,
    by_game = { quake2 = { amount = 2, least_protection = 0.3, limit = math.huge } },
  },
  item_armor_jacket = { extends = "quake_armor", amount = 25, protection = 0.3, limit = 50 },
  item_armor_combat = {
    extends = "quake_armor",
    amount = 50,
    by_game = { quake2 = { protection = 0.6, limit = 100 } },
  },
  item_armor_body = {
    extends = "quake_armor",
    amount = 100,
    by_game = { quake2 = { protection = 0.8, limit = 200 } },
  },
  item_battery = { extends = "quake_armor", amount = 15, least_protection = 0.8, limit = 100 },

  item_key1 = { extends = "quake_keepsake", kind = "silver_key", respawn_delay = NEVER },
  item_key2 = { extends = "quake_keepsake", kind = "gold_key", respawn_delay = NEVER },
  item_sigil = { extends = "quake_keepsake", kind = "sigil", respawn_delay = NEVER },
  key_power_cube = { extends = "quake_token", kind = "power_cube" },

  item_weapon = { extends = "quake_ammo", kind = "shells", amount = 20 },
}

local ROTTEN, MEGA = { quake = 1 }, { quake = 2 }

function classes.item_health:setup()
  if level.has_flag(self, ROTTEN) then
    self.amount = 15
  elseif level.has_flag(self, MEGA) then
    self.amount, self.limit = 100, 250
  end
  items.quake_item.setup(self)
end

local ROCKETS, NAILS, BIG = 2, 4, 8

---Despite its name, it is a box of ammunition, from Quake's oldest levels.
function classes.item_weapon:setup()
  if level.has_flag(self, ROCKETS) then
    self.kind, self.amount = "rockets", 5
  elseif level.has_flag(self, NAILS) then
    self.kind = "nails"
  end
  self.amount = self.amount * (level.has_flag(self, BIG) and 2 or 1)
  items.quake_item.setup(self)
end

---A row has the kind of ammunition and how much, and under a game's name the same where that game differs.
local function with_ammunition(class, row)
  class.kind, class.amount, class.by_game = row[1], row[2], {}
  for game, other in pairs(row) do
    if type(game) == "string" then
      class.by_game[game] = { kind = other[1], amount = other[2] }
    end
  end
  return class
end

local AMMO = {
  item_shells = { "shells", 20 },
  item_spikes = { "nails", 25 },
  item_rockets = { "rockets", 5 },
  item_cells = { "cells", 6 },
  ammo_shells = { "shells", 10 },
  ammo_bullets = { "bullets", 50 },
  ammo_grenades = { "grenades", 5 },
  ammo_cells = { "cells", 30, quake2 = { "cells", 50 } },
  ammo_lightning = { "lightning", 60 },
  ammo_rockets = { "rockets", 5 },
  ammo_slugs = { "slugs", 10 },
  ammo_bfg = { "bfg", 15 },
  ammo_nails = { "nails", 20 },
  ammo_mines = { "mines", 10 },
  ammo_belt = { "belt", 100 },
  ammo_9mmclip = { "bullets", 17 },
  ammo_9mmAR = { "bullets", 50 },
  ammo_9mmbox = { "bullets", 200 },
  ammo_357 = { "magnum", 6 },
  ammo_ARgrenades = { "grenades", 2 },
  ammo_buckshot = { "shells", 12 },
  ammo_crossbow = { "bolts", 5 },
  ammo_gaussclip = { "uranium", 20 },
  ammo_rpgclip = { "rockets", 1 },
}

for name, row in pairs(AMMO) do
  classes[name] = with_ammunition({ extends = "quake_ammo" }, row)
end

local WEAPONS = {
  gauntlet = {},
  grapplinghook = {},
  shotgun = { "shells", 10, halflife = { "shells", 12 } },
  supershotgun = { "shells", 5, quake2 = { "shells", 10 } },
  machinegun = { "bullets", 40, quake2 = { "bullets", 50 } },
  chaingun = { "belt", 80, quake2 = { "bullets", 50 } },
  nailgun = { "nails", 30, quake3 = { "nails", 10 } },
  supernailgun = { "nails", 30 },
  grenadelauncher = { "rockets", 5, quake2 = { "grenades", 5 }, quake3 = { "grenades", 10 } },
  rocketlauncher = { "rockets", 5, quake3 = { "rockets", 10 } },
  prox_launcher = { "mines", 5 },
  lightning = { "cells", 15, quake3 = { "lightning", 100 } },
  railgun = { "slugs", 10 },
  plasmagun = { "cells", 50 },
  hyperblaster = { "cells", 50 },
  bfg = { "bfg", 20, quake2 = { "cells", 50 } },
  crowbar = {},
  hornetgun = {},
  ["9mmhandgun"] = { "bullets", 17 },
  ["9mmAR"] = { "bullets", 25 },
  ["357"] = { "magnum", 6 },
  crossbow = { "bolts", 5 },
  rpg = { "rockets", 1 },
  gauss = { "uranium", 20 },
  egon = { "uranium", 20 },
  handgrenade = { "hand_grenades", 5 },
  satchel = { "satchels", 1 },
  tripmine = { "mines", 1 },
  snark = { "snarks", 5 },
}

for name, row in pairs(WEAPONS) do
  classes["weapon_" .. name] = with_ammunition({ extends = "quake_weapon", weapon = name }, row)
end

local POWERUPS = {
  item_artifact_super_damage = { "quad" },
  item_artifact_invulnerability = { "invulnerability", respawn_delay = 300 },
  item_artifact_invisibility = { "invisibility", respawn_delay = 300 },
  item_artifact_envirosuit = { "suit" },
  item_invulnerability = { "invulnerability", respawn_delay = 300 },
  item_breather = { "breather" },
  item_quad = { "quad" },
  item_invis = { "invisibility" },
  item_enviro = { "suit" },
  item_haste = { "haste" },
  item_regen = { "regeneration" },
  item_flight = { "flight", amount = 60 },
}

for name, row in pairs(POWERUPS) do
  classes[name] =
    { extends = "quake_powerup", kind = row[1], amount = row.amount, respawn_delay = row.respawn_delay }
end

local function add_keepsakes(prefix, kinds, respawn_delay)
  for kind in kinds:gmatch("%S+") do
    classes[prefix .. kind] = { extends = "quake_keepsake", kind = kind, respawn_delay = respawn_delay }
  end
end

add_keepsakes("holdable_", "teleporter medkit kamikaze invulnerability")
add_keepsakes("item_", "ammoregen doubler guard scout")
add_keepsakes("item_", "ancient_head bandolier power_screen power_shield silencer")
add_keepsakes("item_", "pack", 180)
add_keepsakes("item_", "longjump suit", 30)
add_keepsakes(
  "key_",
  "airstrike_target blue_key commander_head data_cd data_spinner pass pyramid red_key",
  NEVER
)

return classes
