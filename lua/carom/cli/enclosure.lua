-- Whether an item is sealed off, so that not even a player who could fly and pass all that moves would get to it.
--
-- A cube floods the free space around the item, on a grid. It is narrower than the player by over a cell, so wherever
-- the player fits, a cube on the grid fits inside the player: a flood that dies out is a proof.
local carom = require("carom")

local floor, vec3 = math.floor, carom.vec3

-- A flood that fills more cells than this has proved nothing.
local MOST_CELLS = 100000

-- In cells: the side of the blocks by which the places are looked up.
local BLOCK = 2

local SPAN = 2 ^ 17

local function key_of(i, j, k)
  return (i * SPAN + j) * SPAN + k
end

local function cell_of(point, size)
  return floor(point.x / size + 0.5), floor(point.y / size + 0.5), floor(point.z / size + 0.5)
end

local function is_clear(space, from, to, shape)
  local trace = space.world:trace(from, to, shape, space.filter, space.trace)
  space.trace = trace
  return not (trace.hit or trace.start_solid)
end

---The cells with room for the cube that can be seen from a point near them.
local function cells_near(space, point)
  local cells, i, j, k = {}, cell_of(point, space.size)
  for n = 0, 124 do
    local cell = vec3(i + n % 5 - 2, j + floor(n / 5) % 5 - 2, k + floor(n / 25) - 2)
    local at = cell * space.size
    if is_clear(space, at, at, space.cube) and is_clear(space, at, point) then
      cells[#cells + 1] = cell
    end
  end
  return cells
end

local function is_by_a_place(space, at)
  local place = space.places[key_of(cell_of(at, BLOCK * space.size))]
  return place ~= nil and is_clear(space, at, place)
end

---Depth first, and down before all else, since the places are on floors. The cells share the flood's verdict, so a
---later flood ends as soon as it meets one.
local function flood(space, stack)
  local this, count = {}, 0
  for _, cell in ipairs(stack) do
    local earlier = space.floods[key_of(cell:unpack())]
    if earlier and earlier.open then
      return true
    end
    space.floods[key_of(cell:unpack())] = this
  end
  while #stack > 0 and not this.open do
    local cell = table.remove(stack)
    count = count + 1
    this.open = count > MOST_CELLS or is_by_a_place(space, cell * space.size)
    for _, step in ipairs(space.steps) do
      local beyond = cell + step
      local key = key_of(beyond:unpack())
      local earlier = space.floods[key]
      if
        (not earlier or earlier.open and earlier ~= this)
        and is_clear(space, cell * space.size, beyond * space.size, space.cube)
      then
        this.open = this.open or earlier ~= nil
        space.floods[key], stack[#stack + 1] = this, beyond
      end
    end
  end
  return this.open == true
end

---A world of the level alone, since any entity may open, break or move away. Only a plain `func_wall` or the like,
---which has no name and no behaviour, is sure to stay.
local function fixed_world(world)
  local fixed = carom.world(world.map)
  for _, entity in ipairs(world:entities()) do
    local keys = entity.keys or {}
    local may_go = entity.update
      or entity.touch
      or entity.hurt
      or entity.ends
      or keys.targetname
      or keys.health
    if entity ~= world.worldspawn and entity.shape and carom.has(entity.contents, "solid") and not may_go then
      fixed:add(entity.shape, { position = entity.position, rotation = entity.rotation })
    end
  end
  return fixed
end

---@param world carom.World
---@param places carom.Vec3[] Where a player can get to.
---@param shape carom.Shape The player's.
---@param filter carom.Filter What is in the player's way.
---@return fun(point: carom.Vec3): boolean is_sealed
return function(world, places, shape, filter)
  local mins, maxs = shape:bounds(world.up)
  local size, up = math.min((maxs - mins):unpack()) / 2, world.up_vector
  local half, east = vec3(1, 1, 1) * (size / 4), vec3(1, 0, 0)
  local space = {
    world = fixed_world(world),
    filter = filter,
    size = size,
    cube = carom.box(-half, half),
    steps = { up, east, -east, up:cross(east), east:cross(up), -up },
    places = {},
    floods = {},
  }
  for _, place in ipairs(places) do
    space.places[key_of(cell_of(place, BLOCK * size))] = place
  end
  return function(point)
    return not flood(space, cells_near(space, point))
  end
end
