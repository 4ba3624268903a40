-- Capture the flag. A flag is at its `base`, or has a `carrier`, or lies where its carrier died.
local level = require("carom.quake.level")

-- In seconds: how long a flag lies before it goes back by itself.
local LYING_TIME = 30

local flag = { extends = "quake_item", respawn_delay = -1 }

function flag:go_back()
  if self.carrier and self.carrier.valid then
    self.carrier.carried_flag = nil
  end
  if self.base then
    self.position, self.ground = self.base.position, self.base.ground
  end
  self.contents, self.carrier, self.base, self.pending = "trigger", nil, nil, nil
end

---Leaves it where its carrier is.
function flag:let_go()
  local carrier = self.carrier
  carrier.carried_flag, self.carrier = nil, nil
  self.contents, self.position, self.ground = "trigger", carrier.position, nil
  self:drop()
  self:after(LYING_TIME, "go_back")
end

---A carrier that the script has removed cannot bring it back.
function flag:check_carrier()
  if self.carrier.valid then
    self:after(1, "check_carrier")
  else
    self:go_back()
  end
end

---@return boolean
function flag:give(taker)
  if taker.carried_flag or self.carrier then
    return false
  elseif self.pending == "drop" then
    self:drop()
  end
  self.base = self.base or { position = self.position, ground = self.ground }
  self.contents, self.carrier, taker.carried_flag = "none", taker, self
  self:after(1, "check_carrier")
  return true
end

---The other team's flag is brought to one's own; the neutral flag is brought to the other team's.
local function scores(self, player)
  local carried = player.carried_flag
  if not carried or not player.team or not self.side or self.base then
    return false
  end
  return (self.side == player.team) == (carried.side ~= nil)
end

function flag:touch(other)
  if self.contents == 0 or not level.is_player(other) then
    return
  elseif scores(self, other) then
    local state = self.world.state
    state.captures = state.captures or {}
    state.captures[other.team] = (state.captures[other.team] or 0) + 1
    other.carried_flag:go_back()
  elseif self.side and self.side == other.team then
    if self.base then
      self:go_back()
    end
  elseif self:give(other) then
    self:fire(other)
  end
end

return {
  quake_flag = flag,
  team_CTF_redflag = { extends = "quake_flag", kind = "red_flag", side = "red" },
  team_CTF_blueflag = { extends = "quake_flag", kind = "blue_flag", side = "blue" },
  team_CTF_neutralflag = { extends = "quake_flag", kind = "neutral_flag" },
  item_flag_team1 = { extends = "team_CTF_redflag" },
  item_flag_team2 = { extends = "team_CTF_blueflag" },
}
