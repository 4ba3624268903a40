-- All that is not about the public interface in the release's specs, and what `make compat` does about it.
-- Every other case runs as it was written, on the release's own fixtures, maps, examples and manual.
local carom = require("carom")

local private = {}

local ALLOCATIONS = "It makes allocations fail, through the private carom.core."
local ATOMS = "It takes a snapshot apart, with the private carom.snapshot.format."
local ESCAPES = "It calls the private carom.cli.text. The case that runs the command stays."
local MANUAL = "It checks the text of the release's manual. The manual's examples do run."

-- The cases that are left out, by how their full names start.
private.LEFT_OUT = {
  ["a failed allocation anywhere in "] = ALLOCATIONS,
  ["a failed allocation while a part is built "] = ALLOCATIONS,
  ["a failed allocation is an error, and leaks nothing, "] = ALLOCATIONS,
  ["an entity raises, and leaks nothing, whichever allocation fails"] = ALLOCATIONS,
  ["entity:push is all or nothing when memory runs out"] = ALLOCATIONS,
  ["world:restore changes nothing, and leaks nothing, when memory runs out"] = ALLOCATIONS,
  ["a damaged world snapshot with a CRC that fits "] = ATOMS,
  ["a damaged entity snapshot with a CRC that fits "] = ATOMS,
  ["a name from a map keeps well-formed UTF-8"] = ESCAPES,
  ["a name from a map has no control characters on a terminal"] = ESCAPES,
  ["LuaJIT's compiler is given no function that returns bool"] = "It reads the private FFI declarations.",
  ["the manual has a reference that names every public function"] = MANUAL,
  ["the manual has no broken link in "] = MANUAL,
}

-- The release found its public functions in private tables, and later releases have more. Here they are the
-- functions that the release has a signature for, each looked up as a user's program would.
local function released_functions()
  local misuse = require("spec.support.misuse")
  local owners, functions, names = misuse.samples(), {}, {}
  owners.carom, owners.behaviours, owners.nav = carom, require("carom.behaviours"), require("carom.nav")
  owners.shape = owners.convex
  for name in pairs(misuse.SIGNATURES) do
    local found = owners
    for key in name:gmatch("[^.:]+") do
      found = found and found[key]
    end
    names[#names + 1], functions[name] = name, found
  end
  table.sort(names)
  return { functions = functions, names = names }
end

local function has_instruction_set(name)
  return (pcall(carom.world, { simd = name }))
end

-- What a spec gets in place of a private module, so that private code is free to change. A module that is
-- only used by cases that are left out is empty.
private.STAND_INS = {
  ["carom.core"] = function()
    return { simd = has_instruction_set }
  end,
  ["carom.cli.text"] = function()
    return {}
  end,
  ["carom.snapshot.format"] = function()
    return {}
  end,
  -- Pictures must keep the release's colours.
  ["carom.render.palette"] = function()
    return dofile("released/lua/carom/render/palette.lua")
  end,
  ["spec.support.public"] = released_functions,
}

return private
