local carom = require("carom")
local core = require("carom.core")
local facts = require("spec.support.files.map_facts")
local scratch = require("spec.support.files.scratch")
local text = require("spec.support.files.map_text")

local YARD, ARCH = "spec/fixtures/yard.map", "spec/fixtures/arch.map"

local TWO_OBJECTS = [[
v 0 0 0
v 1 0 0
v 0 2 0
v 0 0 3
f 1 2 3
o ramp
usemtl ice
f 1 2 4
o empty
o wall
usemtl brick
f 1 3 4
o ramp
f 2 3 4
]]

local function load_saved(suffix, bytes)
  local stem = os.tmpname()
  local map, message = carom.load(scratch.write(stem .. suffix, bytes))
  core.file_remove(stem .. suffix)
  os.remove(stem)
  return map, message, stem .. suffix
end

describe("a map", function()
  it("tells its format, units and size", function()
    local map = assert(carom.load(YARD))
    assert.same({ "map-valve220", "z", 32, {} }, { map.format, map.up, map.meter, map.warnings })
    assert.same({ classname = "item_health", origin = "-32.5 64 24" }, map.entities[4])
    assert.same({ -128, -128, -16, 128, 128, 64 }, facts.bounds(map))
    local stats = map:stats()
    assert.same({ 5, 0, 1 }, { stats.brushes, stats.triangles, stats.models })
    assert.is_true(stats.bytes > 0 and stats.bytes < 100000)
  end)

  it("gives the triangles of its world model, by contents", function()
    local map = assert(carom.load(YARD))
    assert.equal(3 * 12 * 9, #map:triangles())
    assert.equal(12 * 9, #map:triangles("water"))
    assert.equal(2 * 12 * 9, #map:triangles("player"))
  end)

  it("gives each named part as a shape, however its faces are spread through the file", function()
    local map = assert(carom.parse(TWO_OBJECTS))
    assert.same({ "ramp", "wall" }, map:model_names())
    assert.same({ 0, 0, 0, 1, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 0, 0, 0, 3 }, map:model("ramp"):triangles())
    assert.same({ 0, 0, 0, 0, 2, 3 }, facts.bounds(map:model("wall")))
    assert.is_true(rawequal(map:model("wall"), map:model("wall")))
    local world = carom.world({ up = "y", meter = 1 })
    world:add(map:model("ramp"))
    assert.equal("ice", world:trace({ 0.2, -1, 0.2 }, { 0.2, 1, 0.2 }).surface)
    assert.equal("brick", world:trace({ 0.2, 5, 0.2 }, { 0.2, 1, 0.2 }).surface)
  end)

  it("leaves its shapes usable when it is collected", function()
    local door = assert(carom.load(YARD)):model("*1")
    collectgarbage()
    collectgarbage()
    assert.equal(12 * 9, #door:triangles())
  end)

  it("raises for a model that it does not have", function()
    local map = assert(carom.load(YARD))
    for _, name in ipairs({ "*2", "*99999999999999999999999", "door", "" }) do
      local _, message = pcall(function()
        map:model(name)
      end)
      assert.matches("loading_spec.lua:%d+: name must be one of map:model_names", message)
    end
  end)

  it("is told by its content, whatever the file is called", function()
    local map = assert(load_saved(" château fort.BSP", text.world(text.cube())))
    assert.equal("map-standard", map.format)
  end)

  it("can be parsed with the size that love.filesystem.read adds", function()
    assert.equal("obj", assert(carom.parse(TWO_OBJECTS, #TWO_OBJECTS)).format)
  end)
end)

describe("the option", function()
  local slab = text.world(text.box({ 32, 64, 96 }, { 64, 128, 256 }))

  it("`up` and `meter` convert brushes, and leave the entities as written", function()
    local map =
      assert(carom.parse(slab .. text.entity("light", { origin = "1 2 3" }), { up = "y", meter = 1 }))
    assert.same({ "y", 1 }, { map.up, map.meter })
    assert.same({ 1, 3, -4, 2, 8, -2 }, facts.bounds(map))
    assert.equal("1 2 3", map.entities[2].origin)
  end)

  it("`up` and `meter` convert meshes and their parts, each without the other", function()
    assert.same({ 0, -3, 0, 1, 0, 2 }, facts.bounds(assert(carom.parse(TWO_OBJECTS, { up = "z" }))))
    assert.same(
      { 0, 0, 0, 0, 64, 96 },
      facts.bounds(assert(carom.parse(TWO_OBJECTS, { meter = 32 })):model("wall"))
    )
  end)

  it("`meter` loses no brush at any sensible scale", function()
    for _, meter in ipairs({ 0.001, 1, 100, 1e6 }) do
      local map = assert(carom.load(YARD, { meter = meter }))
      assert.same({}, map.warnings)
      assert.near(4 * meter, facts.bounds(map)[4], 1e-9 * meter)
    end
  end)

  it("`meter` cannot carry geometry out of range", function()
    assert.matches("more than 1e15 units", facts.refusal(slab, { meter = 1e15 }))
    assert.matches("more than 1e15 units", facts.refusal(TWO_OBJECTS, { meter = 1e15 }))
  end)

  it("`format` picks the reader", function()
    assert.equal("map-standard", assert(carom.parse(slab, { format = "map" })).format)
    assert.equal("map-standard", assert(carom.parse(slab, { format = "map-standard" })).format)
    assert.same({}, assert(carom.parse("\n", { format = "map" })).entities)
    assert.matches("not a BSP file", facts.refusal(slab, { format = "bsp" }))
    assert.matches("line 1: expected the '{' of an entity", facts.refusal(TWO_OBJECTS, { format = "map" }))
  end)

  it("`contents` is asked once for each surface", function()
    local asked = {}
    local map = assert(carom.load(YARD, {
      contents = function(name)
        asked[#asked + 1] = name
        return ({ floor = carom.mask("solid", "user1"), clip = false, ["{grate"] = "ladder" })[name]
      end,
    }))
    table.sort(asked)
    assert.same({ "*water1", "clip", "floor", "origin", "{grate" }, asked)
    assert.equal("solid water user1", facts.contents(map))
    assert.equal("ladder", facts.contents(map:model("*1")))
  end)

  it("`contents` overrides triangles, and brushes by any one side", function()
    local options = {
      contents = function(name)
        return name == "ice" and "water" or "solid"
      end,
    }
    assert.equal(9, #assert(carom.parse(TWO_OBJECTS, options)):triangles("water"))
    for _, paint in ipairs({ { top = "ice" }, { texture = "ice", top = "clip" } }) do
      assert.equal("water", facts.contents(assert(carom.parse(text.world(text.cube(paint)), options))))
    end
  end)

  for _, case in ipairs({
    { "up", "x" },
    { "meter", 0 },
    { "meter", 0 / 0 },
    { "format", "fbx" },
    { "curves", "no" },
    { "read", "folder" },
    { "contents", "water" },
    { "scale", 2 },
    { "contents", string.lower },
  }) do
    it(("`%s` raises at the caller's line for a wrong %s"):format(case[1], type(case[2])), function()
      local _, message = pcall(function()
        carom.load(YARD, { [case[1]] = case[2] })
      end)
      assert.matches("loading_spec.lua:%d+: options.*" .. case[1], message)
    end)
  end
end)

describe("a file that cannot be loaded", function()
  it("is named, with the cause", function()
    local map, message = carom.load("spec/fixtures/no such.map")
    assert.is_nil(map)
    assert.matches("^spec/fixtures/no such.map: No such file", message)
    assert.matches("^spec: it is a folder", select(2, carom.load("spec")))
  end)

  for _, case in ipairs({
    { "the file is empty", "" },
    { "the file is empty", "\239\187\191\r\n" },
    { "line 4: the text is cut off", text.world(text.cube()):sub(1, 40) },
    { "it holds only comments", "// Game: Quake\n// Format: Val" },
    { "unknown format", "Dear diary,\n" },
    { "unknown format", "\127ELF\2\1\1\0\0\0\0\0" },
    { "it is a zip archive", "PK\3\4\20\0\0\0" },
    { "it is a .pak archive", "PACK\12\0\0\0\0\0\0\0" },
    { "it is a PNG image", "\137PNG\r\n\26\n\0\0\0\13" },
    { "it is a Git LFS pointer", "version https://git-lfs.github.com/spec/v1\n" },
    { "Source .vmf maps are not supported", "versioninfo\n{\n}\n" },
    { "Doom 3 .map files are not supported", "Version 2\n{\n}\n" },
    { "FBX is not supported", "Kaydara FBX Binary  \0\26\0" },
  }) do
    it("says " .. case[1], function()
      local map, message, path = load_saved(".map", case[2])
      assert.is_nil(map)
      assert.equal(path .. ": " .. case[1], message:sub(1, #path + 2 + #case[1]))
    end)
  end
end)

describe("a map past a limit", function()
  it("is refused for its entities", function()
    assert.matches("too many entities: the limit is 262144", facts.refusal(("{}"):rep(262145)))
  end)

  it("is refused for its brushes, even with no space between them", function()
    assert.matches("too many brushes: the limit is 1048576", facts.refusal(text.world(("{}"):rep(1048577))))
  end)

  it("is refused for its models", function()
    assert.matches("too many brush models: the limit is 65536", facts.refusal(("{{}}"):rep(65538)))
  end)

  it("is refused for the sides of one brush", function()
    local side = text.sides({ 0, 0, 0 }, { 8, 8, 8 }, {})[1] .. "\n"
    assert.equal(
      "map data: line 3: too many sides on one brush: the limit is 1024",
      facts.refusal(text.world("{\n", side:rep(1025), "}\n"))
    )
  end)

  it("is refused for a few patches that ask for millions of triangles", function()
    local dome = text.patch("a", 3, 3, function(column, row)
      return 1e6 * column, 1e6 * row, 1e6 * (column % 2 + row % 2)
    end)
    assert.matches("line %d+: too many patch triangles", facts.refusal(text.world(dome:rep(200))))
  end)

  it("only counts further warnings", function()
    local warnings = assert(carom.parse(text.world(("{}\n"):rep(1500)))).warnings
    assert.equal(1001, #warnings)
    assert.equal("and 500 more warnings", warnings[1001])
  end)
end)

describe("a failed allocation", function()
  local settled_memory = require("spec.support.held")

  local function with_allocations(count, action)
    core.fail_allocations(count)
    local finished, result, message = pcall(action)
    core.fail_allocations(-1)
    return finished, result, message
  end

  for name, load in pairs({
    ["brushes and layers"] = function()
      return carom.load(YARD, {
        contents = function()
          return "solid"
        end,
      })
    end,
    ["patches"] = function()
      return carom.load(ARCH)
    end,
    ["decoded text and warnings"] = function()
      return carom.parse('{\r"a" "\233\r\nb"\r"a" "2"\r{\r}\r}')
    end,
    ["parts"] = function()
      return carom.parse(TWO_OBJECTS)
    end,
  }) do
    it("anywhere in " .. name .. " is a message, and leaks nothing", function()
      local expected = facts.all(assert(load()))
      local before, count = settled_memory(), 0
      repeat
        local finished, map, message = with_allocations(count, load)
        assert(finished, map)
        if map then
          assert.same(expected, facts.all(map))
        else
          assert.matches("out of memory$", message)
          assert.equal(before, core.memory_in_use())
        end
        count = count + 1
      until map
      assert.is_true(count > 10)
    end)
  end

  it("while a part is built raises, and leaks nothing", function()
    local map = assert(carom.parse(TWO_OBJECTS))
    local before, count = settled_memory(), 0
    repeat
      local finished, result = with_allocations(count, function()
        return map:model("ramp")
      end)
      if not finished then
        assert.matches("out of memory", result)
        assert.equal(before, core.memory_in_use())
      end
      count = count + 1
    until finished
    assert.is_true(count > 3)
    assert.equal(18, #map:model("ramp"):triangles())
  end)
end)
