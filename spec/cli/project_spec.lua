-- `carom new` and `carom bundle`. .ci/love runs what they make in LÖVE.
local command = require("spec.support.process.command")
local core = require("carom.core")
local interpreter = require("spec.support.process.interpreter")
local scratch = require("spec.support.files.scratch")

local AWKWARD = scratch.WINDOWS and "/Al's ]] game" or [[/Al's "$(game)" \ ]] .. "]] é"

-- Enough of a library for LuaJIT to be taken for one.
local function library(magic)
  return magic .. ("\0"):rep(20) .. "luaopen_carom_core lua_objlen"
end

local function assert_fails(words, wanted_code, cause)
  local _, complaints, code = command.run(words)
  assert.equal(wanted_code, code, complaints)
  assert.truthy(complaints:find(cause, 1, true), complaints)
end

-- A client of the new game's server, whose port it reads from the log. It walks to the far wall.
local JOIN = [[
dofile(".carom.lua")
local socket, port = require("socket"), nil
local world = require("game").start(assert(require("carom").load("level.map")))
for _ = 1, 3000 do
  socket.sleep(0.01)
  port = io.open("log"):read("*a"):match("port (%d+)\n")
  if port then break end
end
local client, exchange = require("connect")(world, "127.0.0.1", assert(port))
local before, limit = socket.gettime(), socket.gettime() + 60
repeat
  socket.sleep(world.dt)
  local now = socket.gettime()
  exchange(now - before, function() return { move = { 1, 0, 0 } } end)
  before = now
until client.player and client.player.score == 6 or client.reason or now > limit
print(client.reason or ("scored %d"):format(client.player.score))
]]

describe("carom new", function()
  it("writes a game whose specs pass and whose server runs, with no paths set", function()
    scratch.within(function(folder)
      assert.equal(0, select(2, command.json({ "new", folder .. AWKWARD })))
      local there = ("cd %s; unset LUA_PATH LUA_CPATH; "):format(scratch.quote(folder .. AWKWARD))
      local runner = scratch.quote(select(3, core.path_inspect(".make/busted.lua")))
      assert.matches(
        "3 successes / 0 failures / 0 errors",
        scratch.run(there .. interpreter .. " " .. runner)
      )
      scratch.write(folder .. AWKWARD .. "/join.lua", JOIN)
      local session = ("(exec %s server.lua 127.0.0.1 0 >log 2>&1) & %s join.lua; kill $!"):format(
        interpreter,
        interpreter
      )
      assert.matches("^scored 6\n", scratch.run(there .. ": >log; " .. session .. "; cat log"))
    end)
  end)

  it("writes a level without problems, and the editor's files as carom fgd does", function()
    scratch.within(function(folder)
      local game = folder .. AWKWARD
      command.json({ "new", game })
      assert.same(
        {},
        command.json({ "check", game .. "/level.map", "--script", game .. "/classes.lua" }).problems
      )
      assert.equal(
        command.run({ "fgd", game .. "/classes.lua" }),
        scratch.read(game .. "/editor/entities.fgd")
      )
      assert.matches("game", require("dkjson").decode(scratch.read(game .. "/editor/GameConfig.cfg")).name)
      local modules = require("dkjson").decode(scratch.read(game .. "/.luarc.json"))["workspace.library"][1]
      assert.equal("file", (core.path_inspect(modules .. "/carom/init.lua")))
    end)
  end)

  it("writes nothing if one of its files is there", function()
    scratch.within(function(folder)
      scratch.write(folder .. "/view.lua", "mine")
      assert_fails({ "new", folder }, 1, "these are there: view.lua")
      assert.equal("mine", scratch.read(folder .. "/view.lua"))
      assert.equal(3, #core.folder_list(folder))
    end)
  end)
end)

describe("carom bundle", function()
  local function with_game(action)
    scratch.within(function(folder)
      scratch.write(folder .. "/game/main.lua", "-- main")
      action(folder .. "/game", scratch.write(folder .. "/core.dll", library("MZ")), folder)
    end)
  end

  it("packs the game and carom, and the same bytes when it is run again", function()
    with_game(function(game, dll)
      scratch.write(game .. "/art/é.bin", "\0\r\n\26\255")
      scratch.write(game .. "/empty", "")
      scratch.write(game .. "/.git/config", "private")
      local words, archive =
        { "bundle", game, "--library", dll, "-o", game .. "/out" }, game .. "/out/game.love"
      assert.same({ ".git" }, command.json(words).left_out)
      assert.equal("\0\r\n\26\255", core.archive_read(archive, "art/é.bin"))
      assert.equal("", core.archive_read(archive, "empty"))
      assert.equal(scratch.read("lua/carom/init.lua"), core.archive_read(archive, "carom/init.lua"))
      assert.is_nil((core.archive_read(archive, ".git/config")))
      assert.equal(library("MZ"), scratch.read(game .. "/out/windows/carom_core.dll"))
      local first = scratch.read(archive)
      assert.same({ ".git", "out" }, command.json(words).left_out)
      assert.is_true(first == scratch.read(game .. "/out/windows/game.love"))
    end)
  end)

  it("appends the game to a LÖVE for Windows, and brings its libraries", function()
    with_game(function(game, dll, folder)
      for _, name in ipairs({ "love.exe", "SDL2.dll", "license.txt", "readme.txt" }) do
        scratch.write(folder .. "/love/" .. name, "MZ " .. name)
      end
      command.json({
        "bundle",
        game,
        "--library",
        dll,
        "--love-windows",
        folder .. "/love",
        "--name",
        "My game",
      })
      local names = core.folder_list(game .. "/dist/windows")
      table.sort(names)
      assert.same({ ".", "..", "My game.exe", "SDL2.dll", "carom_core.dll", "license.txt" }, names)
      local archive = scratch.read(game .. "/dist/My game.love")
      assert.is_true("MZ love.exe" .. archive == scratch.read(game .. "/dist/windows/My game.exe"))
    end)
  end)

  it("refuses what could not run, and writes nothing", function()
    with_game(function(game, dll, folder)
      assert_fails({ "bundle", folder }, 1, "needs a main.lua")
      assert_fails({ "bundle", game, "--library", "LICENSE" }, 1, "not carom's library")
      assert_fails(
        { "bundle", game, "--library", scratch.write(folder .. "/5.4", "MZ luaopen_carom_core") },
        1,
        "Lua 5.4"
      )
      assert_fails({ "bundle", game, "--library", dll, "--name", "a/b" }, 2, "give --name")
      assert_fails({ "bundle", game, "--library", dll, "-o", game }, 2, "a folder of its own")
      assert.is_nil((core.path_inspect(game .. "/dist")))
    end)
  end)
end)
