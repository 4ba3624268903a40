-- Jump pads and wind tunnels. Each has its velocity in `launch`, and, if it is aimed, its target in `apex`.
local carom = require("carom")
local level = require("carom.quake.level")
local roles = require("carom.quake.roles")

local PUSH_ONCE, START_OFF = { quake = 1, quake2 = 1, halflife = 1 }, { halflife = 2 }

local SPEED = { quake = 1000, halflife = 100 }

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

---The velocity of a pad without a target: along its `angle`. Quake and Quake 2 multiply the `speed` key by ten.
local function gust(self)
  local wanted = level.direction(self) * level.speed(self, level.by_game(self, SPEED))
  if not level.is(self, "quake") then
    return wanted * (level.is(self, "quake2") and 10 or 1)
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

local pad = { extends = "target_push", contents = "trigger" }

function pad:setup()
  thrower.setup(self)
  if level.has_flag(self, START_OFF) then
    self.contents = "none"
  end
end

function pad:use()
  if level.is(self, "halflife") then
    self.contents = self.contents == 0 and "trigger" or "none"
  end
end

---Half-Life's is a current: it brings the speed along it up to its own, and leaves the rest of a velocity.
local function pushed(self, velocity)
  if not level.is(self, "halflife") then
    return self.launch
  end
  local along = self.launch:normalized()
  return velocity + along * math.max(self.launch:length() - velocity:dot(along), 0)
end

function pad:touch(other)
  if level.is_player(other) or (other.rides_pads and not level.is(self, "quake3")) then
    other.velocity, other.ground = pushed(self, other.velocity), nil
    if level.has_flag(self, PUSH_ONCE) then
      self:remove()
    end
  end
end

-- It throws monsters that stand in it: along its `angle` at `speed`, and up at `height`.
local monster_pad = { extends = "quake_entity", contents = "trigger" }

function monster_pad:touch(other)
  if other.is_monster and other.ground then
    local up, direction = self.world.up_vector, level.direction(self)
    local forward = (direction - up * direction:dot(up)) * level.speed(self, 200)
    other.velocity, other.ground = forward + up * level.number(self, "height", 200, "length"), nil
  end
end

return { target_push = thrower, trigger_push = pad, trigger_monsterjump = monster_pad }
