local archives = require("spec.support.files.archives")
local carom = require("carom")
local core = require("carom.core")
local gltf = require("spec.support.files.gltf")
local scratch = require("spec.support.files.scratch")

local CONCAVE = "o a\nusemtl b\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\nl 1 2\n"

local memory_held = require("spec.support.held")

-- The triangles of what the action makes, or nothing if it needs more allocations than are allowed.
local function attempt(action, allowed)
  core.fail_allocations(allowed)
  local ran, result, message = pcall(action)
  core.fail_allocations()
  if ran and result then
    return result:triangles()
  end
  assert.matches("out of memory", ran and message or result)
end

-- Each attempt has a stack of its own, since LuaJIT's collector keeps what stale slots still hold.
local function survives(action)
  local wanted = coroutine.wrap(attempt)(action, -1)
  local before, allowed, triangles = memory_held(), 0, nil
  while not triangles do
    triangles, allowed = coroutine.wrap(attempt)(action, allowed), allowed + 1
  end
  assert(allowed > 3, "no allocation was failed")
  assert.same(wanted, triangles)
  assert.equal(before, memory_held())
end

describe("a failed allocation is an error, and leaks nothing,", function()
  it("in an OBJ file from a zip archive", function()
    scratch.within(function(folder)
      local path = scratch.write(folder .. "/a.pk3", archives.zip({ { "a.obj", CONCAVE } })) .. "/a.obj"
      survives(function()
        return carom.load(path)
      end)
    end)
  end)

  it("in a glTF file", function()
    local file = gltf.single(gltf.TRIANGLE, { 0, 1, 2, 0 })
    file:root({ name = "start", extras = { team = "red" } })
    local text = file:text()
    survives(function()
      return carom.parse(text)
    end)
  end)

  it("in a glTF file's brushes", function()
    local file = gltf.new()
    local mesh = file:boxes({ 0, 0, 0, 4, 1, 1 }, { 0, 0, 1, 1, 1, 4 })
    file:root({ mesh = mesh, extras = { collision = "mesh", contents = "water" } })
    file:root({ extras = { collision = "box", classname = "trigger_once" } })
    local bytes = file:glb()
    survives(function()
      return carom.parse(bytes, { draw = true })
    end)
  end)

  it("in a hull", function()
    local points = {}
    for index = 1, 40 do
      points[index] = { index % 7, index % 5, index * index % 11 }
    end
    survives(function()
      return carom.hull(points)
    end)
  end)
end)
