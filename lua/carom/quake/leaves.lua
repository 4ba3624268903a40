-- Sorting doors into groups of leaves: those that share a `team`, or in Quake touch.
local carom = require("carom")
local level = require("carom.quake.level")

local leaves = {}

local DONT_LINK = 4

local function links_by_touch(door)
  return level.is(door, "quake") and not level.text(door, "team") and not level.has_flag(door, DONT_LINK)
end

local function touches(a, b)
  local ahead, behind = a.frame[2] - b.frame[1], b.frame[2] - a.frame[1]
  return -math.min(ahead.x, ahead.y, ahead.z, behind.x, behind.y, behind.z) <= a.world.skin
end

local function padded_frame(door)
  local margin = carom.vec3(2, 2, 2) * door.world.skin
  return carom.box(door.frame[1] - margin, door.frame[2] + margin)
end

-- Gives a function that lists a door's neighbours by id. The frames go into a world of their own, whose broadphase
-- finds those that are near.
local function index(world, doors)
  local teams, frames = {}, carom.world({ up = world.up, meter = world.meter, skin = world.skin })
  for _, door in ipairs(doors) do
    local team = level.text(door, "team")
    if team then
      teams[team] = teams[team] or {}
      table.insert(teams[team], door)
    elseif links_by_touch(door) then
      frames:add(padded_frame(door), { door = door })
    end
  end
  return function(door)
    local team, found = level.text(door, "team"), {}
    if team then
      -- A team is found whole, so once is enough.
      found, teams[team] = teams[team] or found, nil
    elseif links_by_touch(door) then
      for _, frame in ipairs(frames:overlapping(carom.vec3(), padded_frame(door))) do
        found[#found + 1] = touches(door, frame.door) and frame.door or nil
      end
    end
    return found
  end
end

-- A breadth-first search.
local function group_from(first, neighbours_of)
  local group = { first, unlinked = true }
  first.leaves = group
  for _, leaf in ipairs(group) do
    for _, other in ipairs(neighbours_of(leaf)) do
      if not other.leaves then
        group[#group + 1], other.leaves = other, group
      end
    end
  end
end

---Gives `leaves` to this door, and to every other that has been set up and has none. Each new list is `unlinked`.
---@param first carom.Entity
function leaves.gather(first)
  local doors = {}
  for _, door in ipairs(first.world:find({ is_door = true })) do
    doors[#doors + 1] = door.frame and not door.leaves and door or nil
  end
  local neighbours_of = index(first.world, doors)
  group_from(first, neighbours_of)
  for _, door in ipairs(doors) do
    if not door.leaves then
      group_from(door, neighbours_of)
    end
  end
end

return leaves
