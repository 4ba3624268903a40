-- Files that a spec writes, in a folder that lasts while one function runs.
local scratch = {}

function scratch.quote(word)
  return "'" .. word:gsub("'", "'\\''") .. "'"
end

-- The output of a shell command, with its errors.
function scratch.run(command)
  local pipe = assert(io.popen("(" .. command .. ") 2>&1"))
  local output = pipe:read("*a")
  pipe:close()
  return output
end

function scratch.read(path)
  local file = assert(io.open(path, "rb"))
  local bytes = file:read("*a")
  file:close()
  return bytes
end

function scratch.write(path, bytes)
  scratch.run("mkdir -p " .. scratch.quote(path:match("^.*/")))
  local file = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  file:close()
  return path
end

-- Calls `action(folder)`, and gives its result.
function scratch.within(action)
  local folder = assert(scratch.run("mktemp -d"):match("^(/.-)\n$"))
  local succeeded, result = pcall(action, folder)
  scratch.run("rm -r " .. scratch.quote(folder))
  if not succeeded then
    error(result, 0)
  end
  return result
end

return scratch
