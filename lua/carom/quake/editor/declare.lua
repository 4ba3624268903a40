-- Shorthands for writing `editor` tables. A default is Quake's, or that of the only game with the class.
local declare = {}

local function key_of(kind)
  return function(help, default)
    return { kind = kind, help = help, default = default }
  end
end

declare.number, declare.length, declare.text = key_of("number"), key_of("length"), key_of("string")
declare.boolean, declare.direction, declare.target = key_of("boolean"), key_of("direction"), key_of("target")

---@param names table<integer, string|false>
---@return carom.KeyDeclaration
function declare.flags(names)
  return { kind = "flags", flags = names }
end

local function class_of(kind)
  ---The arguments after `help` are tables of keys, which are joined.
  return function(help, ...)
    local keys = {}
    for _, group in ipairs({ ... }) do
      for name, key in pairs(group) do
        keys[name] = key
      end
    end
    return { kind = kind, help = help, keys = keys }
  end
end

declare.point, declare.brush, declare.base = class_of("point"), class_of("brush"), class_of("base")

-- The keys that `fire` reads.
declare.FIRING = {
  target = declare.target("What it uses when it fires."),
  killtarget = declare.target("What it removes when it fires."),
  delay = declare.number("Seconds before its firing takes effect.", 0),
  message = declare.text("Told to the player who sets it off."),
}

declare.MASTER = { master = declare.target("Half-Life: a multisource that must be on for it to work.") }

declare.SOUNDS = { sounds = declare.number("Which sounds the game gives it. carom plays none.") }

declare.SPREAD = { random = declare.number("Each wait is longer or shorter by up to this many seconds.", 0) }

return declare
