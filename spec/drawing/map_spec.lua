local carom = require("carom")
local core = require("carom.core")
local map_text = require("spec.support.files.map_text")
local meshes = require("spec.support.meshes")

local box, world, cube = map_text.box, map_text.world, map_text.cube
local FACE = 64 * 64

local function parse(text, options)
  options = options or {}
  options.draw = true
  return assert(carom.parse(text, options))
end

local function areas(...)
  return meshes.areas(parse(world(...)):meshes())
end

local function assert_uv(expected, mesh, position, normal)
  local uv = meshes.vertex_at(mesh, position, normal).uv
  assert.near(expected[1], uv[1], 1e-9)
  assert.near(expected[2], uv[2], 1e-9)
end

local function in_pixels()
  return 1, 1
end

-- A box from 0 to 16, 32, 48, with this text in place of each side's alignment.
local function aligned(alignment)
  local text = box({ 0, 0, 0 }, { 16, 32, 48 }):gsub("wall 0 0 0 1 1", "wall " .. alignment)
  return parse(world(text), { texture_size = in_pixels }):meshes()[1]
end
local FAR = { 16, 32, 48 }

describe("the texture coordinates of a .map", function()
  it("are cast along the nearest axis in the standard form", function()
    local mesh = aligned("3 5 0 2 0.5")
    assert_uv({ 8 + 3, -64 + 5 }, mesh, FAR, { 0, 0, 1 })
    assert_uv({ 16 + 3, -96 + 5 }, mesh, FAR, { 1, 0, 0 })
    assert_uv({ 8 + 3, -96 + 5 }, mesh, FAR, { 0, 1, 0 })
    assert_uv({ 16 + 3, -96 + 5 }, mesh, { 0, 32, 48 }, { -1, 0, 0 })
  end)

  it("turn before they are scaled, and take a scale of zero for one", function()
    assert_uv({ 32 / 2, 16 }, aligned("0 0 90 2 0"), FAR, { 0, 0, 1 })
  end)

  it("follow Valve's axes, whatever the angle says", function()
    assert_uv({ 32 / 2 + 7, -16 / 4 + 9 }, aligned("[ 0 1 0 7 ] [ -1 0 0 9 ] 45 2 4"), FAR, { 0, 0, 1 })
  end)

  it("follow a brush primitive's matrix, whatever the texture's size", function()
    local text = world(box({ 0, 0, 0 }, FAR, { dialect = "brush_def" }))
    local mesh = parse(text, { texture_size = in_pixels }):meshes()[1]
    assert_uv({ 32 / 128, 16 / 128 }, mesh, FAR, { 0, 0, 1 })
    assert_uv({ 32 / 128, -16 / 128 }, mesh, { 16, 32, 0 }, { 0, 0, -1 })
    assert_uv({ 32 / 128, -48 / 128 }, mesh, FAR, { 1, 0, 0 })
    assert_uv({ -16 / 128, -48 / 128 }, mesh, FAR, { 0, 1, 0 })
  end)

  it("are divided by the size that the caller gives, or by 64", function()
    local map = parse(world(cube({ top = "wide" })), {
      texture_size = function(name)
        if name == "wide" then
          return 256, 32
        end
      end,
    })
    assert_uv({ 0.25, -2 }, meshes.named(map:meshes(), "wide"), { 64, 64, 64 })
    assert_uv({ 1, -1 }, meshes.named(map:meshes(), "wall"), { 64, 64, 64 }, { 1, 0, 0 })
    assert.error_matches(function()
      parse(world(cube()), {
        texture_size = function()
          return 64
        end,
      })
    end, 'the height from options.texture_size%("wall"%)')
  end)

  it("stay as they are in other axes and units", function()
    local mesh = parse(world(cube()), { up = "y", meter = 1 }):meshes()[1]
    assert_uv({ 1, -1 }, mesh, { 2, 2, -2 }, { 0, 1, 0 })
    for _, triangle in ipairs(meshes.triangles(mesh)) do
      assert.near(1, triangle.normal:dot(triangle[1].normal), 1e-12)
    end
  end)

  it("stay as the editor shows them on a model with a pivot", function()
    local door = map_text.entity("func_door", cube("door"), box({ 8, 8, 8 }, { 24, 24, 24 }, "origin"))
    local map = parse(world(cube()) .. door)
    assert.same({ wall = 6 * FACE }, meshes.areas(map:meshes()))
    assert.same({ door = 6 * FACE }, meshes.areas(map:meshes("*1")))
    assert_uv({ 1, -1 }, map:meshes("*1")[1], { 48, 48, 48 }, { 0, 0, 1 })
  end)
end)

