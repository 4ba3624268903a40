-- Checking a client's move: the server runs the same inputs, and compares the outcome with the claim. The
-- simulation has the same bits on both sides, so an honest claim from the same state is off by exactly zero.
local check = require("carom.check")
local entity = require("carom.entity.class")
local scheduler = require("carom.world.scheduler")
local snapshot = require("carom.snapshot")
local vec3 = require("carom.vec3")
local pairs = require("carom.traverse").pairs

---@class carom.Entity
local Entity = entity.methods

---@class carom.MoveOptions
---@field from? string A snapshot of the entity to start from, in place of its present state.
---@field tolerance? number How far off a claim may be; the world's `skin` by default.
---@field keep? boolean Leaves the world as the inputs made it, as a server that runs them anyway wants.

local OPTIONS = { from = check.string, tolerance = check.number, keep = check.boolean }

local function run(self, inputs)
  for _, input in ipairs(inputs) do
    if self.valid then
      self.input = input
      Entity.step(self)
    end
  end
end

local function check_arguments(inputs, options)
  for index = 1, #check.table(inputs, "inputs") do
    check.table(inputs[index], ("inputs[%d]"):format(index))
  end
  check.options(options, "options", OPTIONS)
  for name, value in pairs(options or {}) do
    OPTIONS[name](value, "options." .. name)
  end
end

-- The claim is the client's word, so numbers that no position has are a false claim, not an error.
local function distance_to(position, claimed)
  local x, y, z = vec3.parts(position - claimed)
  local distance = math.sqrt(x * x + y * y + z * z)
  return distance == distance and distance or math.huge
end

---Whether these inputs, one `step` each, bring the entity to the position that a client claims. Callbacks run as
---in `step`, so teleporters and jump pads count; unless `keep` is set, all that they change is then undone.
---@param inputs table[] The entity's `input` for each step.
---@param claimed carom.Vector
---@param options? carom.MoveOptions
---@return boolean? possible Nil if `from` cannot be restored.
---@return number|string distance From the claim to where the inputs lead; or why `from` cannot be restored.
---@return carom.Vec3? position Where they lead.
function Entity:check_move(inputs, claimed, options)
  local world = entity.living(self).world
  scheduler.check_between_ticks(world, "check_move")
  check_arguments(inputs, options)
  if not pcall(distance_to, self.position, claimed) then
    check.wrong(claimed, "claimed", "a vector of three numbers")
  end
  options = options or {}
  local tolerance = check.between(options.tolerance or world.skin, "options.tolerance", 0, check.LIMIT)
  local undo = not options.keep and snapshot.bookmark(world)
  if options.from then
    local restored, message = Entity.restore(self, options.from)
    if not restored then
      return nil, message --[[@as string]]
    end
  end
  local finished, failure = pcall(run, self, inputs)
  local position = self.position
  if undo then
    undo()
  end
  if not finished then
    error(failure, 0)
  end
  local distance = distance_to(position, claimed)
  return distance <= tolerance, distance, position
end
