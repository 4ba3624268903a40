-- Whatever is done to a glTF file, it loads to finite triangles or is refused with a message: nothing raises.
local carom = require("carom")
local dkjson = require("dkjson")
local gltf = require("spec.support.files.gltf")
local records = require("spec.support.files.records")
local seeded = require("spec.support.random")

local ROUNDS = tonumber(os.getenv("CAROM_MUTATIONS")) or 250

local STRANGE =
  { 0, 1, 2, 3, 5, 7, -1, 0.5, 255, 5121, 5125, 65536, 2147483648, 4294967295, 4294967296, 1e300, 1e-300 }
for _, value in ipairs({
  "",
  "VEC4",
  "%s",
  true,
  false,
  dkjson.null,
  {},
  { 0 },
  { {} },
  { 0, 0, 0 },
  { a = 1 },
}) do
  STRANGE[#STRANGE + 1] = value
end

local function every_feature()
  local file, primitive, node = gltf.single({ 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 }, { 0, 1, 3, 2 })
  local pair = file:accessor({ 1, 1, 1, 2, 2, 2 }, "VEC3")
  primitive.mode, primitive.material, primitive.targets =
    5, file:add("materials", { name = "stone" }), { { POSITION = 0 } }
  primitive.attributes.NORMAL, primitive.attributes.COLOR_0, primitive.targets[1].NORMAL = 0, 0, 0
  primitive.attributes.TEXCOORD_0 = file:accessor({ 0, 0, 1, 0, 1, 1, 0, 1 }, "VEC2")
  local moved = { KHR_texture_transform = { rotation = 1, scale = { 2, 3 }, texCoord = 0 } }
  file.json.materials[1].pbrMetallicRoughness = { baseColorTexture = { extensions = moved } }
  file.json.bufferViews[1].byteStride = 12
  file.json.accessors[1].sparse = {
    count = 2,
    indices = { bufferView = file:view({ 1, 2 }, 5121), componentType = 5121, byteOffset = 0 },
    values = { bufferView = file.json.accessors[pair + 1].bufferView },
  }
  node.weights, node.skin = { 0.5 }, file:add("skins", { joints = { 0 } })
  node.extensions = { EXT_mesh_gpu_instancing = { attributes = { SCALE = pair } } }
  node.children = {
    file:add("nodes", { mesh = 0, matrix = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 } }),
    file:add(
      "nodes",
      { name = "a.001", rotation = { 0, 0, 0, 1 }, scale = { 1, 2, 3 }, extras = { b = { 1, { c = 2 } } } }
    ),
  }
  file.json.extensionsRequired, file.json.buffers =
    { "KHR_materials_unlit" }, { { byteLength = #file.bytes } }
  return file
end

local function every_collider()
  local file = gltf.new()
  local mesh = file:boxes({ 0, 0, 0, 1, 1, 1 }, { 1, 0, 0, 2, 1, 3 })
  local function khr(body)
    return { KHR_physics_rigid_bodies = body }
  end
  file.json.extensions = {
    KHR_implicit_shapes = {
      shapes = {
        { type = "cylinder", cylinder = { height = 2, radiusTop = 0 } },
        { type = "plane", plane = { sizeX = 2 } },
      },
    },
    OMI_physics_shape = { shapes = { { type = "convex", convex = { mesh = mesh } } } },
    OMI_collider = { colliders = { { type = "box", size = { 1, 2, 3 }, isTrigger = true } } },
  }
  local part = file:add("nodes", { extensions = khr({ trigger = { geometry = { shape = 0 } } }) })
  local handle =
    file:add("nodes", { mesh = mesh, scale = { -1, 2, 1 }, extras = { collision = "box", visible = false } })
  file:root({ children = { part }, extensions = khr({ trigger = { nodes = { part } } }) })
  file:root({ mesh = mesh, children = { handle }, extras = { classname = "func_door", collision = "mesh" } })
  file:root({ mesh = mesh, name = "pool-col", extras = { contents = "water" } })
  file:root({ extensions = khr({ collider = { geometry = { node = 3, convexHull = true } } }) })
  file:root({ extensions = khr({ collider = { geometry = { shape = 1 } } }) })
  file:root({
    extensions = { OMI_physics_body = { motion = { type = "dynamic" }, collider = { shape = 0 } } },
  })
  file:root({ extensions = { OMI_collider = { collider = 0 } } })
  file.json.buffers = { { byteLength = #file.bytes } }
  return file
end

local function places_in(value, places)
  local keys = {}
  for key in pairs(value) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  for _, key in ipairs(keys) do
    places[#places + 1] = { value, key }
    if type(value[key]) == "table" then
      places_in(value[key], places)
    end
  end
  return places
end

local function with_strange_values(random, make)
  local file = (make or every_feature)()
  local places = places_in(file.json, {})
  for _ = 1, random(2) do
    local place = places[random(#places)]
    place[1][place[2]] = STRANGE[random(#STRANGE + 3)]
  end
  return gltf.container(dkjson.encode(file.json), file.bytes)
end

local ORIGINALS = { every_feature():glb(), every_feature():text() }

local function with_changed_bytes(random)
  local bytes = ORIGINALS[random(2)]
  for _ = 1, random(3) do
    local source = random(#bytes)
    local replacement = random(2) == 1 and string.char(random(0, 255))
      or bytes:sub(source, source + random(0, 3))
    bytes = records.overwrite(bytes, random(0, #bytes - 1), replacement)
  end
  return bytes
end

local function survives(mutate, seed, colliders)
  local random, loaded = seeded(seed), 0
  for round = 1, ROUNDS do
    local ran, map, message =
      pcall(carom.parse, mutate(random), { format = "gltf", colliders = colliders, draw = round % 2 == 0 })
    assert(ran and (map or type(message) == "string"), ("round %d: %s"):format(round, tostring(map)))
    for _, number in ipairs(map and map:triangles() or {}) do
      assert(math.abs(number) <= 1e15, "a coordinate is not finite")
    end
    loaded = loaded + (map and 1 or 0)
  end
  assert(
    loaded > ROUNDS / 50 and loaded < ROUNDS * 0.9,
    "the mutations are too harsh or too mild: " .. loaded
  )
end

describe("a mutated glTF file", function()
  it("starts as a valid one", function()
    assert.equal(6, assert(carom.parse(ORIGINALS[1])):stats().triangles)
  end)

  it("loads or is refused, with any value in any place", function()
    survives(with_strange_values, 1)
  end)

  it("loads or is refused, with any value among its colliders", function()
    assert.equal(4, assert(carom.parse(every_collider():glb(), { colliders = true })):stats().models)
    survives(function(random)
      return with_strange_values(random, every_collider)
    end, 3, true)
  end)

  it("loads or is refused, with bytes changed", function()
    survives(with_changed_bytes, 2)
  end)
end)
