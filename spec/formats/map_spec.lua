local carom = require("carom")
local facts = require("spec.support.files.map_facts")
local text = require("spec.support.files.map_text")

local function parse(...)
  return assert(carom.parse(table.concat({ ... })))
end

local function spawned_classes(map)
  local world, names = carom.world(map), {}
  world:spawn_map()
  for _, entity in ipairs(world:entities()) do
    names[#names + 1] = entity ~= world.worldspawn and entity.classname or nil
  end
  return names
end

describe("a .map file", function()
  for _, dialect in ipairs({ "standard", "valve" }) do
    it("has quoted and braced texture names, exponents, CRLF and no comments: " .. dialect, function()
      local paint = { dialect = dialect, texture = "{grate", top = '"old stone/slab 2 - wet"' }
      local source = text.world(text.box({ 0, 0, 0 }, { 64, 64, 16 }, paint))
      local map = parse((source:gsub("64", "6.4e+01", 3):gsub("\n", "\r\n")))
      assert.equal(1, map:stats().brushes)
      assert.equal(6 * 2 * 9, #map:triangles())
      local world = carom.world(map)
      local trace = world:trace({ 32, 32, 100 }, { 32, 32, 0 })
      assert.near(0.84 - world.skin / 100, trace.fraction, 1e-12)
      assert.equal("old stone/slab 2 - wet", trace.surface)
      assert.equal("{grate", world:trace({ -50, 32, 8 }, { 50, 32, 8 }).surface)
    end)
  end

  describe("shows its dialect in its sides", function()
    for _, case in ipairs({
      { "map-standard", {} },
      { "map-standard", { flags = "-1" }, "Hexen II" },
      { "map-valve220", { dialect = "valve" } },
      { "map-quake2", { top_flags = "0 0 0" }, "flags on one side" },
      { "map-quake2", { flags = "1 0 0" } },
      { "map-quake2", { flags = "0 0 0", texture = "e1u1/floor" }, "by its textures" },
      { "map-quake2", { flags = "1 0 0 255 128 0" }, "Daikatana" },
      { "map-quake2-valve", { dialect = "valve", flags = "0 0 0" } },
      { "map-quake3-legacy", { flags = "134217728 0 0" } },
      { "map-quake3-valve", { dialect = "valve", flags = "0 0 0", texture = "common/caulk" } },
      { "map-quake3-brushdef", { dialect = "brush_def", flags = "0 0 0" } },
      { "map-quake3-brushdef", { dialect = "brush_def" }, "without flags" },
    }) do
      it(case[1] .. " " .. (case[3] or ""), function()
        local map = parse(text.world(text.cube(case[2])))
        assert.equal(case[1], map.format)
        assert.same({ 0, 0, 0, 64, 64, 64 }, facts.bounds(map))
        assert.equal("solid", facts.contents(map))
        assert.same({}, map.warnings)
      end)
    end
  end)

  describe("takes its game from TrenchBroom's header", function()
    for _, case in ipairs({
      { "", {}, "map-standard", "quake" },
      { "", { flags = "1 0 0" }, "map-quake2", "quake2" },
      { "// Game: Quake 2\n// Format: Quake2\n", {}, "map-quake2", "quake2" },
      { "// Game: Quake 2\n// Format: Quake2\n", { flags = "0 0 0" }, "map-quake2", "quake2" },
      {
        "// Game: Quake 3\n// Format: Quake3 (Valve)\n",
        { dialect = "valve" },
        "map-quake3-valve",
        "quake3",
      },
      { "// Game: Half-Life\n// Format: Valve\n", { dialect = "valve" }, "map-valve220", "halflife" },
      { "// Game: Mine\n// Format: Quake3 (legacy)\n", {}, "map-quake3-legacy", "quake3" },
      { "// Game: Mine\n// Format: Standard\n", { flags = "1 0 0" }, "map-quake2", "quake2" },
      { "\239\187\191\r\n// mine\r\n //game:QUAKE 2 \r\n", {}, "map-quake2", "quake2" },
      { "// Game: Quake\n", { dialect = "brush_def" }, "map-quake3-brushdef", "quake3" },
    }) do
      it(("%q"):format(case[1]) .. " " .. case[3], function()
        local map = parse(case[1], text.world(text.cube(case[2])))
        assert.same({ case[3], case[4] }, { map.format, map.game })
      end)
    end

    it("and not from a later comment", function()
      assert.equal("quake", parse(text.world(text.cube()), "// Game: Quake 2\n").game)
    end)

    it("which decides the contents of brushes", function()
      local sky = text.world(text.cube({ texture = "sky1" }))
      assert.is_false(carom.has(carom.world(parse(sky)):contents({ 8, 8, 8 }), "solid"))
      assert.is_true(carom.has(carom.world(parse("// Game: Quake 2\n", sky)):contents({ 8, 8, 8 }), "solid"))
    end)
  end)

  for _, classname in ipairs({ "worldspawn", "func_group", "func_detail", "func_wall" }) do
    it("leaves out the brushes of a " .. classname .. " with _omitbrushes", function()
      for value, is_omitted in pairs({ ["1"] = true, ["-1"] = true, ["0"] = false, [""] = false }) do
        local map = parse(text.entity(classname, { _omitbrushes = value }, text.cube()), text.world())
        local world = carom.world(map)
        world:spawn_map()
        assert.equal(not is_omitted, world:overlaps({ 8, 8, 8 }))
        assert.same(
          { is_omitted and "line 1: skipped the brushes of an entity with _omitbrushes" or nil },
          map.warnings
        )
      end
    end)
  end

  it("means the same however it is spaced and commented", function()
    local source = text.world(text.cube({ dialect = "valve" }))
    local clean = facts.all(parse(source))
    for _, variant in ipairs({
      (source:gsub("\n", " ")),
      (source:gsub("([(%[]) ", "%1"):gsub(" ([)%]])", "%1"):gsub("%) %(", ")(")),
      (source:gsub("1 1\n", "1 1 //TX1\n")),
      (source:gsub("1 1\n", "1 1//TX2\n")),
      (source:gsub("\n", '\n; a "comment" {\n')),
      (source:gsub("\n", " /* } \n */ ")),
    }) do
      assert.same(clean, facts.all(parse(variant)))
    end
  end)

  it("takes a Valve side with no texture name", function()
    assert.equal("solid", facts.contents(parse(text.world(text.cube({ dialect = "valve", texture = "" })))))
  end)

  it("takes a brush that repeats a plane", function()
    local sides = text.sides({ 0, 0, 0 }, { 64, 64, 64 }, {})
    sides[7] = sides[2]
    assert.same(parse(text.world(text.cube())):triangles(), parse(text.world(text.brush(sides))):triangles())
  end)

  it("skips what is degenerate, with a warning that gives the line", function()
    local open, flat = text.sides({ 0, 0, 0 }, { 8, 8, 8 }, {}), text.sides({ 0, 0, 0 }, { 8, 8, 8 }, {})
    open[6] = "( 0 0 8 ) ( 1 1 8 ) ( 2 2 8 ) wall 0 0 0 1 1"
    flat[6] = "( 8 8 0 ) ( 8 0 0 ) ( 0 8 0 ) wall 0 0 0 1 1"
    local map = parse(text.world(text.cube(), text.brush(open), text.brush(flat), "{\n}\n"))
    assert.same({
      "line 17: skipped a side whose three points lie on one line",
      "line 11: skipped a brush that is not closed",
      "line 19: skipped a brush that has no volume",
      "line 27: skipped a brush that is not closed",
    }, map.warnings)
    assert.equal(1, map:stats().brushes)
  end)

  describe("has entity text", function()
    local function keys(lines)
      return parse("{\n", lines, "\n}").entities[1]
    end

    it("that is kept as written", function()
      assert.same({ ["// a"] = "// b", id = "{3ab5}" }, keys('"// a" "// b"\n"id" "{3ab5}"'))
      assert.same({ ["a "] = "", B = "x\\ny" }, keys('"a "\t""\n"B""x\\ny"'))
      assert.same({ a = "one\ntwo" }, keys('"a" "one\r\ntwo"'))
    end)

    it("where a backslash escapes a quote, unless it ends a path", function()
      assert.same({ a = 'say \\"hi\\" now', b = '\\"so\\"' }, keys('"a" "say \\"hi\\" now"\n"b" "\\"so\\""'))
      assert.same({ a = "C:\\q\\", b = "D:\\" }, keys('"a" "C:\\q\\" \r\n"b" "D:\\" // note'))
      assert.same({ a = "x\\\\", b = "y" }, keys('"a" "x\\\\" "b" "y"'))
    end)

    it("where the last of a repeated key wins, with a warning", function()
      local map = parse('{\n"a" "1"\n"b" "2"\n"b" "2"\n"a" "3"\n}\n{\n"a" "4"\n}')
      assert.same({ { a = "3", b = "2" }, { a = "4" } }, map.entities)
      assert.same({ 'line 5: the key "a" is repeated; dropped its earlier value "1"' }, map.warnings)
    end)

    it("in any order", function()
      local map = parse(text.entity("light"), "{\n", text.cube(), '"classname" "worldspawn"\n}')
      assert.same({ { classname = "light" }, { classname = "worldspawn" } }, map.entities)
      assert.same({ 0, 0, 0, 64, 64, 64 }, facts.bounds(map))
    end)
  end)

  describe("makes a model of an entity's brushes", function()
    local door = text.box({ 100, 0, 0 }, { 164, 8, 96 })

    it("and names it in the entity", function()
      local map = parse(text.world(text.cube()), text.entity("light"), text.entity("func_door", door))
      assert.same({ classname = "func_door", model = "*1" }, map.entities[3])
      assert.same({ 100, 0, 0, 164, 8, 96 }, facts.bounds(map:model("*1")))
      assert.same({ 0, 0, 0, 64, 64, 64 }, facts.bounds(map))
    end)

    it("around its origin brush, which is not geometry", function()
      local hinge = text.box({ 96, -9, -100 }, { 104, 4, 100 }, "ORIGIN")
      local map = parse(text.entity("func_door_rotating", { origin = "1 2 3" }, hinge, door))
      assert.equal("100 -2.5 0", map.entities[1].origin)
      assert.same({ 0, 2.5, 0, 64, 10.5, 96 }, facts.bounds(map:model("*1")))
    end)

    it("around its origin key, so that it stays where the editor shows it", function()
      local map = parse(text.entity("func_door", { origin = " 100 0.5 -8" }, door))
      assert.same({ 0, -0.5, 8, 64, 7.5, 104 }, facts.bounds(map:model("*1")))
    end)

    it("around zero if its origin is no point", function()
      local map = parse(text.entity("func_door", { origin = "1,5 2 3" }, door))
      assert.equal("0 0 0", map.entities[1].origin)
      assert.same({ 100, 0, 0, 164, 8, 96 }, facts.bounds(map:model("*1")))
      assert.same({ 'line 1: dropped the origin "1,5 2 3", which is not three numbers' }, map.warnings)
    end)

    for _, class in ipairs({ "func_group", "func_detail", "func_detail_wall", "FUNC_DETAIL_FENCE" }) do
      it("but folds " .. class .. " into the world", function()
        local map = parse(text.world(text.cube()), text.entity(class, { origin = "5 5 5" }, door))
        assert.same({ 0, 0, 0, 164, 64, 96 }, facts.bounds(map))
        assert.equal(0, map:stats().models)
        assert.equal(2, #map.entities)
        assert.same({}, spawned_classes(map))
      end)
    end
  end)

  describe("with TrenchBroom's layers", function()
    local function layer(id, omit, ...)
      local keys =
        { _tb_type = "_tb_layer", _tb_id = id, _tb_name = "L" .. id, _tb_layer_omit_from_export = omit }
      return text.entity("func_group", keys, ...)
    end
    local function group(id, ...)
      return text.entity("func_group", { _tb_type = "_tb_group", _tb_id = id }, ...)
    end
    local far = text.box({ 500, 0, 0 }, { 564, 64, 64 })

    it("leaves out an omitted layer and all that lies in it, however deep and in any order", function()
      local map = parse(
        text.world(text.cube()),
        text.entity("func_wall", { _tb_group = "4" }, far),
        group("4", { _tb_group = "3" }, far),
        group("3", { _tb_layer = "1" }),
        text.entity("light", { _tb_layer = "1" }),
        layer("1", "1", far),
        layer("2", "0", text.box({ 0, 0, 64 }, { 64, 64, 80 })),
        text.entity("func_door", { _tb_layer = "2" }, far)
      )
      assert.same({ 0, 0, 0, 64, 64, 80 }, facts.bounds(map))
      assert.same({ "func_door" }, spawned_classes(map))
      assert.equal("*1", map.entities[8].model)
      assert.equal(1, #map.warnings)
      assert.matches('^line %d+: skipped the layer "L1"', map.warnings[1])
    end)

    it("can leave out the default layer", function()
      local map = parse(
        text.world({ _tb_layer_omit_from_export = "1" }, text.cube()),
        text.entity("light"),
        layer("1", nil, far),
        text.entity("item_health", { _tb_layer = "1" })
      )
      assert.same({ 500, 0, 0, 564, 64, 64 }, facts.bounds(map))
      assert.same({ "item_health" }, spawned_classes(map))
    end)

    it("does not move a linked group again", function()
      local moved = { _tb_transformation = "1 0 0 500 0 1 0 0 0 0 1 0 0 0 0 1", _tb_linked_group_id = "{a}" }
      assert.same({ 500, 0, 0, 564, 64, 64 }, facts.bounds(parse(text.world(), group("1", moved, far))))
    end)

    it("refuses groups that hold each other", function()
      local source = text.world() .. group("1", { _tb_group = "2" }) .. group("2", { _tb_group = "1" })
      assert.equal("map data: line 4: a group contains itself", facts.refusal(source))
    end)
  end)

  describe("with patches", function()
    local vault = text.patch("stone/vault", 5, 3, function(column, row)
      return 32 * column, 64 * row, row == 1 and 128 or 0
    end)

    it("follows the curve, and faces as it does in the editor", function()
      local world = carom.world(parse(text.world(vault)))
      local trace = world:trace({ 100, 64, 200 }, { 100, 64, 0 })
      assert.near(64, trace.point.z, 1e-9)
      assert.equal("stone/vault", trace.surface)
      assert.is_true(world:trace({ 100, 64, 200 }, { 100, 64, 0 }, nil, { back_faces = false }).hit)
      assert.is_false(world:trace({ 100, 64, 0 }, { 100, 64, 200 }, nil, { back_faces = false }).hit)
    end)

    it("moves them with their entity's origin", function()
      local map = parse(text.entity("func_rotating", { origin = "64 64 0" }, vault))
      assert.same({ -64, -64, 0, 64, 64, 64 }, facts.bounds(map:model("*1")))
    end)

    it("leaves them out on request", function()
      assert.equal(0, assert(carom.parse(text.world(vault), { curves = false })):stats().triangles)
    end)

    it("skips one of an even size", function()
      local map = parse(text.world(text.patch("a", 4, 3, function(column, row)
        return column, row, 0
      end)))
      assert.equal(0, map:stats().triangles)
      assert.matches("^line 3: skipped a patch of 4 by 3 points", map.warnings[1])
    end)
  end)

  describe("is refused, with the line and the cause,", function()
    local source = text.world(text.cube())
    for _, case in ipairs({
      { "( 0 0 0 )", "( 0 nan 0 )", "line 4: expected a number, found 'nan'" },
      { "( 0 0 0 )", "( 0 -1.#INF 0 )", "line 4: expected a number, found '-1.#INF'" },
      { "( 0 0 0 )", "( 0 1e999 0 )", "line 4: expected a number no larger than 1e15, found '1e999'" },
      { "( 0 0 0 )", "( 0 0,5 0 )", "line 4: expected a number without a comma, found '0,5'" },
      { "( 0 0 0 )", "( 0 0 )", "line 4: expected a number, found ')'" },
      { "( 0 0 0 )", "( 0 0 0 0 )", "line 4: expected ')', found '0'" },
      { "wall", "old wall", "line 4: expected a number, found 'wall'" },
      { '"classname"', "classname", "line 2: expected a quoted key, '{' or '}', found 'classname'" },
      { '"worldspawn"', '"worldspawn', "line 2: the text is cut off: a quote is never closed" },
      { "}\n}\n", "}\n}\n}\n", "line 12: expected the '{' of an entity, found '}'" },
      { "{\n(", "{\nbrushDef3\n(", "line 4: brushDef3 is not supported" },
    }) do
      it("for " .. case[2]:gsub("\n", " "), function()
        local first, last = source:find(case[1], 1, true)
        local broken = source:sub(1, first - 1) .. case[2] .. source:sub(last + 1)
        assert.equal("map data: " .. case[3], facts.refusal(broken))
      end)
    end

    it("wherever it is cut within an entity", function()
      local patch = text.patch("a", 3, 3, function(column, row)
        return column - 1.5, row, 0
      end)
      local paints = { { dialect = "valve", flags = "0 0 0" }, { dialect = "brush_def" } }
      local whole = text.world(text.cube(paints[1]), text.cube(paints[2]), patch)
      for length = 1, #whole - 2 do
        local cut = whole:sub(1, length)
        local _, line_ends = cut:sub(1, -2):gsub("\n", "")
        assert.matches(("^map data: line %d: .*cut off"):format(line_ends + 1), facts.refusal(cut))
      end
    end)
  end)
end)
