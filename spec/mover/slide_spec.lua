local carom = require("carom")
local course = require("spec.support.scenes.course")
local slide_scenes = require("spec.support.scenes.slide_scenes")

local holds, near, within, SKIN = course.holds, course.near, course.within, course.SKIN

-- Slides `count` times by one displacement, and gives the feet and the last hits.
local function slide(scene, from, by, count, step_height)
  local position, hits = scene:origin(from[1], from[2], from[3]), nil
  local filter = step_height and { step_height = step_height * scene.scale }
  for _ = 1, count or 1 do
    position, hits = scene.world:slide(position, scene:vector(by[1], by[2], by[3]), scene.shape, filter)
    holds(not scene.world:overlaps(position, scene.shape))
  end
  return scene:feet(position), hits
end

local function travel(scene, x, y)
  local position = scene:origin(x, y, 0)
  return function(direction)
    local hits
    position, hits = scene.world:slide(position, scene:vector(5 * direction, 0, -0.2), scene.shape)
    for i, hit in ipairs(hits) do
      hits[i] = scene:read(hit.normal) * scene.scale
    end
    return scene:feet(position), hits
  end
end

local function staircase(scene, first_riser)
  scene:floor()
  for i = 0, 3 do
    scene:solid(64 + 32 * i, -256, 0, 512, 256, i == 0 and first_riser or 18 * i + 18)
  end
end

