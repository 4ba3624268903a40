-- Draws the level from `map:meshes`, with a chequered colour for each texture, and other entities as their shapes.
local carom = require("carom")

local view = {}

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
vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) {
  float square = mod(floor(uv.x) + floor(uv.y), 2.0);
  return vec4(colour.rgb * (0.75 + 0.07 * square + dot(facing, vec3(0.1, 0.05, 0.18))), 1.0);
}
#endif
]]

local FORMAT =
  { { "VertexPosition", "float", 3 }, { "VertexNormal", "float", 3 }, { "VertexTexCoord", "float", 2 } }

-- By the name of a texture or a class.
local COLOURS = {
  floor = { 0.45, 0.65, 0.4 },
  door = { 0.85, 0.35, 0.25 },
  item_coin = { 1, 0.85, 0.2 },
  player = { 0.3, 0.45, 0.95 },
}
local PLAIN, SKY = { 0.85, 0.82, 0.78 }, { 0.55, 0.72, 0.9 }

-- The tangent of half the angle from the top of the window to its bottom, and the depths that are drawn.
local LENS, NEAR, FAR = 0.7, 2, 16384

local shader
local models = {} -- Lists of parts, by the name of a map's model or by a shape.

local function parts_of_model(meshes)
  local parts = {}
  for index, source in ipairs(meshes) do
    local vertices = {}
    for i = 1, #source.positions / 3 do
      local x, y, z = unpack(source.positions, 3 * i - 2, 3 * i)
      local nx, ny, nz = unpack(source.normals, 3 * i - 2, 3 * i)
      vertices[i] = { x, y, z, nx, ny, nz, source.uvs[2 * i - 1], source.uvs[2 * i] }
    end
    local mesh = love.graphics.newMesh(FORMAT, vertices, "triangles", "static")
    mesh:setVertexMap(source.indices)
    parts[index] = { mesh = mesh, surface = source.surface }
  end
  return parts
end

local function parts_of_shape(shape)
  local flat, vertices = shape:triangles(), {}
  for at = 1, #flat, 3 do
    local corner = carom.vec3(unpack(flat, at, at + 2))
    local x, y, z = corner:normalized():unpack()
    vertices[#vertices + 1] = { corner.x, corner.y, corner.z, x, y, z, 0, 0 }
  end
  return { { mesh = love.graphics.newMesh(FORMAT, vertices, "triangles", "static") } }
end

local function parts_of(entity)
  local key = entity == entity.world.worldspawn and "*0" or entity.keys and entity.keys.model or entity.shape
  if key and not models[key] and entity.shape then
    models[key] = parts_of_shape(entity.shape)
  end
  return models[key] or {}
end

---The matrix from the world to the window, row by row.
local function camera(eye, rotation)
  local width, height = love.graphics.getDimensions()
  local function row(x, y, z, offset)
    local axis = rotation * carom.vec3(x, y, z)
    return { axis.x, axis.y, axis.z, offset - axis:dot(eye) }
  end
  return {
    row(0, -height / width / LENS, 0, 0),
    row(0, 0, 1 / LENS, 0),
    row((FAR + NEAR) / (FAR - NEAR), 0, 0, -2 * FAR * NEAR / (FAR - NEAR)),
    row(1, 0, 0, 0),
  }
end

---@param map carom.Map Loaded with `draw = true`.
function view.load(map)
  shader = love.graphics.newShader(SHADER)
  models = { ["*0"] = parts_of_model(map:meshes()) }
  for _, name in ipairs(map:model_names()) do
    models[name] = parts_of_model(map:meshes(name))
  end
end

---@param world carom.World
---@param viewer carom.Entity It is not drawn.
---@param eye carom.Vec3
---@param rotation carom.Quat Turns the x axis to where the eye looks.
---@param alpha number How far the frame is between the last two ticks.
function view.draw(world, viewer, eye, rotation, alpha)
  love.graphics.clear(SKY)
  love.graphics.push("all")
  love.graphics.setShader(shader)
  love.graphics.setDepthMode("lequal", true)
  shader:send("camera", camera(eye, rotation))
  for _, entity in ipairs(world:entities()) do
    for _, part in ipairs(entity ~= viewer and parts_of(entity) or {}) do
      shader:send("model", "column", entity:matrix(alpha))
      love.graphics.setColor(COLOURS[part.surface or entity.classname] or PLAIN)
      love.graphics.draw(part.mesh)
    end
  end
  love.graphics.pop()
end

return view
