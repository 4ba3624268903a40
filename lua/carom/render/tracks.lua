-- Running a world, and keeping where its entities went.
local behaviours = require("carom.behaviours")

local tracks = {}

-- In metres: a move this much longer than the velocity explains is a teleport, and breaks the track.
local LEAP = 2

---The list that an entity's track belongs in: `trails` if it has an `input`, `flights` if it moves by itself.
---Doors, lifts and items have no track.
local function kind_of(entity)
  local is_pusher = entity.update == behaviours.push or entity.shape and entity.shape.kind == "model"
  if entity.update and not is_pusher then
    return entity.input and "trails" or "flights"
  end
end

local function note(world, kept, open)
  for _, entity in ipairs(world:entities()) do
    local kind, track, position = kind_of(entity), open[entity], entity.position
    local moved = track and position:distance(track[#track])
    if kind and (not track or moved > track.speed * world.dt + LEAP * world.meter) then
      open[entity] = { position }
      table.insert(kept[kind], open[entity])
    elseif kind and moved > 0 then
      track[#track + 1] = position
    end
    if kind then
      open[entity].speed = entity.velocity:length()
    end
  end
end

---@param world carom.World
---@param ticks integer
---@return { flights: carom.Vec3[][], trails: carom.Vec3[][] }
function tracks.record(world, ticks)
  local kept, open = { flights = {}, trails = {} }, {}
  note(world, kept, open)
  for _ = 1, ticks do
    world:step()
    note(world, kept, open)
  end
  return kept
end

return tracks
