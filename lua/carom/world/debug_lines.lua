-- The edges of a world's shapes, for a host to draw.
local check = require("carom.check")
local contents = require("carom.contents")
local entity = require("carom.entity.class")
local quat = require("carom.quat")
local vec3 = require("carom.vec3")

---@class carom.World
local World = require("carom.world.class")

-- The cosine between two triangles' normals above which they are one face, and their shared edge is left out.
local FLAT = 1 - 1e-9

local KNOWN = { mask = true, ignore = true, test = true }

-- The edges of each shape, by mask and up axis. Worlds share them, until the shape is edited.
local outlines = setmetatable({}, { __mode = "k" })

local function corner(flat, at)
  return vec3.new(flat[at] + 0, flat[at + 1] + 0, flat[at + 2] + 0)
end

local function name_of(point)
  return ("%.17g %.17g %.17g "):format(point:unpack())
end

---Lists every triangle's edges. Two that run against each other within one face are both marked `inner`.
local function list_edges(flat)
  local edges, by_ends = {}, {}
  for at = 1, #flat, 9 do
    local points = { corner(flat, at), corner(flat, at + 3), corner(flat, at + 6) }
    local names = { name_of(points[1]), name_of(points[2]), name_of(points[3]) }
    local normal = (points[2] - points[1]):cross(points[3] - points[1]):normalized()
    for i = 1, 3 do
      local j = i % 3 + 1
      local forward = names[i] < names[j]
      local ends = forward and names[i] .. names[j] or names[j] .. names[i]
      local edge = { points[i], points[j], normal = normal, forward = forward, ends = ends }
      local other = by_ends[ends]
      edge.before, by_ends[ends] = other, edge
      table.insert(edges, edge)
      while other and (other.inner or other.forward == forward or other.normal:dot(normal) < FLAT) do
        other = other.before
      end
      if other then
        edge.inner, other.inner = true, true
      end
    end
  end
  return edges
end

local function find_outline(flat)
  local outline, drawn = {}, {}
  for _, edge in ipairs(list_edges(flat)) do
    if not edge.inner and not drawn[edge.ends] then
      drawn[edge.ends] = true
      for i = 1, 2 do
        local at = #outline
        outline[at + 1], outline[at + 2], outline[at + 3] = edge[i]:unpack()
      end
    end
  end
  return outline
end

local function outline_of(shape, mask, up)
  local known, key, edition = outlines[shape], up .. mask, shape._edition and shape:_edition()
  known = known and known.edition == edition and known or { edition = edition }
  outlines[shape], known[key] = known, known[key] or find_outline(shape:triangles(mask, up))
  return known[key]
end

local function append(lines, placed, mask)
  local shape, scale = placed.shape, placed._scale
  -- An entity that was given contents of its own has them all through.
  local outline = outline_of(shape, placed.contents == shape.contents and mask or "all", placed.world.up)
  local rotation = shape.kind == "box" and quat.identity or placed.rotation
  local xx, xy, xz = (rotation * vec3.new(scale.x, 0, 0)):unpack()
  local yx, yy, yz = (rotation * vec3.new(0, scale.y, 0)):unpack()
  local zx, zy, zz = (rotation * vec3.new(0, 0, scale.z)):unpack()
  local px, py, pz = placed.position:unpack()
  local count = #lines
  for at = 1, #outline, 3 do
    local x, y, z = outline[at], outline[at + 1], outline[at + 2]
    lines[count + at] = px + xx * x + yx * y + zx * z
    lines[count + at + 1] = py + xy * x + yy * y + zy * z
    lines[count + at + 2] = pz + xz * x + yz * y + zz * z
  end
end

local function read_ignored(world, given)
  local ignored = {}
  if given ~= nil then
    for _, each in pairs(type(given) == "table" and not entity.state_of(given) and given or { given }) do
      entity.read(each, "filter.ignore", world)
      ignored[each] = true
    end
  end
  return ignored
end

---The edges of the entities' shapes where they now are: six numbers a line, by entity id.
---@param filter? carom.Mask|{ mask?: carom.Mask, ignore?: carom.Entity|carom.Entity[], test?: fun(entity: carom.Entity): any } Without a mask, also the entities that have no contents.
---@return number[]
function World:debug_lines(filter)
  World._check(self)
  if filter ~= nil and (type(filter) ~= "table" or entity.state_of(filter)) then
    filter = { mask = contents.read(filter, "filter") }
  end
  check.options(filter, "filter", KNOWN)
  local given = filter or {} --[[@as table]]
  local mask = given.mask ~= nil and contents.read(given.mask, "filter.mask")
  local test = given.test ~= nil and check.callable(given.test, "filter.test")
  local ignored, lines = read_ignored(self, given.ignore), {}
  for _, each in ipairs(self:entities()) do
    local wanted = each.shape and not ignored[each] and (not mask or contents.has(each.contents, mask))
    if wanted and (not test or test(each)) and each.shape then
      append(lines, each, mask)
    end
  end
  return lines
end
