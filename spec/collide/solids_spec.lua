local carom = require("carom")
local seeded = require("spec.support.random")

local vec3, about = carom.vec3, carom.quat.from_axis_angle
local AXES = { vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1) }
local X, Z = AXES[1], AXES[3]

local function assert_vector(wanted, got, tolerance)
  assert(
    wanted:distance(got) <= (tolerance or 1e-9),
    ("%s is not %s"):format(tostring(got), tostring(wanted))
  )
end

local function assert_raises(action, pattern)
  assert.matches("solids_spec.lua:%d+: .*" .. pattern, select(2, pcall(action)))
end

local function random_vector(random, size)
  return vec3(2 * random() - 1, 2 * random() - 1, 2 * random() - 1) * size
end

local function random_rotation(random, angle)
  return about(random_vector(random, 1):normalized(), (angle or 7) * random())
end

local function obb(box, shift)
  return carom.obb(box.center + (shift or vec3(0, 0, 0)), box.half, box.rotation)
end

local function corners_of(box)
  local corners = {}
  for index = 0, 7 do
    local x, y, z = index % 2 * 2 - 1, math.floor(index / 2) % 2 * 2 - 1, math.floor(index / 4) * 2 - 1
    corners[index + 1] = box.center + box.rotation * vec3(x * box.half.x, y * box.half.y, z * box.half.z)
  end
  return corners
end

local function reach(points, direction)
  local most = -math.huge
  for _, point in ipairs(points) do
    most = math.max(most, point:dot(direction))
  end
  return most
end

local function gap_along(a, b, direction)
  return -reach(a, -direction) - reach(b, direction)
end

