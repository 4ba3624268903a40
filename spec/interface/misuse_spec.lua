-- Every public function, called wrongly. spec/support/interface/misuse.lua says what each takes.
local misuse = require("spec.support.interface.misuse")
local public = require("spec.support.interface.public")

local unpack = table.unpack or unpack

local function words(text)
  local list = {}
  for word in text:gmatch("%S+") do
    list[#list + 1], list[word] = word, true
  end
  return list
end

local function parse(signature)
  local parameters = {}
  for i, word in ipairs(words(signature)) do
    local name, kind, mark = word:match("^([%w_]+):?([%w_]*)(%??)$")
    kind = kind == "" and name or kind
    local accepts = words(misuse.ACCEPTS[kind] or misuse.RECORDS[kind] and "table" or kind)
    parameters[i] = { name = name, kind = kind, optional = mark == "?", accepts = accepts }
  end
  return parameters
end

local function parameters_of(name)
  local owner = name:match("^(.*):")
  local parameters = parse((owner and "self:" .. owner .. " " or "") .. misuse.SIGNATURES[name])
  if owner == "vector" then
    parameters[1].accepts = words("vector")
  elseif owner == "entity" then
    parameters[1].accepts = words(misuse.ACCEPTS.any_entity)
  end
  return parameters
end

-- The line below is the caller that an error must name. Gives the rest of the message, or nil without an error.
local CALLER = ("misuse_spec.lua:%d: "):format(debug.getinfo(1, "l").currentline + 3)
local function failure_of(action, arguments, count)
  local succeeded, message = pcall(function()
    action(unpack(arguments, 1, count))
  end)
  if not succeeded then
    local _, last = tostring(message):find(CALLER, 1, true)
    return last and message:sub(last + 1):match("[^\n]*") or "at another line: " .. tostring(message)
  end
end

-- Calls a function with its usual arguments, but for the one at `position`.
local function try(name, samples, position, value)
  local parameters, arguments = parameters_of(name), {}
  for i, parameter in ipairs(parameters) do
    arguments[i] = samples[parameter.accepts[1]]
  end
  arguments[position or 0] = value
  return failure_of(public.functions[name], arguments, #parameters)
end

local function says(failure, word)
  return failure and not failure:find("^at another line") and failure:find("%f[%w_]" .. word .. "%f[^%w_]")
end

local LISTS = words("short_vector nan_vector huge_vector")

-- Some kinds take any table or string, whatever is in it.
local function is_beside_the_point(parameter, label)
  local open = parameter.kind == "wanted" or parameter.kind == "class" or parameter.kind:find("fields")
  return LISTS[label] and open
end

-- Gives `call` each wrong sample, and notes each time that it does not raise about the parameter.
local function try_wrong(parameter, samples, faults, call)
  for _, label in ipairs(words(misuse.WRONG)) do
    local allowed = parameter.accepts[label] or label == "nil" and parameter.optional
    if not allowed and not is_beside_the_point(parameter, label) then
      local failure = call(samples[label])
      if not (says(failure, parameter.name) or label == "removed" and says(failure, "removed")) then
        faults[#faults + 1] = ("%s = %s: %s"):format(parameter.name, label, failure or "no error")
      end
    end
  end
  for _, field in ipairs(parse(misuse.RECORDS[parameter.kind] or "")) do
    field.optional = true
    try_wrong(field, samples, faults, function(value)
      return call({ [field.name] = value })
    end)
  end
end

-- Samples that a finalizer has brought back after their C objects were destroyed.
local function resurrected_samples()
  local revived
  local function bury(samples)
    local function revive()
      revived = samples
    end
    if newproxy then
      local proxy = newproxy(true)
      getmetatable(proxy).__gc = revive
    else
      setmetatable({}, { __gc = revive })
    end
  end
  coroutine.wrap(function()
    bury(misuse.samples())
  end)()
  for _ = 1, 2 do
    -- Compiled code keeps the objects that it was specialised for.
    local _ = jit and jit.flush()
    collectgarbage()
  end
  return assert(revived, "the samples were not collected")
end

local READS_REMOVED = words(
  "entity:bounds entity:key entity:interpolated entity:matrix entity:remove "
    .. "entity:attached_to entity:attachments entity:family"
)

describe("misuse:", function()
  local names = {}
  for _, name in ipairs(public.names) do
    names[#names + 1] = misuse.SIGNATURES[name] and name
  end

  it("spec/support/interface/misuse.lua has a signature for each public function, and no other", function()
    for _, name in ipairs(public.names) do
      assert.truthy(misuse.SIGNATURES[name] or name:find(misuse.CHECKS), name)
    end
    for name in pairs(misuse.SIGNATURES) do
      assert.is_not_nil(public.functions[name], name)
    end
  end)

  for _, name in ipairs(names) do
    it(name .. " names each wrong argument, at the caller's line", function()
      local samples, faults = misuse.samples(), {}
      for position, parameter in ipairs(parameters_of(name)) do
        try_wrong(parameter, samples, faults, function(value)
          return try(name, samples, position, value)
        end)
      end
      assert.equal("", table.concat(faults, "\n"))
      assert.is_nil(try(name, samples))
    end)
  end

  it("a removed entity can be read, and nothing else", function()
    local samples = misuse.samples()
    for _, name in ipairs(names) do
      if name:find("^entity:") then
        local failure = try(name, samples, 1, samples.removed)
        assert(READS_REMOVED[name] and not failure or says(failure, "removed"), name)
      end
    end
  end)

  it("a collected object says so, wherever C would need it", function()
    local dead, living, faults, refused = resurrected_samples(), misuse.samples(), {}, {}
    for _, name in ipairs(names) do
      for position, parameter in ipairs(parameters_of(name)) do
        for _, label in ipairs(parameter.accepts) do
          local is_object = getmetatable(dead[label]) and type(dead[label]) == "table"
          -- The other arguments come from the same world as `self`.
          local samples = position == 1 and dead or living
          local usable = is_object and label ~= "removed" and label ~= "stranger"
          local failure = usable
            and not try(name, living, position, living[label])
            and try(name, samples, position, dead[label])
          refused[name] = refused[name] or failure
          if failure and not (says(failure, "collected") or says(failure, "another world")) then
            faults[#faults + 1] = ("%s, %s: %s"):format(name, parameter.name, failure)
          end
          living = living.entity.valid and living or misuse.samples()
          dead = dead.entity.valid and dead or resurrected_samples()
        end
      end
    end
    assert.equal("", table.concat(faults, "\n"))
    for _, name in
      ipairs(words("world:trace world:step world:add entity:move shape:bounds map:stats grid:cell"))
    do
      assert(refused[name], name)
    end
  end)
end)
