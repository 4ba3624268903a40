local arena = require("spec.support.scenes.arena")
local behaviours = require("carom.behaviours")

for _, convention in ipairs(arena.CONVENTIONS) do
  describe("drop_to_floor, " .. convention.up .. " up", function()
    local scene, world

    before_each(function()
      scene = arena.new(convention, 64)
      world = scene.world
      world:define("item", { shape = scene:box(-16, -16, 0, 16, 16, 56), contents = "trigger" })
      scene:block(-512, -512, -64, 512, 512, 0)
    end)

    local function item_at(z)
      return world:spawn("item", { position = scene:vector(0, 0, z) })
    end

    for _, ticks_a_call in ipairs({ 16, 1 }) do
      it("lands once a solid has gone, " .. ticks_a_call .. " ticks a call", function()
        local item = item_at(40)
        item.think, item.next_think = behaviours.drop_to_floor, 0.2
        world:define("ghost", { shape = scene:box(-15, -15, -24, 15, 15, 32), contents = "body" })
        world:spawn("ghost", { position = scene:vector(0, 0, 24), next_think = 0.15 }).think = function(self)
          self.contents = "none"
        end
        for _ = 1, 16 / ticks_a_call do
          world:step(ticks_a_call)
        end
        scene:expect(0, 0, 0.125, item.position, 1e-9)
        assert.equal(world.up_vector, item.ground_normal)
      end)
    end

    it("succeeds on the floor, and flush with a wall", function()
      scene:block(16, -64, 0, 32, 64, 128)
      local standing, hanging = item_at(0), item_at(40)
      assert.is_true(behaviours.drop_to_floor(standing))
      assert.is_true(behaviours.drop_to_floor(hanging))
      scene:expect(0, 0, 0, standing.position, 0)
      scene:expect(0, 0, 0.125, hanging.position, 1e-9)
    end)

    it("leaves a sunken item where it is", function()
      local item = item_at(-8)
      assert.same({ false, "start_solid" }, { behaviours.drop_to_floor(item) })
      assert.is_true(item.valid)
      scene:expect(0, 0, -8, item.position, 0)
    end)

    it("looks 256 units down, or as far as it is told", function()
      local item = item_at(257)
      assert.same({ false, "no_floor" }, { behaviours.drop_to_floor(item) })
      scene:expect(0, 0, 257, item.position, 0)
      assert.is_true(behaviours.drop_to_floor(item, 300 * scene.scale))
      assert.is_true(behaviours.drop_to_floor(item_at(256)))
      assert.error_matches(function()
        behaviours.drop_to_floor(item, -1)
      end, "distance must be")
    end)
  end)
end
