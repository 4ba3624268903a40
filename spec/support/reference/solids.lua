-- Random solids, each both as carom has it and as spec.support.reference.distance has it. On a `grid`, all numbers are
-- whole and all turns are eighths, which brings about the exact ties that random numbers never give.
local carom = require("carom")
local reference = require("spec.support.reference.distance")

local along, cross, dot = reference.along, reference.cross, reference.dot

local solids = {}

-- stylua: ignore start
local CUBE = {
  points = { { -1, -1, -1 }, { 1, -1, -1 }, { 1, 1, -1 }, { -1, 1, -1 },
             { -1, -1, 1 }, { 1, -1, 1 }, { 1, 1, 1 }, { -1, 1, 1 } },
  faces = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 }, { 1, 2, 6, 5 }, { 2, 3, 7, 6 }, { 3, 4, 8, 7 }, { 4, 1, 5, 8 } },
}
local WEDGE = {
  points = { { -1, -1, -1 }, { 1, -1, -1 }, { 1, 1, -1 }, { -1, -1, 1 }, { 1, -1, 1 }, { 1, 1, 1 } },
  faces = { { 1, 2, 3 }, { 4, 5, 6 }, { 1, 2, 5, 4 }, { 2, 3, 6, 5 }, { 3, 1, 4, 6 } },
}
local PYRAMID = {
  points = { { -1, -1, -1 }, { 1, -1, -1 }, { 1, 1, -1 }, { -1, 1, -1 }, { 0, 0, 1 } },
  faces = { { 1, 2, 3, 4 }, { 1, 2, 5 }, { 2, 3, 5 }, { 3, 4, 5 }, { 4, 1, 5 } },
}
local OCTAHEDRON = {
  points = { { 1, 0, 0 }, { 0, 1, 0 }, { -1, 0, 0 }, { 0, -1, 0 }, { 0, 0, 1 }, { 0, 0, -1 } },
  faces = { { 1, 2, 5 }, { 2, 3, 5 }, { 3, 4, 5 }, { 4, 1, 5 }, { 1, 2, 6 }, { 2, 3, 6 }, { 3, 4, 6 }, { 4, 1, 6 } },
}
local TRIANGLE = { points = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 } }, faces = { { 1, 2, 3 } } }
local SQUARE = { points = { { -1, -1, 0 }, { 1, -1, 0 }, { 1, 1, 0 }, { -1, 1, 0 } }, faces = { { 1, 2, 3, 4 } } }
-- stylua: ignore end
local FORMS = { CUBE, WEDGE, PYRAMID, OCTAHEDRON }
local ZERO, ONES, UNTURNED = { 0, 0, 0 }, { 1, 1, 1 }, { 0, 0, 0, 1 }

local Dice = {}
Dice.__index = Dice

function solids.dice(random, grid)
  return setmetatable({ random = random, grid = grid }, Dice)
end

function Dice:number(low, high)
  return self.grid and self.random(low, high) or low + (high - low) * self.random()
end

function Dice:vector(low, high)
  return { self:number(low, high), self:number(low, high), self:number(low, high) }
end

