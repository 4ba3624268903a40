local carom = require("carom")
local declaration = require("carom.editor.declaration")
local quake = require("carom.quake")

describe("the declarations of the Quake classes", function()
  local records = {}
  for name, class in pairs(quake) do
    records[name] = { own = class }
  end

  local function declared(name)
    return declaration.resolve(records, name)
  end

  it("say what each class does, and keep the inner ones out of the editor", function()
    for name in pairs(quake) do
      local whole = declared(name)
      assert(name == "quake_entity" or whole.help ~= declared("quake_entity").help, name)
      assert(whole.kind == "base" or not name:find("^quake_"), name)
    end
    assert.same({ "brush", "point" }, { declared("trigger_push").kind, declared("misc_teleporter").kind })
    assert.same({ { -32, -32, -24 }, { 32, 32, 64 } }, declared("monster_ogre").size)
  end)

  it("have every key that a class reads, in any game", function()
    -- These are read by a parent's method, and make no difference to the class.
    local unused =
      { trigger_once = "wait random", trigger_secret = "wait random", trigger_changelevel = "wait random" }
    -- Any entity may have a rotation, and `world:find` looks for the others in the keys of all.
    local universal = { rotation = true, classname = true, target = true, is_door = true }
    local world, missing = carom.world(), {}
    world:define(quake)

    local function exercise(name, whole)
      local function note(_, key)
        if not (whole.keys[key] or universal[key] or (unused[name] or ""):find(key, 1, true)) then
          missing[name .. " " .. key] = true
        end
      end
      local shape = whole.kind == "brush" and carom.box({ 0, 0, 0 }, { 64, 64, 64 }) or nil
      local entity = world:spawn(name, { keys = setmetatable({}, { __index = note }), shape = shape })
      if entity.use then
        entity:use()
      end
      if entity.valid and entity.hurt then
        entity:hurt(1e6)
      end
      entity:remove()
    end

    for _, game in ipairs({ "quake", "quake2", "quake3", "halflife" }) do
      world.state.game = game
      for name in pairs(quake) do
        if declared(name).kind ~= "base" then
          exercise(name, declared(name))
        end
      end
    end
    assert.same({}, missing)
  end)

  it("have the defaults that the classes use", function()
    local world = carom.world()
    world:define(quake)
    for name, fields in pairs({
      func_door = { "speed", "wait" },
      func_door_secret = { "speed", "wait" },
      func_button = { "speed", "wait" },
      func_plat = { "speed" },
      func_plat2 = { "speed" },
      func_train = { "speed" },
      func_explosive = { "health" },
      trigger_multiple = { "wait" },
      trigger_counter = { "count" },
    }) do
      local entity = world:spawn(name, { shape = carom.box({ 0, 0, 0 }, { 64, 64, 64 }) })
      for _, field in ipairs(fields) do
        assert.equal(entity[field], entity:key(field), name .. " " .. field)
      end
    end
  end)
end)
