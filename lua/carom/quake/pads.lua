-- Jump pads and wind tunnels. Each has its velocity in `launch`, and, if it is aimed, its target in `apex`.
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local PUSH_ONCE = 1

-- In Quake's units a second. Quake clamps each axis of a velocity to this, and its maps rely on that.
local QUAKE_SPEED_LIMIT = 2000

---The velocity whose arc from a position has its top at the apex. Without a rise there is no such arc.
local function arc(self, from, apex)
  local up, gravity, offset = self.world.up_vector, self.world.gravity, apex - from
  local rise = offset:dot(up)
  if rise <= 0 or gravity <= 0 then
    return offset:normalized() * level.speed(self, 1000)
  end
  local time = math.sqrt(2 * rise / gravity)
  return (offset - up * rise) / time + up * (gravity * time)
end

---The velocity of a pad without a target: along its `angle`. Quake multiplies the `speed` key by ten.
local function gust(self)
  local wanted = level.direction(self) * level.speed(self, 1000)
  if level.is_quake3(self.world) then
    return wanted
  end
  local limit = level.length(self.world, QUAKE_SPEED_LIMIT)
  local function limited(speed)
    return math.max(-limit, math.min(10 * speed, limit))
  end
  return carom.vec3(limited(wanted.x), limited(wanted.y), limited(wanted.z))
end

local thrower = { extends = "quake_entity", [carom.ROLE] = roles.default("jump_pad") }

function thrower:setup()
  local target = level.target(self)
  self.apex = target and target.position
  self.launch = target and arc(self, level.center(self), target.position) or gust(self)
end

function thrower:use(activator)
  if level.is_player(activator) then
    activator.velocity, activator.ground = self.launch, nil
  end
end

local pad = { extends = "target_push", contents = "trigger", use = false }

function pad:touch(other)
  local quake3 = level.is_quake3(self.world)
  if level.is_player(other) or (other.rides_pads and not quake3) then
    other.velocity, other.ground = self.launch, nil
    if not quake3 and level.has_flag(self, PUSH_ONCE) then
      self:remove()
    end
  end
end

return { target_push = thrower, trigger_push = pad }
