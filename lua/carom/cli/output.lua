-- All that a command prints passes through here, so that the names in a map are escaped.
local core = require("carom.core")
local failure = require("carom.cli.failure")
local text = require("carom.cli.text")
local vec3 = require("carom.vec3")
local writing = require("carom.writing")

---A label and its value: a string, number, boolean, vector or list of these. Without a value it is left out.
---@alias carom.Row { [1]: string, [2]: any }

local output = {}

---Writes to the standard output, as it is.
---@param bytes string
function output.write(bytes)
  local written, cause = writing.append(io.stdout, bytes)
  if not written then
    failure.stop("standard output: %s", cause)
  end
end

---@param path string
---@param bytes string
function output.save(path, bytes)
  local written, message = writing.save(path, bytes)
  if not written then
    failure.stop("%s", message)
  end
end

---Makes a folder, and those above it, unless they are there.
---@param path string
function output.make_folder(path)
  for stop in (path .. "/"):gmatch("[^/\\:]()[/\\]") do
    local folder = path:sub(1, stop - 1)
    if core.path_inspect(folder) ~= "folder" then
      local made, cause = core.make_folder(folder)
      if not made then
        failure.stop("%s: %s", folder, cause)
      end
    end
  end
end

---Writes a message to the standard error. Its later lines are indented, so none passes for a message.
---@param message string
function output.complain(message)
  local lead = "carom: "
  for line in message:gmatch("\t*([^\n]+)") do
    io.stderr:write(lead, text.line(line), "\n")
    lead = "  "
  end
end

---Keeps the standard output for the report: what a script prints goes to the standard error.
function output.reserve()
  io.output(io.stderr)
  rawset(_G, "print", function(...)
    for i = 1, select("#", ...) do
      io.stderr:write(i > 1 and "\t" or "", tostring((select(i, ...))))
    end
    io.stderr:write("\n")
  end)
end

local function plain(value)
  if type(value) == "string" then
    return text.unicode(value)
  elseif type(value) == "number" then
    -- Lua 5.4 would write 1.0 where LuaJIT writes 1.
    return value % 1 == 0 and math.floor(value + 0) or value
  elseif vec3.parts(value) then
    return plain({ vec3.parts(value) })
  elseif type(value) ~= "table" then
    return value
  end
  local copy, order = {}, {}
  for key, item in pairs(value) do
    copy[plain(key)] = plain(item)
    order[#order + 1] = type(key) == "string" and plain(key) or nil
  end
  table.sort(order)
  return setmetatable(copy, { __jsonorder = order })
end

---One line of JSON with sorted keys. A vector is an array.
---@param report table
---@return string
function output.json(report)
  return require("dkjson").encode(plain(report)) .. "\n"
end

local function show(value)
  if type(value) == "number" then
    return (("%.4f"):format(value):gsub("%.?0*$", ""):gsub("^%-0$", "0"))
  elseif type(value) == "boolean" then
    return value and "yes" or "no"
  elseif vec3.parts(value) then
    return ("%s %s %s"):format(show(value.x), show(value.y), show(value.z))
  elseif type(value) == "table" then
    local items = {}
    for i, item in ipairs(value) do
      items[i] = show(item)
    end
    return #items > 0 and table.concat(items, ", ") or "none"
  end
  return text.line(value)
end

---A row for each of the report's fields that is named, with spaces between the names.
---@param report table
---@param names string
---@return carom.Row[]
function output.fields(report, names)
  local rows = {}
  for name in names:gmatch("%S+") do
    rows[#rows + 1] = { (name:gsub("_", " ")), report[name] }
  end
  return rows
end

local LABEL_WIDTH = 26

---@param rows carom.Row[]
---@return string
function output.rows(rows)
  local lines = {}
  for _, row in ipairs(rows) do
    if row[2] ~= nil then
      local label = text.line(row[1])
      lines[#lines + 1] = ("%s%s %s\n"):format(label, (" "):rep(LABEL_WIDTH - #label), show(row[2]))
    end
  end
  return table.concat(lines)
end

return output
