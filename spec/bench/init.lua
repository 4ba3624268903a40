-- `make bench [BASE=COMMIT] [BENCH="[--json] [--lua LUA] [NAME...]"]`: runs the benchmarks and the cases one after
-- another, each in a process of its own, and prints one table. A benchmark is a module that returns
-- `function(report)`. Only the cases run on a base, whose checkout CAROM_BASE names.
local BENCHMARKS = {
  { "traces", "luajit" },
  { "peers", "luajit" },
  { "terrain", "luajit" },
  { "recast", "luajit" },
  { "detour_crowd", "luajit" },
  { "bots", "luajit" },
  { "loading", "luajit" },
  { "shapes", "luajit" },
  { "projectiles", "luajit", "lua5.4" },
  { "walking", "luajit", "lua5.4" },
  { "snapshots", "luajit" },
  { "networking", "luajit", "lua5.4" },
  { "growth", "luajit", "lua5.4" },
}

local CASES = require("spec.bench.cases.init")
local child = require("spec.bench.child")
local interleave = require("spec.bench.interleave")
local tables = require("spec.bench.tables")

local function run_here(name)
  require("spec.bench." .. name)(function(label, value, unit, target)
    print(table.concat({ "figure", label, tostring(value), unit or "", target or "" }, "\t"))
  end)
end

local function collect(figures, name, lua)
  for line in child.run(lua, "spec/bench/init.lua --here " .. name):gmatch("[^\n]+") do
    local label, value, unit, target = line:match("^figure\t(.-)\t(.-)\t(.-)\t(.*)$")
    figures[#figures + 1] = label
      and {
        benchmark = name,
        lua = lua,
        name = label,
        value = tonumber(value) or value,
        unit = unit,
        target = target,
      }
  end
end

-- What can be run, as a list of { name, luas, run }, where `run(figures, lua)` adds to the figures.
local function list_jobs(base)
  local jobs = {}
  for _, benchmark in ipairs(base and {} or BENCHMARKS) do
    local function run(figures, lua)
      collect(figures, benchmark[1], lua)
    end
    jobs[#jobs + 1] = { name = benchmark[1], luas = { unpack(benchmark, 2) }, run = run }
  end
  for _, case in ipairs(CASES) do
    local function run(figures, lua)
      for _, row in ipairs(interleave(case, lua, base)) do
        figures[#figures + 1] = row
      end
    end
    jobs[#jobs + 1] = { name = case.name, luas = case.luas, run = run }
  end
  return jobs
end

local function parse_arguments(jobs)
  local names = {}
  for i, job in ipairs(jobs) do
    names[i] = job.name
  end
  local parser = require("argparse")("make bench BENCH=")
  parser:argument("names", "What to run; by default, everything."):choices(names):args("*")
  parser:option("--lua", "Run on this Lua alone."):choices({ "luajit", "lua5.4" })
  parser:flag("--json", "Print JSON.")
  return parser:parse()
end

local function run_all()
  local folder = os.getenv("CAROM_BASE")
  local base = folder and { lua = folder .. "/lua", built = folder .. "/build" }
  local jobs, wanted, figures = list_jobs(base), {}, {}
  local options = parse_arguments(jobs)
  for _, name in ipairs(options.names) do
    wanted[name] = true
  end
  for _, job in ipairs(jobs) do
    for _, lua in ipairs((#options.names == 0 or wanted[job.name]) and job.luas or {}) do
      if lua == (options.lua or lua) then
        io.stderr:write(("%s on %s\n"):format(job.name, lua))
        job.run(figures, lua)
      end
    end
  end
  assert(#figures > 0, "none of those runs on that Lua")
  if options.json then
    print(
      require("dkjson").encode(figures, { indent = true, keyorder = { "benchmark", "lua", "name", "value" } })
    )
  elseif base then
    tables.compared(figures)
  else
    tables.measured(figures)
  end
end

if arg[1] == "--here" then
  run_here(arg[2])
else
  run_all()
end
