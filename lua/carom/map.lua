-- Maps: a file is read into a map builder, which is finished into shapes. No reader calls Lua, so the
-- `contents` option is applied here, between the two steps.
local check = require("carom.check")
local contents = require("carom.contents")
local core = require("carom.core")
local drawing = require("carom.drawing")
local files = require("carom.formats.files")
local gltf = require("carom.formats.gltf")
local seal = require("carom.seal")
local shape = require("carom.shape")

---@class carom.MapOptions
---@field up? "z"|"y" Turns the map so that this axis is up.
---@field meter? number Scales the map to this many units in a metre.
---@field format? string `"bsp"`, `"map"`, `"obj"` or `"gltf"`, in place of telling it by the content.
---@field read? fun(name: string): string?, string? Supplies the files that the map refers to.
---@field curves? boolean `false` leaves Quake 3 patches out.
---@field colliders? boolean In glTF, only what Godot's suffixes or a physics extension mark collides.
---@field contents? fun(surface_name: string): string|integer|false|nil Overrides a surface's contents.
---@field draw? boolean Also keeps what `map:meshes` and `map:lightmap` give.
---@field texture_size? fun(surface_name: string, width?: integer, height?: integer): number?, number? In pixels.

---@class carom.MapStats
---@field brushes integer The brushes in the file; where it stores none, the convex pieces made from it.
---@field triangles integer The triangles of meshes and patches.
---@field models integer The brush models, apart from the world.
---@field bytes integer The memory that the geometry holds.

---A loaded file. It never changes, and any number of worlds can share it.
---@class carom.Map
---@field format string Such as `"ibsp46"`, `"map-valve220"` or `"glb"`.
---@field game? "quake"|"quake2"|"quake3"|"halflife" Whose rules it was made for; nil for a mesh.
---@field up "z"|"y"
---@field meter number The units in a metre.
---@field warnings string[] What was skipped, where and why.
---@field entities table<string, string>[] The entity definitions, as the file has them.
---@field _shape carom.Shape The world model.
---@field _digest string Of the source files and of the options that change their geometry.
---@field _skin number The default skin, at 32 units a metre.
---@field _source { up: "z"|"y", meter: number } The file's own convention, which `entities` stays in.
---@field _omitted table<integer, true> The definitions that a compiler would have dropped.
---@field package _builder userdata
---@field package _drawing carom.Drawing|false
---@field package _surfaces string[]
---@field package _parts table<string, integer>
---@field package _models table<string, carom.Shape>
local Map = {}
local meta = { __index = Map, __name = "carom.map", __newindex = check.read_only("map", "load it again") }

local OPTIONS = {
  up = true,
  meter = true,
  format = true,
  read = true,
  curves = true,
  colliders = true,
  contents = true,
  draw = true,
  texture_size = true,
}

-- The bytes of a file this large are collected before its BVH is built, which lowers the peak of memory.
local LARGE_FILE_KIBIBYTES = 16 * 1024

-- A star and nine digits: a longer number might not fit an integer.
local MODEL_NAME_LIMIT = 10

-- The formats are the rows of the table in src/formats/load.c, and glTF, which is read in Lua.
local FORMATS = core.map_formats()
table.insert(FORMATS, { name = "gltf", variants = "glb" })

-- The `format` option takes a format's name, or any value that the format gives `map.format`.
local family_of, quoted_names = {}, {}
for index, format in ipairs(FORMATS) do
  family_of[format.name], quoted_names[index] = format.name, '"' .. format.name .. '"'
  for variant in format.variants:gmatch("%S+") do
    family_of[variant] = format.name
  end
