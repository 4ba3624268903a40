-- Reads what `map:meshes` gives.
local carom = require("carom")

local meshes = {}

local function vector(array, index)
  return carom.vec3(array[3 * index - 2], array[3 * index - 1], array[3 * index])
end

local function pair(array, index)
  return array and { array[2 * index - 1], array[2 * index] }
end

function meshes.vertex(mesh, index)
  return {
    index = index,
    position = vector(mesh.positions, index),
    normal = vector(mesh.normals, index),
    uv = pair(mesh.uvs, index),
    lightmap_uv = pair(mesh.lightmap_uvs, index),
  }
end

-- Each is three vertices, with the `area` and the `normal` that their order gives.
function meshes.triangles(mesh)
  local triangles = {}
  for at = 1, #mesh.indices, 3 do
    local triangle = {}
    for corner = 1, 3 do
      triangle[corner] = meshes.vertex(mesh, mesh.indices[at + corner - 1])
    end
    local first = triangle[1].position
    local across = (triangle[2].position - first):cross(triangle[3].position - first)
    triangle.area, triangle.normal = across:length() / 2, across:normalized()
    triangles[#triangles + 1] = triangle
  end
  return triangles
end

-- By surface, rounded to thousandths.
function meshes.areas(list)
  local areas = {}
  for _, mesh in ipairs(list) do
    local area = 0
    for _, triangle in ipairs(meshes.triangles(mesh)) do
      area = area + triangle.area
    end
    assert(not areas[mesh.surface], "a surface has two meshes")
    areas[mesh.surface] = math.floor(area * 1000 + 0.5) / 1000
  end
  return areas
end

function meshes.named(list, surface)
  for _, mesh in ipairs(list) do
    if mesh.surface == surface then
      return mesh
    end
  end
  error("no mesh has the surface " .. surface)
end

-- The vertex at this position, with this normal if one is given.
function meshes.vertex_at(mesh, position, normal)
  for index = 1, #mesh.positions / 3 do
    local vertex = meshes.vertex(mesh, index)
    if
      vertex.position:distance(position) < 1e-9 and (not normal or vertex.normal:distance(normal) < 1e-6)
    then
      return vertex
    end
  end
  error("no vertex is at " .. tostring(carom.vec3(position)))
end

-- The red, green and blue of the lightmap's pixel that holds these coordinates.
function meshes.light(lightmap, uv)
  local at = 4 * (math.floor(uv[2] * lightmap.height) * lightmap.width + math.floor(uv[1] * lightmap.width))
  return { lightmap.pixels:byte(at + 1, at + 3) }
end

return meshes
