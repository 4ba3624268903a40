-- Things to pick up. Each kind is a class with a `give`; catalog.lua has the items of each kind.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

-- Quake's boxes of health and ammunition have their origin in a corner.
local CORNERED, STANDING = { 0, 0, 0, 32, 32, 56 }, { -16, -16, 0, 16, 16, 56 }
local FLOATING = { -16, -16, -24, 16, 16, 32 }

-- The later games have one box for all items.
local CUBE = { -15, -15, -15, 15, 15, 15 }
local BOXES = { quake2 = CUBE, quake3 = CUBE, halflife = { -16, -16, 0, 16, 16, 16 } }

-- In seconds: by then the lifts and trains that items lie on are in place.
local DROP_DELAY = 0.2

local SUSPENDED, LARGE = { quake3 = 1 }, { quake = 1 }
local APPEARS_WHEN_USED, NO_TOUCH = { quake2 = 1 }, { quake2 = 2 }

local item = { extends = "quake_entity", is_item = true, contents = "trigger", box = STANDING }
item[carom.ROLE] = roles.default("item")

local function teammates(self)
  local team = level.text(self, "team")
  return team and self.world:find({ is_item = true, team = team }) or { self }
end

local function starts_hidden(self)
  if level.is(self, "quake3") then
    return level.text(self, "targetname") ~= nil or teammates(self)[1] ~= self
  end
  return level.has_flag(self, APPEARS_WHEN_USED)
    or level.has_flag(self, NO_TOUCH)
    or level.is(self, "quake2") and teammates(self)[1] ~= self
end

---In Quake 3 an item with a name waits to be used. There and in Quake 2, one of a `team` is there at a time.
function item:setup()
  self.shape = self.shape or level.box(self.world, level.by_game(self, BOXES) or self.box)
  self.respawn_delay = level.nonzero(self, "wait", self.respawn_delay)
  local count = self:key("count", "number", 0)
  self.amount = count > 0 and count or self.amount
  self.suspended = level.has_flag(self, SUSPENDED)
  self:after(DROP_DELAY, "drop")
  if starts_hidden(self) then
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

---Quake and Half-Life let an item that starts in something, such as a shelf above it, fall out of that.
local function fall_free(self)
  local trace = self:trace(self.position, self.position - level.vector(self.world, 0, 0, 256))
  if trace.hit and not self:overlaps(trace.position) then
    self.position = trace.position
  end
end

---Levels made for Quake are also compiled in Quake 2's format. Their items have their origins on the floor, and
---often against a wall.
local function step_free(self)
  local free = self.world:depenetrate(self.position, self.shape, "solid")
  if free and free:distance(self.position) <= level.length(self.world, 32) then
    self.position = free
  end
end

function item:drop()
  if self.suspended then
    return
  end
  self.mask = "solid"
  if level.is(self, "quake") or level.is(self, "halflife") then
    make_room(self)
    if self:overlaps() then
      fall_free(self)
    end
  elseif level.is(self, "quake2") then
    step_free(self)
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
  if level.is(self, "quake3") then
    self.contents = "trigger"
  elseif level.has_flag(self, APPEARS_WHEN_USED) and not self.appeared then
    self.contents, self.appeared = "trigger", true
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
health.by_game =
  { quake2 = { respawn_delay = 30 }, quake3 = { respawn_delay = 35 }, halflife = { respawn_delay = 30 } }

function health:give(taker)
  return top_up(taker, "health", self.amount, self.limit or taker.max_health or 100)
end

local armor = { extends = "quake_item", respawn_delay = 20 }
armor.by_game = { quake3 = { respawn_delay = 25 }, halflife = { respawn_delay = 30 } }

---Quake 2 keeps the better of two suits, and adds the other to it for what it is worth.
local function merge_suits(self, taker)
  local held, protection = taker.armor or 0, taker.protection or 0
  if held == 0 or self.protection > protection then
    taker.armor = math.min(self.amount + math.floor(held * protection / self.protection), self.limit)
    taker.protection, taker.armor_limit = self.protection, self.limit
    return true
  end
  local worth = math.floor(self.amount * self.protection / protection)
  return top_up(taker, "armor", worth, taker.armor_limit or self.limit)
