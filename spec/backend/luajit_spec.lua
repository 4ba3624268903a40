-- What LuaJIT's compiler needs of the library. Elsewhere these hold too, for want of a compiler.
local child_lua = require("spec.support.process.child_lua")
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

  it("is not needed for a trace with `into` to allocate nothing", function()
    local program = [[
      local carom = require("carom")
      local _ = jit and jit.off()
      local world, shape = carom.world(), carom.sphere(1)
      local from, to, near = carom.vec3(0, 0, 9), carom.vec3(0, 0, 0), world:add(shape, { position = { 0, 0, 5 } })
      local filter = { ignore = near, rotation = carom.quat(0, 0, 0, 1), back_faces = false }
      local trace = world:trace(from, to, shape, filter)
      world:add(shape)
      collectgarbage("stop")
      local before
      for _ = 1, 100 do
        world:trace(from, to, nil, nil, trace)
        world:trace(from, to, shape, "player", trace)
        world:trace(from, to, shape, filter, trace)
        before = before or collectgarbage("count")
      end
      io.write(("%d bytes, %s"):format((collectgarbage("count") - before) * 1024, tostring(trace.hit)))]]
    assert.equal("0 bytes, true", child_lua(program))
  end)
end)
