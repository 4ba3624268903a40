-- What `carom check` finds by reading a map's definitions: dangling targets and, with a script, the classes, keys
-- and values that the script does not declare.
local carom = require("carom")
local map_keys = require("carom.entity.map_keys")
local spelling = require("carom.editor.spelling")

---@alias carom.NoteProblem fun(kind: string, key: string, message: string)

local definitions = {}

-- The keys that the world and `fire_targets` read of any entity.
local COMMON_KEYS = {
  classname = { kind = "string" },
  model = { kind = "string" },
  origin = { kind = "point" },
  angle = { kind = "string" },
  angles = { kind = "string" },
  rotation = { kind = "string" },
  targetname = { kind = "name" },
  target = { kind = "target" },
  killtarget = { kind = "target" },
}

-- Editors write these of their own accord, like the keys that start with `_`.
local EDITORS_KEYS = { wad = true, mapversion = true, mangle = true }

local function all_keys(declared)
  local keys = {}
  for _, given in ipairs({ COMMON_KEYS, declared and declared.keys or {} }) do
    for name, key in pairs(given) do
      keys[name] = key
    end
  end
  return keys
end

local function with_guess(message, guess)
  return guess and ('%s: is it "%s"?'):format(message, guess) or message
end

local function check_value(world, name, key, value, note)
  if value ~= "" and map_keys.read(world, name, key.kind, value, key) == nil then
    local wanted = key.kind == "choice" and "one of its choices" or key.kind == "flags" and "a sum of flags"
    note(
      "bad_value",
      name,
      ('has the %s "%s", which is not %s'):format(name, value, wanted or ("a " .. key.kind))
    )
  end
end

-- A class that declares nothing may read any key, so only a near miss of a common one counts there. One that ends
-- in a digit, such as `target2`, is meant.
local function check_keys(world, subject, known, is_declared, note)
  for name, value in pairs(subject.keys) do
    if known[name] then
      check_value(world, name, known[name], value, note)
    elseif name:sub(1, 1) ~= "_" and not EDITORS_KEYS[name] then
      local guess = spelling.nearest(name, known)
      if is_declared or guess and not name:find("%d$") then
        note("unknown_key", name, with_guess(('has the unknown key "%s"'):format(name), guess))
      end
    end
  end
end

-- A light needs no class: it is there for a compiler or a renderer.
local function check_class(world, subject, known, declared, note)
  local classname = subject.classname
  if classname == "" then
    note("unknown_class", "classname", "has no classname")
  elseif declared[classname] == nil and classname ~= "worldspawn" and not subject.is_light then
    local guess = spelling.nearest(classname, declared)
    note("unknown_class", "classname", with_guess("is of a class that the script lacks", guess))
  end
  check_keys(world, subject, known, declared[classname], note)
end

local function each_of_kind(subject, known, kind, action)
  for name, value in pairs(subject.keys) do
    if value ~= "" and known[name] and known[name].kind == kind then
      action(name, value)
    end
  end
end

---@param map carom.Map
---@param subjects table[] Those that are spawned, each with `classname` and `keys`.
---@param declared? table<string, carom.Declaration|false> The script's classes, if there is a script.
---@param add fun(kind: string, subject: table, message: string, key: string)
---@return integer targets How many were looked up.
function definitions.check(map, subjects, declared, add)
  local world, keys_of, names, targets = carom.world(map), {}, {}, 0
  for _, subject in ipairs(subjects) do
    local classname = subject.classname
    keys_of[classname] = keys_of[classname] or all_keys(declared and declared[classname])
    each_of_kind(subject, keys_of[classname], "name", function(_, name)
      names[name] = true
    end)
  end
  for _, subject in ipairs(subjects) do
    local known = keys_of[subject.classname]
    ---@type carom.NoteProblem
    local function note(kind, key, message)
      add(kind, subject, message, key)
    end
    if declared then
      check_class(world, subject, known, declared, note)
    end
    each_of_kind(subject, known, "target", function(key, name)
      targets = targets + 1
      if not names[name] then
        note("broken_target", key, ('has the %s "%s", which names nothing'):format(key, name))
      end
    end)
  end
  return targets
end

return definitions
