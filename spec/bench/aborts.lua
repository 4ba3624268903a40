-- Counts the traces that LuaJIT gives up, of those that begin or fail in a behaviour, while a function runs.
return function(action, ...)
  local funcinfo, count, began = require("jit.util").funcinfo, 0, false
  local function listen(event, _, where, position)
    local inside = where and (funcinfo(where, position).source or ""):find("carom/behaviours/", 1, true)
    began = event == "start" and inside or event ~= "start" and began
    count = count + (event == "abort" and (began or inside) and 1 or 0)
  end
  jit.attach(listen, "trace")
  action(...)
  jit.attach(listen)
  return count
end
