-- Turning what a search has found into the waypoints of a path.
local carom = require("carom")
local core = require("carom.core")
local KINDS = require("carom.nav.navigator").KINDS
local new_table = require("carom.backend").new_table
local roles = require("carom.quake.roles")
local new_vector = require("carom.vec3").new

-- The kind of a user's link, in src/nav/graph.h.
local ADDED = 16

-- C fills these again for each path.
local coordinates, notes = {}, {}

local waypoints = {}

-- Most paths are no longer, and growing a table from nothing takes longer than filling it.
local USUAL_LENGTH = 64

---@param start carom.Vec3
---@return carom.Path
function waypoints.new_path(start)
  local path, kinds = new_table(USUAL_LENGTH, 4), new_table(USUAL_LENGTH, 0)
  path[1], kinds[1], path.kinds, path.entities, path.closed = start, "walk", kinds, {}, {}
  return path
end

local function describe(path, at, kind, entity)
  path.kinds[at], path.entities[at] = kind, entity
  -- `follow` sees only declared roles, so the path points out the lifts that are known by their names.
  if entity and roles.is_lift(entity) and carom.role_of(entity) ~= "lift" then
    path.lifts = path.lifts or {}
    path.lifts[at] = true
  end
end

---@param path carom.Path
---@param position carom.Vec3
---@param kind string
---@param entity? carom.Entity
function waypoints.append(path, position, kind, entity)
  path[#path + 1] = position
  describe(path, #path, kind, entity)
end

---Appends the way from the start of the latest search to a node that it reached.
---@param own carom.Navigator
---@param path carom.Path
---@param node integer
function waypoints.append_route(own, path, node)
  local count, note_count = core.nav_route(own.handle, node, coordinates, notes)
  local before, kinds = #path, path.kinds --[[@as string[] ]]
  local at = before
  for i = 1, count, 3 do
    at = at + 1
    path[at], kinds[at] = new_vector(coordinates[i], coordinates[i + 1], coordinates[i + 2]), "walk"
  end
  for i = 1, note_count, 4 do
    if notes[i + 3] == 1 then
      path.exact = path.exact or {}
      path.exact[before + notes[i]] = true
    end
    if notes[i + 1] == ADDED then
      describe(path, before + notes[i], own.added[notes[i + 2]].kind)
    else
      describe(path, before + notes[i], KINDS[notes[i + 1]], own.entities[notes[i + 2]])
    end
  end
end

return waypoints
