-- The `colliders` option: Godot's suffixes, and the physics extensions.
local carom = require("carom")
local gltf = require("spec.support.files.gltf")
local level = require("spec.support.scenes.gltf_level")

local named, contents_at, assert_bounds = level.named, level.contents_at, level.assert_bounds

local CUBE = { 0, 0, 0, 1, 1, 1 }

local function open(file)
  return level.open(file, { colliders = true })
end

local function counts(map)
  local stats = map:stats()
  return { stats.triangles, stats.brushes, stats.models }
end

describe("a Godot suffix", function()
  local function file_with(name)
    local file = gltf.new()
    return file, file:root({ name = name, mesh = file:boxes(CUBE) })
  end

  for name, wanted in pairs({
    ["a-col"] = { 12, 0, 0 },
    ["a_COL.001"] = { 12, 0, 0 },
    ["a$colonly b"] = { 12, 0, 0 },
    ["a-convcol"] = { 0, 1, 0 },
    ["a-convcolonly_2"] = { 0, 1, 0 },
    ["a-rigid"] = { 0, 1, 1 },
    ["a-navmesh"] = { 0, 0, 0 },
    ["a-occonly"] = { 0, 0, 0 },
    ["a-noimp"] = { 0, 0, 0 },
  }) do
    it("decides the collider of " .. name .. ", and without the option only warns", function()
      local file = file_with(name)
      assert.same(wanted, counts(open(file).map))
      local plain = level.open(file).map
      assert.same({ { 12, 0, 0 }, 1 }, { counts(plain), #plain.warnings })
      assert.matches("the option `colliders` reads it", plain.warnings[1])
    end)
  end

  it("is not any name that ends alike, and what has none does not collide", function()
    for _, name in ipairs({ "protocol", "a-column", "a-col-b", "a_wheel" }) do
      local file = file_with(name)
      assert.same({}, level.open(file).map.warnings)
      assert.same({ 0, 0, 0 }, counts(open(file).map))
      assert.matches("nothing collides", open(file).map.warnings[1])
    end
  end)

  it("counts in the name of the mesh", function()
    local file = file_with("a")
    file.json.meshes[1].name = "Cube-convcol"
    assert.same({ 0, 1, 0 }, counts(open(file).map))
  end)

  it("leaves out all that is below -noimp", function()
    local file, node = file_with("a-noimp")
    node.children = { file:add("nodes", { name = "b-col", mesh = 0 }), file:add("nodes", { name = "light" }) }
    local map = open(file).map
    assert.same({ { 0, 0, 0 }, {} }, { counts(map), map.entities })
  end)

  it("gives an entity its shape, and yields to `collision`", function()
    local file, node = file_with("a-convcol")
    node.extras = { classname = "func_door" }
    assert.same({ 0, 1, 1 }, counts(open(file).map))
    node.extras = { collision = "mesh" }
    assert.same({ 12, 0, 0 }, counts(open(file).map))
  end)
end)

local FAMILIES = {
  KHR = function(file, shape, role)
    file.json.extensions = { KHR_implicit_shapes = { shapes = { shape } } }
    return { KHR_physics_rigid_bodies = { [role] = { geometry = { shape = 0 } } } }
  end,
  OMI = function(file, shape, role)
    file.json.extensions = { OMI_physics_shape = { shapes = { shape } } }
    return { OMI_physics_body = { [role] = { shape = 0 } } }
  end,
  OMI_collider = function(file, shape, role)
    shape.isTrigger = role == "trigger"
    file.json.extensions = { OMI_collider = { colliders = { shape } } }
    return { OMI_collider = { collider = 0 } }
  end,
}

local function with_shape(family, shape, role)
  local file = gltf.new()
  file:boxes(CUBE)
  return file, file:root({ name = "it", extensions = FAMILIES[family](file, shape, role or "collider") })
end

describe("a physics shape", function()
  for number, case in ipairs({
    { "KHR", { type = "box", box = { size = { 2, 4, 6 } } }, { -1, -2, -3, 1, 2, 3 } },
    { "KHR", { type = "sphere" }, { -0.5, -0.5, -0.5, 0.5, 0.5, 0.5 } },
    { "KHR", { type = "capsule" }, { -0.25, -0.5, -0.25, 0.25, 0.5, 0.25 } },
    { "KHR", { type = "capsule", capsule = { height = 4, radiusTop = 1 } }, { -1, -2.25, -1, 1, 3, 1 } },
    { "KHR", { type = "cylinder", cylinder = { radiusTop = 0 } }, { -0.25, -0.25, -0.25, 0.25, 0.25, 0.25 } },
    { "KHR", { type = "plane", plane = { sizeX = 10, sizeZ = 4 } }, { -5, -0.01, -2, 5, 0, 2 } },
    { "OMI", { type = "capsule", capsule = { height = 3, radius = 1 } }, { -1, -1.5, -1, 1, 1.5, 1 } },
    { "OMI", { type = "capsule", capsule = { height = 3 } }, { -0.5, -2, -0.5, 0.5, 2, 0.5 } },
    { "OMI", { type = "cylinder" }, { -0.5, -1, -0.5, 0.5, 1, 0.5 } },
    { "OMI", { type = "convex", convex = { mesh = 0 } }, CUBE },
    { "OMI", { type = "trimesh", trimesh = { mesh = 0 } }, CUBE },
    { "OMI_collider", { type = "capsule", height = 3 }, { -0.5, -1.5, -0.5, 0.5, 1.5, 0.5 } },
    { "OMI_collider", { type = "hull", mesh = 0 }, CUBE },
  }) do
    it(
      ("has its size as a collider and as a trigger: %s %s, %d"):format(case[1], case[2].type, number),
      function()
        local world = open((with_shape(case[1], case[2])))
        assert_bounds(case[3], world.map)
        assert.same({ {}, carom.mask("solid") }, { world.map.warnings, world.worldspawn.contents })
        local trigger = named(open((with_shape(case[1], case[2], "trigger"))), "it")
        assert_bounds(case[3], trigger)
        assert.equal(carom.mask("trigger"), trigger.contents)
      end
    )
  end

  it("is within 2% of a sphere's radius, and never outside it", function()
    local world, random =
      open((with_shape("KHR", { type = "sphere", sphere = { radius = 1 } }))), carom.world()
    for _ = 1, 300 do
      local way = carom.vec3(random:random() - 0.5, random:random() - 0.5, random:random() - 0.5):normalized()
      assert.same({ true, false }, { world:overlaps(way * 0.98), world:overlaps(way * 1.0001) })
    end
  end)

  it("takes its node's transform, and the place of its node's mesh", function()
    local file, node = with_shape("KHR", { type = "box" })
    node.mesh, node.scale, node.translation = 0, { 1, -2, 3 }, { 10, 0, 0 }
    assert_bounds({ 9.5, -1, -1.5, 10.5, 1, 1.5 }, open(file).map)
    assert.same({ 0, 1, 0 }, counts(open(file).map))
  end)

  it("is only named in a warning without the option, however wrong it is", function()
    local file, node = with_shape("OMI", { type = "sphere", sphere = { radius = -1 } })
    node.mesh = 0
    local map = level.open(file).map
    assert.same({ 12, 0, 0 }, counts(map))
    assert.matches("ignored OMI_physics_body.*`colliders`", map.warnings[1])
    local _, message = carom.parse(file:glb(), { colliders = true })
    assert.matches("OMI_physics_shape.shapes[0].sphere.radius must be from 0", message, 1, true)
  end)

  it("is skipped with a warning if its type is unknown, and cut with one if it is endless", function()
    assert.matches("unknown type", open((with_shape("KHR", { type = "torus" }))).map.warnings[1])
    assert.matches("cut an endless plane", open((with_shape("KHR", { type = "plane" }))).map.warnings[1])
  end)
end)

describe("a physics body", function()
  it("takes a KHR collider from a mesh, or from a node and those below it", function()
    local file = gltf.new()
    local mesh = file:boxes(CUBE)
    local below = file:add("nodes", { mesh = mesh, translation = { 2, 0, 0 } })
    local geometry = { node = file:add("nodes", { mesh = mesh, children = { below } }) }
    file:root({
      translation = { 0, 5, 0 },
      extensions = { KHR_physics_rigid_bodies = { collider = { geometry = geometry } } },
    })
    assert.same({ 24, 0, 0 }, counts(open(file).map))
    geometry.convexHull = true
    assert.equal("solid", contents_at(open(file), { 1.5, 5.5, 0.5 }))
    geometry.node, geometry.mesh = nil, mesh
    assert_bounds({ 0, 5, 0, 1, 6, 1 }, open(file).map)
  end)

  local function with_parts(body, part)
    local file = gltf.new()
    file.json.extensions = { OMI_physics_shape = { shapes = { { type = "box" } } } }
    local children = {
      file:add("nodes", { extensions = part }),
      file:add("nodes", { extensions = part, translation = { 3, 0, 0 } }),
    }
    return file, file:root({ name = "it", children = children, extensions = { OMI_physics_body = body } })
  end

  local COLLIDER, TRIGGER =
    { OMI_physics_body = { collider = { shape = 0 } } }, { OMI_physics_body = { trigger = { shape = 0 } } }
  local EARLIER = { OMI_physics_shape = { shape = 0 } }

  for name, case in pairs({
    ["static"] = { { motion = { type = "static" } }, COLLIDER, 0, "solid" },
    ["kinematic"] = { { motion = { type = "kinematic" } }, COLLIDER, 1, "solid" },
    ["a compound trigger"] = { { trigger = { nodes = { 0, 1 } } }, TRIGGER, 1, "trigger" },
    ["a trigger of one of the two"] = { { trigger = { nodes = { 0 } } }, TRIGGER, 2, "trigger" },
    ["static in the earlier form"] = { { type = "static" }, EARLIER, 0, "solid" },
    ["rigid in the earlier form"] = { { type = "rigid" }, EARLIER, 1, "solid" },
    ["a trigger in the earlier form"] = { { type = "trigger" }, EARLIER, 1, "trigger" },
  }) do
    it("gathers the shapes below it when it is " .. name, function()
      local world = open((with_parts(case[1], case[2])))
      assert.same({ 0, 2, case[3] }, counts(world.map))
      for x, wanted in pairs({ [0] = case[4], [1.5] = "", [3] = case[4] }) do
        assert.equal(wanted, contents_at(world, { x, 0, 0 }))
      end
    end)
  end

  it("is an entity when it is static but has a `classname`", function()
    local file, node = with_parts({ motion = { type = "static" } }, COLLIDER)
    node.extras = { classname = "func_door" }
    assert_bounds({ -0.5, -0.5, -0.5, 3.5, 0.5, 0.5 }, open(file):find("func_door")[1])
  end)

  it("is two entities when it moves and is a trigger too", function()
    local world = open((with_parts({ motion = { type = "dynamic" }, trigger = { shape = 0 } }, COLLIDER)))
    assert.equal(carom.mask("solid"), world:find("it")[1].contents)
    assert.equal(carom.mask("trigger"), world:find("it_trigger")[1].contents)
  end)
end)
