-- `make bench [BENCH="[--json] [NAME...]"]`: runs the benchmarks one after another, each in a process of its
-- own, and prints one table. A benchmark is a module that returns `function(report)`.
local BENCHMARKS = {
  { "traces", "luajit" },
  { "peers", "luajit" },
  { "loading", "luajit" },
  { "shapes", "luajit" },
  { "projectiles", "luajit", "lua5.4" },
  { "walking", "luajit", "lua5.4" },
  { "snapshots", "luajit" },
  { "navigation", "luajit" },
}

local child = require("spec.bench.child")

local function run_here(name)
  require("spec.bench." .. name)(function(label, value, unit, target)
    print(table.concat({ "figure", label, tostring(value), unit or "", target or "" }, "\t"))
  end)
end

local function collect(figures, name, lua)
  io.stderr:write(("%s on %s\n"):format(name, lua))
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

local function print_table(figures)
  print("| Benchmark | Lua | Figure | Measured | Target |\n| --- | --- | --- | --- | --- |")
  for _, figure in ipairs(figures) do
    local value = figure.value
    value = type(value) == "number" and (math.abs(value) >= 100 and "%.0f" or "%.3g"):format(value) or value
    print(
      ("| %s | %s | %s | %s %s | %s |"):format(
        figure.benchmark,
        figure.lua,
        figure.name,
        value,
        figure.unit,
        figure.target
      )
    )
  end
end

local function run_all(arguments)
  local wanted, figures = {}, {}
  for _, argument in ipairs(arguments) do
    wanted[argument] = true
  end
  local everything = #arguments == (wanted["--json"] and 1 or 0)
  for _, benchmark in ipairs(BENCHMARKS) do
    for i = 2, (everything or wanted[benchmark[1]]) and #benchmark or 0 do
      collect(figures, benchmark[1], benchmark[i])
    end
  end
  assert(#figures > 0, "no benchmark has that name")
  if wanted["--json"] then
    print(
      require("dkjson").encode(figures, { indent = true, keyorder = { "benchmark", "lua", "name", "value" } })
    )
  else
    print_table(figures)
  end
end

if arg[1] == "--here" then
  run_here(arg[2])
else
  run_all(arg)
end