end
local FORMAT_NAMES = table.concat(quoted_names, ", ", 1, #FORMATS - 1) .. " or " .. quoted_names[#FORMATS]

local OPTION_CHECKS = {
  { "up", check.up },
  { "meter", check.positive },
  { "format", check.string },
  { "read", check.callable },
  { "curves", check.boolean },
  { "colliders", check.boolean },
  { "contents", check.callable },
  { "draw", check.boolean },
  { "texture_size", check.callable },
}

---@return carom.MapOptions
local function checked_options(options)
  check.options(options, "options", OPTIONS)
  options = options or {}
  for _, entry in ipairs(OPTION_CHECKS) do
    local name, check_value = entry[1], entry[2]
    if options[name] ~= nil then
      check_value(options[name], "options." .. name)
    end
  end
  if options.format and not family_of[options.format] then
    check.fail("options.format must be %s, not %s", FORMAT_NAMES, check.describe(options.format))
  end
  return options
end

local function read_nothing()
  return nil, "carom.parse needs the `read` option to open other files"
end

-- For each builder, a list of what it was made from. Snapshots name a map by the digest of that, which stays the
-- same when a later release reads the file into other pieces.
local sources = setmetatable({}, { __mode = "k" })

-- A text file is the same map whichever line ends it was checked out with.
local function note_source(builder, bytes)
  local is_crlf = bytes:find("\r\n", 1, true) and not bytes:find("\0", 1, true)
  table.insert(sources[builder], core.digest({ is_crlf and bytes:gsub("\r\n", "\n") or bytes }))
end

local function read(builder, bytes, options, read_file)
  local family = family_of[options.format]
  sources[builder] = { options.curves ~= false }
  note_source(builder, bytes)
  if family == "gltf" or (not family and gltf.detect(bytes)) then
    if options.colliders then
      table.insert(sources[builder], "colliders")
    end
    return gltf.read(builder, bytes, options, function(name, only_to_draw)
      local more, message = (options.read or read_file)(name)
      if not only_to_draw then
        note_source(builder, type(more) == "string" and more or "")
      end
      return more, message
    end)
  end
  return core.builder_read(builder, bytes, family)
end

local function override(builder, surfaces, contents_of)
  for surface, name in ipairs(contents_of and surfaces or {}) do
    local given = contents_of(name)
    if given ~= nil then
      local mask = given and contents.read(given, ('options.contents("%s")'):format(name)) or 0
      table.insert(sources[builder], name .. " " .. table.concat(contents.names(mask), " "))
      local done, message = core.builder_override(builder, surface, mask)
      if not done then
        return nil, message
      end
    end
  end
  return true
end

local function wrap_model(map, handle, name)
  local origin = { digest = map._digest, name = name, up = map.up, meter = map.meter }
  return shape.wrap(handle, "model", map._surfaces, { _origin = origin })
end

local function finish(builder, options)
  local format, up, meter, skin, surfaces, game = core.builder_header(builder)
  local public = { format = format, game = game, up = options.up or up, meter = options.meter or meter }
  local map = {
    _source = { up = up, meter = meter },
    _skin = skin,
    _builder = builder,
    _surfaces = surfaces,
  }
  local done, message = override(builder, surfaces, options.contents)
  if done then
    done, message = core.builder_finish(builder, public.up, public.meter)
  end
  if not done then
    return nil, message
  end
  map._drawing = options.draw and drawing.index(builder, options.texture_size) or false
  public.entities, map._omitted, public.warnings, map._parts = core.builder_take(builder)
  map._digest, map._models = core.digest(sources[builder]), {}
  seal(map, public, meta)
  rawset(map, "_shape", wrap_model(map, core.builder_model_shape(builder, 0), "*0"))
  map._models["*0"] = map._shape
  return map
end

---@return userdata? builder
---@return string? message
local function builder_from_bytes(bytes, options, read_file)
  local builder, message = core.builder_new(options.curves ~= false, options.draw)
  if not builder then
    return nil, message
  end
  local done, cause = read(builder, bytes, options, read_file)
  if not done then
    core.builder_close(builder)
    return nil, cause
  end
  return builder
end

---@return userdata? builder
---@return string? message
local function builder_from_file(path, options)
  local bytes, read_file = files.open(path)
  if not bytes then
    return nil, read_file --[[@as string]]
  end
  return builder_from_bytes(bytes, options, read_file)
end

local function map_from_builder(name, options, builder, message)
  if builder then
    local map, cause = finish(builder, options)
    if map then
      return map
    end
    core.builder_close(builder)
    message = cause
  end
  return nil, ("%s: %s"):format(name, message)
end

---Loads a map, and tells its format by its content. `"pak0.pk3/maps/dm1.bsp"` reads from an archive.
---@param path string
---@param options? carom.MapOptions
---@return carom.Map? map
---@return string? message Names the file and the cause.
local function load(path, options)
  check.string(path, "path")
  options = checked_options(options)
  local kibibytes = collectgarbage("count")
  local builder, message = builder_from_file(path, options)
  -- LuaJIT keeps the buffer that it read through, and halves it in each collection.
  for _ = 1, 3 do
    if collectgarbage("count") - kibibytes > LARGE_FILE_KIBIBYTES then
      collectgarbage()
    end
  end
  return map_from_builder(path, options, builder, message)
end

---Reads a map from the bytes of a file.
---@param bytes string
---@param options? carom.MapOptions|integer A number is ignored: it is the size that `love.filesystem.read` adds.
---@return carom.Map? map
---@return string? message
local function parse(bytes, options)
  check.string(bytes, "bytes")
  if options == #bytes then
    options = nil
  end
  local checked = checked_options(options)
  return map_from_builder("map data", checked, builder_from_bytes(bytes, checked, read_nothing))
end

---Gives a function that looks at a file, and gives its map if it has been saved since. A file counts as saved once
---two looks in a row find the same new bytes, since an editor may be half way through writing it. If it cannot be
---loaded, the function gives nil and a message, once.
---@param path string
---@param options? carom.MapOptions
---@return fun(): carom.Map?, string?
local function watch(path, options)
  check.string(path, "path")
  local checked = checked_options(options)
  local taken = files.open(path)
  local seen = taken
  return function()
    local before, bytes, read_file = seen, files.open(path)
    seen = bytes
    if bytes ~= before or bytes == taken then
      return nil
    end
    taken = bytes
    if not bytes then
      return nil, ("%s: %s"):format(path, read_file)
    end
    return map_from_builder(path, checked, builder_from_bytes(bytes, checked, read_file))
  end
end

---The box around the world model.
---@return carom.Vec3 mins
---@return carom.Vec3 maxs
function Map:bounds()
  check.self(self, meta, "map")
  return self._shape:bounds()
end

---@return carom.MapStats
function Map:stats()
  check.self(self, meta, "map")
  return core.builder_stats(self._builder)
end

---The world model as a flat array, nine numbers a triangle, to draw or export.
---@param mask? string|integer Only what has these contents.
---@return number[]
function Map:triangles(mask)
  check.self(self, meta, "map")
  return self._shape:triangles(mask)
end

---As `model`, but gives nil for an unknown name: a file's `model` key may name anything.
---@param name string
---@return carom.Shape?
function Map:_find_model(name)
  if not self._models[name] then
    local part, number = self._parts[name], #name <= MODEL_NAME_LIMIT and name:match("^%*(%d+)$")
    local handle = part and core.builder_part_shape(self._builder, part)
      or number and core.builder_model_shape(self._builder, tonumber(number))
    self._models[name] = handle and wrap_model(self, handle, name) or nil
  end
  return self._models[name]
end

---One brush model (`"*3"`), OBJ object or glTF node, as a shape.
---@param name string
---@return carom.Shape
function Map:model(name)
  check.self(self, meta, "map")
  check.string(name, "name")
  local model = self:_find_model(name)
  if not model then
    check.wrong(name, "name", "one of map:model_names()")
  end
  return model --[[@as carom.Shape]]
end

---The names that `model` takes: brush models by number, then objects and nodes in the file's order.
---@return string[]
function Map:model_names()
  check.self(self, meta, "map")
  local names, parts = {}, self._parts
  for name in pairs(parts) do
    names[#names + 1] = name
  end
  table.sort(names, function(a, b)
    return parts[a] < parts[b]
  end)
  for number = 1, self:stats().models do
    table.insert(names, number, "*" .. number)
  end
  return names
end

---@param map carom.Map
---@return carom.Drawing
local function drawing_of(map)
  check.self(map, meta, "map")
  if not map._drawing then
    check.fail("this map has nothing to draw: load it with { draw = true }")
  end
  return map._drawing --[[@as carom.Drawing]]
end

---What to draw for the world model, or for another: one mesh for each material. Each call makes new tables.
---@param name? string As `model` takes it.
---@return carom.DrawMesh[]
function Map:meshes(name)
  local by_model = drawing_of(self)
  if name ~= nil then
    check.string(name, "name")
    if not by_model[name] then
      self:model(name)
    end
  end
  return drawing.meshes(self._builder, by_model[name or "*0"] or {})
end

---The baked light of a compiled map as one picture, if it has any.
---@return carom.Lightmap?
function Map:lightmap()
  drawing_of(self)
  return (core.drawing_lightmap(self._builder))
end

function meta.__tostring(self)
  return ("carom.map(%s)"):format(self.format)
end

---@param value any
---@return boolean
local function is(value)
  return getmetatable(value) == meta
end

return { load = load, parse = parse, watch = watch, is = is }
