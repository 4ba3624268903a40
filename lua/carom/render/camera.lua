-- Perspective and orthographic cameras. A place on the picture is counted in samples from its top left corner.
-- A depth is the distance from the eye along `forward`.
local carom = require("carom")
local extent = require("carom.render.extent")

---@class carom.Camera
---@field eye carom.Vec3
---@field forward carom.Vec3
---@field right carom.Vec3
---@field down carom.Vec3
---@field level_forward carom.Vec3 `forward` without its pitch.
---@field width integer
---@field height integer
---@field sample_size number The width of a sample: in units if the rays are parallel, or else at a depth of 1.
---@field orthographic boolean
---@field far number No geometry is deeper.
local Camera = {}
Camera.__index = Camera

local camera = {}

---The horizontal direction at an angle, anticlockwise from x as seen from above.
---@param world carom.World
---@param yaw number
---@return carom.Vec3
function camera.heading(world, yaw)
  return carom.quat.from_axis_angle(world.up_vector, yaw) * carom.vec3(1, 0, 0)
end

local function new(world, eye, forward, width, height)
  local right = forward:cross(world.up_vector)
  right = right:length() > 1e-9 and right:normalized() or carom.vec3(1, 0, 0)
  local mins, maxs = extent(world)
  return setmetatable({
    eye = eye,
    forward = forward,
    right = right,
    down = forward:cross(right),
    level_forward = world.up_vector:cross(right),
    width = width,
    height = height,
    far = eye:distance((mins + maxs) / 2) + mins:distance(maxs) + world.meter,
  }, Camera)
end

---@param world carom.World
---@param eye carom.Vec3
---@param forward carom.Vec3 Of length 1.
---@param fov number The angle across the picture.
---@param width integer
---@param height integer
---@return carom.Camera
function camera.perspective(world, eye, forward, fov, width, height)
  local self = new(world, eye, forward, width, height)
  self.orthographic, self.sample_size = false, 2 * carom.math.sin(fov / 2) / carom.math.cos(fov / 2) / width
  return self
end

---A camera outside the map whose parallel rays cover all of it.
---@param world carom.World
---@param forward carom.Vec3 Of length 1.
---@param width integer
---@param height integer
---@return carom.Camera
function camera.orthographic(world, forward, width, height)
  local mins, maxs = extent(world)
  local span = math.max(mins:distance(maxs), world.skin)
  local self = new(world, (mins + maxs) / 2 - forward * (span + world.meter), forward, width, height)
  self.orthographic, self.sample_size = true, span / math.min(width, height)
  return self
end

---Moves an orthographic camera so that a rectangle of its picture fills a picture of another size.
---@param box { left: number, top: number, right: number, bottom: number }
---@param width integer
---@param height integer
function Camera:zoom(box, width, height)
  local across, down = (box.left + box.right - self.width) / 2, (box.top + box.bottom - self.height) / 2
  self.eye = self.eye + (self.right * across + self.down * down) * self.sample_size
  self.sample_size = self.sample_size
    * math.max((box.right - box.left) / width, (box.bottom - box.top) / height)
  self.width, self.height = width, height
end

---Sets the origin and direction of each ray in a row. At a depth, a ray's x is `ox + dx * depth`, and so on.
---@param samples carom.RenderSample[]
---@param row integer From 1.
function Camera:aim(samples, row)
  local first = (self.right * ((1 - self.width) / 2) + self.down * (row - (1 + self.height) / 2))
    * self.sample_size
  local step, still = self.right * self.sample_size, carom.vec3()
  local ox, oy, oz = (self.orthographic and self.eye + first or self.eye):unpack()
  local dx, dy, dz = (self.orthographic and self.forward or self.forward + first):unpack()
  local sx, sy, sz = (self.orthographic and step or still):unpack()
  local tx, ty, tz = (self.orthographic and still or step):unpack()
  for i = 0, self.width - 1 do
    local sample = samples[i + 1]
    sample.ox, sample.oy, sample.oz = ox + sx * i, oy + sy * i, oz + sz * i
    sample.dx, sample.dy, sample.dz = dx + tx * i, dy + ty * i, dz + tz * i
  end
end

---@param point carom.Vec3
---@return number
function Camera:depth(point)
  return (point - self.eye):dot(self.forward)
end

---The width of a sample, in units.
---@param depth number
---@return number
function Camera:footprint(depth)
  return self.orthographic and self.sample_size or self.sample_size * depth
end

---@param point carom.Vec3 In front of the eye.
---@return number x, number y, number depth
function Camera:project(point)
  local offset, depth = point - self.eye, self:depth(point)
  local size = self:footprint(depth)
  return self.width / 2 + offset:dot(self.right) / size, self.height / 2 + offset:dot(self.down) / size, depth
end

return camera
