local behaviours = require("carom.behaviours")
local carom = require("carom")
local net = require("carom.net")
local session = require("spec.net.session")

local vec3 = carom.vec3

local CLASSES = {
  thing = { greet = function() end, bag = { "usual" } },
  ball = { shape = carom.sphere(4), restitution = 0.4, update = behaviours.bounce },
  soldier = {
    extends = "player",
    replication = net.rules({ fields = { ammo = "owner", plan = "none" } }),
  },
  shy = { replication = net.rules({ others = "none", fields = { shown = "all" } }) },
  flag = { replication = net.rules({ always = true }) },
}

local function begin(link, options, classname)
  local game = session.new(session.floor(CLASSES), options)
  local seat = game:join(game.world:spawn(classname or "player", { position = { 0, 0, 0.125 } }), link)
  game:start()
  return game, seat, seat.client.world
end

local function ids(world)
  local list = {}
  for index, entity in ipairs(world:entities()) do
    list[index] = entity.id
  end
  return list
end

describe("replication", function()
  it("carries every kind of value", function()
    local game, seat, world = begin()
    local cycle = { name = "ring", _secret = 1 }
    cycle.next = cycle
    local given = {
      number = 0.1,
      text = "a\0b",
      no = false,
      where = vec3(1.5, -0.1, 1e9),
      turn = carom.quat.from_axis_angle({ 1, 2, 3 }, 1),
      nested = { 1, { 2, [7] = true }, key = "value" },
      [5] = "five",
    }
    local thing = game.world:spawn("thing", given)
    thing.cycle, thing.friend, thing.call, thing.form = cycle, seat.player, thing.greet, carom.sphere(3)
    thing._mine, game.world.state.round, game.world.gravity = 1, { number = 3 }, 400
    game:run(12)
    local copy = world:entity(thing.id)
    for name, value in pairs(given) do
      assert.same(value, copy[name])
    end
    assert.is_true(
      copy.cycle.next == copy.cycle and copy.friend == seat.client.player and copy.call == copy.greet
    )
    assert.same({ 3, 3, 400 }, { copy.form.radius, world.state.round.number, world.gravity })
    assert.is_nil(copy._mine or copy.cycle._secret)
    thing.nested[2][7], thing.text, cycle.name, thing.contents = nil, nil, "loop", "water"
    game:run(12)
    assert.same({ { 2 }, "loop", carom.mask("water") }, { copy.nested[2], copy.cycle.name, copy.contents })
    assert.is_nil(copy.text)
  end)

  it("names a field that cannot be sent", function()
    local game = begin()
    game.world:spawn("thing", { file = io.stdout })
    assert.error_matches(function()
      game:run(3)
    end, "thing #4.file cannot be sent")
  end)

  for seed = 1, 3 do
    it("ends in the server's state under loss, duplication and reordering, seed " .. seed, function()
      local link = setmetatable({ seed = 100 * seed }, { __index = session.WILD_LINK })
      local game, seat = begin(link)
      local dice, made = carom.world({ seed = seed }), {}
      game:run(300, function()
        local chosen, roll = made[dice:random(#made + 1)], dice:random(12)
        if roll <= 2 then
          local position = { dice:random(-500, 500), dice:random(-500, 500), dice:random(5, 60) }
          made[#made + 1] = game.world:spawn(roll == 1 and "thing" or "ball", { position = position })
        elseif chosen and chosen.valid and roll == 3 then
          chosen:remove()
        elseif chosen and chosen.valid then
          chosen.count, chosen.friend = roll > 5 and roll or nil, made[dice:random(#made)]
          chosen.essay = roll == 4 and dice:random(4) == 1 and ("x"):rep(dice:random(3000)) or chosen.essay
        end
      end)
      local late = game:join(nil, link)
      game:run(420)
      for _, each in ipairs({ seat, late }) do
        assert.same(ids(game.world), ids(each.client.world))
        assert.is_true(each.down.largest <= 1200 and each.up.largest <= 1200)
        for _, entity in ipairs(game.world:entities()) do
          local copy = each.client.world:entity(entity.id)
          assert.same(
            { entity.classname, entity.count, entity.essay },
            { copy.classname, copy.count, copy.essay }
          )
          assert.is_true(copy.position:distance(entity.position) <= 0.25)
          local friend = entity.friend
          assert.same(
            friend and { friend.id, friend.valid },
            copy.friend and { copy.friend.id, copy.friend.valid }
          )
        end
      end
    end)
  end

  it("sends each field to those that its class names", function()
    local game, mine, world = begin(nil, nil, "soldier")
    local other = game:join(game.world:spawn("soldier"))
    local shy = game.world:spawn("shy", { shown = 1, kept = print })
    mine.player.ammo, mine.player.plan, mine.player.score = 5, "flank", 2
    game:run(30)
    local own, seen = mine.client.player, other.client.world:entity(mine.player.id)
    assert.same({ 5, nil, 2 }, { own.ammo, own.plan, own.score })
    assert.same({ nil, nil, 2 }, { seen.ammo, seen.plan, seen.score })
    assert.same({ 1 }, { world:entity(shy.id).shown, world:entity(shy.id).kept })
    mine.peer:control(nil)
    other.peer:control(mine.player)
    assert.is_true(net.peer(mine.player) == other.peer and not net.peer(other.player) and not net.peer(own))
    game:run(30)
    assert.is_true(
      other.client.player == seen and seen.ammo == 5 and own.ammo == nil and not mine.client.player
    )
  end)

  it("keeps to a radius and a callback, and links a field once its entity comes", function()
    local function relevant(entity)
      return not entity.cloaked
    end
    local game, seat, world = begin(session.BAD_LINK, { radius = 500, relevant = relevant })
    local far = game.world:spawn("thing", { position = { 2000, 0, 0 }, name = "far" })
    local flag = game.world:spawn("flag", { position = { 2000, 0, 0 }, guard = far })
    local spy = game.world:spawn("thing", { cloaked = true })
    game:run(60)
    assert.same({ 1, 2, 3, flag.id }, ids(world))
    assert.is_false(world:entity(flag.id).guard.valid)
    for _ = 1, 2 do
      seat.player.position, spy.cloaked = { 1800, 0, 0.125 }, nil
      game:run(60)
      assert.same({ 1, 2, 3, far.id, flag.id }, ids(world))
      assert.equal("far", world:entity(flag.id).guard.name)
      seat.player.position = { 0, 0, 0.125 }
      game:run(60)
      assert.same({ 1, 2, 3, flag.id, spy.id }, ids(world))
    end
  end)

  it("keeps to the budget, sends what is near more often, and starves nothing", function()
    local game, seat, world = begin(nil, { budget = 3000 })
    local things, fresh = {}, { 0, 0 }
    for index = 1, 100 do
      things[index] = game.world:spawn("thing", { position = { index * 40, 0, 0 }, stamp = 0 })
    end
    local function stamp()
      for _, thing in ipairs(things) do
        thing.stamp = game.world.tick
      end
    end
    game:run(240, stamp)
    local before = seat.down.bytes
    game:run(300, function()
      stamp()
      for which, thing in ipairs({ things[1], things[100] }) do
        fresh[which] = fresh[which] + game.world.tick - world:entity(thing.id).stamp
      end
    end)
    assert.near(3000, (seat.down.bytes - before) / 5, 150)
    assert.is_true(3 * fresh[1] < fresh[2] and fresh[2] / 300 < 120)
  end)

  it("sends less often, but sends everything, when the player alone is over the budget", function()
    local game, seat, world = begin(nil, { budget = 1000 })
    seat.play = session.circling(1)
    game:run(30)
    local thing, before = game.world:spawn("thing"), seat.down.bytes
    seat.peer:send("news")
    game:run(600)
    assert.is_true(world:entity(thing.id) ~= nil and seat.down.bytes - before < 10300)
    assert.same({ "news" }, seat.client:messages())
  end)

  it("sends no placed geometry until it changes, even to a client that joins later", function()
    local function make_world()
      local world = session.floor(CLASSES)()
      for index = 1, 300 do
        world:add(carom.box({ 0, 0, 0 }, { 8, 8, 8 }), { position = { 100 + index * 10, 0, 0 } })
      end
      return world
    end
    local game = session.new(make_world)
    local early = game:join(nil)
    game:start()
    assert.is_true(early.down.bytes < 300)
    game.world:entity(10):remove()
    game.world:entity(11).position = { 0, 500, 0 }
    local added = game.world:add(carom.sphere(8), { position = { 0, -500, 0 }, scale = 2 })
    game:run(10)
    local late = game:join(nil)
    game:run(30)
    for _, seat in ipairs({ early, late }) do
      local world = seat.client.world
      assert.same(ids(game.world), ids(world))
      assert.equal(vec3(0, 500, 0), world:entity(11).position)
      assert.equal(added.id, world:trace({ 15, -500, 50 }, { 15, -500, 1 }).entity.id)
    end
  end)

  it("carries attachments, which follow their parents exactly", function()
    local game, seat, world = begin(session.WILD_LINK)
    local torch, cart = game.world:spawn("thing"), game.world:spawn("ball", { position = { 0, 99, 500 } })
    local lamp = game.world:spawn("thing", { shape = carom.sphere(2), contents = "body" })
    torch:attach(seat.player, { 0, 0, 60 })
    lamp:attach(cart, { 30, 0, 0 })
    seat.play = session.circling(1)
    game:run(60)
    game:run(60, function()
      assert.is_true(
        world:entity(torch.id).position:distance(seat.client.player.position + vec3(0, 0, 60)) < 1e-9
      )
      local shown = seat.client:pose(world:entity(lamp.id), 0.5)
      assert.equal(seat.client:pose(world:entity(cart.id), 0.5) + vec3(30, 0, 0), shown)
    end)
    lamp:detach()
    cart:attach(lamp)
    torch:detach()
    game:run(200)
    assert.same({ lamp.id }, { world:entity(cart.id):attached_to().id, world:entity(lamp.id):attached_to() })
    assert.is_nil(world:entity(torch.id):attached_to())
    assert.is_true(world:entity(torch.id).position:distance(torch.position) <= 0.25)
    assert.equal(
      lamp,
      net.trace(seat.player, lamp.position + vec3(0, 0, 9), lamp.position, nil, "body").entity
    )
  end)

  it("carries blocks and their edits", function()
    local game = session.new(function()
      local world = session.floor()()
      world:add_blocks({ cell = 32, kinds = { { surface = "stone" }, { surface = "wood" } } })
      return world
    end)
    local blocks, seat = game.world:entity(3), game:join(nil, session.WILD_LINK)
    blocks:fill(-40, -40, 0, 40, 40, 1, 1)
    game:run(200, function()
      local world = game.world
      blocks:set(world:random(-20, 20), world:random(-20, 20), world:random(0, 3), world:random(0, 2))
    end)
    blocks:fill(16, 16, 0, 31, 31, 15, 0)
    local late = game:join(nil, session.WILD_LINK)
    game:run(400)
    for _, each in ipairs({ seat, late }) do
      assert.is_true(blocks:changes() == each.client.world:entity(3):changes())
      assert.equal("stone", each.client.world:trace({ 1200, 0, 500 }, { 1200, 0, 1 }).surface)
    end
  end)

  it("forgets keys that come and go", function()
    local game, _, world = begin()
    game:run(900, function()
      game.world.state["key" .. game.world.tick], game.world.state["key" .. game.world.tick - 3] = true, nil
    end)
    game:run(10)
    assert.same(game.world.state, world.state)
    assert.is_true(#game.server._source.by_id[0].fields < 150)
  end)
end)

describe("a connection", function()
  it("carries messages both ways, once each and in order", function()
    local game, seat = begin(session.WILD_LINK)
    local sent, up, down, count = {}, {}, {}, 0
    game:run(500, function()
      if count < 100 then
        local message = { count, text = ("y"):rep(count % 25 == 0 and 4000 or 5), at = vec3(1, 2, count) }
        count = count + 1
        sent[count] = message
        seat.peer:send(message)
        seat.client:send(message)
      end
      for _, side in ipairs({ { seat.peer, up }, { seat.client, down } }) do
        for _, message in ipairs(side[1]:messages()) do
          table.insert(side[2], message)
        end
      end
    end)
    assert.same(sent, up)
    assert.same(sent, down)
    assert.is_true(seat.down.largest <= 1200 and seat.up.largest <= 1200)
  end)

  for what, make_world in pairs({
    ["set of classes"] = session.floor({ thing = {} }),
    ["tick_rate"] = session.floor(CLASSES, { tick_rate = 30 }),
    ["placed geometry"] = function()
      local world = session.floor(CLASSES)()
      return world:add(carom.sphere(1)).world
    end,
    ["another map$"] = function()
      return carom.world(assert(carom.load("spec/fixtures/yard.map")))
    end,
  }) do
    it("is refused, and says why: " .. what, function()
      local game = session.new(session.floor(CLASSES))
      local seat = game:join(nil, session.BAD_LINK, make_world())
      game:run(40)
      assert.same({ "closed", "closed", {} }, { seat.client.status, seat.peer.status, game.server.peers })
      assert.matches("^refused: .*" .. what, seat.client.reason)
    end)
  end

  it("is refused for another version of the protocol", function()
    local game = session.new(session.floor())
    local seat = game:join(nil)
    seat.peer:receive(require("carom.replication").seal({ 0, 2, "whatever follows" }))
    seat.client:receive(seat.peer:packet())
    assert.matches("protocol version 1", seat.client.reason)
  end)

  it("ends when either side leaves or falls silent", function()
    local left = {}
    local function on_leave(peer)
      left[#left + 1] = peer.reason
    end
    local game, leaver = begin(session.BAD_LINK, { timeout = 1, on_leave = on_leave })
    local kicked, silent, stays = game:join(nil), game:join(nil), game:join(nil)
    game:start()
    leaver.client:close()
    kicked.peer:close("rude")
    silent.up.loss, silent.down.loss = 1, 1
    game:run(320)
    assert.same({ "rude", "the client left", "timed out" }, left)
    assert.same({ "rude", "timed out" }, { kicked.client.reason, silent.client.reason })
    assert.is_true(#game.server.peers == 1 and stays.client.status == "playing")
    assert.is_nil(leaver.client:packet() or kicked.peer:packet())
  end)
end)
