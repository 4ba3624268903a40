-- How busted prints carom's objects. Its own formatter would list all that an entity or a world refers to.
local state = require("luassert.state")

---@param value any
---@return string? text For one of carom's objects.
local function brief(value)
  local meta = type(value) == "table" and getmetatable(value)
  if type(meta) ~= "table" then
    return nil
  elseif rawget(meta, "_self") then
    return ("%s %s"):format(tostring(value), value.valid and "at " .. tostring(value.position) or "(removed)")
  end
  local name = rawget(meta, "__name")
  if type(name) == "string" and name:find("^carom%.") then
    return rawget(meta, "__tostring") and tostring(value) or name
  end
end

---A copy with text in place of carom's objects. `walk.found` tells whether there were any.
local function abridged(value, walk)
  local text = brief(value)
  if text or type(value) ~= "table" then
    walk.found = walk.found or text ~= nil
    return text or value
  elseif not walk.copies[value] then
    local copy = {}
    walk.copies[value] = copy
    for key, item in next, value do
      copy[abridged(key, walk)] = abridged(item, walk)
    end
  end
  return walk.copies[value]
end

---A formatter for luassert. It gives nil for what has nothing of carom's in it.
---@param value any
---@param options any
---@return string?
return function(value, options)
  local walk = { copies = {} }
  local copy = abridged(value, walk)
  if walk.found then
    return type(copy) == "string" and copy or state.format_argument(copy, nil, options)
  end
end
