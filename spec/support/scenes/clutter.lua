-- A seeded jumble of every kind of geometry, and of queries through it.
local carom = require("carom")
local map_text = require("spec.support.files.map_text")
local new_dice = require("spec.support.dice")

local clutter = {}

local REACH = 300

local function slanted_brush(dice)
  local center, turn, sides = dice.vector(REACH), dice.rotation(), {}
  for _, side in ipairs(map_text.sides({ -40, -25, -10 }, { 40, 25, dice.between(-9, 40) }, {})) do
    sides[#sides + 1] = side:gsub("%( (%S+) (%S+) (%S+) %)", function(x, y, z)
      return ("( %.17g %.17g %.17g )"):format(
        (center + turn * { tonumber(x), tonumber(y), tonumber(z) }):unpack()
      )
    end)
  end
  return map_text.brush(sides)
end

-- On a grid, so that faces coincide and ties are common.
local function square_brush(dice)
  local x, y, z = 32 * dice.whole(-9, 8), 32 * dice.whole(-9, 8), 32 * dice.whole(-9, 8)
  return map_text.box(
    { x, y, z },
    { x + 32 * dice.whole(4), y + 32 * dice.whole(4), z + 32 },
    dice.pick({ "wall", "floor", "clip" })
  )
end

local function geometry(dice)
  local brushes, vertices, points = {}, {}, {}
  for i = 1, 60 do
    brushes[i] = (i % 3 == 0 and slanted_brush or square_brush)(dice)
    local center = dice.vector(REACH)
    for corner = 1, 3 do
      vertices[3 * i - 3 + corner] = center + dice.vector(50)
    end
  end
  for i = 1, 12 do
    points[i] = dice.vector(20)
  end
  local map = assert(carom.parse('{\n"classname" "worldspawn"\n' .. table.concat(brushes) .. "}\n"))
  return map, carom.mesh(vertices), carom.hull(points)
end

local map, mesh, hull = geometry(new_dice(1))

clutter.SHAPES = {
  false,
  carom.box({ -15, -15, -24 }, { 15, 15, 32 }),
  carom.box({ -2, -2, -2 }, { 2, 2, 2 }),
  carom.sphere(9),
  carom.capsule(12, 50),
  carom.obb({ 1, 2, 3 }, { 20, 8, 4 }, carom.quat.from_axis_angle({ 1, 2, 3 }, 1)),
  hull,
}

-- The same world for any options. `shift` moves all of it.
function clutter.world(options, shift)
  local dice, world = new_dice(2), carom.world(not shift and map or nil, options)
  shift = shift or carom.vec3(0, 0, 0)
  if not world.map then
    world:add(map, { position = shift })
  end
  world:add(mesh, { position = shift })
  world:add(mesh, { position = shift + { 7, 0, 0 }, rotation = dice.rotation(), scale = { 1.2, -0.9, 1 } })
  world:add(map, { position = shift + { 0, 0, 900 }, rotation = dice.rotation(), scale = 0.8 })
  for i = 1, 40 do
    world:add(
      clutter.SHAPES[2 + i % 6],
      { position = shift + dice.vector(REACH), rotation = dice.rotation() }
    )
  end
  return world
end

-- A start, an end and a shape: short and long, anyhow or along the grid.
function clutter.query(dice)
  local from, move =
    dice.vector(REACH) + { 0, 0, dice.pick({ 0, 0, 900 }) }, dice.vector(dice.pick({ 3, 40, 900 }))
  if dice.whole(3) == 1 then
    from = carom.vec3(8 * dice.whole(-36, 36), 8 * dice.whole(-36, 36), 8 * dice.whole(-36, 36))
    move = carom.vec3(dice.whole(-1, 1), dice.whole(-1, 1), dice.whole(-1, 1)) * dice.pick({ 8, 256 })
  end
  return from, from + move, dice.pick(clutter.SHAPES) or nil
end

-- Every bit of a result, as text.
function clutter.spell(trace)
  local numbers = ("%a "):rep(7):format(trace:unpack()) .. ("%a "):rep(3):format(trace.point:unpack())
  local others = {
    trace.hit,
    trace.start_solid,
    trace.all_solid,
    trace.contents,
    trace.surface,
    trace.entity and trace.entity.id,
  }
  for i = 1, 6 do
    others[i] = tostring(others[i])
  end
  return numbers .. table.concat(others, " ")
end

return clutter
