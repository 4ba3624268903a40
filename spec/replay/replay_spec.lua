local carom = require("carom")
local command = require("spec.support.process.command")
local random = require("spec.support.random")
local scratch = require("spec.support.files.scratch")
local stored = require("spec.support.stored")

local SCRIPT = [[
return { cart = { update = function(self)
  self.position = self.position + { self.input.pace, 0, 0 }
  self.cargo.crates[1] = self.world.tick > 6 and CRATES or 0
  assert(self.input.pace < 99, "too fast")
end, cargo = { crates = {} } } }
]]

local function game(crates)
  local world = carom.world({ tick_rate = 20 })
  world:define(load((SCRIPT:gsub("CRATES", crates or "1")))())
  return world
end

local function record(path, options, ticks)
  local world = game()
  local cart = world:spawn("cart")
  local recorder = assert(carom.replay.record(world, path, options))
  for tick = 1, ticks or 10 do
    assert(recorder:step({ [tick % 2 == 0 and cart or cart.id] = { pace = tick } }))
  end
  return recorder, world
end

local function in_folder(name, test)
  it(name, function()
    scratch.within(function(folder)
      test(folder .. "/game.replay", folder)
    end)
  end)
end

describe("a replay", function()
  in_folder("ends in the recorded state", function(path)
    local recorder, recorded = record(path)
    assert.is_true(recorder:close() and recorder:close())
    local world = game()
    assert.same({ ticks = 10, finished = true }, carom.replay.play(world, path))
    assert.same({ 55, recorded:checksum() }, { world:entity(2).position.x, world:checksum() })
    assert.error_matches(function()
      recorder:step()
    end, "has been closed")
  end)

  in_folder("names the first tick, entity and field that differ", function(path)
    record(path):close()
    local expected =
      { tick = 7, entity = 2, classname = "cart", field = "cargo.crates[1]", recorded = "1", replayed = "2" }
    assert.same(expected, carom.replay.play(game("2"), path).difference)
    assert.equal("random", carom.replay.play(game("self.world:random(1)"), path).difference.field)
    local spawned = carom.replay.play(game("self.world:spawn('cart', { angle = 1 }) and 1"), path).difference
    assert.same({ 3, "classname", "nil" }, { spawned.entity, spawned.field, spawned.recorded })
  end)

  in_folder("without fields names the tick", function(path)
    record(path, { fields = false }):close()
    local difference = carom.replay.play(game("2"), path).difference
    assert.same({ 7 }, { difference.tick, difference.field })
  end)

  in_folder("can be read while it is open, and wherever a crash cuts it", function(path)
    local recorder, world, ticks = record(path, nil, 2), game(), nil
    local bytes = scratch.read(path)
    recorder:close()
    for size = 0, #bytes do
      local file = assert(io.open(path, "wb"))
      file:write(bytes:sub(1, size))
      file:close()
      local report = carom.replay.play(world, path)
      assert(not ticks or report.ticks >= ticks and not report.finished and not report.difference)
      ticks = report and report.ticks
    end
    assert.equal(2, ticks)
  end)

  in_folder("is refused where a byte is changed", function(path)
    record(path):close()
    local bytes, pick, world = scratch.read(path), random(1), game()
    for _ = 1, 60 do
      local at, file = pick(#bytes), assert(io.open(path, "wb"))
      file:write(bytes:sub(1, at - 1), string.char((bytes:byte(at) + pick(255)) % 256), bytes:sub(at + 1))
      file:close()
      local report, message = carom.replay.play(world, path)
      assert(not report and message:find(path, 1, true) and not message:find("%.lua:"), message)
    end
  end)

  in_folder("holds a tick that raised, and goes on as the game did", function(path)
    local recorder = record(path)
    assert.error_matches(function()
      recorder:step({ [2] = { pace = 99 } })
    end, "too fast")
    recorder:step({ [2] = { pace = 1 } })
    recorder:close()
    assert.same({ ticks = 12, finished = true }, carom.replay.play(game(), path))
    assert.matches("broken", carom.replay.play(game("error('broken')"), path).error)
  end)

  in_folder("gives any inputs to the game's own function", function(path)
    local function apply(world, pace)
      world.state.last = pace
      world:spawn("cart", { input = { pace = pace or 0 } })
    end
    local recorder = assert(carom.replay.record(game(), path, { apply = apply }))
    assert(recorder:step(3) and recorder:step() and recorder:close())
    assert.same({ ticks = 2, finished = true }, carom.replay.play(game(), path, { apply = apply }))
  end)

  in_folder(
    "gives a message for a file that cannot be written or read, or another world",
    function(path, folder)
      assert.matches("No such file", select(2, carom.replay.record(game(), folder .. "/missing/game.replay")))
      assert.matches("No such file", select(2, carom.replay.play(game(), path)))
      assert.matches("directory", select(2, carom.replay.header(folder)))
      record(path):close()
      assert.matches("another map", select(2, carom.replay.play(stored.empty(), path)))
    end
  )
end)

describe("carom replay", function()
  in_folder("exits with 0 if all is the same, and else with 1 and the difference", function(path, folder)
    local script = scratch.write(folder .. "/game.lua", (SCRIPT:gsub("CRATES", "1")))
    record(path, { script = script }):close()
    local report, code = command.json({ "replay", path, "--script", script })
    assert.same({ true, 10, 0 }, { report.same, report.ticks, code })
    local _, complaint = command.run({ "replay", path })
    assert.matches("if you trust it, give it with %-%-script", complaint)
    scratch.write(script, (SCRIPT:gsub("CRATES", "2")))
    local output, _, failed = command.run({ "replay", path, "--script", script })
    assert.equal(1, failed)
    assert.matches("tick +7\nentity +2\nclassname +cart\nfield +cargo.crates%[1%]\n", output)
  end)

  it("runs the script that the file names, which may set up the world itself", function()
    local report, code = command.json({ "replay", "spec/fixtures/stored/game-1.replay" })
    assert.same({ true, 30, 0 }, { report.same, report.ticks, code })
  end)
end)
