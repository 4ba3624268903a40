local carom = require("carom")
local comma_locale = require("spec.support.process.comma_locale")
local saved = require("spec.support.files.saved")
local seeded = require("spec.support.random")

local CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
local TRIANGLE = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }

local function parse(text)
  return assert(carom.parse(text))
end

local function refuses(text, cause)
  local map, message = carom.parse(text)
  assert.is_nil(map)
  assert.matches(cause, message, 1, true)
end

local function drop(map, x, y)
  return carom.world(map):trace({ x, y, 100 }, { x, y, -100 })
end

-- One face through points of a plane; `axis` is the coordinate that they share.
local function face(points, axis)
  local lines, corners = {}, {}
  for index, point in ipairs(points) do
    local position = { 0, 0, 0 }
    position[axis % 3 + 1], position[(axis + 1) % 3 + 1] = point[1], point[2]
    lines[index], corners[index] =
      ("v %.17g %.17g %.17g"):format(position[1], position[2], position[3]), index
  end
  return table.concat(lines, "\n") .. "\nf " .. table.concat(corners, " ")
end

local function shoelace(points)
  local sum = 0
  for index, a in ipairs(points) do
    local b = points[index % #points + 1]
    sum = sum + a[1] * b[2] - a[2] * b[1]
  end
  return sum / 2
end

-- Triangles that all turn as the face does, and whose areas add up to its own, cover it exactly once.
local function assert_covers(points, axis)
  local map = parse(face(points, axis))
  local numbers, wanted, total = map:triangles(), shoelace(points), 0
  for first = 0, #numbers - 1, 9 do
    local corners = {}
    for corner = 0, 2 do
      local at = first + 3 * corner
      corners[corner + 1] = { numbers[at + axis % 3 + 1], numbers[at + (axis + 1) % 3 + 1] }
    end
    total = total + math.abs(shoelace(corners))
    assert(shoelace(corners) * wanted >= 0, "a triangle is turned over")
  end
  assert.same({ #points - 2, math.abs(wanted), {} }, { map:stats().triangles, total, map.warnings })
end

-- A skyline over a floor with steps of its own, in whole numbers: many corners are in line or repeated.
local function skyline(random)
  local points, columns = {}, random(2, 12)
  for x = 0, columns - 1 do
    local depth = -random(1, 3)
    points[#points + 1], points[#points + 2] =
      { x, depth }, { x + 1, random(2) == 1 and depth or -random(1, 3) }
  end
  for x = columns, 1, -1 do
    local height = random(0, 4)
    points[#points + 1], points[#points + 2] = { x, height }, { x - 1, height }
  end
  return points
end

local function comb(teeth)
  local points = { { 0, -1 }, { 2 * teeth, -1 } }
  for x = 2 * teeth, 0, -1 do
    points[#points + 1] = { x, x % 2 * 10 }
  end
  return points
end

describe("a concave OBJ face", function()
  local VERTICES =
    "v 64 32 10.5\nv 32 32 10.5\nv 32 64 10.5\nv 0 64 10.5\nv 0 0 10.5\nv 64 0 10.5\nvn 0 0 1\n"
  local FORWARD = VERTICES .. "f 1//1 2//1 3//1 4//1 5//1 6//1\n"

  it("is hit inside and missed in its notch, with indices from either end", function()
    for _, text in ipairs({ FORWARD, VERTICES .. "f -6//-1 -5//-1 -4//-1 -3//-1 -2//-1 -1//-1\n" }) do
      local map = parse(text)
      assert.near(10.5, drop(map, 16, 48).point.z, 1e-9)
      assert.near(10.5, drop(map, 48, 16).point.z, 1e-9)
      assert.is_false(drop(map, 40, 40).hit)
    end
  end)

  it("is the same under a decimal-comma locale", function()
    local code = [[
      local carom = require("carom")
      local world = carom.world(assert(carom.parse(%q)))
      for _, at in ipairs({ { 16, 48 }, { 48, 16 }, { 40, 40 } }) do
        local trace = world:trace({ at[1], at[2], 100 }, { at[1], at[2], 0 })
        io.write(tostring(trace.hit and math.abs(trace.point.z - 10.5) < 1e-9 or trace.hit and "elsewhere"), " ")
      end]]
    assert.equal("true true false ", comma_locale(code:format(FORWARD)))
  end)
end)

describe("an OBJ file", function()
  it("is y-up, in metres, and converts", function()
    local map = parse(CORNERS .. "f 1 2 3")
    assert.same({ "obj", "y", 1, {}, {} }, { map.format, map.up, map.meter, map.entities, map.warnings })
    local converted = assert(carom.parse(CORNERS .. "f 1 2 3", { up = "z", meter = 32 }))
    assert.same({ 0, 0, 0, 32, 0, 0, 0, 0, 32 }, converted:triangles())
  end)

  for _, case in ipairs({
    { "every form of corner", CORNERS .. "vt 0 0\nvn 0 0 1\nf 1/1 2//1 +3/1/1" },
    { "weights, colours and exponents", "v 0 -0 .0 1\nv 1e0 0. 0 0.5 0.5 0.5\nv 0 +10E-1 0\nf 1 2 3" },
    { "comments", "# made by hand \\\n" .. CORNERS .. "f 1 2 3# the only face" },
    { "continued lines", "v 0 0 \\\n 0\nv 1 0 0\nv 0 1 0\nf 1 \\\r\n2\\\n3" },
    { "a face before its vertices", "f 1 2 3\n" .. CORNERS },
    { "negative indices that count from the face", CORNERS .. "f -3 -2 -1\nv 9 9 9" },
    { "upper-case keywords and tabs", (CORNERS .. "f 1 2 3"):upper():gsub(" ", "\t") },
    { "decimal commas", "v 0,0 0 0\nv 1,000000 0 0\nv 0 0,1e1 0\nf 1 2 3" },
  }) do
    it("may have " .. case[1], function()
      local map = parse(case[2])
      assert.same({ TRIANGLE, {} }, { map:triangles(), map.warnings })
      assert.equal(carom.vec3(1, 1, 0), select(2, map:bounds()))
    end)
  end

  for _, form in ipairs(saved("mtllib gone.mtl\no café\n" .. CORNERS .. "usemtl pavé #2\nf 1 2 3\n")) do
    it("reads the same when saved with " .. form[1], function()
      local map = parse(form[2])
      assert.same({ TRIANGLE, {} }, { map:model("café"):triangles(), map.warnings })
      assert.equal("pavé #2", drop(map, 0.25, 0.25).surface)
    end)
  end

  it("has its objects as models, or else its groups", function()
    local text = CORNERS .. "v 0 0 5\no left wing\ng a\nf 1 2 3\no body\nf 1 2 4\no left wing\ng b\nf 2 3 4\n"
    local map = parse(text)
    assert.same({ "left wing", "body" }, map:model_names())
    assert.equal(18, #map:model("left wing"):triangles())
    assert.same({ 0, 0, 0, 1, 0, 0, 0, 0, 5 }, map:model("body"):triangles())
    assert.same({ "a", "b" }, parse(text:gsub("o [%a ]+\n", "") .. ""):model_names())
  end)

  it("takes contents by material", function()
    local function contents(name)
      return name == "pond" and "water" or nil
    end
    local map =
      assert(carom.parse(CORNERS .. "v 0 0 5\nf 1 2 4\nusemtl pond\nf 1 2 3", { contents = contents }))
    assert.same(TRIANGLE, map:triangles("water"))
  end)

  it("warns of what it skips, with the line", function()
    local extras = "v 2 0 0\nv 1 1 0\nf 1 2\nf 1 2 4\nl 1 2\np 1\nsurf 0 1 0 1 1 2\nbogus 1\nf 1 4 3 5\n"
    assert.same({
      "line 6: skipped a face with fewer than three corners",
      "line 7: skipped a face without area",
      "line 8: skipped lines and points, here and below",
      "line 10: skipped free-form curves and surfaces, here and below",
      'line 11: skipped the unknown statement "bogus"',
      "line 12: a face crosses itself, so its triangles may cover the wrong area",
    }, parse(CORNERS .. extras).warnings)
  end)

  it("warns if it is only a cloud of points", function()
    assert.same({ "the file has no faces" }, parse(CORNERS).warnings)
  end)

  it("is refused with the line and the cause", function()
    for _, corner in ipairs({ "0", "4", "-4", "4294967297", "18446744073709551617" }) do
      refuses(CORNERS .. "f 1 2 " .. corner, ('line 4: "%s" names a vertex'):format(corner))
    end
    for _, corner in ipairs({ "x", "-", "/1", "3.0" }) do
      refuses(CORNERS .. "f 1 2 " .. corner, ('line 4: "%s" is not a corner'):format(corner))
    end
    for _, number in ipairs({ "nan", "-inf", "1.#INF", "1,", "1,000.5", "0x10" }) do
      refuses(CORNERS .. "v 0 0 " .. number, ('line 4: "%s" is not a finite number'):format(number))
    end
    refuses(CORNERS .. "v 0 0 1e999", 'line 4: "1e999" is too large')
    refuses(CORNERS .. "\nv 1 2", "line 5: a vertex needs three numbers")
  end)
end)

describe("a face with many corners", function()
  it("is covered exactly, in any plane and either winding", function()
    local random = seeded(17)
    for case = 1, 150 do
      local points, turned = skyline(random), {}
      local start, step = random(#points), case % 2 * 2 - 1
      for index = 1, #points do
        turned[index] = points[(start + step * index) % #points + 1]
      end
      assert_covers(turned, case % 3 + 1)
    end
  end)

  it("may reach a hole through a slit", function()
    local ring =
      { { 0, 0 }, { 9, 0 }, { 9, 9 }, { 0, 9 }, { 0, 0 }, { 3, 3 }, { 3, 6 }, { 6, 6 }, { 6, 3 }, { 3, 3 } }
    for _ = 1, #ring do
      assert_covers(ring, 3)
      table.insert(ring, table.remove(ring, 1))
    end
  end)

  it("is split from its first corner if it is a bent quad", function()
    local numbers = parse("v 0 0 0\nv 4 0 1\nv 4 4 0\nv 0 4 1\nf 1 2 3 4"):triangles()
    assert.same({ 0, 0, 0, 4, 0, 1, 4, 4, 0, 0, 0, 0, 4, 4, 0, 0, 4, 1 }, numbers)
  end)

  it("may have thousands, and is refused when it would take too long", function()
    assert_covers(comb(1000), 3)
    refuses(face(comb(20000), 3), "past the limit; export triangles")
  end)
end)
