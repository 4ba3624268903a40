local carom = require("carom")
local text = require("spec.support.files.map_text")

local function with_keys(keys, class, options)
  local world = carom.world(assert(carom.parse(text.world(text.cube()))), options)
  world:define("thing", class or {})
  return world:spawn("thing", { keys = keys })
end

local function read(value, kind)
  return with_keys({ it = value }):key("it", kind, "default")
end

describe("entity:key", function()
  it("reads booleans", function()
    for _, word in ipairs({ "1", "-1", "2.5", "true", " Yes ", "ON", true }) do
      assert.is_true(read(word, "boolean"))
    end
    for _, word in ipairs({ "0", "0.0", "False", "no", "off", false }) do
      assert.is_false(read(word, "boolean"))
    end
    for _, word in ipairs({ "", "maybe", "1 1", {} }) do
      assert.equal("default", read(word, "boolean"))
    end
  end)

  it("reads colours on either scale", function()
    for _, word in ipairs({ "1 0.2 0", "255 51 0", "255 51 0 200", "#FF3300" }) do
      assert.equal(carom.vec3(1, 0.2, 0), read(word, "color"))
    end
    for _, word in ipairs({ "red", "1 1", "-1 0 0", "#fff" }) do
      assert.equal("default", read(word, "color"))
    end
  end)

  it("reads flags", function()
    assert.same({ [1] = true, [4] = true, [2048] = true }, read("2053", "flags"))
    assert.same({ [2 ^ 31] = true }, read("-2147483648", "flags"))
    assert.same({}, read("0", "flags"))
    assert.equal("default", read("1.5", "flags"))
  end)

  it("takes the kind and the default from the declaration, in the world's units", function()
    local keys = {
      speed = { kind = "length", default = 64 },
      offset = { kind = "point", default = { 0, 0, 32 } },
      lit = { kind = "boolean", default = true },
      dark = { kind = "boolean", default = false },
      sound = { kind = "choice", default = 1, choices = { [0] = "None", [1] = "Stone", wood = "Wood" } },
      spawnflags = { kind = "flags", flags = { [4] = "toggle" } },
      target = { kind = "target" },
    }
    local thing = with_keys({ sound = "7" }, { editor = { keys = keys } }, { up = "y", meter = 1 })
    assert.same({ 2, true, false, 1, {} }, {
      thing:key("speed"),
      thing:key("lit"),
      thing:key("dark"),
      thing:key("sound"),
      thing:key("spawnflags"),
    })
    assert.equal(carom.vec3(0, 1, 0), thing:key("offset"))
    assert.is_nil(thing:key("target"))
    assert.is_nil(thing:key("speed", "length"))
    thing.keys = { speed = "16", lit = "0", sound = "wood", spawnflags = "4" }
    assert.same({ 0.5, false, "wood" }, { thing:key("speed"), thing:key("lit"), thing:key("sound") })
    assert.same({ [4] = true, toggle = true }, thing:key("spawnflags"))
    assert.error_matches(function()
      thing:key("sped")
    end, "does not declare")
  end)
end)

describe("a class's editor table", function()
  it("is inherited key by key and flag by flag, and follows a parent that is defined again", function()
    local world = carom.world()
    local function parent(speed)
      local keys = { speed = { kind = "number", default = speed }, wait = { kind = "number" } }
      keys.spawnflags = { kind = "flags", flags = { "one", "two" } }
      return { editor = { kind = "base", keys = keys } }
    end
    local flags = { kind = "flags", flags = { [2] = false, [4] = "four" } }
    world:define({
      parent = parent(1),
      child = { extends = "parent", editor = { keys = { wait = false, spawnflags = flags } } },
    })
    local child = world:spawn("child", { keys = { spawnflags = "7" } })
    assert.same({ true, true, [4] = true, one = true, four = true }, child:key("spawnflags"))
    assert.equal(1, child:key("speed"))
    assert.is_false((pcall(child.key, child, "wait")))
    world:define("parent", parent(2))
    assert.equal(2, child:key("speed"))
  end)

  it("is no part of an entity or a snapshot", function()
    local thing = with_keys({}, { speed = 1, editor = { kind = "point", help = "A thing." } })
    assert.is_nil(thing.editor)
    assert.equal(with_keys({}).world:snapshot(), thing.world:snapshot())
  end)

  it("alone does not change what a map's entities are", function()
    local map = assert(carom.parse(text.world() .. text.entity("wall", text.cube())))
    local plain, declared = carom.world(map), carom.world(map)
    declared:define("wall", { editor = { kind = "brush" } })
    plain:spawn_map()
    declared:spawn_map()
    assert.is_true(declared:overlaps({ 8, 8, 8 }))
    assert.equal(plain:checksum(), declared:checksum())
  end)

  it("stays an ordinary field unless it is a declaration", function()
    local own = { kind = "vim", color = { 1, 2, 3 }, keys = { "w", jump = { code = 32 } } }
    local thing = with_keys({}, { editor = own })
    assert.same(own, thing.editor)
    assert.not_equal(own, thing.editor)
    assert.not_equal(with_keys({}).world:checksum(), thing.world:checksum())
  end)

  it("has its mistakes named when it is used", function()
    for message, editor in pairs({
      ["editor.keys.a.kind must be one of"] = { keys = { a = { kind = "float" } } },
      ["a.default must be a"] = { keys = { a = { kind = "number", default = "fast" } } },
      ["one of the choices"] = { keys = { a = { kind = "choice", choices = { "x" }, default = 2 } } },
      ["the value of one bit"] = { keys = { a = { kind = "flags", flags = { "x", "y", "z" } } } },
      ["has no choices"] = { keys = { a = { kind = "number", choices = {} } } },
      ["low corner first"] = { size = { { 1, 1, 1 }, { 0, 0, 0 } } },
      colour = { colour = { 1, 1, 1 } },
    }) do
      editor.kind = "point"
      local thing = with_keys({}, { editor = editor })
      assert.error_matches(function()
        thing:key("a")
      end, message, 1, true)
    end
  end)
end)
