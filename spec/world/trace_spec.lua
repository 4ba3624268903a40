local carom = require("carom")
local map_text = require("spec.support.files.map_text")

local vec3 = carom.vec3
local SKIN = 0.125
local PLAYER = carom.box({ -15, -15, -24 }, { 15, 15, 32 })
local near = require("spec.support.near")(1e-9)

local function brush_world(...)
  return carom.world(assert(carom.parse('{\n"classname" "worldspawn"\n' .. table.concat({ ... }) .. "}\n")))
end

-- Each builds a world of boxes, given as pairs of corners.
local BUILDERS = {
  brushes = function(boxes)
    local brushes = {}
    for i, box in ipairs(boxes) do
      brushes[i] = map_text.box(box[1], box[2], "wall")
    end
    return brush_world(table.concat(brushes))
  end,
  entities = function(boxes)
    local world = carom.world()
    for _, box in ipairs(boxes) do
      world:add(carom.box(box[1], box[2]))
    end
    return world
  end,
}

for name, build in pairs(BUILDERS) do
  describe("a trace against " .. name, function()
    local floor = build({ { { -64, -64, -16 }, { 0, 64, 0 } }, { { 0, -64, -16 }, { 64, 64, 0 } } })

    it("stops a skin short, along the normal", function()
      local trace = floor:trace({ -40, 0, 10 }, { 0, 0, -10 })
      assert.is_true(trace.hit)
      assert.near((10 - SKIN) / 20, trace.fraction, 1e-12)
      near({ -20 - 2 * SKIN, 0, SKIN }, trace.position)
      near({ -20, 0, 0 }, trace.point)
      assert.equal(vec3(0, 0, 1), trace.normal)
      assert.same({ "solid" }, carom.contents_names(trace.contents))
      assert.same({ trace.fraction, trace.position.x, 0, trace.position.z, 0, 0, 1 }, { trace:unpack() })
    end)

    it("reaches its end exactly if nothing is in the way", function()
      local trace = floor:trace({ 0.1, 0.2, 50.3 }, { 0.7, 0.1, 30.1 }, PLAYER)
      assert.same({ false, 1, vec3(0.7, 0.1, 30.1) }, { trace.hit, trace.fraction, trace.position })
      assert.is_nil(trace.entity)
    end)

    it("is stopped if it would end within the skin", function()
      near({ 5, 0, 24 + SKIN }, floor:trace({ 5, 0, 30 }, { 5, 0, 24.05 }, PLAYER).position)
    end)

    for _, height in ipairs({ SKIN, 0.05, 0, -SKIN / 17 }) do
      it(("moves freely along and away at a gap of %g, but not inward"):format(height), function()
        for _, shape in ipairs({ PLAYER, carom.sphere(24), carom.capsule(15, 48) }) do
          local from = vec3(-30, 0, 24 + height)
          assert.is_false(floor:overlaps(from, shape))
          assert.is_false(floor:trace(from, from + { 60, 3, 0 }, shape).hit)
          assert.is_false(floor:trace(from, from + { 60, 3, -1e-11 }, shape).hit)
          assert.is_false(floor:trace(from, from + { 0, 0, 1 }, shape).hit)
          local inward = floor:trace(from, from + { 60, 0, -0.001 }, shape)
          assert.same(
            { true, 0, vec3(0, 0, 1), false },
            { inward.hit, inward.fraction, inward.normal, inward.start_solid }
          )
        end
      end)
    end

    it("is inside once the overlap passes a sixteenth of the skin", function()
      assert.is_true(floor:overlaps({ 5, 0, 24 - SKIN / 15 }, PLAYER))
    end)

    it("lets no ray along a seam", function()
      near({ 0, 0, SKIN }, floor:trace({ 0, 0, 10 }, { 0, 0, -100 }).position)
      assert.is_true(carom.has(floor:contents({ 0, 0, -8 }), "solid"))
      assert.is_true(floor:trace({ 0, 0, -8 }, { 10, 0, -8 }).all_solid)
    end)

    it("frees a ray that leaves a surface, and stops one that enters it", function()
      local away, inward = floor:trace({ 5, 0, 0 }, { 5, 0, 10 }), floor:trace({ 5, 0, 0 }, { 5, 0, -10 })
      assert.same({ false, false }, { away.hit, away.start_solid })
      assert.same({ true, 0, false }, { inward.hit, inward.fraction, inward.start_solid })
    end)

    it("takes solids that adjoin as one when it starts inside", function()
      local within, out =
        floor:trace({ -32, 0, -8 }, { 32, 0, -8 }), floor:trace({ -32, 0, -8 }, { 100, 0, -8 })
      assert.same(
        { true, true, true, 0 },
        { within.hit, within.start_solid, within.all_solid, within.fraction }
      )
      assert.same({ false, true, false, 1 }, { out.hit, out.start_solid, out.all_solid, out.fraction })
    end)

    it("keeps its skin from both walls of a corner", function()
      local corner = build({ { { -64, -64, -16 }, { 64, 64, 0 } }, { { 50, -64, 0 }, { 64, 64, 99 } } })
      local trace = corner:trace({ 0, 0, 24.2 }, { 100, 0, 23.9 }, PLAYER)
      near({ 25, 0, 24 + SKIN }, trace.position)
      assert.equal(vec3(0, 0, 1), trace.normal)
    end)

    describe("that starts in or against a solid", function()
      local world = build({ { { 0, -64, 0 }, { 128, 64, 128 } } })

      it("stays where it is if it goes deeper", function()
        local trace = world:trace({ -10, 0, 24 }, { -5, 0, 24 }, PLAYER)
        assert.same(
          { true, true, vec3(-10, 0, 24), vec3(0, 0, 0) },
          { trace.start_solid, trace.all_solid, trace.position, trace.normal }
        )
      end)

      it("goes on if it gets out", function()
        local trace = world:trace({ -10, 0, 24 }, { -40, 0, 24 }, PLAYER)
        assert.same({ true, false, vec3(-40, 0, 24) }, { trace.start_solid, trace.all_solid, trace.position })
      end)

      it("passes edge to edge", function()
        local trace = world:trace({ -15, -79, 24 }, { -20, -74, 24 }, PLAYER)
        assert.same({ false, false, 1 }, { trace.hit, trace.start_solid, trace.fraction })
      end)
    end)
  end)
