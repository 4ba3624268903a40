-- Passages that the grid misses. Each is tried at several offsets and angles, and a bot walks the path.
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local course = require("spec.support.scenes.course")
local nav = require("carom.nav")

local vec3 = carom.vec3

local OFFSETS = { 0, 11, 22 }

-- Degrees and offsets.
local POSES = { { 0, 0 }, { 7, 22 }, { 30, 0 }, { 45, 11 }, { 68, 22 } }

-- A scene that is laid out along x, and then turned and shifted.
local function turned(kind, degrees, offset)
  local scene, cos, sin = course.new(kind), math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  local function at(x, y, z)
    return vec3(x * cos - y * sin + offset * 0.7, x * sin + y * cos + offset, z)
  end
  local function solid(x0, y0, z0, x1, y1, z1)
    scene:prism({ at(x0, y0, z0), at(x1, y0, z0), at(x1, y1, z0), at(x0, y1, z0) }, vec3(0, 0, z1 - z0))
  end
  -- A box does not turn, so it is wider across a passage that is aslant.
  return scene, at, solid, scene.round and 30 or 30 * (math.abs(cos) + math.abs(sin))
end

-- Gives what went wrong, if anything did.
local function cross(scene, from, to)
  local graph = nav.build(scene.world, { shape = scene.shape, jump_speed = 0, max_drop = 0 })
  for _, ends in ipairs({ { from, to }, { to, from } }) do
    local path = graph:path(scene:origin(ends[1]:unpack()), scene:origin(ends[2]:unpack()))
    if not path then
      return "no path"
    end
    local bot = scene:player(ends[1]:unpack())
    if not bots.travel(bot, path) or scene:feet(bot.position):distance(ends[2]) > 32 then
      return "stopped at " .. tostring(scene:feet(bot.position))
    end
    bot:remove()
  end
end

local function in_all_poses(kind, lay_out)
  local faults = {}
  for _, pose in ipairs(POSES) do
    local scene, at, solid, width = turned(kind, pose[1], pose[2])
    local reach = lay_out(solid, width)
    local fault = cross(scene, at(-reach, 20, 0), at(reach, -20, 0))
    faults[#faults + 1] = fault and ("%g degrees, offset %g: %s"):format(pose[1], pose[2], fault)
  end
  return faults
end

local function doorway(thickness, spare, height)
  return function(solid, width)
    local half, side = thickness / 2, (width + spare) / 2
    solid(-half - 96, -96, -16, half + 96, 96, 0)
    solid(-half, side, 0, half, 160, 128)
    solid(-half, -160, 0, half, -side, 128)
    solid(-half, -side, height, half, side, 128)
    return half + 64
  end
end

local function beam(width)
  return function(solid)
    solid(-192, -64, -16, -96, 64, 0)
    solid(96, -64, -16, 192, 64, 0)
    solid(-96, -width / 2, -16, 96, width / 2, 0)
    return 144
  end
end

-- Steps between a pillar and an outer wall, once round but for a quarter.
local function spiral(scene, width, offset)
  local inner, outer, steps = 40, 40 + width, 12
  local function at(step, radius, z)
    local angle = step * math.pi / 8
    return vec3(offset + radius * math.cos(angle), offset / 2 + radius * math.sin(angle), z)
  end
  local function wedge(step, near, far, top)
    scene:prism(
      { at(step, near, -16), at(step, far, -16), at(step + 1, far, -16), at(step + 1, near, -16) },
      vec3(0, 0, top + 16)
    )
  end
  scene:solid(0, -96, -16, 160, 32, 0)
  for step = 0, steps do
    wedge(step, inner, outer, 14 * math.max(math.min(step, steps - 1) - 1, 0))
    wedge(step, inner - 24, inner, 400)
    wedge(step, outer, outer + 8, 400)
  end
  return at(1, (inner + outer) / 2, 0), at(steps, (inner + outer) / 2, 14 * (steps - 2))
end

describe("a passage that the shape fits through is found", function()
  course.each(function(kind, name)
    it("in a thin wall, for " .. name, function()
      assert.same({}, in_all_poses(kind, doorway(2, 2, 100)))
    end)

    it("in a thick wall, under a low lintel, for " .. name, function()
      assert.same({}, in_all_poses(kind, doorway(24, 2, 58)))
    end)

    it("along a corridor, for " .. name, function()
      assert.same({}, in_all_poses(kind, doorway(150, 2, 100)))
    end)

    it("over a beam, for " .. name, function()
      assert.same({}, in_all_poses(kind, beam(4)))
    end)

    it("up narrow spiral stairs, for " .. name, function()
      for _, offset in ipairs(OFFSETS) do
        local scene = course.new(kind)
        assert.is_nil(cross(scene, spiral(scene, scene.round and 36 or 48, offset)))
      end
    end)
  end)
end)

describe("a passage that is narrower than the shape", function()
  course.each(function(kind, name)
    it("is not taken, for " .. name, function()
      local faults = in_all_poses(kind, doorway(64, -1, 100))
      assert.equal(#POSES, select(2, table.concat(faults, "\n"):gsub("no path", "")))
    end)
  end)
end)
