-- Times a case on one build of carom or on two. Each build has a process of its own, and they take short turns,
-- so that both see the same machine. What LuaJIT compiles varies between processes, so all is done in rounds.
local child = require("spec.bench.child")
local scratch = require("spec.support.files.scratch")

local ROUNDS = 3

local Worker = {}
Worker.__index = Worker

local function start(case, lua, build, fifo)
  scratch.run("mkfifo " .. fifo)
  local command = child.command(lua, ("spec/bench/worker.lua %s %s"):format(case.module, case.name), build)
  local orders = assert(io.popen(command .. " >" .. fifo, "w"))
  return setmetatable({ orders = orders, answers = assert(io.open(fifo)), figures = {} }, Worker)
end

-- Reads up to the end of a turn, and adds its figures, times `weight`, to those so far.
function Worker:listen(weight)
  local line = self.answers:read()
  while line and line ~= "ready" do
    local label, cost, unit = line:match("^figure\t(.-)\t(.-)\t(.*)$")
    if label then
      local figure = self.figures[label]
      if not figure then
        figure = { label = label, unit = unit, cost = 0 }
        self.figures[#self.figures + 1], self.figures[label] = figure, figure
      end
      figure.cost = figure.cost + tonumber(cost) * weight
    end
    self.failure = self.failure or line:match("^failed\t(.*)")
    line = self.answers:read()
  end
  self.failure = self.failure or not line and "the process ended" or nil
end

function Worker:take_turn(weight)
  if not self.failure then
    self.orders:write("\n")
    self.orders:flush()
    self:listen(weight)
  end
end

-- Gives a worker for each build, with the mean of each figure over the turns, or with a `failure`.
local function play_round(case, lua, builds)
  return scratch.within(function(folder)
    local workers, warm_up = {}, math.floor(case.turns / 5)
    for i, build in ipairs(builds) do
      workers[i] = start(case, lua, build, folder .. "/" .. i)
    end
    for _, worker in ipairs(workers) do
      worker:listen(0)
    end
    for turn = 1, case.turns do
      for _, worker in ipairs(workers) do
        worker:take_turn(turn > warm_up and 1 / (case.turns - warm_up) or 0)
      end
    end
    for _, worker in ipairs(workers) do
      worker.orders:close()
      worker.answers:close()
    end
    return workers
  end)
end

-- Gives the median, the least and the greatest of `measure(tree, base)` over the rounds.
local function spread(rounds, measure)
  local values = {}
  for i, workers in ipairs(rounds) do
    values[i] = measure(workers[1].figures, workers[2] and workers[2].figures)
  end
  table.sort(values)
  return values[math.ceil(#values / 2)], values[1], values[#values]
end

local function add_base(row, rounds)
  row.base = spread(rounds, function(_, base)
    return base[row.name].cost
  end)
  row.ratio, row.least, row.greatest = spread(rounds, function(tree, base)
    return base[row.name].cost / tree[row.name].cost
  end)
end

-- Gives a row for each figure. With a `base` build, a row also has the base's cost and how many times as much
-- that is, or `failure`, which says why the base cannot run the case. The working tree must run it.
return function(case, lua, base)
  local rounds, rows, failure = {}, {}, nil
  for round = 1, ROUNDS do
    rounds[round] = play_round(case, lua, { child.TREE, not failure and base or nil })
    local ours, theirs = rounds[round][1], rounds[round][2]
    if ours.failure then
      error(("%s failed on %s: %s"):format(case.name, lua, ours.failure), 0)
    end
    failure = failure or theirs and theirs.failure
  end
  for i, figure in ipairs(rounds[1][1].figures) do
    local row =
      { benchmark = case.name, lua = lua, name = figure.label, unit = figure.unit, failure = failure }
    row.value = spread(rounds, function(tree)
      return tree[row.name].cost
    end)
    if base and not failure then
      add_base(row, rounds)
    end
    rows[i] = row
  end
  return rows
end
