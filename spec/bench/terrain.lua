-- Height fields: making and editing a large one, and queries beside the same terrain as a mesh and Bullet's height
-- field. The queries start above rolling hills of 513 by 513 samples, 32 apart.
local carom = require("carom")
local contest = require("spec.bench.contest")
local core = require("carom.core")
local hills = require("spec.support.scenes.hills")
local new_dice = require("spec.support.dice")

local SIDE, SPACING, LARGE, COUNT = 513, 32, 4096, 2000

local WORKS = {
  { name = "rays", number = 0, half = { 0, 0, 0 } },
  { name = "boxes", number = 1, half = { 15, 15, 28 }, shape = carom.box({ -15, -15, -28 }, { 15, 15, 28 }) },
  { name = "capsules", number = 3, half = { 15, 15, 28 }, shape = carom.capsule(15, 56) },
}
local MOVES = {
  { name = "dropped", across = 0, down = 200 },
  { name = "stepping", across = 20, down = 40 },
  { name = "far", across = 2000, down = 300 },
}

local function timed(work, ...)
  collectgarbage()
  collectgarbage()
  local held, began = core.memory_in_use(), os.clock()
  local made = work(...)
  local time = os.clock() - began
  collectgarbage()
  collectgarbage()
  return made, time, core.memory_in_use() - held
end

local function make_large(report)
  local bytes, options =
    ("\1\2\3\4\5\6"):rep(LARGE * LARGE):sub(1, 2 * LARGE * LARGE), { surfaces = { "a", "b" } }
  options.surface_map = ("\1\2\2"):rep((LARGE - 1) * (LARGE - 1) / 3)
  local field, time, held = timed(carom.parse_heightfield, bytes, SPACING, options)
  report("4,096 by 4,096 from a raw file, with surfaces", time, "s", "1")
  report("its bytes above the heights' own", held / LARGE ^ 2 - 2, "a sample", "3")
  local _, edit = timed(field.with_heights, field, 2000, 2000, 8, hills.heights(8, 8, 9))
  report("an edit of 8 by 8 samples", edit * 1e6, "us")
  report(
    "4,096 by 4,096 from a list",
    select(2, timed(carom.heightfield, hills.heights(LARGE, LARGE, 300), LARGE, SPACING)),
    "s",
    "1"
  )
end

local function lines_of(field, move, work)
  local dice, lines = new_dice(1), {}
  for _ = 1, COUNT do
    local column, row = 64 + dice.whole(SIDE - 130), 64 + dice.whole(SIDE - 130)
    local from = carom.vec3(column * SPACING, row * SPACING, field:sample(column, row) + work.half[3] + 45)
      + dice.vector(8)
    local to = from + dice.vector(move.across) * { 1, 1, 0 } - { 0, 0, move.down }
    for _, number in ipairs({ from.x, from.y, from.z, to.x, to.y, to.z }) do
      lines[#lines + 1] = number
    end
  end
  return lines
end

local function world_of(shape)
  local world = carom.world()
  world:add(shape)
  return world
end

local function race_mesh(world, meshed, work, lines)
  local rays = carom.trace_batch(COUNT)
  rays:load(lines)
  local function run(each)
    return function()
      each:trace_batch(rays, work.shape)
    end
  end
  local times = contest.race({ run(world), run(meshed) })
  return times[2] / times[1]
end

return function(report)
  make_large(report)
  local heights = hills.heights(SIDE, SIDE, 150)
  local field = carom.heightfield(heights, SIDE, SPACING)
  local world, meshed = world_of(field), world_of(carom.mesh(field:triangles()))
  local bullet = contest.is_ready and contest.build("bullet", "$(pkg-config --cflags --libs bullet)")
  local theirs = bullet and bullet.peer_heightfield(contest.doubles(heights), SIDE, SPACING)
  for _, work in ipairs(WORKS) do
    for _, move in ipairs(MOVES) do
      local label, lines = work.name .. ", " .. move.name, lines_of(field, move, work)
      report(label, race_mesh(world, meshed, work, lines), "times the mesh", "1")
      if bullet then
        -- Bullet sweeps through every cell in the box around a move, so it gets few of the far ones.
        local few = move.across > 100 and work.shape and { unpack(lines, 1, 6 * 100) } or lines
        local sample = contest.compare({ world = world, name = "terrain" }, bullet, { theirs }, work, few)
        report(
          label,
          sample.ratio,
          ("times Bullet (%.0f ns; %.1f%% agree)"):format(sample.time, 100 * sample.share)
        )
      end
    end
  end
  if bullet then
    bullet.peer_free(theirs)
  else
    report("Bullet", "skipped:", "it is not installed, or there is no C++ compiler")
  end
end
