local behaviours = require("carom.behaviours")
local carom = require("carom")
local random = require("spec.support.random")
local scene = require("spec.determinism.scene")

describe("a room with a lift, a rider in a trigger, and bouncing spheres", function()
  local function note(name)
    return function(self, other)
      local log = self.world.state._log
      log[#log + 1] = ("%s %d %d"):format(name, self.id, other and other.id or 0)
      self.calls = (self.calls or 0) + 1
    end
  end

  local function turn(self)
    note("think")(self)
    self.rising = not self.rising
    self.velocity = { 0, 0, self.rising and 50 or -100 }
    self.next_think = self.world.time + (self.rising and 1 or 0.5)
  end

  local classes = {
    lift = {
      shape = carom.box({ -64, -64, -8 }, { 64, 64, 0 }),
      contents = "solid",
      update = behaviours.push,
      think = turn,
      blocked = note("blocked"),
    },
    rider = {
      shape = carom.box({ -16, -16, -24 }, { 16, 16, 32 }),
      contents = "body",
      input = {},
      update = behaviours.walk,
      touch = note("touch"),
    },
    zone = {
      shape = carom.box({ -40, -40, 0 }, { 128, 128, 120 }),
      contents = "trigger",
      mask = "none",
      enter = note("enter"),
      leave = note("leave"),
      touch = note("touch"),
    },
    sphere = {
      shape = carom.sphere(4),
      restitution = 0.9,
      friction = 0,
      update = behaviours.bounce,
      touch = note("touch"),
    },
  }

  local function room()
    local world = carom.world({ seed = 20 })
    world:define(classes)
    for axis = 1, 3 do
      for _, side in ipairs({ -1, 1 }) do
        local center, half = { 0, 0, 56 }, { 144, 144, 80 }
        center[axis], half[axis] = center[axis] + side * (half[axis] - 8), 8
        world:add(carom.obb(center, half))
      end
    end
    world.state._log = {}
    return world
  end

  local function throw(world, count)
    for _ = 1, count do
      local velocity = { world:random(-200, 200), world:random(-200, 200), world:random(-50, 50) }
      world:spawn("sphere", {
        position = { world:random(70, 120), world:random(-120, 120), world:random(20, 110) },
        velocity = velocity,
      })
    end
  end

  local function run(world, last)
    local ticks = {}
    while world.tick < last do
      world.state._log = {}
      world:step()
      if world.tick == 40 then
        local spheres = world:find("sphere")
        spheres[3]:remove()
        spheres[7]:remove()
      elseif world.tick == 50 or world.tick == 100 then
        throw(world, 2)
      end
      local entities = world:entities()
      ticks[#ticks + 1] = ("%s %d %s"):format(
        world:checksum(),
        entities[#entities].id,
        table.concat(world.state._log, ",")
      )
    end
    return ticks
  end

  it(
    "runs on from a snapshot, in place and in a fresh world, with the same state, ids and callbacks",
    function()
      local world = room()
      local lift = world:spawn("lift", { next_think = 0 })
      local rider = world:spawn("rider", { position = { 0, 0, 24.125 } })
      local zone = world:spawn("zone")
      throw(world, 16)
      run(world, 90)
      assert.equal(lift, rider.ground)
      local bytes, straight = world:snapshot(), run(world, 360)
      assert.matches(("touch %d %d"):format(zone.id, rider.id), straight[1])
      assert.matches("enter.*leave", table.concat(straight))
      for _, target in ipairs({ world, room() }) do
        target.state._log = {}
        assert(target:restore(bytes))
        assert.same({}, target.state._log)
        assert.same(straight, run(target, 360))
      end
    end
  )
end)

describe("restoring at any tick and running on", function()
  local TICKS, STRETCH = 300, 25

  for seed = 1, 2 do
    it("equals the straight run, with seed " .. seed, function()
      local pick, world, snapshots = random(seed), scene.populate(scene.empty(seed)), {}
      local starts, wanted = {}, {}
      for index = 1, 6 do
        starts[index] = pick(0, TICKS - STRETCH)
        wanted[starts[index]], wanted[starts[index] + STRETCH] = true, true
      end
      for tick = 0, TICKS do
        snapshots[tick] = wanted[tick] and world:snapshot()
        scene.step(world)
      end
      local other = scene.empty()
      for index, start in ipairs(starts) do
        local target = index % 2 == 0 and world or other
        assert(target:restore(snapshots[start]))
        for _ = 1, STRETCH do
          scene.step(target)
        end
        assert.is_true(snapshots[start + STRETCH] == target:snapshot(), "from tick " .. start)
      end
    end)
  end
end)
