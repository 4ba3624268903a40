-- A trap is a door or a train that a touch moves, for long, to where walkers go, such as bars that shut an arena. The
-- graph has it where it was, so a path must not spring it and then go where it has come to be.
local areas = require("carom.nav.areas")
local carom = require("carom")

---@class carom.Trap
---@field mover carom.Entity
---@field rest carom.Vec3 Its position while it is not sprung.
---@field shut carom.Area Where it will be.
---@field openers carom.Entity[]
---@field springs carom.Area[] Where each of those is touched.

-- The most corners that a train is followed through.
local LONGEST_RUN = 8

-- In seconds: a door that comes back sooner than this is only waited for.
local BRIEF = 3

local traps = {}

local function next_corner(corner)
  local name = corner.keys and corner.keys.target
  return name and corner.world:find({ targetname = name })[1]
end

---Where a mover rests, and its move from there to where it will stay; or nothing, if it will not stay.
local function stroke_of(gate, mover)
  if mover.ends then
    local wait = mover.wait
    if type(wait) ~= "number" or wait >= 0 and wait <= BRIEF then
      return nil
    end
    local home = carom.check.vector(mover.ends[1], "ends[1]")
    return home, carom.check.vector(mover.ends[2], "ends[2]") - home
  end
  local corner = gate.parked and gate.corner
  for _ = 1, LONGEST_RUN do
    corner = corner and next_corner(corner)
    if corner and (corner:key("wait", "number", 0) < 0 or not next_corner(corner)) then
      return gate.parked, corner.position - gate.corner.position
    end
  end
end

---A walker can step over the foot of the area, and is not caught by touching its side.
local function area_after(own, mover, move)
  local mins, maxs = mover:bounds()
  local inset = carom.vec3(1, 1, 1) * (4 * own.world.skin)
  local step = own.world.up_vector * (own.settings.step_height + 2 * own.world.skin)
  return areas.touching(own, mins + move + inset, maxs + move - inset - step)
end

---Whether walkers stand in an area, or may drop through it.
local function is_near_nodes(own, area)
  local depth = math.min(own.settings.max_drop, carom.check.LIMIT)
  return #areas.nodes(own, { low = area.low - own.world.up_vector * depth, high = area.high }) > 0
end

local function new_trap(own, gate, mover)
  local rest, stroke = stroke_of(gate, mover)
  local shut = stroke and area_after(own, mover, rest + stroke - mover.position)
  if not shut or not is_near_nodes(own, shut) then
    return nil
  end
  local springs, openers, slack = {}, {}, carom.vec3(1, 1, 1) * (own.settings.spacing / 4)
  for _, opener in ipairs(gate.openers) do
    if opener.valid and opener.shape then
      local mins, maxs = opener:bounds()
      local at = #springs + 1
      springs[at], openers[at] = areas.touching(own, mins - slack, maxs + slack), opener
    end
  end
  return { mover = mover, rest = rest, shut = shut, springs = springs, openers = openers }
end

---Finds the traps of a graph that has just been built. Later on, an opener might be gone that a rewind brings back.
---@param own carom.Navigator
function traps.find(own)
  local found = {}
  for _, gate in pairs(own.gates) do
    local source = gate.source
    for _, mover in ipairs(#gate.openers > 0 and not gate.is_called and (source.leaves or { source }) or {}) do
      found[#found + 1] = mover.valid and mover.shape and new_trap(own, gate, mover) or nil
    end
  end
  table.sort(found, function(a, b)
    return a.mover.id < b.mover.id
  end)
  own.traps = found
end

local function is_sprung_before(trap, path, last)
  for at = 1, last do
    for i, spring in ipairs(trap.springs) do
      if trap.openers[i].valid and areas.holds(spring, path[at]:unpack()) then
        return true
      end
    end
  end
  return false
end

---Whether one who follows a path comes to where the trap will be, after it has been sprung.
---@param trap carom.Trap
---@param path carom.Path
---@return boolean
function traps.catches(trap, path)
  local up = trap.mover.world.up_vector
  for at = #path, 2, -1 do
    local point = path[at]
    local over = path.kinds[at] == "drop" and point + up * up:dot(path[at - 1] - point)
    if areas.holds(trap.shut, point:unpack()) or over and areas.holds(trap.shut, over:unpack()) then
      return trap.mover.position ~= trap.rest or is_sprung_before(trap, path, at - 1)
    end
  end
  return false
end

---The first trap that would stop one who follows a path, other than those in the set `known`.
---@param own carom.Navigator
---@param path carom.Path
---@param known? table<carom.Trap, true>
---@return carom.Trap?
function traps.first(own, path, known)
  for _, trap in ipairs(own.traps) do
    if trap.mover.valid and not (known and known[trap]) and traps.catches(trap, path) then
      return trap
    end
  end
end

return traps
