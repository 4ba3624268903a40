-- The check of layers, on made-up checkouts.
local findings_in = require("spec.layers.rules")
local scratch = require("spec.support.files.scratch")

local SOUND = {
  ["docs/reference.md"] = 'local carom = require "carom"\n`require "carom.nav"` gives `nav`.',
  ["src/carom.h"] = "#include <stddef.h>",
  ["src/base/vec.h"] = '#include "carom.h"',
  ["src/formats/load.h"] = '#include "base/vec.h"',
  ["src/world/body.h"] = '#include "base/vec.h"',
  ["src/world/body.c"] = '#include "world/body.h"',
  ["src/world/query.h"] = '#include "world/body.h"',
  ["src/binding/core.c"] = '#include "formats/load.h"\n#include "world/query.h"',
  ["lua/carom/init.lua"] = 'require("carom.world")',
  ["lua/carom/vec3.lua"] = '-- Users get it by require("carom").\n--[[\nrequire("carom.world") ]]',
  ["lua/carom/entity/class.lua"] = 'require("carom.vec3")',
  ["lua/carom/world/init.lua"] = 'require("carom.entity.class") require("carom.world.clock")',
  ["lua/carom/world/clock.lua"] = 'require("carom.core")',
  ["lua/carom/quake/init.lua"] = 'require("carom.quake." .. family)',
  ["lua/carom/quake/doors.lua"] = 'require("carom") require("carom.nav") require("bit")',
}

local function findings_with(files)
  return scratch.within(function(root)
    for _, set in ipairs({ SOUND, files }) do
      for name, text in pairs(set) do
        scratch.write(root .. "/" .. name, text)
      end
    end
    return findings_in(root)
  end)
end

describe("the check of layers", function()
  it("finds nothing in a sound checkout", function()
    assert.same({}, findings_with({}))
  end)

  it("finds a loop over constants that an older LuaJIT may cut short", function()
    local function findings(list)
      return findings_with({ ["lua/carom/loop.lua"] = ("do\n  for _ in ipairs(%s) do end\nend"):format(list) })
    end
    assert.equal(1, #findings('{ 1, -2.5, "a b" }'))
    assert.same({}, findings("{ 1, other }"))
    assert.same({}, findings("{ ... }"))
  end)

  it("takes a C file with its header, however the include is spelt", function()
    assert.same(
      { "a circle of C modules: world/body -> world/query -> world/body" },
      findings_with({ ["src/world/body.c"] = '#  include "query.h"' })
    )
  end)

  it("holds the C folders to their order, and keeps formats from the world", function()
    assert.same(
      {
        "src/collide/ray.c includes world/body.h, but collide may not depend on world",
        "src/extra has no place in the order of spec/layers/rules.lua",
        "src/world/state.c includes formats/load.h, but world may not depend on formats",
      },
      findings_with({
        ["src/collide/ray.c"] = '#include "../world/body.h"',
        ["src/extra/thing.c"] = '#include "base/vec.h"',
        ["src/world/state.c"] = '#include "formats/load.h"',
      })
    )
  end)

  it("finds a circle of Lua modules, through a late or a computed require too", function()
    assert.same(
      {
        "a circle of Lua modules: carom.quake -> carom.quake.doors -> carom.quake",
        "a circle of Lua modules: carom.world -> carom.world.clock -> carom.world",
      },
      findings_with({
        ["lua/carom/quake/doors.lua"] = "require 'carom.quake'",
        ["lua/carom/world/clock.lua"] = 'return function() pcall(require, "carom.world") end',
      })
    )
  end)

  it("finds a circle of Lua folders whose modules make none", function()
    assert.same(
      { "a circle of Lua folders: entity -> world -> entity" },
      findings_with({ ["lua/carom/entity/life.lua"] = 'require("carom.world.clock")' })
    )
  end)

  for _, folder in ipairs({ "behaviours", "quake", "net" }) do
    it("keeps private modules from " .. folder, function()
      assert.same(
        { ("carom.%s.mine requires carom.vec3, which is private"):format(folder) },
        findings_with({ ["lua/carom/" .. folder .. "/mine.lua"] = 'require("carom.vec3")' })
      )
    end)
  end
end)
