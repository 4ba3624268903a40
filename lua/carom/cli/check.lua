-- `carom check`: the mistakes in a level that a player would find.
local faults = require("carom.cli.faults")
local level = require("carom.cli.level")
local navigation = require("carom.cli.navigation")

local check =
  { summary = "Find a level's misplaced and unreachable items, bad spawn points and broken targets." }

local FOUND = 3

function check.configure(command)
  level.configure(command)
  navigation.configure(command)
  command
    :option(
      "--script",
      "Run the level with this script's classes, and check its classnames and keys against them."
    )
    :argname("SCRIPT")
  command
    :option("--allow", "List problems of this kind without failing; it may be repeated.")
    :choices(faults.KINDS)
    :count("*")
end

function check.run(args)
  local options = navigation.options(args)
  local map, script = level.load(args), nil
  if args.script then
    script = { classes = level.classes(args), lines = level.lines(args, map) }
    script.declared = level.declarations(args, script.classes)
  end
  local report, allowed = faults.find(map, options, script), {}
  for _, kind in ipairs(args.allow) do
    allowed[kind] = true
  end
  report.passed = true
  for _, problem in ipairs(report.problems) do
    report.passed = report.passed and allowed[problem.kind] == true
  end
  return report, report.passed and 0 or FOUND
end

local function add_rows(rows, problems)
  for _, problem in ipairs(problems) do
    local at = problem.position and (" at %.6g %.6g %.6g"):format(problem.position:unpack()) or ""
    local subject = problem.entity and ("%s (entity %d)%s "):format(problem.classname, problem.entity, at)
      or ""
    local line = problem.line and ("line %d: "):format(problem.line) or ""
    rows[#rows + 1] = { (problem.kind:gsub("_", " ")), line .. subject .. problem.message }
  end
end

local COUNTED = { "items", "spawn_points", "targets" }

function check.describe(report)
  local rows = {}
  add_rows(rows, report.problems)
  add_rows(rows, report.notes)
  for _, name in ipairs(COUNTED) do
    rows[#rows + 1] = { (name:gsub("_", " ")), report[name] }
  end
  rows[#rows + 1] = #report.notes > 0 and { "notes", #report.notes } or nil
  rows[#rows + 1] = { "problems", #report.problems }
  return rows
end

return check
