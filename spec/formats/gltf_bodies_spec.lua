-- The `collision` property, and those that go with it.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local gltf = require("spec.support.files.gltf")
local level = require("spec.support.scenes.gltf_level")
local quake = require("carom.quake")
local seeded = require("spec.support.random")

local open, named, contents_at, assert_bounds =
  level.open, level.named, level.contents_at, level.assert_bounds

local CUBE = { 0, 0, 0, 1, 1, 1 }
local ELL = { { 0, 0, 0, 4, 1, 1 }, { 0, 0, 1, 1, 1, 4 } }
local QUARTER_ABOUT_Y = { 0, 0.70710677, 0, 0.70710677 }

local function one_node(extras, first, second)
  local file = gltf.new()
  local mesh, primitive = file:boxes(first or CUBE, second)
  return file, file:root({ name = "it", mesh = mesh, extras = extras }), primitive
end

describe("a glTF node with `collision` and a `classname`", function()
  for _, form in ipairs({ "mesh", "hull", "box" }) do
    it("leaves the level, and is its entity's " .. form .. " under its parents' transforms", function()
      local file = gltf.new()
      local node = { name = "it", mesh = file:boxes(CUBE), translation = { 1, 0, 0 }, scale = { -2, 1, 3 } }
      node.extras = { classname = "thing", collision = form, speed = 2.5 }
      file:root({
        children = { file:add("nodes", node) },
        translation = { 10, 0, 0 },
        rotation = QUARTER_ABOUT_Y,
      })
      local world = open(file)
      assert.same(
        { {}, {}, "2.5" },
        { world.map:triangles(), world.map.warnings, named(world, "it").keys.speed }
      )
      assert_bounds({ 10, 0, -1, 13, 1, 1 }, named(world, "it"))
      assert.near(0, named(world, "it").position:distance({ 10, 0, -1 }), 1e-12)
      assert.equal("solid", contents_at(world, { 11, 0.5, 0 }))
      assert_bounds({ 320, -32, 0, 416, 32, 32 }, named(open(file, { up = "z", meter = 32 }), "it"))
    end)
  end

  it("keeps a hollow as a mesh, spans it as a hull, and squares it as a box", function()
    for form, wanted in pairs({ mesh = { false, false }, hull = { true, false }, box = { true, true } }) do
      local world = open((one_node({ classname = "thing", collision = form }, ELL[1], ELL[2])))
      local function is_covered(at)
        return world:trace({ at, 5, at }, { at, -5, at }).hit
      end
      assert.same(wanted, { is_covered(2), is_covered(3.5) })
      assert.same({}, world.map.warnings)
    end
  end)

  it("has a box along its own axes", function()
    local file, node = one_node({ classname = "thing", collision = "box" }, { -2, 0, -0.1, 2, 1, 0.1 })
    node.rotation = { 0, 0.38268343, 0, 0.92387953 }
    local world = open(file)
    assert.same({ "solid", "" }, { contents_at(world, { 1, 0.5, -1 }), contents_at(world, { 1, 0.5, 1 }) })
  end)

  it("stays a surface where its mesh is open, or faces inward like a cabin", function()
    local file, _, primitive = one_node({ classname = "thing", collision = "mesh" })
    file.json.accessors[primitive.indices + 1].count = 30
    assert.equal("", contents_at(open(file), { 0.5, 0.5, 0.5 }))
    file = one_node({ classname = "thing", collision = "mesh" }, { 1, 0, 0, 0, 1, 1 })
    assert.equal("", contents_at(open(file), { 0.5, 0.5, 0.5 }))
  end)

  it("gives each side of a hull the material that faces that way", function()
    local file, _, primitive = one_node({ classname = "thing", collision = "hull" }, { 0, 0, 0, 1, 0.5, 1 })
    local _, top = file:mesh({ 0, 1, 0, 0, 1, 1, 1, 1, 0, 1, 1, 0, 0, 1, 1, 1, 1, 1 })
    primitive.material, top.material =
      file:add("materials", { name = "dirt" }), file:add("materials", { name = "grass" })
    table.insert(file.json.meshes[1].primitives, 1, top)
    local world = open(file)
    assert.equal("grass", world:trace({ 0.5, 5, 0.5 }, { 0.5, 0, 0.5 }).surface)
    assert.equal("dirt", world:trace({ 5, 0.2, 0.5 }, { 0, 0.2, 0.5 }).surface)
  end)

  it("takes in the meshes below it, but for another entity's", function()
    local file = gltf.new()
    local mesh = file:boxes(CUBE)
    local function child(x, extras)
      return file:add("nodes", { name = "at" .. x, mesh = mesh, translation = { x, 0, 0 }, extras = extras })
    end
    local children = {
      child(0),
      child(2),
      child(4, { collision = "none" }),
      child(6, { classname = "b", collision = "box" }),
    }
    file:root({ name = "it", children = children, extras = { classname = "a", collision = "hull" } })
    local world = open(file)
    assert_bounds({ 0, 0, 0, 3, 1, 1 }, named(world, "it"))
    assert_bounds({ 6, 0, 0, 7, 1, 1 }, named(world, "at6"))
    assert.equal("", contents_at(world, { 1.5, 0.5, 0.5 }))
  end)

  it("has a brush for each GPU instance", function()
    local file, node = one_node({ classname = "thing", collision = "box" })
    local shifts = file:accessor({ 0, 0, 0, 5, 0, 0 }, "VEC3")
    node.extensions = { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = shifts } } }
    local world = open(file)
    assert.same(
      { "", "solid" },
      { contents_at(world, { 3, 0.5, 0.5 }), contents_at(world, { 5.5, 0.5, 0.5 }) }
    )
  end)

  it("swings about its origin, in a class of the game's own", function()
    local file, node = one_node({ classname = "hinged", collision = "box" }, { 0, 0, 0, 2, 3, 0.25 })
    node.translation, node.rotation = { 5, 0, 0 }, QUARTER_ABOUT_Y
    local hinged =
      { contents = "solid", update = behaviours.push, angular_velocity = carom.vec3(0, math.pi / 2, 0) }
    local world = open(file, nil, { hinged = hinged })
    assert_bounds({ 5, 0, -2, 5.25, 3, 0 }, named(world, "it"))
    world:step(60)
    assert_bounds({ 3, 0, -0.25, 5, 3, 0 }, named(world, "it"))
  end)

  it("slides along its own x axis as a door, unless it has an `angle`", function()
    for angle, wanted in pairs({ [false] = carom.vec3(0, 0, -0.75), [-1] = carom.vec3(0, 0.75, 0) }) do
      local file, node = one_node({ classname = "func_door", collision = "box", angle = angle or nil })
      node.rotation = QUARTER_ABOUT_Y
      assert.near(0, named(open(file, nil, quake), "it").ends[2]:distance(wanted), 1e-12)
    end
  end)

  it("keeps its class's shape and takes the node's rotation, with `none`", function()
    local file, node = one_node({ classname = "coin", collision = "none" })
    node.rotation = QUARTER_ABOUT_Y
    local world = open(file, nil, { coin = { shape = carom.sphere(1) } })
    local coin = named(world, "it")
    assert.same({ "sphere", "*1", {} }, { coin.shape.kind, coin.keys.visual, world.map:triangles() })
    assert.near(-1, (coin.rotation * carom.vec3(1, 0, 0)).z, 1e-12)
  end)
