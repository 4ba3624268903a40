-- Prints figures as Markdown tables.
local tables = {}

local function spell(value)
  return type(value) == "number" and (math.abs(value) >= 100 and "%.0f" or "%.3g"):format(value) or value
end

local function print_row(...)
  print("| " .. table.concat({ ... }, " | ") .. " |")
end

function tables.measured(figures)
  print("| Benchmark | Lua | Figure | Measured | Target |\n| --- | --- | --- | --- | --- |")
  for _, row in ipairs(figures) do
    print_row(row.benchmark, row.lua, row.name, spell(row.value) .. " " .. row.unit, row.target or "")
  end
end

function tables.compared(figures)
  print("| Case | Lua | Figure | Base | Working tree | Base over tree (least to greatest) |")
  print("| --- | --- | --- | --- | --- | --- |")
  for _, row in ipairs(figures) do
    local base, ratio = "cannot run it", row.failure
    if not row.failure then
      base = spell(row.base) .. " " .. row.unit
      ratio = ("%.2f (%.2f to %.2f)"):format(row.ratio, row.least, row.greatest)
    end
    print_row(row.benchmark, row.lua, row.name, base, spell(row.value) .. " " .. row.unit, ratio)
  end
end

return tables
