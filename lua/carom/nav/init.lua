-- Where a character can stand, and how it gets from one place to another. docs/navigation.md has the method.
local carriers = require("carom.nav.carriers")
local graph = require("carom.nav.graph")
local ledges = require("carom.nav.ledges")
local lifts = require("carom.nav.lifts")
local new_scout = require("carom.nav.scout")
local places = require("carom.nav.places")
local read_settings = require("carom.nav.settings")
local walks = require("carom.nav.walks")

---@class carom.Nav
local nav = {}

---The positions where the shape can stand, on all storeys.
---@param world carom.World
---@param options? carom.NavOptions
---@return carom.Vec3[]
function nav.walkable(world, options)
  local scout = new_scout(world, options)
  local field = places.survey(scout)
  walks.spread(scout, field, false)
  return (field:positions())
end

---A graph of those positions. It shows the world as it is now, and changes nothing in it.
---@param world carom.World
---@param options? carom.NavOptions
---@return carom.Graph
function nav.build(world, options)
  local scout = new_scout(world, options)
  local field = places.survey(scout)
  local rims = walks.spread(scout, field, true)
  for done, rim in ipairs(rims) do
    ledges.link(scout, field, rim)
    carriers.link(scout, field, rim)
    scout:report("jumps", done, #rims)
  end
  ledges.link_hatches(scout, field)
  lifts.link(scout, field)
  return (graph.new(scout, field))
end

---The default `shape`: the box of Quake's player, or of Quake 3's in its levels, in the world's units.
---@param world carom.World
---@return carom.Shape
function nav.player_shape(world)
  return read_settings(world).shape
end

return nav
