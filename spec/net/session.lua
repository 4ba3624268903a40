-- A server and its clients in one process, joined by simulated links.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local net = require("carom.net")

local Session = {}
Session.__index = Session

local session = {
  BAD_LINK = { delay = 0.1, loss = 0.1 },
  WILD_LINK = { delay = 0.05, jitter = 0.12, loss = 0.25, duplication = 0.2 },
}

-- A function that makes worlds with a floor, the class `player`, and these classes.
function session.floor(classes, options)
  return function()
    local world = carom.world(options)
    local unit, up = world.meter / 32, world.up_vector
    local across = carom.vec3(1, 1, 1) - up
    world:add(carom.box((across * -4096 - up * 16) * unit, across * 4096 * unit))
    world:define("player", {
      shape = carom.box(across * -16 * unit, (across * 16 + up * 56) * unit),
      contents = "body",
      mask = "solid",
      update = behaviours.walk,
    })
    world:define(classes or {})
    return world
  end
end

function session.new(make_world, options)
  local world = make_world()
  return setmetatable(
    { make_world = make_world, world = world, server = net.server(world, options), seats = {} },
    Session
  )
end

local LINK_OPTIONS = { "delay", "jitter", "loss", "duplication" }

local function link(options, seed)
  local own = { seed = seed + (options.seed or 0) }
  for _, name in ipairs(LINK_OPTIONS) do
    own[name] = options[name]
  end
  return net.link(own)
end

function Session:join(player, options, world)
  local number = #self.seats + 1
  self.seats[number] = {
    player = player,
    peer = self.server:join(player),
    client = net.client(world or self.make_world()),
    up = link(options or {}, 2 * number),
    down = link(options or {}, 2 * number + 1),
  }
  return self.seats[number]
end

-- A seat may have `play(seat)`, which gives its input, and `paused`.
function Session:run(ticks, after_tick)
  local dt = self.world.dt
  for _ = 1, ticks do
    for _, seat in ipairs(self.seats) do
      seat.down:deliver(dt, seat.client)
      seat.up:deliver(dt, seat.peer)
      if not seat.paused then
        seat.client:step(seat.play and seat.client.status == "playing" and seat:play() or nil)
        seat.up:send(seat.client:packet())
      end
    end
    self.server:step()
    for _, seat in ipairs(self.seats) do
      seat.down:send(seat.peer:packet())
    end
    if after_tick then
      after_tick()
    end
  end
end

function Session:start()
  for _, seat in ipairs(self.seats) do
    for _ = 1, 1200 do
      if seat.client.status ~= "playing" then
        self:run(1)
      end
    end
    assert(seat.client.status == "playing", seat.client.reason or seat.client.status)
  end
end

-- An input that runs in circles, turns the heading in every tick, and jumps now and then.
function session.circling(number, up)
  local count = 0
  return function()
    count = count + 1
    local move = carom.quat.from_axis_angle(up or { 0, 0, 1 }, number + count / 40) * carom.vec3(1, 0, 0)
    return { move = move, jump = (count + 7 * number) % 150 == 0 }
  end
end

return session
