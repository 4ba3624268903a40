-- What each public function takes, and values to try in its place.
--
-- A signature lists `name:kind`, or just `name` where the kind is called the same; `?` marks what may be nil. A
-- method's `self` is implied. Each argument is tried with every sample that its kind does not accept.
local carom = require("carom")
local scratch = require("spec.support.files.scratch")
local nav = require("carom.nav")
local net = require("carom.net")

local misuse = {}

local LINE = "from:vector to:vector"
local CELL = "i:number j:number k:number"
local SWEPT = "shape:convex? filter?"

-- The checks have no signatures: refusing a value is their job, and public_checks_spec.lua tries each.
misuse.CHECKS = "^carom%.check%."

misuse.SIGNATURES = {
  ["carom.vec3"] = "x:number y:number z:number",
  ["carom.quat"] = "x:number y:number z:number w:number",
  ["carom.quat.from_axis_angle"] = "axis:vector angle:number",
  ["carom.quat.from_matrix"] = "rows",
  ["carom.quat.from_euler"] = "yaw:number pitch:number roll:number up?",
  ["carom.quat.look_at"] = "direction:vector up?",
  ["carom.quat.between"] = LINE,
  ["carom.math.lerp"] = "from:number to:number share:number",
  ["carom.math.sin"] = "angle:number",
  ["carom.math.cos"] = "angle:number",
  ["carom.math.acos"] = "cosine:number",
  ["carom.math.atan2"] = "y:number x:number",
  ["carom.mask"] = "mask",
  ["carom.has"] = "mask name:mask",
  ["carom.contents_names"] = "mask",
  ["carom.load"] = "path:string options:map_options?",
  ["carom.watch"] = "path:string options:map_options?",
  ["carom.parse"] = "bytes:string options:map_options?",
  ["carom.box"] = "mins:vector maxs:vector",
  ["carom.sphere"] = "radius:number",
  ["carom.capsule"] = "radius:number height:three",
  ["carom.obb"] = "center:vector half_extents:vector rotation?",
  ["carom.obb_from_points"] = "points placement?",
  ["carom.hull"] = "points",
  ["carom.mesh"] = "vertices:points indices? options:mesh_options?",
  ["carom.compound"] = "parts",
  ["carom.heightfield"] = "heights columns:two spacing:number options:cell_options?",
  ["carom.load_heightfield"] = "path:string spacing:number options:height_map_options?",
  ["carom.parse_heightfield"] = "bytes:string spacing:number options:height_map_options?",
  ["carom.world"] = "map? options:world_options?",
  ["carom.role_of"] = "entity:any_entity",
  ["carom.threads"] = "count:number?",
  ["carom.trace_batch"] = "count:number threads:pool?",
  ["carom.box_batch"] = "count:number threads:pool?",
  ["carom.voxelize"] = "source cell_size:large options:voxel_options?",

  ["carom.motion.up"] = "self:actor",
  ["carom.motion.clip"] = "vector normal:vector? other:vector?",
  ["carom.motion.acceleration"] = "self:actor gravity_scale:number dt:number",
  ["carom.motion.rest"] = "self:actor",
  ["carom.motion.water_level"] = "self:actor",
  ["carom.motion.crouch"] = "self:actor down:boolean",

  ["vector:unpack"] = "",
  ["vector:length"] = "",
  ["vector:normalized"] = "",
  ["vector:dot"] = "other:vector",
  ["vector:cross"] = "other:vector",
  ["vector:distance"] = "other:vector",
  ["vector:reflect"] = "normal:vector",
  ["vector:lerp"] = "other:vector share:number",
  ["rotation:to_euler"] = "up?",
  ["rotation:unpack"] = "",
  ["rotation:inverse"] = "",
  ["rotation:slerp"] = "other:rotation share:number",
  ["trace:unpack"] = "",

  ["map:bounds"] = "",
  ["map:stats"] = "",
  ["map:triangles"] = "mask?",
  ["map:model"] = "name:model",
  ["map:model_names"] = "",
  ["map:meshes"] = "name:model?",
  ["map:lightmap"] = "",
  ["shape:bounds"] = "up?",
  ["shape:triangles"] = "mask? up?",
  ["shape:intersects"] = "other:convex",
  ["shape:separation"] = "other:convex",

  ["world:trace"] = LINE .. " " .. SWEPT .. " into:trace?",
  ["world:trace_all"] = LINE .. " " .. SWEPT,
  ["world:overlaps"] = "position:vector " .. SWEPT,
  ["world:overlapping"] = "position:vector " .. SWEPT,
  ["world:contents"] = "point:vector " .. SWEPT,
  ["world:nearest"] = "position:vector distance:number " .. SWEPT,
  ["world:depenetrate"] = "position:vector " .. SWEPT,
  ["world:slide"] = "from:vector displacement:vector " .. SWEPT,
  ["world:trace_batch"] = "batch:rays " .. SWEPT,
  ["world:overlaps_batch"] = "batch:boxes filter?",
  ["world:debug_lines"] = "filter:line_filter?",
  ["world:define"] = "name:string class",
  ["world:class"] = "name:string",
  ["world:add"] = "shape_or_map fields:placed_fields?",
  ["world:spawn"] = "classname fields?",
  ["world:reload"] = "map keep:numbers?",
  ["world:spawn_map"] = "",
  ["world:entities"] = "",
  ["world:entity"] = "id:number",
  ["world:find"] = "wanted",
  ["world:step"] = "count:number?",
  ["world:update"] = "dt:number before_tick:function?",
  ["world:random"] = "m:number n:number?",
  ["world:snapshot"] = "",
  ["world:restore"] = "bytes:string",
  ["world:checkpoint"] = "into:checkpoint?",
  ["world:rewind"] = "checkpoint",
  ["world:checksum"] = "",

  ["entity:move"] = "displacement:vector filter? into:trace?",
  ["entity:slide"] = "displacement:vector filter?",
  ["entity:push"] = "displacement:vector rotation?",
  ["entity:trace"] = LINE .. " filter? into:trace?",
  ["entity:overlaps"] = "position:vector? " .. SWEPT,
  ["entity:overlapping"] = "filter?",
  ["entity:walk"] = "displacement:vector options:walk_options?",
  ["entity:ledge"] = "displacement:vector height:number options:walk_options?",
  ["entity:try_walk"] = "displacement:vector options:walk_options?",
  ["entity:avoid"] = "velocity:vector seconds:number options:walk_options?",
  ["entity:fly"] = "acceleration:vector time:number",
  ["entity:keep_supports"] = "acceleration:vector",
  ["entity:add_support"] = "trace:hit gain:vector",
  ["entity:ride"] = "ground:living? normal:vector?",
  ["entity:relative_velocity"] = "other:living",
  ["entity:convey"] = "displacement:vector",
  ["entity:one_way"] = "side?",
  ["entity:extent"] = "direction:vector shape:convex?",
  ["entity:nearby"] = "mask margin:number?",
  ["entity:reshape"] = "shape:convex side:vector",
  ["entity:turn_to"] = "rotation",
  ["entity:bounds"] = "",
  ["entity:key"] = "name:string kind",
  ["entity:interpolated"] = "alpha:number",
  ["entity:matrix"] = "alpha:number?",
  ["entity:after"] = "seconds:number method_name:method",
  ["timer:cancel"] = "",
  ["entity:attach"] = "parent position:vector? rotation?",
  ["entity:detach"] = "",
  ["entity:attached_to"] = "",
  ["entity:attachments"] = "",
  ["entity:family"] = "",
  ["entity:sleep"] = "",
  ["entity:wake"] = "",
  ["entity:remove"] = "",
  ["entity:step"] = "",
  ["entity:snapshot"] = "",
  ["entity:restore"] = "bytes:string",
  ["entity:check_move"] = "inputs:table claimed options:move_options?",

  ["carom.replay.record"] = "world path options:record_options?",
  ["carom.replay.play"] = "world path options:play_options?",
  ["carom.replay.header"] = "path",
  ["recorder:step"] = "",
  ["recorder:close"] = "",

  ["pool:close"] = "",
  ["rays:resize"] = "count:number",
  ["rays:set"] = "index:number " .. LINE,
  ["rays:load"] = "numbers",
  ["rays:get"] = "index:number",
  ["rays:position"] = "index:number",
  ["rays:surface"] = "index:number",
  ["rays:solid"] = "index:number",
  ["boxes:resize"] = "count:number",
  ["boxes:set"] = "index:number center:vector half_extents:vector rotation?",
  ["boxes:load"] = "numbers",
  ["boxes:get"] = "index:number",
  ["boxes:intersects"] = "others:boxes",
  ["grid:occupied"] = "point:vector",
  ["grid:locate"] = "point:vector",
  ["grid:cell"] = "i:number j:number k:number",
  ["grid:bounds"] = "",
  ["grid:boxes"] = "merged:boolean?",

  ["behaviours.bounce"] = "self:actor dt:number",
  ["behaviours.fly"] = "self:actor dt:number",
  ["behaviours.walk"] = "self:actor dt:number",
  ["behaviours.arena_walk"] = "self:actor dt:number",
  ["behaviours.drive"] = "self:actor dt:number",
  ["behaviours.push"] = "self:actor dt:number",
  ["behaviours.move_to"] = "self:actor position:vector speed:number",
  ["behaviours.drop_to_floor"] = "self:actor distance:number?",
  ["behaviours.fire_targets"] = "self:any_entity activator:entity?",
  ["behaviours.follow"] = "self:actor path:points",

  ["world:add_blocks"] = "options:block_options",
  ["blocks:get"] = CELL,
  ["blocks:set"] = CELL .. " kind:number",
  ["blocks:fill"] = "i0:number j0:number k0:number i1:number j1:number k1:number kind:number",
  ["blocks:clear"] = "",
  ["blocks:stats"] = "",
  ["blocks:locate"] = "point:vector",
  ["blocks:center"] = CELL,
  ["blocks:struck"] = "trace",
  ["blocks:chunks"] = "mark?",
  ["blocks:read_chunk"] = CELL,
  ["blocks:write_chunk"] = CELL .. " bytes:string",
  ["blocks:clear_chunk"] = CELL,
  ["blocks:meshes"] = CELL,
  ["blocks:mark"] = "into:mark?",
  ["blocks:edits"] = "mark",
  ["blocks:changes"] = "mark?",
  ["blocks:apply"] = "bytes:string?",
  ["blocks:revert"] = "mark",

  ["nav.player_shape"] = "world",
  ["nav.walkable"] = "world options:nav_options?",
  ["nav.build"] = "world options:nav_options?",
  ["nav.load"] = "world bytes:string options:load_options?",
  ["graph:save"] = "",
  ["graph:update"] = "mins:vector maxs:vector",
  ["graph:nearest"] = "position:vector from:vector?",
  ["graph:random_point"] = "from:vector range:bound?",
  ["graph:can_walk"] = LINE,
  ["graph:set_cost"] = "where:string factor:bound",
  ["graph:close"] = "what:link_kind",
  ["graph:open"] = "what:link_kind",
  ["graph:path"] = LINE,
  ["graph:link"] = LINE .. " options:link_options?",
  ["graph:links"] = "",
  ["graph:reachable"] = "starts:points",

  ["net.server"] = "world options:server_options?",
  ["net.client"] = "world:spare_world options:client_options?",
  ["net.rules"] = "options:rule_options",
  ["net.link"] = "options:simulated_link_options?",
  ["net.is_client"] = "entity:any_entity",
  ["net.is_repeat"] = "entity:any_entity",
  ["net.is_hello"] = "bytes:string",
  ["net.peer"] = "player:any_entity",
  ["net.trace"] = "shooter:any_entity " .. LINE .. " " .. SWEPT,
  ["server:join"] = "player:living?",
  ["server:send"] = "message:stored?",
  ["server:step"] = "",
  ["peer:receive"] = "bytes:string",
  ["peer:packet"] = "",
  ["peer:control"] = "player:living?",
  ["peer:send"] = "message:stored?",
  ["peer:messages"] = "",
  ["peer:close"] = "reason:string?",
  ["client:receive"] = "bytes:string",
  ["client:packet"] = "",
  ["client:send"] = "message:plain?",
  ["client:messages"] = "",
  ["client:step"] = "input:open_table?",
  ["client:update"] = "dt:number get_input:function",
  ["client:pose"] = "entity:seen alpha:number?",
  ["client:close"] = "",
  ["link:send"] = "bytes:string?",
  ["link:deliver"] = "dt:number receiver:peer",

  ["replication.source"] = "world policy",
  ["replication.mirror"] = "world",
  ["replication.signature"] = "world",
  ["replication.pack"] = "value:stored? name:value_name world?",
  ["replication.unpack"] = "bytes:string world?",
  ["replication.pairs"] = "fields:open_table",
  ["replication.seal"] = "list:open_table",
  ["replication.open"] = "bytes:string",
}

