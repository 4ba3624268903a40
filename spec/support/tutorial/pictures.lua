-- Draws the pictures of docs/tutorial.md: each shows the world after the block above it, and what moved in that block.
-- From the root of a checkout, with carom on Lua's paths: luajit spec/support/tutorial/pictures.lua [FOLDER [WIDTH]]
local carom = require("carom")
local render = require("carom.render")
local scratch = require("spec.support.files.scratch")
local tracks = require("carom.render.tracks")

local folder, width = arg[1] or "docs/tutorial", tonumber(arg[2] or 560)

local FORWARD = carom.vec3(0.15, 0.55, -0.82):normalized()

local moved

-- Takes the place of `world:step(ticks)` in the page, and keeps the tracks.
local function step(world, ticks)
  for kind, list in pairs(tracks.record(world, ticks)) do
    for _, track in ipairs(list) do
      table.insert(moved[kind], track)
    end
  end
end

local function start_block()
  moved = { flights = {}, trails = {} }
end

local function draw(world, name)
  local picture = {
    width = width,
    height = math.floor(width / 2),
    supersampling = 2,
    forward = FORWARD,
    cut = { height = math.huge, sealed = false },
  }
  local subjects =
    { triggers = true, spawn_points = {}, walkable = {}, paths = moved.trails, flights = moved.flights }
  scratch.write(folder .. "/" .. name, render(world, picture, subjects))
end

local program = { "local step, start_block, draw = ..." }
for block, after in scratch.read("docs/tutorial.md"):gmatch("```lua\n(.-)```\n\n([^\n]*)") do
  local name = after:match("^!%[.*%]%(tutorial/(.*)%)$")
  program[#program + 1] = "start_block()\n" .. block:gsub("world:step%(", "step(world, ")
  program[#program + 1] = name and ("draw(world, %q)"):format(name) or nil
end
assert(load(table.concat(program, "\n")))(step, start_block, draw)
