-- Trace results. What they are made of is up to the backend.
local check = require("carom.check")
local backend = require("carom.backend")

---@class carom.Trace
---@field hit boolean
---@field fraction number How far along the move the shape stops: 1 if nothing is hit.
---@field position carom.Vec3 Where the shape's origin stops.
---@field point carom.Vec3 On the surface that was hit; without one, the same as `position`.
---@field normal carom.Vec3 Of that surface, facing the mover; without one, zero.
---@field entity? carom.Entity
---@field contents integer
---@field surface? string The texture or material name.
---@field piece? integer Which triangle, brush or part of the entity's shape was hit, counted from 1.
---@field start_solid boolean
---@field all_solid boolean
---@field velocity? carom.Vec3 After an entity's move: its velocity before it.
local Trace = {}

local meta =
  { __name = "carom.trace", __newindex = check.read_only("trace result", "keep your own values elsewhere") }

function meta.__tostring(self)
  return self.hit and ("trace(hit at %s, normal %s)"):format(tostring(self.position), tostring(self.normal))
    or "trace(no hit)"
end

local is, parts

---@return number fraction, number x, number y, number z, number normal_x, number normal_y, number normal_z
function Trace:unpack()
  local fraction, x, y, z, nx, ny, nz = parts(self)
  if not fraction then
    check.not_self(self, "trace result")
  end
  return fraction, x, y, z, nx, ny, nz
end

is, parts = backend.define_results(meta, Trace)

---@param value any
---@return carom.Trace?
local function read_into(value)
  if value ~= nil and not is(value) then
    check.wrong(value, "into", "a former trace result")
  end
  return value
end

return { is = is, read_into = read_into, methods = Trace }