end

---A suit of Quake's takes the place of a worse one. Armour without a `protection` of its own adds up.
function armor:give(taker)
  if not self.protection then
    taker.protection = math.max(taker.protection or 0, self.least_protection or 0.66)
    return top_up(taker, "armor", self.amount, self.limit or 200)
  elseif self.limit then
    return merge_suits(self, taker)
  elseif (taker.protection or 0) * (taker.armor or 0) >= self.protection * self.amount then
    return false
  end
  taker.protection, taker.armor = self.protection, self.amount
  return true
end

-- How much of a kind a player can carry, unless a script gives an item another `limit`.
local CAPACITIES = {
  quake = { shells = 100, rockets = 100, cells = 100 },
  quake2 = { shells = 100, rockets = 50, grenades = 50, slugs = 50 },
  quake3 = {},
  halflife = {
    bullets = 250,
    shells = 125,
    magnum = 36,
    bolts = 50,
    rockets = 5,
    uranium = 100,
    grenades = 10,
  },
}
local USUAL_LIMIT = 200

local ammo = { extends = "quake_item", box = CORNERED, respawn_delay = 30, limit = USUAL_LIMIT }
ammo.by_game = { quake3 = { respawn_delay = 40 }, halflife = { respawn_delay = 20 } }

function ammo:setup()
  item.setup(self)
  if level.has_flag(self, LARGE) then
    self.amount = self.amount * 2
  end
end

local function give_ammo(self, taker, amount)
  local limit = self.limit == USUAL_LIMIT and level.by_game(self, CAPACITIES)[self.kind] or self.limit
  return top_up(pocket(taker, "ammo"), self.kind, amount, limit)
end

function ammo:give(taker)
  return give_ammo(self, taker, self.amount)
end

local weapon = { extends = "quake_item", respawn_delay = 30, limit = USUAL_LIMIT }
weapon.by_game = { quake3 = { respawn_delay = 5 }, halflife = { respawn_delay = 20 } }

local function in_team_deathmatch(self)
  return level.is(self, "quake3") and self.world.state.gametype == "team"
end

function weapon:setup()
  if in_team_deathmatch(self) then
    self.respawn_delay = weapon.respawn_delay
  end
  item.setup(self)
end

---Quake 3's weapons only bring the ammunition up to their `amount`, or else add one.
function weapon:give(taker)
  pocket(taker, "weapons")[self.weapon] = true
  if self.kind and level.is(self, "quake3") and not in_team_deathmatch(self) then
    give_ammo(self, taker, math.max(self.amount - (pocket(taker, "ammo")[self.kind] or 0), 1))
  elseif self.kind then
    give_ammo(self, taker, self.amount)
  end
  return true
end

local powerup = { extends = "quake_item", box = FLOATING, amount = 30, respawn_delay = 60 }
powerup.by_game = { quake3 = { respawn_delay = 120 } }

---In Quake a second one starts the time again. In the later games the times add up.
function powerup:give(taker)
  local powerups, now = pocket(taker, "powerups"), self.world.time
  local ends = math.max(powerups[self.kind] or 0, now)
  powerups[self.kind] = level.is(self, "quake") and math.max(ends, now + self.amount) or ends + self.amount
  return true
end

local keepsake = { extends = "quake_item", box = FLOATING, respawn_delay = 60 }

function keepsake:give(taker)
  local inventory = pocket(taker, "inventory")
  local had = inventory[self.kind]
  inventory[self.kind] = true
  return not had
end

-- Quake 2's power cubes are counted, since a level asks for several.
local token = { extends = "quake_keepsake", respawn_delay = -1 }

function token:give(taker)
  local inventory = pocket(taker, "inventory")
  inventory[self.kind] = (inventory[self.kind] or 0) + 1
  return true
end

return {
  quake_item = item,
  quake_health = health,
  quake_armor = armor,
  quake_ammo = ammo,
  quake_weapon = weapon,
  quake_powerup = powerup,
  quake_keepsake = keepsake,
  quake_token = token,
}
