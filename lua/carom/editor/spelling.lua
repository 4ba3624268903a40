-- Guessing which name a misspelt one was meant to be.
local spelling = {}

-- Longer words are not compared, which bounds the time.
local LENGTH_LIMIT = 64

-- The edit distance, in which swapping two neighbours is one edit ("optimal string alignment").
local function distance(a, b)
  local earlier, last = {}, {}
  for j = 0, #b do
    last[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      row[j] = math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], earlier[j - 2] + 1)
      end
    end
    earlier, last = last, row
  end
  return last[#b]
end

---The name that differs least from a word: by case and one edit at most, or two if the word is long.
---@param word string
---@param names table<string, any>
---@return string?
function spelling.nearest(word, names)
  local best, least = nil, #word >= 8 and 2 or 1
  for name in pairs(#word <= LENGTH_LIMIT and names or {}) do
    local edits = math.abs(#name - #word) <= least and distance(word:lower(), name:lower()) or math.huge
    if edits < least or edits == least and (not best or name < best) then
      best, least = name, edits
    end
  end
  return best
end

return spelling
