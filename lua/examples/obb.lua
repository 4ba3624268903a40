-- The separating-axis test of oriented boxes, which needs no world.   luajit lua/examples/obb.lua
local carom = require("carom")

local crate = carom.obb({ 0, 0, 0 }, { 1, 1, 1 })
local turned = carom.quat.from_axis_angle({ 0, 0, 1 }, math.pi / 4)

-- A turned cube reaches 1.414 from its centre, so the two first touch at a distance of 2.414.
for _, distance in ipairs({ 3, 2.4, 2 }) do
  local other = carom.obb({ distance, 0, 0 }, { 1, 1, 1 }, turned)
  local gap = other:separation(crate)
  print(
    ("at %.1f: %-12s gap %6.3f"):format(
      distance,
      other:intersects(crate) and "intersects," or "is clear,",
      gap
    )
  )
end

-- A negative gap is a depth, and the normal is the shortest way out.
local center = carom.vec3(2, 0, 0)
local gap, normal = carom.obb(center, { 1, 1, 1 }, turned):separation(crate)
print(("the way out leads to x = %.3f"):format((center - normal * gap).x))

-- The box of a model's vertices, placed as the model is.
local vertices = { { 0, 0, 0 }, { 4, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }
local plank = carom.obb_from_points(vertices, { position = { -3, -3, 0 }, rotation = turned, scale = 2 })
print("the plank " .. (plank:intersects(crate) and "intersects" or "misses") .. " the crate")
