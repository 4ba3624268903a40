-- Runs the carom command in a process of its own, on the Lua that runs the specs.
local interpreter = require("spec.support.process.interpreter")
local scratch = require("spec.support.files.scratch")

local command = {}

-- On Windows, the standard streams end their lines with a carriage return too.
local function take(path)
  local text = scratch.read(path)
  os.remove(path)
  return scratch.WINDOWS and text:gsub("\r\n", "\n") or text
end

-- LuaJIT's pipes give no code, and under Wine Lua 5.4's `os.execute` gives a stale errno for it.
local function exit_code(line)
  if not jit then
    return (select(3, assert(io.popen(line)):close()))
  end
  local status, _, code = os.execute(line)
  return code or (scratch.WINDOWS and status or status / 256)
end

-- Gives the standard output, the standard error and the exit code. `words.after` is added as shell text.
function command.run(words)
  local printed, errors = os.tmpname(), os.tmpname()
  local line = {
    scratch.setting("LUA_PATH", package.path) .. scratch.setting("LUA_CPATH", package.cpath) .. interpreter,
    "lua/bin/carom",
  }
  for _, word in ipairs(words) do
    line[#line + 1] = scratch.quote(tostring(word))
  end
  line[#line + 1] = (">%s 2>%s %s"):format(scratch.quote(printed), scratch.quote(errors), words.after or "")
  local code = exit_code(table.concat(line, " "))
  return take(printed), take(errors), code
end

-- Gives the decoded report of a run with --json, and the exit code.
function command.json(words)
  local all = { (table.unpack or unpack)(words) }
  all[#all + 1] = "--json"
  local output, complaints, code = command.run(all)
  local report, stop = require("dkjson").decode(output)
  assert(report and stop == #output, "not one line of JSON: " .. output .. complaints)
  return report, code
end

return command
