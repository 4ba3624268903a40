local carom = require("carom")

local function logging(options)
  local world, log = carom.world(options), {}
  local function note(self, what)
    log[#log + 1] = ("%d %s %s"):format(world.tick, self.name, what)
  end
  return world, log, note
end

describe("the scheduler", function()
  it("runs thinks by due time then id, then updates by id, then contacts", function()
    local world, log, note = logging({ tick_rate = 10 })
    world:add(carom.box({ 10, -9, -9 }, { 20, 9, 9 }))
    world:define("thing", {
      think = function(self)
        note(self, "think")
      end,
      update = function(self)
        note(self, "update")
        self:move({ self.name == "a" and 50 or 0, 0, 0 })
      end,
      touch = function(self)
        note(self, "touch")
      end,
    })
    world:spawn("thing", { name = "a", next_think = 0.09 })
    world:spawn("thing", { name = "b", next_think = 0.02 })
    world:spawn("thing", { name = "c", next_think = 0.02 })
    world:step()
    assert.same(
      { "1 b think", "1 c think", "1 a think", "1 a update", "1 b update", "1 c update", "1 a touch" },
      log
    )
    assert.equal(0.1, world.time)
  end)

  it("thinks at the due tick, never in the one that set it, and not once it is cancelled", function()
    local world, log, note = logging({ tick_rate = 10 })
    world:define("thing", {
      think = function(self)
        note(self, tostring(self.next_think))
        self.next_think = world.tick == 3 and 0 or nil
      end,
    })
    world:spawn("thing", { name = "a", next_think = 0.1 + 0.2 })
    world:spawn("thing", { name = "b", next_think = 0.2 }).next_think = nil
    world:step(9)
    assert.same({ "3 a nil", "4 a nil" }, log)
  end)

  it("keeps many timers in order as they are set and cancelled", function()
    local world, random, things, due, ran = carom.world(), require("spec.support.random")(1), {}, 0, {}
    world:define("thing", {
      think = function(self)
        assert.equal(math.ceil(self.at * 60 - 1e-6), world.tick)
        assert.is_true(self.at >= (ran[#ran] or 0))
        ran[#ran + 1] = self.at
      end,
    })
    for _ = 1, 900 do
      local at = random(200)
      things[at] = things[at] or world:spawn("thing")
      things[at].at = random(3) > 1 and 0.01 + random() or nil
      things[at].next_think = things[at].at
    end
    for _, thing in pairs(things) do
      due = due + (thing.at and 1 or 0)
    end
    world:step(70)
    assert.equal(due, #ran)
  end)

  it("updates from the tick after a spawn, and not while asleep", function()
    local world, log, note = logging()
    world:define("thing", {
      think = function()
        world:spawn("thing", { name = "child" })
      end,
      update = function(self)
        note(self, "update")
        self:sleep()
      end,
    })
    local parent = world:spawn("thing", { name = "parent", next_think = 0 })
    world:step(3)
    parent.velocity = { 0, 0, 0 }
    assert.is_false(parent.sleeping)
    world:step(2)
    assert.same({ "1 parent update", "2 child update", "4 parent update" }, log)
  end)

  it("wakes a sleeper whose ground moves or goes", function()
    local world = carom.world()
    world:define("thing", {})
    local ground = world:add(carom.sphere(5))
    local rider = world:spawn("thing", { ground = ground })
    rider:sleep()
    ground.position = { 1, 0, 0 }
    assert.is_false(rider.sleeping)
    rider:sleep()
    ground:remove()
    assert.is_false(rider.sleeping)
  end)

  it("tells both parties of an impact, and a contact made in delivery arrives in the next tick", function()
    local world, log, note = logging()
    world:define("ball", {
      shape = carom.sphere(1),
      contents = "body",
      touch = function(self, other, trace)
        note(self, other.name .. " " .. tostring(trace.normal) .. " " .. tostring(trace.velocity))
        if world.tick == 1 and self.name == "b" then
          self:move({ -5, 0, 0 })
        end
      end,
    })
    world:spawn("ball", { name = "b", position = { 10, 0, 0 } })
    local mover = world:spawn("ball", { name = "a", velocity = { 7, 0, 0 } })
    mover:move({ 20, 0, 0 })
    mover.velocity = { 0, 0, 0 }
    world:step(3)
    assert.same({
      "1 a b vec3(-1, 0, 0) vec3(7, 0, 0)",
      "1 b a vec3(-1, 0, 0) vec3(7, 0, 0)",
      "2 b a vec3(1, 0, 0) vec3(0, 0, 0)",
      "2 a b vec3(1, 0, 0) vec3(0, 0, 0)",
    }, log)
  end)

  describe("when a callback fails", function()
    local function failing(options)
      local world, log, note = logging(options)
      world:define("thing", {
        update = function(self)
          assert(self.name ~= "bad", "broken on purpose")
          note(self, "update")
        end,
      })
      local bad = world:spawn("thing", { name = "bad" })
      world:spawn("thing", { name = "good" })
      return world, log, bad
    end

    it("finishes the tick, then raises with a traceback", function()
      local world, log = failing()
      local done, message = pcall(world.step, world, 5)
      assert.is_false(done)
      assert.matches("broken on purpose.*stack traceback.*scheduler_spec", message)
      assert.same({ "1 good update" }, log)
    end)

    it("goes on if there is an on_error", function()
      local culprits = {}
      local world, log, bad = failing({
        on_error = function(message, entity)
          culprits[#culprits + 1] = message:find("stack traceback") and entity
        end,
      })
      world:step(2)
      assert.equal(2, #log)
      assert.is_true(#culprits == 2 and culprits[2] == bad)
    end)

    it("still tells the other party of an impact", function()
      local world, told = carom.world({ on_error = function() end }), 0
      world:define("ball", { touch = error })
      world:add(carom.sphere(1), {
        position = { 5, 0, 0 },
        touch = function()
          told = told + 1
        end,
      })
      world:spawn("ball"):move({ 9, 0, 0 })
      world:step()
      assert.equal(1, told)
    end)
  end)

  it("refuses a nested step", function()
    local world = carom.world()
    world:define("thing", {
      update = function()
        world:step()
      end,
    })
    world:spawn("thing")
    assert.error_matches(function()
      world:step()
    end, "step cannot be called during a tick")
    assert.equal(1, world.tick)
  end)

  it("runs the ticks that fit in a frame, and gives what is left", function()
    local world, before = carom.world({ tick_rate = 10, max_ticks = 4 }), 0
    assert.near(
      0.5,
      world:update(0.25, function()
        before = before + 1
      end),
      1e-9
    )
    assert.same({ 2, 2 }, { world.tick, before })
    assert.near(0, world:update(0.05), 1e-9)
    assert.equal(3, world.tick)
    assert.near(0.5, world:update(10.05), 1e-9)
    assert.equal(7, world.tick)
  end)
end)
