local command = require("spec.support.process.command")
local map_text = require("spec.support.files.map_text")
local palette = require("carom.render.palette")
local read_png = require("spec.support.files.png")
local scratch = require("spec.support.files.scratch")

local box, entity = map_text.box, map_text.entity

-- Sealed: 256 square and 192 high, with lava in the north-east quarter of its floor.
local ROOM = map_text.world(
  box({ -144, -144, -32 }, { 144, 144, 0 }),
  box({ -144, -144, 192 }, { 144, 144, 208 }),
  box({ -144, -144, 0 }, { -128, 144, 192 }),
  box({ 128, -144, 0 }, { 144, 144, 192 }),
  box({ -128, -144, 0 }, { 128, -128, 192 }),
  box({ -128, 128, 0 }, { 128, 144, 192 }),
  box({ 32, 32, 0 }, { 128, 128, 8 }, "*lava1")
) .. entity("info_player_start", { origin = "-96 -96 25", angle = "90" })

-- Straight down, with north at the top and 8 units a pixel: the origin is at the corner of pixel 24, 24.
local PLAN = "--size 48x48 --pitch 90 --yaw 90 --at 0,0,0 --span 384 "

local function run(map, options, action)
  return scratch.within(function(folder)
    local words =
      { "render", scratch.write(folder .. "/level", map), "-o", folder .. "/out.png", "--samples", 1 }
    for word in options:gmatch("%S+") do
      words[#words + 1] = word
    end
    return action(words, folder .. "/out.png")
  end)
end

local function draw(map, options)
  return run(map, options, function(words, path)
    local report = command.json(words)
    local picture = read_png(scratch.read(path))
    picture.report = report
    return picture
  end)
end

local function alike(a, b)
  return a[1] == b[1] and a[2] == b[2] and a[3] == b[3]
end

local function is_lava(colour)
  return colour[1] > 3 * colour[3] and colour[1] > 1.5 * colour[2]
end

local function is_stone(colour)
  return math.min(colour[1], colour[2], colour[3]) > 100 and math.abs(colour[1] - colour[3]) < 60
end

-- The rectangle of the pixels of a colour, or of those that pass a test: left, top, right, bottom.
local function extent(picture, wanted)
  local found
  for y = 0, picture.height - 1 do
    for x = 0, picture.width - 1 do
      if
        type(wanted) == "table" and alike(picture.pixel(x, y), wanted)
        or type(wanted) ~= "table" and wanted(picture.pixel(x, y))
      then
        found = {
          math.min(found and found[1] or x, x),
          found and found[2] or y,
          math.max(found and found[3] or x, x),
          y,
        }
      end
    end
  end
  return found
end

describe("carom render", function()
  it("takes the roof off a sealed level, and puts each thing in its place", function()
    local picture = draw(ROOM, PLAN .. "--show none")
    assert.same({ 48, 48, 89 }, { picture.width, picture.height, picture.report.cut })
    assert.same({ 28, 8, 39, 19 }, extent(picture, is_lava))
    assert.is_true(is_stone(picture.pixel(16, 30)))
    assert.same(palette.section, picture.pixel(24, 7))
    assert.same(palette.void, picture.pixel(2, 2))
  end)

  it("sees through a roof that is under the cut, but only where the level is sealed", function()
    assert.same({ 28, 8, 39, 19 }, extent(draw(ROOM, PLAN .. "--cut 500 --show none"), is_lava))
    local without_spawn_points = ROOM:gsub("info_player_start", "info_null")
    assert.is_nil(extent(draw(without_spawn_points, PLAN .. "--show none"), is_lava))
  end)

  it("tells the inside of a level without spawn points by its lights", function()
    local lit = ROOM:gsub("info_player_start", "light")
    assert.same({ 28, 8, 39, 19 }, extent(draw(lit, PLAN .. "--show none"), is_lava))
  end)

  it("takes the near wall away", function()
    -- Looking south from 30 degrees up, the north wall would cover all the lava.
    assert.truthy(extent(draw(ROOM, "--size 48x48 --yaw 270 --pitch 30 --show none"), is_lava))
  end)

  it("draws the same plan in any units", function()
    local picture =
      draw(ROOM, "--size 48x48 --pitch 90 --yaw 90 --at 0,0,0 --span 12 --up y --meter 1 --show none")
    assert.same({ 28, 8, 39, 19 }, extent(picture, is_lava))
  end)

  it("looks from a spawn point the way it faces, in perspective", function()
    local wall = box({ 0, 100, -1000 }, { 50, 101, 47.4 }, "*lava1")
    local map = map_text.world(wall) .. entity("info_player_start", { origin = "0 0 25", angle = "90" })
    local picture = draw(map, "--size 48x32 --spawn 1 --fov 90")
    assert.same({ 24, 16, 35, 31 }, extent(picture, is_lava))
    assert.same(palette.sky, picture.pixel(10, 20))
  end)

  it("shades a corner, and averages a pixel's samples", function()
    local picture = draw(ROOM, PLAN:gsub("0,0,0", "4,0,0") .. "--show none --samples 2")
    assert.is_true(picture.pixel(8, 38)[1] < picture.pixel(20, 28)[1] - 20)
    local border, stone, lava = picture.pixel(27, 14)[3], picture.pixel(25, 14)[3], picture.pixel(30, 14)[3]
    assert.is_true(lava + 20 < border and border < stone - 20)
  end)

  it("outlines items and triggers, each only if asked", function()
    local map = ROOM
      .. entity("item_health", { origin = "-60 4 100" })
      .. entity("trigger_multiple", box({ 4, -100, 0 }, { 100, -20, 32 }, "trigger"))
    local entities, triggers = draw(map, PLAN .. "--show entities"), draw(map, PLAN .. "--show triggers")
    assert.same({ 16, 19, 20, 23 }, extent(entities, palette.item))
    assert.same(palette.spawn, entities.pixel(12, 34))
    assert.same({ 24, 26, 36, 36 }, extent(triggers, palette.trigger))
    assert.is_nil(extent(entities, palette.trigger) or extent(triggers, palette.item))
  end)

  it("hides an overlay behind a wall", function()
    local map = ROOM .. entity("item_health", { origin = "0 0 8" })
    assert.truthy(extent(draw(map, "--size 48x32 --from -100,0,30"), palette.item))
    assert.is_nil(extent(draw(map, "--size 48x32 --from -200,0,30"), palette.item))
  end)

  it("draws walkable points on the floor alone, and a path between its ends", function()
    local picture = draw(ROOM, PLAN .. "--show walkable --path -96,-64,25 96,-64,25")
    local dots, path = extent(picture, palette.walkable), extent(picture, palette.path)
    assert.is_true(dots[1] >= 8 and dots[1] <= 12 and dots[4] >= 35 and dots[4] <= 39)
    assert.near(12, path[1], 4)
    assert.near(36, path[3], 4)
    assert.near(32, (path[2] + path[4]) / 2, 3)
  end)

  it("draws flights from where they start, and within the walls", function()
    local picture = draw(ROOM, PLAN .. "--show flights --projectiles 3")
    local flights = extent(picture, palette.flight)
    assert.equal(3, picture.report.flights)
    assert.same(palette.flight, picture.pixel(12, 36))
    assert.is_true(flights[1] >= 7 and flights[2] >= 7 and flights[3] <= 40 and flights[4] <= 40)
    assert.is_true(flights[3] - flights[1] + flights[4] - flights[2] > 16)
  end)

  it("frames the detail of a mesh level, not its ground plane", function()
    local ground = "v -20 0 -20\nv 20 0 -20\nv 20 0 20\nv -20 0 20\nf 1 2 3 4\n"
    local tent = "v 3 0 -2\nv 7 0 -2\nv 5 0 2\nv 5 4 0\nf 5 6 8\nf 6 7 8\nf 7 5 8\n"
    local picture = draw(ground .. tent, "--size 48x48")
    local plain = picture.pixel(0, 0)
    local drawn = extent(picture, function(colour)
      return not alike(colour, plain)
    end)
    assert.is_nil(extent(picture, palette.void))
    assert.is_true(drawn[3] - drawn[1] > 12)
  end)

  it("takes in what a script places beyond the map", function()
    scratch.within(function(folder)
      local script = scratch.write(
        folder .. "/hill.lua",
        [[return { worldspawn = { spawn = function(self)
          self.world:add(require("carom").sphere(500), { position = { 9000, 0, 0 } })
        end } }]]
      )
      local picture = draw(ROOM, script .. " --size 8x8 --from 8000,0,0 --show none")
      assert.is_false(alike(picture.pixel(4, 4), picture.pixel(0, 0)))
    end)
  end)

  it("gives no flight to a lift that a script makes of a box", function()
    scratch.within(function(folder)
      local script = scratch.write(
        folder .. "/lift.lua",
        [[return {
          lift = { shape = require("carom").box({ 0, 0, 0 }, { 8, 8, 8 }), update = require("carom.behaviours").push },
          worldspawn = { spawn = function(self) self.world:spawn("lift", { velocity = { 0, 0, 50 } }) end },
        }]]
      )
      assert.equal(0, draw(ROOM, script .. " --size 8x8").report.flights)
    end)
  end)

  it("draws a map without geometry as the void", function()
    assert.same({ 0, 0, 7, 3 }, extent(draw(map_text.world(), "--size 8x4"), palette.void))
  end)

  it("says what is wrong with a request, and writes nothing", function()
    for options, wanted in pairs({
      ["--size 10"] = { 2, "not a size" },
      ["--size 8000x8000"] = { 2, "samples" },
      ["--spawn 2"] = { 2, "count of spawn points is 1" },
      ["--show walls"] = { 2, "'walls' is not one of" },
      ["--pitch 0"] = { 2, "--pitch" },
      ["--spawn 1 --span 9"] = { 2, "--span" },
      ["--path 0,0,25 0,9000,25"] = { 1, "no way leads from 0,0,25 to 0,9000,25" },
    }) do
      run(ROOM, options, function(words, path)
        local _, complaints, code = command.run(words)
        assert.equal(wanted[1], code, options)
        assert.matches(wanted[2], complaints, 1, true)
        assert.is_nil((io.open(path)))
      end)
    end
  end)
end)
