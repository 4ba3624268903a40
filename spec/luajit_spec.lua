-- What LuaJIT's compiler needs of the library. Elsewhere these hold too, for want of a compiler.
local child_lua = require("spec.support.child_lua")
local core = require("carom.core")

describe("LuaJIT's compiler", function()
  it("is given no function that returns bool", function()
    local declarations = core.ffi_interface()
    assert.truthy(declarations:find("carom_body_move%("))
    assert.is_nil(declarations:match("bool carom_[%w_]+%("))
  end)

  it("can run out of snapshots anywhere in a move", function()
    local program = [[
      local carom = require("carom")
      local ball = carom.world():add(carom.sphere(1))
      local step = carom.vec3(1, 0, 0)
      for limit = 1, 60 do
        if jit and jit.status() then
          jit.flush()
          jit.opt.start("maxsnap=" .. limit, "hotloop=2")
        end
        for _ = 1, 20 do
          ball:move(step)
        end
      end
      io.write(("%d"):format(ball.position.x))]]
    assert.equal("1200", child_lua(program))
  end)
end)
