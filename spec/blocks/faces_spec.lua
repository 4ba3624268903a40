-- Blocks as they are drawn.
local carom = require("carom")
local command = require("spec.support.process.command")
local dice_of = require("spec.support.dice")
local scene = require("spec.support.scenes.blocks")
local scratch = require("spec.support.files.scratch")

local function vertex(list, index)
  return carom.vec3(list[3 * index - 2], list[3 * index - 1], list[3 * index])
end

-- Calls `visit(mesh, middle, normal, area)` for each triangle, with the normal that its winding gives.
local function each_triangle(blocks, visit)
  for _, at in ipairs(blocks:chunks()) do
    for _, mesh in ipairs(blocks:meshes(at[1], at[2], at[3])) do
      for first = 1, #mesh.indices, 3 do
        local a = vertex(mesh.positions, mesh.indices[first])
        local b, c =
          vertex(mesh.positions, mesh.indices[first + 1]), vertex(mesh.positions, mesh.indices[first + 2])
        local across = (b - a):cross(c - a)
        assert.near(1, vertex(mesh.normals, mesh.indices[first]):dot(across:normalized()), 1e-9)
        visit(mesh, (a + b + c) / 3, across:normalized(), across:length() / 2)
      end
    end
  end
end

describe("the faces of blocks", function()
  local world, blocks

  before_each(function()
    world, blocks = scene.world()
  end)

  it("are merged, and left out between chunks", function()
    blocks:fill(0, 0, 0, 31, 15, 15, scene.STONE)
    local meshes = blocks:meshes(0, 0, 0)
    assert.same({ 1, scene.STONE, "stone" }, { #meshes, meshes[1].kind, meshes[1].surface })
    assert.same({ 5 * 6, 5 * 12, 5 * 8 }, { #meshes[1].indices, #meshes[1].positions, #meshes[1].uvs })
    assert.same({}, blocks:meshes(0, 0, 1))
  end)

  it("cover just the sides that can be seen, and face outward", function()
    local dice, expected, area = dice_of(1), 0, 0
    blocks:fill(-3, -3, -3, 2, 2, 2, scene.STONE)
    for _ = 1, 300 do
      blocks:set(dice.whole(-4, 3), dice.whole(-4, 3), dice.whole(-4, 3), dice.whole(0, 3))
    end
    local function shows(own, other)
      return own ~= 0 and own ~= other and (other == 0 or other == scene.WATER)
    end
    for index = 0, 9 ^ 3 - 1 do
      local i, j, k = index % 9 - 5, math.floor(index / 9) % 9 - 5, math.floor(index / 81) - 5
      local own = blocks:get(i, j, k)
      for _, other in ipairs({ blocks:get(i + 1, j, k), blocks:get(i, j + 1, k), blocks:get(i, j, k + 1) }) do
        expected = expected + (shows(own, other) and 1 or 0) + (shows(other, own) and 1 or 0)
      end
    end
    each_triangle(blocks, function(mesh, middle, normal, size)
      assert.equal(mesh.kind, blocks:get(blocks:locate(middle - normal)))
      assert.is_true(shows(mesh.kind, blocks:get(blocks:locate(middle + normal))))
      area = area + size
    end)
    assert.equal(expected, area / 32 ^ 2)
  end)

  it("of shaped blocks lie where rays hit them", function()
    local count = 0
    for kind = scene.SLAB, 9 do
      blocks:set(3 * kind, -1, 2, kind)
    end
    each_triangle(blocks, function(_, middle, normal)
      assert.near(0, world:trace(middle + normal, middle - normal, nil, "all").point:distance(middle), 1e-9)
      count = count + 1
    end)
    assert.equal(12 + 8 + 8 + 4 + 12 + 12, count)
  end)

  it("have textures that repeat once a cell, upright and not mirrored", function()
    for _, up in ipairs({ "z", "y" }) do
      world, blocks = scene.world({ up = up })
      blocks:fill(0, 0, 0, 2, 2, 2, scene.STONE)
      local mesh = blocks:meshes(0, 0, 0)[1]
      local function place(index)
        return carom.vec3(mesh.uvs[2 * index - 1], mesh.uvs[2 * index], 0)
      end
      for first = 1, 24, 4 do
        assert.equal(-9, (place(first + 1) - place(first)):cross(place(first + 2) - place(first)).z)
        if vertex(mesh.normals, first):dot(world.up_vector) == 0 then
          assert.equal(-vertex(mesh.positions, first + 2):dot(world.up_vector) / 32, place(first + 2).y)
        end
      end
    end
  end)

  it("show through a kind that is not opaque", function()
    blocks = world:add_blocks({ kinds = { {}, { opaque = false } } })
    blocks:set(1, 1, 1, 1)
    blocks:set(2, 1, 1, 2)
    local meshes = blocks:meshes(0, 0, 0)
    assert.same({ 6 * 6, 5 * 6 }, { #meshes[1].indices, #meshes[2].indices })
  end)

  it("are in the debug lines as they now are", function()
    blocks:fill(1, 1, 1, 5, 5, 5, scene.STONE)
    assert.equal(12 * 6, #world:debug_lines())
    blocks:set(9, 9, 9, scene.WATER)
    assert.same({ 24 * 6, 12 * 6 }, { #world:debug_lines(), #world:debug_lines("water") })
  end)

  it("are drawn by carom render, even far from the map", function()
    scratch.within(function(folder)
      local pictures = {}
      for kind = 0, 1 do
        scratch.write(
          folder .. "/game.lua",
          ([[return { worldspawn = { spawn = function(self)
            self.world:add_blocks({ kinds = { { surface = "stone" } } }):fill(900, -99, -99, 900, 99, 99, %d)
          end } }]]):format(kind)
        )
        local output = folder .. "/picture.png"
        local map = "spec/fixtures/stored/room.map"
        command.json({
          "render",
          map,
          folder .. "/game.lua",
          "-o",
          output,
          "--size",
          "32x32",
          "--from",
          "900,0,0",
        })
        pictures[kind] = scratch.read(output)
      end
      assert.is_true(pictures[0] ~= pictures[1])
    end)
  end)
end)
