-- Files that carom writes, on a disk that fills up.
local carom = require("carom")
local interpreter = require("spec.support.process.interpreter")
local scratch = require("spec.support.files.scratch")
local writing = require("carom.writing")

local quote = scratch.quote

-- What Lua prints for these arguments when no file can grow past `blocks`.
local function on_full_disk(blocks, arguments)
  local paths = ("LUA_PATH=%s LUA_CPATH=%s"):format(quote(package.path), quote(package.cpath))
  return scratch.run(("trap '' XFSZ; ulimit -f %d; %s %s %s"):format(blocks, paths, interpreter, arguments))
end

local MAKE = 'local carom = require("carom") local world = carom.world() world:define("a", {}) '

describe("a write that fails", function()
  local function assert_harmless(arguments)
    scratch.within(function(folder)
      local path = scratch.write(folder .. "/out", "former")
      assert.matches("/out: File too large", on_full_disk(0, arguments(path)))
      assert.same({ "former", "out\n" }, { scratch.read(path), scratch.run("ls -A " .. quote(folder)) })
    end)
  end

  for _, name in ipairs({ "export", "render --size 16x16", "walkable" }) do
    it("leaves the former file of carom " .. name, function()
      assert_harmless(function(path)
        return ("lua/bin/carom %s spec/fixtures/stored/room.map -o %s"):format(name, quote(path))
      end)
    end)
  end

  it("leaves a former bundle", function()
    scratch.within(function(folder)
      local path = scratch.write(folder .. "/dist/game.love", "former")
      local library = scratch.write(folder .. "/core.dll", "MZ luaopen_carom_core lua_objlen")
      scratch.write(folder .. "/main.lua", "")
      local words = ("lua/bin/carom bundle %s --name game --library %s"):format(quote(folder), quote(library))
      assert.matches("/game.love: File too large", on_full_disk(8, words))
      assert.equal("former", scratch.read(path))
    end)
  end)

  it("leaves no file of a new game", function()
    scratch.within(function(folder)
      assert.matches("File too large", on_full_disk(2, "lua/bin/carom new " .. quote(folder)))
      assert.equal("", scratch.run("find " .. quote(folder) .. " -type f"))
    end)
  end)

  it("leaves a former replay", function()
    assert_harmless(function(path)
      return "-e " .. quote(MAKE .. ("print(carom.replay.record(world, %q))"):format(path))
    end)
  end)

  it("is reported by a recorder, however long that has run", function()
    scratch.within(function(folder)
      local path = folder .. "/game"
      local program = [[local entity, recorder, taken = world:spawn("a"), carom.replay.record(world, %q), 0
        for i = 1, 1200 do taken = taken + (recorder:step({ [entity] = { n = i } }) and 1 or 0) end print(taken)]]
      local taken = tonumber(on_full_disk(100, "-e " .. quote(MAKE .. program:format(path))))
      local report = assert(carom.replay.play(load(MAKE .. "return world")(), path))
      assert.is_true(taken > 100 and taken < 1200)
      assert.is_true(report.ticks == taken or report.ticks == taken + 1)
    end)
  end)
end)

describe("a file that is replaced", function()
  it("keeps its permissions, and the links to it", function()
    scratch.within(function(folder)
      local path = scratch.write(folder .. "/real", "former")
      scratch.run(("cd %s; chmod 640 real; ln -s real link"):format(quote(folder)))
      assert(writing.save(folder .. "/link", "new"))
      assert.equal("new", scratch.read(path))
      assert.matches("^%-rw%-r%-%-%-%-%-", scratch.run("ls -l " .. quote(path)))
    end)
  end)
end)

describe("a replay that ends in zeros", function()
  it("plays the ticks before them, wherever they begin", function()
    scratch.within(function(folder)
      local path = folder .. "/game"
      local recorder = assert(carom.replay.record(carom.world(), path))
      for _ = 1, 5 do
        recorder:step()
      end
      recorder:close()
      local bytes = scratch.read(path)
      local function play(contents)
        assert(writing.save(path, contents))
        return assert(carom.replay.play(carom.world(), path))
      end
      for lost = 0, 90, 3 do
        local kept = bytes:sub(1, #bytes - lost)
        assert.same(play(kept), play(kept .. ("\0"):rep(lost % 2 == 0 and 5000 or lost)))
      end
    end)
  end)
end)
