-- Compounds: several convex shapes as one, which can be placed and traced.
local check = require("carom.check")
local core = require("carom.core")
local quat = require("carom.quat")
local shape = require("carom.shape")
local vec3 = require("carom.vec3")

---@class carom.Part
---@field shape carom.Shape A convex one.
---@field position? carom.Vector
---@field rotation? carom.Rotation It turns a box too.
---@field surface? string

local PART_LIMIT = 256
local PART_FIELDS = { shape = true, position = true, rotation = true, surface = true }

-- In a snapshot, each part is a list of names, which are its kind and any surface; then its position and rotation,
-- a count, and its own numbers.
local POSE_SIZE = 7

local function read_part(given, name)
  if shape.is(given) then
    given = { shape = given }
  elseif type(given) ~= "table" then
    check.wrong(given, name, "a shape, or a table with one")
  end
  check.options(given, name, PART_FIELDS)
  local solid = shape.read(given.shape, name .. ".shape")
  if not solid._convex or solid.kind == "compound" then
    check.fail("%s.shape must be convex, not a %s", name, solid.kind)
  end
  local x, y, z = vec3.read(given.position == nil and vec3.zero or given.position, name .. ".position")
  local pose =
    { x, y, z, quat.read(given.rotation == nil and quat.identity or given.rotation, name .. ".rotation") }
  local surface = given.surface ~= nil and check.string(given.surface, name .. ".surface")
  return solid, pose, surface ~= "" and surface or nil
end

local function append(list, items)
  for _, item in ipairs(items) do
    list[#list + 1] = item
  end
end

---Several convex shapes as one.
---@param parts (carom.Part|carom.Shape)[]
---@return carom.Shape
local function compound(parts)
  if #check.table(parts, "parts") < 1 or #parts > PART_LIMIT then
    check.fail("parts must be a list of 1 to %d, not %d", PART_LIMIT, #parts)
  end
  local items, names, recipe, is_round = {}, {}, {}, false
  for index = 1, #parts do
    local solid, pose, surface = read_part(parts[index], "parts[" .. index .. "]")
    names[#names + 1], is_round = surface, is_round or solid.radius ~= nil
    items[#items + 1] = solid[1]
    append(items, pose)
    items[#items + 1] = surface and #names or 0
    shape.append_names(recipe, { solid.kind, surface })
    append(recipe, pose)
    recipe[#recipe + 1] = #solid._recipe
    append(recipe, solid._recipe)
  end
  local self =
    shape.wrap(core.shape_compound(items), "compound", names, { _recipe = recipe, _is_round = is_round })
  self._convex = true
  return self
end

local PART_KINDS = { box = true, sphere = true, capsule = true, obb = true, hull = true }

function shape.rebuild.compound(n)
  local parts, at = {}, 0
  while at < #n and #parts <= PART_LIMIT do
    local names
    names, at = shape.read_names(n, at, 2)
    local own, first = {}, at + POSE_SIZE + 1
    for index = 1, check.integer(n[first], "count", 1, #n - first) do
      own[index] = n[first + index]
    end
    parts[#parts + 1] = {
      shape = PART_KINDS[names[1]] and shape.rebuild[names[1]](own),
      position = { n[at + 1], n[at + 2], n[at + 3] },
      rotation = { n[at + 4], n[at + 5], n[at + 6], n[at + 7] },
      surface = names[2],
    }
    at = first + #own
  end
  return compound(parts)
end

return compound
