-- Seeded numbers: L'Ecuyer's MRG32k3a. Its products stay below 2^53, so doubles hold them exactly on any Lua.
local check = require("carom.check")
local core = require("carom.core")

---@class carom.World
local World = require("carom.world.class")

local floor = math.floor
local FIRST, SECOND = 4294967087.0, 4294944443.0

-- The quotient may round up to the next whole number, which leaves a negative remainder.
local function remainder(value, modulus)
  local rest = value - floor(value / modulus) * modulus
  return rest < 0 and rest + modulus or rest
end

---A whole number below FIRST.
local function draw(words)
  local a = remainder(1403580 * words[2] - 810728 * words[1], FIRST)
  local b = remainder(527612 * words[6] - 1370589 * words[4], SECOND)
  words[1], words[2], words[3], words[4], words[5], words[6] = words[2], words[3], a, words[5], words[6], b
  return a < b and a - b + FIRST or a - b
end

local random = { MODULI = { FIRST, FIRST, FIRST, SECOND, SECOND, SECOND } }

---The generator's state: six whole numbers, each below its modulus.
---@param world carom.World
---@return number[]
function random.words(world)
  world._random = world._random or { core.random_words(world.seed) }
  return world._random
end

---@param world carom.World
---@param words number[] As `random.words` gives them.
function random.set_words(world, words)
  world._random = words
end

-- A number in [0, 1) with 53 random bits: 27 from one draw and 26 from the next. The first draw is scaled rather
-- than cut, since FIRST is a little short of 2^32.
local function fraction(words)
  local high = floor(draw(words) / FIRST * 134217728)
  return (high * 67108864 + remainder(draw(words), 67108864)) / 9007199254740992
end

---Like `math.random`, but from the world's `seed`, alike on every platform, and part of its snapshots.
---@param m? integer Without it, a number from 0 up to but not including 1. Alone, a whole one from 1 to `m`.
---@param n? integer A whole number from `m` to `n`.
---@return number
function World:random(m, n)
  World._check(self)
  if m == nil and n == nil then
    return (fraction(random.words(self)))
  end
  local low = n == nil and 1 or check.integer(m, "m", -check.LIMIT, check.LIMIT)
  local high = check.integer(n == nil and m or n, n == nil and "m" or "n", low, check.LIMIT)
  return low + floor(fraction(random.words(self)) * (high - low + 1))
end

return random
