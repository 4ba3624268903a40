-- How navigation knows what an entity is: by the role of its class, or else by its name.
local behaviours = require("carom.behaviours")
local bots = require("spec.support.scenes.bots")
local carom = require("carom")
local map_text = require("spec.support.files.map_text")
local nav = require("carom.nav")

local box, entity, ROLE = map_text.box, map_text.entity, carom.ROLE

local START, FAR_END, TOWER_TOP = { 16, 48, 24 }, { 496, 48, 24 }, { 336, 48, 216 }
local CORRIDOR = map_text.world(
  box({ 0, 0, -16 }, { 512, 128, 0 }),
  box({ 0, -16, 0 }, { 512, 0, 400 }),
  box({ 0, 128, 0 }, { 512, 144, 400 })
)
local BARRIER = box({ 248, 0, 0 }, { 264, 128, 128 })

local function nothing() end

-- A world with Quake's classes and one more.
local function start(text, name, class)
  local world = carom.world(assert(carom.parse(text)))
  world:define((require("carom.quake")))
  world:define(name, class)
  world:spawn_map()
  world:step(30)
  return world
end

-- Whether there is a path along a corridor that an entity of the class fills from wall to wall.
local function is_passable(name, class, keys)
  local world = start(CORRIDOR .. entity(name, keys or {}, BARRIER), name, class)
  return nav.build(world):path(START, FAR_END) ~= nil
end

describe("a role", function()
  it("is inherited, may depend on the entity, and is none of the script's fields", function()
    local world = carom.world()
    world:define({
      plain = { role = "door", ROLE = "door", ["carom.ROLE"] = "door" },
      hatch = { [ROLE] = "door", role = "decoration" },
      small_hatch = { extends = "hatch" },
      stove = {
        [ROLE] = function(self)
          return self.lit and "hazard" or nil
        end,
      },
    })
    local hatch = world:spawn("small_hatch")
    assert.is_true(world:restore(world:snapshot()))
    assert.same({ "door", "decoration" }, { carom.role_of(hatch), hatch.role })
    assert.is_nil(carom.role_of(world:spawn("plain")))
    assert.is_nil(carom.role_of(world:spawn("stove")))
    assert.equal("hazard", carom.role_of(world:spawn("stove", { lit = true })))
  end)

  it("that is misspelt is an error", function()
    assert.error_matches(function()
      is_passable("hatch", { [ROLE] = "dor", contents = "solid" })
    end, 'the role of hatch #2 must be one of door, .* not "dor"')
  end)

  it("makes a door, a train or a hazard of a class with any name", function()
    assert.is_false(is_passable("barrier", { contents = "solid", use = nothing }))
    assert.is_true(is_passable("barrier", { contents = "solid", [ROLE] = "door" }))
    assert.is_true(is_passable("barrier", { contents = "solid", [ROLE] = "train" }))
    assert.is_true(is_passable("barrier", { contents = "trigger" }))
    assert.is_false(is_passable("barrier", { contents = "trigger", [ROLE] = "hazard" }))
    assert.is_false(is_passable("barrier", { extends = "trigger_hurt" }))
  end)

  it("makes a teleporter, which its fields alone do too, unless it says otherwise", function()
    local islands =
      map_text.world(box({ 0, 0, -16 }, { 256, 128, 0 }), box({ 768, 0, -16 }, { 1024, 128, 0 }))
    local function leads_across(role)
      local class =
        { [ROLE] = role, contents = "trigger", launch = carom.vec3(), destination = carom.vec3(816, 64, 25) }
      local world = start(islands .. entity("portal", box({ 200, 0, 0 }, { 216, 128, 64 })), "portal", class)
      return nav.build(world):path(START, { 976, 48, 24 }) ~= nil
    end
    assert.same(
      { true, true, false },
      { leads_across("teleporter"), leads_across(nil), leads_across("none") }
    )
  end)

  it("makes a spawn point, which shows that the level is on top of a room and not only in it", function()
    local room = map_text.world(
      box({ 0, 0, -16 }, { 256, 256, 0 }),
      box({ 0, 0, 128 }, { 256, 256, 144 }),
      box({ -16, 0, 0 }, { 0, 256, 128 }),
      box({ 256, 0, 0 }, { 272, 256, 128 }),
      box({ 0, -16, 0 }, { 256, 0, 128 }),
      box({ 0, 256, 0 }, { 256, 272, 128 })
    )
    local function roof_counts(name, role)
      local world = start(room .. entity(name, { origin = "128 128 170" }), name, { [ROLE] = role })
      for _, point in ipairs(nav.walkable(world)) do
        if point.z > 128 then
          return true
        end
      end
      return false
    end
    assert.is_false(roof_counts("entrance", nil))
    assert.is_true(roof_counts("entrance", "spawn_point"))
    assert.is_true(roof_counts("info_player_start", nil))
    assert.is_false(roof_counts("info_player_start", "none"))
  end)
end)

