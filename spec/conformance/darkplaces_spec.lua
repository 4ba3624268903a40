-- Quake 1 maps against the recorded answers of DarkPlaces. docs/compiled-maps.md explains the differences.
local carom = require("carom")
local shared = require("spec.support.corpus.shared")

local MAPS = { "lq_e0m8", "lqdm12" }
local TOLERANCE, SHARE = 0.25, 0.99

local function rows_of(map, file)
  local rows = {}
  for line in io.lines(shared.path(("expected/%s/%s"):format(map, file))) do
    if not line:find("^#") then
      local row = {}
      for word in line:gmatch("%S+") do
        row[#row + 1] = tonumber(word)
      end
      rows[#rows + 1] = row
    end
  end
  return rows
end

local function vector(row, first)
  return carom.vec3(row[first], row[first + 1], row[first + 2])
end

-- The engine's boxes always meet sky and clip brushes, and its rays never do.
local function trace(world, query, kind)
  local from, to = vector(query, 1), vector(query, 4)
  if kind == "shot" or kind == "shot.liquids" then
    return world:trace(from, to, nil, kind == "shot" and "solid" or carom.mask("solid", "liquid"))
  end
  return world:trace(from, to, carom.box(vector(query, 7), vector(query, 10)), "player")
end

for _, name in ipairs(MAPS) do
  describe(name .. " beside DarkPlaces", function()
    local world

    setup(function()
      world = carom.world(assert(carom.load(shared.path("corpus/quake1/" .. name .. ".bsp"))))
    end)

    for _, kind in ipairs({ "move", "drop", "shot", "shot.liquids", "sweep" }) do
      it("agrees on " .. kind, function()
        local queries, answers =
          rows_of(name, kind:match("%a+") .. ".queries"), rows_of(name, kind .. ".results")
        local compared, agreed = 0, 0
        for i, query in ipairs(queries) do
          local fraction, starts_inside = answers[i][1], answers[i][5] == 1
          if not starts_inside then
            local length = vector(query, 1):distance(vector(query, 4))
            local apart = math.abs(trace(world, query, kind).fraction - fraction) * length
            compared, agreed = compared + 1, agreed + (apart <= TOLERANCE and 1 or 0)
          end
        end
        print(("%s %s: %d of %d within %g units"):format(name, kind, agreed, compared, TOLERANCE))
        assert.is_true(compared > 900)
        assert.is_true(agreed >= SHARE * compared)
      end)
    end

    it("lands the items where it does", function()
      local drops, landed = rows_of(name, "items.drops"), 0
      for i, query in ipairs(rows_of(name, "items.queries")) do
        if drops[i][1] == 1 then
          local result = trace(world, query, "drop")
          assert.is_true(result.hit)
          assert.near(0, result.position:distance(vector(drops[i], 2)), 0.01, "item " .. i)
          landed = landed + 1
        end
      end
      print(("%s: %d items land in the same place"):format(name, landed))
      assert.is_true(landed > 0)
    end)
  end)
end
