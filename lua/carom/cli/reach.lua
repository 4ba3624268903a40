-- Whether an item is within reach of the points where a player can stand. In doubt the answer is yes, since a
-- false alarm would fail a level's automated check.
local carom = require("carom")
local roles = require("carom.quake.roles")

-- In metres, from a player's origin to an item's middle: how far to the side it may lie, how far above with a
-- jump, and how far below.
local BESIDE, ABOVE, BELOW = 2, 3, 1.5

-- In metres: how far a player gets to an item that hangs in the air or lies in water, and from a pad's arc.
local LEAP, SWIM, STEER = 8, 16, 5

-- In seconds: how a pad's arc is sampled.
local ARC_STEP, ARC_TIME = 0.1, 5

local function sees(world, from, to)
  local trace = world:trace(from, to, nil, {
    mask = carom.mask("solid", "player_clip"),
    test = function(entity)
      return not entity.update
    end,
  })
  return not trace.hit or trace.position:distance(to) < world.meter / 2
end

local function within(world, from, to, beside, above, below)
  local offset = to - from
  local rise = offset:dot(world.up_vector)
  return rise <= above * world.meter
    and -rise <= below * world.meter
    and (offset - world.up_vector * rise):length() <= beside * world.meter
    and sees(world, from, to)
end

local function near_any(world, points, middle, beside, above, below)
  for _, point in ipairs(points) do
    if within(world, point, middle, beside, above, below) then
      return true
    end
  end
  return false
end

local function middle_of(entity)
  local mins, maxs = entity:bounds()
  return (mins + maxs) / 2
end

local function add_arc(arcs, world, pad)
  local from, velocity = middle_of(pad), pad.launch
  for _ = 1, ARC_TIME / ARC_STEP do
    local after = velocity - world.up_vector * (world.gravity * ARC_STEP)
    local to = from + (velocity + after) * (ARC_STEP / 2)
    arcs[#arcs + 1] = to
    from, velocity = to, after
  end
end

---@param world carom.World
---@param points carom.Vec3[] Where a player can get to stand.
---@return fun(item: carom.Entity): boolean
return function(world, points)
  local arcs = {}
  for _, pad in ipairs(world:entities()) do
    if pad.shape and pad.launch and roles.is_jump_pad(pad) and carom.has(pad.contents, "trigger") then
      add_arc(arcs, world, pad)
    end
  end
  return function(item)
    local middle = middle_of(item)
    if near_any(world, points, middle, BESIDE, ABOVE, BELOW) then
      return true
    elseif world:contents(middle, nil, "liquid") ~= 0 then
      return near_any(world, points, middle, SWIM, SWIM, SWIM)
    end
    return item.suspended == true
      and (
        near_any(world, points, middle, LEAP, ABOVE, math.huge)
        or near_any(world, arcs, middle, STEER, STEER, STEER)
      )
  end
end
