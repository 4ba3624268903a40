local carom = require("carom")
local comma_locale = require("spec.support.process.comma_locale")
local gltf = require("spec.support.files.gltf")
local records = require("spec.support.files.records")
local saved = require("spec.support.files.saved")

local TRIANGLE = gltf.TRIANGLE
local SQUARE = { 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 }
local QUARTER_ABOUT_Z = { 0, 0, 0.70710678, 0.70710678 }

local function parse(file, options)
  return assert(carom.parse(type(file) == "string" and file or file:glb(), options))
end

local function refuses(file, cause, options)
  local map, message = carom.parse(type(file) == "string" and file or file:glb(), options)
  assert.is_nil(map)
  assert.matches(cause, message, 1, true)
end

local function assert_near(wanted, numbers)
  assert.equal(#wanted, #numbers)
  for index, number in ipairs(wanted) do
    assert.near(number, numbers[index], 1e-12)
  end
end

local function numbers_in(text)
  local numbers = {}
  for word in text:gmatch("%S+") do
    numbers[#numbers + 1] = tonumber(word)
  end
  return numbers
end

describe("a skinned mesh", function()
  it("ignores the transform of its own node", function()
    local file, _, node = gltf.single()
    file:root({ name = "bone" })
    node.translation, node.skin = { 100, 0, 0 }, file:add("skins", { joints = { 1 } })
    assert.same(TRIANGLE, parse(file):triangles())
  end)

  it("stands where its joints put it", function()
    local file, _, node = gltf.single()
    file:root({ translation = { 0, 5, 0 }, scale = { 2, 2, 2 } })
    local inverse_bind = file:accessor({ 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1 }, "MAT4")
    node.skin = file:add("skins", { joints = { 1 }, inverseBindMatrices = inverse_bind })
    assert.same({ 0, 3, 0, 2, 3, 0, 0, 5, 0 }, parse(file):triangles())
  end)
end)

local AXIS_BITS = { 1, 2, 4 }

describe("a mirrored cube with interleaved normals", function()
  local interleaved = {}
  for corner = 0, 7 do
    for _, scale in ipairs({ 32, 0.57735 }) do
      for _, bit in ipairs(AXIS_BITS) do
        interleaved[#interleaved + 1] = math.floor(corner / bit) % 2 * scale
      end
    end
  end
  local sides = "0 4 6 0 6 2  1 3 7 1 7 5  0 1 5 0 5 4  2 6 7 2 7 3  0 2 3 0 3 1  4 5 7 4 7 6"
  local file = gltf.new()
  local mesh = file:mesh(interleaved, numbers_in(sides))
  file.json.accessors[1].count, file.json.bufferViews[1].byteStride = 8, 24
  file:root({
    translation = { 100.5, 0, 0 },
    children = { file:add("nodes", { mesh = mesh, scale = { -1, 1, 1 } }) },
  })

  it("spans 68.5 to 100.5, and faces outward", function()
    for _, bytes in ipairs({ file:glb(), file:text() }) do
      local map = parse(bytes)
      assert.same({ carom.vec3(68.5, 0, 0), carom.vec3(100.5, 32, 32) }, { map:bounds() })
      local world = carom.world(map)
      local trace = world:trace({ 0, 16, 16 }, { 200, 16, 16 }, nil, { back_faces = false })
      assert.near(0.3425 - world.skin / 200, trace.fraction, 1e-12)
      assert.equal(carom.vec3(-1, 0, 0), trace.normal)
    end
  end)

  it("is the same under a decimal-comma locale, whenever that was set", function()
    file:root({ name = "lamp", translation = { 0.5, 1.25, 0 }, extras = { power = 2.5 } })
    local code = [[
      local comma = os.setlocale(nil, "numeric")
      for _, locale in ipairs({ comma, "C", comma }) do
        os.setlocale(locale, "numeric")
        local map = assert(require("carom").parse(%q))
        local low, high = map:bounds()
        local keys = map.entities[1]
        io.write(tostring(low.x == 68.5 and high.x == 100.5), " ", keys.origin, " ", keys.power, ";")
      end]]
    assert.equal(("true 0.5 1.25 0 2.5;"):rep(3), comma_locale(code:format(file:text())))
  end)
end)

describe("a glTF file", function()
  it("is y-up, in metres, in either container", function()
    for format, bytes in pairs({ gltf = gltf.single():text(), glb = gltf.single():glb() }) do
      local map = parse(bytes)
      assert.same({ format, "y", 1, {}, {} }, { map.format, map.up, map.meter, map.entities, map.warnings })
      assert.same(TRIANGLE, map:triangles())
    end
    assert.same({ 0, 0, 0, 32, 0, 0, 0, 0, 32 }, parse(gltf.single(), { up = "z", meter = 32 }):triangles())
  end)

  local named, primitive, node = gltf.single()
  node.name, primitive.material = "café", named:add("materials", { name = "pavé" })
  for _, form in ipairs(saved(named:text() .. "\n")) do
    it("reads the same when saved with " .. form[1], function()
      local map = parse(form[2])
      assert.same(TRIANGLE, map:model("café"):triangles())
      assert.equal("pavé", carom.world(map):trace({ 0.25, 0.25, 1 }, { 0.25, 0.25, -1 }).surface)
    end)
  end

  it("asks `read` once for each buffer that geometry uses, and for nothing else", function()
    local file, asked = gltf.single(SQUARE, { 0, 1, 3 }), {}
    file.json.buffers = { { byteLength = #file.bytes }, { uri = "animation.bin", byteLength = 4 } }
    file.json.images = { { uri = "gone.png" } }
    local function read(name)
      asked[#asked + 1] = name
      return file.bytes, #file.bytes
    end
    assert.same(TRIANGLE, parse(file:encode("my%20data.bin"), { read = read }):triangles())
    refuses(file:encode("../data.bin"), "outside the map's folder", { read = read })
    assert.same({ "my data.bin" }, asked)
    refuses(file:encode("data.bin"), "`read`")
    refuses(file:encode("data.bin"), '"data.bin": `read` gave no string', { read = function() end })
  end)

  it("takes data URIs that are escaped, wrapped or not base64", function()
    local file = gltf.single()
    local escaped = file.bytes:gsub(".", function(byte)
      return ("%%%02x"):format(byte:byte())
    end)
    assert.same(TRIANGLE, parse(file:encode("data:," .. escaped)):triangles())
    assert.same(TRIANGLE, parse((file:text():gsub("base64,AAAA", "base64,%%41A\\nAA"))):triangles())
    refuses(file:text():gsub("base64,A", "base64,*") .. "", "not valid base64")
  end)

  it("ignores extensions that leave geometry alone, and warns of required ones it does not know", function()
    local file = gltf.single()
    file.json.extensionsRequired = { "EXT_texture_webp", "KHR_materials_unlit", "ACME_wobble" }
    assert.same({ "ignored the required extension ACME_wobble" }, parse(file).warnings)
  end)

  it("is refused by name if it is compressed, unless it has a plain copy", function()
    for name, title in pairs({ KHR_draco_mesh_compression = "Draco", EXT_meshopt_compression = "meshopt" }) do
      local file, compressed = gltf.single()
      compressed.extensions, file.json.bufferViews[1].extensions =
        { [name] = { count = 3 } }, { [name] = { count = 3 } }
      assert.same(TRIANGLE, parse(file):triangles())
      file.json.extensionsRequired = { name }
      refuses(file, title)
      file.json.extensionsRequired = nil
      file.json.bufferViews[1].buffer = file:add("buffers", { byteLength = 36 })
      file.json.accessors[1].bufferView = title == "meshopt" and 0 or nil
      refuses(file, title)
    end
  end)

  it("is refused by name if it is of version 1, or other JSON", function()
    refuses('{"asset":{"version":"1.0"}}', "glTF 1.0 is not supported")
    refuses(records.overwrite(gltf.single():glb(), 4, "\1"), "glTF 1.0 is not supported")
    refuses('{"name":"package"}', "no asset.version")
  end)

  it("is refused when cut anywhere", function()
    for _, bytes in ipairs({ gltf.single():glb(), gltf.single():text() }) do
      for length = 4, #bytes - 1 do
        refuses(bytes:sub(1, length), "cut short", { format = "gltf" })
      end
    end
  end)

  it("is refused if its JSON is malformed or too much", function()
    local start = '{"asset":{"version":"2.0"},\n"extras":'
    assert.equal("gltf", parse(start .. ("["):rep(127) .. ("]"):rep(127) .. "}").format)
    refuses(start .. ("["):rep(1000000), "line 2: the JSON is nested deeper than the limit of 128")
    refuses(start .. "[" .. ("0,"):rep(8388608) .. "0]}", "more keys and values than the limit")
    refuses(start .. "NaN}", 'line 2: "NaN" is not valid JSON')
    refuses('{\n// by hand\n"asset":{}}', 'line 2: "//" is not valid JSON')
    refuses(start .. "[}]", "malformed")
    refuses(start .. "0}{}", "goes on after its end")
  end)

  it("needs dkjson only when it is read", function()
    local text, installed = gltf.single():text(), package.loaded.dkjson
    finally(function()
      package.loaded.dkjson, package.preload.dkjson = installed, nil
    end)
    package.loaded.dkjson, package.preload.dkjson = nil, error
    assert.equal("obj", parse("v 0 0 0").format)
    refuses(text, "needs the Lua module dkjson")
  end)
end)

describe("a glTF primitive", function()
  it("has indices of any width", function()
    for _, index_type in ipairs({ 5121, 5123, 5125 }) do
      assert.same(TRIANGLE, parse((gltf.single(SQUARE, { 0, 1, 3 }, index_type))):triangles())
    end
  end)

  it("may be a strip or a fan, with every triangle facing one way", function()
    local file, primitive = gltf.single(SQUARE, { 0, 1, 3, 2 })
    primitive.mode = 5
    assert.same(numbers_in("0 0 0 1 0 0 0 1 0  1 0 0 1 1 0 0 1 0"), parse(file):triangles())
    primitive.mode, primitive.indices = 6, nil
    assert.same(numbers_in("0 0 0 1 0 0 1 1 0  0 0 0 1 1 0 0 1 0"), parse(file):triangles())
  end)

  it("uses only the positions that it names, however far apart", function()
    local positions = { 0, 0, 0, 1, 0, 0 }
    for index = 7, 300 do
      positions[index] = 0 / 0
    end
    positions[301], positions[302], positions[303] = 0, 1, 0
    assert.same(TRIANGLE, parse((gltf.single(positions, { 0, 1, 100 }))):triangles())
  end)

  it("may have sparse positions, over others or over zeros", function()
    local file = gltf.single({ 0, 0, 7, 9, 9, 9, 9, 9, 9 })
    file.json.accessors[1].sparse = {
      count = 2,
      indices = { bufferView = file:view({ 1, 2 }, 5121), componentType = 5121 },
      values = { bufferView = file:view({ 5, 1, 0, 0, 0, 1, 0 }, 5126), byteOffset = 4 },
    }
    assert.same({ 0, 0, 7, 1, 0, 0, 0, 1, 0 }, parse(file):triangles())
    file.json.accessors[1].bufferView = nil
    assert.same(TRIANGLE, parse(file):triangles())
    file.json.accessors[1].sparse.indices.bufferView = file:view({ 2, 1 }, 5121)
    refuses(file:glb(), "sparse indices that do not increase")
    file.json.accessors[1].sparse.indices.bufferView = file:view({ 1, 3 }, 5121)
    refuses(file:glb(), "sparse index past its count")
  end)

  it("may have quantized positions", function()
    for component, range in pairs({
      [5120] = { -128, 127 },
      [5121] = { 0, 255 },
      [5122] = { -32768, 32767 },
      [5123] = { 0, 65535 },
    }) do
      local file, primitive = gltf.single()
      local positions = { range[1], 0, 0, range[2], 0, 0, 0, range[2], 0 }
      primitive.attributes.POSITION = file:accessor(positions, "VEC3", component)
      assert.same(positions, parse(file):triangles())
      file.json.accessors[2].normalized = true
      assert.same({ math.max(range[1], -1), 0, 0, 1, 0, 0, 0, 1, 0 }, parse(file):triangles())
    end
  end)

  it("is morphed by the weights of its node, or else of its mesh", function()
    local file, primitive, node = gltf.single()
    primitive.targets = { { POSITION = file:accessor({ 0, 0, 8, 0, 0, 0, 0, 0, 0 }, "VEC3") } }
    assert.equal(0, parse(file):triangles()[3])
    file.json.meshes[1].weights = { 0.5 }
    assert.equal(4, parse(file):triangles()[3])
    node.weights = { 0.25 }
    assert.equal(2, parse(file):triangles()[3])
  end)

  it("warns once of what it skips", function()
    local file = gltf.single(SQUARE, { 0, 1, 3, 0, 0, 1, 2 })
    table.insert(file.json.meshes[1].primitives, { attributes = { POSITION = 0 }, mode = 1 })
    table.insert(file.json.meshes[1].primitives, { attributes = { NORMAL = 0 } })
    file:root({ mesh = 0, skin = file:add("skins", { joints = { 0 } }) })
    assert.same({
      "meshes[0].primitives[0]: skipped the last corners, which make no whole triangle",
      "meshes[0].primitives[1]: skipped lines or points",
      "meshes[0].primitives[2]: skipped a primitive without positions",
      "nodes[1]: ignored the skin, so the mesh stays in its bind pose",
      "meshes[0].primitives[0]: skipped 1 triangle without area",
    }, parse(file).warnings)
  end)

  for _, case in ipairs({
    { "accessors", 1, "count", 5, "accessors[0] runs past the end of its buffer view" },
    { "accessors", 1, "count", 3, "the index 3 is past the 3 positions of accessors[0]" },
    { "accessors", 1, "count", -1, "accessors[0].count must be a whole number" },
    { "accessors", 1, "byteOffset", 4294967295, "accessors[0] starts past the end" },
    { "accessors", 1, "componentType", 5124, "accessors[0] has an unknown componentType" },
    { "accessors", 1, "type", "VEC2", "accessors[0].type must be VEC3" },
    { "accessors", 1, "bufferView", 2, "accessors[0].bufferView names bufferViews[2]" },
    { "accessors", 2, "componentType", 5122, "accessors[1] holds indices that are not unsigned" },
    { "bufferViews", 1, "byteStride", 8, "accessors[0] has elements longer than its byteStride" },
    { "bufferViews", 1, "byteStride", 4294967295, "accessors[0] runs past the end" },
    { "bufferViews", 2, "byteLength", 9, "bufferViews[1] runs past the end of its buffer" },
    { "nodes", 1, "name", ("x"):rep(1025), "nodes[0].name is longer than the limit" },
    { "nodes", 1, "extras", { classname = "a", [("x"):rep(1025)] = 1 }, "extras is longer than the limit" },
    { "nodes", 1, "scale", { 1, 1 }, "nodes[0].scale must be 3 numbers" },
    { "nodes", 1, "scale", { 1, 1, 1e300 }, "nodes[0] has a transform that is too large" },
    { "nodes", 1, "rotation", { 0, 0, 0, 0 }, "a rotation of zero length" },
  }) do
    it("is refused with: " .. case[5], function()
      local file = gltf.single(SQUARE, { 0, 1, 3 })
      file.json[case[1]][case[2]][case[3]] = case[4]
      refuses(file, case[5])
    end)
  end

  it("is refused if a position is not finite", function()
    for _, number in ipairs({ 0 / 0, math.huge }) do
      refuses(
        gltf.single({ 0, 0, 0, 1, 0, 0, 0, number, 0 }),
        "meshes[0].primitives[0]: a vertex is not finite"
      )
    end
  end)
end)

describe("glTF nodes", function()
  it("scale, then rotate, then move, then follow their parents", function()
    local file = gltf.new()
    local child = {
      mesh = file:mesh(TRIANGLE),
      scale = { 2, 3, 1 },
      rotation = QUARTER_ABOUT_Z,
      translation = { 10, 0, 0 },
    }
    file:root({
      children = { file:add("nodes", child) },
      matrix = numbers_in("1 0 0 0  0 0 1 0  0 -1 0 0  0 5 0 1"),
    })
    assert_near({ 10, 5, 0, 10, 5, 2, 7, 5, 0 }, parse(file):triangles())
  end)

  it("turn triangles over only if the whole transform mirrors", function()
    local file, _, node = gltf.single()
    node.scale = { -1, -1, 1 }
    assert_near({ 0, 0, 0, -1, 0, 0, 0, -1, 0 }, parse(file):triangles())
    node.scale = { -1, 1, 1 }
    assert_near({ 0, 0, 0, 0, 1, 0, -1, 0, 0 }, parse(file):triangles())
    file.json.scenes[1].nodes = { file:add("nodes", { scale = { -1, 1, 1 }, children = { 0 } }) }
    assert_near(TRIANGLE, parse(file):triangles())
  end)

  it("come from the default scene, or the first, or else are all used", function()
    local file = gltf.single()
    file.json.scene =
      file:add("scenes", { nodes = { file:add("nodes", { mesh = 0, translation = { 5, 0, 0 } }) } })
    assert.same({ 5, 0, 0, 6, 0, 0, 5, 1, 0 }, parse(file):triangles())
    file.json.scene = nil
    assert.same(TRIANGLE, parse(file):triangles())
    file.json.scenes = nil
    assert.equal(2, parse(file):stats().triangles)
    file.json.nodes = nil
    assert.same({ "skipped every mesh: the scene has no nodes" }, parse(file).warnings)
  end)

  it("are models by name, with their unnamed descendants", function()
    local file = gltf.single()
    local children = { file:add("nodes", { mesh = 0 }), file:add("nodes", { mesh = 0, name = "knob" }) }
    file:root({ name = "door", translation = { 0, 0, 4 }, children = children })
    local map = parse(file)
    assert.same({ "door", "knob" }, map:model_names())
    assert.same({ 0, 0, 4, 1, 0, 4, 0, 1, 4 }, map:model("door"):triangles())
  end)

  it("place the copies of EXT_mesh_gpu_instancing", function()
    local file, _, node = gltf.single()
    local attributes = {
      TRANSLATION = file:accessor({ 0, 0, 0, 10, 0, 0 }, "VEC3"),
      ROTATION = file:accessor({ 0, 0, 0, 1, 0, 0, 1, 0 }, "VEC4"),
    }
    node.scale, node.extensions = { 2, 2, 2 }, { EXT_mesh_gpu_instancing = { attributes = attributes } }
    assert_near(numbers_in("0 0 0 2 0 0 0 2 0  20 0 0 18 0 0 20 -2 0"), parse(file):triangles())
    attributes.SCALE = 0
    refuses(file, "have different counts")
  end)

  it("may form a chain of any depth", function()
    local file = gltf.new()
    local index = file:add("nodes", { mesh = (file:mesh(TRIANGLE)) })
    for _ = 1, 2000 do
      index = file:add("nodes", { translation = { 0, 0, 1 }, children = { index } })
    end
    file:root({ children = { index } })
    assert.equal(2000, parse(file):triangles()[3])
  end)

  it("are refused unless they form trees", function()
    local file, _, node = gltf.single()
    node.children = { 0 }
    refuses(file, "nodes[0] is its own ancestor")
    node.children = { file:add("nodes", { name = "b", children = { 0 } }) }
    refuses(file, "cycle")
    file.json.nodes[2].children, node.children = nil, { 1, 1 }
    refuses(file, "nodes[1] is a child twice")
    node.children, file.json.scenes[1].nodes = { 1 }, { 0, 1 }
    refuses(file, "nodes[1] is in the scene twice")
  end)

  it("are refused if they would multiply a small file past the limits", function()
    local file, _, node = gltf.single()
    file.json.accessors[1] = { componentType = 5126, type = "VEC3", count = 3000000 }
    for _ = 1, 16 do
      file:root({ mesh = 0 })
    end
    refuses(file, "too many triangles")
    file.json.accessors[1].count, node.extensions =
      3, { EXT_mesh_gpu_instancing = { attributes = { SCALE = 1 } } }
    file:add("accessors", { componentType = 5126, type = "VEC3", count = 4294967295 })
    refuses(file, "too many placed primitives")
  end)
end)

describe("a glTF empty", function()
  local function definition(node)
    local file = gltf.new()
    file:root(node)
    return parse(file).entities[1]
  end

  it("is an entity of the class that its name gives", function()
    local wanted =
      { classname = "item_health", name = "item_health.001", origin = "1 2.5 -0.1", rotation = "0 0 0 1" }
    assert.same(wanted, definition({ name = "item_health.001", translation = { 1, 2.5, -0.1 } }))
    assert.equal("wall.2", definition({ name = "wall.2" }).classname)
  end)

  it("has its extras as strings", function()
    local extras = { classname = "lamp", origin = "9 9 9", on = true, power = 300, color = { 1, 0.5, 0 } }
    extras.blink = { rate = 1e-7, steps = { { 1, 2 }, { at = "end" } } }
    assert.same({
      classname = "lamp",
      name = "Empty",
      origin = "0 0 0",
      rotation = "0 0 0 1",
      on = "true",
      power = "300",
      color = "1 0.5 0",
      ["blink.rate"] = "1e-07",
      ["blink.steps.1"] = "1 2",
      ["blink.steps.2.at"] = "end",
    }, definition({ name = "Empty", extras = extras }))
    assert.equal("note", definition({ name = "Empty", extras = "note" }).extras)
  end)

  it("is placed in the world, without the scale of its parents", function()
    local file = gltf.new()
    local child = file:add("nodes", { name = "start", translation = { 1, 0, 0 } })
    file:root({
      rotation = QUARTER_ABOUT_Z,
      scale = { 3, 2, 5 },
      translation = { 0, 0, 7 },
      children = { child },
    })
    local keys = parse(file).entities[1]
    assert_near({ 0, 3, 7 }, numbers_in(keys.origin))
    assert_near({ 0, 0, math.sqrt(0.5), math.sqrt(0.5) }, numbers_in(keys.rotation))
    assert.equal("0 0 0 1", definition({ name = "flat", scale = { 0, 0, 0 } }).rotation)
  end)

  it("is not a mesh, camera, light or bone, unless that has a classname", function()
    local file, _, node = gltf.single()
    node.name = "floor"
    file:root({ name = "camera", camera = 0 })
    file:root({ name = "sun", extensions = { KHR_lights_punctual = { light = 0 } } })
    file:root({ name = "bone" })
    file:root({ translation = { 1, 0, 0 } })
    file:add("skins", { joints = { 3 } })
    assert.same({}, parse(file).entities)
    node.extras = { classname = "marker" }
    local map = parse(file)
    assert.same({ 1, "marker", TRIANGLE }, { #map.entities, map.entities[1].classname, map:triangles() })
  end)
end)
