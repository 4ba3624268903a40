local carom = require("carom")
local command = require("spec.support.process.command")
local map_text = require("spec.support.files.map_text")
local scratch = require("spec.support.files.scratch")
local text = require("carom.cli.text")

local FOUNDRY = "maps/foundry.map"

-- A floor whose top is at z = 0.
local function slab(texture)
  return map_text.box({ -512, -512, -16 }, { 512, 512, 0 }, texture)
end

local function point(classname, origin)
  return map_text.entity(classname, { origin = origin })
end

local FLOOR = map_text.world(slab("floor"))

-- Calls `action` with the paths of files that hold these texts.
local function with_files(texts, action)
  scratch.within(function(folder)
    local paths = {}
    for i, bytes in ipairs(texts) do
      paths[i] = scratch.write(("%s/file%d"):format(folder, i), bytes)
    end
    action(paths[1], paths[2])
  end)
end

local function assert_fails(words, wanted_code, cause)
  local output, complaints, code = command.run(words)
  assert.same({ "", wanted_code }, { output, code }, complaints)
  assert.truthy(complaints:find(cause, 1, true), complaints)
end

describe("carom", function()
  it("lists its commands, and has help for each", function()
    local output, complaints, code = command.run({ "--help" })
    assert.same({ "", 0 }, { complaints, code })
    for _, name in ipairs({ "run", "info", "trace", "export" }) do
      assert.matches("\n +" .. name .. " ", output)
      assert.matches("^Usage: carom " .. name .. ".*%-%-json", (command.run({ name, "--help" })))
    end
  end)

  it("gives the version of the module, which is the rockspec's", function()
    assert.equal(("carom %s (%s)\n"):format(carom.version, carom.simd), (command.run({ "--version" })))
    local rockspec = scratch.read(("rockspec/carom-%s-1.rockspec"):format(carom.version))
    assert.truthy(rockspec:find(('url = "carom-%s.tar.gz"'):format(carom.version), 1, true))
  end)

  it("exits with 2 on a wrong command line, and says what is wrong", function()
    assert_fails({}, 2, "a command is required")
    assert_fails({ "run" }, 2, "Usage: carom run")
    assert_fails({ "run", FOUNDRY, "--seconds", "-1" }, 2, "'-1' is not a number from 0 to")
    assert_fails({ "run", FOUNDRY, "--seconds", "nan" }, 2, "'nan' is not a number")
    assert_fails({ "run", FOUNDRY, "--projectiles", "1.5" }, 2, "not a whole number")
    assert_fails({ "trace", FOUNDRY, "0,0", "0,0,0" }, 2, "'0,0' is not a point")
    assert_fails({ "trace", FOUNDRY, "0,0,0", "0,0,1", "--mask", "solid,jam" }, 2, "'jam' is not one of")
    assert_fails({ "trace", FOUNDRY, "0,0,0", "0,0,1", "--box", "1,1,1", "0,0,0" }, 2, "--box: ")
    assert_fails({ "export", FOUNDRY, "--json" }, 2, "--json needs --output")
  end)

  it("exits with 1 on a file that it cannot read or write, and names it", function()
    assert_fails({ "info", "absent.bsp", "--json" }, 1, "carom: absent.bsp: ")
    assert_fails({ "info", "LICENSE" }, 1, "carom: LICENSE: ")
    assert_fails({ "run", FOUNDRY, "absent.lua" }, 1, "absent.lua")
    assert_fails({ "export", FOUNDRY, "-o", "absent/level.obj" }, 1, "absent/level.obj: ")
  end)

  it("exits with 1 when its standard output cannot be written", function()
    assert_fails({ "info", FOUNDRY, after = "1</dev/null" }, 1, "standard output: ")
  end)
end)

describe("carom info", function()
  it("describes a map, and finds the sample by its bare name", function()
    local report, code = command.json({ "info", "foundry.map" })
    assert.same(
      { 0, "The Foundry", "map-standard", {} },
      { code, report.title, report.format, report.warnings }
    )
    assert.same({ { -528, -400, -80 }, { 864, 400, 400 } }, { report.mins, report.maxs })
    assert.same({ classname = "foundry_worker", count = 1 }, report.classes[1])
    assert.matches("\n  item_health +4\n", (command.run({ "info", FOUNDRY })))
  end)

  it("converts units", function()
    local report = command.json({ "info", FOUNDRY, "--up", "y", "--meter", "1" })
    assert.same({ "y", 1, { 27, 12.5, 12.5 } }, { report.up, report.meter, report.maxs })
  end)
end)