end

describe("a trace", function()
  it("finds no gap between two triangles that share an edge", function()
    local world, origin = carom.world(), vec3(13, 29, 50)
    world:add(carom.mesh({ { 0, 0, 0 }, { 100, 0, 0 }, { 100, 70, 0 }, { 0, 70, 0 } }, { 2, 3, 1, 4, 1, 3 }))
    for k = 1, 999 do
      local trace = world:trace(origin, origin + (vec3(k / 10, 7 * k / 100, 0) - origin) * 2)
      assert.near(0.5 - SKIN / 100, trace.fraction, 1e-12)
    end
  end)

  it("meets triangles from both sides, unless back faces are off", function()
    local world = carom.world()
    world:add(carom.mesh({ -99, -99, 0, 99, -99, 0, 0, 99, 0 }))
    for _, shape in ipairs({ false, PLAYER, carom.sphere(5) }) do
      assert.equal(vec3(0, 0, -1), world:trace({ 0, 0, -50 }, { 0, 0, 50 }, shape or nil).normal)
      assert.is_false(world:trace({ 0, 0, -50 }, { 0, 0, 50 }, shape or nil, { back_faces = false }).hit)
      assert.is_true(world:trace({ 0, 0, 50 }, { 0, 0, -50 }, shape or nil, { back_faces = false }).hit)
    end
  end)

  local pool = brush_world(
    map_text.box({ -64, -64, -16 }, { 64, 64, 0 }, "tiles"),
    map_text.box({ -64, -64, 0 }, { 64, 64, 32 }, "*water"),
    map_text.box({ -64, -64, 64 }, { 64, 64, 72 }, "clip"),
    map_text.box({ -64, -64, -99 }, { 64, 64, -80 }, "rock")
  )

  it("meets what its mask names", function()
    local function stop(filter)
      return pool:trace({ 0, 0, 100 }, { 0, 0, -100 }, nil, filter).point.z
    end
    assert.near(0, stop(), 1e-9)
    assert.near(72, stop("player"), 1e-9)
    assert.near(32, stop({ mask = carom.mask("shot", "liquid") }), 1e-9)
    assert.equal("tiles", pool:trace({ 0, 0, 100 }, { 0, 0, -100 }).surface)
  end)

  it("does not pass through the bottom from under water", function()
    local trace = pool:trace({ 0, 0, 16 }, { 0, 0, -50 }, nil, carom.mask("solid", "water"))
    assert.same({ true, false, "tiles" }, { trace.start_solid, trace.all_solid, trace.surface })
  end)

  it("can give every hit, nearest first", function()
    local surfaces = {}
    for i, trace in ipairs(pool:trace_all({ 0, 0, 100 }, { 0, 0, -200 }, nil, "all")) do
      surfaces[i] = trace.surface
    end
    assert.same({ "clip", "*water", "tiles", "rock" }, surfaces)
    assert.same({}, pool:trace_all({ 0, 0, 100 }, { 0, 0, 200 }))
  end)

  describe("with a filter", function()
    local world, row = carom.world(), {}
    for i = 1, 40 do
      row[i] = world:add(carom.box({ -4, -4, -4 }, { 4, 4, 4 }), { position = { 20 * i, 0, 0 }, rank = i })
    end
    local function first(filter, shape)
      return world:trace({ 0, 0, 0 }, { 900, 0, 0 }, shape, filter).entity
    end

    it("ignores an entity, or a list of any length", function()
      assert.equal(row[2], first({ ignore = row[1] }))
      assert.equal(row[3], first({ ignore = { row[2], row[1] } }))
      assert.is_nil(first({ ignore = row }))
      assert.equal(row[1], first({}))
    end)

    it("meets only what passes its test, which may itself trace", function()
      local filter = { ignore = row[30] }
      function filter.test(entity)
        return first({ ignore = entity }) and entity.rank >= 30
      end
      assert.equal(row[31], first(filter))
      assert.equal(10, #world:trace_all({ 0, 0, 0 }, { 900, 0, 0 }, nil, filter))
    end)

    it("turns the shape, unless it is a box", function()
      local turn = { rotation = carom.quat.from_axis_angle({ 0, 0, 1 }, math.pi / 2) }
      assert.near(
        6 - SKIN,
        world:trace({ 0, 0, 0 }, { 99, 0, 0 }, carom.obb({ 0, 0, 0 }, { 1, 10, 1 }), turn).position.x,
        1e-9
      )
      assert.near(
        15 - SKIN,
        world:trace({ 0, 0, 0 }, { 99, 0, 0 }, carom.box({ -1, -10, -1 }, { 1, 10, 1 }), turn).position.x,
        1e-9
      )
    end)

    it("lists what a shape is inside, by id", function()
      assert.same({ 2, 3, 4 }, {
        world:overlapping({ 60, 0, 0 }, carom.sphere(20))[1].rank,
        world:overlapping({ 60, 0, 0 }, carom.sphere(20))[2].rank,
        world:overlapping({ 60, 0, 0 }, carom.sphere(20))[3].rank,
      })
      assert.equal(1, #world:overlapping({ 60, 0, 0 }, carom.sphere(16)))
    end)
  end)

  it("refills a former result, and leaves the vectors read from it alone", function()
    local trace = pool:trace({ 0, 0, 50 }, { 0, 0, -50 })
    local position = trace.position
    assert.is_true(rawequal(trace, pool:trace(vec3(0, 0, 50), vec3(0, 0, 60), nil, nil, trace)))
    assert.same({ false, vec3(0, 0, 60) }, { trace.hit, trace.position })
    assert.is_nil(trace.entity or trace.surface)
    near({ 0, 0, SKIN }, position)
  end)

  it("allocates nothing when it does", function()
    local from, to, trace = vec3(0, 0, 50), vec3(0, 0, -50), pool:trace({ 0, 0, 1 }, { 0, 0, 2 })
    local function lap(filter)
      collectgarbage("stop")
      local before = collectgarbage("count")
      for _ = 1, 2000 do
        pool:trace(from, to, PLAYER, filter, trace)
      end
      local bytes = (collectgarbage("count") - before) * 1024
      collectgarbage("restart")
      return bytes
    end
    for _, filter in ipairs({ "shot", { mask = "shot", back_faces = true } }) do
      -- LuaJIT's compiler allocates for itself, until it has finished.
      local least = math.huge
      for _ = 1, 40 do
        least = math.min(least, lap(filter))
      end
      assert.equal(0, least)
    end
  end)

  it("names the entity and surface that it hit, after the entity has gone", function()
    local world = carom.world()
    local placed = world:add(pool.map)
    local trace = world:trace({ 0, 0, 50 }, { 0, 0, -50 })
    placed:remove()
    world:add(carom.sphere(1))
    assert.equal(placed, trace.entity)
    assert.equal("tiles", trace.surface)
  end)

  it("meets a map in the world's own units", function()
    local world = carom.world({ up = "y", meter = 1 })
    world:add(pool.map, { position = { 10, 0, 0 } })
    local trace = world:trace({ 11, 5, 1 }, { 11, -5, 1 }, nil, "water")
    near({ 11, 1 + SKIN / 32, 1 }, trace.position)
    assert.equal("*water", trace.surface)
  end)
end)