describe("the hidden faces of a .map", function()
  local function beside(paint)
    return box({ 64, 0, 0 }, { 128, 64, 64 }, paint)
  end

  it("go where brushes touch, wholly or in part", function()
    assert.same({ a = 5 * FACE, b = 5 * FACE }, areas(cube("a"), beside("b")))
    assert.same({ a = 6 * FACE - 256, b = 5 * 256 }, areas(cube("a"), box({ 8, 8, 64 }, { 24, 24, 80 }, "b")))
  end)

  it("go inside another brush, and the later of two faces in one plane stays", function()
    assert.same({ a = 6 * FACE }, areas(cube("a"), box({ 8, 8, 8 }, { 24, 24, 24 }, "b")))
    assert.same({ b = 6 * FACE }, areas(cube("a"), cube("b")))
    assert.same({ a = 3 * FACE, b = 5 * FACE }, areas(cube("a"), box({ 32, 0, 0 }, { 96, 64, 64 }, "b")))
  end)

  it("stay behind what can be seen through", function()
    for _, paint in ipairs({ "*water", "{bars", "glass1", { texture = "pane", flags = "2 16 0" } }) do
      assert.same({ a = 6 * FACE, [paint.texture or paint] = 5 * FACE }, areas(cube("a"), beside(paint)))
    end
    local illusion = map_text.entity("func_detail_illusionary", beside("b"))
    assert.same({ a = 6 * FACE, b = 5 * FACE }, meshes.areas(parse(world(cube("a")) .. illusion):meshes()))
  end)

  it("stay behind tools, which are left out", function()
    for _, tool in ipairs({ "CLIP", "trigger", "skip", "hint", "common/caulk", "e1u1/clip", "origin" }) do
      assert.same({ a = 6 * FACE }, areas(cube("a"), beside(tool)))
    end
    assert.same({ a = 6 * FACE }, areas(cube("a"), beside({ flags = "65536 0 0" })))
    assert.same({ a = 6 * FACE }, areas(cube("a"), beside({ flags = "0 128 0" })))
    assert.same({ a = 5 * FACE, b = FACE }, areas(cube("a"), cube({ texture = "caulk", top = "b" })))
  end)

  it("go between two parts of a pool", function()
    local list =
      parse(world(cube("*water"), beside("*water"), box({ 0, 0, 99 }, { 9, 9, 199 }, "sky1"))):meshes()
    assert.equal(10 * FACE, meshes.areas(list)["*water"])
    assert.same({ "liquid", "sky" }, { list[1].kind, list[2].kind })
  end)

  it("go around a brush of many sides", function()
    local sides =
      { "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) end 0 0 0 1 1", "( 0 0 9 ) ( 0 1 9 ) ( 1 0 9 ) end 0 0 0 1 1" }
    local count = 200
    for i = 1, count do
      local c, s = math.cos(2 * math.pi * i / count), math.sin(2 * math.pi * i / count)
      local x, y = 100 * c, 100 * s
      local form = "( %.17g %.17g 0 ) ( %.17g %.17g 1 ) ( %.17g %.17g 0 ) rim 0 0 0 1 1"
      sides[#sides + 1] = form:format(x, y, x, y, x - s, y + c)
    end
    local found = areas(box({ -200, -200, -8 }, { 200, 200, 0 }, { top = "floor" }), map_text.brush(sides))
    local disc = count * 100 * 100 * math.tan(math.pi / count)
    assert.near(disc, found["end"], 0.01)
    assert.near(400 * 400 - disc, found.floor, 0.1)
  end)

  it("leave a floor with triangles in step with the boxes on it", function()
    local function triangles_a_box(side)
      local brushes = { box({ 0, 0, -8 }, { 32 * side, 32 * side, 0 }, { top = "floor" }) }
      for i = 0, side * side - 1 do
        local x, y = i % side * 32 + i * 7 % 13, math.floor(i / side) * 32 + i * 5 % 11
        brushes[#brushes + 1] = box({ x, y, 0 }, { x + 16, y + 16, 16 })
      end
      local floor = meshes.named(parse(world(table.concat(brushes))):meshes(), "floor")
      assert.same({ floor = side * side * (32 * 32 - 16 * 16) }, meshes.areas({ floor }))
      return #floor.indices / 3 / side ^ 2
    end
    assert.is_true(triangles_a_box(40) < 1.5 * triangles_a_box(10))
  end)

  it("are kept, with a warning, where too many brushes crowd one place", function()
    local slats = {}
    for i = 1, 2000 do
      slats[i] = box({ 2 * i, 0, 0 }, { 2 * i + 1, 16000, 64 })
    end
    local slanted = table.concat(slats):gsub("%( (%d+) (%d+)", function(x, y)
      return ("( %d %s"):format(tonumber(x) + tonumber(y), y)
    end)
    local map = parse(world(slanted))
    assert.same({ "too many brushes overlap, so some hidden faces are still drawn" }, map.warnings)
    assert.equal(2000 * 12 * 3, #map:meshes()[1].indices)
  end)
end)

describe("a patch of a .map", function()
  local ARCH = world((map_text
    .patch("arch", 3, 3, function(column, row)
      return column * 64, row * 32, column == 1 and 128 or 0
    end)
    :gsub("%( (%d+) (%d+) (%d+) 0 0 %)", function(x, y, z)
      return x ~= "3" and ("( %s %s %s %g %g )"):format(x, y, z, x / 128, y / 16) or nil
    end)))

  it("lies on its curve, with the curve's normals and the file's coordinates", function()
    local triangles = meshes.triangles(parse(ARCH):meshes()[1])
    assert.equal(8 * 2 * 2, #triangles)
    for _, triangle in ipairs(triangles) do
      for _, vertex in ipairs(triangle) do
        local t = vertex.position.x / 128
        assert.near(256 * t * (1 - t), vertex.position.z, 1e-9)
        assert.near(0, vertex.normal:distance(carom.vec3(4 * t - 2, 0, 1):normalized()), 1e-9)
        assert.near(t, vertex.uv[1], 1e-9)
        assert.near(vertex.position.y / 16, vertex.uv[2], 1e-9)
        assert.is_true(triangle.normal:dot(vertex.normal) > 0.9)
      end
    end
  end)

  it("is left out with the curves", function()
    assert.same({}, parse(ARCH, { curves = false }):meshes())
  end)
end)

describe("the draw option", function()
  it("leaves a level the same for snapshots", function()
    local drawn = carom.world(assert(carom.load("maps/foundry.map", { draw = true })))
    assert.truthy(carom.world(assert(carom.load("maps/foundry.map"))):restore(drawn:snapshot()))
  end)

  it("reports running out of memory at any point", function()
    local text, allowed = world(cube("a"), box({ 8, 8, 64 }, { 24, 24, 80 }, "b")), 0
    repeat
      core.fail_allocations(allowed)
      local ran, map, message = pcall(carom.parse, text, { draw = true })
      core.fail_allocations()
      if not (ran and map) then
        assert.matches("out of memory", ran and message or map)
      end
      allowed = allowed + 1
    until ran and map
    assert.is_true(allowed > 20)
  end)
end)
