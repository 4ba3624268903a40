-- Seeded numbers that are the same on every Lua: `random()`, `random(high)` and `random(low, high)`, as
-- math.random. It is Park and Miller's generator, whose products stay exact in a double.
local MODULUS = 2147483647

return function(seed)
  local state = (seed * 7919 + 104729) * 48271 % MODULUS
  return function(low, high)
    state = state * 48271 % MODULUS
    if not low then
      return state / MODULUS
    elseif not high then
      low, high = 1, low
    end
    return low + math.floor(state / MODULUS * (high - low + 1))
  end
end
