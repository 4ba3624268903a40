local carom = require("carom")
local map_text = require("spec.support.files.map_text")

local CUBE = carom.box({ -1, -1, -1 }, { 1, 1, 1 })

-- The count of lines, their whole length, and the box around them.
local function measure(flat)
  local length, low, high = 0, {}, {}
  for at = 1, #flat, 6 do
    length = length
      + carom
        .vec3(flat[at], flat[at + 1], flat[at + 2])
        :distance({ flat[at + 3], flat[at + 4], flat[at + 5] })
  end
  for at, number in ipairs(flat) do
    local axis = (at - 1) % 3 + 1
    low[axis], high[axis] = math.min(low[axis] or number, number), math.max(high[axis] or number, number)
  end
  return #flat / 6, length, low, high
end

describe("world:debug_lines", function()
  it("gives a box's twelve edges where it now is, and never turns it", function()
    local world = carom.world()
    assert.same({}, world:debug_lines())
    local crate = world:add(CUBE, { rotation = carom.quat.from_axis_angle({ 0, 0, 1 }, 0.5) })
    assert.same({ 12, 24, { -1, -1, -1 }, { 1, 1, 1 } }, { measure(world:debug_lines()) })
    crate.position = { 10, 0, 0 }
    assert.same({ 12, 24, { 9, -1, -1 }, { 11, 1, 1 } }, { measure(world:debug_lines()) })
  end)

  it("turns and scales other shapes as their bounds do, and leaves a face's diagonal out", function()
    local world = carom.world()
    local quad = carom.mesh({ 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 }, { 1, 2, 3, 1, 3, 4 })
    local turn = carom.quat.from_axis_angle({ 1, 2, 3 }, 0.7)
    local mins, maxs =
      world:add(quad, { position = { 5, 6, 7 }, rotation = turn, scale = { 2, 3, 1 } }):bounds()
    local count, length, low, high = measure(world:debug_lines())
    assert.equal(4, count)
    assert.near(10, length, 1e-12)
    assert.near(0, mins:distance(low) + maxs:distance(high), 1e-9)
  end)

  it("stands a capsule along the world's up", function()
    local capsule = carom.capsule(1, 6)
    for up, top in pairs({ z = { 1, 1, 3 }, y = { 1, 3, 1 } }) do
      local world = carom.world({ up = up })
      world:add(capsule)
      assert.same(top, (select(4, measure(world:debug_lines()))))
    end
  end)

  it("chooses brushes and entities by a filter", function()
    local brushes = map_text.world(map_text.cube(), map_text.box({ 100, 0, 0 }, { 101, 1, 1 }, "*water1"))
    local world =
      carom.world(assert(carom.parse(brushes .. map_text.entity("trigger_once", map_text.cube()))))
    local trigger = world:spawn_map()[1]
    world:define("ghost", { shape = CUBE })
    local ghost = world:spawn("ghost")
    local function length(filter)
      return (select(2, measure(world:debug_lines(filter))))
    end
    assert.same(
      { 768 + 12 + 768 + 24, 768, 12, 768 },
      { length(), length("solid"), length("water"), length({ mask = "trigger" }) }
    )
    assert.equal(24, length({ ignore = { world.worldspawn, trigger } }))
    assert.equal(768 + 24, length({ ignore = world.worldspawn }))
    assert.equal(
      24,
      length({
        test = function(entity)
          return entity == ghost
        end,
      })
    )
  end)

  it("names a wrong filter", function()
    local world = carom.world()
    for _, filter in ipairs({ "stone", true, world.worldspawn, { masks = 1 }, { ignore = 5 }, { test = 5 } }) do
      local _, message = pcall(function()
        world:debug_lines(filter)
      end)
      assert.matches("debug_lines_spec.lua:%d+: .*filter", message)
    end
  end)
end)
