local carom = require("carom")

local SQUARE = carom.mesh({ 0, 0, 0, 64, 0, 0, 64, 64, 0, 0, 64, 0 }, { 1, 2, 3, 1, 3, 4 })

describe("trace.piece", function()
  it("counts a mesh's triangles from 1, and is nil without a hit", function()
    local world = carom.world()
    world:add(SQUARE)
    local trace = world:trace({ 50, 10, 9 }, { 50, 10, -9 })
    assert.equal(1, trace.piece)
    assert.equal(2, world:trace({ 10, 50, 9 }, { 10, 50, -9 }, carom.sphere(2)).piece)
    assert.equal(2, world:trace_all({ 10, 50, 9 }, { 10, 50, -9 })[1].piece)
    assert.is_nil(world:trace({ 99, 0, 9 }, { 99, 0, -9 }, nil, nil, trace).piece)
  end)

  it("is 1 for a convex shape, also from inside", function()
    local world = carom.world()
    world:add(carom.sphere(8))
    assert.equal(1, world:trace({ 0, 0, 20 }, { 0, 0, 0 }).piece)
    assert.equal(1, world:trace({ 0, 0, 1 }, { 0, 0, 0 }).piece)
  end)

  it("reaches touch from a contact that waited in a snapshot or a checkpoint", function()
    local world, pieces = carom.world(), {}
    world:add(SQUARE)
    world:define("ball", {
      shape = carom.sphere(2),
      touch = function(_, _, trace)
        pieces[#pieces + 1] = trace.piece
      end,
    })
    world:spawn("ball", { position = { 10, 50, 9 } }):move({ 0, 0, -20 })
    local bytes, checkpoint = world:snapshot(), world:checkpoint()
    world:step()
    assert(world:restore(bytes))
    world:step()
    world:rewind(checkpoint)
    world:step()
    assert.same({ 2, 2, 2 }, pieces)
  end)
end)
