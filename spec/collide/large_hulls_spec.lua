-- Hulls of many corners are searched through trees. A mesh of the same faces is not, and is the reference.
local carom = require("carom")
local new_dice = require("spec.support.dice")

local function ring(i, count, radius, z)
  local angle = 2 * math.pi * i / count
  return carom.vec3(radius * math.cos(angle), radius * math.sin(angle), z)
end

local POINTS = {
  ellipsoid = function(_, _, dice)
    local point = dice.vector(1):normalized()
    return carom.vec3(40 * point.x, 25 * point.y, 15 * point.z)
  end,
  cylinder = function(i, count)
    return ring(math.floor(i / 2), count / 2, 20, i % 2 * 50 - 25)
  end,
  cone = function(i, count)
    return i == 1 and carom.vec3(0, 0, 30) or ring(i, count - 1, 30, -10)
  end,
}

local function points_of(kind, count, dice)
  local points = {}
  for i = 1, count do
    points[i] = POINTS[kind](i, count, dice)
  end
  return points
end

describe("a hull of many corners", function()
  for _, kind in ipairs({ "ellipsoid", "cylinder", "cone" }) do
    it("stops another where a mesh of its faces does: " .. kind, function()
      local dice = new_dice(1)
      local hull = carom.hull(points_of(kind, 120, dice))
      local mesh = carom.mesh(hull:triangles())
      for _, count in ipairs({ 8, 70 }) do
        for _, mover_kind in ipairs({ "ellipsoid", "cylinder", "cone" }) do
          local mover = carom.hull(points_of(mover_kind, count, dice))
          for case = 1, 6 do
            local solid, faces = carom.world(), carom.world()
            local pose = case > 1 and { angles = dice.vector(180), scale = dice.vector(0.4) + { 1, 1, 1 } }
              or nil
            solid:add(hull, pose)
            faces:add(mesh, pose)
            local from, to = dice.vector(1):normalized() * 200, dice.vector(4)
            local ours, theirs = solid:trace(from, to, mover), faces:trace(from, to, mover)
            assert.is_true(ours.hit and theirs.hit)
            assert.near(theirs.fraction, ours.fraction, 1e-4)
          end
        end
      end
    end)
  end

  it("rests on its lowest corner", function()
    local dice = new_dice(2)
    local points = points_of("ellipsoid", 1000, dice)
    local hull = carom.hull(points)
    for _ = 1, 100 do
      local world = carom.world()
      world:add(carom.obb({ 0, 0, 0 }, { 900, 900, 900 }), { angles = dice.vector(20) })
      local ray = world:trace({ 0, 0, 2000 }, { 0, 0, 0 })
      local stop, lowest = world:trace({ 0, 0, 2000 }, { 0, 0, 0 }, hull).position, math.huge
      for _, point in ipairs(points) do
        lowest = math.min(lowest, (stop + point - ray.position):dot(ray.normal))
      end
      assert.near(0, lowest, 1e-9)
    end
  end)
end)
