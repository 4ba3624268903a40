-- What is drawn of real levels agrees with what other people's compilers made of them.
local carom = require("carom")
local meshes = require("spec.support.meshes")
local shared = require("spec.support.corpus.shared")

local function load(path)
  return assert(carom.load(path, {
    draw = true,
    texture_size = function()
      return 1, 1
    end,
  }))
end

local function each_triangle(map, visit)
  for _, mesh in ipairs(map:meshes()) do
    for _, triangle in ipairs(meshes.triangles(mesh)) do
      visit(triangle, mesh)
    end
  end
end

local function plane_key(normal)
  local function rounded(part)
    return math.floor(part * 7 + 0.4321)
  end
  return rounded(normal.x) * 400 + rounded(normal.y) * 20 + rounded(normal.z)
end

-- The texture coordinates at a point, if it lies in the triangle.
local function uv_at(triangle, point)
  if math.abs((point - triangle[1].position):dot(triangle.normal)) > 0.05 then
    return nil
  end
  local u, v = 0, 0
  for corner = 1, 3 do
    local a, b = triangle[corner % 3 + 1].position, triangle[(corner + 1) % 3 + 1].position
    local share = (a - point):cross(b - point):dot(triangle.normal) / 2 / triangle.area
    if share < -1e-6 then
      return nil
    end
    u, v = u + share * triangle[corner].uv[1], v + share * triangle[corner].uv[2]
  end
  return u, v
end

-- Of the middles of the compiled triangles: the share that the source also draws, and the share that it gives the
-- same pixel of the texture. Compilers keep some faces that look into sky or into detail; those are not counted.
local function compare(source, compiled)
  local by_plane, count, covered, aligned = {}, 0, 0, 0
  local world = carom.world(source)
  each_triangle(source, function(triangle)
    local key = plane_key(triangle[1].normal)
    by_plane[key] = by_plane[key] or {}
    table.insert(by_plane[key], triangle)
  end)
  each_triangle(compiled, function(triangle, mesh)
    local middle = (triangle[1].position + triangle[2].position + triangle[3].position) / 3
    local is_buried = carom.has(world:contents(middle + triangle.normal * 0.3), carom.mask("solid", "sky"))
    if triangle.area < 16 or mesh.kind or is_buried then
      return
    end
    local u, v = uv_at(triangle, middle)
    count = count + 1
    for _, other in ipairs(by_plane[plane_key(triangle[1].normal)] or {}) do
      local other_u, other_v = uv_at(other, middle)
      if other_u then
        covered = covered + 1
        aligned = aligned + (math.abs(u - other_u) + math.abs(v - other_v) < 1 and 1 or 0)
        return
      end
    end
  end)
  return covered / count, aligned / count
end

describe("a .map is drawn as its compiler drew it:", function()
  for _, name in ipairs({
    "quake1/id_start",
    "quake1/lq_e0m7",
    "quake1/lqdm12",
    "quake1-variants/lqdm11",
    "quake2/q2_areaportals",
    "halflife/hl",
  }) do
    it(name, function()
      local path = shared.path("corpus/" .. name)
      local covered, aligned = compare(load(path .. ".map"), load(path .. ".bsp"))
      assert(covered > 0.998 and aligned > 0.998, ("%g covered, %g aligned"):format(covered, aligned))
    end)
  end
end)

-- Faces that meet in one plane have their light in different parts of the lightmap. Gives the mean step in light
-- where they meet, as a share of the mean step between places that have nothing to do with each other.
local function seam_share(map)
  local lightmap, seen, lights, across = map:lightmap(), {}, {}, 0
  each_triangle(map, function(triangle)
    for _, vertex in ipairs(triangle) do
      local key, uv = tostring(vertex.position) .. plane_key(vertex.normal), vertex.lightmap_uv
      local first = seen[key]
      if first and (first[1] ~= uv[1] or first[2] ~= uv[2]) then
        lights[#lights + 1] = meshes.light(lightmap, uv)[1]
        across = across + math.abs(lights[#lights] - meshes.light(lightmap, first)[1])
      end
      seen[key] = first or uv
    end
  end)
  local apart = 0
  for i, light in ipairs(lights) do
    apart = apart + math.abs(light - lights[(i * 7919) % #lights + 1])
  end
  return across / apart
end

describe("light runs on from face to face in", function()
  for _, path in ipairs({
    shared.path("corpus/quake1/lq_e0m1.bsp"),
    shared.path("corpus/quake1-variants/example_q1.bsp"),
    shared.path("corpus/halflife/example-halflife.bsp"),
    shared.path("corpus/quake2/lq_e0m1-quake2.bsp"),
    shared.path("corpus/quake2/example.bsp"),
    shared.openarena("oa_dm3"),
  }) do
    it(path, function()
      local share = seam_share(load(path))
      assert(share < 0.2, share)
    end)
  end
end)

describe("OpenArena", function()
  it("is drawn with the triangles of each map facing as their normals do", function()
    for _, name in ipairs(shared.openarena_names()) do
      local area, reversed = 0, 0
      each_triangle(load(shared.openarena(name)), function(triangle)
        local normal = triangle[1].normal + triangle[2].normal + triangle[3].normal
        area = area + triangle.area
        reversed = reversed + (triangle.normal:dot(normal) < 0 and triangle.area or 0)
      end)
      assert(reversed / area < 0.001, name)
    end
  end)
end)
