-- Busted loads this before the release's specs. It skips the cases that private.lua and excused.lua name, and
-- keeps the specs from private modules.
local busted = require("busted")
local excused = require("compat.excused")
local private = require("compat.private")

local unused = {}
for _, list in ipairs({ excused, private.LEFT_OUT }) do
  for name, reason in pairs(list) do
    assert(type(reason) == "string" and reason ~= "", "no reason is given for skipping " .. name)
    unused[name] = true
  end
end

-- The names of the `describe` blocks that are running, outermost first.
local blocks = {}

busted.subscribe({ "describe", "start" }, function(block)
  blocks[#blocks + 1] = block.name .. " "
  return nil, true
end)

busted.subscribe({ "describe", "end" }, function()
  blocks[#blocks] = nil
  return nil, true
end)

local function entry_for(name)
  for start in pairs(private.LEFT_OUT) do
    if name:sub(1, #start) == start then
      return start
    end
  end
  return excused[name] and name
end

-- A subscriber's second result says whether busted goes on to register the case.
busted.subscribe({ "register", "it" }, function(name)
  local entry = entry_for(table.concat(blocks) .. name)
  if entry then
    unused[entry] = nil
  end
  return nil, not entry
end, { priority = 1 })

-- A run of only some specs cannot tell which entries are stale.
busted.subscribe({ "exit" }, function()
  if next(unused) and not os.getenv("CAROM_SOME_SPECS") then
    for name in pairs(unused) do
      io.stderr:write(("compat: %q is to be skipped, but matches no spec of the release\n"):format(name))
    end
    os.exit(1)
  end
  return nil, true
end)

-- carom itself still gets its real modules.
local real_require = require
rawset(_G, "require", function(name)
  local stand_in = private.STAND_INS[name]
  if stand_in and debug.getinfo(2, "S").source:find("^@%.?/?spec/") then
    return stand_in()
  end
  return real_require(name)
end)
