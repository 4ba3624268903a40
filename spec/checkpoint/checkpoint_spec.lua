local behaviours = require("carom.behaviours")
local carom = require("carom")
local core = require("carom.core")
local held = require("spec.support.held")
local parts = require("carom.checkpoint.parts")
local playground = require("spec.checkpoint.playground")
local random = require("spec.support.random")

local CUBE = carom.box({ -8, -8, -8 }, { 8, 8, 8 })

local function plain_world()
  local world = carom.world()
  world:define("thing", { shape = CUBE, contents = "body", update = behaviours.fly })
  return world, world:spawn("thing", { velocity = { 60, 0, 0 } })
end

local function busy_world(seed)
  local world, pick = playground.new(4), random(seed)
  local function run()
    for _ = 1, 40 do
      playground.meddle(world, pick)
      world:step()
    end
  end
  run()
  return world, run
end

local function raises(pattern, action, ...)
  local done, message = pcall(action, ...)
  assert.is_false(done)
  assert.matches(pattern, message)
end

describe("a rewind", function()
  it("keeps entities and world.state, with their _ fields, and makes other tables anew", function()
    local world, thing = plain_world()
    local state, bag = world.state, { coins = 1, _cache = true }
    thing.bag, state.bag, bag.bag, bag.state = bag, bag, bag, state
    local checkpoint = world:checkpoint()
    bag.coins, thing.extra, thing._note, state.extra, state._note = 2, 3, 4, 5, 6
    assert.is_true(world:rewind(checkpoint))
    assert.is_true(world.state == state and world:entity(thing.id) == thing)
    assert.same({ 4, 6 }, { thing._note, state._note, thing.extra, state.extra })
    assert.same({ 1, 2 }, { thing.bag.coins, bag.coins, thing.bag._cache })
    assert.is_true(thing.bag == state.bag and thing.bag.bag == thing.bag and thing.bag.state == state)
  end)

  it("keeps the kind of each number and the sign of zero", function()
    local world, thing = plain_world()
    thing.whole, thing.zero = 1, 0.0
    local checkpoint, bytes = world:checkpoint(), world:snapshot()
    thing.whole, thing.zero = 1.0, -1 / math.huge
    world:rewind(checkpoint)
    assert.equal(bytes, world:snapshot())
  end)

  it("goes back and forward over a removal and a spawn that takes the same id", function()
    local world, first = plain_world()
    local before = world:checkpoint()
    local second = world:spawn("thing", { victim = first })
    first.life = 0
    first:remove()
    local after = world:checkpoint()
    world:rewind(before)
    assert.same({ true, false }, { first.valid, second.valid, first.life })
    local third = world:spawn("thing")
    assert.equal(second.id, third.id)
    world:rewind(after)
    assert.same({ false, true, false, 0 }, { first.valid, second.valid, third.valid, second.victim.life })
    assert.is_true(second.victim == first and world:entity(second.id) == second)
  end)

  it("brings back placed geometry, as a snapshot for another world needs it", function()
    local function level()
      local world = carom.world()
      return world, world:add(CUBE)
    end
    local world, piece = level()
    local checkpoint, bytes = world:checkpoint(), level():snapshot()
    piece:remove()
    world:add(carom.sphere(3))
    world:rewind(checkpoint)
    assert.equal(piece, world:trace({ 50, 7, 7 }, { 0, 7, 7 }).entity)
    assert.equal(bytes, world:snapshot())
    assert.is_true(world:restore(bytes))
  end)

  it("leaves nothing to interpolate", function()
    local world, thing = plain_world()
    world:step()
    world:rewind(world:checkpoint())
    assert.equal(thing.position, (thing:interpolated(0)))
  end)

  it("follows a table whose keys change between refills, whatever they are", function()
    local world, thing = plain_world()
    local KEYS =
      { "a", "_hidden", 1, 2, 0, 0.5, 300, true, "", '"]] end\0\r\n%d', "\255", carom.vec3(1, 2, 3), thing }
    local pick, checkpoint = random(4), nil
    local function change()
      for _, target in ipairs({ thing, thing.bag, world.state }) do
        target[KEYS[pick(pick(#KEYS))]] = ({ 7, false, "text", carom.vec3(1, 0, 0), {} })[pick(10)]
      end
    end
    thing.bag = {}
    for _ = 1, 300 do
      change()
      checkpoint = world:checkpoint(checkpoint)
      local checksum = world:checksum()
      change()
      world:rewind(checkpoint)
      assert.equal(checksum, world:checksum())
    end
  end)

  it("copies nesting of any depth, and long lists", function()
    local world, chain, list = plain_world(), nil, {}
    for index = 1, 20000 do
      chain, list[index] = { rest = chain }, index
    end
    world.state.chain, world.state.list = chain, list
    local checkpoint, checksum = world:checkpoint(), world:checksum()
    world.state.chain, list[7] = nil, 0
    world:rewind(checkpoint)
    assert.equal(checksum, world:checksum())
  end)

  it("gives a class's new functions after it is defined again, as a restore does", function()
    local world = carom.world()
    local function define(number, update)
      local function act(self)
        self.acted = number
      end
      world:define("actor", { act = act, update = update })
      return act
    end
    local act = define(1)
    local actor, plain = world:spawn("actor", { plan = { act }, update = act }), world:spawn("actor")
    local checkpoint = world:checkpoint()
    act = define(2, function(self)
      self.updated = true
    end)
    for _ = 1, 2 do
      world:rewind(checkpoint)
      world:step()
      assert.same({ act, 2, true }, { actor.plan[1], actor.acted, plain.updated })
    end
  end)

  it("takes in the parts that have joined, with copies of the script's values", function()
    local world, thing = plain_world()
    local part = { level = 1 }
    parts.join({
      save = function(_, kept, copied)
        kept.level, copied.bag = part.level, part.bag
      end,
      rewind = function(_, kept, copied)
        part.level, part.bag = kept.level, copied.bag
      end,
    })
    finally(function()
      table.remove(parts.list)
    end)
    thing.bag = { coins = 1 }
    part.bag = thing.bag
    local checkpoint = world:checkpoint()
    part.level, part.bag.coins = 2, 2
    world:rewind(checkpoint)
    assert.same({ level = 1, bag = { coins = 1 } }, part)
    assert.equal(thing.bag, part.bag)
  end)
end)

describe("a checkpoint", function()
  it("is refused by another world, and during a tick", function()
    local world, thing = plain_world()
    local checkpoint, other = world:checkpoint(), plain_world()
    raises("checkpoint is a checkpoint of another world", other.rewind, other, checkpoint)
    raises("into is a checkpoint of another world", other.checkpoint, other, checkpoint)
    raises("a checkpoint from world:checkpoint", world.rewind, world, world:snapshot())
    for _, method in ipairs({ "checkpoint", "rewind" }) do
      function thing.update()
        world[method](world, checkpoint)
      end
      raises(method .. " cannot be called during a tick", world.step, world)
    end
  end)

  it("names a field that cannot be stored, and leaves `into` as it was", function()
    local world, thing = plain_world()
    local checkpoint, checksum = world:checkpoint(), world:checksum()
    local trace, stranger = world:trace({ 0, 0, 0 }, { 1, 0, 0 }), select(2, plain_world())
    for _, value in ipairs({ print, setmetatable({}, {}), io.stdout, trace, stranger }) do
      world:step()
      thing.bag = { pockets = { value } }
      raises("thing #2.bag.pockets%[1%] cannot be stored", world.checkpoint, world, checkpoint)
      world:rewind(checkpoint)
      assert.equal(checksum, world:checksum())
    end
  end)

  it("loses nothing when memory runs out, in saving or in going back", function()
    local bytes_before = held()
    local function until_it_works(action, check_unchanged)
      for failures = 0, math.huge do
        core.fail_allocations(failures)
        local done, message = pcall(action)
        core.fail_allocations()
        if done then
          return assert.is_true(failures > 2)
        end
        assert.matches("memory", message)
        check_unchanged()
      end
    end
    local function try()
      local world, run = busy_world(1)
      local checkpoint, first = world:checkpoint(), world:checksum()
      run()
      local later, second = world:checkpoint(), world:checksum()
      until_it_works(function()
        world:rewind(checkpoint)
      end, function()
        assert.equal(second, world:checksum())
      end)
      world:rewind(later)
      until_it_works(function()
        world:checkpoint(checkpoint)
      end, function()
        world:rewind(checkpoint)
        assert.equal(first, world:checksum())
        world:rewind(later)
      end)
      run()
      world:rewind(checkpoint)
      assert.equal(second, world:checksum())
    end
    try()
    assert.is_true(held() <= bytes_before)
  end)

  it("is refilled without allocating", function()
    local world = busy_world(2)
    local checkpoint, compiles = world:checkpoint(), jit and jit.status()
    -- LuaJIT's compiler allocates whenever it works, so it is kept out.
    if compiles then
      jit.off()
      jit.flush()
    end
    collectgarbage("stop")
    finally(function()
      core.fail_allocations()
      collectgarbage("restart")
      if compiles then
        jit.on()
      end
    end)
    for _ = 1, 3 do
      world:checkpoint(checkpoint)
    end
    core.fail_allocations(0)
    local before = collectgarbage("count")
    for _ = 1, 30 do
      world:checkpoint(checkpoint)
    end
    local grown = collectgarbage("count") - before
    assert.equal(0, grown)
  end)

  it("holds unchanged geometry once, however many there are", function()
    local world, pieces = plain_world(), {}
    local start = held()
    for index = 1, 4000 do
      pieces[index] = world:add(CUBE, { position = { 20 * index, 50, 0 } })
    end
    local kept, placed = { world:checkpoint() }, held()
    for index = 1, 10 do
      pieces[300 * index].position = { 0, 0, 100 * index }
      kept[index + 1] = world:checkpoint()
    end
    assert.is_true(held() - placed < (placed - start) / 2)
    world:rewind(kept[4])
    assert.same({ 300, 0 }, { pieces[900].position.z, pieces[1200].position.z })
  end)
end)
