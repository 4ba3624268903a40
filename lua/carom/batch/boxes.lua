-- Many overlap tests of boxes and OBBs in one call. The records are those of src/world/batch.h.
local buffer = require("carom.batch.buffer")
local check = require("carom.check")
local class = require("carom.batch.class")
local core = require("carom.core")
local quat = require("carom.quat")

---@class carom.World
local World = require("carom.world.class")

local BOX, ROTATION = 10, 6

local get, set_six, set_four, read_pair = buffer.get, buffer.set_six, buffer.set_four, class.read_pair

---@class carom.BoxBatch: carom.Batch
---@field resize fun(self: carom.BoxBatch, count: integer) Keeps the boxes that fit, and drops the results.
local Boxes = {}

local new, locate, meta = class.define(Boxes, "box batch", BOX, 1)

---Sets one box, from two vectors and a rotation, or from their six or ten numbers.
---@param index integer
---@param center carom.Vector
---@param half_extents carom.Vector
---@param rotation? carom.Rotation
---@overload fun(self: carom.BoxBatch, index: integer, ...: number)
function Boxes:set(index, center, half_extents, rotation, hx, hy, hz, x, y, z, w)
  local at = locate(self, index) * BOX
  local cx, cy, cz
  cx, cy, cz, hx, hy, hz = read_pair("center", "half_extents", center, half_extents, rotation, hx, hy, hz)
  if hx < 0 or hy < 0 or hz < 0 then
    check.fail("half_extents must not be negative")
  elseif type(center) == "number" then
    rotation = x ~= nil and { x, y, z, w } or nil
  end
  set_four(self._in, at + ROTATION, quat.read(rotation == nil and quat.identity or rotation, "rotation"))
  set_six(self._in, at, cx, cy, cz, hx, hy, hz)
end

---Sets every box from a flat array, ten numbers each, and takes its count from there.
---@param numbers number[]
function Boxes:load(numbers)
  class.load(self, meta, "box batch", numbers, BOX)
end

---The answer for one box in the last run.
---@param index integer
---@return boolean overlaps
---@return integer? contents After a run against a world: those of all that the box is inside.
function Boxes:get(index)
  local at = locate(self, index, true)
  local answer = get(self._out, at, 1)
  return answer ~= 0, self._world and math.floor(answer) or nil
end

local function read_batch(value, name)
  if getmetatable(value) ~= meta then
    check.wrong(value, name, "a batch from carom.box_batch")
  end
end

---Tests each box against the one with its index in another batch. The answers are left in this one.
---@param others carom.BoxBatch
---@return integer # How many pairs intersect.
function Boxes:intersects(others)
  check.self(self, meta, "box batch")
  read_batch(others, "others")
  if others._count ~= self._count then
    check.fail("others must have as many boxes as this batch, %d, not %d", self._count, others._count)
  end
  ---@type carom.World|false
  self._world = false
  self._answered = self._count
  return (
    core.batch_intersect(class.pool(self), self._count, self._questions, others._questions, self._answers)
  )
end

local function spread(self, index)
  local x, y, z, hx, hy, hz = get(self._in, index * BOX, 6)
  return x, y, z, hx + hy + hz
end

---Tests every box of a batch, with the same results as `overlaps`, and leaves them in the batch.
---@param batch carom.BoxBatch
---@param given? carom.Filter
---@return integer # How many are inside anything.
function World:overlaps_batch(batch, given)
  World._check(self)
  read_batch(batch, "batch")
  if type(given) == "table" and rawget(given, "rotation") ~= nil then
    check.fail("filter.rotation does not apply to a batch of boxes: each has its own")
  end
  local mask, filter = class.read_filter(self, nil, given, batch, spread)
  local pool, count = class.pool(batch), batch._count
  batch._world, batch._answered = self, count
  return (core.batch_overlap(self[1], nil, nil, mask, filter, pool, count, batch._questions, batch._answers))
end

local boxes = {}

---Room for `count` boxes or OBBs and their results.
---@param count integer
---@param threads? carom.Threads Without a pool, it runs on the caller's thread.
---@return carom.BoxBatch
function boxes.new(count, threads)
  return (new(count, threads))
end

return boxes
