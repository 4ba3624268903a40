/* Making worlds and bodies, and setting their fields. */
#include "binding/world.h"

#include "binding/filter.h"
#include "world/changes.h"
#include "world/family.h"
#include "world/pose_history.h"

static void destroy(void *world)
{
    carom_world_destroy(world);
}

const HandleType world_handle = {"world", destroy};

int binding_push_bodies(lua_State *L, const BodyList *bodies)
{
    lua_createtable(L, (int)bodies->count, 0);
    for (size_t i = 0; i < bodies->count; i++) {
        lua_pushinteger(L, bodies->items[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

carom_body binding_body(lua_State *L, int index, const carom_world *world)
{
    lua_Integer slot = luaL_optinteger(L, index, NO_BODY);
    if (slot != NO_BODY && ((size_t)slot >= world->bodies.count || !world->bodies.items[slot].id))
        luaL_error(L, "the entity has been removed");
    return (carom_body)slot;
}

void binding_query(lua_State *L, Query *query)
{
    const carom_world *world = binding_world(L);
    const carom_shape *shape = binding_convex_shape(L, 3);
    query_begin(query, world, binding_body(L, 2, world), shape, binding_unsigned(L, 4), binding_filter(L, 5));
}

Subject binding_subject(lua_State *L)
{
    carom_world *world = binding_world(L);
    carom_body body = binding_body(L, 2, world);
    luaL_argcheck(L, body != NO_BODY, 2, "a body is needed");
    return (Subject){world, body};
}

/* ([name]) -> the name of that instruction set or of the fastest, or nil */
static int simd(lua_State *L)
{
    lua_pushstring(L, carom_simd(luaL_optstring(L, 1, NULL)));
    return 1;
}

/* (tags, tick_rate, skin, up axis, history, simd) -> handle. `tags` is the list that result_finish reads. */
static int create(lua_State *L)
{
    luaL_checktype(L, 1, LUA_TTABLE);
    carom_world_options options = {luaL_checknumber(L, 2), luaL_checknumber(L, 3),
                                   (int)luaL_checkinteger(L, 4), (int)luaL_checkinteger(L, 5),
                                   luaL_checkstring(L, 6)};
    luaL_argcheck(L, carom_simd(options.simd) != NULL, 6, "not an instruction set of this machine");
    Handle *handle = handle_push(L, &world_handle);
    lua_pushvalue(L, 1);
    lua_setuservalue(L, -2);
    handle->object = carom_world_create(&options);
    binding_need(L, handle->object != NULL);
    return 1;
}

/* (world, id, flags, position, rotation) -> slot */
static int body_create(lua_State *L)
{
    carom_body body = carom_body_create(binding_world(L), (int64_t)luaL_checknumber(L, 2), binding_vec(L, 4),
                                        binding_quat(L, 7), binding_unsigned(L, 3));
    binding_need(L, body != NO_BODY);
    lua_pushinteger(L, body);
    return 1;
}

/* (world, body, shape or nil, contents, mask, scale) -> whether memory sufficed */
static int configure(lua_State *L)
{
    Subject s = binding_subject(L);
    lua_pushboolean(L,
                    carom_body_configure(s.world, s.body, handle_optional(L, 3, &shape_handle),
                                         binding_vec(L, 6), binding_unsigned(L, 4), binding_unsigned(L, 5)));
    return 1;
}

/* (world, body) -> whether memory sufficed */
static int body_remove(lua_State *L)
{
    Subject s = binding_subject(L);
    lua_pushboolean(L, carom_body_remove(s.world, s.body));
    return 1;
}

/* (world, body, owner or nil) */
static int set_owner(lua_State *L)
{
    Subject s = binding_subject(L);
    binding_need(L, carom_body_set_owner(s.world, s.body, binding_body(L, 3, s.world)));
    return 0;
}

/* For a restore. (world, body, parent, local position, local rotation) -> false if the body has a parent */
static int link_family(lua_State *L)
{
    Subject s = binding_subject(L);
    carom_body parent = binding_body(L, 3, s.world);
    bool fits = parent != NO_BODY && family_parent(s.world, world_body(s.world, s.body)) == NO_BODY;
    binding_need(L, !fits ||
                        family_link(s.world, s.body, parent, (Pose){binding_vec(L, 4), binding_quat(L, 7)}));
    lua_pushboolean(L, fits);
    return 1;
}

/* After the last of those. (world) -> false if there is a circle */
static int label_families(lua_State *L)
{
    lua_pushboolean(L, family_label_all(binding_world(L)));
    return 1;
}

/* Call it before a body changes. (world, body) -> the tick that the change belongs to, and whether the past
 * needs no note of it: the body was made in the present tick, or has a note for that one already */
static int begin_change(lua_State *L)
{
    Subject s = binding_subject(L);
    Body *body = world_body(s.world, s.body);
    binding_need(L, pose_history_record(s.world, body));
    int64_t tick = s.world->tick + !s.world->ticking;
    lua_pushinteger(L, (lua_Integer)tick);
    lua_pushboolean(L, body->born == s.world->tick || changes_have(s.world, body->id, tick, false));
    return 2;
}

/* (world, count) */
static int reserve_changes(lua_State *L)
{
    binding_need(L, ARRAY_RESERVE(binding_world(L)->changes, binding_unsigned(L, 2)));
    return 0;
}

/* (world, body, tick [, contents, shape or nil, owner's id, scale]) -> whether it is new. Without the rest it
 * is a teleport. */
static int add_change(lua_State *L)
{
    Subject s = binding_subject(L);
    Change change = {.of = world_reference(s.world, s.body),
                     .tick = (int64_t)luaL_checknumber(L, 3),
                     .teleport = lua_isnone(L, 4)};
    if (!change.teleport) {
        change.contents = binding_unsigned(L, 4);
        change.shape = handle_optional(L, 5, &shape_handle);
        change.owner = (int64_t)luaL_checknumber(L, 6);
        change.scale = binding_vec(L, 7);
    }
    binding_need(L, ARRAY_RESERVE(s.world->changes, s.world->changes.count + 1));
    lua_pushboolean(L, changes_add(s.world, change));
    return 1;
}

/* (world, last tick to drop) */
static int forget_changes(lua_State *L)
{
    changes_forget(binding_world(L), luaL_checknumber(L, 2));
    return 0;
}

/* (world, shape or nil, position, rotation, scale) -> low, high */
static int bounds(lua_State *L)
{
    Body body = {.shape = handle_optional(L, 2, &shape_handle),
                 .pose = {binding_vec(L, 3), binding_quat(L, 6)},
                 .scale = binding_vec(L, 10)};
    Bounds box = body_present_bounds(binding_world(L), &body);
    binding_push_vec(L, box.low);
    return 3 + binding_push_vec(L, box.high);
}

const luaL_Reg world_functions[] = {{"simd", simd},
                                    {"world_create", create},
                                    {"body_create", body_create},
                                    {"body_configure", configure},
                                    {"body_remove", body_remove},
                                    {"body_bounds", bounds},
                                    {"set_owner", set_owner},
                                    {"begin_change", begin_change},
                                    {"reserve_changes", reserve_changes},
                                    {"add_change", add_change},
                                    {"forget_changes", forget_changes},
                                    {"link_family", link_family},
                                    {"label_families", label_families},
                                    {NULL, NULL}};
