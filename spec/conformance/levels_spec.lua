-- Other people's levels, played with the standard entities.
local carom = require("carom")
local quake = require("carom.quake")
local shared = require("spec.support.corpus.shared")

local vec3 = carom.vec3

-- In units. A pad aims its own middle at the target, and a player's origin is higher than that.
local NEAR_TARGET = 64

-- The corpus has this file as an example of one that cannot be loaded.
local CUT_OFF = "maps/worker.map"

local function start(path)
  local world = carom.world(assert(carom.load(path)))
  world:define(quake)
  world:spawn_map()
  return world
end

local function level_part(vector)
  return vec3(vector.x, vector.y, 0)
end

describe("lq_e0m8.bsp", function()
  it(
    "lets a player take items, kill monsters, press buttons, pass doors and ride a lift as fireballs fly",
    function()
      local world = start(shared.path("corpus/quake1/lq_e0m8.bsp"))
      local player, fireballs = world:spawn("player", { position = { 2960, -1720, -1590 } }), 0
      local bars = world:find({ targetname = "bars_elevator_button" })[1]
      local lift = world:find({ classname = "func_plat", targetname = "lift1" })[1]
      world:define("fireball", {
        extends = "quake_missile",
        update = quake.fireball.update,
        touch = function(self)
          fireballs = fireballs + 1
          self:remove()
        end,
      })

      local function step_until(done, what)
        for _ = 1, 30 * world.tick_rate do
          if done() then
            return
          end
          for _, near in ipairs(world:overlapping(player.position, carom.sphere(64), "body")) do
            if near.is_monster then
              near:hurt(1000, player)
            end
          end
          world:step()
          assert(not player:overlaps(), "the player is inside a solid")
        end
        error(("%s did not happen; the player is at %s"):format(what, tostring(player.position)))
      end

      local function walk(route)
        for i = 1, #route, 2 do
          step_until(function()
            local way = vec3(route[i], route[i + 1], 0) - level_part(player.position)
            player.input.move = way:normalized()
            return way:length() < 12
          end, ("arriving at %d, %d"):format(route[i], route[i + 1]))
        end
        player.input.move = vec3()
      end

      -- The first button sinks the floor of the room, with the player on it.
      walk({ 3050, -1720, 2900, -1760 })
      step_until(function()
        return player.position.z < -2535
      end, "the floor's descent")
      walk({ 2688, -1850, 2688, -2830, 2304, -2830, 2304, -2240, 2230, -2190 })
      assert.is_true(player.ammo.shells > 0)
      assert.equal("home", bars.phase)
      walk({ 2304, -2190, 2304, -2066 })
      walk({ 2304, -2830, 3060, -2830, 3060, -2208 })
      assert.equal("away", bars.phase)
      assert.is_true(lift.locked)
      walk({ 3314, -2208, 3060, -2208, 3060, -2830, 2688, -2830, 2688, -2200, 2688, -1940 })
      step_until(function()
        return lift.phase == "home"
      end, "the lift's descent")
      walk({ 2688, -1850, 2900, -1750, 3020, -1560 })
      assert.is_true(player.position.z < -2480)
      step_until(function()
        return lift.phase == "away"
      end, "the lift's arrival")
      assert.equal(lift, player.ground)
      assert.near(-1472 + 24, player.position.z, 2 * world.skin)
      assert.equal(0, player.deaths)
      assert.is_true(world.state.kills > 0)
      assert.is_true(fireballs >= 6)
    end
  )
end)

--- A new player in the trigger, as near to its middle as there is room; nil if there is none.
local function player_in(trigger)
  local world, mins, maxs = trigger.world, trigger:bounds()
  local player = world:spawn("player", { position = (mins + maxs) / 2 })
  player.position = world:depenetrate(player.position, player.shape, { mask = "player", ignore = player })
    or player.position
  for _, other in ipairs(player:overlaps() and {} or player:overlapping("trigger")) do
    if other == trigger then
      return player
    end
  end
  player:remove()
end

