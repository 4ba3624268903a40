-- Where a character can stand, and how it gets from one place to another. docs/navigation.md has the method.
local check = require("carom").check
local core = require("carom.core")
local graph = require("carom.nav.graph")
local navigator = require("carom.nav.navigator")
local read_settings = require("carom.nav.settings")
local stored = require("carom.nav.stored")

---@class carom.Nav
local nav = {}

local function survey(world, options, only_nodes)
  local settings = read_settings(world, options)
  local own = navigator.new(world, settings)
  navigator.build(own, only_nodes, settings.progress)
  return own
end

---The positions where the shape can stand, on all storeys.
---@param world carom.World
---@param options? carom.NavOptions
---@return carom.Vec3[]
function nav.walkable(world, options)
  local own = survey(world, options, true)
  local positions = navigator.positions(own)
  core.nav_release(own.handle)
  return positions
end

---A graph of those positions. It shows the world as it is now, and changes nothing in it.
---@param world carom.World
---@param options? carom.NavOptions
---@return carom.Graph
function nav.build(world, options)
  return (graph.new(survey(world, options, false)))
end

---The graph that `graph:save` gave, for a world with the same level.
---@param world carom.World
---@param bytes string
---@param options? { filter?: carom.Filter } The `ignore` and `test` that it was built with, which bytes cannot hold.
---@return carom.Graph?
---@return string? message
function nav.load(world, bytes, options)
  check.options(options, "options", { filter = true })
  local own, message = stored.load(world, bytes, options and options.filter)
  if not own then
    return nil, message
  end
  return (graph.new(own))
end

---The default `shape`: the box of Quake's player, or of Quake 3's in its levels, in the world's units.
---@param world carom.World
---@return carom.Shape
function nav.player_shape(world)
  return read_settings(world).shape
end

return nav
