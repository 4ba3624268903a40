-- Each .map of the corpus against the BSP that was compiled from it. The two share no reader.
local carom = require("carom")
local seeded = require("spec.support.random")
local shared = require("spec.support.corpus.shared")

local PAIRS = {
  "quake1/lq_e0m7",
  "quake1/lq_e0m8",
  "quake1/lqdm12",
  "quake1/id_start",
  "quake1-variants/lqdm11",
  "quake1-variants/lq_e0m9",
  "quake1-variants/lqdm13",
  "quake1-variants/example_q1",
  "halflife/lqdm2",
  "halflife/hl",
  "quake2/example",
  "quake2/q2_liquids",
  "quake2/q2_playerclip",
  "quake2/q2_ladder",
  "quake2/q2_areaportals",
  "quake3/testbox",
  "vent/vent",
}
-- These have no room for a large monster.
local CRAMPED = { ["quake1-variants/example_q1"] = true, ["quake2/example"] = true }
local TRACES, WALK, REACH = 4000, 20, 1024
-- A thin skin, because around an edge its shape depends on how the solid is cut into pieces.
local SKIN, TOLERANCE = 0.002, 0.05

-- The brushes that a compiler made of `misc_model` meshes, which the corpus does not have.
local MESH_SURFACES = { ["textures/dev/modeltest"] = true, noshader = true }

-- The last of the 401 brushes that testbox.bsp has over its source is in this model, with an ordinary texture.
local REVISED_MODEL = { ["quake3/testbox"] = 1 }

local PLAYER = carom.box({ -16, -16, -24 }, { 16, 16, 32 })
local KINDS = {
  { name = "rays", mask = "shot" },
  { name = "rays that liquids stop", mask = carom.mask("shot", "liquid") },
  { name = "small boxes", mask = "shot", shape = carom.box({ -5, -7, -3 }, { 5, 7, 9 }) },
  { name = "spheres", mask = "shot", shape = carom.sphere(10) },
  { name = "players", mask = "player", shape = PLAYER },
  {
    name = "large monsters",
    mask = "monster",
    shape = carom.box({ -32, -32, -24 }, { 32, 32, 64 }),
    large = true,
  },
  -- A hull says nothing certain about a box smaller than its own.
  {
    name = "crouched players",
    mask = "player",
    shape = carom.box({ -15, -15, -24 }, { 15, 15, 0 }),
    share = 0.999,
  },
}

local function plain_name(surface)
  return surface and (surface:lower():gsub("^textures/", ""))
end

-- A compiler drops the faces of `skip`, and some files have lost their textures.
local function same_surface(source, compiled)
  local name = plain_name(source.surface)
  return name == "skip" or not compiled.surface or name == plain_name(compiled.surface)
end

-- Quake 3 takes contents from shader files, which a .map does not have.
local function same_contents(source, compiled)
  return source.contents == compiled.contents or source.surface == "dev/test_sky"
end

-- Along the normal: a grazing trace turns a hair's difference into a long way.
local function same_stop(source, compiled)
  local apart = source.position - compiled.position
  if source.hit and compiled.hit then
    return math.max(math.abs(apart:dot(source.normal)), math.abs(apart:dot(compiled.normal))) <= TOLERANCE
  end
  return apart:length() <= TOLERANCE
end

local function difference(kind, source, compiled)
  if not same_stop(source, compiled) then
    return ("stops at %s, not %s"):format(tostring(compiled.position), tostring(source.position))
  elseif
    source.hit
    and not kind.shape
    and not (same_surface(source, compiled) and same_contents(source, compiled))
  then
    local found, expected =
      ("%s (%d)"):format(compiled.surface, compiled.contents),
      ("%s (%d)"):format(source.surface, source.contents)
    return ("meets %s at %s, not %s"):format(found, tostring(source.position), expected)
  end
end

local function random_direction(random)
  return carom.vec3(random() - 0.5, random() - 0.5, random() - 0.5):normalized()
end

local function origin_of(entity)
  local x, y, z = (entity.origin or "0 0 0"):match("(%S+)%s+(%S+)%s+(%S+)")
  return carom.vec3(tonumber(x), tonumber(y), tonumber(z))
end

