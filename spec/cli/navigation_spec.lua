local command = require("spec.support.process.command")
local map_text = require("spec.support.files.map_text")
local scratch = require("spec.support.files.scratch")

local box, entity = map_text.box, map_text.entity

local YARD = map_text.world(box({ 0, 0, -16 }, { 256, 128, 0 }), box({ 192, 0, 0 }, { 256, 128, 200 }))
local START = entity("info_player_start", { origin = "32 32 24" })

describe("the navigation commands", function()
  local path, written = os.tmpname(), os.tmpname()

  local function with_map(text)
    local file = assert(io.open(path, "wb"))
    file:write(text)
    file:close()
    return path
  end

  teardown(function()
    os.remove(path)
    os.remove(written)
  end)

  it("write the points as JSON, with no progress in a pipe", function()
    local text, complaints, code = command.run({ "walkable", with_map(YARD), "--spacing", 64 })
    local report = require("dkjson").decode(text)
    assert.same({ "", 0, 64, 8 }, { complaints, code, report.spacing, #report.points })
    assert.same({ 32, 32, 24.125 }, report.points[1])
  end)

  it("write points and links as OBJ, with progress when asked", function()
    local words = { "walkable", with_map(YARD), "--links", "--obj", "--progress", "--json", "-o", written }
    local text, progress = command.run(words)
    local report, obj = require("dkjson").decode(text), scratch.read(written)
    assert.equal(32, report.points)
    assert.equal(32, select(2, obj:gsub("\nv ", "")))
    assert.equal(report.links, select(2, obj:gsub("\nl ", "")))
    assert.matches("\no drop\n", obj)
    assert.matches("\rfloors 100%%.*\r$", progress)
  end)

  it("bake a graph that opens for the same level", function()
    local report, code = command.json({ "nav", "maps/foundry.map", "-o", written })
    local world = require("spec.support.scenes.bots").start(assert(require("carom").load("maps/foundry.map")))
    local graph = assert(require("carom.nav").load(world, scratch.read(written)))
    assert.same({ 0, #graph.points, #graph:save() }, { code, report.points, report.bytes })
  end)

  it("refuse a wrong shape or spacing", function()
    local _, complaint, code = command.run({ "walkable", with_map(YARD), "--capsule", 16, 8 })
    assert.same({ 2, true }, { code, complaint:find("--capsule: height", 1, true) ~= nil })
    _, complaint, code = command.run({ "walkable", path, "--spacing", 0.001 })
    assert.same({ 1, true }, { code, complaint:find("--spacing, 0.001, is too small", 1, true) ~= nil })
  end)

  it("find the sample level clean", function()
    local report, code = command.json({ "check", "maps/foundry.map" })
    assert.same({ 0, true, 10, {} }, { code, report.passed, report.items, report.problems })
  end)

  it("let an item of Quake 3 reach through a curve, or hang half in the floor", function()
    local curve = map_text.patch("wall", 3, 3, function(column, row)
      return 100, 32 + 32 * column, 32 * row
    end)
    local function problems(keys)
      with_map(
        entity("worldspawn", box({ 0, 0, -16 }, { 256, 128, 0 }), curve)
          .. START
          .. entity("item_health", keys)
      )
      return #command.json({ "check", path }).problems
    end
    assert.same(
      { 0, 0 },
      { problems({ origin = "96 64 24" }), problems({ origin = "48 96 0", spawnflags = 1 }) }
    )
    assert.same(
      { 1, 1 },
      { problems({ origin = "48 96 4" }), problems({ origin = "48 96 -12", spawnflags = 1 }) }
    )
  end)

  it("name each mistake and its entity, in every game", function()
    with_map(table.concat({
      YARD,
      START,
      entity("item_shells", { origin = "64 64 32" }),
      entity("item_armor1", { origin = "224 64 32" }),
      entity("item_rockets", { origin = "900 64 32", spawnflags = 1792 }),
      entity("weapon_railgun", { origin = "224 64 232" }),
      entity("info_player_deathmatch", { origin = "190 64 24" }),
      entity("info_player_coop", { origin = "-200 64 24" }),
      entity("trigger_relay", { target = "nobody", targetname = "relay" }),
      entity("item_of_our_own", { origin = "224 32 32", target = "relay" }),
    }))
    local report, code = command.json({ "check", path })
    local found = {}
    for i, problem in ipairs(report.problems) do
      found[i] = ("%d %s"):format(problem.entity, problem.kind)
    end
    assert.equal(
      "3 in_solid, 4 over_nothing, 5 unreachable, 6 in_solid, 7 over_nothing, 8 broken_target, 9 in_solid",
      table.concat(found, ", ")
    )
    assert.equal(3, code)
  end)

  it("note what has no proven path, but fail what is sealed off", function()
    local function check_vault(roof_from)
      local level = map_text.world(
        box({ 0, 0, -16 }, { 512, 160, 0 }),
        box({ 352, 0, 0 }, { 368, 160, 256 }),
        box({ 496, 0, 0 }, { 512, 160, 256 }),
        box({ 368, 0, 0 }, { 496, 16, 256 }),
        box({ 368, 144, 0 }, { 496, 160, 256 }),
        box({ roof_from, 16, 240 }, { 496, 144, 256 })
      )
      local launcher = entity("weapon_rocketlauncher", { origin = "96 64 32" })
      with_map(level .. START .. launcher .. entity("item_armor1", { origin = "432 80 32" }))
      local report, code = command.json({ "check", path })
      return code, #report.problems + #report.notes, report.problems[1] or report.notes[1]
    end
    for roof_from, expected in pairs({
      [368] = { 3, "unreachable" },
      [372] = { 3, "unreachable" },
      [401] = { 0, "unproven" },
    }) do
      local code, count, finding = check_vault(roof_from)
      assert.same({ expected[1], 1, expected[2], 3 }, { code, count, finding.kind, finding.entity })
    end
  end)

  it("list what is allowed without failing", function()
    local text, _, code = command.run({ "check", with_map(YARD), "--allow", "no_spawn_point" })
    assert.matches("no spawn point +the map has no info_player_start", text)
    assert.equal(0, code)
  end)
end)
