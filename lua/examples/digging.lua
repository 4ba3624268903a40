-- A worker tunnels through a hill and bridges the gorge behind it, without ever stopping to plan.
local behaviours = require("carom.behaviours")
local carom = require("carom")

local STONE, GRASS, PLANK = 1, 2, 3
local REACH = 48

local world = carom.world()
local blocks = world:add_blocks({
  cell = 32,
  kinds = {
    { surface = "stone" },
    { surface = "grass" },
    { surface = "plank", shape = carom.box({ 0, 0, 24 }, { 32, 32, 32 }) },
  },
})

blocks:fill(-4, -8, -12, 40, 8, -2, STONE)
blocks:fill(-4, -8, -1, 40, 8, -1, GRASS)
for level = 0, 3 do
  blocks:fill(4 + level, -8, level, 15 - level, 8, level, STONE)
end
blocks:fill(20, -8, -11, 27, 8, -1, 0)

local HEIGHTS = { -12, 20 }

-- Digs what is in front of the knees and the head.
local function dig(self, ahead)
  for _, height in ipairs(HEIGHTS) do
    local from = self.position + { 0, 0, height }
    local i, j, k = blocks:struck(world:trace(from, from + ahead, nil, "solid"))
    if i and j and k then
      blocks:set(i, j, k, 0)
      self.dug = self.dug + 1
    end
  end
end

-- Lays a plank where the next step would find no floor.
local function build(self, ahead)
  local i, j, k = blocks:locate(self.position + ahead + { 0, 0, -40 })
  if self.ground and blocks:get(i, j, k) == 0 then
    blocks:set(i, j, k, PLANK)
    self.built = self.built + 1
  end
end

world:define("worker", {
  shape = carom.capsule(14, 56),
  contents = "body",
  dug = 0,
  built = 0,
  update = function(self, dt)
    local ahead = carom.vec3(self.input.move) * REACH
    dig(self, ahead)
    build(self, ahead)
    behaviours.walk(self, dt)
  end,
})

local worker = world:spawn("worker", { position = { 16, 16, 29 }, input = { move = { 1, 0, 0 } } })
local start, surface = blocks:mark(), nil
while worker.position.x < 34 * 32 and world.time < 10 do
  world:step()
  if worker.ground_surface ~= surface then
    surface = worker.ground_surface
    print(("%.2f s: on %s at x = %.0f"):format(world.time, tostring(surface), worker.position.x))
  end
end
print(("dug %d blocks and laid %d planks"):format(worker.dug, worker.built))
print(("the changes take %d bytes"):format(#blocks:changes(start)))
