-- `world:trace` beside ioquake3, on the same queries, curves included, map by map in turns. ioquake3's time is
-- that of its collision code alone: the cost of calling it and of its entity search is taken off.
local carom = require("carom")
local child = require("spec.bench.child")
local ioquake3 = require("spec.support.corpus.ioquake3")
local scratch = require("spec.support.files.scratch")
local shared = require("spec.support.corpus.shared")
local workloads = require("spec.support.corpus.workloads")

local QUERIES, SEED, ROUNDS, FLOOR = 1000, 1, 3, 2.5
local LUAS = { { "luajit", "5" }, { "lua5.4", "2" } }

local function time_carom(lua, path, queries)
  return scratch.within(function(folder)
    workloads.write(queries, folder .. "/queries")
    local times = {}
    for time in
      child
        .run(lua, ("spec/bench/time_traces.lua %s %s/queries"):format(scratch.quote(path), folder))
        :gmatch("%S+")
    do
      times[#times + 1] = tonumber(time)
    end
    return times
  end)
end

local function keep_least(sample, contender, time)
  sample[contender] = math.min(sample[contender] or math.huge, time)
end

-- A sample is { map, kind, and the nanoseconds of each contender }.
local function sample_map(samples, name)
  local path = shared.openarena(name)
  local queries, first = workloads.make(assert(carom.load(path)), QUERIES, SEED), #samples
  for _ = 1, queries and ROUNDS or 0 do
    local theirs = ioquake3.ask("--time " .. QUERIES, path, queries)
    local compiled, plain = time_carom("luajit", path, queries), time_carom("lua5.4", path, queries)
    for i, kind in ipairs(workloads.KINDS) do
      samples[first + i] = samples[first + i] or { map = name, kind = kind }
      keep_least(samples[first + i], "ioquake3", theirs[i][1] - theirs[i][2])
      keep_least(samples[first + i], "luajit", compiled[i])
      keep_least(samples[first + i], "lua5.4", plain[i])
    end
  end
end

local function report_slowest(report, samples)
  local names = {}
  for _, sample in ipairs(samples) do
    local ratio = sample.ioquake3 / sample.luajit
    names[#names + 1] = ratio < FLOOR and ("%s %s %.2f"):format(sample.map, sample.kind, ratio) or nil
  end
  local unit = ("of %d (%s)"):format(#samples, table.concat(names, ", "))
  report(("maps and workloads under %g times, from luajit"):format(FLOOR), #names, unit, "0")
end

local function summarize(samples, lua, kind)
  local ratios, times, count, worst, worst_at = 0, 0, 0, math.huge, nil
  for _, sample in ipairs(samples) do
    if sample.kind == (kind or sample.kind) then
      local ratio = sample.ioquake3 / sample[lua]
      ratios, times, count = ratios + math.log(ratio), times + math.log(sample[lua]), count + 1
      if ratio < worst then
        worst, worst_at = ratio, sample.map .. " " .. sample.kind
      end
    end
  end
  return math.exp(ratios / count), math.exp(times / count), worst, worst_at
end

return function(report)
  if not ioquake3.installed() then
    return report("ioquake3", "skipped:", "ioquake3-server is not installed")
  end
  local samples = {}
  for _, name in ipairs(shared.openarena_names()) do
    sample_map(samples, name)
  end
  report("maps", #samples / #workloads.KINDS, "on " .. carom.simd)
  for _, lua in ipairs(LUAS) do
    for _, kind in ipairs(workloads.KINDS) do
      local ratio, time, worst = summarize(samples, lua[1], kind)
      report(
        ("%s from %s"):format(kind, lua[1]),
        ratio,
        ("times ioquake3 (%.0f ns; worst %.2f)"):format(time, worst)
      )
    end
    local ratio, _, worst, worst_at = summarize(samples, lua[1])
    report(
      "all four from " .. lua[1],
      ratio,
      ("times ioquake3 (worst %.2f, %s)"):format(worst, worst_at),
      lua[2]
    )
  end
  report_slowest(report, samples)
end
