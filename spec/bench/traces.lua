-- `world:trace` beside ioquake3, on the same queries, curves included, map by map in turns. ioquake3's time is
-- that of its collision code alone: the cost of calling it and of its entity search is taken off.
local carom = require("carom")
local child = require("spec.bench.child")
local ioquake3 = require("spec.support.ioquake3")
local scratch = require("spec.support.scratch")
local shared = require("spec.support.shared")
local workloads = require("spec.support.workloads")

local QUERIES, SEED = 1000, 1
local LUAS = { { "luajit", "5; 2.5 on every map" }, { "lua5.4", "2" } }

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

-- A sample is { map, kind, and the nanoseconds of each contender }.
local function sample_map(samples, name)
  local path = shared.openarena(name)
  local queries = workloads.make(assert(carom.load(path)), QUERIES, SEED)
  if not queries then
    return
  end
  local theirs = ioquake3.ask("--time " .. QUERIES, path, queries)
  local compiled, plain = time_carom("luajit", path, queries), time_carom("lua5.4", path, queries)
  for i, kind in ipairs(workloads.KINDS) do
    samples[#samples + 1] = {
      map = name,
      kind = kind,
      ioquake3 = theirs[i][1] - theirs[i][2],
      luajit = compiled[i],
      ["lua5.4"] = plain[i],
    }
  end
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
      local ratio, time = summarize(samples, lua[1], kind)
      report(("%s from %s"):format(kind, lua[1]), ratio, ("times ioquake3 (%.0f ns)"):format(time))
    end
    local ratio, _, worst, worst_at = summarize(samples, lua[1])
    report(
      "all four from " .. lua[1],
      ratio,
      ("times ioquake3 (worst %.2f, %s)"):format(worst, worst_at),
      lua[2]
    )
  end
end