end)

describe("a volume in glTF", function()
  for classname, wanted in pairs({ trigger_x = "trigger", func_water = "water", func_ladder = "ladder" }) do
    it("has " .. wanted .. " inside a mesh of the class " .. classname, function()
      local world = open((one_node({ classname = classname, collision = "mesh" })))
      assert.equal(wanted, contents_at(world, { 0.5, 0.5, 0.5 }))
    end)
  end

  it("notices what is wholly inside, in a class of the game's own", function()
    local entered = 0
    local zone = {
      contents = "trigger",
      enter = function()
        entered = entered + 1
      end,
    }
    local ball = { shape = carom.sphere(0.1), contents = "body" }
    local world =
      open(one_node({ classname = "zone", collision = "mesh" }), nil, { zone = zone, ball = ball })
    world:spawn("ball", { position = { 0.5, 0.5, 0.5 } })
    world:step(2)
    assert.equal(1, entered)
  end)

  it("is part of the level without a class, by its `contents` or by its material", function()
    local file, node, primitive = one_node({ collision = " Hull", contents = "Lava, user1" })
    assert.equal("lava user1", contents_at(open(file), { 0.5, 0.5, 0.5 }))
    node.extras.contents, primitive.material = nil, file:add("materials", { name = "slime" })
    assert.equal("slime", contents_at(open(file, { contents = string.lower }), { 0.5, 0.5, 0.5 }))
  end)

  it("is the cube that Blender shows for an empty", function()
    local file = gltf.new()
    file:root({ name = "it", scale = { 1, 2, 3 }, extras = { classname = "trigger_once", collision = "box" } })
    assert_bounds({ -1, -2, -3, 1, 2, 3 }, named(open(file), "it"))
  end)

  it("is just the inside of a concave mesh, seams too", function()
    local world = open((one_node({ collision = "mesh", contents = "water" }, ELL[1], ELL[2])))
    assert.same({}, world.map.warnings)
    for point, wanted in pairs({
      [{ 2, 0.5, 2 }] = "",
      [{ 3, 0.5, 0.5 }] = "water",
      [{ 0.5, 0.5, 1 }] = "water",
    }) do
      assert.equal(wanted, contents_at(world, point))
    end
  end)

  it("is the union of overlapping shells, however it is turned and mirrored", function()
    local random = seeded(4)
    local function fraction()
      return random(1000) / 1000
    end
    for round = 1, 20 do
      local file, boxes = gltf.new(), {}
      for index = 1, 5 do
        local x, y, z = 3 * fraction(), 3 * fraction(), 3 * fraction()
        boxes[index] = { x, y, z, x + 1 + fraction(), y + 1 + fraction(), z + 1 + fraction() }
      end
      local turn, side = carom.quat(fraction(), fraction(), fraction(), fraction()), round % 2 * 2 - 1
      local mesh = file:boxes(boxes[1], boxes[2], boxes[3], boxes[4], boxes[5])
      local extras = { classname = "trigger_once", collision = "mesh" }
      file:root({ mesh = mesh, rotation = { turn:unpack() }, scale = { side, 1, 1 }, extras = extras })
      local world = open(file)
      assert.same({}, world.map.warnings)
      for _ = 1, 200 do
        local x, y, z, inside = 5 * fraction() + 5e-4, 5 * fraction() + 5e-4, 5 * fraction() + 5e-4, false
        for _, box in ipairs(boxes) do
          inside = inside
            or x > box[1] and y > box[2] and z > box[3] and x < box[4] and y < box[5] and z < box[6]
        end
        assert(inside == (world:contents(turn * carom.vec3(side * x, y, z)) ~= 0), "round " .. round)
      end
    end
  end)

  it("is the hull of a concave mesh that is open, with a warning", function()
    local file, _, primitive = one_node({ collision = "mesh", contents = "water" }, ELL[1], ELL[2])
    file.json.accessors[primitive.indices + 1].count = 66
    local world = open(file)
    assert.equal("water", contents_at(world, { 2, 0.5, 2 }))
    assert.matches("its hull is the volume", world.map.warnings[1])
  end)

  it("is refused past the limit on concave ones", function()
    local file, node = one_node({ collision = "mesh", contents = "water" }, ELL[1], ELL[2])
    local shifts = file:add("accessors", { type = "VEC3", componentType = 5126, count = 1025 })
    node.extensions = { EXT_mesh_gpu_instancing = { attributes = { TRANSLATION = shifts } } }
    assert.matches("too many concave volumes", select(2, carom.parse(file:glb())))
  end)
end)

