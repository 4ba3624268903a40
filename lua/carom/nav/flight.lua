-- Simulating a jump or a throw: the shape is swept along its arc, slides along what it meets, is thrown again by pads, and
-- steers as a follower does.
local steering = require("carom.behaviours.steering")
local stride = require("carom.nav.stride")

---@class carom.Flight
---@field x number
---@field y number
---@field z number
---@field vx number
---@field vy number
---@field vz number
---@field time number
---@field aim? carom.Node What it steers for.
---@field patient? boolean It does not steer while it rises below its aim.
---@field chain? table[] A waypoint for each carrier after the first. It steers once there are `chain_length`.
---@field [string] any

-- In seconds. A chord of this length is within a quarter of a unit of the arc.
local STEP, LONGEST = 1 / 20, 10

local sqrt, NONE = math.sqrt, {}

local flight = {}

local function steer(scout, f, dt)
  local aim = f.aim
  if not aim or #(f.chain or NONE) < (f.chain_length or 0) or f.patient and f.vz > 0 and f.z < aim.z then
    return
  end
  local x, y = steering.correction(aim.x - f.x, aim.y - f.y, aim.z - f.z, f.vx, f.vy, f.vz, scout.gravity)
  local wanted = sqrt(x * x + y * y)
  if wanted > 0 then
    x, y = x / wanted, y / wanted
    -- Less than a walker can, so that a follower has some left for its errors.
    local gain =
      math.min(wanted, 0.8 * scout.air_acceleration * dt, math.max(scout.speed - f.vx * x - f.vy * y, 0.0))
    f.vx, f.vy = f.vx + x * gain, f.vy + y * gain
  end
end

---Hands the flight to a pad or a teleporter.
---@param scout carom.Scout
---@param f carom.Flight
---@param carrier carom.Entity
function flight.carry(scout, f, carrier)
  if f.carrier and f.carrier ~= carrier then
    f.chain[#f.chain + 1], f.peak = { x = f.x, y = f.y, z = f.z, kind = "coast", entity = carrier }, nil
  end
  f.vx, f.vy, f.vz = scout.split(carrier.launch)
  if carrier.destination then
    local free = scout.solids:depenetrate(carrier.destination, scout.shape, scout.solid)
    f.x, f.y, f.z = scout.split(free or carrier.destination)
  end

  f.carrier = carrier
end

---Lets the zones that the flight has touched act. Gives false if it is lost in one.
local function meet_zones(scout, f, x, y, z)
  f.in_zone = not scout:clear(x, y, z, f.x, f.y, f.z, "trigger")
  if not f.in_zone then
    return true
  end
  local zone = scout.last.entity
    or scout.solids:overlapping(scout.join(f.x, f.y, f.z), scout.shape, "trigger")[1]
  f.in_zone = zone ~= nil
  if zone and zone.carrier and f.carrier then
    flight.carry(scout, f, zone.carrier)
    return true
  end
  return not zone
end

---Gives whether it has come down on a floor.
local function advance(scout, f, dt)
  local left, fall = dt, scout.gravity * dt / 2
  f.vz = f.vz - fall
  for _ = 1, 3 do
    local fraction, x, y, z, nx, ny, nz =
      scout:sweep(f.x, f.y, f.z, f.x + f.vx * left, f.y + f.vy * left, f.z + f.vz * left, scout.solid)
    f.x, f.y, f.z, left = x, y, z, left * (1 - fraction)
    if fraction == 1 then
      break
    elseif nz >= scout.floor_z then
      return true
    end
    local into = math.min(f.vx * nx + f.vy * ny + f.vz * nz, 0.0)
    f.vx, f.vy, f.vz, f.grazed = f.vx - into * nx, f.vy - into * ny, f.vz - into * nz, true
  end
  f.vz = f.vz - fall
  return false
end

---Flies until the shape lands. The flight is left there, with its `bearing`.
---@param scout carom.Scout
---@param f carom.Flight
---@param lowest number Below this it is given up.
---@return boolean landed
function flight.land(scout, f, lowest)
  while f.time < LONGEST and (f.z >= lowest or f.vz > 0) and not (f.grazed and f.strict) do
    -- A pad throws again on every tick, so how it is left takes finer steps.
    local dt, x, y, z = f.in_zone and STEP / 3 or STEP, f.x, f.y, f.z
    steer(scout, f, dt)
    local landed = advance(scout, f, dt)
    f.time = f.time + dt
    if not f.peak or f.z > f.peak.z then
      f.peak = f.peak or {}
      f.peak.x, f.peak.y, f.peak.z = f.x, f.y, f.z
    end
    if not meet_zones(scout, f, x, y, z) then
      return false
    elseif landed and not f.in_zone then
      f.bearing = select(2, scout:lower(f.x, f.y, f.z, 4 * scout.skin, scout.solid))
      return f.bearing ~= nil
    end
  end
  return false
end

---Whether a flight lands on its aim, or a short walk from it.
---@param scout carom.Scout
---@param f carom.Flight
---@return boolean
function flight.arrives(scout, f)
  local aim = f.aim --[[@as carom.Node]]
  if not flight.land(scout, f, aim.z - scout.height) then
    return false
  end
  local dx, dy = aim.x - f.x, aim.y - f.y
  return dx * dx + dy * dy <= 9 * scout.reach * scout.reach and stride.reaches(scout, f, aim)
end

return flight
