-- Finds the bytes of a map, loose or in an archive, and those of the files that it refers to.
-- Messages give the cause alone; the caller knows which file it asked for.
local core = require("carom.core")
local open_file = require("carom.stream").open

local files = {}

---@alias carom.ReadFile fun(name: string): string?, string?

local SIZE_LIMIT = 1024 * 1024 * 1024
local TOO_LARGE = "the file is larger than the limit of 1 GiB"
local PIPE_CHUNK = 1024 * 1024

local WINDOWS = package.config:sub(1, 1) == "\\"

---@param path string
---@return string
local function with_slashes(path)
  return WINDOWS and (path:gsub("\\", "/")) or path
end

---@param path string
---@return string folder empty, or ending in a slash
local function folder_of(path)
  return path:match("^.*/") or ""
end

---A relative name without `.` and `..` steps, provided that it stays in the folder where it starts.
---@param name string
---@return string? name
---@return string? message
function files.confine(name)
  local outside = "it lies outside the map's folder"
  if name:find("^[/\\]") or name:find("^%a:") then
    return nil, outside
  elseif name:find("\0", 1, true) then
    return nil, "its name holds a zero byte"
  end
  local steps = {}
  for step in name:gmatch("[^/\\]+") do
    if step == ".." then
      if not table.remove(steps) then
        return nil, outside
      end
    elseif step ~= "." then
      steps[#steps + 1] = step
    end
  end
  return table.concat(steps, "/")
end

---Reads to the end, but not past the limit: a pipe or a device states no size.
---@param stream file*
---@param size number
---@return string? bytes
---@return string? message
local function read_stream(stream, size)
  local chunks, total = {}, 0
  while total <= SIZE_LIMIT do
    local chunk, message = stream:read(total < size and size - total or PIPE_CHUNK)
    if message then
      return nil, message
    elseif not chunk then
      return #chunks == 1 and chunks[1] or table.concat(chunks)
    end
    chunks[#chunks + 1], total = chunk, total + #chunk
  end
  return nil, TOO_LARGE
end

---@param path string
---@param size number
---@return string? bytes
---@return string? message
local function read_loose(path, size)
  if size > SIZE_LIMIT then
    return nil, TOO_LARGE
  end
  local stream, refusal = open_file(path, "rb")
  if not stream then
    return nil, tostring(refusal):sub(#path + #": " + 1)
  end
  local bytes, message = read_stream(stream, size)
  stream:close()
  return bytes, message
end

---A symbolic link can lead out of the folder as well as `..` can, so the resolved paths are compared.
---@param folder string
---@param name string
---@return string? bytes
---@return string? message
local function read_beside(folder, name)
  local kind, size, path = core.path_inspect(folder .. name)
  if kind ~= "file" then
    return nil, kind and "it is not a file" or size
  end
  local _, _, home = core.path_inspect(folder .. ".")
  home = home and with_slashes(home):gsub("/?$", "/", 1)
  if not (home and path and with_slashes(path):sub(1, #home) == home) then
    return nil, "it is a link that leads outside the map's folder"
  end
  return read_loose(path, size)
end

---@param read carom.ReadFile
---@return carom.ReadFile
local function confined(read)
  return function(name)
    local inside, message = files.confine(name)
    if not inside then
      return nil, message
    end
    return read(inside)
  end
end

---Splits a path at the first of its folders that is really a file, which is taken for an archive.
---@param path string
---@return string? archive
---@return string member
local function split_at_archive(path)
  for slash in path:gmatch(".()[/\\]") do
    if core.path_inspect(path:sub(1, slash - 1)) == "file" then
      return path:sub(1, slash - 1), path:sub(slash + 1)
    end
  end
  return nil, path
end

---@param archive string
---@param name string
---@return string? bytes
---@return carom.ReadFile|string read_file_or_message
local function open_member(archive, name)
  local member = files.confine(name) or name
  local bytes, message = core.archive_read(archive, member)
  if not bytes then
    return nil, message
  end
  return bytes,
    confined(function(neighbour)
      return core.archive_read(archive, folder_of(member) .. neighbour)
    end)
end

---The bytes of a file, and a function that reads the files in and below its folder.
---@param path string a file, or an archive and then a member: `"pak0.pk3/maps/dm1.bsp"`
---@return string? bytes
---@return carom.ReadFile|string read_file_or_message
function files.open(path)
  if path:find("\0", 1, true) then
    return nil, "the path holds a zero byte"
  end
  local kind, size = core.path_inspect(path)
  if kind == "folder" then
    return nil, "it is a folder, not a file"
  elseif not kind then
    local archive, member = split_at_archive(path)
    if archive then
      return open_member(archive, member)
    end
    return nil, size
  end
  local bytes, message = read_loose(path, size)
  if not bytes then
    return nil, message --[[@as string]]
  end
  return bytes, confined(function(name)
    return read_beside(folder_of(with_slashes(path)), name)
  end)
end

return files
