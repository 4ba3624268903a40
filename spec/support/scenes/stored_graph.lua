-- The level of spec/fixtures/stored/level-1.nav, which has a link of every kind but swimming and climbing. The
-- fixture only opens for this level, so none of this may change.
local carom = require("carom")

local function place(world, name, mins, maxs, fields)
  fields.shape = carom.box(mins, maxs)
  return world:spawn(name, fields)
end

return function()
  local world = carom.world()
  world:define({
    door = { [carom.ROLE] = "door", contents = "solid" },
    lift = { [carom.ROLE] = "lift", contents = "solid" },
    pad = { [carom.ROLE] = "jump_pad", contents = "trigger" },
    portal = { [carom.ROLE] = "teleporter", contents = "trigger" },
  })
  world:add(carom.box({ 0, 0, -16 }, { 256, 96, 0 }))
  world:add(carom.box({ 352, 0, -16 }, { 544, 96, 0 }))
  world:add(carom.box({ 544, 0, -16 }, { 640, 96, 128 }))
  world:add(carom.box({ 1024, 0, -16 }, { 1184, 96, 0 }))
  place(world, "door", { 96, -32, 0 }, { 104, 128, 128 }, {})
  place(world, "lift", { 480, 0, 0 }, { 544, 96, 8 }, { ends = { carom.vec3(), carom.vec3(0, 0, 120) } })
  place(world, "portal", { 632, 0, 128 }, { 640, 96, 192 }, { destination = carom.vec3(1040, 48, 25) })
  place(world, "pad", { 1168, 0, 0 }, { 1184, 96, 8 }, { launch = carom.vec3(-100, 0, 400) })
  return world
end
