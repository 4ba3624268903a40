-- Every record of src/binding/call_table.h, on the backend in use.
local backend = require("carom.backend")
local core = require("carom.core")

local _, layouts = core.ffi_tables()

-- A value for each field that fills its type, and differs from its neighbours'.
local function sample(field, index)
  local bases = { double = -0.25, int32_t = -70000, uint32_t = 4000000000, uint8_t = 128 }
  return bases[field.type] + index
end

describe("a record", function()
  it("must be of a type in the table", function()
    assert.is_false((pcall(backend.record, "carom_nothing")))
  end)

  for name, fields in pairs(layouts) do
    it(name .. " starts as zeros, and keeps each field apart", function()
      local record = backend.record(name)
      for index, field in ipairs(fields) do
        assert.equal(0, record[field.name])
        record[field.name] = sample(field, index)
      end
      for index, field in ipairs(fields) do
        assert.equal(sample(field, index), record[field.name])
      end
    end)

    it(name .. " has no other fields", function()
      local record = backend.record(name)
      assert.error_matches(function()
        record.misspelt = 1
      end, "has no member named 'misspelt'")
    end)
  end
end)
