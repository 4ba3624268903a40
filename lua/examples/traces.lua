-- Rays and swept shapes in the sample level.   luajit lua/examples/traces.lua
local carom = require("carom")

local world = carom.world(assert(carom.load("maps/foundry.map")))
world:spawn_map()

local function report(what, trace)
  local x, y, z = trace.position:unpack()
  local met = trace.hit and ("%s (%s)"):format(trace.surface, trace.entity.classname) or "nothing"
  print(("%-28s stops at %7.2f %7.2f %7.2f  and meets %s"):format(what, x, y, z, met))
end

-- A trace stops `world.skin` short of the surface. A shape's position is that of its origin.
local player = carom.box({ -16, -16, -24 }, { 16, 16, 32 })
report("a ray down", world:trace({ 0, 0, 100 }, { 0, 0, -100 }))
report("a player down", world:trace({ 0, 0, 100 }, { 0, 0, -100 }, player, "player"))
report("a ball east", world:trace({ 448, -224, 64 }, { 700, -224, 64 }, carom.sphere(8)))

-- A filter chooses what is met: contents by a mask, and entities by name.
local door = world:find("func_door")[1]
report(
  "the same, but for the door",
  world:trace({ 448, -224, 64 }, { 700, -224, 64 }, carom.sphere(8), { ignore = door })
)
report("a ray into the pit", world:trace({ -64, -224, 100 }, { -64, -224, -100 }, nil, "liquid"))
print("the pit holds " .. table.concat(carom.contents_names(world:contents({ -64, -224, -40 })), " and "))

-- A slide goes on along whatever it meets.
local stop, hits = world:slide({ -470, -150, 25 }, { -100, -50, 0 }, player, "player")
print(("a slide along the west wall ends at %.2f %.2f after %d hit"):format(stop.x, stop.y, #hits))
