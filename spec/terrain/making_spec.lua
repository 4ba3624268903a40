local carom = require("carom")
local core = require("carom.core")
local grey_png = require("spec.support.files.grey_png")

local function level(column, row)
  return (column * 7919 + row * row * 3571 + column * row * 977) % 65536
end

local function picture(changes)
  local fields = { width = 11, height = 13, depth = 16, colour = 0, level = level }
  for name, value in pairs(changes or {}) do
    fields[name] = value
  end
  return grey_png(fields)
end

local function refusal(bytes, options)
  local field, message = carom.parse_heightfield(bytes, 1, options)
  assert.is_nil(field)
  return message
end

local function settle()
  collectgarbage()
  collectgarbage()
  return core.memory_in_use()
end

describe("a height field from numbers", function()
  it("runs along x from the origin, and rises along up", function()
    local field = carom.heightfield({ { 1, 2, 3 }, { 4, 5, 6.1 } }, 3, 10)
    assert.same({ "heightfield", 3, 2, 10 }, { field.kind, field.columns, field.rows, field.spacing })
    assert.same({ carom.vec3(0, 0, 1), carom.vec3(20, 10, 6.1) }, { field:bounds() })
    assert.same({ carom.vec3(0, 1, 0), carom.vec3(20, 6.1, 10) }, { field:bounds("y") })
    assert.equal(3, field:sample(2, 0))
  end)

  it("takes holes and surfaces as bytes", function()
    local options = { holes = "\0\255", surfaces = { "grass", "rock" }, surface_map = "\2\0" }
    local field = carom.heightfield({ 1, 2, 3, 4, 5, 6 }, 3, 10, options)
    assert.same({ "rock", false }, { field:cell(0, 0) })
    assert.same({ nil, true }, { field:cell(1, 0) })
  end)

  local FLAT = { 0, 0, 0, 0 }
  for message, arguments in pairs({
    ["heights[3] must be a number from"] = { { 0, 0, 0 / 0, 0 }, 2, 1 },
    ["heights[4] must be a number from"] = { { 0, 0, 0, "1" }, 2, 1 },
    ["heights[2][1] must be a number from"] = { { { 0, 0 }, { math.huge, 0 } }, 2, 1 },
    ["whole rows of 2 numbers, not 5"] = { { 0, 0, 0, 0, 0 }, 2, 1 },
    ["heights[2] must be a row of 2 numbers, not 3"] = { { { 0, 0 }, { 0, 0, 0 } }, 2, 1 },
    ["from 2 to 16385 rows"] = { { 0, 0 }, 2, 1 },
    ["columns must be"] = { FLAT, 1e9, 1 },
    ["spacing must be"] = { FLAT, 2, 0 },
    ["each key of options.holes"] = { FLAT, 2, 1, { holes = { [2] = true } } },
    ["options.holes[1] must be a boolean"] = { FLAT, 2, 1, { holes = { 1 } } },
    ["a name for each of the 1 cells, not 2"] = { FLAT, 2, 1, { surfaces = { "a", "b" } } },
    ["byte 1 of options.surface_map is 2"] = { FLAT, 2, 1, { surfaces = { "a" }, surface_map = "\2" } },
  }) do
    it("is refused with: " .. message, function()
      local _, raised = pcall(carom.heightfield, arguments[1], arguments[2], arguments[3], arguments[4])
      assert.matches(message, raised, 1, true)
    end)
  end

  it("refuses an edit that does not fit, and too many names", function()
    local field, names = carom.heightfield(FLAT, 2, 1), {}
    assert.matches("only 1 from row 1", select(2, pcall(field.with_heights, field, 0, 1, 2, FLAT)))
    assert.matches("columns must be", select(2, pcall(field.with_cells, field, 0, 0, 2, 1, {})))
    for index = 1, 128 do
      names[index] = "name" .. index
    end
    local options = { surfaces = names, surface_map = "\1" }
    assert.matches("more than 127 names", select(2, pcall(field.with_cells, field, 0, 0, 1, 1, options)))
  end)

  it("holds no memory after running out of it", function()
    local bytes, before, made = picture({ width = 70, height = 3 }), settle(), false
    for allowed = 0, 40 do
      core.fail_allocations(allowed)
      local ran, outcome, message = pcall(carom.parse_heightfield, bytes, 1, { holes = true })
      core.fail_allocations()
      made = ran and outcome ~= nil
      assert.is_true(made or (message or outcome):find("memory") ~= nil)
    end
    assert.is_true(made)
    assert.is_true(settle() <= before)
  end)
end)

