-- The example's server and client as processes of their own, over UDP on a free port of localhost.
local interpreter = require("spec.support.process.interpreter")
local scratch = require("spec.support.files.scratch")

local OWN = ("LUA_PATH=%s LUA_CPATH=%s %s"):format(
  scratch.quote(package.path),
  scratch.quote(package.cpath),
  interpreter
)

-- The other Lua, if this checkout has been built for it.
local function other_lua()
  local name = jit and "lua5.4" or "luajit"
  local built = not os.getenv("LD_PRELOAD") and io.open(("build/%s/carom/core.so"):format(name))
  return built
    and built:close()
    and ("LUA_PATH='lua/?.lua;lua/?/init.lua;;' LUA_CPATH='build/%s/?.so;;' %s"):format(name, name)
end

local function play(client_lua, client_words)
  local command = "timeout 120 env %s lua/examples/arena/server.lua --port 0 --visits 1 --timeout 60 2>&1"
  local server = assert(io.popen(command:format(OWN)))
  local greeting = server:read("*l")
  local port = assert(greeting:match("^listening on port (%d+)$"), greeting)
  local client = assert(io.popen(("%s %s 2>&1"):format(client_lua, client_words:format(port))))
  local said = client:read("*a")
  client:close()
  local logged = server:read("*a")
  server:close()
  assert.matches("^fighter %d+ left after %d+ hits: the client left\n$", logged)
  return said
end

describe("the arena example", function()
  it("is played by a client on the other Lua", function()
    local lua = other_lua()
    if not lua then
      return pending("the other Lua has no plain build here")
    end
    local said = play(lua, "lua/examples/arena/client.lua --port %s --seconds 1 --timeout 60")
    assert.matches("welcome to the foundry\nfighter %d+ says: hello\n", said)
    assert.is_true(tonumber(said:match("saw 4 fighters, ran (%d+) units")) > 20, said)
  end)

  it("is joined by the game of the LÖVE example", function()
    local program = [[
      package.path = "lua/examples/first_person/?.lua;" .. package.path
      local map = assert(require("carom").load("maps/foundry.map", { draw = true, up = "z", meter = 32 }))
      local game = require("online").new(map, %s)
      local start = game:eye(1)
      for _ = 1, 20 do
        game:turn(0.01, 0)
        game:throw()
        game:update(1 / 60, { ahead = 1, right = 0, jump = false, crouch = false })
        require("socket").sleep(1 / 60)
      end
      print(#game.world:find("fighter"), game:eye(0.5) ~= start)
      game:leave()
    ]]
    assert.equal("4\ttrue\n", play(OWN, "-e " .. scratch.quote(program)))
  end)
end)
