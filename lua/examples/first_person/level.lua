-- Drawing a level from `map:meshes` and `map:lightmap`: the world, and each entity that has a model of the map.
local textures = require("textures")

local Level = {}
Level.__index = Level

local SHADER = [[
varying vec2 light_uv;
varying vec3 facing;
#ifdef VERTEX
uniform mat4 model;
uniform mat4 camera;
attribute vec3 VertexNormal;
attribute vec2 LightCoord;
vec4 position(mat4 unused, vec4 corner) {
  light_uv = LightCoord;
  facing = normalize((model * vec4(VertexNormal, 0.0)).xyz);
  return camera * model * corner;
}
#else
uniform Image lightmap;
uniform bool baked;
uniform bool glows;
vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) {
  vec3 sun = vec3(0.8 + dot(facing, vec3(0.14, -0.07, 0.22)));
  vec3 light = baked ? 2.0 * Texel(lightmap, light_uv).rgb : sun;
  return colour * Texel(image, uv) * vec4(glows ? vec3(1.0) : light, 1.0);
}
#endif
]]

local FORMAT = {
  { "VertexPosition", "float", 3 },
  { "VertexNormal", "float", 3 },
  { "VertexTexCoord", "float", 2 },
  { "LightCoord", "float", 2 },
  { "VertexColor", "float", 4 },
}

-- For each row of FORMAT, the array that fills it, and the number to use where a mesh has no such array.
local SOURCES = { { "positions" }, { "normals" }, { "uvs" }, { "lightmap_uvs", 0 }, { "colors", 1 } }

local function vertex_of(mesh, index)
  local vertex = {}
  for row, source in ipairs(SOURCES) do
    local array, count = mesh[source[1]], FORMAT[row][3]
    for at = (index - 1) * count + 1, index * count do
      vertex[#vertex + 1] = array and array[at] or source[2]
    end
  end
  return vertex
end

local function make_piece(mesh)
  local vertices = {}
  for index = 1, #mesh.positions / 3 do
    vertices[index] = vertex_of(mesh, index)
  end
  local drawable = love.graphics.newMesh(FORMAT, vertices, "triangles", "static")
  drawable:setVertexMap(mesh.indices)
  drawable:setTexture(textures.get(mesh.surface))
  return { drawable = drawable, kind = mesh.kind }
end

local function pieces_of(self, name)
  if not self.pieces[name] then
    self.pieces[name] = {}
    for at, mesh in ipairs(self.map:meshes(name)) do
      self.pieces[name][at] = make_piece(mesh)
    end
  end
  return self.pieces[name]
end

---The name of the map's model that an entity shows, if any. A trigger's is never shown, and the
---view has its own look for items.
---@param entity carom.Entity
---@return string?
function Level:model_of(entity)
  if entity == entity.world.worldspawn then
    return "*0"
  end
  local name = entity.keys and (entity.keys.model or entity.keys.visual)
  local is_hidden = entity.is_item or (entity.classname or ""):find("^trigger_")
  return self.names[name] and not is_hidden and name or nil
end

---@param entities carom.Entity[]
---@param alpha number
---@param camera number[][]
---@param liquids boolean Whether to draw the liquids, which can be seen through, or all else.
function Level:draw(entities, alpha, camera, liquids)
  love.graphics.push("all")
  love.graphics.setShader(self.shader)
  love.graphics.setColor(1, 1, 1)
  self.shader:send("camera", camera)
  for _, entity in ipairs(entities) do
    local name = self:model_of(entity)
    for _, piece in ipairs(name and pieces_of(self, name) or {}) do
      if (piece.kind == "liquid") == liquids then
        self.shader:send("model", "column", entity:matrix(alpha))
        self.shader:send("glows", piece.kind ~= nil)
        love.graphics.draw(piece.drawable)
      end
    end
  end
  love.graphics.pop()
end

---@param map carom.Map Loaded with `draw = true`, in the world's axes and units.
local function new(map)
  local level = setmetatable({ map = map, names = {}, pieces = {} }, Level)
  for _, name in ipairs(map:model_names()) do
    level.names[name] = true
  end
  level.shader = love.graphics.newShader(SHADER)
  local light = map:lightmap()
  level.shader:send("baked", light ~= nil)
  if light then
    local pixels = love.image.newImageData(light.width, light.height, "rgba8", light.pixels)
    level.shader:send("lightmap", love.graphics.newImage(pixels))
  end
  return level
end

return { new = new }