function Dice:pick(list)
  return list[self.random(#list)]
end

function Dice:rotation()
  local q = { 0, 0, 0, self:pick({ 1, 1 + math.sqrt(2) }) }
  if self.random(4) == 1 then
    return UNTURNED
  elseif self.grid then
    q[self.random(3)] = 1
  else
    q = self:vector(-1, 1)
    q[4] = self:number(-1, 1)
  end
  local length = math.sqrt(dot(q, q) + q[4] * q[4])
  return { q[1] / length, q[2] / length, q[3] / length, q[4] / length }
end

function Dice:scale(even)
  if self.random(2) == 1 then
    return ONES
  end
  local sizes, scale = self:vector(1, 4), {}
  for axis = 1, 3 do
    scale[axis] = sizes[even and 1 or axis] / 2 * self:pick({ 1, 1, -1 })
  end
  return scale
end

local function mapped(solid, change, radius)
  local points = {}
  for i, point in ipairs(solid.points) do
    points[i] = change(point)
  end
  return { points = points, faces = solid.faces, radius = radius or 0 }
end

local function placed(solid, scale, q, position)
  return mapped(solid, function(p)
    p = { p[1] * scale[1], p[2] * scale[2], p[3] * scale[3] }
    return along(along(p, cross(q, along(cross(q, p), p, q[4])), 2), position, 1)
  end, (solid.radius or 0) * math.abs(scale[1]))
end

---A box, as the reference has it.
function solids.box(center, half)
  return placed(CUBE, half, UNTURNED, center)
end

-- Whole coordinates keep a face's corners exactly in one plane.
local function skewed(dice, form, size)
  local whole = solids.dice(dice.random, true)
  local x, y, z =
    { whole:number(2, size), 0, 0 }, { 0, whole:number(2, size), 0 }, { 0, 0, whole:number(2, size) }
  if dice.random(3) > 1 then
    x[2], x[3], y[3] = whole:number(-size, size), whole:number(-4, 4), whole:number(-size, size)
  end
  local center = whole:vector(-8, 8)
  return mapped(form, function(p)
    return along(along(along(center, x, p[1]), y, p[2]), z, p[3])
  end)
end

local function side_text(solid, ring)
  local a, b, c = solid.points[ring[1]], solid.points[ring[2]], solid.points[ring[3]]
  local normal, inward = cross(along(b, a, -1), along(c, a, -1)), 0
  for _, point in ipairs(solid.points) do
    inward = inward + dot(normal, along(point, a, -1))
  end
  local corners = {}
  for i, p in ipairs(inward > 0 and { a, b, c } or { a, c, b }) do
    corners[i] = ("( %.17g %.17g %.17g )"):format(p[1], p[2], p[3])
  end
  return table.concat(corners, " ") .. " stone 0 0 0 1 1\n"
end

---A map with a brush for each solid.
function solids.brushes(list)
  local text = { '{\n"classname" "worldspawn"\n' }
  for _, solid in ipairs(list) do
    text[#text + 1] = "{\n"
    for _, ring in ipairs(solid.faces) do
      text[#text + 1] = side_text(solid, ring)
    end
    text[#text + 1] = "}\n"
  end
  return assert(carom.parse(table.concat(text) .. "}\n"))
end

-- Each gives the geometry and the solid.
local makers = {}

function makers.ray()
  return nil, reference.POINT
end

function makers.sphere(dice)
  local radius = dice:number(1, 20)
  return carom.sphere(radius), { points = { ZERO }, faces = {}, radius = radius }
end

function makers.capsule(dice)
  local radius, reach = dice:number(1, 16), dice:number(1, 20)
  local points = { { 0, 0, -reach }, { 0, 0, reach } }
  return carom.capsule(radius, 2 * (radius + reach)), { points = points, faces = {}, radius = radius }
end

function makers.box(dice)
  local center, half = dice:vector(-4, 4), dice:vector(1, 20)
  return carom.box(along(center, half, -1), along(center, half, 1)), solids.box(center, half)
end

function makers.obb(dice)
  local center, half, rotation = dice:vector(-4, 4), dice:vector(1, 20), dice:rotation()
  return carom.obb(center, half, rotation), placed(CUBE, half, rotation, center)
end

function makers.hull(dice)
  local solid = skewed(dice, dice:pick(FORMS), 16)
  return carom.hull(solid.points), solid
end

function makers.brush(dice)
  local solid = skewed(dice, dice:pick(FORMS), 48)
  return solids.brushes({ solid }), solid
end

function makers.triangle(dice)
  local solid = skewed(dice, TRIANGLE, 64)
  return carom.mesh(solid.points), solid
end

-- The tiles of a slab, three by three, each whole or cut along one of its diagonals.
local function tiles(dice, size, whole, half)
  local list = {}
  for cell = 0, 8 do
    local center, flip =
      { (cell % 3 - 1) * 2 * size, (math.floor(cell / 3) - 1) * 2 * size, 0 }, dice:pick({ 1, -1 })
    if whole and dice.random(2) == 1 then
      list[#list + 1] = placed(whole, { size, size, 8 }, UNTURNED, center)
    else
      list[#list + 1] = placed(half, { size, size * flip, 8 }, UNTURNED, center)
      list[#list + 1] = placed(half, { -size, -size * flip, 8 }, UNTURNED, center)
    end
  end
  return list
end

function makers.tiled_brushes(dice)
  local size = dice:pick({ 4, 8, 16 })
  return solids.brushes(tiles(dice, size, CUBE, WEDGE)), solids.box(ZERO, { 3 * size, 3 * size, 8 })
end

function makers.tiled_mesh(dice)
  local size, corners = dice:pick({ 4, 8, 16 }), {}
  for _, tile in ipairs(tiles(dice, size, nil, TRIANGLE)) do
    corners[#corners + 1], corners[#corners + 2], corners[#corners + 3] =
      tile.points[1], tile.points[2], tile.points[3]
  end
  return carom.mesh(corners), placed(SQUARE, { 3 * size, 3 * size, 1 }, UNTURNED, ZERO)
end

solids.MOVERS = { "ray", "sphere", "capsule", "box", "obb", "hull" }
solids.PIECES = { "brush", "triangle", "sphere", "capsule", "box", "obb", "hull" }
solids.SLABS = { "tiled_brushes", "tiled_mesh", "tiled_blocks" }

---A shape to trace with: the shape, its filter and the solid.
function solids.mover(dice, kind)
  local shape, solid = makers[kind](dice)
  local rotation = kind == "box" and UNTURNED or dice:rotation()
  return shape, { rotation = rotation }, placed(solid, ONES, rotation, ZERO)
end

local function blocks(dice, position)
  local size, rotation = dice:pick({ 4, 8, 16 }), dice:rotation()
  local block, additions = solids.brushes({ solids.box(ZERO, { size, size, 8 }) }), {}
  for cell = 0, 8 do
    local center = { (cell % 3 - 1) * 2 * size, (math.floor(cell / 3) - 1) * 2 * size, 0 }
    local at = placed({ points = { center } }, ONES, rotation, position).points[1]
    additions[cell + 1] =
      { block, { position = at, rotation = rotation, scale = { 1, dice:pick({ 1, -1 }), 1 } } }
  end
  return additions, placed(CUBE, { 3 * size, 3 * size, 8 }, rotation, position)
end

---Something to hit: a list of the arguments of `world:add`, and the one solid that they make together.
function solids.piece(dice, kind, position)
  if kind == "tiled_blocks" then
    return blocks(dice, position)
  end
  local geometry, solid = makers[kind](dice)
  local fields = { position = position, rotation = dice:rotation(), scale = dice:scale(solid.radius > 0) }
  return { { geometry, fields } },
    placed(solid, fields.scale, kind == "box" and UNTURNED or fields.rotation, position)
end

return solids
