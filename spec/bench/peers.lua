-- carom from C beside Embree (rays) and Bullet (sweeps, the box-box test), on the same queries, in turns.
-- A peer that does not build is skipped, and named.
local carom = require("carom")
local contest = require("spec.bench.contest")
local new_dice = require("spec.support.dice")
local scenes = require("spec.bench.scenes")

local build, doubles, race, compare = contest.build, contest.doubles, contest.race, contest.compare

local RAYS = { { name = "rays", number = 0, half = { 0, 0, 0 }, lines = "rays", target = "1" } }
local SWEEPS = {
  {
    name = "box sweeps",
    number = 1,
    half = { 15, 15, 28 },
    shape = carom.box({ -15, -15, -28 }, { 15, 15, 28 }),
  },
  { name = "sphere sweeps", number = 2, half = { 15, 15, 15 }, shape = carom.sphere(15) },
  { name = "capsule sweeps", number = 3, half = { 15, 15, 28 }, shape = carom.capsule(15, 56) },
}

local function run_peer(peer, scene)
  local triangles, setups = doubles(scene.triangles), {}
  for setup = 0, peer.has_hulls and scene.solid_count > 0 and 1 or 0 do
    setups[setup + 1] = peer.library.peer_scene(triangles, #scene.triangles / 9, scene.solid_count, setup)
  end
  for _, work in ipairs(peer.works) do
    work[scene.family] = work[scene.family] or {}
    table.insert(
      work[scene.family],
      compare(scene, peer.library, setups, work, scene[work.lines or "sweeps"])
    )
  end
  for _, setup in ipairs(setups) do
    peer.library.peer_free(setup)
  end
end

local function summarize(report, peer, work, family)
  local samples, ratios, times, share, worst = work[family], 0, 0, 0, work[family][1]
  for _, sample in ipairs(samples) do
    ratios, times, share =
      ratios + math.log(sample.ratio), times + math.log(sample.time), share + sample.share
    worst = sample.ratio < worst.ratio and sample or worst
  end
  local unit = "times %s (%.0f ns; worst %.2f, %s; %.1f%% agree)"
  unit = unit:format(peer.name, math.exp(times / #samples), worst.ratio, worst.scene, 100 * share / #samples)
  report(("%s on %s"):format(work.name, family), math.exp(ratios / #samples), unit, work.target or "10")
end

local function random_boxes(dice, count)
  local numbers = {}
  for _ = 1, count do
    local center, half, rotation = dice.vector(30), dice.vector(7) + { 10, 10, 10 }, dice.rotation()
    for _, number in ipairs({ center.x, center.y, center.z, half.x, half.y, half.z, rotation:unpack() }) do
      numbers[#numbers + 1] = number
    end
  end
  return numbers
end

local function compare_boxes(report, bullet)
  local dice, count, laps, ours, theirs = new_dice(1), 10000, 20, nil, nil
  local first, second = random_boxes(dice, count), random_boxes(dice, count)
  local boxes, others, first_numbers, second_numbers =
    carom.box_batch(count), carom.box_batch(count), doubles(first), doubles(second)
  boxes:load(first)
  others:load(second)
  local times = race({
    function()
      for _ = 1, laps do
        ours = boxes:intersects(others)
      end
    end,
    function()
      theirs = tonumber(bullet.peer_intersect(first_numbers, second_numbers, count, laps))
    end,
    function()
      bullet.peer_intersect(first_numbers, second_numbers, count, 1)
    end,
  })
  assert(
    math.abs(ours - theirs) <= count / 1000,
    ("%d boxes intersect, but %d for Bullet"):format(ours, theirs)
  )
  local unit = ("times Bullet (%.0f ns; %d%% intersect)"):format(
    times[1] / laps / count * 1e9,
    100 * ours / count
  )
  report("the OBB test in a batch", (times[2] - times[3]) / (laps - 1) / (times[1] / laps), unit, "4")
end

return function(report)
  local embree = build("embree", "-lembree3") or build("embree", "-lembree4")
  local bullet = build("bullet", "$(pkg-config --cflags --libs bullet)")
  local peers = {}
  for _, peer in ipairs({
    { name = "Embree", library = embree, works = RAYS },
    { name = "Bullet", library = bullet, works = SWEEPS, has_hulls = true },
  }) do
    if contest.is_ready and peer.library then
      peers[#peers + 1] = peer
    else
      report(peer.name, "skipped:", "it is not installed, or there is no C++ compiler")
    end
  end
  local function run_peers(scene)
    for _, peer in ipairs(peers) do
      run_peer(peer, scene)
    end
  end
  scenes.each_map(run_peers)
  scenes.each_mesh(run_peers)
  for _, peer in ipairs(peers) do
    for _, work in ipairs(peer.works) do
      summarize(report, peer, work, "maps")
      summarize(report, peer, work, "meshes")
    end
  end
  if bullet then
    compare_boxes(report, bullet)
  end
end
