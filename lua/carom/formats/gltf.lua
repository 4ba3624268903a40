-- glTF 2.0, as JSON or in its binary container, GLB. This file opens the container and decides whether the
-- file can be read at all; those in gltf/ do the reading.
local add_entities = require("carom.formats.gltf.entities")
local add_looks = require("carom.formats.gltf.looks")
local add_meshes = require("carom.formats.gltf.meshes")
local assign_bodies = require("carom.formats.gltf.bodies")
local core = require("carom.core")
local json = require("carom.formats.gltf.json")
local new_buffers = require("carom.formats.gltf.buffers")
local physics = require("carom.formats.gltf.physics")
local plans = require("carom.formats.gltf.plans")
local read_nodes = require("carom.formats.gltf.nodes")

local gltf = {}

local GLB_HEADER, CHUNK_HEADER = 12, 8
local DETECT_BYTES = 4096

local COMPRESSIONS = {
  KHR_draco_mesh_compression = "Draco",
  EXT_meshopt_compression = "meshopt",
  KHR_meshopt_compression = "meshopt",
}

-- Words in the names of the extensions that are either read, or known to leave geometry alone.
local UNDERSTOOD = { "texture", "material", "light", "technique", "mesh_quantization", "mesh_gpu_instancing" }

---@param bytes string
---@param offset integer from 0
---@return integer
local function uint32(bytes, offset)
  local a, b, c, d = bytes:byte(offset + 1, offset + 4)
  return ((d * 256 + c) * 256 + b) * 256 + a
end

local function is_glb(bytes)
  return bytes:sub(1, 4) == "glTF"
end

local function refuse_version(version)
  json.refuse("glTF %s is not supported; export the file as glTF 2.0", version)
end

---The first chunk of each of the two kinds; the format lets others be ignored.
---@param bytes string
---@return string text
---@return carom.gltf.Slice? binary
local function split_glb(bytes)
  if #bytes >= GLB_HEADER and uint32(bytes, 4) ~= 2 then
    refuse_version(("%.0f.0"):format(uint32(bytes, 4)))
  elseif #bytes < GLB_HEADER or uint32(bytes, 8) > #bytes then
    json.refuse("the GLB file is cut short")
  end
  local offset, total, text, binary = GLB_HEADER, uint32(bytes, 8), nil, nil
  while offset + CHUNK_HEADER <= total and not (text and binary) do
    local length, kind = uint32(bytes, offset), bytes:sub(offset + 5, offset + 8)
    offset = offset + CHUNK_HEADER
    if offset + length > total then
      json.refuse("a chunk runs past the end of the GLB file")
    elseif kind == "JSON" then
      text = text or bytes:sub(offset + 1, offset + length)
    elseif kind == "BIN\0" then
      binary = binary or { bytes = bytes, offset = offset, length = length }
    end
    offset = offset + length
  end
  return json.need(text, "the GLB file has no JSON chunk"), binary
end

---@param root carom.gltf.Item
local function check_version(root)
  local version = root:get("asset"):get("version")
  if not version:exists() then
    json.refuse("the JSON is not glTF 2.0: it has no asset.version")
  end
  local text = type(version.value) == "number" and ("%.0f"):format(version:number()) or version:string()
  if text ~= "2" and not text:find("^2%.") then
    refuse_version(text:sub(1, 20))
  end
end

local function is_understood(extension)
  for _, word in ipairs(UNDERSTOOD) do
    if extension:find(word, 1, true) then
      return true
    end
  end
  return false
end

---Most required extensions concern looks alone, so one that is unknown gets a warning, not a refusal.
---@param builder userdata
---@param root carom.gltf.Item
---@param options carom.MapOptions
local function check_extensions(builder, root, options)
  for item in root:get("extensionsRequired"):each() do
    local name = item:string()
    if COMPRESSIONS[name] then
      json.refuse(
        "%s compression (%s) is not supported; export the file without it",
        COMPRESSIONS[name],
        name
      )
    elseif not (is_understood(name) or options.colliders and physics.EXTENSIONS[name]) then
      json.need(core.gltf_warn(builder, "ignored the required extension " .. name))
    end
  end
end

---A file with meshes and no node to place them would otherwise load as nothing, without a word.
---@param builder userdata
---@param root carom.gltf.Item
---@param nodes carom.gltf.Node[]
local function warn_if_empty(builder, root, nodes)
  if #nodes == 0 and root:get("meshes"):count() > 0 then
    json.need(core.gltf_warn(builder, "skipped every mesh: the scene has no nodes"))
  end
end

local function read(builder, bytes, options, read_file)
  local text, binary = bytes, nil
  if is_glb(bytes) then
    text, binary = split_glb(bytes)
  end
  text = core.text_decode(text)
  json.need(core.gltf_begin(builder, is_glb(bytes), text))
  local root = json.parse(text)
  check_version(root)
  check_extensions(builder, root, options)
  local nodes = read_nodes(root)
  warn_if_empty(builder, root, nodes)
  nodes = assign_bodies(builder, nodes, options.colliders)
  local reader = plans.reader(builder, new_buffers(binary, read_file))
  add_meshes(reader, nodes)
  if options.draw then
    add_looks(reader, nodes)
  end
  add_entities(builder, root, nodes)
end

---An editor's .map also starts with a brace and a quoted key, but no colon follows the key there. JSON
---with comments is taken too, so that it is refused as what it is.
---@param bytes string
---@return boolean
function gltf.detect(bytes)
  if is_glb(bytes) then
    return true
  end
  local start = (core.text_decode(bytes:sub(1, DETECT_BYTES)) or ""):gsub("%f[%S]//[^\n]*", "")
  return start:find('^%s*{%s*"[^"]*"%s*:') ~= nil
end

---@param builder userdata
---@param bytes string
---@param options carom.MapOptions
---@param read_file? carom.gltf.ReadFile
---@return true? succeeded
---@return string? message
function gltf.read(builder, bytes, options, read_file)
  return json.attempt(read, builder, bytes, options, read_file)
end

return gltf
