local carom = require("carom")

-- Three triangles along x, and one without area after the first.
local VERTICES = { { 0, 0, 0 }, { 8, 0, 0 }, { 0, 8, 0 }, { 8, 8, 0 }, { 16, 0, 0 } }
local INDICES = { 1, 2, 3, 1, 1, 2, 2, 4, 3, 2, 5, 4 }
local SPOTS = { { 1, 1 }, { 7, 7 }, { 9, 1 } }

local function mesh(surfaces)
  return carom.mesh(VERTICES, INDICES, { surfaces = surfaces })
end

local function surfaces_in(world)
  local names = {}
  for index, spot in ipairs(SPOTS) do
    local trace = world:trace({ spot[1], spot[2], 9 }, { spot[1], spot[2], -9 })
    assert.is_true(trace.hit)
    names[index] = trace.surface or false
  end
  return names
end

local function world_with(shape)
  local world = carom.world()
  world:define("raft", { contents = "solid" })
  world:spawn("raft", { shape = shape })
  return world
end

describe("the surfaces of a mesh", function()
  it("are named by traces", function()
    assert.same({ "ice", false, "mud" }, surfaces_in(world_with(mesh({ "ice", "unseen", false, "mud" }))))
    assert.same({ "ice", "ice", "ice" }, surfaces_in(world_with(mesh("ice"))))
  end)

  it("come back from a snapshot in a world that never had the mesh", function()
    local world, other = world_with(mesh({ "glacé", "unseen", false, "mud" })), world_with(nil)
    assert(other:restore(world:snapshot()))
    assert.same({ "glacé", false, "mud" }, surfaces_in(other))
    assert.equal(world:checksum(), other:checksum())
  end)

  it("count in checksums, unless there are none", function()
    assert.not_equal(world_with(mesh("ice")):checksum(), world_with(mesh("mud")):checksum())
    assert.equal(world_with(carom.mesh(VERTICES, INDICES)):checksum(), world_with(mesh("")):checksum())
  end)

  it("are refused unless each triangle has one", function()
    for message, options in pairs({
      ["each of the 4 triangles, not 1"] = { surfaces = { "ice" } },
      ["options.surfaces[2] must be a string"] = { surfaces = { "ice", 2, "ice", "ice" } },
      ["options must be a table"] = "ice",
      ["surface"] = { surface = "ice" },
    }) do
      assert.error_matches(function()
        carom.mesh(VERTICES, INDICES, options)
      end, message, 1, true)
    end
  end)
end)
