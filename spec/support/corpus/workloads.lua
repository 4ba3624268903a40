-- Traces such as a game makes on a Quake 3 map. Players set out from its spawn points and items and wander,
-- so every start is a place that a player can reach. Numbers are rounded to 32 bits, for ioquake3.
--
-- A query is { from, to, mins, maxs, mask }, the mask in Quake 3's bits; in a file, its 13 numbers are a line.
local carom = require("carom")
local new_dice = require("spec.support.dice")

local workloads = { KINDS = { "move", "drop", "shot", "sweep" } }

local vec3 = carom.vec3
local UP, ZERO = vec3(0, 0, 1), vec3(0, 0, 0)
local PLAYER_MINS, PLAYER_MAXS, ITEM_HALF, EYE = vec3(-15, -15, -24), vec3(15, 15, 32), vec3(15, 15, 15), 26
local SOLID, PLAYER_SOLID, LIQUID_OR_SOLID = 1, 65537, 57
local MASKS =
  { [SOLID] = "solid", [PLAYER_SOLID] = "player", [LIQUID_OR_SOLID] = carom.mask("solid", "liquid") }
local ANCHORS = { "^info_player_", "^team_CTF_", "^item_", "^weapon_", "^ammo_" }
local STRIDES = 4

-- Veltkamp's splitting: the nearest number with 24 bits.
local function single(number)
  local spread = number * (2 ^ 29 + 1)
  return spread - (spread - number)
end

local function along(point, direction, length)
  local x, y, z = (point + direction * length):unpack()
  return vec3(single(x), single(y), single(z))
end

-- Uniform over the sphere; a height below 1 flattens it toward level.
local function direction(dice, height)
  while true do
    local x, y, z = dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)
    if x * x + y * y > 0.01 and x * x + y * y + z * z <= 1 then
      return vec3(x, y, z * height):normalized()
    end
  end
end

local function anchors(map)
  local found = {}
  for _, keys in ipairs(map.entities) do
    local x, y, z = (keys.origin or ""):match("(%S+)%s+(%S+)%s+(%S+)")
    for _, pattern in ipairs(ANCHORS) do
      if x and (keys.classname or ""):find(pattern) then
        found[#found + 1] = vec3(tonumber(x), tonumber(y), tonumber(z) + 25)
      end
    end
  end
  return found
end

-- Lists of { point, normal }: on floors, against walls, and in the air.
local function explore(map, dice, count)
  local world, player = carom.world(map), carom.box(PLAYER_MINS, PLAYER_MAXS)
  local places = { floors = {}, walls = {}, air = {} }
  local function advance(from, to, blocked, free)
    local trace = world:trace(from, to, player, "player")
    local stop, list = along(trace.position, ZERO, 0), trace.hit and blocked or free
    if list and not trace.start_solid then
      list[#list + 1] = { stop, trace.hit and trace.normal or nil }
      return stop
    end
  end
  for _, anchor in ipairs(anchors(map)) do
    advance(anchor, along(anchor, UP, -512), places.floors)
  end
  for _ = 1, #places.floors > 0 and STRIDES * count or 0 do
    local from = dice.pick(places.floors)[1]
    local heading = (direction(dice, 0) + UP * dice.between(0.05, 0.5)):normalized()
    local stop = advance(from, along(from, heading, dice.between(32, 384)), places.walls, places.air)
    if stop then
      advance(stop, along(stop, UP, -512), places.floors)
    end
  end
  return #places.walls > 0 and #places.air > 0 and places or nil
end

-- Along a surface, pushed off it by 0.1% of the blocked speed.
local function slide(dice, normal)
  local wish = direction(dice, normal.z > 0.7 and 0 or 0.3)
  local into = wish:dot(normal)
  return (wish - normal * (into < 0 and into * 1.001 or into / 1.001)):normalized()
end

local makers = {}

function makers.move(places, dice)
  local roll, style = dice.between(0, 1), dice.between(0, 1)
  local place = dice.pick(roll < 0.55 and places.floors or roll < 0.8 and places.walls or places.air)
  local heading = place[2] and style < 0.6 and slide(dice, place[2])
    or style < 0.8 and direction(dice, 1)
    or UP * dice.pick({ -1, 1 })
  return { place[1], along(place[1], heading, dice.between(1, 32)), PLAYER_MINS, PLAYER_MAXS, PLAYER_SOLID }
end

function makers.drop(places, dice)
  local from = dice.pick(places.air)[1]
  return { from, along(from, UP, -256), -ITEM_HALF, ITEM_HALF, SOLID }
end

function makers.shot(places, dice)
  local from = along(dice.pick(dice.between(0, 1) < 0.7 and places.floors or places.air)[1], UP, EYE)
  return { from, along(from, direction(dice, 0.5), 8192), ZERO, ZERO, SOLID }
end

function makers.sweep(places, dice)
  local from = dice.pick(places.air)[1]
  return { from, along(from, direction(dice, 1), 512), PLAYER_MINS, PLAYER_MAXS, PLAYER_SOLID }
end

-- `count` queries of each kind, one kind after another; nil if no player can stand in the map.
function workloads.make(map, count, seed)
  local dice, queries = new_dice(seed), {}
  local places = explore(map, dice, count)
  for _, kind in ipairs(places and workloads.KINDS or {}) do
    for _ = 1, count do
      queries[#queries + 1] = makers[kind](places, dice)
    end
  end
  return places and queries
end

function workloads.write(queries, path)
  local file = assert(io.open(path, "w"))
  for _, query in ipairs(queries) do
    for i = 1, 4 do
      file:write(("%.17g %.17g %.17g "):format(query[i]:unpack()))
    end
    file:write(query[5], "\n")
  end
  file:close()
end

-- The numbers on each line that is not a comment.
function workloads.rows(file)
  local rows = {}
  for line in file:lines() do
    local row = {}
    for word in line:gsub("#.*", ""):gmatch("%S+") do
      row[#row + 1] = tonumber(word)
    end
    rows[#rows + 1] = row[1] and row
  end
  file:close()
  return rows
end

function workloads.read(path)
  local queries = workloads.rows(assert(io.open(path)))
  for at, row in ipairs(queries) do
    queries[at] = { [5] = row[13] }
    for i = 1, 4 do
      queries[at][i] = vec3(single(row[3 * i - 2]), single(row[3 * i - 1]), single(row[3 * i]))
    end
  end
  return queries
end

local last = {}

-- The shape, or nil for a ray, and the mask. Queries in a row share their shape.
function workloads.arguments(query)
  if query[3] ~= last.mins or query[4] ~= last.maxs then
    last = {
      mins = query[3],
      maxs = query[4],
      shape = query[3] ~= query[4] and carom.box(query[3], query[4]) or nil,
    }
  end
  return last.shape, MASKS[query[5]]
end

return workloads
