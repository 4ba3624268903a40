-- What a map keeps for drawing. C holds the triangles in batches, one for each model, part and surface. Here they
-- are sorted under the names that `map:meshes` takes.
local check = require("carom.check")
local core = require("carom.core")

---The triangles of one material. Every array is flat.
---@class carom.DrawMesh
---@field surface string The name of the material or texture; empty if it has none.
---@field kind? "sky"|"liquid"
---@field positions number[] Three numbers a vertex.
---@field normals number[] Three numbers a vertex.
---@field uvs number[] Two numbers a vertex: 0, 0 is the top left of the texture, and 1, 1 its bottom right.
---@field lightmap_uvs? number[] The same for `map:lightmap()`, if there is one.
---@field colors? number[] Four numbers a vertex, from 0 to 1, where the file has colours.
---@field indices integer[] Three vertices a triangle, anticlockwise from the front, counted from 1.

---@class carom.Lightmap
---@field width integer
---@field height integer
---@field pixels string Four bytes a pixel, red, green, blue and alpha, row by row from the top.

---@class carom.DrawMaterial
---@field surface string
---@field kind? "sky"|"liquid"
---@field size number[]
---@field batches integer[]

---By a model's name, its materials in the order of the file.
---@alias carom.Drawing table<string, carom.DrawMaterial[]>

-- In pixels, for a texture whose size neither the file nor the caller gives.
local DEFAULT_SIZE = 64

local function size_of(batch, texture_size)
  if texture_size then
    local width, height = texture_size(batch.surface, batch.width, batch.height)
    if width then
      local call = ('options.texture_size("%s")'):format(batch.surface)
      check.positive(width, "the width from " .. call)
      check.positive(height, "the height from " .. call)
      return { width, height }
    end
  end
  return { batch.width or DEFAULT_SIZE, batch.height or DEFAULT_SIZE }
end

---Call it between finishing the builder and taking its results.
---@param builder userdata
---@param texture_size? function
---@return carom.Drawing
local function index(builder, texture_size)
  local drawing, by_surface, sizes = {}, {}, {}
  local function file_under(name, batch)
    drawing[name], by_surface[name] = drawing[name] or {}, by_surface[name] or {}
    local material = by_surface[name][batch.surface]
    if not material then
      material = { surface = batch.surface, size = sizes[batch.surface], batches = {} }
      by_surface[name][batch.surface] = material
      table.insert(drawing[name], material)
    end
    material.kind = material.kind or batch.kind
    table.insert(material.batches, batch.number)
  end
  for _, batch in ipairs(core.drawing_batches(builder)) do
    sizes[batch.surface] = sizes[batch.surface] or size_of(batch, texture_size)
    local model = "*" .. batch.model
    file_under(model, batch)
    if batch.part and batch.part ~= model then
      file_under(batch.part, batch)
    end
  end
  return drawing
end

---@param builder userdata
---@param materials carom.DrawMaterial[]
---@return carom.DrawMesh[]
local function meshes(builder, materials)
  local list = {}
  for at, material in ipairs(materials) do
    local mesh = { surface = material.surface, kind = material.kind }
    mesh.indices, mesh.positions, mesh.normals, mesh.uvs, mesh.lightmap_uvs, mesh.colors =
      core.drawing_mesh(builder, material.batches, material.size[1], material.size[2])
    list[at] = mesh
  end
  return list
end

return { index = index, meshes = meshes }
