local carom = require("carom")

local PLAYER = carom.box({ -15, -15, -24 }, { 15, 15, 32 })

-- A world with a trigger thinner than a fast mover's step, and the log of what happens to triggers.
local function scene()
  local world, log = carom.world({ tick_rate = 64 }), {}
  local function note(what)
    return function(self, other, fraction)
      log[#log + 1] = (self.name or "") .. what .. (fraction and (" %.6g"):format(fraction) or "")
      self.last = other
    end
  end
  world:define({
    trigger = {
      shape = carom.box({ 100, -64, 0 }, { 104, 64, 128 }),
      contents = "trigger",
      enter = note("enter"),
      leave = note("leave"),
    },
    toucher = { extends = "trigger", touch = note("touch") },
    player = { shape = PLAYER, position = { 70, 0, 24 } },
  })
  return world, log
end

describe("a trigger", function()
  describe("that is thin", function()
    it("is entered and left once by a fast mover", function()
      local world, log = scene()
      world:spawn("toucher")
      local player = world:spawn("player")
      assert.is_false(player:move({ 62.5, 0, 0 }).hit)
      world:step(3)
      assert.same({ "enter 0.24", "touch", "leave 0.784" }, log)
    end)

    it("does not notice a teleport past it", function()
      local world, log = scene()
      world:spawn("toucher")
      world:spawn("player").position = { 132.5, 0, 24 }
      world:step(2)
      assert.same({}, log)
    end)

    it("does not fire again when its visitor changes shape", function()
      local world, log = scene()
      world:spawn("trigger")
      local player = world:spawn("player", { position = { 102, 0, 24 } })
      world:step()
      player.shape = carom.box({ -15, -15, -24 }, { 15, 15, 16 })
      world:step(2)
      assert.same({ "enter 1" }, log)
    end)
  end)

  it("is touched once a tick by a visitor, asleep or moving", function()
    local world, log = scene()
    world:spawn("toucher")
    local player = world:spawn("player", { position = { 102, 0, 24 } })
    player:move({ 1, 0, 0 })
    player:move({ 1, 0, 0 })
    world:step()
    player:sleep()
    world:step(2)
    assert.same({ "enter 1", "touch", "touch", "touch" }, log)
  end)

  it("notices what it moves over, or appears around", function()
    local world, log = scene()
    world:spawn("player"):sleep()
    world:spawn("trigger"):move({ -62.5, 0, 0 })
    world:spawn("trigger", { position = { -30, 0, 0 }, name = "second " })
    world:step()
    assert.same({ "enter 0.24", "leave 0.784", "second enter 1" }, log)
  end)

  it("does not notice placed geometry, other triggers, its owner, or mere touching", function()
    local world, log = scene()
    world:add(PLAYER, { position = { 102, 0, 24 } })
    world:spawn("player", { position = { 85, 0, 24 }, mask = "none" }):move({ 0, 5, 0 })
    local owner = world:spawn("player", { position = { 102, 0, 24 } })
    world:spawn("toucher", { owner = owner })
    world:spawn("toucher", { owner = owner })
    world:step(2)
    assert.same({}, log)
  end)

  it("is left by a visitor that is removed, or when it stops being a trigger", function()
    local world, log = scene()
    local trigger = world:spawn("trigger")
    local first = world:spawn("player", { position = { 102, 0, 24 } })
    local second = world:spawn("player", { position = { 102, 0, 24 } })
    world:step()
    first:remove()
    world:step()
    assert.equal(first, trigger.last)
    trigger.contents = "none"
    world:step()
    assert.equal(second, trigger.last)
    assert.same({ "enter 1", "enter 1", "leave 1", "leave 1" }, log)
  end)

  it("fires in the order that a move meets several", function()
    local world, log = scene()
    world:spawn("trigger", { position = { 100, 0, 0 }, name = "far " })
    world:spawn("trigger", { name = "near " })
    world:spawn("player", { position = { 0, 0, 24 } }):move({ 1000, 0, 0 })
    world:step()
    assert.same({ "near enter 0.085", "near leave 0.119", "far enter 0.185", "far leave 0.219" }, log)
  end)

  describe("whose touch removes entities", function()
    local function run(on_first_touch)
      local world, touched, pickups = carom.world({ tick_rate = 64 }), {}, {}
      world:define("pickup", {
        shape = carom.box({ -16, -16, -16 }, { 16, 16, 16 }),
        contents = "trigger",
        touch = function(self, other)
          touched[#touched + 1] = self.name
          if self.name == "A" then
            on_first_touch(pickups, other)
          end
          self:remove()
        end,
      })
      world:define("player", {
        shape = PLAYER,
        update = function(self)
          self:move({ 5, 0, 0 })
        end,
      })
      for _, name in ipairs({ "A", "B", "C" }) do
        pickups[name] = world:spawn("pickup", { name = name, position = { 64, 0, 24 } })
      end
      world:spawn("player", { position = { 0, 0, 24 } })
      world:step(30)
      return touched, pickups
    end

    it("survives a touch that removes itself and the next", function()
      local touched, pickups = run(function(pickups, player)
        pickups.A:remove()
        pickups.B:remove()
        pickups.D = player.world:spawn("pickup", { name = "D", position = { 500, 0, 24 } })
        collectgarbage()
      end)
      assert.same({ "A", "C" }, touched)
      assert.same({ false, "B", true }, { pickups.B.valid, pickups.B.name, pickups.D.valid })
      assert.is_nil(pickups.D.world:entity(pickups.B.id))
      assert.is_true(pickups.D.id > pickups.C.id)
    end)

    it("touches nothing more once the player is removed", function()
      assert.same({ "A" }, (run(function(_, player)
        player:remove()
      end)))
    end)
  end)
end)
