-- `carom info`: what a map holds.
local level = require("carom.cli.level")
local output = require("carom.cli.output")

local info = { summary = "Describe a map: its format, size, entities and warnings." }

info.configure = level.configure

local function count_classes(definitions)
  local classes, by_name = {}, {}
  for _, definition in ipairs(definitions) do
    local name = definition.classname or ""
    if not by_name[name] then
      by_name[name] = { classname = name, count = 0 }
      classes[#classes + 1] = by_name[name]
    end
    by_name[name].count = by_name[name].count + 1
  end
  table.sort(classes, function(a, b)
    return a.classname < b.classname
  end)
  return classes
end

function info.run(args)
  local map = level.load(args)
  local report, first = map:stats(), map.entities[1]
  ---@cast report table
  report.map, report.title = args.map, first and first.classname == "worldspawn" and first.message or nil
  report.format, report.up, report.meter = map.format, map.up, map.meter
  report.mins, report.maxs = map:bounds()
  report.entities, report.classes, report.warnings = #map.entities, count_classes(map.entities), map.warnings
  return report
end

function info.describe(report)
  local rows =
    output.fields(report, "map title format up meter mins maxs brushes triangles models bytes entities")
  for _, class in ipairs(report.classes) do
    rows[#rows + 1] = { "  " .. (class.classname == "" and "(no classname)" or class.classname), class.count }
  end
  for _, warning in ipairs(report.warnings) do
    rows[#rows + 1] = { "warning", warning }
  end
  return rows
end

return info
