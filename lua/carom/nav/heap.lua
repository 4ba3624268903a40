-- A binary heap of ids by key. An id may be in it more than once.
---@class carom.Heap
---@field size integer
---@field ids integer[]
---@field keys number[]
local Heap = {}
Heap.__index = Heap

local floor = math.floor

---@param id integer
---@param key number
function Heap:push(id, key)
  local ids, keys, at = self.ids, self.keys, self.size + 1
  self.size = at
  while at > 1 do
    local parent = floor(at / 2)
    if keys[parent] <= key then
      break
    end
    ids[at], keys[at], at = ids[parent], keys[parent], parent
  end
  ids[at], keys[at] = id, key
end

---@return integer id That with the least key.
---@return number key
function Heap:pop()
  local ids, keys, size = self.ids, self.keys, self.size - 1
  local first, least, id, key, at = ids[1], keys[1], ids[size + 1], keys[size + 1], 1
  self.size = size
  while 2 * at <= size do
    local child = 2 * at
    if child < size and keys[child + 1] < keys[child] then
      child = child + 1
    end
    if keys[child] >= key then
      break
    end
    ids[at], keys[at], at = ids[child], keys[child], child
  end
  ids[at], keys[at] = id, key
  return first, least
end

---@return carom.Heap
return function()
  return setmetatable({ ids = {}, keys = {}, size = 0 }, Heap)
end
