-- Drawing a game: the level with its textures, and everything else as plain shapes that are lit by their normals.
local carom = require("carom")
local levels = require("level")

local View = {}
View.__index = View

local SHADER = [[
varying vec3 facing;
#ifdef VERTEX
uniform mat4 model;
uniform mat4 camera;
attribute vec3 VertexNormal;
vec4 position(mat4 unused, vec4 corner) {
  facing = VertexNormal;
  return camera * model * corner;
}
#else
uniform float glow;
vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) {
  vec3 light = mix(vec3(0.84, 0.72, 0.62), vec3(0.72, 0.8, 0.88), max(facing.z, 0.0));
  light *= 0.9 + dot(facing, vec3(0.12, -0.06, 0.2));
  return vec4(colour.rgb * mix(light, vec3(1.0), glow), colour.a);
}
#endif
]]

local FORMAT = { { "VertexPosition", "float", 3 }, { "VertexNormal", "float", 3 } }

-- The tangent of half the angle from the top of the window to its bottom, and the depths that are drawn.
local LENS, NEAR, FAR = 0.7, 2, 65536

local SKY, STONE, MOVER, MISSILE =
  { 0.55, 0.72, 0.9 }, { 0.9, 0.87, 0.82 }, { 0.3, 0.85, 0.9 }, { 1, 0.25, 0.15 }
local ITEMS = {
  health = { 1, 0.3, 0.35 },
  armor = { 0.35, 0.9, 0.45 },
  weapon = { 0.5, 0.6, 1 },
  other = { 1, 0.85, 0.2 },
}

local BALL, CUBE = carom.sphere(1), carom.box({ -1, -1, -1 }, { 1, 1, 1 })

local function make_mesh(flat)
  local vertices = {}
  for at = 1, #flat, 9 do
    local a, b, c =
      carom.vec3(unpack(flat, at, at + 2)),
      carom.vec3(unpack(flat, at + 3, at + 5)),
      carom.vec3(unpack(flat, at + 6, at + 8))
    local normal = (b - a):cross(c - a):normalized()
    for _, corner in ipairs({ a, b, c }) do
      vertices[#vertices + 1] = { corner.x, corner.y, corner.z, normal:unpack() }
    end
  end
  return #vertices > 0 and love.graphics.newMesh(FORMAT, vertices, "triangles", "static")
end

local function paint(self, shape, matrix, colour, glow)
  if self.meshes[shape] == nil then
    self.meshes[shape] = make_mesh(shape:triangles())
  end
  if self.meshes[shape] then
    self.shader:send("model", "column", matrix)
    self.shader:send("glow", glow)
    love.graphics.setColor(colour)
    love.graphics.draw(self.meshes[shape])
  end
end

local function placement(position, size, angle)
  local c, s = size * math.cos(angle), size * math.sin(angle)
  return { c, s, 0, 0, -s, c, 0, 0, 0, 0, size, 0, position.x, position.y, position.z, 1 }
end

local function paint_entity(self, entity, alpha)
  local world = entity.world
  if entity.is_item and entity.contents ~= 0 then
    local mins, maxs = entity:bounds()
    local colour =
      ITEMS[entity.classname:match("health") or entity.classname:match("armor") or entity.classname:match(
        "weapon"
      ) or "other"]
    paint(self, CUBE, placement((mins + maxs) / 2, 9, 2 * world.time), colour, 0.3)
  elseif entity.classname == "fighter" and entity ~= self.game.player and entity.health > 0 then
    paint(self, entity.shape, entity:matrix(alpha), MISSILE, 0.2)
  elseif entity.is_missile then
    paint(self, BALL, placement(entity:interpolated(alpha), 4, 0), MISSILE, 0.5)
  elseif entity.shape and carom.has(entity.contents, "solid") and not self.level:model_of(entity) then
    paint(self, entity.shape, entity:matrix(alpha), entity.update and MOVER or STONE, 0)
  end
end

---The matrix from the world to the window, row by row.
local function camera(game, alpha)
  local eye, ahead, right, above = game:eye(alpha), game:axes()
  local width, height = love.graphics.getDimensions()
  local function row(axis, offset)
    return { axis.x, axis.y, axis.z, offset - axis:dot(eye) }
  end
  return {
    row(right * (height / width / LENS), 0),
    row(above / LENS, 0),
    row(ahead * ((FAR + NEAR) / (FAR - NEAR)), -2 * FAR * NEAR / (FAR - NEAR)),
    row(ahead, 0),
  }
end

---LÖVE has no lines in space, so each is a thin triangle that is drawn as its outline.
local function paint_lines(self)
  local world, vertices = self.game.world, {}
  local flat = world:debug_lines({ ignore = { world.worldspawn, self.game.player } })
  for at = 1, #flat, 6 do
    for _, first in ipairs({ at, at + 3, at + 3 }) do
      vertices[#vertices + 1] =
        { flat[first], flat[first + 1], flat[first + 2] + #vertices % 3 * 0.01, 0, 0, 0 }
    end
  end
  if #vertices > 0 then
    local mesh = love.graphics.newMesh(FORMAT, vertices, "triangles", "stream")
    self.shader:send("model", "column", placement(carom.vec3(), 1, 0))
    self.shader:send("glow", 1)
    love.graphics.setColor(1, 0.3, 1)
    love.graphics.setWireframe(true)
    love.graphics.draw(mesh)
    mesh:release()
  end
end

---@param alpha number
---@param with_lines boolean Whether to add the outlines of triggers and other entities.
function View:draw(alpha, with_lines)
  local world = self.game.world
  love.graphics.clear(SKY)
  love.graphics.push("all")
  love.graphics.setShader(self.shader)
  love.graphics.setDepthMode("lequal", true)
  local entities, lens = world:entities(), camera(self.game, alpha)
  self.shader:send("camera", lens)
  self.level:draw(entities, alpha, lens, false)
  for _, entity in ipairs(entities) do
    paint_entity(self, entity, alpha)
  end
  love.graphics.setDepthMode("lequal", false)
  self.level:draw(entities, alpha, lens, true)
  for _, flash in ipairs(world:find("flash")) do
    local age = world.time - flash.born
    paint(self, BALL, placement(flash.position, 24 + 240 * age, 0), { 1, 0.75, 0.3, 0.7 - 2 * age }, 1)
  end
  if with_lines then
    paint_lines(self)
  end
  love.graphics.pop()
end

local function new(game)
  local shader, level = love.graphics.newShader(SHADER), levels.new(game.world.map)
  return setmetatable({ game = game, shader = shader, level = level, meshes = {} }, View)
end

return { new = new }
