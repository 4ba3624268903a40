local carom = require("carom")
local near = require("spec.support.near")(1e-11)

local quat, vec3, PI = carom.quat, carom.vec3, math.pi

local FORWARD = vec3(1, 0, 0)
local FRAMES = {
  z = { top = vec3(0, 0, 1), left = vec3(0, 1, 0) },
  y = { top = vec3(0, 1, 0), left = vec3(0, 0, -1) },
}

local function assert_same_turn(expected, actual)
  near(expected * FORWARD, actual * FORWARD)
  near(expected * vec3(0, 1, 0), actual * vec3(0, 1, 0))
end

local function directions(count)
  local world, list = carom.world(), { vec3(1, 0, 0), vec3(0, -1, 0), vec3(0, 0, 1) }
  for index = #list + 1, count do
    list[index] = vec3(world:random() - 0.5, world:random() - 0.5, world:random() - 0.5):normalized()
  end
  return list
end

describe("lerp", function()
  it("is exact at both ends, and goes on past them", function()
    local lerp = carom.math.lerp
    assert.same(
      { 1e9, 0.1, 3, 8, 0 },
      { lerp(1e9, 0.1, 0), lerp(1e9, 0.1, 1), lerp(2, 6, 0.25), lerp(2, 6, 1.5), lerp(2, 6, -0.5) }
    )
    assert.is_true(vec3(0, 8, 0.1):lerp({ 4, 0, 0.1 }, 0.75) == vec3(3, 2, 0.1))
  end)
end)

for up, frame in pairs(FRAMES) do
  describe("with " .. up .. " up,", function()
    it("yaw turns left, pitch looks down, and roll lowers the right side", function()
      near(frame.left, quat.from_euler(PI / 2, 0, 0, up) * FORWARD)
      near(-frame.top, quat.from_euler(0, PI / 2, 0, up) * FORWARD)
      near(frame.top, quat.from_euler(0, 0, PI / 2, up) * frame.left)
    end)

    it("Euler angles are those of a map's entity", function()
      local text = '{ "classname" "worldspawn" }\n{ "classname" "a" "angles" "20 130 -50" }'
      local turned = carom.world(assert(carom.parse(text)), { up = up }):spawn_map()[1]
      assert_same_turn(turned.rotation, quat.from_euler(math.rad(130), math.rad(20), math.rad(-50), up))
    end)

    it("Euler angles come back, from a rotation of either sign", function()
      for _, each in ipairs(directions(200)) do
        local angles = each * vec3(3.1, 1.5, 3.1)
        local x, y, z, w = quat.from_euler(angles.x, angles.y, angles.z, up):unpack()
        near(angles, vec3(quat(x, y, z, w):to_euler(up)))
        near(angles, vec3(quat(-x, -y, -z, -w):to_euler(up)))
      end
    end)

    it("gimbal lock gives the turn to the yaw, and near it the rotation is kept", function()
      near({ 0.7, PI / 2, 0 }, vec3(quat.from_euler(1, PI / 2, 0.3, up):to_euler(up)))
      near({ 1.3, -PI / 2, 0 }, vec3(quat.from_euler(1, -PI / 2, 0.3, up):to_euler(up)))
      for digits = 1, 16 do
        local rotation = quat.from_euler(1, PI / 2 - 10 ^ -digits, 0.3, up)
        local yaw, pitch, roll = rotation:to_euler(up)
        assert_same_turn(rotation, quat.from_euler(yaw, pitch, roll, up))
      end
    end)

    it("look_at faces along a direction of any length, and stays upright", function()
      for _, direction in ipairs(directions(100)) do
        local rotation = quat.look_at(direction * 1e-200, up)
        near(direction, rotation * FORWARD)
        assert.near(0, (rotation * frame.left):dot(frame.top), 1e-12)
        assert.is_true((rotation * frame.top):dot(frame.top) > -1e-12)
      end
    end)
  end)
end

describe("the rotation between two directions", function()
  it("turns one into the other about their common normal", function()
    local list = directions(100)
    for index = 2, #list do
      local from, to = list[index - 1], list[index]
      local rotation = quat.between(from * 3, to * 0.1)
      near(to, rotation * from)
      near(from:cross(to), rotation * from:cross(to))
    end
  end)

  it("is right for directions that are equal, opposite or nearly opposite", function()
    for _, from in ipairs(directions(30)) do
      assert_same_turn(quat.identity, quat.between(from, from))
      for digits = 1, 20 do
        local to = (vec3(0.3, 0.5, 0.7) * 10 ^ -digits - from):normalized()
        near(to, quat.between(from, to) * from)
      end
    end
  end)

  it("refuses a zero", function()
    assert.error_matches(function()
      quat.between(FORWARD, vec3())
    end, "to must not be zero")
  end)
end)