--- How near the target a pad takes a player who does not steer.
local function miss(pad, player)
  local nearest = math.huge
  for _ = 1, 4 * pad.world.tick_rate do
    player:step()
    nearest = math.min(nearest, player.position:distance(pad.apex))
  end
  return nearest
end

local function teleports(teleporter, player)
  player:step()
  teleporter.world:step()
  return player.position:distance(teleporter.destination) < 16 and not player:overlaps()
end

describe("every OpenArena map", function()
  it("runs, with items that land, jump pads that reach their targets and teleporters that work", function()
    local totals = { items = 0, landed = 0, pads = 0, reached = 0, teleporters = 0, working = 0 }
    local function count(all, good, succeeded)
      totals[all], totals[good] = totals[all] + 1, totals[good] + (succeeded and 1 or 0)
    end
    for _, name in ipairs(shared.openarena_names()) do
      local world = start(shared.openarena(name))
      world:step(3 * world.tick_rate)
      for _, entity in ipairs(world:entities()) do
        local player = (entity.apex or entity.destination)
          and entity.shape
          and not entity.locked
          and player_in(entity)
        if entity.is_item then
          count("items", "landed", not entity.drop_failure)
        elseif player and entity.apex then
          count("pads", "reached", miss(entity, player) < NEAR_TARGET)
        elseif player then
          count("teleporters", "working", teleports(entity, player))
        end
        if player then
          player:remove()
        end
      end
    end
    -- Some items are built into walls. Some pads are tall, or have a wall or a teleporter on the way.
    assert.is_true(totals.items > 4000 and totals.landed >= 0.99 * totals.items)
    assert.is_true(totals.pads > 300 and totals.reached >= 0.9 * totals.pads)
    assert.is_true(totals.teleporters > 100)
    assert.equal(totals.teleporters, totals.working)
  end)
end)

describe("every level of the corpus that has an exit", function()
  --- Does all that a player could, from wherever it is: touches, shoots and waits. Notes the movers that move.
  local function play_round(world, player, moved)
    for _, entity in ipairs(world:entities()) do
      if entity.valid and entity.touch and entity.contents ~= 0 and not entity.launch then
        entity:touch(player)
      end
      if entity.valid and entity.hurt then
        entity:hurt(1000, player)
      end
    end
    for _ = 1, 60 do
      world:step(5)
      for _, entity in ipairs(world:entities()) do
        moved[entity] = moved[entity] or entity.phase and entity.phase ~= "home" and not entity.locked
      end
    end
  end

  for _, path in ipairs({
    "quake1/lq_e0m1.bsp",
    "quake1/lq_e0m7.bsp",
    "quake1/lq_e0m8.bsp",
    "quake1/id_start.bsp",
    "quake1-variants/lq_e0m9.bsp",
    "quake2/lq_e0m1-quake2.bsp",
    "maps/lq_e1m1.map",
  }) do
    it("can have all its monsters killed and its doors, buttons and lifts set going: " .. path, function()
      local world, moved = start(shared.path("corpus/" .. path)), {}
      local player = world:spawn("player", { position = { 0, 0, 9000 }, hurt = false, update = false })
      world:step(30)
      assert.same({}, world:find({ drop_failure = "start_solid" }))
      for _ = 1, 8 do
        play_round(world, player, moved)
      end
      for _, entity in ipairs(world:entities()) do
        assert(moved[entity] or not entity.phase, ("%s never moved"):format(tostring(entity)))
      end
      assert.same({}, world:find({ is_monster = true }))
      assert.is_string(world.state.next_map)
    end)
  end
end)

describe("every level of the corpus", function()
  for line in io.lines(shared.path("corpus/facts.tsv")) do
    local path = line:match("^[^\t]+")
    if (path:find("%.bsp$") or path:find("%.map$")) and path ~= CUT_OFF then
      it("runs " .. path, function()
        local world = start(shared.path("corpus/" .. path))
        local player = world:spawn("player")
        for _, entity in ipairs(world:entities()) do
          if entity.valid and entity.use then
            entity:use(player)
          end
        end
        world:step(5 * world.tick_rate)
        assert.is_true(player.valid)
      end)
    end
  end
end)
