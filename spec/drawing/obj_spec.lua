local carom = require("carom")
local meshes = require("spec.support.meshes")

local SQUARE = "v 0 0 0\nv 2 0 0\nv 2 0 -2\nv 0 0 -2\n"
local DRESSED = SQUARE .. "vt 0 0\nvt 1 0\nvt 1 0.75\nvt 0 0.75\nvn 0 4 3\n"

local function parse(text)
  return assert(carom.parse(text, { draw = true }))
end

describe("drawing an OBJ file", function()
  it("gives shared vertices, unit normals, and coordinates from the top of the picture", function()
    local map = parse(DRESSED .. "usemtl tiles\nf 1/1/1 2/2/1 3/3/1 4/4/1\n")
    local mesh = map:meshes()[1]
    assert.same({ tiles = 4 }, meshes.areas(map:meshes()))
    assert.same({ 0, 0, 0, 2, 0, 0, 2, 0, -2, 0, 0, -2 }, mesh.positions)
    assert.same({ 0, 1, 1, 1, 1, 0.25, 0, 0.25 }, mesh.uvs)
    assert.same({ 1, 2, 3, 1, 3, 4 }, mesh.indices)
    assert.truthy(meshes.vertex_at(mesh, { 2, 0, 0 }, { 0, 0.8, 0.6 }))
    assert.is_nil(mesh.lightmap_uvs)
    assert.is_nil(map:lightmap())
  end)

  it("counts negative indices back from the face", function()
    local forward = parse(DRESSED .. "f 1/1/1 2/2/1 3/3/1 4/4/1\n")
    local backward = parse(DRESSED .. "f -4/-4/-1 -3/-3/-1 -2/-2/-1 -1/-1/-1\nvt 9 9\nvn 1 0 0\n")
    assert.same(forward:meshes(), backward:meshes())
  end)

  it("turns and scales, and gives a face without normals its own", function()
    local map = assert(carom.parse(SQUARE .. "f 1 2 3 4\n", { draw = true, up = "z", meter = 32 }))
    assert.truthy(meshes.vertex_at(map:meshes()[1], { 64, 64, 0 }, { 0, 0, 1 }))
    assert.same({ [""] = 64 * 64 }, meshes.areas(map:meshes()))
  end)

  it("joins each material, gives objects by name, and leaves tools out", function()
    local map = parse(
      SQUARE .. "o a\nusemtl x\nf 1 2 3\no b\nf 1 3 4\nusemtl null\nf 1 2 4\no c\nusemtl Clip\nf 2 3 4\n"
    )
    assert.same({ x = 4, null = 2 }, meshes.areas(map:meshes()))
    assert.same({ x = 2, null = 2 }, meshes.areas(map:meshes("b")))
    assert.same({}, map:meshes("c"))
    assert.error_matches(function()
      map:meshes("d")
    end, "one of map:model_names")
  end)

  it("warns once of attributes that are missing or not numbers", function()
    for _, faces in ipairs({ "f 1/9 2/9 3/9\n", "f 1//2 2//2 3//2\n", "f 1/x 2/0 3/-9\n" }) do
      local map = parse(DRESSED .. "vn nan 0 0\n" .. faces)
      assert.equal(1, #map.warnings)
      assert.matches("^line 11: skipped a .* that is missing", map.warnings[1])
      assert.truthy(meshes.vertex_at(map:meshes()[1], { 0, 0, 0 }, { 0, 1, 0 }))
    end
  end)

  it("names the option when the map was loaded without it", function()
    local map = assert(carom.parse(SQUARE .. "f 1 2 3\n"))
    assert.error_matches(function()
      map:meshes()
    end, "draw = true")
  end)
end)
