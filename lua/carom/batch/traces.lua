-- Many traces in one call. The records are those of src/world/batch.h.
local buffer = require("carom.batch.buffer")
local check = require("carom.check")
local class = require("carom.batch.class")
local core = require("carom.core")
local registry = require("carom.entity.registry")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

---@class carom.World
local World = require("carom.world.class")

local LINE, HIT = 6, 8
local SURFACE, FLAGS, START_SOLID, ALL_SOLID = 6, 7, 1, 2

---@type fun(buffer: any, at: integer, count: integer): number, number, number, number, number, number
local get = buffer.get
local set_six, read_pair, floor = buffer.set_six, class.read_pair, math.floor

---@class carom.TraceBatch: carom.Batch
---@field resize fun(self: carom.TraceBatch, count: integer) Keeps the lines that fit, and drops the results.
local Traces = {}

local new, locate, meta = class.define(Traces, "trace batch", LINE, HIT)

---Sets one line, from two vectors or from their six numbers.
---@param index integer
---@param from carom.Vector
---@param to carom.Vector
---@overload fun(self: carom.TraceBatch, index: integer, ...: number)
function Traces:set(index, from, to, az, bx, by, bz)
  local at = locate(self, index) * LINE
  set_six(self._in, at, read_pair("from", "to", from, to, az, bx, by, bz))
end

---Sets every line from a flat array, six numbers each, and takes its count from there.
---@param numbers number[]
function Traces:load(numbers)
  class.load(self, meta, "trace batch", numbers, LINE)
end

---What one trace met in the last run. A miss has the fraction 1, zeros, and no entity.
---@param index integer
---@return number fraction, number normal_x, number normal_y, number normal_z, integer contents
---@return carom.Entity? entity Nil also if it has since been removed.
function Traces:get(index)
  local at = locate(self, index, true) * HIT
  local fraction, x, y, z, contents, id = get(self._out, at, 6)
  return fraction, x, y, z, floor(contents), registry.by_id(self._world)[id]
end

---Where one trace stopped in the last run, if its line has not been set since.
---@param index integer
---@return carom.Vec3
function Traces:position(index)
  index = locate(self, index, true)
  local fraction, ax, ay, az, bx, by, bz = get(self._out, index * HIT, 1), get(self._in, index * LINE, 6)
  if fraction == 1 then
    return vec3.new(bx, by, bz)
  end
  return vec3.new(ax + (bx - ax) * fraction, ay + (by - ay) * fraction, az + (bz - az) * fraction)
end

---The texture or material name that one trace met, if the entity still has the shape that it had then.
---@param index integer
---@return string?
function Traces:surface(index)
  local entity = select(6, Traces.get(self, index))
  local names = entity and entity.shape and entity.shape._surfaces
  return names and names[get(self._out, (index - 1) * HIT + SURFACE, 1)] or nil
end

---@param index integer
---@return boolean start_solid, boolean all_solid
function Traces:solid(index)
  local at = locate(self, index, true) * HIT
  local flags = get(self._out, at + FLAGS, 1)
  return flags >= START_SOLID, flags >= ALL_SOLID
end

local function spread(self, index)
  local ax, ay, az, bx, by, bz = get(self._in, index * LINE, 6)
  return ax, ay, az, math.max(math.abs(bx - ax), math.abs(by - ay), math.abs(bz - az))
end

---Traces every line of a batch, with the same results as `trace`, and leaves them in the batch.
---@param batch carom.TraceBatch
---@param swept? carom.Shape Without one, rays.
---@param given? carom.Filter
---@return integer # How many hit.
function World:trace_batch(batch, swept, given)
  World._check(self)
  if getmetatable(batch) ~= meta then
    check.wrong(batch, "batch", "a batch from carom.trace_batch")
  end
  local mask, filter = class.read_filter(self, shape.read_convex(swept, "shape"), given, batch, spread)
  local pool, count = class.pool(batch), batch._count
  batch._world, batch._answered = self, count
  return (
    core.batch_trace(
      self[1],
      nil,
      swept and swept[1],
      mask,
      filter,
      pool,
      count,
      batch._questions,
      batch._answers
    )
  )
end

local traces = {}

---Room for `count` lines and their results.
---@param count integer
---@param threads? carom.Threads Without a pool, it runs on the caller's thread.
---@return carom.TraceBatch
function traces.new(count, threads)
  return (new(count, threads))
end

return traces
