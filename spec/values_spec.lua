local carom = require("carom")

local vec3, quat = carom.vec3, carom.quat
local near = require("spec.support.near")(1e-12)

describe("a vector", function()
  local a = vec3(1, 2, 2)

  it("does arithmetic, with any kind of vector", function()
    assert.equal(vec3(2, 3, 3), a + { x = 1, y = 1, z = 1 })
    assert.equal(vec3(0, 0, 1), a - { 1, 2, 1 })
    assert.equal(vec3(2, 4, 4), 2 * a)
    assert.equal(vec3(-0.5, -1, -1), -a / 2)
    assert.is_false(a == vec3(1, 2, 3) or a == nil or a == 5)
    assert.equal("vec3(1, 2, 2)", tostring(a))
  end)

  it("measures", function()
    assert.same({ 3, 5, 1 }, { a:length(), a:dot({ 1, 1, 1 }), a:distance({ 1, 2, 3 }) })
    assert.equal(vec3(0, 0, 1), vec3(1, 0, 0):cross({ 0, 1, 0 }))
    assert.equal(vec3(1, 2, -2), a:reflect({ 0, 0, 1 }))
    near({ 1 / 3, 2 / 3, 2 / 3 }, a:normalized())
    assert.equal(vec3(0, 0, 0), vec3():normalized())
  end)
end)

describe("a rotation", function()
  local quarter = quat.from_axis_angle({ 0, 0, 5 }, math.pi / 2)

  it("turns vectors, composes and inverts", function()
    near({ 0, 1, 0 }, quarter * vec3(1, 0, 0))
    near({ -1, 0, 0 }, quarter * quarter * { 1, 0, 0 })
    near({ 0, 1, 0 }, quat.from_axis_angle({ 1, 0, 0 }, -math.pi / 2) * quarter:inverse() * vec3(0, 0, 1))
    near(
      { math.cos(0.1 * math.pi), math.sin(0.1 * math.pi), 0 },
      quat.identity:slerp(quarter, 0.2) * vec3(1, 0, 0)
    )
    assert.equal(quat.identity, quat(0, 0, 0, 2))
  end)

  it("comes back from its matrix", function()
    local dice = require("spec.support.dice")(1)
    for _ = 1, 100 do
      local rotation, point = dice.rotation(), dice.vector(1)
      local back = rotation:inverse()
      near(
        rotation * point,
        quat.from_matrix({ back * { 1, 0, 0 }, back * { 0, 1, 0 }, back * { 0, 0, 1 } }) * point
      )
    end
    assert.error_matches(function()
      quat.from_matrix({ { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, -1 } })
    end, "rows must be a rotation matrix")
  end)
end)

describe("a mask", function()
  it("joins names, groups and other masks", function()
    local mask = carom.mask(carom.mask("player", "user8"), "lava", "solid")
    assert.same({ "solid", "sky", "lava", "player_clip", "body", "user8" }, carom.contents_names(mask))
    assert.is_true(carom.has(mask, "liquid"))
    assert.is_false(carom.has(mask, "water"))
    assert.error_matches(function()
      carom.mask("soild")
    end, 'unknown contents "soild"')
  end)
end)

describe("a shape's triangles", function()
  local function volume(shape)
    local numbers, sum = shape:triangles(), 0
    for i = 1, #numbers, 9 do
      local function corner(at)
        return vec3(numbers[i + at], numbers[i + at + 1], numbers[i + at + 2])
      end
      sum = sum + corner(0):dot(corner(3):cross(corner(6))) / 6
    end
    return sum
  end

  it("enclose it, facing out", function()
    assert.near(24, volume(carom.box({ 1, 1, 1 }, { 3, 4, 5 })), 1e-9)
    assert.near(48, volume(carom.obb({ 5, 0, 0 }, { 1, 2, 3 }, quat.from_axis_angle({ 1, 1, 0 }, 1))), 1e-9)
    local ball = volume(carom.sphere(1))
    assert.is_true(ball > 3.7 and ball < 4 / 3 * math.pi)
    assert.near(4 * 8 * math.sin(math.pi / 8), volume(carom.capsule(1, 6)) - ball, 1e-9)
  end)
end)
