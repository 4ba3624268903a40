-- The text over the view.
local hud = {}

local HELP =
  "WASD walk   Space jump   C crouch   Click grenade   Tab outlines   R restart   Esc leave   Drop a map to load it"

-- In seconds.
local MESSAGE_TIME = 5

---LÖVE raises on text that is not UTF-8, and a map's may be anything.
local function label(text, y, align)
  text = text:gsub("[^\n -~]", "?")
  for shadow = 1, 0, -1 do
    love.graphics.setColor(1 - shadow, 1 - shadow, 1 - shadow)
    love.graphics.printf(text, 12 + shadow, y + shadow, love.graphics.getWidth() - 24, align)
  end
end

local function belongings(player)
  local words = {}
  for kind, count in pairs(player.ammo) do
    words[#words + 1] = ("%s %d"):format(kind, count)
  end
  for weapon in pairs(player.weapons) do
    words[#words + 1] = weapon
  end
  table.sort(words)
  return ("health %d   armour %d   %s"):format(
    math.max(player.health, 0),
    player.armor,
    table.concat(words, "   ")
  )
end

function hud.draw(game)
  local player, width, height = game.player, love.graphics.getDimensions()
  if player.health <= 0 then
    love.graphics.setColor(0.7, 0, 0, 0.5)
    love.graphics.rectangle("fill", 0, 0, width, height)
  end
  love.graphics.setColor(0, 0, 0, 0.5)
  love.graphics.rectangle("fill", 0, 0, width, 34)
  love.graphics.rectangle("fill", 0, height - 36, width, 36)
  label(HELP, 10, "left")
  label(belongings(player), height - 26, "left")
  label(("%.0f %.0f %.0f"):format(player.position:unpack()), height - 26, "right")
  if player.message and game.world.time < player.told + MESSAGE_TIME then
    label(player.message, height / 3, "center")
  end
  love.graphics.circle("fill", width / 2, height / 2, 2)
end

return hud
