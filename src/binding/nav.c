/* Making a navigation graph: its settings and stage, building it, and its stored form. */
#include "binding/nav.h"

#include "base/hash.h"
#include "nav/build.h"
#include "nav/store.h"

static void destroy(void *object)
{
    Navigator *nav = object;
    carom_shape_release(nav->settings.shape);
    ARRAY_FREE(nav->settings.starts);
    ARRAY_FREE(nav->settings.signs);
    stage_free(&nav->stage);
    graph_free(&nav->graph);
    search_free(&nav->search);
    ARRAY_FREE(nav->route);
    ARRAY_FREE(nav->places);
    memory_free(nav);
}

const HandleType navigator_handle = {"navigation graph", destroy};

static void destroy_build(void *build)
{
    build_free(build);
    memory_free(build);
}

static const HandleType build_handle = {"navigation build", destroy_build};

static double number_field(lua_State *L, int index, const char *name)
{
    lua_getfield(L, index, name);
    double number = luaL_checknumber(L, -1);
    lua_pop(L, 1);
    return number;
}

static bool boolean_field(lua_State *L, int index, const char *name)
{
    lua_getfield(L, index, name);
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

/* The point numbered `at`, from zero, of a flat list of coordinates. */
static Vec listed_vec(lua_State *L, int index, size_t at)
{
    for (int axis = 1; axis <= 3; axis++)
        lua_rawgeti(L, index, 3 * (int)at + axis);
    Vec value = binding_vec(L, lua_gettop(L) - 2);
    lua_pop(L, 3);
    return value;
}

static void read_points(lua_State *L, int index, const Scout *scout, VecList *points)
{
    for (size_t i = 0; i < lua_rawlen(L, index) / 3; i++) {
        Vec point = scout_turn(scout, listed_vec(L, index, i));
        binding_need(L, ARRAY_PUSH(*points, point));
    }
}

static void read_settings(lua_State *L, int index, NavSettings *settings)
{
    settings->unit = number_field(L, index, "unit");
    settings->gravity = number_field(L, index, "gravity");
    settings->spacing = number_field(L, index, "spacing");
    settings->floor_cosine = number_field(L, index, "floor_cosine");
    settings->step_height = number_field(L, index, "step_height");
    settings->max_drop = number_field(L, index, "max_drop");
    settings->speed = number_field(L, index, "speed");
    settings->jump_speed = number_field(L, index, "jump_speed");
    settings->air_acceleration = number_field(L, index, "air_acceleration");
    settings->acceleration = number_field(L, index, "acceleration");
    settings->given_seeds = boolean_field(L, index, "given_seeds");
    settings->compiled = boolean_field(L, index, "compiled");
    settings->filter.front_faces_only = boolean_field(L, index, "front_faces_only");
}

/* (world, shape, mask, settings, starts, signs, low, high [, rotation]) -> handle */
static int create(lua_State *L)
{
    const carom_world *world = binding_world(L);
    bool rotated = lua_isnumber(L, 13);
    luaL_argcheck(L, binding_convex_shape(L, 2), 2, "a shape is needed");
    Navigator *nav = handle_push_zeroed(L, &navigator_handle, sizeof *nav);
    NavSettings *settings = &nav->settings;
    settings->shape = shape_retain(handle_check(L, 2, &shape_handle));
    settings->mask = binding_unsigned(L, 3);
    read_settings(L, 4, settings);
    settings->filter.rotated = rotated;
    settings->filter.rotation = rotated ? binding_quat(L, 13) : QUAT_IDENTITY;
    binding_need(L, stage_create(&nav->stage, world));
    scout_begin(&nav->scout, settings, &nav->stage);
    read_points(L, 5, &nav->scout, &settings->starts);
    read_points(L, 6, &nav->scout, &settings->signs);
    settings->region = scout_turn_bounds(&nav->scout, binding_region(L, 7));
    nav->graph = (Graph){.spacing = settings->spacing, .patch = PATCH_EMPTY};
    nav->search.graph = &nav->graph;
    return 1;
}

/* (navigator, world, body [, roles, owner, points]). The points are a flat list: the part's home, top, launch
 * and destination, and then two corners of each sensor. */
static int put(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    const carom_world *world = handle_check(L, 2, &world_handle);
    carom_body slot = binding_body(L, 3, world);
    luaL_argcheck(L, slot != NO_BODY && world_body(world, slot)->shape, 3, "a body with a shape is needed");
    Part part = {.roles = (uint32_t)luaL_optinteger(L, 4, 0)};
    if (part.roles) {
        part.owner = (int64_t)luaL_checknumber(L, 5);
        part.home = listed_vec(L, 6, 0);
        part.top = listed_vec(L, 6, 1);
        part.launch = listed_vec(L, 6, 2);
        part.destination = listed_vec(L, 6, 3);
        part.spin = listed_vec(L, 6, 4);
        BoundsList *sensors = binding_push_array(L);
        for (size_t at = 5; at + 1 < lua_rawlen(L, 6) / 3; at += 2) {
            Bounds sensor = {listed_vec(L, 6, at), listed_vec(L, 6, at + 1)};
            binding_need(L, ARRAY_PUSH(*sensors, sensor));
        }
        part.sensors = *sensors;
        *sensors = (BoundsList){0};
    }
    binding_need(L, stage_put(&nav->stage, world, slot, &part));
    return 0;
}

/* (navigator, id) */
static int take_out(lua_State *L)
{
    stage_remove(&binding_navigator(L)->stage, (int64_t)luaL_checknumber(L, 2));
    return 0;
}

/* (navigator, low, high) -> the ids of the copies there */
static int staged(lua_State *L)
{
    const Navigator *nav = binding_navigator(L);
    Bounds region = binding_region(L, 2);
    IdList *ids = binding_push_array(L);
    binding_need(L, stage_within(&nav->stage, region, ids));
    lua_newtable(L);
    for (int count = 0; (size_t)count < ids->count;)
        binding_append_whole(L, &count, ids->items[count]);
    return 1;
}

/* (navigator, only_nodes [, low, high of a change]) -> a build; or nil, the count of columns, and the most */
static int begin(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    bool updates = lua_isnumber(L, 3), only_nodes = lua_toboolean(L, 2);
    Bounds change = updates ? scout_turn_bounds(&nav->scout, binding_region(L, 3)) : BOUNDS_EMPTY;
    scout_begin(&nav->scout, &nav->settings, &nav->stage);
    Patch patch = survey_patch(&nav->scout);
    double columns = (double)(patch.i1 - patch.i0 + 1) * (double)patch_row(patch);
    if (columns > MOST_COLUMNS) {
        lua_pushnil(L);
        lua_pushnumber(L, columns);
        lua_pushnumber(L, MOST_COLUMNS);
        return 3;
    }
    Build *build = handle_push_zeroed(L, &build_handle, sizeof *build);
    build->only_nodes = only_nodes;
    build_begin(build, &nav->scout, patch, updates ? &nav->graph : NULL, change);
    return 1;
}

/* (navigator, build) -> the number of a phase and its share; or nothing, once the navigator has the new graph
 */
static int advance(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    Build *build = handle_check(L, 2, &build_handle);
    double share;
    BuildPhase phase = build_advance(build, &share);
    if (phase < BUILD_DONE) {
        lua_pushinteger(L, (lua_Integer)phase + 1);
        lua_pushnumber(L, share);
        return 2;
    }
    if (phase == BUILD_DONE) {
        Graph former = nav->graph;
        nav->graph = build->graph;
        build->graph = former;
        search_forget(&nav->search);
    }
    handle_close(lua_touserdata(L, 2));
    binding_need(L, phase == BUILD_DONE);
    return 0;
}

/* (navigator): does now what the first search would have to. */
static int prepare(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    binding_need(L, nav->search.landmarks.marks || landmarks_make(&nav->search.landmarks, &nav->graph));
    return 0;
}

/* (navigator): frees it now. */
static int release(lua_State *L)
{
    binding_navigator(L);
    handle_close(lua_touserdata(L, 1));
    return 0;
}

/* (navigator) -> a string */
static int digest(lua_State *L)
{
    const Navigator *nav = binding_navigator(L);
    char digits[HASH_DIGITS];
    hash_digits(stage_digest(&nav->stage, nav->settings.mask), digits);
    lua_pushlstring(L, digits, sizeof digits);
    return 1;
}

/* (navigator) -> bytes */
static int save(lua_State *L)
{
    const Navigator *nav = binding_navigator(L);
    Wire *wire = binding_push_array(L);
    binding_need(L, store_write(&nav->graph, &nav->scout, wire));
    return binding_push_wire(L, wire);
}

/* (navigator without a graph, bytes) -> whether they were whole */
static int load(lua_State *L)
{
    Navigator *nav = binding_navigator(L);
    scout_begin(&nav->scout, &nav->settings, &nav->stage);
    StoreStatus status = store_read(&nav->graph, &nav->scout, binding_reader(L, 2));
    if (status != STORE_READ)
        graph_free(&nav->graph);
    binding_need(L, status != STORE_NO_MEMORY);
    lua_pushboolean(L, status == STORE_READ);
    return 1;
}

const luaL_Reg nav_functions[] = {
    {"nav_create", create}, {"nav_put", put},         {"nav_take_out", take_out}, {"nav_staged", staged},
    {"nav_begin", begin},   {"nav_advance", advance}, {"nav_prepare", prepare},   {"nav_release", release},
    {"nav_digest", digest}, {"nav_save", save},       {"nav_load", load},         {NULL, NULL}};