local KNOWN_FIELDS = "position:vector velocity:vector rotation shape contents:mask mask owner:entity "
  .. "ground:entity next_think:number sleeping:boolean update:callback touch:callback"

-- Kinds that are tables, with the signature of their fields.
misuse.RECORDS = {
  filter = "mask ignore rotation back_faces:boolean test:function at_tick:number step_height:number",
  line_filter = "mask ignore test:function",
  map_options = "up meter:number format read:function curves:boolean contents:function"
    .. " draw:boolean texture_size:function",
  world_options = "tick_rate:number gravity:number up meter:number skin:number seed:number history:number "
    .. "max_ticks:number on_error:function simd",
  placement = "position:vector rotation scale",
  mesh_options = "surfaces",
  cell_options = "surfaces:cell_surfaces",
  height_map_options = "low:number high:number columns:two big_endian:boolean",
  voxel_options = "filter",
  nav_options = "shape:convex spacing:large filter max_slope:number step_height:number max_drop:bound "
    .. "speed:number jump_speed:number air_acceleration:number seeds:points progress:function",
  move_options = "from:string tolerance:number keep:boolean",
  record_options = "apply:function fields:boolean map:string script:string",
  play_options = "apply:function",
  walk_options = "mode step_height:number max_slope:slope gravity_direction:side",
  load_options = "filter",
  link_options = "cost:number kind:string",
  server_options = "rate:number budget:budget radius:number relevant:function timeout:number "
    .. "rewind:number on_leave:function",
  client_options = "timeout:number delay:number",
  rule_options = "others:audience priority:number",
  simulated_link_options = "delay:number jitter:number loss:number duplication:number seed:number",
  fields = KNOWN_FIELDS,
  placed_fields = KNOWN_FIELDS .. " scale",
  class = KNOWN_FIELDS .. " extends:classname spawn:callback think:callback enter:callback leave:callback",
}

