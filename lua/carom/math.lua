-- Trigonometry from + - * / and sqrt alone, which round alike everywhere; libm's functions do not.
local check = require("carom.check")

-- On processors other than x86, LuaJIT before 2023 compiles a * b + c to one fused instruction, which rounds
-- differently from its own interpreter. Later releases have a flag for that, "fma", and leave it off. In earlier
-- ones it is part of "fuse", so that is turned off here.
local jit = package.loaded.jit
if jit and jit.opt and jit.arch ~= "x64" and jit.arch ~= "x86" and not pcall(jit.opt.start, "-fma") then
  jit.opt.start("-fuse")
end

local floor, sqrt, PI = math.floor, math.sqrt, math.pi

-- Cody-Waite range reduction: pi / 2 is the sum of three parts. The first two have 33 bits, so their multiples are
-- exact up to 2^20 quarter turns.
local QUARTER_HIGH = 6746518852 / 4294967296
local QUARTER_MIDDLE = 4484108710 / 4294967296 / 17179869184
local QUARTER_LOW = 2.0222662487959506e-21

-- Taylor series in Horner's form. For angles up to pi / 4, the next term is below the last bit.
local function near_sine(x)
  local s = x * x
  local tail = 1 - s / 110 * (1 - s / 156 * (1 - s / 210 * (1 - s / 272)))
  return x - x * s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * tail)))
end

local function near_cosine(x)
  local s = x * x
  local tail = 1 - s / 90 * (1 - s / 132 * (1 - s / 182 * (1 - s / 240)))
  return 1 - s / 2 * (1 - s / 12 * (1 - s / 30 * (1 - s / 56 * tail)))
end

-- The sine of the angle plus a number of quarter turns.
local function shifted_sine(angle, quarters)
  local turns = floor(angle * (2 / PI) + 0.5) * 1.0
  local rest = angle - turns * QUARTER_HIGH - turns * QUARTER_MIDDLE - turns * QUARTER_LOW
  local quadrant = turns + quarters - floor((turns + quarters) / 4) * 4
  local value = (quadrant == 0 or quadrant == 2) and near_sine(rest) or near_cosine(rest)
  return quadrant >= 2 and 0 - value or value
end

-- For x from 0 to 1. The angle is halved twice, after which the Taylor series converges quickly.
local function near_arctangent(x)
  x = x / (1 + sqrt(1 + x * x))
  x = x / (1 + sqrt(1 + x * x))
  local s = x * x
  local tail = 1 / 13 - s * (1 / 15 - s * (1 / 17 - s * (1 / 19 - s * (1 / 21 - s / 23))))
  return 4 * (x - x * s * (1 / 3 - s * (1 / 5 - s * (1 / 7 - s * (1 / 9 - s * (1 / 11 - s * tail))))))
end

---@class carom.math
local exact = {}

---@param angle number
---@return number
function exact.sin(angle)
  return (shifted_sine(check.between(angle, "angle", -check.LIMIT, check.LIMIT), 0))
end

---@param angle number
---@return number
function exact.cos(angle)
  return (shifted_sine(check.between(angle, "angle", -check.LIMIT, check.LIMIT), 1))
end

---The angle of the point (x, y), from -pi to pi. The sign of a zero makes no difference.
---@param y number
---@param x number
---@return number
function exact.atan2(y, x)
  y, x = check.number(y, "y"), check.number(x, "x")
  local rise, run, angle = math.abs(y), math.abs(x), 0.0
  if rise > run then
    angle = PI / 2 - near_arctangent(run / rise)
  elseif rise == run and rise > 0 then
    angle = PI / 4
  elseif rise > 0 then
    angle = near_arctangent(rise / run)
  end
  if x < 0 then
    angle = PI - angle
  end
  return y < 0 and 0 - angle or angle
end

---A cosine that rounding has carried just past 1 or -1 counts as that.
---@param cosine number
---@return number
function exact.acos(cosine)
  cosine = math.max(-1.0, math.min(1.0, check.between(cosine, "cosine", -1 - 1e-9, 1 + 1e-9)))
  return (exact.atan2(sqrt((1 - cosine) * (1 + cosine)), cosine))
end

---The number part of the way from one to another. Both ends are exact.
---@param from number
---@param to number
---@param share number 0 gives `from`, 1 gives `to`. It is not clamped.
---@return number
function exact.lerp(from, to, share)
  from, to, share = check.number(from, "from"), check.number(to, "to"), check.number(share, "share")
  return share < 0.5 and from + (to - from) * share or to - (to - from) * (1 - share)
end

return exact
