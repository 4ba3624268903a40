-- A graph as a string. It is a list of atoms in the frame that snapshots have (snapshot/format.lua): the digest of
-- the level, the settings, the shape, the seeds, the user's links, and last the bytes of src/nav/store.h.
local atom_lists = require("carom.snapshot.atom_lists")
local carom = require("carom")
local core = require("carom.core")
local costs = require("carom.nav.costs")
local describe = require("carom.check").describe
local format = require("carom.snapshot.format")
local navigator = require("carom.nav.navigator")
local read_settings = require("carom.nav.settings")
local shapes = require("carom.shape")

local KIND, LIMIT = "navigation graph", carom.check.LIMIT

local WORLD_FIELDS = { "up", "meter", "skin", "gravity" }
local LENGTHS = { "spacing", "step_height", "max_drop", "speed", "jump_speed", "air_acceleration" }

local stored = {}

local function writer()
  local tape = {}
  local function put(...)
    for i = 1, select("#", ...) do
      tape[#tape + 1] = select(i, ...)
    end
  end
  local function put_list(numbers)
    put(#numbers)
    for _, number in ipairs(numbers) do
      put(number)
    end
  end
  return tape, put, put_list
end

---@param own carom.Navigator
---@return string
function stored.save(own)
  local settings, tape, put, put_list = own.settings, writer()
  put(core.nav_digest(own.handle))
  for _, name in ipairs(WORLD_FIELDS) do
    put(settings[name] or own.world[name])
  end
  for _, name in ipairs(LENGTHS) do
    put(settings[name])
  end
  put(
    settings.floor_cosine,
    format.write_mask(settings.mask),
    settings.front_faces_only,
    settings.given_seeds
  )
  put_list(settings.rotation and { settings.rotation:unpack() } or {})
  put_list(
    settings.mins and { settings.mins.x, settings.mins.y, settings.mins.z, settings.maxs:unpack() } or {}
  )
  put(settings.shape._stored_kind or settings.shape.kind)
  put_list(shapes.numbers(settings.shape))
  put_list(settings.starts)
  put_list(settings.signs)
  put(#own.added)
  for _, link in ipairs(own.added) do
    put_list({ link.from.x, link.from.y, link.from.z, link.to:unpack() })
    put(link.kind, link.cost or false)
  end
  put(core.nav_save(own.handle))
  return (atom_lists.pack(tape, #tape, format.prefix(KIND)))
end

local Reader = {}
Reader.__index = Reader

function Reader:take()
  self.at = self.at + 1
  return self.tape[self.at]
end

function Reader:number(what, low, high)
  local number = format.typed(self:take(), "number", what)
  return number >= low and number <= high and number or format.damaged(what)
end

---A list whose length is a multiple of `group`, and at most `most`.
function Reader:list(what, group, most)
  local numbers, count = {}, format.whole(self:take(), 0, most or self.count - self.at, what)
  for i = 1, count % group == 0 and count or format.damaged(what) do
    numbers[i] = self:number(what, -LIMIT, LIMIT)
  end
  return numbers
end

local function two_points(numbers)
  return carom.vec3(numbers[1], numbers[2], numbers[3]), carom.vec3(numbers[4], numbers[5], numbers[6])
end

local function check_world(reader, world)
  for _, name in ipairs(WORLD_FIELDS) do
    local value = reader:take()
    if value ~= world[name] then
      format.refuse(
        "the graph is for a world whose %s is %s, not %s",
        name,
        describe(value),
        describe(world[name])
      )
    end
  end
end

local function read_shape(reader)
  local rebuild, numbers = shapes.rebuild[reader:take() or false], reader:list("the shape", 1)
  local built, shape = pcall(rebuild or format.damaged, numbers)
  if not built and tostring(shape):find("memory") then
    error(shape, 0)
  end
  return built and shape._convex and shape or format.damaged("the shape")
end

local function read_into(reader, settings)
  for _, name in ipairs(LENGTHS) do
    settings[name] = reader:number(name, 0, name == "max_drop" and math.huge or LIMIT)
  end
  if settings.spacing == 0 or settings.speed == 0 then
    format.damaged("the settings")
  end
  settings.floor_cosine, settings.mask = reader:number("the slope", 0.01, 1), format.read_mask(reader:take())
  settings.front_faces_only = format.typed(reader:take(), "boolean", "the filter")
  settings.given_seeds = format.typed(reader:take(), "boolean", "the seeds")
  local rotation, region = reader:list("the rotation", 4, 4), reader:list("the region", 6, 6)
  settings.rotation = rotation[1] and carom.quat(rotation[1], rotation[2], rotation[3], rotation[4])
  if region[1] then
    settings.mins, settings.maxs = two_points(region)
  end
  settings.shape = read_shape(reader)
  settings.starts, settings.signs = reader:list("the seeds", 3), reader:list("the seeds", 3)
end

local function read_links(reader)
  local links = {}
  for i = 1, format.whole(reader:take(), 0, reader.count - reader.at, "the links") do
    local ends = reader:list("a link", 6, 6)
    local from, to = two_points(ends[1] and ends or format.damaged("a link"))
    links[i] = { from = from, to = to, kind = format.typed(reader:take(), "string", "a link") }
    if reader.tape[reader.at + 1] == false then
      reader:take()
    else
      links[i].cost = reader:number("a link", 0, LIMIT)
    end
  end
  return links
end

local function read(world, settings, bytes)
  local tape, count = format.open(bytes, KIND)
  local reader = setmetatable({ tape = tape, count = count, at = 0 }, Reader)
  local digest = reader:take()
  check_world(reader, world)
  read_into(reader, settings)
  local links, nodes = read_links(reader), format.typed(reader:take(), "string", "the points")
  local own = navigator.new(world, settings)
  if digest ~= core.nav_digest(own.handle) then
    format.refuse(
      "the graph is for another level, or for this one with other solids, doors, lifts or triggers"
    )
  elseif reader.at ~= count or not core.nav_load(own.handle, nodes) then
    format.damaged("the points")
  end
  for _, link in ipairs(links) do
    costs.add_link(own, link)
  end
  return own
end

---@param world carom.World
---@param bytes string
---@param filter? carom.Filter
---@return carom.Navigator?
---@return string? message
function stored.load(world, bytes, filter)
  local settings = read_settings(world, { filter = filter })
  return format.attempt(read, world, settings, carom.check.string(bytes, "bytes"))
end

return stored