local PLAIN = "string boolean false number table vector rotation short_vector huge_vector"

-- The samples that each kind accepts, where that is not just the one of its own name. The first is its usual value.
-- A rotation has `x`, `y` and `z`, so it passes for a vector.
misuse.ACCEPTS = {
  vector = "vector rotation",
  scale = "number vector rotation",
  mask = "mask number",
  boolean = "boolean false",
  callback = "function false",
  shape = "convex mesh",
  shape_or_map = "convex mesh map",
  source = "world map",
  entity = "entity removed",
  living = "entity",
  parent = "parent entity",
  side = "vector rotation false",
  slope = "number false",
  actor = "entity stranger",
  any_entity = "entity stranger removed",
  ignore = "entity removed table",
  filter = "table mask number",
  line_filter = "table mask number",
  wanted = "string table",
  points = "points table",
  indices = "indices table",
  numbers = "table",
  surfaces = "string",
  cell_surfaces = "string false",
  -- A client may claim any numbers: that is a false claim, not a mistake in the program.
  claimed = "vector rotation nan_vector huge_vector",
  path = "path string",
  bound = "number infinity",
  large = "large number",
  three = "large",
  spare_world = "spare_world world",
  open_table = "table short_vector nan_vector huge_vector",
  plain = PLAIN,
  stored = PLAIN .. " nan infinity nan_vector entity removed convex mesh",
  value_name = "value_name string",
}