-- A Quake 1 compiler fills the void around a level, and in a hull all that its box cannot get to. So walks start
-- within sight of an entity: with clip brushes, of one that players get to, if the map has any.
local function anchors_of(map, kind)
  local all, visited = {}, {}
  for _, entity in ipairs(map.entities) do
    local class = entity.classname
    if entity.origin and not entity.model then
      all[#all + 1] = origin_of(entity)
      visited[#visited + 1] = (class:find("^info_player") or class:find("^item_") or class:find("^weapon_"))
        and all[#all]
    end
  end
  return (kind.mask == "player" or kind.mask == "monster") and #visited > 0 and visited or all
end

local function starts_of(map, world, kind)
  local random, starts, room = seeded(3), {}, kind.share and PLAYER or kind.shape or carom.sphere(1)
  for _, anchor in ipairs(anchors_of(map, kind)) do
    for _ = 1, 20 do
      local start = anchor + random_direction(random) * (128 * random())
      local sight = world:trace(anchor, start, nil, kind.mask)
      if not sight.hit and not sight.start_solid and not world:overlaps(start, room, kind.mask) then
        starts[#starts + 1] = start
      end
    end
  end
  return starts
end

local function walk(source, compiled, starts, kind)
  local random, differences, hits, at = seeded(1), {}, 0, nil
  for i = 0, TRACES - 1 do
    at = i % WALK == 0 and starts[random(#starts)] or at
    local to = at + random_direction(random) * REACH
    local expected, found =
      source:trace(at, to, kind.shape, kind.mask), compiled:trace(at, to, kind.shape, kind.mask)
    differences[#differences + 1] = difference(kind, expected, found)
    hits = hits + (expected.hit and 1 or 0)
    at = at + (to - at) * (math.min(expected.fraction, found.fraction) * 0.9)
  end
  return differences, hits
end

-- The brush models of a map, each alone in a world. The compilers move area portals into the world.
local function brush_models(map)
  local models = {}
  for _, keys in ipairs(map.entities) do
    if (keys.model or ""):find("^%*") and keys.classname ~= "func_areaportal" then
      local world = carom.world({ skin = SKIN })
      local entity = world:add(map:model(keys.model), { position = origin_of(keys) })
      models[#models + 1] = { world = world, entity = entity, keys = keys }
    end
  end
  return models
end

local function shoot_at(source, compiled, differences)
  local random, low, high = seeded(2), source.entity:bounds()
  local size = high - low
  for _ = 1, 40 do
    local aim = low + carom.vec3(size.x * random(), size.y * random(), size.z * random())
    local from = aim + random_direction(random) * (size:length() + 99)
    local expected, found =
      source.world:trace(from, aim, PLAYER, "all"), compiled.world:trace(from, aim, PLAYER, "all")
    if not same_stop(expected, found) and not MESH_SURFACES[found.surface] then
      differences[#differences + 1] = ("%s around %s"):format(source.keys.classname, tostring(aim))
    end
  end
end

for _, name in ipairs(PAIRS) do
  describe(name .. ".bsp beside its source", function()
    local source_map, compiled_map, source, compiled

    setup(function()
      source_map = assert(carom.load(shared.path("corpus/" .. name .. ".map")))
      compiled_map = assert(carom.load(shared.path("corpus/" .. name .. ".bsp")))
      source, compiled = carom.world(source_map, { skin = SKIN }), carom.world(compiled_map, { skin = SKIN })
    end)

    for _, kind in ipairs(KINDS) do
      if not (kind.large and CRAMPED[name]) then
        it("stops " .. kind.name .. " alike", function()
          local differences, hits = walk(source, compiled, starts_of(compiled_map, compiled, kind), kind)
          assert.is_true(hits > TRACES / 100)
          assert.is_true(#differences <= TRACES * (1 - (kind.share or 1)), table.concat(differences, "\n"))
        end)
      end
    end

    it("has the same brush models", function()
      local expected, found, differences = brush_models(source_map), brush_models(compiled_map), {}
      assert.equal(#expected, #found)
      for i = 1, #expected do
        if i ~= REVISED_MODEL[name] then
          shoot_at(expected[i], found[i], differences)
        end
      end
      assert.same({}, differences)
    end)
  end)
end
