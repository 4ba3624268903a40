-- Puts queries to Debian's ioquake3 server.
local files = require("carom.formats.files")
local scratch = require("spec.support.files.scratch")
local workloads = require("spec.support.corpus.workloads")

local ioquake3 = {}

function ioquake3.installed()
  return scratch.run("dpkg -L ioquake3-server"):find("ioq3ded") ~= nil
end

-- The rows of numbers that spec/bench/peers/ioquake3 prints.
function ioquake3.ask(options, map_path, queries)
  return scratch.within(function(folder)
    scratch.write(folder .. "/map.bsp", (assert(files.open(map_path))))
    workloads.write(queries, folder .. "/queries")
    local command = ("spec/bench/peers/ioquake3 %s %s/map.bsp %s/queries"):format(options, folder, folder)
    local rows = workloads.rows(assert(io.popen(command)))
    assert(#rows > 0, "ioquake3 gave no answer for " .. map_path)
    return rows
  end)
end

return ioquake3
