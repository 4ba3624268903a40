-- From accessors down to bytes. Only the buffers that geometry uses are fetched, each once, so a missing
-- image or animation does no harm.
local core = require("carom.core")
local files = require("carom.formats.files")

---A stretch of a string, which saves copying it.
---@alias carom.gltf.Slice { bytes: string, offset: integer, length: integer }

---@alias carom.gltf.ReadFile fun(name: string, only_to_draw?: boolean): string?, string?

---What the C module takes for an accessor.
---@class carom.gltf.Accessor
---@field count integer
---@field width integer
---@field stride? integer
---@field sparse_count integer
---@field elements? carom.gltf.Slice

---@class carom.gltf.Buffers
---@field only_to_draw? boolean the files that are fetched from now on have nothing that collides
---@field package read_file? carom.gltf.ReadFile
---@field package chunk? carom.gltf.Slice the binary chunk of a GLB
---@field package fetched table<integer, carom.gltf.Slice>
---@field package named table<string, string>
---@field package total number the bytes of the files that were read
local Buffers = {}
Buffers.__index = Buffers

local TOTAL_LIMIT = 1024 * 1024 * 1024
local WIDTHS = { SCALAR = 1, VEC2 = 2, VEC3 = 3, VEC4 = 4, MAT4 = 16 }

local function unescape(uri)
  if not uri:find("%", 1, true) then
    return uri
  end
  return (uri:gsub("%%(%x%x)", function(digits)
    return string.char(tonumber(digits, 16))
  end))
end

---@param uri string
---@return string? bytes
---@return string? message
local function decode_data(uri)
  local comma = uri:find(",", 1, true)
  if not comma then
    return nil, "it has no comma before its data"
  end
  local data = unescape(uri:sub(comma + 1))
  if uri:sub(1, comma):find(";[Bb][Aa][Ss][Ee]64,$") then
    return core.gltf_base64(data)
  end
  return data
end

---The name is confined here, since the program's own `read` may take any path.
---@param uri string
---@return string? bytes
---@return string? message
function Buffers:read_named(uri)
  if uri:find("^%a[%w+.-]+:") then
    return nil, "it is a URL, not a file in the map's folder"
  end
  local name, message = files.confine(unescape(uri))
  if not (name and self.read_file) then
    return nil, message or "the `read` option is needed to open other files"
  elseif not self.named[name] then
    local bytes, reason = self.read_file(name, self.only_to_draw)
    if type(bytes) ~= "string" then
      return nil, type(reason) == "string" and reason or "`read` gave no string for it"
    end
    self.named[name], self.total = bytes, self.total + #bytes
  end
  if self.total > TOTAL_LIMIT then
    return nil, "the buffers together are larger than the limit of 1 GiB"
  end
  return self.named[name]
end

---@param buffer carom.gltf.Item
---@return carom.gltf.Slice
function Buffers:fetch(buffer)
  if buffer.key == 0 and self.chunk and not buffer:get("uri"):exists() then
    return self.chunk
  end
  local uri = buffer:get("uri"):string()
  local is_data = uri:find("^[Dd][Aa][Tt][Aa]:")
  local bytes, message
  if is_data then
    bytes, message = decode_data(uri)
  else
    bytes, message = self:read_named(uri)
  end
  if not bytes then
    buffer:refuse(
      "cannot be read from %s: %s",
      is_data and "its data URI" or '"' .. uri:sub(1, 200) .. '"',
      message
    )
  end
  return { bytes = bytes, offset = 0, length = #bytes }
end

---@param buffer carom.gltf.Item
---@return carom.gltf.Slice
function Buffers:contents(buffer)
  if not self.fetched[buffer.key] then
    local slice, stated = self:fetch(buffer), buffer:get("byteLength"):integer(0)
    if slice.length < stated then
      buffer:refuse("is cut short: it has %d of its %.0f bytes", slice.length, stated)
    end
    self.fetched[buffer.key] = slice
  end
  return self.fetched[buffer.key]
end

local COMPRESSIONS = { "EXT_meshopt_compression", "KHR_meshopt_compression" }

---A compressed view may have a plain copy to fall back on; if not, its buffer has no bytes.
---@param view carom.gltf.Item
---@param buffer carom.gltf.Item
local function refuse_meshopt(view, buffer)
  for _, name in ipairs(COMPRESSIONS) do
    if view:get("extensions"):get(name):exists() and buffer.key ~= 0 and not buffer:get("uri"):exists() then
      view:refuse("is compressed with meshopt (%s), which is not supported", name)
    end
  end
end

---From the `byteOffset` of an accessor, or of its sparse data, to the end of its buffer view.
---@param user carom.gltf.Item
---@return carom.gltf.Slice
---@return integer stride
function Buffers:slice(user)
  local view = user:get("bufferView"):follow("bufferViews")
  local buffer = view:get("buffer"):follow("buffers")
  refuse_meshopt(view, buffer)
  local whole = self:contents(buffer)
  local offset, length = view:get("byteOffset"):integer(0), view:get("byteLength"):integer()
  local skipped = user:get("byteOffset"):integer(0)
  if offset + length > whole.length then
    view:refuse("runs past the end of its buffer")
  elseif skipped > length then
    user:refuse("starts past the end of its buffer view")
  end
  return { bytes = whole.bytes, offset = whole.offset + offset + skipped, length = length - skipped },
    view:get("byteStride"):integer(0)
end

---@param index carom.gltf.Item names the accessor
---@param kind "SCALAR"|"VEC2"|"VEC3"|"VEC4"|"MAT4"
---@return carom.gltf.Accessor
function Buffers:accessor(index, kind)
  local item = index:follow("accessors")
  if item:get("type"):string() ~= kind then
    item:get("type"):expect(("%s, to serve as %s"):format(kind, index:path()))
  end
  local sparse = item:get("sparse")
  local accessor = {
    number = item.key,
    count = item:get("count"):integer(),
    type = item:get("componentType"):integer(),
    width = WIDTHS[kind],
    normalized = item:get("normalized").value == true,
    sparse_count = sparse:exists() and sparse:get("count"):integer() or 0,
  }
  if item:get("bufferView"):exists() then
    accessor.elements, accessor.stride = self:slice(item)
  end
  if accessor.sparse_count > 0 then
    accessor.sparse_type = sparse:get("indices"):get("componentType"):integer()
    accessor.sparse_indices = self:slice(sparse:get("indices"))
    accessor.sparse_elements = self:slice(sparse:get("values"))
  end
  return accessor
end

---@param chunk? carom.gltf.Slice
---@param read_file? carom.gltf.ReadFile
---@return carom.gltf.Buffers
return function(chunk, read_file)
  return setmetatable({ chunk = chunk, read_file = read_file, fetched = {}, named = {}, total = 0 }, Buffers)
end
