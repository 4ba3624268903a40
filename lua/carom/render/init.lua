-- A picture of a world, drawn with batches of its own rays. It serves `carom render`, and is not public.
local carom = require("carom")
local canvases = require("carom.render.canvas")
local camera = require("carom.render.camera")
local caster = require("carom.render.caster")
local frame = require("carom.render.framing")
local layers = require("carom.render.layers")
local pens = require("carom.render.pen")
local surfaces = require("carom.render.surfaces")

---@class carom.Picture
---@field width integer In pixels.
---@field height integer
---@field supersampling integer The samples along a pixel's side.
---@field forward carom.Vec3 Of length 1.
---@field eye? carom.Vec3 With `fov`, for a view from within.
---@field fov? number
---@field cut? carom.Cut For a view from above.
---@field at? carom.Vec3 Its middle.
---@field span? number The units across it.

---@param world carom.World
---@param picture carom.Picture
---@param subjects carom.Subjects
---@return string # The bytes of a PNG file.
return function(world, picture, subjects)
  local pool = carom.threads()
  local rays, width, height =
    caster.new(world, pool), picture.width * picture.supersampling, picture.height * picture.supersampling
  local view = picture.cut and frame(rays, picture, width, height)
    or camera.perspective(world, picture.eye, picture.forward, picture.fov, width, height)
  local canvas = canvases.new(width, height, picture.supersampling)
  surfaces.paint(canvas, rays, view, picture.cut)
  pool:close()
  layers.draw(pens.new(canvas, view, world.meter), world, subjects)
  return (canvas:png())
end
