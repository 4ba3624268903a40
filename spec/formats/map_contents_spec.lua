local carom = require("carom")
local facts = require("spec.support.files.map_facts")
local text = require("spec.support.files.map_text")

local function contents_of(paint, classname)
  local map = assert(carom.parse(text.entity(classname or "worldspawn", text.cube(paint))))
  local model = map.entities[1].model
  return facts.contents(model and map:model(model) or map)
end

describe("the contents of a .map brush", function()
  for _, case in ipairs({
    {
      "solid",
      "wall",
      "skip",
      "{grate",
      "+0button",
      "clipboard",
      "water1",
      "ladder1",
      "null",
      "common/caulk",
    },
    { "solid", "common/weapclip", "e1u1/waterpipe", "sfx/launchpad", "base/foggy_wall" },
    { "sky", "sky1", "sky_void", "e1u1/sky1", "skies/blue" },
    {
      "water",
      "*water1",
      "*teleport",
      "*waterskip",
      "!water",
      "liquids/calm",
      "e1u1/water4",
      "e1u1/bluwter",
    },
    { "slime", "*slime2", "!slime", "liquids/slime1", "e1u1/sewer1" },
    { "lava", "*lava1", "!lava", "textures/liquids/flatlavahell", "e1u1/brlava", "e3u1/tlava1_3" },
    { "player_clip monster_clip", "clip", "e1u1/clip", "special\\clip", "common/full_clip" },
    { "player_clip", "common/clip", "textures/common/clip", "common/playerclip" },
    { "monster_clip", "e1u1/clip_mon", "common/monsterclip" },
    { "player_clip ladder", "common/ladder", "common/ladderclip" },
    { "solid ladder", "ladder" },
    { "trigger", "trigger", "aaatrigger", "common/trigger" },
    { "", "hint", "hintskip", "origin", "common/skip", "common/nodraw", "common/areaportal", "sfx/hellfog" },
    { "", "common/donotenter", "common/clusterportal", "common/nodrop", "common/botclip" },
  }) do
    it(('are "%s" for %s and the like, in either case'):format(case[1], case[2]), function()
      for i = 2, #case do
        assert.equal(case[1], contents_of(case[i]), case[i])
        assert.equal(case[1], contents_of(case[i]:upper()), case[i])
      end
    end)
  end

  for _, case in ipairs({
    { "solid", "2 0 0" },
    { "solid", "134217728 0 0" },
    { "solid sky", "0 132 0" },
    { "lava", "8 9 0" },
    { "slime", "16 0 0" },
    { "water", "402653216 0 0" },
    { "player_clip", "65536 128 0" },
    { "player_clip monster_clip", "196608 0 0" },
    { "solid ladder", "671088640 0 0" },
    { "player_clip ladder", "536936448 0 0" },
    { "", "4 0 0" },
    { "", "64 0 0" },
    { "", "0 256 0" },
    { "", "0 512 0" },
  }) do
    it(('are "%s" for the flags %s'):format(case[1], case[2]), function()
      assert.equal(case[1], contents_of({ flags = case[2] }))
    end)
  end

  it("go by flags before names", function()
    assert.equal("solid", contents_of({ texture = "e1u1/water4", flags = "1 0 0" }))
    assert.equal("water", contents_of({ texture = "e1u1/water4", flags = "134217728 0 0" }))
  end)

  it("do not take Quake 3's translucent flag for a ladder", function()
    assert.equal("solid", contents_of({ dialect = "brush_def", flags = "536870912 0 0" }))
  end)

  it("ignore sides that are only filled in", function()
    assert.equal("water", contents_of({ texture = "skip", top = "*water" }))
    assert.equal("", contents_of({ texture = "skip", top = "hint" }))
    assert.equal("solid", contents_of({ texture = "common/nodraw", top = "base/grate", flags = "0 0 0" }))
  end)

  it("follow the first side in Quake 1, and any liquid side later", function()
    assert.equal("solid", contents_of({ top = "*lava1" }))
    assert.equal("lava", contents_of({ texture = "common/caulk", top = "liquids/lava", flags = "0 0 0" }))
    assert.equal("water", contents_of({ top_flags = "32 0 0" }))
  end)

  it("are solid as well as sky after Quake 1", function()
    assert.equal("solid sky", contents_of({ texture = "skies/blue", flags = "0 0 0" }))
  end)

  it("include sky if one side is sky", function()
    assert.equal("solid sky", contents_of({ top = "sky1" }))
  end)

  it("follow some classes", function()
    assert.equal("", contents_of("wall", "func_detail_illusionary"))
    assert.equal("water", contents_of("*water", "func_detail_illusionary"))
    assert.equal("", contents_of("wall", "func_areaportal"))
    assert.equal("ladder", contents_of("aaatrigger", "func_ladder"))
    assert.equal("solid", contents_of("trigger", "func_button"))
    assert.equal("trigger", contents_of("trigger", "trigger_once"))
  end)
end)
