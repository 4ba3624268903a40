-- Files that a spec writes, in a folder that lasts while one function runs.
local core = require("carom.core")
local stream = require("carom.stream")

local scratch = { WINDOWS = package.config:sub(1, 1) == "\\" }

scratch.NULL = scratch.WINDOWS and "NUL" or "/dev/null"

function scratch.quote(word)
  if scratch.WINDOWS then
    return '"' .. word:gsub('(\\*)"', '%1%1\\"'):gsub("\\+$", "%0%0") .. '"'
  end
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- What sets a variable for the command that follows it.
function scratch.setting(name, value)
  return scratch.WINDOWS and ('set "%s=%s"&& '):format(name, value)
    or ("%s=%s "):format(name, scratch.quote(value))
end

-- The output of a shell command, with its errors.
function scratch.run(command)
  local pipe = assert(io.popen((scratch.WINDOWS and '"%s 2>&1"' or "(%s) 2>&1"):format(command)))
  local output = pipe:read("*a")
  pipe:close()
  return output
end

function scratch.read(path)
  local file = assert(stream.open(path, "rb"))
  local size = file:seek("end")
  file:seek("set")
  local bytes = file:read(size) or ""
  file:close()
  return bytes
end

function scratch.write(path, bytes)
  for stop in path:gmatch(".()[/\\]") do
    core.make_folder(path:sub(1, stop - 1))
  end
  core.file_remove(path)
  assert(core.file_create(path, bytes))
  return path
end

-- Calls `action(folder)`, and gives its result. On Windows, spec/windows/run removes the folders at the end.
function scratch.within(action)
  local folder = os.tmpname()
  os.remove(folder)
  assert(core.make_folder(folder))
  local succeeded, result = pcall(action, folder)
  if not scratch.WINDOWS then
    scratch.run("rm -r " .. scratch.quote(folder))
  end
  if not succeeded then
    error(result, 0)
  end
  return result
end

return scratch
