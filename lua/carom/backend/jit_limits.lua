-- LuaJIT's default limits suit small programs. A game's tick fills its 512 KB of machine code, whereupon it
-- throws all of that away and starts again, for ever. These are only ceilings: nothing is reserved. They hold for
-- the whole Lua state, so a program that wants others sets them after it has loaded carom.
local jit = package.loaded.jit

if jit and jit.opt then
  jit.opt.start(
    "maxmcode=32768",
    "maxtrace=16000",
    "maxside=1000",
    "maxirconst=2000",
    "maxrecord=16000",
    "maxsnap=2000"
  )
end
