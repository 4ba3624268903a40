-- Starts busted on Windows. Of its two other C modules it uses only a clock and `isatty`.
package.loaded.system = { gettime = os.time, monotime = os.clock }
package.loaded.term = {
  isatty = function()
    return false
  end,
}

-- The C runtime's own names are in the root of the current drive.
local count = 0
rawset(os, "tmpname", function()
  count = count + 1
  local path = ("%s\\%d"):format(os.getenv("CAROM_SCRATCH"), count)
  assert(io.open(path, "wb")):close()
  return path
end)

for _, case in ipairs(require("spec.windows.left_out")) do
  if (case.lua or _VERSION) == _VERSION then
    table.insert(arg, "--filter-out=" .. case.name:gsub("%p", "%%%0"):gsub("%%,", "."))
  end
end

require("busted.runner")({ standalone = false })
