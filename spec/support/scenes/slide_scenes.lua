-- Scenes that are run both through `world:slide` and through `walk`. Each takes `travel(scene, x, y)`, which
-- puts a player's feet there and gives a function that moves it one tick of 5 units, forward (1) or back (-1)
-- along x, and gives its feet and the normals that it met. Each scene gives the path.
local carom = require("carom")
local course = require("spec.support.scenes.course")

local vec3, near, within, SKIN = carom.vec3, course.near, course.within, course.SKIN

local scenes = {}

function scenes.seams(scene, travel)
  for i = 0, 31 do
    scene:solid(32 * i, -64, -16, 32 * i + 32, 64, 0)
  end
  local tick, path = travel(scene, 16, 0), {}
  for i = 1, 128 do
    local feet, normals = tick(1)
    near({ 16 + 5 * i, 0, 0 }, feet, 1e-6)
    for _, normal in ipairs(normals) do
      near({ 0, 0, 1 }, normal, 1e-9)
    end
    path[i] = feet
  end
  return path
end

function scenes.slanted_wall(scene, travel)
  scene:floor()
  if scene.kind.solids == "meshes" then
    for i = 0, 31 do
      scene:wall(32 * i, 24 * i, 32 * i + 32, 24 * i + 24)
    end
  else
    scene:wall(0, 0, 1024, 768)
  end
  local y = scene.round and 93.75 or 101.25
  local tick, path = travel(scene, 100, y), {}
  for i = 1, 64 do
    local feet, normals = tick(1)
    near({ 100 + 3.2 * i, y + 2.4 * i, 0 }, feet, 1e-5)
    for _, normal in ipairs(normals) do
      near(normal.z > 0.5 and { 0, 0, 1 } or { -0.6, 0.8, 0 }, normal, 1e-9)
    end
    path[i] = feet
  end
  return path
end

local function corner(scene, travel, x, y)
  scene:floor()
  scene:wall(x, -y, 0, 0)
  scene:wall(0, 0, x, y)
  local tick, path, sine = travel(scene, -200, 5), {}, y / math.sqrt(x * x + y * y)
  for i = 1, 256 do
    path[i] = tick(1)
  end
  local touching = scene.round and -15 / sine or -15 + 15 * x / y
  within(touching - SKIN / sine, touching, path[256].x)
  within(-SKIN, SKIN, path[256].y)
  for i = 193, 255 do
    near(path[256], path[i], 1e-6)
  end
  within(0.5, 5, (path[256] - tick(-1)):dot(vec3(1, 0, 0)))
  return path
end

function scenes.narrow_corner(scene, travel)
  return corner(scene, travel, -256, 64)
end

function scenes.wide_corner(scene, travel)
  return corner(scene, travel, -128, 256)
end

--- Makes a spec of each scene, at the origin and a million units out.
return function(it, kind, travel)
  for _, name in ipairs({ "seams", "slanted_wall", "narrow_corner", "wide_corner" }) do
    it(("passes the %s, and alike far from the origin"):format((name:gsub("_", " "))), function()
      local path = scenes[name](course.new(kind), travel)
      for i, feet in ipairs(scenes[name](course.new(kind, { shift = 1048576 }), travel)) do
        near(path[i], feet, 0.001)
      end
    end)
  end
  it("passes the seams in inches", function()
    scenes.seams(course.new(kind, { meter = 32 * 0.0254 }), travel)
  end)
end
