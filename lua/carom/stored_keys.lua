-- Which keys of a script's tables are stored in snapshots, and in what order.
local byte = string.byte

local stored_keys = {}

local UNDERSCORE = byte("_")

---Compares two strings byte by byte. Lua 5.4's `<` follows the locale, so it differs between machines.
---@param a string
---@param b string
---@return boolean
function stored_keys.before(a, b)
  for at = 1, math.min(#a, #b) do
    if byte(a, at) ~= byte(b, at) then
      return byte(a, at) < byte(b, at)
    end
  end
  return #a < #b
end

---Whether snapshots skip a key: they skip the strings that start with `_`.
---@param key any
---@return boolean
function stored_keys.hidden(key)
  return type(key) == "string" and byte(key) == UNDERSCORE
end

return stored_keys
