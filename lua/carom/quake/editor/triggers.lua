-- The keys of triggers, and of the points that they use.
local declare = require("carom.quake.editor.declare")

local base, brush, point = declare.base, declare.brush, declare.point
local flags, length, number, target, text =
  declare.flags, declare.length, declare.number, declare.target, declare.text
local FIRING, MASTER, SPREAD = declare.FIRING, declare.MASTER, declare.SPREAD

local NEXT_MAP = { map = text("The name of the next level.") }
local DESTINATION = { target = target("Where the player comes out.") }
local THROW = {
  target = target("The top of the arc. Without it, the throw is along angle."),
  speed = length("Of a throw along angle. Quake and Quake 2 multiply it by ten. Half-Life: 100.", 1000),
}

return {
  quake_delay = base("A firing that is waiting for its time."),
  info_null = point("A point for others to aim at."),
  info_notnull = point("A point for others to aim at."),
  info_target = point("A point for others to aim at."),
  target_position = point("A point for others to aim at."),

  trigger_multiple = brush("Fires for a player who is in it.", FIRING, MASTER, SPREAD, declare.SOUNDS, {
    wait = number("Seconds before it can fire again. Quake 3: 0.5.", 0.2),
    health = number("Quake: if given, it is solid, and this much damage fires it."),
    spawnflags = flags({ [1] = "no_touch" }),
  }),
  trigger_once = brush("Fires for the first player who is in it.", { wait = false, random = false }),
  trigger_secret = brush("Counts a secret, and fires, once."),
  trigger_changelevel = brush(
    "Ends the level.",
    NEXT_MAP,
    { spawnflags = flags({ [1] = "no_intermission" }) }
  ),
  trigger_onlyregistered = brush("Fires once, unless the game is not registered.", FIRING, {
    message = text("Told to a player whom it refuses."),
  }),
  trigger_setskill = brush("Sets the skill.", { message = number("The skill, from 0 to 3.", 0) }),
  trigger_hurt = brush("Hurts what is in it. The flags are those of Quake 2 and 3.", {
    dmg = number("Damage each second; in Quake 2 and 3, each tenth of one.", 5),
    spawnflags = flags({ [1] = "start_off", [2] = "toggle", [16] = "slow" }),
  }),

  target_push = point("Throws the player who uses it.", THROW),
  trigger_push = brush("Throws a player who is in it.", { spawnflags = flags({ [1] = "once" }) }),
  trigger_monsterjump = brush("Throws a monster along its angle.", {
    speed = length("The speed forwards.", 200),
    height = length("The speed upwards.", 200),
  }),

  target_teleporter = point("Teleports the player who uses it.", DESTINATION),
  trigger_teleport = brush(
    "Teleports what is in it. In Quake, one with a name only works when used.",
    FIRING,
    MASTER,
    DESTINATION,
    {
      spawnflags = flags({ [1] = "players_only", [2] = "silent" }),
    }
  ),
  misc_teleporter = point("A disc that teleports a player who steps on it."),
  info_teleport_destination = point("Where a teleporter leads. Put it on the floor."),
  misc_teleporter_dest = point("Where a teleporter leads: the player's origin."),

  trigger_relay = point("Fires when it is used.", FIRING),
  target_relay = point("Fires when it is used. The flags are Quake 3's.", FIRING, {
    spawnflags = flags({ [1] = "red_only", [2] = "blue_only", [4] = "random" }),
  }),
  target_delay = point("Uses its targets a while after it was last used.", SPREAD, {
    target = FIRING.target,
    wait = number("Seconds.", 1),
    delay = number("Seconds, in place of wait."),
  }),
  trigger_counter = point("Fires when it has been used often enough.", FIRING, {
    count = number("The uses that it needs.", 2),
  }),
  trigger_always = point("Fires at the start of the level.", FIRING),
  trigger_key = point("Fires once, when a player who has a key uses it.", FIRING, {
    item = text("The classname of the key."),
  }),
  func_timer = point("Fires again and again. A use turns it on or off.", FIRING, {
    wait = number("Seconds between firings.", 1),
    random = number("Each wait is longer or shorter by up to this many seconds. Quake 3: 1.", 0),
    pausetime = number("Quake 2: seconds by which the first firing is put off.", 0),
    spawnflags = flags({ [1] = "start_on" }),
  }),
  multi_manager = point("Uses what each of its further keys names, after that key's value in seconds.", {
    spawnflags = flags({ [1] = "overlaps_itself" }),
  }),
  multisource = point("Is on once all that target it have fired.", { target = FIRING.target }),

  target_give = point("Gives items to the player who uses it.", { target = target("The items.") }),
  target_kill = point("Kills the player who uses it."),
  target_remove_powerups = point("Takes the power-ups and the flag of the player who uses it."),
  target_print = point("Tells players something when it is used.", {
    message = text("What they are told."),
    spawnflags = flags({ [1] = "red_team", [2] = "blue_team", [4] = "private" }),
  }),
  target_changelevel = point("Ends the level when it is used.", NEXT_MAP),
  target_secret = point("Counts a secret, and fires, at its first use.", FIRING),
  target_goal = point("Counts a goal, and fires, at its first use.", FIRING),
  target_explosion = point("Explodes when it is used, and then uses its targets.", {
    target = FIRING.target,
    delay = number("Seconds from the use to the explosion.", 0),
    dmg = number("The strength of its blast.", 0),
  }),
}
