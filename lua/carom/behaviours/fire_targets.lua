local check = require("carom").check

-- Firings nest this deep on Lua's stack. Deeper ones wait on a list until the `use` that began them returns, so a
-- chain of any length fits, and its targets are still used in the same order.
local MOST_NESTED = 32

-- The chain of firings that is under way in each world. Only the calls that run it keep it alive.
local chains = setmetatable({}, { __mode = "kv" })

-- A chain that was left in a coroutine, or in an earlier tick, is over.
local function chain_of(world)
  local chain = chains[world]
  local status = chain and chain.thread and coroutine.status(chain.thread)
  if
    not chain
    or chain.depth == 0
    or chain.tick ~= world.tick
    or status == "suspended"
    or status == "dead"
  then
    chain = { thread = coroutine.running(), tick = world.tick, depth = 0, firing = {} }
    chains[world] = chain
  end
  return chain
end

-- Moves the firings that a `use` has put off to the stack, with the first of them on top.
local function take_up(chain, stack)
  for _ = 1, chain.put_off and #chain.put_off or 0 do
    stack[#stack + 1] = table.remove(chain.put_off)
  end
end

-- A depth-first walk. A source counts as firing from its first target until its last is done with.
local function run(chain, stack)
  while #stack > 0 do
    local firing = stack[#stack]
    if not firing.targets then
      firing.targets, firing.used = firing.source.world:find({ targetname = firing.name }), 0
      chain.firing[firing.source] = true
    end
    firing.used = firing.used + 1
    local target = firing.targets[firing.used]
    if not target then
      stack[#stack], chain.firing[firing.source] = nil, nil
    elseif target.valid and target.use then
      target:use(firing.activator)
      take_up(chain, stack)
    end
  end
end

---Calls `use` on each entity whose `targetname` is this one's `keys.target`, by id. A chain of targets that
---leads back to this entity ends there.
---@param self carom.Entity
---@param activator? carom.Entity
local function fire_targets(self, activator)
  local world, name = check.entity(self, "self").world, self.keys and self.keys.target
  if activator ~= nil then
    check.entity(activator, "activator", world)
  end
  local chain = name ~= nil and name ~= "" and chain_of(world)
  if not chain or chain.firing[self] then
    return
  end
  local firing, depth = { source = self, name = name, activator = activator }, chain.depth
  if chain.put_off then
    table.insert(chain.put_off, firing)
    return
  end
  local stack = { firing }
  chain.depth, chain.put_off = depth + 1, depth + 1 == MOST_NESTED and {} or nil
  local finished, failure = pcall(run, chain, stack)
  chain.depth, chain.put_off = depth, nil
  if not finished then
    for _, each in ipairs(stack) do
      chain.firing[each.source] = nil
    end
    error(failure, 0)
  end
end

return fire_targets