course.each(function(kind, name)
  describe("world:slide, " .. name, function()
    local scene
    before_each(function()
      scene = course.new(kind)
    end)

    slide_scenes(it, kind, travel)

    it("covers small moves far from the origin, and on a huge floor", function()
      local far = course.new(kind, { shift = 1048576 })
      far:floor()
      near({ 3, 0, 0 }, slide(far, { 0, 0, 0 }, { 3 / 64, 0, -0.2 }, 64), 0.001)
      scene:solid(-1e6, -1e6, -16, 1e6, 1e6, 0)
      near({ 3, 0, 0 }, slide(scene, { 0, 0, 0 }, { 3 / 64, 0, -0.2 }, 64), 0.001)
    end)

    it("follows the crease of two walls, though the wish closes on only one", function()
      scene:wall(-256, -64, 0, 0)
      scene:wall(0, 0, -256, 64)
      local feet, hits = slide(scene, { -100, 0, 0 }, { 100, -60, 40 })
      within(40, 40, feet.z)
      assert.is_true(#hits >= 2)
    end)

    it("stops in the corner of three surfaces, and names each", function()
      scene:floor()
      local x_wall, y_wall = scene:solid(64, -256, 0, 80, 256, 128), scene:solid(-256, 64, 0, 256, 80, 128)
      local feet, hits = slide(scene, { 0, 0, 10 }, { 200, 100, -100 })
      near({ 49 - SKIN, 49 - SKIN, SKIN }, feet, 1e-6)
      local met = {}
      for _, hit in ipairs(hits) do
        met[hit.entity] = true
      end
      assert.is_true(met[x_wall] and met[y_wall])
    end)

    for _, pace in ipairs({ { 200, 0, 1 }, { 5, 0, 40 }, { 5, -0.2, 40 }, { 0.5, -0.2, 400 } }) do
      it(("climbs legal stairs by (%g, 0, %g)"):format(pace[1], pace[2]), function()
        staircase(scene, 18)
        local feet = slide(scene, { 0, 0, 0 }, { pace[1], 0, pace[2] }, pace[3], 18)
        within(72, 72 + SKIN, feet.z)
        within(199, 200.5, feet.x)
      end)
    end

    it("stops at a riser that is too high, and at any without a step height", function()
      staircase(scene, 18.5)
      near({ 49, 0, 0 }, slide(scene, { 0, 0, 0 }, { 5, 0, 0 }, 40, 18), SKIN + 1e-6)
      near({ 49, 0, 0 }, slide(scene, { 0, 0, 0 }, { 5, 0, 0 }, 40), SKIN + 1e-6)
    end)

    it("steps under a ceiling that leaves no room for a whole step", function()
      scene:floor()
      scene:solid(64, -256, 0, 512, 256, 8)
      scene:solid(-64, -256, 66, 512, 256, 80)
      near({ 200, 0, 8 }, slide(scene, { 0, 0, 0 }, { 5, 0, 0 }, 40, 18), 2 * SKIN)
    end)

    it("steps through a doorway with a sill", function()
      scene:floor()
      scene:solid(64, -256, 0, 512, 256, 8)
      scene:solid(64, -256, 66, 512, 256, 128)
      near({ 200, 0, 8 }, slide(scene, { 0, 0, 0 }, { 5, 0, 0 }, 40, 18), 2 * SKIN)
      near({ 100, 0, 8 }, slide(scene, { 0, 0, 0 }, { 0.5, 0, 0 }, 200, 18), 2 * SKIN)
    end)

    it("climbs stairs while it presses on the wall beside them", function()
      staircase(scene, 18)
      scene:solid(-64, 15, 0, 512, 32, 256)
      within(72, 72 + SKIN, slide(scene, { 0, 0, 0 }, { 4, 3, -0.2 }, 60, 18).z)
    end)

    it("climbs a low kerb with a steep face", function()
      scene:floor()
      scene:profile({ 32, 0, 512, 0, 512, 12, 42, 12 })
      within(12, 12 + SKIN, slide(scene, { 0, 0, 0 }, { 1, 0, -0.2 }, 80, 18).z)
    end)

    it("gains no height on a steep slope when it has a step height", function()
      scene:floor()
      scene:profile({ 0, 0, 128, 0, 128, 256 })
      local feet = slide(scene, { -64, 0, 0 }, { 4, 3, 0 }, 64, 18)
      within(0, SKIN, feet.z)
      within(192, 192, feet.y)
    end)
  end)
end)

describe("entity:slide", function()
  local scene, mover
  before_each(function()
    scene = course.new({ shape = "box", solids = "brushes", up = "z", meter = 32 })
    scene.world:define("mover", { shape = scene.shape, contents = "body" })
    mover = scene.world:spawn("mover", { position = scene:origin(0, 0, 0), velocity = { 7, 0, 0 } })
  end)

  it("ends where world:slide does, and touches what it met", function()
    staircase(scene, 18)
    local wall, touched = scene:solid(-64, 40, 0, 512, 56, 256), nil
    wall.touch = function(_, other, trace)
      touched = { other, trace.normal, trace.velocity }
    end
    local by = { 200, 50, 0 }
    local expected = scene.world:slide(mover.position, by, mover.shape, { step_height = 18, ignore = mover })
    assert.equal(expected, (mover:slide(by, { step_height = 18 })))
    near({ 200, 25, 96 }, mover.position, 2 * SKIN)
    scene.world:step()
    assert.equal(mover, touched[1])
    assert.equal(carom.vec3(0, -1, 0), touched[2])
    assert.equal(carom.vec3(7, 0, 0), touched[3])
  end)

  it("passes through a thin trigger on top of the stairs", function()
    staircase(scene, 18)
    local events = {}
    local function note(what)
      return function()
        events[#events + 1] = what
      end
    end
    scene:block(
      200,
      -64,
      100,
      201,
      64,
      110,
      { contents = "trigger", enter = note("enter"), leave = note("leave") }
    )
    mover:slide({ 400, 0, 0 }, { step_height = 18 })
    scene.world:step()
    assert.same({ "enter", "leave" }, events)
  end)

  it("stays where it is inside a solid", function()
    scene:solid(-64, -64, -64, 64, 64, 64)
    local position, hits = mover:slide({ 5, 0, 0 }, { step_height = 18 })
    assert.equal(scene:origin(0, 0, 0), position)
    assert.is_true(hits[1].all_solid)
  end)
end)
