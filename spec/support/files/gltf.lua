-- Writes small glTF files. A file is a plain table of the JSON, which a spec may change at will, and the bytes
-- of its one buffer.
local dkjson = require("dkjson")
local pack = require("spec.support.files.records").pack

local gltf = { TRIANGLE = { 0, 0, 0, 1, 0, 0, 0, 1, 0 } }

local File = {}
File.__index = File

local COMPONENTS = { [5120] = "i1", [5121] = "i1", [5122] = "i2", [5123] = "i2", [5125] = "i4", [5126] = "f" }
local WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT4 = 16 }
local ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

local function base64(bytes)
  return (
    bytes:gsub("..?.?", function(group)
      local a, b, c = (group .. "\0\0"):byte(1, 3)
      local bits, digits = (a * 256 + b) * 256 + c, ""
      for _ = 1, 4 do
        digits, bits = ALPHABET:sub(bits % 64 + 1, bits % 64 + 1) .. digits, math.floor(bits / 64)
      end
      return digits:sub(1, #group + 1) .. ("="):rep(3 - #group)
    end)
  )
end

local function sorted_keys(value, keys, seen)
  for key, member in pairs(value) do
    if type(key) == "string" and not seen[key] then
      seen[key], keys[#keys + 1] = true, key
    end
    if type(member) == "table" then
      sorted_keys(member, keys, seen)
    end
  end
  return keys
end

-- Adds to a top-level array, and gives the index as glTF counts.
function File:add(array, item)
  self.json[array] = self.json[array] or {}
  table.insert(self.json[array], item)
  return #self.json[array] - 1
end

function File:view(numbers, component)
  local fields = {}
  for index, number in ipairs(numbers) do
    fields[index] = pack(COMPONENTS[component], number)
  end
  local bytes = table.concat(fields)
  local view = self:add("bufferViews", { buffer = 0, byteOffset = #self.bytes, byteLength = #bytes })
  self.bytes = self.bytes .. bytes .. ("\0"):rep(-#bytes % 4)
  return view
end

function File:accessor(numbers, kind, component)
  component = component or 5126
  local view, count = self:view(numbers, component), math.floor(#numbers / WIDTHS[kind])
  return self:add("accessors", { bufferView = view, componentType = component, type = kind, count = count })
end

-- Gives the mesh's index and its one primitive.
function File:mesh(positions, indices, index_type)
  local primitive = { attributes = { POSITION = self:accessor(positions, "VEC3") } }
  primitive.indices = indices and self:accessor(indices, "SCALAR", index_type or 5123)
  return self:add("meshes", { primitives = { primitive } }), primitive
end

local BOX_INDICES = {
  0,
  2,
  3,
  0,
  3,
  1,
  4,
  5,
  7,
  4,
  7,
  6,
  0,
  1,
  5,
  0,
  5,
  4,
  2,
  6,
  7,
  2,
  7,
  3,
  0,
  4,
  6,
  0,
  6,
  2,
  1,
  3,
  7,
  1,
  7,
  5,
}

local AXIS_BITS = { 1, 2, 4 }

-- One mesh of boxes that face outward. Each is six numbers: its lowest corner, then its highest.
function File:boxes(...)
  local positions, indices = {}, {}
  for number, box in ipairs({ ... }) do
    for corner = 0, 7 do
      for axis, bit in ipairs(AXIS_BITS) do
        positions[#positions + 1] = box[axis + 3 * (math.floor(corner / bit) % 2)]
      end
    end
    for _, index in ipairs(BOX_INDICES) do
      indices[#indices + 1] = 8 * (number - 1) + index
    end
  end
  return self:mesh(positions, indices)
end

function File:root(node)
  table.insert(self.json.scenes[1].nodes, self:add("nodes", node))
  return node
end

function File:encode(uri)
  self.json.buffers = self.json.buffers or { { byteLength = #self.bytes } }
  self.json.buffers[1].uri = uri
  local keys = sorted_keys(self.json, {}, {})
  table.sort(keys)
  return dkjson.encode(self.json, { keyorder = keys, indent = true })
end

function File:text()
  return self:encode("data:application/octet-stream;base64," .. base64(self.bytes))
end

function gltf.container(text, bytes)
  text = text .. (" "):rep(-#text % 4)
  local chunks = pack("i4 s4", #text, "JSON") .. text .. pack("i4 s4", #bytes, "BIN") .. bytes
  return pack("s4 i4 i4", "glTF", 2, 12 + #chunks) .. chunks
end

function File:glb()
  return gltf.container(self:encode(nil), self.bytes)
end

function gltf.new()
  local json = { asset = { version = "2.0" }, scene = 0, scenes = { { nodes = {} } } }
  return setmetatable({ json = json, bytes = "" }, File)
end

-- A file of one node with one mesh. Gives the file, the primitive and the node.
function gltf.single(positions, indices, index_type)
  local file = gltf.new()
  local mesh, primitive = file:mesh(positions or gltf.TRIANGLE, indices, index_type)
  return file, primitive, file:root({ mesh = mesh })
end

return gltf
