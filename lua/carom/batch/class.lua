-- What the two kinds of batch share: a buffer of questions and one of answers, each with one record for an index.
local buffer = require("carom.batch.buffer")
local check = require("carom.check")
local contents = require("carom.contents")
local filter = require("carom.filter")
local threads = require("carom.batch.threads")
local vec3 = require("carom.vec3")

-- Keeps each buffer under the 2 GB that LuaJIT allows one object.
local COUNT_LIMIT = 16777216
local LIMIT_SQUARED = check.LIMIT * check.LIMIT

---@class carom.Batch
---@field count integer
---@field _count integer
---@field _threads carom.Threads|false
---@field _questions userdata
---@field _answers userdata
---@field _in any The view of the questions.
---@field _out any The view of the answers.
---@field _answered integer How many answers the last run left.
---@field _world carom.World|false That of the last run.

local class = {}

local floor, read_vector, unpack = math.floor, vec3.read, rawget(table, "unpack") or rawget(_G, "unpack")

---Makes a kind of batch, and gives it `resize`.
---@param methods table
---@param what string
---@param question_size integer The numbers in a record.
---@param answer_size integer
---@return fun(count: any, pool: any): any new
---@return fun(self: any, index: any, answered?: boolean): integer locate Checks both; gives the index from 0.
---@return table metatable
function class.define(methods, what, question_size, answer_size)
  local meta = { __index = methods, __name = "carom." .. what:gsub(" ", "_") }

  function meta.__newindex(_, key)
    check.fail("cannot set %s of a %s: use its methods", check.describe(key), what)
  end

  function methods.resize(self, count)
    check.self(self, meta, what)
    count = check.integer(count, "count", 0, COUNT_LIMIT)
    if count ~= self._count then
      local questions, questions_view = buffer.new(count * question_size, self._questions)
      self._answers, self._out = buffer.new(count * answer_size)
      self._questions, self._in, self._count, self._answered = questions, questions_view, count, 0
      rawset(self, "count", count)
    end
  end

  local function new(count, pool)
    local self = { _count = -1, _threads = threads.read(pool, "threads") or false, _answered = 0 }
    self._questions, self._in, self._answers, self._out, self._world = false, false, false, false, false
    setmetatable(self, meta):resize(count)
    return self
  end

  local function locate(self, index, answered)
    if getmetatable(self) ~= meta then
      check.not_self(self, what)
    end
    local last = answered and self._answered or self._count
    if type(index) ~= "number" or not (index >= 1 and index <= last) or floor(index) ~= index then
      check.integer(index, "index", 1, self._count)
      check.fail("the %s has no results: it has not been run since it was made or resized", what)
    end
    return index - 1
  end

  return new, locate, meta
end

local function are_numbers(x, y, z)
  return type(x) == "number"
    and type(y) == "number"
    and type(z) == "number"
    and (x * 1.0) * x + (y * 1.0) * y + (z * 1.0) * z <= LIMIT_SQUARED
end

---Two vector arguments, or their six numbers, as checked numbers.
---@param first_name string
---@param second_name string
---@return number, number, number, number, number, number
function class.read_pair(first_name, second_name, ax, ay, az, bx, by, bz)
  if are_numbers(ax, ay, az) and are_numbers(bx, by, bz) then
    return ax, ay, az, bx, by, bz
  elseif type(ax) == "number" then
    ax, ay = { ax, ay, az }, { bx, by, bz }
  end
  local x, y, z = read_vector(ax, first_name)
  bx, by, bz = read_vector(ay, second_name)
  return x, y, z, bx, by, bz
end

---Resizes a batch to the records in a flat array, and sets each.
---@param self any
---@param meta table
---@param what string
---@param numbers any
---@param size integer
function class.load(self, meta, what, numbers, size)
  check.self(self, meta, what)
  if #check.table(numbers, "numbers") % size ~= 0 then
    check.fail("numbers must come %d at a time, not %d in all", size, #numbers)
  end
  for at = 1, #numbers do
    local number = numbers[at]
    if type(number) ~= "number" or number - number ~= 0 then
      check.number(number, "numbers[" .. at .. "]")
    end
  end
  self:resize(#numbers / size)
  for index = 1, self._count do
    self:set(index, unpack(numbers, (index - 1) * size + 1, index * size))
  end
end

---The handle of the batch's pool, if it has one that is open.
---@param self carom.Batch
---@return userdata|false
function class.pool(self)
  return self._threads and self._threads._handle
end

---Reads the filter of a run. A `test` is asked about all that lies within reach of any of the questions.
---@param world carom.World
---@param swept carom.Shape?
---@param given any
---@param self carom.Batch
---@param spread fun(self: any, index: integer): number, number, number, number A centre and a reach.
---@return integer mask
---@return userdata? filter
function class.read_filter(world, swept, given, self, spread)
  local mask, link, test = filter.read(world, given, contents.bits.shot)
  if test and self._count > 0 then
    local x, y, z, margin = spread(self, 0)
    for index = 1, self._count - 1 do
      local cx, cy, cz, reach = spread(self, index)
      margin = math.max(margin, reach + math.max(math.abs(cx - x), math.abs(cy - y), math.abs(cz - z)))
    end
    filter.narrow(world, given, nil, swept, mask, x, y, z, x, y, z, margin)
  end
  return mask, filter.handle(link)
end

return class
