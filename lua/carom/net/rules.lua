-- How a class is replicated, and what holds for one that does not say.
local behaviours = require("carom.behaviours")
local carom = require("carom")
local inputs = require("carom.net.inputs")

local check = carom.check

---@class carom.net.RuleOptions
---@field fields? table<string, "all"|"owner"|"none"> Who gets each of the script's fields.
---@field others? "all"|"owner"|"none" Who gets the rest.
---@field input? table<string, carom.net.InputKind> The fields of a player's input.
---@field predict? boolean Whether every client runs it.
---@field priority? number Its share of a budget that is too small.
---@field always? boolean It is relevant to every client.

---@class carom.net.Rules
---@field fields table<string, string>
---@field others string
---@field input carom.net.InputRules
---@field predict? boolean
---@field priority number
---@field always? boolean
local Rules = { __name = "carom.net.rules" }

local rules = {}

local OPTIONS = { fields = true, others = true, input = true, predict = true, priority = true, always = true }
local AUDIENCES = { all = true, owner = true, none = true }
local MOVERS = { door = true, lift = true, train = true }

local function read_audience(value, name)
  return AUDIENCES[value] and value or check.wrong(value, name, '"all", "owner" or "none"')
end

local function read_flag(value, name)
  if value ~= nil and type(value) ~= "boolean" then
    check.wrong(value, name, "a boolean")
  end
  return value
end

---@param options carom.net.RuleOptions
---@return carom.net.Rules
function rules.new(options)
  check.options(check.table(options, "options"), "options", OPTIONS)
  local fields = { input = "none" }
  for name, audience in pairs(check.table(options.fields or {}, "fields")) do
    fields[name] = read_audience(audience, "fields." .. tostring(name))
  end
  return setmetatable({
    fields = fields,
    others = read_audience(options.others == nil and "all" or options.others, "others"),
    input = options.input and inputs.declare(options.input) or inputs.USUAL,
    predict = read_flag(options.predict, "predict"),
    priority = check.positive(options.priority == nil and 1 or options.priority, "priority"),
    always = read_flag(options.always, "always"),
  }, Rules)
end

local USUAL = rules.new({})

---@param entity carom.Entity?
---@return carom.net.Rules
function rules.of(entity)
  local declared = entity and entity.replication
  return getmetatable(declared) == Rules and declared or USUAL
end

---@type carom.ReplicationPolicy
rules.policy = {
  audience = function(entity, name)
    local own = rules.of(entity)
    return own.fields[name] or name == "replication" and own ~= USUAL and "none" or own.others
  end,

  -- What moves a player must be predicted with it: pushers, and triggers that do not move by themselves.
  predicts = function(entity, has_pushed)
    local declared = rules.of(entity).predict
    if declared ~= nil then
      return declared
    elseif entity.update then
      return has_pushed or entity.update == behaviours.push or MOVERS[carom.role_of(entity)] == true
    end
    return has_pushed or carom.has(entity.contents, "trigger")
  end,
}

return rules