-- Projects all sixteen corners on each axis, in world space.
local function reference_gap(a, b)
  local axes, widest = {}, -math.huge
  for _, own in ipairs(AXES) do
    axes[#axes + 1], axes[#axes + 2] = a.rotation * own, b.rotation * own
    for _, other in ipairs(AXES) do
      local square = (a.rotation * own):cross(b.rotation * other)
      axes[#axes + 1] = square:length() > 1e-12 and square:normalized() or nil
    end
  end
  local first, second = corners_of(a), corners_of(b)
  for _, axis in ipairs(axes) do
    widest = math.max(widest, gap_along(first, second, axis), gap_along(first, second, -axis))
  end
  return widest
end

local COORDINATES = { "x", "y", "z" }

-- Knows no axes: two boxes meet just if an edge of one passes through the other.
local function has_edge_in(a, b)
  local corners = corners_of(a)
  for index, corner in ipairs(corners) do
    corners[index] = b.rotation:inverse() * (corner - b.center)
  end
  for from in ("12 34 56 78 13 24 57 68 15 26 37 48"):gmatch("%d%d") do
    local start, finish, enter, leave =
      corners[tonumber(from:sub(1, 1))], corners[tonumber(from:sub(2))], 0, 1
    for _, axis in ipairs(COORDINATES) do
      local step = finish[axis] - start[axis]
      local low, high = (-b.half[axis] - start[axis]) / step, (b.half[axis] - start[axis]) / step
      enter, leave = math.max(enter, math.min(low, high)), math.min(leave, math.max(low, high))
    end
    if enter < leave then
      return true
    end
  end
  return false
end

local function assert_separation(a, b, wanted_gap, wanted_normal)
  local gap, normal = a:separation(b)
  assert.near(wanted_gap, gap, 1e-9)
  assert_vector(wanted_normal, normal)
  assert.same({ wanted_gap < 0, wanted_gap < 0 }, { a:intersects(b), b:intersects(a) })
end

describe("OBBs with parallel or nearly parallel edges", function()
  it("gives two cubes of one yaw their depth and their gap", function()
    local yaw, half = about(Z, math.pi / 6), { 16, 16, 16 }
    for _, distance in ipairs({ 31, 32, 33 }) do
      local other = carom.obb(yaw * X * distance, half, yaw)
      assert_separation(carom.obb({ 0, 0, 0 }, half, yaw), other, distance - 32, -(yaw * X))
    end
  end)

  it("parts two long beams on the axis square to their edges", function()
    local roll, half = about(X, math.pi / 4), { 2000, 1, 1 }
    for _, gap in ipairs({ 0.5, 0, -0.02 }) do
      local upper = carom.obb(Z * (2 * math.sqrt(2) + gap), half, about(Z, 0.0009) * roll)
      assert_separation(upper, carom.obb({ 0, 0, 0 }, half, roll), gap, Z)
    end
  end)
end)

describe("the separating-axis test", function()
  local function random_pair(random, case)
    local pair = {}
    for index = 1, 2 do
      local half = random_vector(random, 4.9) + vec3(5, 5, 5)
      pair[index] = { center = random_vector(random, 9), half = half, rotation = random_rotation(random) }
    end
    if case % 3 == 0 then
      pair[2].rotation = random_rotation(random, 10 ^ -random(1, 5)) * pair[1].rotation
    end
    return pair[1], pair[2]
  end

  it("agrees with clipped edges and with projected corners", function()
    local random, hits = seeded(14), 0
    for case = 1, 100 do
      local a, b = random_pair(random, case)
      local gap, normal = obb(a):separation(obb(b))
      assert.equal(has_edge_in(a, b) or has_edge_in(b, a), obb(a):intersects(obb(b)))
      assert.near(reference_gap(a, b), gap, 1e-8)
      assert.near(gap_along(corners_of(a), corners_of(b), normal), gap, 1e-12)
      hits = hits + (gap < 0 and 1 or 0)
    end
    assert(hits > 25 and hits < 75, "the cases are one-sided")
  end)

  it("frees a box by the depth and no less, near zero and far from it", function()
    local random = seeded(15)
    for case = 1, 400 do
      local a, b = random_pair(random, case)
      local far = vec3(1, 1, 1) * (case % 2 * 1048576)
      local gap, normal = obb(a, far):separation(obb(b, far))
      if gap < 0 then
        local freed = obb(a, far - normal * gap)
        assert(not freed:intersects(obb(b, far)) and freed:separation(obb(b, far)) >= 0, "not freed")
        assert(obb(a, far - normal * (gap + 1e-6)):intersects(obb(b, far)), "freed by less")
      end
    end
  end)

  it("takes boxes, for which touching at a face, edge or corner is not intersecting", function()
    local box = carom.box({ 0, 0, 0 }, { 0.3, 0.3, 0.3 })
    for _, low in ipairs({ vec3(0.3, 0, 0), vec3(0.3, 0.3, 0), vec3(0.3, 0.3, 0.3) }) do
      assert_separation(box, carom.box(low, { 0.7, 0.7, 0.7 }), 0, -X)
    end
    assert_separation(box, carom.box({ -9, -9, 0.25 }, { 9, 9, 0.25 }), -0.05, -Z)
    assert_separation(box, carom.box({ -9, -9, 0.3 }, { 9, 9, 0.3 }), 0, -Z)
    assert.near(-0.3, (box:separation(box)), 1e-15)
  end)

  it("refuses other shapes", function()
    local box, ball = carom.box({ 0, 0, 0 }, { 1, 1, 1 }), carom.sphere(1)
    for _, method in ipairs({ "intersects", "separation" }) do
      assert_raises(function()
        box[method](box, ball)
      end, "other must be a box or an OBB, not a sphere")
      assert_raises(function()
        ball[method](ball, box)
      end, "must be a box or an OBB")
      assert_raises(function()
        box[method](box)
      end, "other")
    end
  end)
end)

describe("carom.obb_from_points", function()
  local POINTS = { { 1, 2, 3 }, { 5, 4, 3.5 }, vec3(2, 3, 9) }

  local function assert_bounds(shape, low, high)
    assert.equal("obb", shape.kind)
    assert_vector(low, (shape:bounds()))
    assert_vector(high, select(2, shape:bounds()))
  end

  it("is the points' box, from vectors or flat numbers", function()
    assert_bounds(carom.obb_from_points(POINTS), vec3(1, 2, 3), vec3(5, 4, 9))
    assert_bounds(carom.obb_from_points({ 1, 2, 3, 5, 4, 9 }), vec3(1, 2, 3), vec3(5, 4, 9))
  end)

  it("scales, then rotates, then moves it", function()
    local placement = { scale = { 2, -1, 1 }, rotation = about(Z, math.pi / 2), position = { 100, 0, 0 } }
    assert_bounds(carom.obb_from_points(POINTS, placement), vec3(102, 2, 3), vec3(104, 10, 9))
    assert_bounds(carom.obb_from_points(POINTS, { scale = 2 }), vec3(2, 4, 6), vec3(10, 8, 18))
  end)

  it("names a bad argument", function()
    for pattern, arguments in pairs({
      ["points"] = { {} },
      ["points%[2%]"] = { { { 0, 0, 0 }, { 0, 0 / 0, 0 } } },
      ["rotaton"] = { POINTS, { rotaton = carom.quat.identity } },
      ["placement.scale"] = { POINTS, { scale = "2" } },
    }) do
      assert_raises(function()
        carom.obb_from_points(arguments[1], arguments[2])
      end, pattern)
    end
  end)
end)

describe("carom.hull", function()
  local function triangles_of(hull)
    local numbers, corners = hull:triangles(), {}
    for first = 1, #numbers, 3 do
      corners[#corners + 1] = vec3(numbers[first], numbers[first + 1], numbers[first + 2])
    end
    return corners
  end

  local function volume_of(corners)
    local sum = 0
    for first = 1, #corners, 3 do
      sum = sum + corners[first]:dot(corners[first + 1]:cross(corners[first + 2])) / 6
    end
    return sum
  end

  local function name_of(point)
    return ("%.17g %.17g %.17g"):format(point:unpack())
  end

  local function assert_closed(corners)
    local sides = {}
    for index, corner in ipairs(corners) do
      local from, to = name_of(corner), name_of(corners[index % 3 == 0 and index - 2 or index + 1])
      sides[from .. ">" .. to] = (sides[from .. ">" .. to] or 0) + 1
      sides[to .. ">" .. from] = (sides[to .. ">" .. from] or 0) - 1
    end
    for side, balance in pairs(sides) do
      assert(balance == 0, "the surface is open at " .. side)
    end
  end

  -- Every triple of points that has all the others behind it is a face. No four may share a plane.
  local function reference_triangles(points)
    local corners = {}
    for i, a in ipairs(points) do
      for j = i + 1, #points do
        for k = i + 1, #points do
          local normal = (points[j] - a):cross(points[k] - a)
          if j ~= k and reach(points, normal) <= normal:dot(a) + 1e-12 then
            corners[#corners + 1], corners[#corners + 2], corners[#corners + 3] = a, points[j], points[k]
          end
        end
      end
    end
    return corners
  end

  local CLOUDS = {
    lattice = function(random)
      return vec3(random(-2, 2), random(-2, 2), random(-2, 2)) / 2
    end,
    ball = function(random)
      return random_vector(random, 1):normalized()
    end,
    coin = function(random)
      return about(Z, 7 * random()) * X + Z * (random(0, 1) * 1e-3)
    end,
    cone = function(random)
      return random(4) == 1 and Z or about(Z, 7 * random()) * X
    end,
    needle = function(random)
      return random_vector(random, 1e-3) + X * random()
    end,
  }

  it("has the faces that a search of all triples finds", function()
    local random = seeded(4)
    for _ = 1, 12 do
      local points = {}
      for index = 1, random(4, 12) do
        points[index] = random_vector(random, 1)
      end
      local wanted, got = reference_triangles(points), triangles_of(carom.hull(points))
      assert.equal(#wanted, #got)
      assert.near(volume_of(wanted), volume_of(got), 1e-12)
    end
  end)

  for name, cloud in pairs(CLOUDS) do
    it("is closed and reaches as far as the points of a " .. name .. ", with noise of any size", function()
      local random = seeded(#name)
      for exponent = 4, 17 do
        local rotation, points = random_rotation(random), {}
        for index = 1, 60 do
          points[index] = rotation * cloud(random) + random_vector(random, 10 ^ -exponent)
        end
        local corners = triangles_of(carom.hull(points))
        assert_closed(corners)
        for _ = 1, 6 do
          local direction = random_vector(random, 1):normalized()
          assert.near(reach(points, direction), reach(corners, direction), 1e-5)
        end
      end
    end)
  end

  it("makes six faces of a cube with repeated points, points on its sides, and 32-bit noise", function()
    local random = seeded(6)
    for case = 1, 20 do
      local rotation, points = case == 1 and carom.quat.identity or random_rotation(random), {}
      for index = 0, 249 do
        local point = vec3(index % 5, math.floor(index / 5) % 5, math.floor(index / 25) % 5) * 8
        table.insert(
          points,
          random(index + 1),
          rotation * point + random_vector(random, case == 1 and 0 or 2e-6)
        )
      end
      local corners = triangles_of(carom.hull(points))
      assert.equal(36, #corners)
      assert.near(32768, volume_of(corners), 0.05)
    end
  end)

  it("is the same at any scale and distance, from vectors or flat numbers", function()
    for _, case in ipairs({ { 2 ^ -40, 0 }, { 1, 0 }, { 1, 2 ^ 40 }, { 2 ^ 40, 0 } }) do
      local low, high = case[2], case[2] + case[1]
      local hull = carom.hull({ low, low, low, high, low, low, low, high, low, low, low, high })
      assert.same({ "hull", 36 }, { hull.kind, #hull:triangles() })
      assert.same({ vec3(low, low, low), vec3(high, high, high) }, { hull:bounds() })
    end
  end)

  it("is hit on its own faces, and stops on its own tip", function()
    local world, pyramid =
      carom.world(), carom.hull({ { -8, -8, 0 }, { 8, -8, 0 }, { 8, 8, 0 }, { -8, 8, 0 }, { 0, 0, 8 } })
    world:add(pyramid)
    local trace = world:trace({ 4, 1, 50 }, { 4, 1, 0 })
    assert_vector(vec3(4, 1, 4), trace.point, 2 * world.skin)
    assert_vector(vec3(1, 0, 1):normalized(), trace.normal)
    assert.near(8 + world.skin, world:trace({ 1, 2, 50 }, { 1, 2, 0 }, pyramid).position.z, 1e-6)
  end)

  it("says so when the points are flat, in line, equal or too few", function()
    local random = seeded(8)
    local tilt, sheet = random_rotation(random), {}
    for index = 1, 50 do
      sheet[index] = tilt * vec3(100 * random(), 100 * random(), 1e-6 * random())
    end
    local line, same = { X, X * 2, X * 3, X * 4 }, { Z, Z, Z, Z }
    for _, points in ipairs({ sheet, line, same, { X, Z, -X }, {} }) do
      assert_raises(function()
        carom.hull(points)
      end, "points.* flat")
    end
  end)

  it("says so when it would have too many corners", function()
    local bowl = {}
    for index = 0, 65 * 65 - 1 do
      local x, y = index % 65, math.floor(index / 65)
      bowl[index + 1] = { x, y, (x * x + y * y) / 64 }
    end
    assert_raises(function()
      carom.hull(bowl)
    end, "more than 4096 corners")
  end)
end)
