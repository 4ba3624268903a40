local behaviours = require("carom.behaviours")
local carom = require("carom")
local net = require("carom.net")
local quake = require("carom.quake")
local session = require("spec.net.session")

local vec3 = carom.vec3

local function standing(game, x, y, z)
  return game.world:spawn("player", { position = { x, y, (z or 0) + 0.125 } })
end

local function to_and_fro(period)
  local count = 0
  return function()
    count = count + 1
    return { move = { count % (2 * period) < period and 1 or -1, 0, 0 }, jump = count % 97 == 0 }
  end
end

describe("32 running players, at 100 ms each way and 10% loss", function()
  it("get under 10 KB/s each, are corrected only for a lost input, and rest within 0.25 units", function()
    local game = session.new(session.floor({
      player = {
        shape = carom.box({ -16, -16, 0 }, { 16, 16, 56 }),
        contents = "body",
        mask = "solid",
        update = function(self, dt)
          local move = self.input.move
          self.rotation = move == vec3() and self.rotation or carom.quat.look_at(move)
          behaviours.walk(self, dt)
        end,
      },
    }))
    -- Four have clients, which are most of the cost. The server moves the rest.
    local bots, before = {}, {}
    for index = 1, 32 do
      local player = standing(game, index * 60 - 900, index % 5 * 200)
      player.input = { move = vec3() }
      if index <= 4 then
        game:join(player, session.BAD_LINK).play = session.circling(index)
      else
        bots[#bots + 1] = { player = player, play = session.circling(index) }
      end
    end
    local function steer()
      for _, bot in ipairs(bots) do
        bot.player.input = bot.play()
      end
    end
    game:start()
    game:run(30, steer)
    for index, seat in ipairs(game.seats) do
      before[index] = seat.down.bytes
    end
    game:run(240, steer)
    for index, seat in ipairs(game.seats) do
      assert.is_true((seat.down.bytes - before[index]) / 4 <= 10000)
      assert.same({ 0, 0 }, { seat.client.corrections, seat.peer.missed })
      seat.play = nil
    end
    for _, bot in ipairs(bots) do
      bot.player.input = { move = vec3() }
    end
    game:run(120)
    for _, player in ipairs(game.world:find("player")) do
      local copy = game.seats[1].client.world:entity(player.id)
      assert.is_true(copy.position:distance(player.position) <= 0.25)
      assert.is_true((copy.rotation * vec3(1, 0, 0)):distance(player.rotation * vec3(1, 0, 0)) < 0.002)
    end
  end)
end)

describe("prediction", function()
  local DECK = carom.box({ -200, -200, -8 }, { 200, 200, 0 })
  local CLASSES = {
    shuttle = {
      shape = DECK,
      contents = "solid",
      update = behaviours.push,
      leave = function(self)
        self.from, self.to = self.to, self.from
        behaviours.move_to(self, self.from, 130)
      end,
      arrived = function(self)
        self:after(0.21, "leave")
      end,
    },
    turntable = {
      shape = carom.obb({ 0, 0, -4 }, { 300, 300, 4 }),
      contents = "solid",
      update = behaviours.push,
    },
    pad = {
      shape = carom.box({ -16, -64, 0 }, { 16, 64, 8 }),
      contents = "trigger",
      enter = function(self, other)
        other.velocity, other.ground, self.uses = other.velocity + vec3(0, 0, 300), nil, (self.uses or 0) + 1
      end,
    },
    portal = {
      extends = "pad",
      enter = function(self, other)
        other.position, self.uses = other.position - vec3(100, 0, 0), (self.uses or 0) + 1
      end,
    },
  }

  local function shuttle(from, to)
    return function(world)
      local made = world:spawn("shuttle", { position = from, from = vec3(from), to = vec3(to) })
      made:leave()
      return made
    end
  end

  local function spawner(classname, fields)
    return function(world)
      return world:spawn(classname, fields)
    end
  end

  for name, make in pairs({
    lift = shuttle({ 0, 0, 20 }, { 0, 0, 120 }),
    train = shuttle({ 0, 0, 20 }, { 30, 130, 45 }),
    door = shuttle({ 290, 0, 50 }, { 200, 0, 50 }),
    turntable = spawner("turntable", { position = { 0, 0, 20 }, angular_velocity = vec3(0, 0, 0.7) }),
    belt = spawner("turntable", { position = { 0, 0, 20 }, belt_velocity = vec3(0, 30, 0) }),
    pad = spawner("pad", { position = { 50, 0, 0 } }),
    teleporter = spawner("portal", { position = { 60, 0, 0 } }),
  }) do
    for _, order in ipairs({ "before", "after" }) do
      it(("needs no correction on a %s that was made %s the player"):format(name, order), function()
        local game = session.new(session.floor(CLASSES))
        local device = order == "before" and make(game.world)
        local seat = game:join(standing(game, -30, 0, name == "door" and 0 or 21), session.BAD_LINK)
        device = device or make(game.world)
        local met = 0
        seat.play = to_and_fro(25)
        game:start()
        game:run(300, function()
          local gap = device:bounds().x - seat.player.position.x
          met = met + ((seat.player.ground == device or name == "door" and gap < 17) and 1 or 0)
        end)
        assert.is_true(met > 5 or device.uses > 0)
        assert.same({ 0, 0 }, { seat.client.corrections, seat.peer.missed })
      end)
    end
  end

  it("holds with y up, in metres, at 30 ticks a second, with jitter", function()
    local game = session.new(session.floor(nil, { up = "y", meter = 1, tick_rate = 30 }))
    local seat =
      game:join(game.world:spawn("player", { position = { 0, 1, 0 } }), { delay = 0.05, jitter = 0.08 })
    seat.play = session.circling(1, { 0, 1, 0 })
    game:run(200)
    assert.is_true(seat.player.position:length() > 2)
    assert.same({ 0, 0 }, { seat.client.corrections, seat.peer.missed })
  end)

  it("holds among Quake's entities, at each lift, pad, teleporter and door of a level", function()
    local map = assert(carom.load("maps/foundry.map"))
    local game = session.new(function()
      local world = carom.world(map)
      world:define(quake)
      world:spawn_map()
      return world
    end)
    local seat, roles = game:join(game.world:spawn("player"), session.BAD_LINK), {}
    game:start()
    for _, device in ipairs(game.world:entities()) do
      local role = carom.role_of(device)
      if
        device.valid and (role == "lift" or role == "jump_pad" or role == "teleporter" or role == "door")
      then
        local mins, maxs = device:bounds()
        local middle = (mins + maxs) / 2
        local start = vec3(middle.x, middle.y, role == "lift" and maxs.z + 150 or middle.z + 40)
        seat.player.position = game.world:depenetrate(start, seat.player.shape, "player")
          or seat.player.position
        seat.play, roles[role] = nil, true
        game:run(25)
        local before = seat.client.corrections
        seat.play = to_and_fro(8)
        game:run(100)
        assert.same({ role, before, 0 }, { role, seat.client.corrections, seat.peer.missed })
      end
    end
    assert.same({ lift = true, jump_pad = true, teleporter = true, door = true }, roles)
  end)

  it("takes a pickup at once, only once, and tells the first run from its repeats", function()
    local runs = { first = 0, again = 0, server = 0 }
    local game = session.new(session.floor({
      coin = {
        shape = carom.sphere(8),
        contents = "trigger",
        touch = function(self, other)
          local run = net.is_repeat(self) and "again" or net.is_client(self) and "first" or "server"
          runs[run], other.coins, self.world.state.taken = runs[run] + 1, other.coins + 1, true
          self:remove()
        end,
      },
    }))
    local seat, watcher = game:join(standing(game, 0, 0), session.BAD_LINK), game:join(nil)
    local coin, taken = game.world:spawn("coin", { position = { 200, 0, 20 } }), false
    seat.player.coins, seat.play = 0, to_and_fro(1000)
    game:start()
    game:run(90, function()
      local world = seat.client.world
      taken = taken or runs.first > 0
      assert.same({ taken and 1 or 0, taken }, { seat.client.player.coins, not world:entity(coin.id) })
      assert.is_true(runs.server <= runs.first)
    end)
    assert.is_true(runs.first == 1 and runs.server == 1 and runs.again > 0)
    assert.equal(1, watcher.client.world:entity(seat.player.id).coins)
  end)

  it("smooths a correction, and shows the others at an even pace", function()
    local game = session.new(session.floor())
    local seat, runner =
      game:join(standing(game, 0, 0), { delay = 0.1, jitter = 0.02 }), standing(game, 0, 300)
    runner.input = { move = { 1, 0, 0 } }
    game:run(120)
    local client, other = seat.client, seat.client.world:entity(runner.id)
    local own, theirs = client:pose(client.player), client:pose(other)
    seat.player.position = { 40, 0, 0.125 }
    game:run(90, function()
      for _, alpha in ipairs({ 0.5, 1 }) do
        local now, their_now = client:pose(client.player, alpha), client:pose(other, alpha)
        assert.is_true(now:distance(own) < 6)
        assert.near(320 / 120, their_now.x - theirs.x, 0.3)
        own, theirs = now, their_now
      end
    end)
    assert.same({ 1, vec3(40, 0, 0.125) }, { client.corrections, own })
  end)

  it("keeps its clock in step through a stall and changes of delay, and loses no press", function()
    local game = session.new(session.floor({
      gunner = {
        shots = 0,
        replication = net.rules({ input = { fire = "press" } }),
        update = function(self)
          self.shots = self.shots + (self.input.fire and 1 or 0)
        end,
      },
    }))
    local seat, steps = game:join(game.world:spawn("gunner"), { delay = 0.2 }), 0
    game:start()
    seat.paused = true
    game:run(40)
    seat.paused, seat.up.delay = false, 0.3
    game:run(120)
    local missed = seat.peer.missed
    function seat.play()
      steps = steps + 1
      return { fire = steps % 40 == 1 and steps < 400 }
    end
    seat.up.delay, seat.down.delay = 0, 0
    game:run(420)
    assert.same({ 10, missed }, { seat.player.shots, seat.peer.missed })
    assert.is_true(seat.client.world.tick - game.world.tick <= 7)
  end)
end)

describe("net.trace", function()
  it("hits exactly what was on the client's screen, however narrowly", function()
    local expected, hits, misses = {}, 0, 0
    local game = session.new(session.floor({
      sniper = {
        replication = net.rules({ input = { aim = "direction", shot = { 0, 1e6 } } }),
        update = function(self)
          local wanted = not net.is_client(self) and expected[math.floor(self.input.shot)]
          if wanted then
            local trace = net.trace(self, self.position, self.position + self.input.aim * 2000)
            assert.equal(wanted.id, trace.entity and trace.entity.id or 0)
            hits, misses = hits + (wanted.id > 2 and 1 or 0), misses + (wanted.id <= 2 and 1 or 0)
          end
        end,
      },
    }, { history = 2 }))
    local link = { delay = 0.1, jitter = 0.03, loss = 0.2 }
    local seat, target =
      game:join(game.world:spawn("sniper", { position = { 0, -600, 40 } }), link), standing(game, 0, 0)
    local dice, client = carom.world(), seat.client
    function seat.play()
      local shown = client.view_tick and client.world:entity(target.id)
      if shown then
        local position = client:pose(shown, dice:random())
        local corner = position + vec3(position.x > 16 and 16 or -16, -16, 30)
        local aim = (corner + vec3(dice:random() - 0.5, 0, 0) / 10 - client.player.position):normalized()
        local screen = carom.world()
        screen:add(shown.shape, { position = position })
        local hit = screen:trace(client.player.position, client.player.position + aim * 2000).hit
        local floor =
          client.world:trace(client.player.position, client.player.position + aim * 2000, nil, "solid").hit
        local shot = #expected + 1
        expected[shot] = { id = hit and target.id or floor and 2 or 0 }
        return { aim = aim, shot = shot }
      end
    end
    game:run(400, function()
      target.input = { move = { game.world:random(-1, 1), 0, 0 }, jump = game.world:random(40) == 1 }
    end)
    assert.is_true(hits > 100 and misses > 100 and seat.peer.missed == 0)
  end)

  it("is stopped by walls, passes the shooter, and is a plain trace for a bot", function()
    local game = session.new(session.floor())
    local seat, bot = game:join(standing(game, 0, 0), session.BAD_LINK), standing(game, 300, 0)
    game:run(90)
    local from, to = vec3(0, 0, 30), vec3(300, 0, 30)
    assert.equal(bot, net.trace(seat.player, from, to).entity)
    assert.equal(seat.player, net.trace(bot, to, from).entity)
    assert.is_false(net.trace(seat.player, from, to, carom.sphere(2), { ignore = bot }).hit)
    local wall = game.world:add(carom.box({ 100, -50, 0 }, { 110, 50, 99 }))
    game:run(2)
    assert.equal(wall, net.trace(seat.player, from, to).entity)
  end)
end)
