-- Other people's files load, and hold what an independent reader counted in them.
local carom = require("carom")
local facts = require("spec.support.files.map_facts")
local shared = require("spec.support.corpus.shared")

-- A Quake 1 or Half-Life model stores a box that is this much too small on every side.
local STORED_BOX_SHRINK = { bsp29 = 1, bsp2 = 1, ["2psb"] = 1, bsp30 = 1 }

-- The table has five decimals, and its reader kept coordinates in 32 bits.
local function bounds_tolerance(value)
  return 1e-5 + math.abs(value) * 2 ^ -23
end

local function read_rows()
  local rows = {}
  for line in io.lines(shared.path("corpus/facts.tsv")) do
    local fields = {}
    for field in line:gmatch("[^\t]+") do
      fields[#fields + 1] = field
    end
    local row = { path = fields[1], format = fields[2], bounds = {} }
    row.entities, row.brushes, row.triangles = tonumber(fields[3]), tonumber(fields[4]), tonumber(fields[5])
    for i = 1, 6 do
      row.bounds[i] = tonumber(fields[5 + i])
    end
    rows[#rows + 1] = row
  end
  table.remove(rows, 1)
  return rows
end

local function load(path, options)
  return assert(carom.load(shared.path("corpus/" .. path), options))
end

local function check_facts(row)
  assert.equal(row.format, load(row.path).format)
  -- The table's bounds leave patches out.
  local map = load(row.path, { curves = false })
  local found = map:stats()
  found.entities = #map.entities
  for _, count in ipairs({ "entities", "brushes", "triangles" }) do
    if row[count] then
      assert.equal(row[count], found[count], count)
    end
  end
  local bounds, shrink = facts.bounds(map), STORED_BOX_SHRINK[row.format] or 0
  for i, stored in ipairs(row.bounds) do
    assert.near(stored + (i <= 3 and -shrink or shrink), bounds[i], bounds_tolerance(stored), "bound " .. i)
  end
end

local SPECIAL_CHECKS = {
  ["map-quake3-legacy-truncated"] = function(row)
    local map, message = carom.load(shared.path("corpus/" .. row.path))
    assert.is_nil(map)
    assert.matches(row.path .. ": line 322: the text is cut off", message, 1, true)
  end,
  pak = function(row)
    for _, loose in ipairs({
      "quake1/lqdm12.bsp",
      "quake1-variants/lq_e0m9.bsp",
      "quake1-variants/lq_e0m9.map",
    }) do
      assert.same(facts.all(load(loose)), facts.all(load(row.path .. "/maps/" .. loose:match("[^/]+$"))))
    end
  end,
}

describe("the corpus", function()
  local rows = read_rows()

  it("has 71 files", function()
    assert.equal(71, #rows)
  end)

  for _, row in ipairs(rows) do
    it(row.path, function()
      (SPECIAL_CHECKS[row.format] or check_facts)(row)
    end)
  end
end)

describe("OpenArena", function()
  local names = shared.openarena_names()

  it("has 72 maps", function()
    assert.equal(72, #names)
  end)

  for _, name in ipairs(names) do
    it(name .. " loads", function()
      local map = assert(carom.load(shared.openarena(name)))
      assert.equal("ibsp46", map.format)
      assert.equal("worldspawn", map.entities[1].classname)
      assert.is_true(map:stats().brushes > 0)
    end)
  end
end)
