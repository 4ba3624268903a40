local behaviours = require("carom.behaviours")
local carom = require("carom")
local core = require("carom.core")
local hills = require("spec.support.scenes.hills")
local new_dice = require("spec.support.dice")

local SIDE = 131
local HEIGHTS = hills.heights(SIDE, SIDE, 50)

local function new_world()
  local world = carom.world()
  return world, world:add(carom.heightfield(HEIGHTS, SIDE, 16, { surfaces = "grass" }))
end

local function dig(field)
  return field
    :with_heights(63, 63, 2, { -200, -200, -200, -200 })
    :with_cells(63, 63, 1, 1, { surfaces = "mud" })
end

local function probe(world)
  local trace = world:trace({ 1016, 1014, 300 }, { 1016, 1014, -300 })
  return { math.floor(trace.point.z + 0.5), trace.surface }
end

describe("editing a height field", function()
  it("gives what making it anew gives, and leaves the first as it was", function()
    local dice, heights, holes = new_dice(1), hills.heights(SIDE, 70, 50), {}
    local first = carom.heightfield(heights, SIDE, 16)
    local before, field = first:triangles(), first
    for _ = 1, 30 do
      local column, row, patch = dice.whole(SIDE - 9) - 1, dice.whole(61) - 1, {}
      for index = 0, 99 do
        patch[index + 1] = dice.between(-400, 400)
        heights[(row + math.floor(index / 10)) * SIDE + column + index % 10 + 1] = patch[index + 1]
      end
      holes[row * (SIDE - 1) + column + 1] = true
      field = field:with_heights(column, row, 10, patch):with_cells(column, row, 1, 1, { holes = true })
    end
    local anew = carom.heightfield(heights, SIDE, 16, { holes = holes })
    assert.equal(core.digest(anew:triangles()), core.digest(field:triangles()))
    assert.same({ anew:bounds() }, { field:bounds() })
    assert.equal(core.digest(before), core.digest(first:triangles()))
    assert.equal(heights[#heights], field:sample(SIDE - 1, 69))
  end)

  it("keeps a cell's surface when it becomes a hole, and its hole when it is painted", function()
    local field = carom
      .heightfield({ 0, 0, 0, 0 }, 2, 1, { surfaces = "ice" })
      :with_cells(0, 0, 1, 1, { holes = true })
    assert.same({ "ice", true }, { field:cell(0, 0) })
    assert.same({ "tar", true }, { field:with_cells(0, 0, 1, 1, { surfaces = "tar" }):cell(0, 0) })
    assert.same({ "ice", false }, { field:with_cells(0, 0, 1, 1, { holes = false }):cell(0, 0) })
  end)

  it("shares the tiles that it leaves alone", function()
    local field = assert(carom.parse_heightfield(("\1\2"):rep(1025 * 1025), 1))
    collectgarbage()
    collectgarbage()
    local before = core.memory_in_use()
    local edited = field:with_heights(500, 500, 1, { 0.1 })
    assert.is_true(core.memory_in_use() - before < 50000)
    assert.equal(0.1, edited:sample(500, 500))
  end)

  it("wakes what slept on it", function()
    local world, ground = new_world()
    world:define("crate", { shape = carom.box({ -2, -2, -2 }, { 2, 2, 2 }), update = behaviours.bounce })
    local crate = world:spawn("crate", { position = { 1016, 1016, probe(world)[1] + 5 } })
    world:step(300)
    assert.is_true(crate.sleeping)
    ground.shape =
      ground.shape:with_heights(60, 60, 8, hills.heights(8, 8, 0)):with_cells(60, 60, 7, 7, { holes = true })
    world:step(90)
    assert.is_true(crate.position.z < -300)
  end)

  it("is in a snapshot as the difference alone", function()
    local world, ground = new_world()
    local whole, unedited = probe(world), world:snapshot()
    ground.shape = dig(ground.shape)
    local bytes, other = world:snapshot(), new_world()
    assert.is_true(#bytes < 600)
    assert.are_not.equal(other:checksum(), world:checksum())
    assert(other:restore(bytes))
    assert.same({ -200, "mud" }, probe(other))
    assert.equal(world:checksum(), other:checksum())
    assert.equal(bytes, other:snapshot())
    assert(world:restore(unedited))
    assert.same(whole, probe(world))
  end)

  it("is refused by a world with other terrain", function()
    local world, ground = new_world()
    ground.shape = dig(ground.shape)
    local other = carom.world()
    other:add(carom.heightfield(HEIGHTS, SIDE, 17))
    assert.matches("edits of a height field", select(2, other:restore(world:snapshot())))
  end)

  it("is stored whole if no other world need have it", function()
    local world, other = carom.world(), carom.world()
    world.state.field = carom.heightfield(
      { 1, 2, 3, 4.1, 5, 6 },
      3,
      2,
      { surfaces = { "a", "b" }, holes = { true } }
    )
    assert(other:restore(world:snapshot()))
    assert.same(world.state.field:triangles(), other.state.field:triangles())
    assert.same({ "a", true }, { other.state.field:cell(0, 0) })
  end)

  it("comes to no harm from damage to any stored number", function()
    local _, ground = new_world()
    ground.shape = dig(ground.shape)
    local heightfields, refused = require("carom.snapshot.heightfields"), 0
    local base = select(2, new_world()).shape
    local numbers = heightfields.numbers(ground.shape, base, "key")
    for at, former in ipairs(numbers) do
      for _, number in ipairs({ -1, 0.5, 200, 2 ^ 32 + 1, 1e15 }) do
        numbers[at] = number
        refused = refused
          + (
            pcall(heightfields.rebuild, numbers, function()
              return base
            end) and 0 or 1
          )
      end
      numbers[at] = former
    end
    assert.is_true(refused > #numbers)
    assert.equal(
      -200,
      heightfields
        .rebuild(numbers, function()
          return base
        end)
        :sample(64, 64)
    )
  end)

  it("is undone and redone by checkpoints", function()
    local world, ground = new_world()
    local whole, before = probe(world), world:checkpoint()
    ground.shape = dig(ground.shape)
    local after = world:checkpoint()
    world:rewind(before)
    assert.same(whole, probe(world))
    world:rewind(after)
    assert.same({ -200, "mud" }, probe(world))
  end)
end)
