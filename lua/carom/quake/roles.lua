-- What an entity is, for navigation and the commands. A role that a script's class declares decides. Without one,
-- the entity is judged by Quake's naming conventions and by the fields that the Quake classes set. That is how
-- scripts that declare no roles, and map entities that have no class, are understood.
local carom = require("carom")

local roles = {}

-- The classname to suggest for a map that has no spawn point.
roles.USUAL_SPAWN_POINT = "info_player_start"

---Gives a test of whether an entity's classname matches any of some patterns.
local function named(...)
  local patterns = { ... }
  return function(entity)
    for _, pattern in ipairs(patterns) do
      if (entity.classname or ""):find(pattern) then
        return true
      end
    end
    return false
  end
end

---Whether a word of the classname is "door", or is one such as "trapdoor". An "outdoor_statue" is no door.
local function has_door_name(entity)
  for word in (entity.classname or ""):gmatch("%a%l*") do
    if word:find("doors?$") and not (word:find("^[Oo]utdoors?$") or word:find("^[Ii]ndoors?$")) then
      return true
    end
  end
  return false
end

local has_bobbing_name = named("^func_bobbing$")
local has_item_name = named("^item_", "^weapon_", "^ammo_", "^holdable_")
local has_key_name, has_player_name = named("^key_"), named("^info_player_")

local function looks_like_door(entity)
  return entity.is_door or has_door_name(entity) and (entity.use or entity.update) ~= nil
end

-- The set of the functions that `roles.default` has made.
local defaults = {}

---The role of a Quake class. Unlike a role that a script declares, it leaves the conventions in force: a class
---that extends `func_train` and has "door" in its name is a door.
---@param role carom.Role
---@param condition? fun(self: carom.Entity): any Whether an entity has the role.
---@return fun(self: carom.Entity): carom.Role?
function roles.default(role, condition)
  local function declared(self)
    return looks_like_door(self) and "door" or (not condition or condition(self)) and role or nil
  end
  defaults[declared] = true
  return declared
end

---Gives a test for a role, with the convention that holds unless a script declares something else.
---@param role carom.Role
---@param convention fun(entity: carom.Entity): any
---@return fun(entity: carom.Entity): boolean
local function test(role, convention)
  return function(entity)
    local declared = carom.role_of(entity)
    if declared ~= nil and not defaults[entity[carom.ROLE]] then
      return declared == role
    end
    return declared == role or not not convention(entity)
  end
end

---@param entity carom.Entity
---@return boolean
function roles.bobs_sideways(entity)
  return entity.stroke and entity.stroke:dot(entity.world.up_vector) == 0
end

roles.is_door = test("door", looks_like_door)
roles.is_lift = test("lift", named("^func_plat$"))
roles.is_hazard = test("hazard", named("^trigger_hurt$"))
roles.is_destination = test("destination", named("teleport.*dest"))
roles.is_item = test("item", has_item_name)
roles.is_light = test("light", named("^light"))

---Whether it is a weapon whose blast can throw its bearer.
roles.is_launcher = named("^weapon_.*launcher$", "^weapon_bfg$", "^weapon_rpg$")

roles.is_train = test("train", function(entity)
  return entity.corner ~= nil or has_bobbing_name(entity) and roles.bobs_sideways(entity)
end)

roles.is_jump_pad = test("jump_pad", function(entity)
  return entity.launch and not entity.destination
end)

roles.is_teleporter = test("teleporter", function(entity)
  return entity.launch and entity.destination
end)

roles.is_spawn_point = test("spawn_point", function(entity)
  return entity.is_spawn_point or has_player_name(entity) and entity.classname ~= "info_player_intermission"
end)

-- Some names are too vague to show where the inside of a level is. These two tests take only the sure ones.
roles.is_sure_spawn_point =
  test("spawn_point", named("^info_player_[sdc]", "^team_CTF_%a+spawn", "^team_CTF_%a+player"))
roles.is_sure_light = test("light", named("^light$"))

-- An item that a player should be able to reach: Quake 2's keys are, and Quake 3's hints for bots are not.
roles.is_pickup = test("item", function(entity)
  return entity.is_item
    or (has_item_name(entity) or has_key_name(entity)) and entity.classname ~= "item_botroam"
end)

return roles
