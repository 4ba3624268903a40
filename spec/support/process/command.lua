-- Runs the carom command in a process of its own, on the Lua that runs the specs.
local interpreter = require("spec.support.process.interpreter")
local scratch = require("spec.support.files.scratch")

local command = {}

-- Gives the standard output, the standard error and the exit code. `words.after` is added as shell text.
function command.run(words)
  local line = {
    "LUA_PATH=" .. scratch.quote(package.path),
    "LUA_CPATH=" .. scratch.quote(package.cpath),
    interpreter,
    "lua/bin/carom",
  }
  for _, word in ipairs(words) do
    line[#line + 1] = scratch.quote(tostring(word))
  end
  local errors = os.tmpname()
  local printed =
    scratch.run(("%s %s 2>%s; echo :$?"):format(table.concat(line, " "), words.after or "", errors))
  local complaints = scratch.read(errors)
  os.remove(errors)
  local output, code = printed:match("^(.*):(%d+)\n$")
  return output, complaints, tonumber(code)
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