describe("a class that declares no role", function()
  it("is a door by its name, if it has a use or an update", function()
    assert.is_true(is_passable("trapdoor", { contents = "solid", use = nothing }))
    assert.is_true(is_passable("door_2", { contents = "solid", update = nothing }))
    assert.is_false(is_passable("doorstep", { contents = "solid" }))
    for _, name in ipairs({ "outdoor_statue", "IndoorPlant", "doorbell" }) do
      assert.is_false(is_passable(name, { contents = "solid", update = nothing }))
    end
    assert.is_true(is_passable("barrier", { contents = "solid", is_door = true }))
  end)

  it("is a door by its name even if it extends another of Quake's classes", function()
    local class = { extends = "func_bobbing" }
    assert.is_false(is_passable("barrier", class))
    assert.is_true(is_passable("barrier_door", class))
  end)

  it("is a hazard or a train by its name", function()
    assert.is_false(is_passable("trigger_hurt", { contents = "trigger" }))
    assert.is_true(is_passable("func_bobbing", { contents = "solid", stroke = carom.vec3(8, 0, 0) }))
    assert.is_false(is_passable("func_bobbing", { contents = "solid", stroke = carom.vec3(0, 0, 8) }))
  end)

  it("stops being what its name says when it declares one, or sets `opens`", function()
    assert.is_false(is_passable("trapdoor", { contents = "solid", use = nothing, [ROLE] = "none" }))
    assert.is_false(is_passable("trapdoor", { contents = "solid", use = nothing, opens = false }))
    assert.is_false(is_passable("barrier", { extends = "func_door", [ROLE] = "none" }))
    assert.is_true(is_passable("trigger_hurt", { contents = "trigger", [ROLE] = "none" }))
  end)
end)

describe("a lift", function()
  local LEVEL = map_text.world(box({ 0, 0, -16 }, { 256, 128, 0 }), box({ 256, 0, -16 }, { 384, 128, 192 }))

  -- A script's own lift, which works as Quake's does.
  local function own_lift(name, role)
    local class = {}
    for key, value in pairs(require("carom.quake").func_plat) do
      class[key] = value
    end
    class[ROLE] = role
    return start(
      LEVEL .. entity(name, { height = 184 }, box({ 128, 0, 184 }, { 256, 128, 192 })),
      name,
      class
    )
  end

  for name, role in pairs({ elevator = "lift", func_plat = false }) do
    local known = role and "by its role" or "by its name"

    it("is ridden, known " .. known, function()
      local world = own_lift(name, role or nil)
      local path = assert(nav.build(world):path(START, TOWER_TOP))
      assert.equal("lift", bots.ways(path))
      assert.is_true(bots.travel(world:spawn("player", { position = path[1] }), path))
    end)

    it("is waited for by a follower that only steps on to its edge, known " .. known, function()
      local world = own_lift(name, role or nil)
      local lift, path = world:find(name)[1], assert(nav.build(world):path(START, { 144, 48, 32 }))
      local bot = world:spawn("player", { position = path[1] })
      lift.position, lift.phase = lift.ends[2], "away"
      for _ = 1, 90 do
        behaviours.follow(bot, path)
        world:step()
      end
      assert.is_true(bot.position.x > 64 and bot.position.x < 120, tostring(bot.position))
    end)
  end

  it("is only a solid with neither", function()
    assert.is_nil(nav.build(own_lift("elevator", nil)):path(START, TOWER_TOP))
    assert.is_nil(nav.build(own_lift("func_plat", "none")):path(START, TOWER_TOP))
  end)
end)
