-- Properties of the search: culling and instruction sets change nothing, and free stays free.
local carom = require("carom")
local clutter = require("spec.support.scenes.clutter")
local core = require("carom.core")
local new_dice = require("spec.support.dice")

local function compare(world, reference, count, seed, shift, query)
  local dice, hits = new_dice(seed), 0
  for case = 1, count do
    local from, to, shape = (query or clutter.query)(dice)
    from, to = from + (shift or { 0, 0, 0 }), to + (shift or { 0, 0, 0 })
    local ours, theirs = world:trace(from, to, shape, "player"), reference:trace(from, to, shape, "player")
    if clutter.spell(ours) ~= clutter.spell(theirs) then
      assert.equal(clutter.spell(theirs), clutter.spell(ours), "case " .. case)
    end
    hits = hits + (ours.hit and not ours.start_solid and 1 or 0)
  end
  assert.is_true(hits > count / 10)
end

describe("the search", function()
  it("gives what a search of every piece gives", function()
    compare(clutter.world(), clutter.world({ simd = "brute" }), 3000, 1)
  end)

  it("does so a million units from the origin", function()
    local shift = carom.vec3(1048576, -1048576, 1048576)
    compare(clutter.world(nil, shift), clutter.world({ simd = "brute" }, shift), 1000, 2, shift)
  end)

  -- A plain of triangles, with a thicket too dense for one column of the grid, and a few far outside it.
  for _, up in ipairs({ carom.vec3(0, 1, 0), carom.vec3(0, 0, 1) }) do
    it("does so for steps and drops in a model that is flat across " .. tostring(up), function()
      local function place(dice)
        local point = dice.vector(dice.pick({ 30, 30, 400, 400, 400, 400, 1500 }))
        return point - up * (point:dot(up) * 0.8)
      end
      local dice, corners, worlds = new_dice(7), {}, { carom.world(), carom.world({ simd = "brute" }) }
      for first = 1, 1500, 3 do
        local center = place(dice)
        for corner = first, first + 2 do
          corners[corner] = center + dice.vector(6 + center:length() / 8)
        end
      end
      for _, world in ipairs(worlds) do
        world:add(carom.mesh(corners))
      end
      compare(worlds[1], worlds[2], 2500, 8, nil, function(rolls)
        local from, drop = place(rolls) + up * rolls.pick({ 0, 60, 2000 }), rolls.pick({ 0, 256, 4000 })
        return from,
          from + rolls.vector(rolls.pick({ 0, 20, 150 })) - up * drop,
          rolls.pick(clutter.SHAPES) or nil
      end)
    end)
  end

  for _, name in ipairs({ "avx2", "sse2", "neon" }) do
    if core.simd(name) then
      it("gives the scalar bits on " .. name, function()
        compare(clutter.world({ simd = name }), clutter.world({ simd = "scalar" }), 4000, 3)
      end)
    end
  end

  it("still finds everything after entities have come, moved and gone", function()
    local worlds = { carom.world(), carom.world({ simd = "brute" }) }
    for _, world in ipairs(worlds) do
      local dice, living = new_dice(4), {}
      for _ = 1, 3000 do
        local at = dice.whole(400)
        if not living[at] then
          living[at] = world:add(clutter.SHAPES[2 + at % 4], { position = dice.vector(300) })
        elseif dice.whole(4) == 1 then
          living[at]:remove()
          living[at] = nil
        else
          living[at].position = living[at].position + dice.vector(dice.pick({ 2, 30, 200 }))
        end
      end
      for _, each in pairs(living) do
        assert.is_true(world:overlaps(each.position, nil, {
          test = function(other)
            return other == each
          end,
        }))
      end
    end
    compare(worlds[1], worlds[2], 1000, 5)
  end)

  it("ends free if it starts free, however often it goes on", function()
    local world, dice, chains = clutter.world(), new_dice(6), 0
    for _ = 1, 1500 do
      local from, to, shape = clutter.query(dice)
      if not world:overlaps(from, shape, "player") then
        chains = chains + 1
        for _ = 1, 4 do
          local trace = world:trace(from, to, shape, "player")
          if trace.start_solid or world:overlaps(trace.position, shape, "player") then
            error(("inside after %s to %s"):format(tostring(from), tostring(to)))
          end
          local move = to - from
          from, to =
            trace.position,
            trace.position + move - trace.normal * (move:dot(trace.normal) * dice.pick({ 1, 0.999 }))
        end
      end
    end
    assert.is_true(chains > 500)
  end)

  it("takes its instruction set from CAROM_SIMD", function()
    local child_lua, program = require("spec.support.process.child_lua"), 'io.write(require("carom").simd)'
    assert.equal("scalar", child_lua(program, "CAROM_SIMD=scalar"))
    assert.matches("CAROM_SIMD must be an instruction set", child_lua(program, "CAROM_SIMD=mmx"))
  end)
end)
