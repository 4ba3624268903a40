local carom = require("carom")
local comma_locale = require("spec.support.process.comma_locale")
local facts = require("spec.support.files.map_facts")
local text = require("spec.support.files.map_text")

local file = assert(io.open("spec/fixtures/yard.map", "rb"))
local YARD = file:read("*a")
file:close()

local function latin1(utf8)
  return (utf8:gsub("\195(.)", function(tail)
    return string.char(tail:byte() + 64)
  end))
end

local function utf16(bytes, form)
  return (bytes:gsub(".", function(byte)
    return form == "little" and byte .. "\0" or "\0" .. byte
  end))
end

local function message_of(bytes)
  return assert(carom.parse(bytes)).entities[1].message
end

describe("a text file", function()
  local with_warning = YARD .. text.world("{\n}\n")
  for _, case in ipairs({
    { "CRLF", (with_warning:gsub("\n", "\r\n")) },
    { "CR", (with_warning:gsub("\n", "\r")) },
    { "a byte-order mark", "\239\187\191" .. with_warning },
    { "Latin-1", latin1(with_warning) },
    { "UTF-16 LE and CRLF", "\255\254" .. utf16(latin1(with_warning):gsub("\n", "\r\n"), "little") },
    { "UTF-16 BE and CR", "\254\255" .. utf16(latin1(with_warning):gsub("\n", "\r"), "big") },
    { "UTF-16 LE without a mark", utf16(latin1(with_warning), "little") },
    { "UTF-16 BE without a mark", utf16(latin1(with_warning), "big") },
    { "tabs", (with_warning:gsub(" ([%[%]()])", "\t%1"):gsub("\n", "\t\n\t")) },
    { "no last newline", with_warning:sub(1, -2) },
    { "blank lines at the end", with_warning .. "\n \n\n" },
    { "a DOS end-of-file mark", with_warning .. "\26" },
  }) do
    it("saved with " .. case[1] .. " gives the same map, and the same line numbers", function()
      local clean = assert(carom.parse(with_warning))
      assert.equal("Café d'été", clean.entities[1].message)
      assert.equal(1, #clean.warnings)
      assert.same(facts.all(clean), facts.all(assert(carom.parse(case[2]))))
    end)
  end

  it("keeps UTF-8, and reads any other byte as Windows does", function()
    assert.equal(
      "é😀 é€ À€ í\194\160€",
      message_of('{"message" "é😀 \233\128 \192\128 \237\160\128"}')
    )
  end)

  it("joins UTF-16 surrogates, and replaces one that is alone", function()
    local units = "\216\61\222\0" .. "\216\61\0a" .. "\222\0"
    assert.equal("😀�a�", message_of(utf16('{"message" "', "big") .. units .. utf16('"}', "big")))
  end)

  it("reads the same under a decimal-comma locale", function()
    local output = comma_locale([[
      local map = assert(require("carom").load("spec/fixtures/yard.map"))
      local low = map:model("*1"):bounds()
      io.write(map.entities[3].origin, " ", tostring(low.z == -4), " ", tostring(#map:triangles("water")))
    ]])
    assert.equal("-64 0 4.5 true 108", output)
  end)
end)

describe("a number in a file", function()
  local function read(digits)
    local low = assert(carom.parse(("v %s 0 0\nv 1e14 1 0\nv 1e14 0 1\nf 1 2 3"):format(digits))):bounds()
    return low.x
  end

  it("may be spelled in any of C's decimal forms", function()
    for _, digits in ipairs({ "64", "+64", "64.", "064.0", ".64e2", "6.4E+01", "6400e-2", "64e0" }) do
      assert.equal(64, read(digits))
    end
  end)

  it("rounds a tie to even, unless a digit however far on breaks it", function()
    local step, tie = 2 ^ -52, "1.00000000000000011102230246251565404236316680908203125"
    assert.equal(1, read(tie))
    assert.equal(1, read(tie .. ("0"):rep(2000)))
    assert.equal(1 + step, read(tie .. ("0"):rep(2000) .. "1"))
    assert.equal(1 + 2 * step, read("1.00000000000000033306690738754696212708950042724609375"))
  end)

  it("reaches the smallest doubles, and zero beyond them", function()
    assert.equal(2 ^ -1022, read("2.2250738585072014e-308"))
    assert.equal(2 ^ -1022 * 2 ^ -52, read("2.4703282292062328e-324"))
    assert.equal(0, read("2.4703282292062327e-324"))
    assert.equal(0, read("1e-99999999999999999999999"))
    assert.equal(1, read("0." .. ("0"):rep(5000) .. "1e5001"))
  end)

  it("keeps its value where its digits pass 53 or 64 bits", function()
    for _, digits in ipairs({ "9007199254740993e-3", "18446744073709551617e-7", "0.00000000000000000000125" }) do
      assert.equal(tonumber(digits), read(digits), digits)
    end
    assert.equal(1, read("1" .. ("0"):rep(20000) .. "e-20000"))
  end)

  it("has all its digits under a decimal-comma locale", function()
    local output = comma_locale([[
      local map = assert(require("carom").parse("v 1.0000000000000002220446 0 0\nv 2 1 0\nv 2 0 1\nf 1 2 3"))
      io.write(tostring(map:bounds().x == 1 + 2 ^ -52))
    ]])
    assert.equal("true", output)
  end)

  it("is the double that Lua reads", function()
    local seed = 1
    local function random(count)
      seed = seed * 48271 % 2147483647
      return seed % count
    end
    for _ = 1, 2000 do
      local digits = ("%d.%d%d"):format(random(1000), random(1000000000), random(1000000000))
      digits = digits:sub(1, 5 + random(20)) .. "e" .. 8 - random(random(2) == 0 and 30 or 330)
      assert.equal(tonumber(digits), read(digits), digits)
    end
  end)
end)