describe("carom trace", function()
  it("reports a hit, and takes negative coordinates", function()
    assert.same({
      hit = true,
      fraction = 0.479875,
      position = { -495.875, -32, 64 },
      point = { -512, -32, 64 },
      normal = { 1, 0, 0 },
      surface = "brick",
      contents = { "solid" },
      entity = "worldspawn",
      start_solid = false,
      all_solid = false,
    }, (command.json({ "trace", FOUNDRY, "-16,-32,64", "-1016 -32 64", "--sphere", "16" })))
  end)

  it("reports a miss as a success", function()
    local output, _, code = command.run({ "trace", FOUNDRY, "0,0,64", "0,0,32.5" })
    assert.equal(0, code)
    assert.matches("^hit +no\nfraction +1\nposition +0 0 32.5\nstart solid +no\n", output)
  end)

  it("sweeps each shape", function()
    local function height(...)
      return command.json({ "trace", FOUNDRY, "0,0,64", "0,0,-64", ... }).position[3]
    end
    assert.equal(24.125, height("--box", "-16,-16,-24", "16,16,32"))
    assert.equal(28.125, height("--capsule", "16", "56"))
  end)

  it("meets doors, and what the mask names", function()
    assert.equal("func_door", command.json({ "trace", FOUNDRY, "400,-224,64", "600,-224,64" }).entity)
    local report = command.json({ "trace", FOUNDRY, "96,-160,64", "96,-160,-99", "--mask", "solid,liquid" })
    assert.same({ "lava" }, report.contents)
  end)
end)

