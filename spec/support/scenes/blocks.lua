-- Kinds of blocks of every sort, and a world of them.
local carom = require("carom")

local scene = { STONE = 1, DIRT = 2, WATER = 3, SLAB = 4, RAMP = 5, TURNED_RAMP = 6, ROOF = 7 }

-- With z up. The ramp rises along x.
function scene.kinds(cell)
  local c = cell
  local ramp = carom.hull({ 0, 0, 0, c, 0, 0, 0, c, 0, c, c, 0, c, 0, c, c, c, c })
  local roof = carom.mesh(
    { 0, 0, 0, c, 0, 0, c, c, 0, 0, c, 0, c / 2, c / 2, c },
    { 1, 2, 5, 2, 3, 5, 3, 4, 5, 4, 1, 5 }
  )
  local slab = carom.box({ 0, 0, 0 }, { c, c, c / 2 })
  return {
    { surface = "stone" },
    { surface = "dirt" },
    { surface = "water", contents = "water" },
    { surface = "slab", shape = slab },
    { surface = "ramp", shape = ramp },
    { surface = "ramp", shape = ramp, rotation = carom.quat.from_axis_angle({ 0, 0, 1 }, math.pi / 2) },
    { surface = "roof", shape = roof, rotation = { 0.5, 0.5, 0.5, 0.5 } },
    { shape = carom.obb({ c / 2, c / 2, c / 2 }, { c / 4, c / 4, c / 8 }, { 0.1, 0.2, 0.3, 0.9 }) },
    { surface = "panel", shape = slab, rotation = { 1, 0, 0, 1 }, contents = "ladder" },
  }
end

function scene.world(options, cell)
  local world = carom.world(options or {})
  return world, world:add_blocks({ cell = cell or 32, kinds = scene.kinds(cell or 32) })
end

-- Rolling ground of stone under dirt, `side` cells each way and `depth` deep on average. Gives the count of blocks.
function scene.hills(blocks, side, depth)
  local count = side * side * (depth - 8)
  blocks:fill(0, 0, 0, side - 1, side - 1, depth - 9, scene.STONE)
  for i = 0, side - 1 do
    for j = 0, side - 1 do
      local top = depth - 1 + math.floor(3.9 * (carom.math.sin(i / 11) + carom.math.cos(j / 7)) + 0.5)
      for k = depth - 8, top do
        blocks:set(i, j, k, k > top - 2 and scene.DIRT or scene.STONE)
        count = count + 1
      end
    end
  end
  return count
end

return scene
