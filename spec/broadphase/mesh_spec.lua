-- A mesh is stored packed, and culled by a rough copy. Neither may show in any answer.
local carom = require("carom")
local clutter = require("spec.support.scenes.clutter")
local held = require("spec.support.held")
local new_dice = require("spec.support.dice")

-- The vertices and indices of rough ground, of `side` by `side` squares of 32 units.
local function ground(side, shift, dice)
  local vertices, indices = {}, {}
  for at = 0, (side + 1) * (side + 1) - 1 do
    vertices[at + 1] = shift + { at % (side + 1) * 32, math.floor(at / (side + 1)) * 32, dice.between(0, 24) }
    if at % (side + 1) < side and at < side * (side + 1) then
      for _, step in ipairs({ 1, 2, side + 3, 1, side + 3, side + 2 }) do
        indices[#indices + 1] = at + step
      end
    end
  end
  return vertices, indices
end

describe("a mesh", function()
  it("gives back its corners in order and bit for bit, however many bytes each axis needs", function()
    local dice = new_dice(1)
    local kinds = { 0, 1, 1 / 256, 2 ^ -20, 2 ^ -37, 1 / 3, 1e-300, 1e9 / 7 }
    for _ = 1, 40 do
      local scales, vertices, indices, wanted = {}, {}, {}, {}
      for axis = 1, 3 do
        scales[axis] = dice.pick(kinds)
      end
      local count, spread = dice.pick({ 3, 300, 5000 }), dice.pick({ 1, 2, 40, 5000 })
      for i = 1, 3 * count do
        vertices[i] = dice.whole(-999, 999) * scales[(i - 1) % 3 + 1]
          + dice.pick({ 0, scales[(i - 1) % 3 + 1] > 0 and 1 or 0 })
      end
      for i = 1, 3 * dice.pick({ 1, 63, 64, 65, 200 }) do
        indices[i] = count - dice.whole(math.min(spread, count)) + 1
        for axis = 1, 3 do
          wanted[#wanted + 1] = vertices[3 * (indices[i] - 1) + axis]
        end
      end
      assert.same(wanted, carom.mesh(vertices, indices):triangles())
    end
  end)

  it("takes under 45 bytes a triangle, with its BVH and grid", function()
    local vertices, indices = ground(200, carom.vec3(0, 0, 0), new_dice(2))
    local before, mesh = held(), carom.mesh(vertices, indices)
    assert.is_true(held() - before < 45 * 80000)
    assert.equal("mesh", mesh.kind)
  end)

  for _, far in ipairs({ 0, 1e5, 1e10 }) do
    for _, stray in ipairs({ false, true }) do
      it(
        ("gives what a search of every triangle gives, %g out%s"):format(
          far,
          stray and ", with a stray" or ""
        ),
        function()
          local dice, shift = new_dice(3), carom.vec3(far, -far, far / 2)
          local vertices, indices = ground(12, shift, dice)
          for corner = 1, stray and 3 or 0 do
            vertices[#vertices + 1] = carom.vec3(-500, corner, corner * corner)
            indices[#indices + 1] = #vertices
          end
          local mesh, ours, theirs =
            carom.mesh(vertices, indices), carom.world(), carom.world({ simd = "brute" })
          ours:add(mesh)
          theirs:add(mesh)
          local hits = 0
          for case = 1, 500 do
            -- Half are aimed through a vertex, which is on the border of every rough copy that has it.
            local aim = vertices[dice.whole(169)] + dice.vector(dice.pick({ 0, 20 }))
            local from = aim + { 0, 0, 60 } + dice.vector(dice.pick({ 0, 30, 300 }))
            local to, shape =
              from + (aim - from) * dice.pick({ 0.5, 1, 20 }), dice.pick(clutter.SHAPES) or nil
            local trace = ours:trace(from, to, shape)
            assert.equal(clutter.spell(theirs:trace(from, to, shape)), clutter.spell(trace), "case " .. case)
            hits = hits + (trace.hit and 1 or 0)
          end
          assert.is_true(hits > 200)
        end
      )
    end
  end
end)
