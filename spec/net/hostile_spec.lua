-- Packets that are damaged, or forged with a sound CRC, between a server and a client in this process.
local carom = require("carom")
local net = require("carom.net")
local protocol = require("carom.net.protocol")
local replication = require("carom.replication")
local session = require("spec.net.session")

local ROUNDS = tonumber(os.getenv("CAROM_NET_ROUNDS")) or 12

local ODD =
  { 0, 1, -1, 0.5, 127, 2 ^ 31, 2 ^ 32, 1e15, 1e300, -1e300, 1 / 0, 0 / 0, true, false, "", ("z"):rep(300) }

local function damage(dice, bytes)
  local at = dice:random(#bytes + 1)
  local put = (
    { "", string.char(dice:random(0, 255)), string.char(dice:random(0, 5), dice:random(128, 140)) }
  )[dice:random(3)]
  return bytes:sub(1, at - 1) .. put .. bytes:sub(at + dice:random(0, 2))
end

local function forge(dice, bytes)
  local atoms = replication.open(bytes)
  local at = dice:random(#atoms)
  for _ = 1, type(atoms[at]) == "string" and 0 or 3 do
    at = type(atoms[at]) == "string" and at or dice:random(#atoms)
  end
  if type(atoms[at]) == "string" and dice:random(8) > 1 then
    atoms[at] = damage(dice, atoms[at])
  elseif type(atoms[at]) == "number" and dice:random(2) == 1 then
    atoms[at] = atoms[at] + dice:random(-40, 40)
  else
    atoms[at] = ODD[dice:random(#ODD)]
  end
  return replication.seal(atoms)
end

local function tamper(link, change)
  local send = link.send
  function link.send(self, bytes)
    send(self, bytes and change(bytes))
  end
end

local CLASSES = {
  gunner = {
    extends = "player",
    replication = net.rules({
      input = { move = "direction", look = "rotation", pitch = { -1, 1 }, fire = "press" },
    }),
    update = function(self)
      local input = self.input
      self.rotation = input.look
      self:move(input.move * 5)
      net.trace(self, self.position, self.position + input.look * carom.vec3(100, 0, input.pitch))
    end,
  },
  marker = { shape = carom.sphere(9), contents = "trigger", ring = function() end },
}

local function begin(classname)
  local game = session.new(session.floor(CLASSES))
  local seat = game:join(game.world:spawn(classname, { position = { 0, 0, 0.125 } }))
  seat.play = function()
    return { move = { 1, 0, 0 } }
  end
  return game, seat
end

local function with_input(value)
  return function(bytes)
    local atoms = replication.open(bytes)
    for at = 9, atoms[1] == protocol.INPUTS and 6 + 3 * atoms[8] or 0, 3 do
      atoms[at] = value
    end
    return replication.seal(atoms)
  end
end

describe("a server", function()
  it("survives forged packets, which never make a player faster or disturb another client", function()
    for round = 1, ROUNDS do
      local game, seat = begin(round % 2 == 0 and "gunner" or "player")
      local dice, honest =
        carom.world({ seed = round }), game:join(game.world:spawn("player", { position = { 0, 99, 1 } }))
      honest.play = session.circling(1)
      game:start()
      tamper(seat.up, function(bytes)
        seat.peer:receive(damage(dice, bytes))
        for _ = 1, 4 do
          local forged = forge(dice, bytes)
          if replication.open(forged)[1] ~= protocol.GOODBYE then
            seat.peer:receive(forged)
          end
        end
        return bytes
      end)
      game:run(60, function()
        seat.client:send({ "hello", carom.vec3(1, 2, 3), { deep = { true } } })
        seat.peer:messages()
        local position = seat.player.position
        assert.is_true(math.sqrt(position.x ^ 2 + position.y ^ 2) <= game.world.time * 320)
      end)
      assert.same({ "playing", 0 }, { honest.client.status, honest.client.corrections })
    end
  end)

  it("runs one input a tick for a client that steps five times as often", function()
    local game, seat = begin("gunner")
    game:start()
    game:run(60, function()
      local before = seat.player.position.x
      for _ = 1, 4 do
        seat.client:step({ move = { 1, 0, 0 } })
        seat.peer:receive(seat.client:packet())
      end
      assert.equal(before, seat.player.position.x)
    end)
    assert.is_true(seat.player.position.x > 100 and seat.player.position.x <= 5 * 60)
  end)

  it("brings an input into range, and drops one with a wrong type or NaN", function()
    local sound = replication.pack({ false, carom.quat(), carom.vec3(1e9, 0, 0), 0.125 }, "input")
    local with_nan = sound:sub(1, -3) .. "\248\127"
    for bytes, speed in pairs({
      [sound] = 5,
      [with_nan] = 0,
      [replication.pack({ false, carom.quat(), "far", 0 }, "input")] = 0,
      [replication.pack("text", "input")] = 0,
    }) do
      local game, seat = begin("gunner")
      tamper(seat.up, with_input(bytes))
      game:run(30)
      local before = seat.player.position.x
      game:run(1)
      assert.equal(speed, seat.player.position.x - before)
    end
  end)

  it("drops a client whose undeclared input breaks its player's script, and raises other errors", function()
    local game, seat = begin("player")
    game:start()
    game.world:define("player", {
      update = function(self)
        self.height = (self.input.lean or 0) * 2
      end,
    })
    tamper(seat.up, with_input(replication.pack({ lean = true }, "input")))
    game:run(20)
    assert.matches("declares no input", seat.client.reason)
    game.world:spawn("marker", { next_think = 0, think = error })
    assert.has_error(function()
      game:run(1)
    end)
  end)

  it("holds a bounded number of unread messages, and loses none", function()
    local game, seat = begin("player")
    for number = 1, 2000 do
      seat.client:send(number)
    end
    game:run(120)
    assert.equal(1024, #seat.peer:messages())
    game:run(120)
    local rest = seat.peer:messages()
    assert.same({ 976, 2000 }, { #rest, rest[#rest] })
  end)

  it("drops a client whose message never ends, or that acknowledges nothing", function()
    local game, talker = begin("player")
    local deaf = game:join(nil)
    game:start()
    talker.client._channel:send(("x"):rep(100000))
    deaf.down.loss, deaf.client._timeout = 1, 99
    game:run(320)
    assert.same(
      { "the client sent a message that is too long", "timed out" },
      { talker.peer.reason, deaf.peer.reason }
    )
  end)

  it("ignores another connection's packets", function()
    local game, seat = begin("player")
    local other = game:join(nil)
    game:start()
    seat.client:step()
    assert.is_false(other.peer:receive(seat.client:packet()))
  end)
end)

describe("a client", function()
  it("survives forged packets: it plays on, or closes and says why", function()
    local closed = 0
    for round = 1, 8 * ROUNDS do
      local game, seat = begin("player")
      local dice, marker = carom.world({ seed = round }), game.world:spawn("marker")
      -- A forged field may be one that a script cannot use.
      seat.client.world.on_error = function() end
      game:run(round % 2 * 12)
      tamper(seat.down, function(bytes)
        assert.is_false(seat.client:receive(bytes:sub(1, -2)))
        return forge(dice, bytes)
      end)
      game:run(24, function()
        marker.friend, marker.form =
          game.world:spawn("marker", { bag = { 1, { marker } } }), carom.sphere(dice:random(9))
        marker:after(1, "ring", marker.friend)
        seat.peer:send({ marker, marker.ring })
      end)
      closed = closed + ((seat.client.reason or ""):find("cannot read") and 1 or 0)
    end
    assert.is_true(closed > ROUNDS)
  end)
end)