describe("a height field from a height map", function()
  it("has every level of a PNG picture, in any grey form", function()
    for _, colour in ipairs({ 0, 2, 4, 6 }) do
      for _, form in ipairs({ { 16, false, 11 }, { 8, false, 11 }, { 16, true, 11 }, { 8, true, 3 } }) do
        local bytes = picture({ colour = colour, depth = form[1], interlaced = form[2], width = form[3] })
        local field = assert(carom.parse_heightfield(bytes, 1))
        for index = 0, form[3] * 13 - 1 do
          local column, row = index % form[3], math.floor(index / form[3])
          local wanted = form[1] == 16 and level(column, row) or math.floor(level(column, row) / 256) * 257
          assert.equal(wanted, field:sample(column, row))
        end
      end
    end
  end)

  it("reads raw levels in either byte order, between low and high", function()
    local bytes = "\0\0\255\255\1\0\0\1\0\0\0\0"
    local field = assert(carom.parse_heightfield(bytes, 1, { columns = 3, low = -10, high = 30 }))
    assert.equal(-10, field:sample(0, 0))
    assert.near(30, field:sample(1, 0), 1e-12)
    assert.equal(256, carom.parse_heightfield(bytes, 1, { columns = 3, big_endian = true }):sample(2, 0))
    assert.equal(1, carom.parse_heightfield(bytes:sub(1, 8), 1):sample(0, 1))
  end)

  it("comes from a file, whose name is in a refusal", function()
    local path = os.tmpname()
    local file = assert(io.open(path, "wb"))
    file:write(picture())
    file:close()
    assert.equal(level(3, 4), carom.load_heightfield(path, 1):sample(3, 4))
    os.remove(path)
    assert.matches(path, select(2, carom.load_heightfield(path, 1)), 1, true)
  end)

  it("names what is wrong with a file", function()
    local function tinted(_, _, channel)
      return channel
    end
    assert.matches("empty", refusal(""))
    assert.matches("not whole 16%-bit samples", refusal("12345"))
    assert.matches("make no square", refusal("123456"))
    assert.matches("not whole rows of 2", refusal("123456", { columns = 2 }))
    assert.matches("TIFF", refusal("II*\0\8\0\0\0"))
    assert.matches("palette", refusal(picture({ colour = 3, depth = 8 })))
    assert.matches("not grey", refusal(picture({ colour = 2, level = tinted })))
    assert.matches("not opaque", refusal(picture({ colour = 4, alpha = 0 })))
    assert.matches("past the limit", refusal(picture({ stated_height = 2 ^ 31 })))
    assert.matches("too few pixels", refusal(picture({ stated_height = 14 })))
    assert.matches("line ends", refusal((picture():gsub("\r\n", "\n", 1))))
  end)

  it("refuses a picture that is cut short or has a changed byte", function()
    local bytes = picture()
    for at = 9, #bytes - 40 do
      assert.matches("damaged", refusal(bytes:sub(1, at)))
      local changed = bytes:sub(1, at - 1) .. string.char(255 - bytes:byte(at)) .. bytes:sub(at + 1)
      assert.matches("damaged", refusal(changed))
    end
  end)

  it("takes under 2 bytes a sample above the levels' own, with a surface for each cell", function()
    local before = settle()
    local options =
      { surfaces = { "a", "b" }, surface_map = ("\1\2"):rep(512 * 1024), low = -3.3, high = 700 }
    local field = assert(carom.parse_heightfield(("\1\2\3\4\5"):rep(410 * 1025), 1, options))
    assert.is_true((settle() - before) / (field.columns * field.rows) < 2 + 2)
  end)
end)
