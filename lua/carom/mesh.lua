-- Triangle meshes that a script makes, and the names of their surfaces.
local check = require("carom.check")
local core = require("carom.core")
local shape = require("carom.shape")

---@class carom.MeshOptions
---@field surfaces? string|(string|false)[] One name for all triangles, or one for each; `false` for none.

local OPTIONS = { surfaces = true }

-- In a snapshot, a mesh with names is a kind of its own. Its numbers are the count of triangles, then nine
-- coordinates and a surface number for each, then each name as its length and its bytes.
local STORED_KIND, TRIANGLE_SIZE = "named mesh", 10

local function check_indices(indices, vertex_count)
  if #check.table(indices, "indices") % 3 ~= 0 then
    check.fail("indices must have three numbers for each triangle, not %d in all", #indices)
  end
  for at = 1, #indices do
    local index = rawget(indices, at)
    if type(index) ~= "number" or not (index >= 1 and index <= vertex_count and index % 1 == 0) then
      check.integer(index, "indices[" .. at .. "]", 1, vertex_count)
    end
  end
end

---@return string[] names Each name once.
---@return integer[] numbers For each triangle, its place in `names`, or 0.
local function number_surfaces(surfaces, count)
  local is_list = type(surfaces) ~= "string"
  if is_list and #check.table(surfaces, "options.surfaces") ~= count then
    check.fail("options.surfaces must have a name for each of the %d triangles, not %d", count, #surfaces)
  end
  local names, numbers, number_of = {}, {}, { [false] = 0, [""] = 0 }
  for triangle = 1, count do
    local name = surfaces
    if is_list then
      name = surfaces[triangle]
    end
    if not number_of[name] then
      names[#names + 1] = check.string(name, "options.surfaces[" .. triangle .. "]")
      number_of[name] = #names
    end
    numbers[triangle] = number_of[name]
  end
  return names, numbers
end

local function stored_numbers(self)
  local numbers = core.shape_mesh_numbers(self[1])
  for _, name in ipairs(self._surfaces) do
    numbers[#numbers + 1] = #name
    for at = 1, #name do
      numbers[#numbers + 1] = name:byte(at)
    end
  end
  return numbers
end

local function named_mesh(flat, indices, names, numbers)
  local fields = { _stored_kind = STORED_KIND, _stored_numbers = stored_numbers }
  return shape.wrap(core.shape_mesh(flat, indices, numbers, #names), "mesh", names, fields)
end

---Solid triangles, to be placed in a world.
---@param vertices carom.Vector[]|number[]
---@param indices? integer[] Three for each triangle, counted from 1. Without them, each three vertices are one.
---@param options? carom.MeshOptions
---@return carom.Shape
local function mesh(vertices, indices, options)
  local flat = shape.read_points(vertices, "vertices")
  if indices ~= nil then
    check_indices(indices, #flat / 3)
  elseif #flat % 9 ~= 0 then
    check.fail("vertices must come three to a triangle when there are no indices, not %d in all", #flat / 3)
  end
  check.options(options, "options", OPTIONS)
  if options and options.surfaces ~= nil then
    local names, numbers =
      number_surfaces(options.surfaces, math.floor(indices and #indices / 3 or #flat / 9))
    if #names > 0 then
      return named_mesh(flat, indices, names, numbers)
    end
  end
  return shape.wrap(core.shape_mesh(flat, indices), "mesh")
end

function shape.rebuild.mesh(numbers)
  return mesh(numbers)
end

shape.rebuild[STORED_KIND] = function(stored)
  local flat, numbers, names, at = {}, {}, {}, 1
  for triangle = 1, check.integer(stored[1], "count", 0, (#stored - 1) / TRIANGLE_SIZE) do
    for index = 1, TRIANGLE_SIZE - 1 do
      flat[#flat + 1] = stored[at + index]
    end
    at = at + TRIANGLE_SIZE
    numbers[triangle] = stored[at]
  end
  while at < #stored do
    local letters = {}
    for index = 1, check.integer(stored[at + 1], "length", 1, #stored - at - 1) do
      letters[index] = string.char(stored[at + 1 + index])
    end
    names[#names + 1], at = table.concat(letters), at + 1 + #letters
  end
  return named_mesh(shape.read_points(flat, "vertices"), nil, names, numbers)
end

return mesh
