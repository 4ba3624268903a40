-- `carom export`: the collision geometry as Wavefront OBJ, an object for each entity that has any.
local arguments = require("carom.cli.arguments")
local carom = require("carom")
local failure = require("carom.cli.failure")
local level = require("carom.cli.level")
local output = require("carom.cli.output")
local text = require("carom.cli.text")

local export = { summary = "Write a map's collision geometry as an OBJ file." }

function export.configure(command)
  level.configure(command)
  command:option("-o --output", "The file to write; the standard output by default."):argname("FILE")
  command
    :option("--mask", "The contents to write, with commas between them.", "player")
    :argname("NAMES")
    :convert(arguments.mask)
end

---The number of a vertex. Corners that are written alike share one, so that a modeller sees joined faces.
local function vertex(obj, point)
  local line = ("v %.12g %.12g %.12g"):format(point.x + 0, point.y + 0, point.z + 0)
  if not obj.numbers[line] then
    obj.vertices = obj.vertices + 1
    obj.numbers[line], obj.lines[#obj.lines + 1] = obj.vertices, line
  end
  return obj.numbers[line]
end

local function add_object(obj, entity, flat)
  local function corner(at)
    return vertex(obj, entity.position + entity.rotation * carom.vec3(flat[at], flat[at + 1], flat[at + 2]))
  end
  obj.objects, obj.triangles, obj.numbers = obj.objects + 1, obj.triangles + math.floor(#flat / 9), {}
  obj.lines[#obj.lines + 1] = ("o %s.%d"):format(text.word(entity.classname or "entity"), entity.id)
  for at = 1, #flat, 9 do
    local face = ("f %d %d %d"):format(corner(at), corner(at + 3), corner(at + 6))
    obj.lines[#obj.lines + 1] = face
  end
end

---All of a trigger's brushes are exported, whatever their own contents are.
local function triangles_of(entity, mask)
  if not entity.shape or not carom.has(entity.contents, mask) then
    return {}
  end
  return entity.shape:triangles(entity.contents == carom.mask("trigger") and "all" or mask)
end

function export.run(args)
  if args.json and not args.output then
    failure.usage("--json needs --output, since the OBJ text would go to the standard output too")
  end
  local world = level.still(args)
  local header = ("# carom export: %s is up, %.14g units in a metre"):format(world.up, world.meter)
  local obj = { lines = { header }, objects = 0, vertices = 0, triangles = 0 }
  for _, entity in ipairs(world:entities()) do
    local flat = triangles_of(entity, args.mask)
    if #flat > 0 then
      add_object(obj, entity, flat)
    end
  end
  local bytes = table.concat(obj.lines, "\n") .. "\n"
  if not args.output then
    return output.write(bytes)
  end
  output.save(args.output, bytes)
  return { output = args.output, objects = obj.objects, vertices = obj.vertices, triangles = obj.triangles }
end

function export.describe(report)
  return output.fields(report, "output objects vertices triangles")
end

return export
