-- Reading and editing cells, and finding them from points and traces.
local blocks = require("carom.blocks.class")
local check = require("carom.check")
local core = require("carom.core")
local note_change = require("carom.entity.changes").note
local result = require("carom.result")
local vec3 = require("carom.vec3")

---@class carom.Blocks
local Blocks = blocks.methods

local own, get, set, floor, abs = blocks.own, core.blocks_get, core.blocks_set, math.floor, math.abs

-- The most chunks that one fill may reach into.
local FILL_LIMIT = 65536

-- `trace.piece` holds each index of a cell modulo this: REPORTED_BITS in blocks/blocks.h.
local WRAP = 1024

local function check_kind(state, kind)
  return (check.integer(kind, "kind", 0, #state.shape._kinds))
end

---The kind in a cell, or 0 if it is empty.
---@param i integer
---@param j integer
---@param k integer
---@return integer
function Blocks:get(i, j, k)
  return get(own(self), i, j, k) or blocks.check_cell(i, j, k) --[[@as integer]]
end

---Puts a block in a cell, or with 0 empties it.
---@param i integer
---@param j integer
---@param k integer
---@param kind integer
function Blocks:set(i, j, k, kind)
  local handle, state = own(self)
  local wakes = state._riders and get(handle, i, j, k) ~= kind
  note_change(state)
  local done, message = set(handle, i, j, k, kind)
  if not done then
    blocks.check_cell(i, j, k)
    check_kind(state, kind)
    check.fail("%s", message)
  elseif wakes then
    blocks.wake(state.world, core.blocks_sleepers_at(handle, nil, state.world[1], state._slot, i, j, k))
  end
end

local function ordered(a, b)
  local low, high = math.min(a, b), math.max(a, b)
  return low, high, floor(high / blocks.CHUNK) - floor(low / blocks.CHUNK) + 1.0
end

---Sets all cells between two corners, which are included.
---@param i0 integer
---@param j0 integer
---@param k0 integer
---@param i1 integer
---@param j1 integer
---@param k1 integer
---@param kind integer
function Blocks:fill(i0, j0, k0, i1, j1, k1, kind)
  local _, state = own(self)
  blocks.check_cell(i0, j0, k0, "0")
  blocks.check_cell(i1, j1, k1, "1")
  kind = check_kind(state, kind)
  local x0, x1, across = ordered(i0, i1)
  local y0, y1, along = ordered(j0, j1)
  local z0, z1, high = ordered(k0, k1)
  if across * along * high > FILL_LIMIT then
    check.fail("a fill may reach into %d chunks, and this one takes %.0f", FILL_LIMIT, across * along * high)
  end
  local failure = blocks.edit(state, core.blocks_fill, x0, y0, z0, x1, y1, z1, kind)
  if failure then
    check.fail("%s", failure)
  end
end

-- A point of the world, measured in cells along the grid's own axes.
local function in_cells(state, point)
  return ((state.rotation:inverse() * (point - state.position)) / state.shape.cell):unpack()
end

---The cell that holds a point.
---@param point carom.Vector
---@return integer i, integer j, integer k
function Blocks:locate(point)
  local _, state = own(self)
  local x, y, z = in_cells(state, vec3.new(vec3.read(point, "point")))
  return floor(x), floor(y), floor(z)
end

---The middle of a cell, in the world.
---@param i integer
---@param j integer
---@param k integer
---@return carom.Vec3
function Blocks:center(i, j, k)
  local _, state = own(self)
  blocks.check_cell(i, j, k)
  return state.position + state.rotation * (vec3.new(i + 0.5, j + 0.5, k + 0.5) * state.shape.cell)
end

-- The index nearest to a coordinate that has the low bits of `bits`.
local function unwrap(bits, near)
  local low = floor(bits) % WRAP
  return low + WRAP * floor((near - low) / WRAP + 0.5)
end

-- The step to the neighbour that a normal points at most. A slope of 45 degrees looks up or down.
local function face_of(normal, up)
  local x, y, z = normal:unpack()
  local lean = 1 + 1e-9
  local across, along, high = abs(x), abs(y) * (up == "y" and lean or 1), abs(z) * (up == "z" and lean or 1)
  if across + along + high == 0 then
    return 0, 0, 0
  elseif high >= across and high >= along then
    return 0, 0, z > 0 and 1 or -1
  elseif along >= across then
    return 0, y > 0 and 1 or -1, 0
  end
  return x > 0 and 1 or -1, 0, 0
end

---The cell that a trace hit, and the face, as the step from there to the cell in front of it. Nil if the trace
---did not hit these blocks.
---@param trace carom.Trace
---@return integer? i, integer? j, integer? k, integer? di, integer? dj, integer? dk
function Blocks:struck(trace)
  local _, state = own(self)
  if not result.is(trace) then
    check.wrong(trace, "trace", "a trace result")
  elseif trace.entity ~= self or not trace.piece then
    return nil
  end
  local bits, x, y, z = trace.piece - 1, in_cells(state, trace.point)
  return unwrap(bits, x),
    unwrap(bits / WRAP, y),
    unwrap(bits / WRAP / WRAP, z),
    face_of(state.rotation:inverse() * trace.normal, state.world.up)
end

---@return { chunks: integer, chunk_limit: integer, bytes: integer }
function Blocks:stats()
  local chunks, limit, bytes = core.blocks_stats((own(self)))
  return { chunks = chunks, chunk_limit = limit, bytes = bytes }
end
