-- Where this copy of carom is, and the files of a folder.
local core = require("carom.core")
local failure = require("carom.cli.failure")
local files = require("carom.formats.files")

local installation = {}

---@param path string
---@return string? absolute With forward slashes, if there is something at the path.
function installation.resolve(path)
  local kind, _, resolved = core.path_inspect(path)
  if kind and resolved then
    return package.config:sub(1, 1) == "\\" and resolved:gsub("\\", "/") or resolved
  end
end

---The folder of carom's Lua files.
---@return string
function installation.home()
  local folder = debug.getinfo(1, "S").source:match("^@(.*)cli[/\\]project[/\\]") or ""
  return installation.resolve(folder) or failure.stop("cannot find carom's own folder")
end

-- A checkout and an installation keep the two Luas' libraries in folders side by side.
local FOLDERS =
  { luajit = { ["lua5.4"] = "luajit", ["5.4"] = "5.1" }, ["lua5.4"] = { luajit = "lua5.4", ["5.1"] = "5.4" } }

---The path of this machine's native library for one of the Luas, if it was built.
---@param lua "luajit"|"lua5.4"
---@return string?
function installation.library(lua)
  local own = installation.resolve(package.searchpath("carom.core", package.cpath) or "")
  if not own or (lua == "luajit") == (jit ~= nil) then
    return own
  end
  local above, folder, file = own:match("^(.*/)([^/]+)(/carom/[^/]+)$")
  return FOLDERS[lua][folder] and installation.resolve(above .. FOLDERS[lua][folder] .. file)
end

---@param path string
---@return string
function installation.read(path)
  local bytes, cause = files.open(path)
  return bytes or failure.stop("%s: %s", path, cause)
end

---@param folder string
---@return string[] names Sorted.
function installation.list(folder)
  local all, cause = core.folder_list(folder)
  local names = {}
  for _, name in ipairs(all or failure.stop("%s: %s", folder, cause)) do
    names[#names + 1] = name ~= "." and name ~= ".." and name or nil
  end
  table.sort(names)
  return names
end

---The contents of the files in and below a folder, by their names from there. Links are followed.
---@param root string
---@param wanted? fun(name: string): boolean Asked of each file and folder.
---@return table<string, string>
function installation.read_all(root, wanted)
  local contents, entered = {}, {}
  local function visit(path, prefix)
    local kind, cause, resolved = core.path_inspect(path)
    if kind == "file" then
      contents[prefix] = installation.read(path)
    elseif kind ~= "folder" then
      failure.stop("%s: %s", path, kind and "it is neither a file nor a folder" or cause)
    elseif entered[resolved] then
      failure.stop("%s: it is a link to a folder that holds it", path)
    else
      entered[resolved] = true
      for _, name in ipairs(installation.list(path)) do
        local inner = prefix == "" and name or prefix .. "/" .. name
        if not wanted or wanted(inner) then
          visit(path .. "/" .. name, inner)
        end
      end
      entered[resolved] = nil
    end
  end
  visit(root, "")
  return contents
end

---@param contents table<string, any>
---@return string[]
function installation.sorted_names(contents)
  local names = {}
  for name in pairs(contents) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

return installation
