-- Loads a user's Lua files. `loadfile` and `package.path` cannot spell every folder: on Windows they take the
-- system's code page, and anywhere a `;` or a `?` in the path has a meaning.
local core = require("carom.core")
local files = require("carom.formats.files")

local script = {}

---As `loadfile`, which also skips a byte order mark and a first line that starts with `#`.
---@param path string
---@return function? chunk
---@return string? message
function script.load(path)
  local text, cause = files.open(path)
  if not text then
    return nil, ("cannot open %s: %s"):format(path, cause)
  end
  return load((text:gsub("^\239\187\191", ""):gsub("^#[^\n]*", "")), "@" .. path, "t")
end

---Lets `require` find the files in a folder, after those on `package.path`.
---@param folder string Empty, or ending in a slash.
function script.search(folder)
  local searchers = rawget(package, "searchers") or rawget(package, "loaders")
  table.insert(searchers, 3, function(name)
    local path = folder .. name:gsub("%.", "/") .. ".lua"
    if core.path_inspect(path) == "file" then
      local chunk, message = script.load(path)
      return chunk or error(message, 0), path
    end
  end)
end

return script
