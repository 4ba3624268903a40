-- Pools of threads, for batches.
local check = require("carom.check")
local core = require("carom.core")

-- The same limit as in src/base/threads.h.
local LIMIT = 256

---@class carom.Threads
---@field count integer The caller's own thread is one of them.
---@field _handle userdata|false
local Threads = {}
local meta = { __index = Threads, __name = "carom.threads" }

---Ends the threads now, not when the pool is collected. Its batches go on working, on the caller's thread.
function Threads:close()
  check.self(self, meta, "pool of threads")
  if self._handle then
    core.threads_close(self._handle)
    self._handle, self.count = false, 1
  end
end

meta.__close = Threads.close

local threads = {}

---A pool of threads that any number of batches can share. They sleep between calls.
---@param count? integer With the caller's own; by default, as many as the machine runs at once.
---@return carom.Threads
function threads.new(count)
  local handle, made = core.threads_new(count ~= nil and check.integer(count, "count", 1, LIMIT) or nil)
  if not handle then
    check.fail("the system could not start the threads, or is out of memory; try a lower count")
  end
  return setmetatable({ count = made, _handle = handle }, meta)
end

---@param value any
---@param name string
---@return carom.Threads?
function threads.read(value, name)
  if value ~= nil and getmetatable(value) ~= meta then
    check.wrong(value, name, "a pool from carom.threads")
  end
  return value
end

return threads
