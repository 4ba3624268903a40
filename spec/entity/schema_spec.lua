-- A row that is added to the schema is all that a new field needs. Each case runs in a process of its own, which adds
-- its rows before the rest of carom is loaded.
local child_lua = require("spec.support.process.child_lua")

local PRELUDE = [[
local schema, sent = require("carom.entity.schema"), {}
local function set_mass(state, mass)
  state.mass, sent[state._slot] = mass, mass
end
for _, row in ipairs({
  { name = "mass", type = "number", default = 1, set = set_mass, needs_body = true, follows_class = true },
  { name = "spin", type = "vector", default = require("carom.vec3").zero },
  { name = "visible", type = "boolean", default = true },
  { name = "parent", type = "entity" },
  -- The entities of the stored snapshots have a script's field of this name.
  { name = "health", type = "number", default = 100 },
}) do
  table.insert(schema, row)
end
local carom = require("carom")
local function new_world()
  local world = carom.world()
  world:define("crate", { shape = carom.sphere(1) })
  return world, world:add(carom.box({ 0, 0, 0 }, { 1, 1, 1 }))
end
local function sent_for(entity)
  return sent[entity._slot] or 1
end
local world, floor = new_world()
]]

local function holds(program)
  assert.equal("done", child_lua(PRELUDE .. program .. " io.write('done')"))
end

describe("a new row of the schema", function()
  it("gives a field that has a default, is checked, and reaches its setter", function()
    holds([[
      local plain, heavy = world:spawn("crate"), world:spawn("crate", { mass = 5, spin = { 0, 0, 2 } })
      assert(plain.mass == 1 and plain.visible == true and heavy.spin == carom.vec3(0, 0, 2))
      assert(sent_for(heavy) == 5 and world:find({ spin = { 0, 0, 2 } })[1] == heavy)
      heavy.mass = nil
      assert(heavy.mass == 1 and sent_for(heavy) == 1)
      local _, message = pcall(function() heavy.mass = "much" end)
      assert(message:find("mass must be a finite number"), message)
    ]])
  end)

  it("takes its value from the class, also when that is defined again", function()
    holds([[
      world:define("anvil", { mass = 50 })
      local usual, changed = world:spawn("anvil"), world:spawn("anvil", { mass = 7 })
      assert(usual.mass == 50)
      world:define("anvil", { mass = 60 })
      assert(usual.mass == 60 and sent_for(usual) == 60 and changed.mass == 7)
    ]])
  end)

  it("counts in checksums, and comes back with a world or an entity", function()
    holds([[
      local crate, gone = world:spawn("crate"), world:spawn("crate", { mass = 3 })
      world.state.gone = gone
      gone:remove()
      local before, sum = world:snapshot(), world:checksum()
      for _, target in ipairs({ crate, floor }) do
        for name, value in pairs({ mass = 2, spin = carom.vec3(1, 0, 0), visible = false, parent = crate }) do
          local default, own = target[name], target:snapshot()
          target[name] = value
          assert(world:checksum() ~= sum, name)
          local after, other = world:snapshot(), new_world()
          assert(other:restore(after) and other:checksum() == world:checksum(), name)
          assert(other.state.gone.mass == 3 and sent_for(other:entity(target.id)) == target.mass)
          assert(world:restore(before) and target[name] == default and sent_for(target) == 1, name)
          assert(world:restore(after) and target[name] == value, name)
          assert(target:restore(own) and world:checksum() == sum, name)
        end
      end
    ]])
  end)

  it("is named where a replay differs in it", function()
    holds([[
      local path, other = os.tmpname(), new_world()
      world:spawn("crate")
      local recorder = assert(carom.replay.record(world, path))
      assert(recorder:step() and recorder:close())
      local report = carom.replay.play(other, path, { apply = function() other:entity(3).mass = 2 end })
      os.remove(path)
      assert(report.difference.field == "mass" and report.difference.entity == 3)
    ]])
  end)

  it("leaves an older snapshot as it is, even with a script's field of the same name", function()
    local OPEN = [[
      local old = require("spec.support.stored").empty({ history = 4 })
      assert(old:restore(require("spec.support.files.scratch").read("spec/fixtures/stored/world-1-luajit.snapshot")))
      assert(old.state.gone.health == 3)
      io.write(old:checksum(), " ", require("carom.core").digest({ old:snapshot() }))
    ]]
    local without = child_lua(OPEN)
    assert.matches("^%x+ %x+$", without)
    assert.equal(without, child_lua(PRELUDE .. OPEN))
  end)
end)
