-- Damaged and hostile snapshots. Most have their CRC made to fit, so that they reach the readers.
local core = require("carom.core")
local format = require("carom.snapshot.format")
local random = require("spec.support.random")
local stored = require("spec.support.stored")

local ROUNDS = tonumber(os.getenv("CAROM_MUTATIONS")) or 400

local ODD = {
  true,
  false,
  0,
  1,
  2,
  3,
  4,
  5,
  6,
  7,
  8,
  9,
  -1,
  0.5,
  1e15,
  1e300,
  2 ^ 31,
  2 ^ 53,
  math.huge,
  0 / 0,
  "",
  "position",
  "_slot",
  "terrain",
  "leave",
  "runner.update",
}

local function mutate_text(pick, text)
  local at = pick(#text + 1)
  return text:sub(1, at - 1) .. (pick(4) > 1 and string.char(pick(0, 255)) or "") .. text:sub(at + pick(0, 1))
end

local function mutate_atoms(pick, bytes, kind)
  local atoms, count = format.open(bytes, kind)
  for _ = 1, pick(2) do
    local at, way = pick(count), pick(8)
    if way == 1 then
      table.remove(atoms, at)
      count = count - 1
    elseif way == 2 then
      atoms[at] = atoms[pick(count)]
    elseif way == 3 then
      -- The history is one string, which C reads.
      repeat
        at = pick(count)
      until type(atoms[at]) == "string" and (kind ~= "world snapshot" or #atoms[at] > 30)
      atoms[at] = mutate_text(pick, atoms[at])
    elseif way < 6 and type(atoms[at]) == "number" then
      atoms[at] = atoms[at] + 2 * pick(0, 1) - 1
    else
      atoms[at] = ODD[pick(#ODD)]
    end
  end
  return core.atoms_pack(atoms, count, format.prefix(kind))
end

-- CRC-32, a bit at a time, with arithmetic that both Luas have.
local xor = bit and function(a, b)
  return bit.bxor(a, b) % 2 ^ 32
end or load("local a, b = ... return a ~ b")

local function sealed(bytes)
  local crc = 0xffffffff
  for at = 1, #bytes do
    crc = xor(crc, bytes:byte(at))
    for _ = 1, 8 do
      crc = xor(math.floor(crc / 2), crc % 2 * 0xedb88320)
    end
  end
  crc = 0xffffffff - crc
  return bytes
    .. string.char(
      crc % 256,
      math.floor(crc / 256) % 256,
      math.floor(crc / 65536) % 256,
      math.floor(crc / 16777216)
    )
end

for kind, subject_of in pairs({
  ["world snapshot"] = function(world)
    return world
  end,
  ["entity snapshot"] = function(world)
    return world:entity(7)
  end,
}) do
  describe("a damaged " .. kind, function()
    it("is refused wherever it is cut or a byte is changed", function()
      local world = stored.busy()
      local subject, checksum = subject_of(world), world:checksum()
      local bytes, taken = subject:snapshot(), 0
      for at = 1, #bytes do
        local altered = bytes:sub(1, at - 1) .. string.char((bytes:byte(at) + 1) % 256) .. bytes:sub(at + 1)
        taken = taken + ((subject:restore(altered) or subject:restore(bytes:sub(1, at - 1))) and 1 or 0)
      end
      assert.same({ 0, checksum }, { taken, world:checksum() })
      assert.equal(bytes, sealed(bytes:sub(1, -5)))
    end)

    it("with a CRC that fits is refused without a trace, or gives a world that works", function()
      local pick, world, accepted = random(#kind), stored.busy(), 0
      local whole, bytes = world:snapshot(), subject_of(world):snapshot()
      -- A script may trip over its own altered fields. An error that arises anywhere else is carom's.
      local faults = {}
      world.on_error = function(message)
        faults[#faults + 1] = not message:find("^[^\n]*support/stored%.lua:%d+:") and message or nil
      end
      for round = 1, ROUNDS do
        local mutant = round % 20 == 0 and sealed(mutate_text(pick, bytes:sub(1, -5)))
          or mutate_atoms(pick, bytes, kind)
        local restored, message = subject_of(world):restore(mutant)
        if restored then
          accepted = accepted + 1
          world:trace({ -99, 0, 6 }, { 300, 0, 6 }, nil, { at_tick = 1.5, mask = "all" })
          assert(world:restore(world:snapshot()))
          world:step(2)
          assert(world:restore(whole))
        else
          assert(not message:find("%.lua:%d+"), message)
        end
        assert(world:snapshot() == whole, round)
      end
      assert.same({}, faults)
      assert.is_true(accepted > ROUNDS / 40 and accepted < ROUNDS / 2)
    end)
  end)
end