-- The samples that are tried in the place of every argument.
misuse.WRONG = "nil boolean false nan infinity number string table function coroutine file short_vector nan_vector "
  .. "huge_vector vector rotation trace convex mesh map world entity removed stranger"

local FLOOR = "o floor\nv -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nf 1 2 3 4\n"

-- A value of each name, all from a new world.
function misuse.samples()
  local map = assert(carom.parse(FLOOR, { up = "z", meter = 32, draw = true }))
  local world, box = carom.world(map), carom.box({ -4, -4, -4 }, { 4, 4, 4 })
  local points = { { 0, 0, 30 }, { 9, 0, 30 }, { 0, 9, 30 }, { 0, 0, 39 } }
  local rays, boxes, elsewhere = carom.trace_batch(1), carom.box_batch(1), carom.world()
  world:define("thing", { shape = box })
  elsewhere:define("thing", { shape = box })
  world:trace_batch(rays)
  world:overlaps_batch(boxes)
  local removed = world:spawn("thing")
  removed:remove()
  local blocks = carom.world():add_blocks({ kinds = { {} } })
  local server, client = net.server(world), net.client(carom.world())
  -- stylua: ignore
  return {
    boolean = true, ["false"] = false, nan = 0 / 0, infinity = math.huge, number = 1, large = 64,
    string = "nonsense", table = {}, ["function"] = function() end, coroutine = coroutine.create(function() end),
    file = io.stdout, short_vector = { 1, 2 }, nan_vector = { 1, 0 / 0, 1 }, huge_vector = { 1e300, 0, 0 },
    vector = carom.vec3(1, 2, 30), rotation = carom.quat(0, 0, 0.6, 0.8), rows = { 1, 0, 0, 0, 1, 0, 0, 0, 1 },
    points = points, indices = { 1, 2, 3 }, mask = "solid", up = "z", format = "obj", simd = "scalar",
    model = "floor", classname = "thing", kind = "number", trace = world:trace(points[1], points[2]),
    mode = "skate", link_kind = "jump", hit = world:trace({ 0, 0, 9 }, { 0, 0, -9 }),
    convex = box, mesh = carom.mesh(points, { 1, 2, 3 }), map = map, world = world,
    entity = world:spawn("thing", { position = { 0, 0, 30 } }), removed = removed, stranger = elsewhere:spawn("thing"),
    parent = world:spawn("thing", { position = { 0, 0, 90 } }),
    method = "wake", timer = world.worldspawn:after(1, "wake"),
    pool = carom.threads(2), rays = rays, boxes = boxes, grid = carom.voxelize(world, 64),
    blocks = blocks, mark = blocks:mark(), block_options = { kinds = { {} } },
    checkpoint = world:checkpoint(), heights = { 0, 0, 0, 0 }, two = 2, parts = { box },
    path = scratch.NULL, recorder = assert(carom.replay.record(elsewhere, scratch.NULL)),
    graph = nav.build(world, { spacing = 64, jump_speed = 0 }),
    server = server, peer = server:join(), client = client, seen = client.world.worldspawn, link = net.link(),
    spare_world = carom.world(), policy = require("carom.net.rules").policy, value_name = "value",
  }
end

return misuse
