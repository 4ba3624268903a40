-- Levels for the specs of carom.quake: a floor at z = 0 and some entities, written as a .map and loaded in a
-- convention. The result is an arena, with `player` and `walk` added.
local arena = require("spec.support.scenes.arena")
local carom = require("carom")
local map_text = require("spec.support.files.map_text")

local function spawn_player(scene, x, y, z)
  return scene.world:spawn("player", { position = scene:vector(x, y, z or 24.125) })
end

local function walk(scene, player, x, y, ticks)
  player.input.move = scene:vector(x, y, 0):normalized()
  scene.world:step(ticks)
  player.input.move = carom.vec3()
end

--- Each entity is `{ classname, key = value, ... }`, with `{ x0, y0, z0, x1, y1, z1 }` second for a brush.
--- Gives the scene, then the entities.
local function build(convention, entities, state)
  local text = { map_text.world(map_text.box({ -2048, -2048, -16 }, { 2048, 2048, 0 })) }
  for _, entity in ipairs(entities) do
    local keys, box = {}, entity[2]
    for key, value in pairs(entity) do
      keys[key] = type(key) == "string" and value or nil
    end
    local brush = box and map_text.box({ box[1], box[2], box[3] }, { box[4], box[5], box[6] }, box.texture)
    text[#text + 1] = map_text.entity(entity[1], keys, brush)
  end
  local scene = arena.around(carom.world(assert(carom.parse(table.concat(text), convention))))
  scene.player, scene.walk = spawn_player, walk
  scene.world.state = state or {}
  scene.world:define(require("carom.quake"))
  scene.world:define("lamp", {
    uses = 0,
    use = function(self, activator)
      self.uses, self.activator, self.used_tick = self.uses + 1, activator, self.world.tick
    end,
  })
  return scene, (table.unpack or unpack)(scene.world:spawn_map())
end

--- Describes a subject in each convention. `specs` is given `build`, less its first argument.
return function(describe, subject, specs)
  for _, convention in ipairs(arena.CONVENTIONS) do
    describe(("%s, %s up"):format(subject, convention.up), function()
      specs(function(entities, state)
        return build(convention, entities, state)
      end)
    end)
  end
end
