-- The backend through LuaJIT's FFI. Vectors are structs with constant fields; a result is `{ carom_hit, tag }`,
-- where the tag is `{ entity, surface names }` of what was hit.
--
-- A link is `{ pointer, words }`. The words are the handle's own copy of the pointer, which is zeroed when the object
-- is collected. It is read as integers, because reading a pointer allocates wherever the code is not compiled.
--
-- Calls are returned in parentheses, so that they are not tail calls: LuaJIT counts those against a limit, and bans
-- a metamethod that ends in one from every trace.
local core = require("carom.core")
local ffi = require("ffi")
local ffi_calls = require("carom.backend.ffi_calls")

ffi_calls.declare()

---@type any
local Hit = ffi.typeof("carom_hit")
local HitPointer = ffi.typeof("const carom_hit *")
local IMPACT = 1

local backend = { name = "ffi", filter_handle = core.filter_new(), new_table = require("table.new") }

function backend.shortcut(_, whole)
  return whole
end

function backend.record(type_name)
  return (ffi.new(type_name))
end

local Vector

function backend.define_vectors(metatable, methods)
  metatable.__index = function(_, key)
    return methods[key]
  end
  Vector = ffi.metatype(ffi.typeof("struct { const double x, y, z; }"), metatable)
  local istype = ffi.istype
  return Vector,
    function(value)
      if istype(Vector, value) then
        return value.x, value.y, value.z
      end
    end
end

local function vector(from)
  return (Vector(from.x, from.y, from.z))
end

local Doubles = ffi.typeof("const double *")

function backend.append_vectors(list, count, bytes)
  local numbers = ffi.cast(Doubles, bytes)
  for at = 0, #bytes / 8 - 3, 3 do
    count = count + 1
    list[count] = Vector(numbers[at], numbers[at + 1], numbers[at + 2])
  end
  return count, bytes
end

local readers = {}

for _, name in ipairs({ "fraction", "contents" }) do
  readers[name] = function(hit)
    return hit[name]
  end
end

-- These are bytes, not `bool`s, so that the compiled code branches here, at the comparison. For a `bool` LuaJIT
-- would branch from back inside the query, where too many numbers are alive for it to compile the other side.
for _, name in ipairs({ "hit", "start_solid", "all_solid" }) do
  readers[name] = function(hit)
    return hit[name] ~= 0
  end
end

for _, name in ipairs({ "position", "normal", "point" }) do
  readers[name] = function(hit)
    return (vector(hit[name]))
  end
end

function readers.velocity(hit)
  return hit.moved ~= 0 and vector(hit.velocity) or nil
end

function readers.piece(hit)
  return hit.piece ~= 0 and hit.piece or nil
end

function readers.entity(_, tag)
  return tag and tag[1] or nil
end

function readers.surface(hit, tag)
  return tag and tag[2] and tag[2][hit.surface] or nil
end

local Result

function backend.define_results(metatable, methods)
  Result = metatable
  function metatable.__index(result, key)
    local reader = readers[key]
    if reader then
      return (reader(result[1], result[2]))
    end
    return methods[key]
  end
  local function is(value)
    return getmetatable(value) == metatable
  end
  return is,
    function(value)
      if is(value) then
        local hit = value[1]
        local position, normal = hit.position, hit.normal
        return hit.fraction, position.x, position.y, position.z, normal.x, normal.y, normal.z
      end
    end
end

-- `tags[0]` is an empty tag: a hit on nothing picks it without a branch, and stays on the same compiled trace.
local function result_of(world, hit)
  return (setmetatable({ hit, world.tags[hit.body + 1] }, Result))
end

local function results_of(world, hits, count)
  local results = {}
  for i = 1, count do
    results[i] = result_of(world, Hit(hits[i - 1]))
  end
  return results
end

function backend.results_from(world, records)
  return results_of(world, ffi.cast(HitPointer, records), #records / ffi.sizeof(Hit)), records
end

local LAST_WORD = ffi.abi("64bit") and 1 or 0

local function link_to(handle, name)
  return { ffi.cast(name .. " **", handle)[0], ffi.cast("const int32_t *", handle), handle = handle }
end

function backend.world_link(handle, tags)
  local link = link_to(handle, "carom_world")
  link.tags, tags[0] = tags, {}
  return link
end

function backend.shape_link(handle)
  return (link_to(handle, "carom_shape"))
end

---@return any
local function alive(link, what)
  local words = link[2]
  if words[0] == 0 and words[LAST_WORD] == 0 then
    core.fail(("the %s has been collected"):format(what))
  end
  return link[1]
end

local filter_link = link_to(backend.filter_handle, "carom_filter")
local rotation = filter_link[1].rotation
local ignore_room, ignored = 0, nil

function backend.filter_set(front_only, step_height, at_tick, x, y, z, w)
  local filter = alive(filter_link, "filter")
  filter.ignore_count = 0
  filter.front_faces_only, filter.step_height = front_only, step_height
  filter.past, filter.at_tick = at_tick ~= nil, at_tick or 0
  filter.rotated = x ~= nil
  if x then
    rotation.x, rotation.y, rotation.z, rotation.w = x, y, z, w
  end
  return filter
end

function backend.filter_ignore(slot)
  local filter = filter_link[1]
  local count = filter.ignore_count
  if count == ignore_room then
    ignore_room = 2 * count + 16
    local larger = ffi.new("carom_body[?]", ignore_room)
    ffi.copy(larger, ignored or larger, count * ffi.sizeof("carom_body"))
    ignored = larger
    filter.ignore = ignored
  end
  ---@cast ignored -nil
  ignored[count] = slot
  filter.ignore_count = count + 1
end

-- The result for a hit: the former result `into`, whose hit it is, or else a new one.
local function refilled(world, hit, into)
  if not into then
    return (result_of(world, hit))
  end
  into[2] = world.tags[hit.body + 1]
  return into
end

---@type any
local slide = ffi.new("carom_slide")

-- The usual counts go without a loop, which would end the caller's compiled trace.
local function slide_outcome(world)
  local count, hits, position = slide.count, slide.hits, slide.position
  local results
  if count == 0 then
    results = {}
  elseif count == 1 then
    results = { result_of(world, Hit(hits[0])) }
  elseif count == 2 then
    results = { result_of(world, Hit(hits[0])), result_of(world, Hit(hits[1])) }
  else
    results = results_of(world, hits, count)
  end
  return results, position.x, position.y, position.z
end

ffi_calls.define(backend, {
  alive = alive,
  fail = core.fail,
  Hit = Hit,
  refilled = refilled,
  numbers = ffi.new("double[16]"),
  vector = vector,
  slide = slide,
  slide_outcome = slide_outcome,
  result_of = result_of,
  IMPACT = IMPACT,
})

return backend