describe("carom export", function()
  it("writes geometry that loads again and stops the same rays", function()
    with_files({ "" }, function(path)
      local report = command.json({ "export", FOUNDRY, "-o", path })
      assert.equal(scratch.read(path), (command.run({ "export", FOUNDRY })))
      local exported = assert(carom.load(path))
      assert.same({ 4, report.triangles }, { #exported:model_names(), exported:stats().triangles })
      local before = carom.world(assert(carom.load(FOUNDRY)))
      local after = carom.world(exported, { skin = before.skin })
      before:spawn_map()
      for _ = 1, 200 do
        local to = carom.vec3(before:random() - 0.5, before:random() - 0.5, before:random() - 0.5) * 1e4
        assert.near(0, before:trace({ 0, 0, 64 }, to).point:distance(after:trace({ 0, 0, 64 }, to).point), 1)
      end
    end)
  end)

  it("writes triggers on request", function()
    local output = command.run({ "export", FOUNDRY, "--mask", "trigger" })
    assert.equal(4, select(2, output:gsub("\no trigger_", "")))
    assert.equal(4 * 12, select(2, output:gsub("\nf ", "")))
  end)
end)

describe("carom run", function()
  it("runs the sample level with its script", function()
    local report, code = command.json({ "run", "foundry.map", "foundry.lua", "--seconds", "3" })
    assert.same({ 0, 180, carom.simd }, { code, report.ticks, report.simd })
    assert.same(
      { 10, 10, 0, 0 },
      { report.items, report.items_landed, report.items_in_solid, report.projectiles }
    )
    assert.is_true(report.impacts > 0 and report.touches > 0 and report.ticks_per_second > 0)
  end)

  it("runs the standard classes without a script, and throws projectiles", function()
    local report = command.json({ "run", FOUNDRY, "--seconds", "1" })
    assert.same({ "carom.quake", 10, 0 }, { report.script, report.items_landed, report.items_in_solid })
    assert.same({ 100, 0, 0 }, { report.projectiles, report.projectiles_in_solid, report.projectiles_lost })
  end)

  it("counts each item, impact and touch once", function()
    local map = FLOOR
      .. point("item_a", "0 0 64")
      .. point("item_a", "64 0 -4")
      .. point("item_a", "128 0 999")
      .. point("dart", "0 0 9")
      .. point("target", "-64 0 9")
    local script = [[
      local carom, behaviours = require("carom"), require("carom.behaviours")
      local cube = carom.box({ -8, -8, -8 }, { 8, 8, 8 })
      return {
        item = { shape = cube, contents = "trigger", spawn = behaviours.drop_to_floor, touch = function() end },
        item_a = { extends = "item", touch = function(self, ...) self.world:class("item").touch(self, ...) end },
        target = { shape = cube, contents = "body" },
        dart = { shape = cube, update = function(self)
          if self.world.tick == 3 then self:move({ -100, 0, 0 }) end
        end },
      }]]
    with_files({ map, script }, function(map_path, script_path)
      local report = command.json({ "run", map_path, script_path, "--seconds", "1", "--tick-rate", "10" })
      assert.same(
        { 3, 1, 1, 1 },
        { report.items, report.items_landed, report.items_in_air, report.items_in_solid }
      )
      assert.same({ 10, 1, 3 }, { report.ticks, report.impacts, report.touches })
    end)
  end)

  it("counts the projectiles that rest and those that fall off, on a map with no spawn point", function()
    with_files({ FLOOR, "return {}" }, function(map, script)
      local report = command.json({ "run", map, script, "--projectiles", "20" })
      assert.equal(20, report.projectiles_at_rest + report.projectiles_lost)
      assert.is_true(report.projectiles_at_rest > 0 and report.projectiles_lost > 0)
    end)
  end)

  it("keeps what a script prints out of the JSON", function()
    with_files({ 'print("a", 1) io.write("b") return {}' }, function(script)
      local output, complaints = command.run({ "run", FOUNDRY, script, "--seconds", "0", "--json" })
      assert.same({ "{", "a\t1\nb" }, { output:sub(1, 1), complaints })
    end)
  end)

  it("exits with 1 on a script's mistake, and says where it is", function()
    for script, cause in pairs({
      ["return {"] = "file1:1:",
      ["local classes = {}"] = "must return a table of classes, not nil",
      ["return { light = { shape = 1 } }"] = 'file1: class "light".shape',
      ["return { light = { update = function() error('dark') end } }"] = "file1:1: dark\n  ",
    }) do
      with_files({ script }, function(path)
        assert_fails({ "run", FOUNDRY, path }, 1, cause)
      end)
    end
  end)
end)

describe("a name from a map", function()
  it("keeps well-formed UTF-8, and spells out other bytes", function()
    for _, kept in ipairs({ "é", "溶鉱炉", "\240\159\148\165", "\244\143\191\191", "a\\b" }) do
      assert.equal(kept, text.line(kept))
    end
    assert.equal("\\xC0\\xAF \\xED\\xA0\\x80", text.unicode("\192\175 \237\160\128"))
    assert.equal(
      "\\xF4\\x90\\x80\\x80 é\\xA9 \\xE2\\x82é",
      text.unicode("\244\144\128\128 é\169 \226\130é")
    )
  end)

  it("has no control characters on a terminal, and is one word in OBJ", function()
    assert.equal("\\x00\\x0A\\x7F\\xC2\\x9B\\xE2\\x80\\xAE", text.line("\0\n\127\194\155\226\128\174"))
    assert.equal("a\\x20\\x23b\\x5C", text.word("a #b\\"))
  end)

  it("stays text in each command", function()
    local name = "a\27[2J\tv 1 #\194\155é"
    local map = map_text.world(slab("*water")) .. map_text.entity(name, slab("\27]0;é"))
    with_files({ map }, function(path)
      assert.equal(name, command.json({ "info", path }).classes[1].classname)
      assert.equal("\27]0;é", command.json({ "trace", path, "0,0,9", "0,0,-9" }).surface)
      for _, words in ipairs({
        { "info", path },
        { "info", path, "--json" },
        { "trace", path, "0,0,9", "0,0,-9" },
        { "export", path },
        { "info", path .. name .. "\255\n" },
      }) do
        local output, complaints = command.run(words)
        local printed = output .. complaints
        assert.truthy(printed:find("é"), printed)
        assert.falsy(printed:gsub("é", ""):find("[^ -~\n]"), printed)
      end
      local exported = assert(carom.parse((command.run({ "export", path }))))
      assert.same({ "a\\x1B[2J\\x09v\\x201\\x20\\x23\\xC2\\x9Bé.2" }, exported:model_names())
    end)
  end)
end)
