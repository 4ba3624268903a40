-- The keys of players' places, items, monsters, breakables and what shoots.
local declare = require("carom.quake.editor.declare")

local base, brush, point = declare.base, declare.brush, declare.point
local flags, number, target, text = declare.flags, declare.number, declare.target, declare.text
local FIRING = declare.FIRING

local LARGE = { spawnflags = flags({ [1] = "large" }) }

local classes = {
  player = base("A player, spawned by the script."),
  quake_spawn_point = base("A player may start here.", FIRING),
  info_player_start = point("Where the player starts."),
  info_player_deathmatch = point("Where players start in deathmatch."),

  quake_item = base("Something to pick up.", FIRING, declare.SPREAD, {
    wait = number("Seconds until it comes back, in place of its usual time; -1 for never."),
    count = number("How much it gives, in place of its usual amount."),
    team = text("Quake 2 and 3: of the items with one team, one is there at a time."),
    notbot = declare.boolean("Quake 3: the game's bots do not go for it.", false),
    spawnflags = flags({ [1] = "suspended" }),
  }),
  quake_health = base("Heals a player who needs it."),
  quake_armor = base("Armour, which takes a share of each blow."),
  quake_ammo = base("Ammunition."),
  quake_weapon = base("A weapon, with some ammunition."),
  quake_powerup = base("A power-up, which lasts for count seconds."),
  quake_keepsake = base("Goes into the inventory of a player who has none."),
  quake_token = base("Goes into the inventory, where it is counted."),
  quake_flag = base("A flag to capture."),
  item_health = point("25 health; in Quake 2, 10.", { spawnflags = flags({ [1] = "rotten", [2] = "mega" }) }),
  item_shells = point("20 shells, or 40.", LARGE),
  item_spikes = point("25 nails, or 50.", LARGE),
  item_rockets = point("5 rockets, or 10.", LARGE),
  item_cells = point("6 cells, or 12.", LARGE),
  item_weapon = point("Ammunition, of the kind that a flag names.", {
    spawnflags = flags({ [1] = "shells", [2] = "rockets", [4] = "nails", [8] = "large" }),
  }),
  item_key1 = point("The silver key."),
  item_key2 = point("The gold key."),

  quake_monster = base("A monster. It stands there, and fires when it is killed.", FIRING, {
    deathtarget = target("Quake 2: what it uses when it is killed, in place of target."),
    item = text("Quake 2: the classname of an item that it leaves."),
    TriggerTarget = target("Half-Life: what it uses when it is killed."),
    TriggerCondition = number("Half-Life: 4 makes TriggerTarget work."),
    spawnflags = flags({ [1] = "ambush", [2] = "appears_when_used" }),
  }),
  monster_zombie = point("A zombie. In Quake only a heavy blow kills it.", {
    spawnflags = flags({ [1] = "crucified", [2] = "ambush" }),
  }),
  monster_boss = point("Chthon. He rises when he is used, and only event_lightning harms him."),
  monster_oldone = point("Shub-Niggurath. Teleporting into her ends the game."),
  event_lightning = point("Strikes Chthon when used, if the doors that target lightning are open."),

  quake_breakable = base("Something that damage destroys.", FIRING),
  misc_explobox = point("A barrel that explodes.", {
    health = number("Quake 2: the damage that it stands.", 10),
    dmg = number("Quake 2: the strength of its blast.", 150),
  }),
  func_explosive = brush("Is destroyed by damage or, if it has a name, by a use.", {
    health = number("The damage that it stands. With a name it has none, unless this is given.", 100),
    dmg = number("The strength of its blast.", 0),
    mass = number("How much debris the game draws."),
    spawnflags = flags({ [1] = "appears_when_used" }),
  }),
  func_breakable = brush("Is destroyed by damage, or by a use.", {
    health = number("The damage that it stands.", 1),
    material = number("What the game draws it breaking into. With 7 it never breaks.", 0),
    explodemagnitude = number("The strength of its blast.", 0),
    spawnflags = flags({ [1] = "only_by_use", [2] = "by_touch", [4] = "by_weight" }),
  }),

  misc_fireball = point("Throws a fireball up now and then.", {
    speed = declare.length("The fireball's least speed.", 1000),
  }),
  quake_shooter = base("Shoots when it is used.", {
    target = target("What it aims at, in place of angle."),
    random = number("Quake 3: it misses by up to this many degrees.", 1),
  }),
  trap_spikeshooter = point("Shoots a spike along its angle when it is used.", {
    spawnflags = flags({ [1] = "superspike", [2] = "laser" }),
  }),
  trap_shooter = point("Keeps shooting spikes along its angle.", {
    wait = number("Seconds between shots.", 1),
    nextthink = number("Seconds by which the first shot is put off.", 0),
  }),
}

for name in
  ("quake_missile rocket grenade fireball quake_plasma quake_spike quake_superspike quake_laser"):gmatch(
    "%S+"
  )
do
  classes[name] = base("A missile, spawned by a script or a shooter.")
end

classes.quake_spawn_point.size = { { -16, -16, -24 }, { 16, 16, 32 } }
classes.quake_spawn_point.color = { 0, 255, 0 }
classes.quake_item.color = { 0, 128, 255 }
classes.quake_monster.color = { 255, 0, 0 }

return classes
