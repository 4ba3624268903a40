-- The `carom` command. docs/command.md describes it.
local failure = require("carom.cli.failure")
local output = require("carom.cli.output")

---One command: the module `carom.cli.NAME`.
---@class carom.Command
---@field summary string One sentence.
---@field configure fun(command: table) Adds its arguments to an argparse command; `--json` is added for it.
---@field run fun(args: table): table?, integer? Gives the report, if there is one to print, and the exit code.
---@field describe fun(report: table): carom.Row[] The report for a terminal.

local COMMANDS = {
  "run",
  "info",
  "trace",
  "export",
  "render",
  "walkable",
  "nav",
  "check",
  "fgd",
  "replay",
  "new",
  "bundle",
}

local cli = {}

local function refuse(parser, message)
  io.stderr:write(parser:get_usage(), "\n\n")
  failure.usage("%s", message)
end

-- argparse's own action exits without closing the Lua state, which frees what the module holds.
local function give_help(command)
  command:add_help({
    action = function()
      output.write(command:get_help() .. "\n")
      os.exit(0, true)
    end,
  })
end

local function make_parser()
  local carom = require("carom")
  local parser = require("argparse")("carom", "Runs, inspects and converts levels.")
  give_help(parser)
  parser:epilog("To see it work on the sample level: carom run foundry.map foundry.lua")
  parser:command_target("command"):help_max_width(100):usage_max_width(100)
  parser:flag("--version", "Show the version and exit."):action(function()
    output.write(("carom %s (%s)\n"):format(carom.version, carom.simd))
    os.exit(0, true)
  end)
  for _, name in ipairs(COMMANDS) do
    local module = require("carom.cli." .. name)
    local command = parser:command(name, module.summary)
    give_help(command)
    module.configure(command)
    command:flag("--json", "Print the report as JSON.")
  end
  parser.error = refuse
  return parser
end

-- argparse takes "-5,0,0" for an option. A space in front hides the sign from it, and `tonumber` skips that.
local function shield_numbers(words)
  local shielded = {}
  for i, word in ipairs(words) do
    shielded[i] = word:find("^%-[%d.][%d.,eE+%- ]*$") and " " .. word or word
  end
  return shielded
end

local function dispatch(words)
  local args = make_parser():parse(shield_numbers(words))
  ---@type carom.Command
  local command = require("carom.cli." .. args.command)
  if args.json then
    output.reserve()
  end
  local report, code = command.run(args)
  if report then
    output.write(args.json and output.json(report) or output.rows(command.describe(report)))
  end
  return code or 0
end

---@param words string[]
---@return integer exit_code
function cli.main(words)
  local done, result = pcall(dispatch, words)
  if done then
    return result
  end
  local message, code = failure.explain(result)
  output.complain(message)
  return code
end

return cli
