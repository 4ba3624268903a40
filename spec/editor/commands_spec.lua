local command = require("spec.support.process.command")
local scratch = require("spec.support.files.scratch")
local text = require("spec.support.files.map_text")

local GUIDE = scratch.read("docs/editor.md")
local GAME = GUIDE:match("```lua\n(.-)```")

local TOWER = "// Game: Tower\n// Format: Standard\n"
  .. text.world({ _tb_def = "builtin:entities.fgd" }, text.box({ -128, -64, -16 }, { 512, 64, 0 }))
  .. text.entity("info_player_start", { origin = "-64 0 24", angle = "0" })
  .. text.entity("light", { origin = "0 0 96", mangle = "0 -90 0", light = "300" })
  .. text.entity("trigger_once", { target = "west" }, text.box({ 0, -64, 0 }, { 8, 64, 64 }, "trigger"))
  .. text.entity("gate", { targetname = "west", speed = "300" }, text.box({ 96, -64, 0 }, { 104, 64, 128 }))

local function in_folder(title, test)
  it(title, function()
    scratch.within(test)
  end)
end

local function fgd(folder, classes, ...)
  return command.run({ "fgd", scratch.write(folder .. "/game.lua", "return " .. classes), ... })
end

describe("the editor's guide", function()
  in_folder("has commands that work", function(folder)
    scratch.write(folder .. "/game.lua", GAME)
    scratch.write(folder .. "/tower.map", TOWER)
    for line in GUIDE:match("```sh\n(.-)```"):gmatch("carom ([^\n]+)") do
      local words = {}
      for word in line:gmatch("%S+") do
        words[#words + 1] = word:find(".", 1, true) and folder .. "/" .. word:gsub("^~/", "") or word
      end
      local output, complaints, code = command.run(words)
      assert.same({ "", 0 }, { complaints, code }, output)
    end
    local home = folder .. "/.TrenchBroom/games/Tower/"
    local config = require("dkjson").decode(scratch.read(home .. "GameConfig.cfg"))
    assert.same({ 9, "Tower" }, { config.version, config.name })
    assert.matches("@SolidClass = gate", scratch.read(home .. config.entities.definitions[1]))
  end)

  in_folder("has a loop that draws the reader's own level, and walks through its gate", function(folder)
    folder = folder:gsub("\\", "/")
    local loop = GUIDE:match("```lua\n.-```lua\n(.-)```"):gsub("maps/foundry%.(%a+)", {
      map = scratch.write(folder .. "/tower.map", TOWER),
      lua = scratch.write(folder .. "/game.lua", GAME),
    })
    local world, player, models = assert(load(loop .. "return world, player, models"))()
    local gate = world:find("gate")[1]
    assert.is_true(player.position.x > 128)
    assert.equal(128, gate.position.z)
    assert.equal(36, #models[gate.keys.model][1].indices)
  end)
end)

describe("carom fgd", function()
  in_folder("writes each kind of key, with what the class inherits", function(folder)
    local output, complaints = fgd(
      folder,
      [[{
        silent = {},
        base = { editor = { kind = "base", color = { 255, 1, 0 }, keys = { id = { kind = "name" } } } },
        lamp = { extends = "base", shape = require("carom").sphere(2.5), editor = { model = "a\\b.obj", keys = {
          aim = { kind = "target", help = "Where." },
          lit = { kind = "boolean", default = true },
          range = { kind = "length", default = 0.1, help = "How far." },
          sound = { kind = "choice", default = "hum", choices = { [-1] = "None", hum = "Hum" } },
          spawnflags = { kind = "flags", default = 4, flags = { [1] = "dim", [4] = "warm" } },
          tint = { kind = "color", default = { 255, 128, 0 } },
        } } },
      }]]
    )
    assert.equal(
      [[
@PointClass color(255 0 0) size(-2.5 -2.5 -2.5, 2.5 2.5 2.5) model({ "path": "a/b.obj" }) = lamp : "lamp"
[
  aim(target_destination) : "aim" : : "Where."
  id(target_source) : "id"
  lit(choices) : "lit" : 1 =
  [
    0 : "No"
    1 : "Yes"
  ]
  range(float) : "range" : "0.1" : "How far."
  sound(choices) : "sound" : "hum" =
  [
    -1 : "None"
    "hum" : "Hum"
  ]
  spawnflags(flags) =
  [
    1 : "dim" : 0
    4 : "warm" : 1
  ]
  tint(color255) : "tint" : "255 128 0"
]

@SolidClass = worldspawn : "worldspawn"
[
]
]],
      output:match("@.*")
    )
    assert.matches("no editor table: silent\n", complaints)
  end)

  in_folder("keeps quotes and line ends in help inside their string", function(folder)
    local output =
      fgd(folder, [[{ a = { editor = { kind = "point", help = 'x" []\r\n@PointClass = b : "c:\\' } } }]])
    assert.matches([[= a : "x' [] @PointClass = b : 'c:\ "]] .. "\n[\n]\n", output, 1, true)
  end)

  in_folder("refuses what FGD cannot hold, and leaves the former file", function(folder)
    local path = scratch.write(folder .. "/a.fgd", "former")
    for cause, keys in pairs({
      ["one word"] = '["a b"] = { kind = "number" }',
      ["keys.a.default cannot"] = [[a = { kind = "string", default = 'x"y' }]],
      ["keys.a.kind must"] = 'a = { kind = "float" }',
    }) do
      local _, complaints, code =
        fgd(folder, '{ c = { editor = { kind = "point", keys = { ' .. keys .. " } } } }", "-o", path)
      assert.matches(cause, complaints, 1, true)
      assert.same({ 1, "former" }, { code, scratch.read(path) })
    end
  end)

  in_folder("keeps a configuration that is there", function(folder)
    local path = scratch.write(folder .. "/GameConfig.cfg", "mine")
    local report = command.json({ "fgd", "foundry.lua", "-o", folder })
    assert.same({ true, {}, "mine" }, { report.configuration_kept, report.undeclared, scratch.read(path) })
  end)
end)

describe("carom check --script", function()
  local function problems(folder, source)
    local map, script = scratch.write(folder .. "/a.map", source), scratch.write(folder .. "/game.lua", GAME)
    local report, code = command.json({ "check", map, "--script", script })
    local lines, found = {}, {}
    for line in source:gmatch("([^\r\n]*)\r?\n") do
      lines[#lines + 1] = line
    end
    for index, problem in ipairs(report.problems) do
      found[index] = { problem.kind, lines[problem.line], problem.message }
    end
    assert.equal(3, code)
    return found
  end

  in_folder("names each mistake and its line", function(folder)
    local source = TOWER:gsub('"targetname"', '"Targetnmae"'):gsub('"300"', '"1,5"')
      .. '/* two\nlines */ {\n"_note" "a\nb"\n"classname" "info_palyer_start"\n"orgin" "0 0 0"\n}\n'
    for _, saved in ipairs({ source, "\239\187\191" .. source:gsub("\n", "\r\n") }) do
      assert.same({
        { "broken_target", '"target" "west"', 'has the target "west", which names nothing' },
        { "bad_value", '"speed" "1,5"', 'has the speed "1,5", which is not a length' },
        { "unknown_key", '"Targetnmae" "west"', 'has the unknown key "Targetnmae": is it "targetname"?' },
        {
          "unknown_class",
          '"classname" "info_palyer_start"',
          'is of a class that the script lacks: is it "info_player_start"?',
        },
        { "unknown_key", '"orgin" "0 0 0"', 'has the unknown key "orgin": is it "origin"?' },
      }, problems(folder, saved))
    end
  end)

  in_folder("does not count a name in a layer that is omitted from export", function(folder)
    local layer = { _tb_type = "_tb_layer", _tb_id = "1", _tb_layer_omit_from_export = "1" }
    local source = TOWER:gsub('"speed" "300"', '"_tb_layer" "1"') .. text.entity("func_group", layer)
    assert.equal("broken_target", problems(folder, source)[1][1])
  end)

  it("finds nothing wrong with the sample", function()
    assert.same(
      {},
      command.json({ "check", "foundry.map", "--script", "foundry.lua", "--spacing", 48 }).problems
    )
  end)
end)
