-- Which game a level is for, and the defaults of a class that depend on it.
local games = {}

---@alias carom.quake.Game "quake"|"quake2"|"quake3"|"halflife"

games.NAMES = { "quake", "quake2", "quake3", "halflife" }

local IS_GAME = { quake = true, quake2 = true, quake3 = true, halflife = true }

-- Classnames that only one game has. Quake 3 needs none: its `.map` files have a dialect of their own.
local TELLTALES = {
  quake = [[info_intermission item_armor1 item_armor2 item_armorInv item_cells item_key1 item_key2 item_rockets
    item_shells item_spikes light_fluoro light_torch_small_walltorch monster_army monster_knight monster_ogre
    weapon_supernailgun]],
  quake2 = [[func_areaportal item_adrenaline item_armor_jacket item_bandolier
    key_blue_key key_data_cd key_red_key monster_berserk monster_gunner monster_infantry
    monster_soldier monster_soldier_light monster_soldier_ss target_changelevel target_explosion target_help
    target_secret trigger_key weapon_hyperblaster]],
  halflife = [[ambient_generic ammo_9mmclip ammo_buckshot env_sprite func_healthcharger func_recharge info_landmark
    item_battery item_healthkit item_suit monster_barney monster_headcrab
    monster_scientist multi_manager multisource scripted_sequence trigger_auto weapon_9mmhandgun weapon_crowbar]],
}

local BY_CLASSNAME = {}
for _, game in ipairs(games.NAMES) do
  for classname in (TELLTALES[game] or ""):gmatch("%S+") do
    BY_CLASSNAME[classname] = game
  end
end

---The game that most of a map's telltale entities belong to; Quake in a tie.
local function by_entities(map)
  local votes, winner = { quake = 0, quake2 = 0, quake3 = 0, halflife = 0 }, "quake"
  for _, definition in ipairs(map.entities) do
    local game = BY_CLASSNAME[definition.classname]
    if game then
      votes[game] = votes[game] + 1
    end
  end
  for _, game in ipairs(games.NAMES) do
    winner = votes[game] > votes[winner] and game or winner
  end
  return winner
end

---The sides of a `.map` for Half-Life, or for Quake 2 if they have no flags, look like Quake's.
local function of_map(map)
  return map.game == "quake" and map.format:find("^map") and by_entities(map) or map.game or "quake"
end

local known_maps = setmetatable({}, { __mode = "k" })

---`world.state.game`, or else the game of the world's map.
---@param world carom.World
---@return carom.quake.Game
function games.of(world)
  local game, map = world.state.game, world.map
  if game ~= nil and not IS_GAME[game] then
    local message = 'world.state.game must be "quake" or "quake3", or "quake2" or "halflife", not %s'
    error(message:format(tostring(game)), 0)
  elseif game or not map then
    return game or "quake"
  end
  known_maps[map] = known_maps[map] or of_map(map)
  return known_maps[map]
end

---A class's fields with all that it inherits, as they are in one game, or without one as they are declared.
local function fields_of(classes, class, game)
  local fields = class.extends and fields_of(classes, classes[class.extends], game) or {}
  for _, layer in ipairs({ class, class.by_game and class.by_game[game] }) do
    for name, value in pairs(layer) do
      fields[name] = value
    end
  end
  return fields
end

---Makes a class's `apply_game`. It changes only the fields that still have their declared values, so that what a
---script has set on its own class or entity stays.
local function applier(classes, class)
  local declared, changes = fields_of(classes, class), {}
  for _, game in ipairs(games.NAMES) do
    changes[game] = {}
    for name, value in pairs(fields_of(classes, class, game)) do
      if value ~= declared[name] then
        table.insert(changes[game], { name = name, from = declared[name], to = value })
      end
    end
  end
  return function(self)
    for _, change in ipairs(changes[games.of(self.world)]) do
      if self[change.name] == change.from then
        self[change.name] = change.to
      end
    end
  end
end

---A class may list the plain defaults that differ in some games, as `by_game = { quake3 = { limit = 200 } }`.
---This turns those lists into methods, since every entity would get its own copy of a table.
---@param classes table<string, carom.Class>
function games.compile(classes)
  for _, class in pairs(classes) do
    class.apply_game = fields_of(classes, class).by_game and applier(classes, class)
  end
  for _, class in pairs(classes) do
    class.by_game = nil
  end
end

return games