describe("a slip in a glTF node's properties", function()
  for _, case in ipairs({
    { { collision = "convex" }, "ignored `collision`, which must be" },
    { { collision = true }, "ignored `collision`, which must be" },
    { { collision = "mesh", contents = "gold" }, "ignored `contents`, which must be" },
    { { classname = "func_door" }, "has no `collision` property" },
    { { contents = "water" }, "ignored `contents`, which needs" },
  }) do
    it("leaves the mesh in the level, and warns that it " .. case[2], function()
      local map = open((one_node(case[1]))).map
      assert.same({ 12, 1 }, { #map:triangles("solid") / 9, #map.warnings })
      assert.matches('nodes[0] ("it"): ' .. case[2], map.warnings[1], 1, true)
    end)
  end

  it("keeps the triangles of a flat hull, with a warning", function()
    local file, _, node = gltf.single()
    node.extras = { collision = "hull" }
    local map = open(file).map
    assert.same(
      { gltf.TRIANGLE, { "nodes[0]: is flat, so it has no inside" } },
      { map:triangles(), map.warnings }
    )
  end)

  it("warns of `collision` on the mesh data, and of a class that is only the mesh node's name", function()
    local file, node = one_node()
    file.json.meshes[1].extras = { collision = "box" }
    assert.matches("a property of its mesh data", open(file).map.warnings[1])
    node.name, node.extras = "func_door.001", { collision = "box" }
    assert.matches("has no `classname` property", open(file).map.warnings[1])
  end)

  it("warns of an empty that asks for a hull", function()
    local file = gltf.new()
    file:root({ extras = { classname = "trigger_once", collision = "hull" } })
    assert.matches("has no mesh to collide as", open(file).map.warnings[1])
  end)
end)
