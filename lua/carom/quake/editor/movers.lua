-- The keys of brushes that move or stand.
local declare = require("carom.quake.editor.declare")

local base, brush, point = declare.base, declare.brush, declare.point
local flags, length, number, target = declare.flags, declare.length, declare.number, declare.target
local FIRING, MASTER = declare.FIRING, declare.MASTER

local PHASE = { phase = number("The share of a cycle by which it lags.", 0) }
local SHOOTABLE = { health = number("If given, this much damage sets it going, and a player does not.") }

local function speed(default, others)
  return { speed = length("Units a second." .. (others and " " .. others .. "." or ""), default) }
end

return {
  quake_pusher = base(
    "A brush that moves.",
    declare.SOUNDS,
    { dmg = number("Damage to what blocks it.", 2) }
  ),
  quake_shuttle = base("A brush that moves between two ends."),
  quake_sensor = base("The trigger of a door or a lift, which spawns it."),

  func_door = brush("Slides along its angle.", FIRING, MASTER, SHOOTABLE, speed(100, "Quake 3: 400"), {
    message = declare.text("Told to a player who touches it while it is shut."),
    wait = number("Seconds that it stays open; -1 for good. Quake 3: 2. Half-Life: 4.", 3),
    lip = length("How much of it is left showing. Half-Life: 0.", 8),
    team = declare.text("Doors with one team move together."),
    spawnflags = flags({
      [1] = "start_open",
      [4] = "not_linked",
      [8] = "gold_key",
      [16] = "silver_key",
      [32] = "toggle",
    }),
  }),
  func_door_rotating = brush("Turns about its origin.", {
    speed = number("Degrees a second.", 100),
    distance = number("The degrees that it turns through.", 90),
    spawnflags = flags({
      [2] = "reverse",
      [4] = "crusher",
      [8] = false,
      [16] = "one_way",
      [64] = "about_x",
      [128] = "about_y",
    }),
  }),
  func_door_secret = brush(
    "Steps aside and slides along its angle, when it is shot or used.",
    FIRING,
    speed(50),
    {
      message = declare.text("Told to a player who touches it while it is shut."),
      wait = number("Seconds that it stays open.", 5),
      t_width = length("How far it steps aside; by default its own width."),
      t_length = length("How far it slides; by default its own length."),
      spawnflags = flags({
        [1] = "stays_open",
        [2] = "left_first",
        [4] = "down_first",
        [8] = "not_shot",
        [16] = "always_shot",
      }),
    }
  ),
  func_button = brush("Moves in along its angle, and then fires.", FIRING, MASTER, SHOOTABLE, speed(40), {
    wait = number("Seconds that it stays in; -1 for good. Quake 2: 3.", 1),
    lip = length("How much of it is left showing.", 4),
  }),

  func_plat = brush("A lift. Build it at the top.", SHOOTABLE, speed(150, "Quake 2 and 3: 200"), {
    height = length("How far it travels; by default its own height less lip."),
    lip = length("How much of it is left showing at the bottom.", 8),
    dmg = number("Damage to what blocks it. Quake 2 and 3: 2.", 1),
    spawnflags = flags({ [1] = "low_trigger" }),
  }),
  func_plat2 = brush("A lift that carries riders both ways, and fires at each end.", FIRING, speed(200), {
    height = length("How far it travels, with lip; by default its own height."),
    lip = length("Taken off its travel.", 0),
    dmg = number("Damage to what blocks it.", 2),
    spawnflags = flags({ [2] = "stays", [4] = "rests_at_top", [8] = "starts_active", [32] = "box_lift" }),
  }),

  func_train = brush("Follows a line of path_corner entities.", speed(100), {
    target = target("The corner at which it starts."),
    spawnflags = flags({ [1] = "start_on", [2] = "toggle" }),
  }),
  misc_teleporttrain = point("A moving point for a teleporter to lead to."),
  path_corner = point("A stop on a train's way.", {
    target = target("The next corner."),
    wait = number("Seconds that a train waits here; -1 until it is used.", 0),
    speed = length("The train's speed from here to the next corner."),
    pathtarget = target("Quake 2: what a train uses on arriving."),
    message = declare.text("Half-Life: the name of what a train uses on arriving."),
  }),

  func_rotating = brush("Spins about its origin. A use stops or starts it.", {
    speed = number("Degrees a second.", 100),
    spawnflags = flags({ [1] = "start_on", [2] = "reverse", [4] = "about_x", [8] = "about_y" }),
  }),
  func_bobbing = brush("Moves up and down, or to and fro.", PHASE, {
    height = length("How far it goes to each side.", 32),
    speed = number("Seconds in a cycle.", 4),
    spawnflags = flags({ [1] = "along_x", [2] = "along_y" }),
  }),
  func_pendulum = brush("Hangs from its origin, and swings across its angle.", PHASE, {
    speed = number("The degrees that it swings to each side.", 30),
  }),

  func_wall = brush("A wall that can be removed. The flags are Quake 2's.", {
    spawnflags = flags({ [1] = "appears_when_used", [2] = "toggle", [4] = "start_on" }),
  }),
  func_wall_toggle = brush("A wall that comes or goes at each use.", {
    spawnflags = flags({ [1] = "start_off" }),
  }),
  func_static = brush("A wall."),
  func_bossgate = brush("Bars the way to Quake's last level."),
  func_episodegate = brush("Would bar a finished episode of Quake. It is not solid."),
  func_illusionary = brush("Is seen, and is not solid."),
}
