-- Pushers and triggers that turn.
local arena = require("spec.support.scenes.arena")
local behaviours = require("carom.behaviours")
local carom = require("carom")

for _, convention in ipairs(arena.CONVENTIONS) do
  for _, kind in ipairs({ "box", "capsule" }) do
    describe(("a %s, %s up,"):format(kind, convention.up), function()
      local scene, world

      local function set_up(rate)
        scene = arena.new(convention, rate)
        world = scene.world
        local shape = kind == "box" and scene:box(-15, -15, -24, 15, 15, 24)
          or carom.capsule(15 * scene.scale, 48 * scene.scale)
        world:define({
          walker = { shape = shape, contents = "body", update = behaviours.walk },
          pusher = { contents = "solid", update = behaviours.push },
        })
      end

      it("is carried in the corner of a turning room, which it never blocks", function()
        for _, spin in ipairs({ 0.3, -1.5, 4 }) do
          set_up()
          local points, blocked = {}, 0
          for _, part in ipairs({
            scene:box(-216, -216, -16, 216, 216, 0),
            scene:box(200, -216, 0, 216, 216, 128),
            scene:box(-216, 200, 0, 216, 216, 128),
          }) do
            for _, number in ipairs(part:triangles()) do
              points[#points + 1] = number
            end
          end
          local room = world:spawn("pusher", { shape = carom.mesh(points) })
          local walker = world:spawn("walker", { position = scene:vector(184.8, 184.8, 24.125) })
          function room.blocked()
            blocked = blocked + 1
          end
          world:step(5)
          room.angular_velocity = world.up_vector * spin
          for _ = 1, 120 do
            world:step()
            assert.is_false(walker:overlaps())
          end
          assert.equal(0, blocked)
          scene:expect(180, 180, 24, room.rotation:inverse() * walker.position, 12)
        end
      end)

      it("enters and leaves a turning beam once on every pass", function()
        for rate, spin in pairs({ [20] = 12, [60] = 6.1, [144] = -0.9 }) do
          set_up(rate)
          local events, mins, maxs = {}, scene:box(0, -1, -1, 600, 1, 1):bounds()
          local function note(what)
            return function()
              events[#events + 1] = what
            end
          end
          world:spawn("walker", { position = scene:vector(500, 0, 0), update = false })
          world:spawn("pusher", {
            shape = carom.obb((mins + maxs) / 2, (maxs - mins) / 2),
            contents = "trigger",
            rotation = carom.quat.from_axis_angle(world.up_vector, 2),
            angular_velocity = world.up_vector * spin,
            enter = note("e"),
            leave = note("l"),
          })
          world:step(math.floor(3 * 2 * math.pi / math.abs(spin) * rate))
          assert.equal("elelel", table.concat(events))
        end
      end)
    end)
  end
end
