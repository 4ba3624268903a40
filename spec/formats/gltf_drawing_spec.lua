local carom = require("carom")
local gltf = require("spec.support.files.gltf")

local function parse(file, options)
  options = options or {}
  options.draw = true
  return assert(carom.parse(file:glb(), options))
end

local function assert_near(wanted, numbers)
  assert.equal(#wanted, #numbers)
  for index, number in ipairs(wanted) do
    assert.near(number, numbers[index], 1e-6)
  end
end

local function thrice(x, y, z)
  return { x, y, z, x, y, z, x, y, z }
end

describe("glTF, drawn,", function()
  it("has its positions, normals, texture coordinates, colours and material, in the map's units", function()
    local file, primitive = gltf.single()
    primitive.material = file:add("materials", { name = "moss" })
    primitive.attributes.NORMAL = file:accessor(thrice(0, 0.6, 0.8), "VEC3")
    primitive.attributes.TEXCOORD_0 = file:accessor({ 0, 1, 2, 1, 0, 0.5 }, "VEC2")
    primitive.attributes.COLOR_0 = file:accessor({ 1, 0, 0, 0, 2, 0, 0, -1, 0.2 }, "VEC3")
    local mesh = parse(file, { up = "z", meter = 32 }):meshes()[1]
    assert.same({ "moss", { 1, 2, 3 }, { 0, 1, 2, 1, 0, 0.5 } }, { mesh.surface, mesh.indices, mesh.uvs })
    assert_near({ 0, 0, 0, 32, 0, 0, 0, 0, 32 }, mesh.positions)
    assert_near(thrice(0, -0.8, 0.6), mesh.normals)
    assert_near({ 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 0.2, 1 }, mesh.colors)
  end)

  it("keeps its normals upright and its front outward under a mirror and an uneven scale", function()
    local file, primitive, node = gltf.single()
    node.scale = { -4, 3, 1 }
    assert_near(thrice(0, 0, 1), parse(file):meshes()[1].normals)
    primitive.attributes.NORMAL = file:accessor(thrice(1, 1, 0), "VEC3")
    file.json.buffers = nil
    assert_near(thrice(-0.6, 0.8, 0), parse(file):meshes()[1].normals)
  end)

  it("moves its normals with a morph target", function()
    local file, primitive, node = gltf.single()
    primitive.attributes.NORMAL, node.weights = file:accessor(thrice(0, 0, 4), "VEC3"), { 0.5 }
    primitive.targets = { { POSITION = 0, NORMAL = file:accessor(thrice(6, 0, 0), "VEC3") } }
    assert_near(thrice(0.6, 0, 0.8), parse(file):meshes()[1].normals)
  end)

  it("takes the base colour's texture coordinates, scaled, turned and then shifted", function()
    local file, primitive = gltf.single()
    primitive.attributes.TEXCOORD_1 = file:accessor({ 0, 0, 1, 0, 0, 1 }, "VEC2")
    local moved = { offset = { 0, 1 }, rotation = math.pi / 2, scale = { 0.5, 0.25 } }
    local texture = { index = 0, texCoord = 1, extensions = { KHR_texture_transform = moved } }
    primitive.material = file:add("materials", { pbrMetallicRoughness = { baseColorTexture = texture } })
    assert_near({ 0, 1, 0, 0.5, 0.25, 1 }, parse(file):meshes()[1].uvs)
  end)

  for _, form in ipairs({ "mesh", "none" }) do
    it("stands where the file has it under its entity's pose, with the collision " .. form, function()
      local file, _, node = gltf.single()
      node.translation, node.rotation, node.scale = { 1, 2, 3 }, { 0.1, 0.2, 0.3, 0.4 }, { 2, -3, 4 }
      local wanted = parse(file, { up = "z" }):meshes()[1].positions
      node.extras = { classname = "thing", collision = form }
      local map, placed = parse(file, { up = "z" }), {}
      local thing = carom.world(map):spawn_map()[1]
      local own = map:meshes(thing.keys.model or thing.keys.visual)[1].positions
      for at = 1, 9, 3 do
        local corner = thing.position + thing.rotation * carom.vec3(own[at], own[at + 1], own[at + 2])
        placed[at], placed[at + 1], placed[at + 2] = corner:unpack()
      end
      assert_near(wanted, placed)
      assert.same({}, map:meshes())
    end)
  end

  it("leaves out what is not to be seen", function()
    for _, case in ipairs({
      { 1, "a", { collision = "none" } },
      { 0, "a", { visible = false } },
      { 0, "a", { collision = "mesh", contents = "player_clip" } },
      { 1, "a", { collision = "mesh", contents = "player_clip", visible = true } },
      { 1, "a-col" },
      { 0, "a-colonly" },
      { 0, "a-navmesh" },
      { 0, "a-noimp" },
    }) do
      local file, _, node = gltf.single()
      node.name, node.extras = case[2], case[3]
      assert.equal(case[1], #parse(file, { colliders = true }):meshes())
    end
  end)

  it("gives a node's meshes by its name, and says which are liquid", function()
    local file = gltf.new()
    file:root({
      name = "pool",
      mesh = file:boxes({ 0, 0, 0, 1, 1, 1 }),
      extras = { collision = "box", contents = "water" },
    })
    local mesh = parse(file):meshes("pool")[1]
    assert.same({ "liquid", 36 }, { mesh.kind, #mesh.indices })
  end)

  it("is refused if an attribute is shorter than its positions", function()
    local file, primitive = gltf.single()
    primitive.attributes.NORMAL = file:accessor({ 0, 0, 1 }, "VEC3")
    assert.matches(
      "accessors[1] has another count",
      select(2, carom.parse(file:glb(), { draw = true })),
      1,
      true
    )
  end)

  it("is the same map to a snapshot, though it reads one more file", function()
    local file, primitive = gltf.single()
    primitive.attributes.NORMAL = file:accessor(thrice(0, 0, 1), "VEC3")
    file.json.bufferViews[2].buffer, file.json.buffers =
      1, { { byteLength = 72 }, { byteLength = 72, uri = "b.bin" } }
    local text, names = file:encode("a.bin"), {}
    local function read(name)
      names[#names + 1] = name
      return file.bytes
    end
    local plain = carom.world(assert(carom.parse(text, { read = read })))
    local drawn = carom.world(assert(carom.parse(text, { read = read, draw = true })))
    assert.same({ "a.bin", "a.bin", "b.bin" }, names)
    assert.is_true(drawn:restore(plain:snapshot()))
  end)
end)
