local carom = require("carom")
local work = require("spec.support.work")

local function make_world(count)
  local world, things = carom.world(), {}
  world:define({ thing = {}, rare = {} })
  for index = 1, count do
    things[index] = world:spawn("thing", { keys = { targetname = "t" .. index } })
  end
  return world, things
end

local function ids(entities)
  local list = {}
  for index, each in ipairs(entities) do
    list[index] = each.id
  end
  return list
end

-- Enough look-ups for the world to build its index.
local function look_often(world)
  for _ = 1, 80 do
    world:find({ targetname = "t1" })
  end
end

describe("world:find", function()
  it("does the same work for a name, however many other entities there are", function()
    work.assert_linear(50, function(count)
      local world = make_world(count)
      return function()
        for index = 1, count do
          local name = "t" .. index
          assert(world:find({ targetname = name })[1].keys.targetname == name)
          local rare = world:spawn("rare")
          assert(world:find("rare")[1] == rare)
          rare:remove()
        end
      end
    end)
  end)

  it("follows every way of renaming, to names that others have too", function()
    local world, things = make_world(12)
    local function name()
      return "t" .. world:random(4)
    end
    -- stylua: ignore
    local changes = {
      function(self) (self.keys or {}).targetname = name() end,
      function(self) self.keys = { targetname = name() } end,
      function(self) self.keys = { classname = "rare" } end,
      function(self) self.keys = nil end,
      function(self) self.targetname = name() end,
      function(self) self.targetname = nil end,
      function(self) assert(self:restore(self:snapshot())) end,
      function(self, place) self:remove() things[place] = world:spawn("rare", { targetname = name() }) end,
    }
    for round = 1, 600 do
      local place = world:random(#things)
      changes[world:random(#changes)](things[place], place)
      local field, value = "targetname", name()
      if round % 5 == 0 then
        field, value = "classname", "rare"
      end
      local found, expected = world:find({ [field] = value }), {}
      for _, each in ipairs(world:entities()) do
        local is_named = each[field] == value or each.keys and each.keys[field] == value
        expected[#expected + 1] = is_named and each.id or nil
      end
      assert.same(expected, ids(found))
      world:find("thing")
    end
  end)

  it("follows a class's name, and a keys table that the script kept", function()
    local world, things = make_world(3)
    local keys = things[2].keys
    look_often(world)
    keys.targetname = "new"
    assert.same({}, world:find({ targetname = "t2" }))
    assert.same({ things[2].id }, ids(world:find({ targetname = "new" })))
    look_often(world)
    keys.targetname = "t1"
    world:step()
    assert.same({ things[1].id, things[2].id }, ids(world:find({ targetname = "t1" })))
    look_often(world)
    world:define("thing", { targetname = "t1", keys = {} })
    assert.equal(3, #world:find({ targetname = "t1" }))
    assert.equal(keys, things[2].keys)
  end)

  it("leaves no trace in snapshots, checksums or removed entities", function()
    local world, things = make_world(3)
    things[1].targetname = "own"
    local bytes, own_bytes, checksum = world:snapshot(), things[1]:snapshot(), world:checksum()
    look_often(world)
    assert.same({ own_bytes, bytes }, { things[1]:snapshot(), world:snapshot() })
    look_often(world)
    things[1]:remove()
    assert.same({ "own", "t1" }, { things[1].targetname, things[1].keys.targetname })
    things[2].targetname = "later"
    look_often(world)
    assert(world:restore(bytes))
    look_often(world)
    assert.equal(checksum, world:checksum())
    look_often(world)
    local checkpoint = world:checkpoint()
    things[2].keys.targetname = "t1"
    look_often(world)
    world:rewind(checkpoint)
    assert.same({ things[2].id }, ids(world:find({ targetname = "t2" })))
    assert.equal(checksum, world:checksum())
  end)
end)
