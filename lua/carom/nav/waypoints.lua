-- Turning what a search has found into the waypoints of a path.
local backend = require("carom.backend")
local carom = require("carom")
local core = require("carom.core")
local navigator = require("carom.nav.navigator")
local roles = require("carom.quake.roles")

local new_table = backend.new_table

-- The kind of a user's link, in src/nav/graph.h.
local ADDED = 16

local VECTOR_BYTES = 24

-- C fills this again for each path.
local notes = {}

local waypoints = {}

---@param start carom.Vec3
---@param room? integer For how many waypoints. Growing a table takes longer than filling it.
---@return carom.Path
function waypoints.new_path(start, room)
  local path, kinds = new_table(room or 1, 4), new_table(room or 1, 0)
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
---@param path carom.Path? Without one, a path is begun at the node `start`.
---@param node integer
---@param start? integer
---@return carom.Path
function waypoints.append_route(own, path, node, start)
  local places, note_count = core.nav_route(own.handle, node, notes)
  path = path
    or waypoints.new_path(navigator.position(own, assert(start)), 1 + math.floor(#places / VECTOR_BYTES))
  local before, kinds = #path, path.kinds --[[@as string[] ]]
  for at = before + 1, (backend.append_vectors(path, before, places)) do
    kinds[at] = "walk"
  end
  for i = 1, note_count, 4 do
    if notes[i + 3] == 1 then
      path.exact = path.exact or {}
      path.exact[before + notes[i]] = true
    end
    if notes[i + 1] == ADDED then
      describe(path, before + notes[i], own.added[notes[i + 2]].kind)
    else
      describe(path, before + notes[i], navigator.KINDS[notes[i + 1]], own.entities[notes[i + 2]])
    end
  end
  return path
end

return waypoints
