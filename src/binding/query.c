/* Filters, queries and moves. Most calls start with (world, mover, shape, mask, filter). */
#include "binding/values.h"
#include "binding/world.h"
#include "world/query_all.h"

/* The FFI path writes to the first member directly. */
typedef struct {
    carom_filter filter;
    BodyList ignored;
} Filter;

static void free_filter(void *filter)
{
    ARRAY_FREE(((Filter *)filter)->ignored);
    memory_free(filter);
}

static const HandleType filter_handle = {"filter", free_filter};

const carom_filter *binding_filter(lua_State *L, int index)
{
    return handle_optional(L, index, &filter_handle);
}

static int filter_new(lua_State *L)
{
    handle_push_zeroed(L, &filter_handle, sizeof(Filter));
    return 1;
}

/* (filter, front_faces_only, step_height, at_tick or nil [, rotation]) */
static int filter_set(lua_State *L)
{
    Filter *own = handle_check(L, 1, &filter_handle);
    own->ignored.count = 0;
    own->filter = (carom_filter){.front_faces_only = lua_toboolean(L, 2),
                                 .step_height = luaL_checknumber(L, 3),
                                 .past = lua_isnumber(L, 4),
                                 .at_tick = lua_tonumber(L, 4),
                                 .rotated = lua_isnumber(L, 5)};
    if (own->filter.rotated)
        own->filter.rotation = binding_quat(L, 5);
    return 0;
}

/* (filter, slot) */
static int filter_ignore(lua_State *L)
{
    Filter *own = handle_check(L, 1, &filter_handle);
    carom_body body = (carom_body)luaL_checkinteger(L, 2);
    binding_need(L, ARRAY_PUSH(own->ignored, body));
    own->filter.ignore = own->ignored.items;
    own->filter.ignore_count = (uint32_t)own->ignored.count;
    return 0;
}

typedef struct {
    carom_world *world;
    carom_body mover;
    const carom_shape *shape;
    uint32_t mask;
    const carom_filter *filter;
} Head;

static Head read_head(lua_State *L)
{
    carom_world *world = handle_check(L, 1, &world_handle);
    const carom_shape *shape = handle_optional(L, 3, &shape_handle);
    luaL_argcheck(L, !shape || !shape->model, 3, "not convex");
    return (Head){world, binding_body(L, 2, world), shape, binding_unsigned(L, 4), binding_filter(L, 5)};
}

void binding_query(lua_State *L, Query *query)
{
    Head h = read_head(L);
    query_begin(query, h.world, h.mover, h.shape, h.mask, h.filter);
}

/* (..., into or nil, from, to) -> result */
static int trace(lua_State *L)
{
    Head h = read_head(L);
    Vec a = binding_vec(L, 7), b = binding_vec(L, 10);
    carom_hit *hit = result_push(L, 6);
    carom_world_trace(h.world, h.mover, h.shape, h.mask, h.filter, hit, a.x, a.y, a.z, b.x, b.y, b.z);
    result_finish(L, 1, hit);
    return 1;
}

INLINE bool quick_vector(lua_State *L, int index, Vec *value)
{
    const Vector *vector = value_test(L, index, &vector_tag, sizeof *vector);
    if (vector)
        *value = vector->value;
    return vector && vec_in_range(*value);
}

/* Leaves the handle, which a world or a shape has as its first item, on the stack. */
INLINE void *quick_handle(lua_State *L, int index, const HandleType *type)
{
    if (!lua_istable(L, index))
        return NULL;
    lua_rawgeti(L, index, 1);
    return handle_test(L, -1, type);
}

/* The user's own arguments to `world:trace`, the filter being a known mask: (world, from, to, shape, mask,
 * into). It gives nothing unless all are of the plainest kind; the Lua interface then takes over. */
static int quick_trace(lua_State *L)
{
    Vec a, b;
    lua_Integer mask = lua_tointeger(L, 5);
    bool has_shape = !lua_isnil(L, 4), has_into = !lua_isnil(L, 6);
    const carom_shape *shape = has_shape ? quick_handle(L, 4, &shape_handle) : NULL;
    Result *into = has_into ? value_test(L, 6, &result_tag, sizeof *into) : NULL;
    if (!mask || (has_shape && (!shape || shape->model)) || (has_into && !into) || !quick_vector(L, 2, &a) ||
        !quick_vector(L, 3, &b))
        return 0;
    const carom_world *world = quick_handle(L, 1, &world_handle);
    if (!world)
        return 0;
    if (into)
        lua_pushvalue(L, 6);
    carom_hit *hit = into ? &into->hit : result_push(L, 0);
    carom_world_trace(world, NO_BODY, shape, (uint32_t)mask, NULL, hit, a.x, a.y, a.z, b.x, b.y, b.z);
    result_finish(L, -2, hit);
    return 1;
}

/* (..., position) -> mask */
static int contents(lua_State *L)
{
    Head h = read_head(L);
    Vec at = binding_vec(L, 6);
    lua_pushinteger(L, carom_world_contents(h.world, h.mover, h.shape, h.mask, h.filter, at.x, at.y, at.z));
    return 1;
}

static int push_hits(lua_State *L, const carom_hit *hits, size_t count)
{
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        *result_push(L, 0) = hits[i];
        result_finish(L, 1, &hits[i]);
        lua_rawseti(L, -2, (int)i + 1);
    }
    return 1;
}

static int push_slide(lua_State *L, const carom_slide *slide)
{
    push_hits(L, slide->hits, (size_t)slide->count);
    return 1 + binding_push_vec(L, slide->position);
}

/* (..., from, displacement) -> results, position */
static int slide(lua_State *L)
{
    Head h = read_head(L);
    Vec a = binding_vec(L, 6), by = binding_vec(L, 9);
    carom_slide outcome;
    carom_world_slide(h.world, h.mover, h.shape, h.mask, h.filter, &outcome, a.x, a.y, a.z, by.x, by.y, by.z);
    return push_slide(L, &outcome);
}

/* (world, body, mask, filter, into or nil, displacement, velocity) -> result, position */
static int body_move(lua_State *L)
{
    Subject s = binding_subject(L);
    uint32_t mask = binding_unsigned(L, 3);
    const carom_filter *filter = binding_filter(L, 4);
    Vec by = binding_vec(L, 6), v = binding_vec(L, 9);
    carom_hit *hit = result_push(L, 5);
    binding_need(L, carom_body_move(s.world, s.body, mask, filter, hit, by.x, by.y, by.z, v.x, v.y, v.z));
    result_finish(L, 1, hit);
    return 1 + binding_push_vec(L, hit->position);
}

/* The same arguments but `into` -> results, position */
static int body_slide(lua_State *L)
{
    Subject s = binding_subject(L);
    Vec by = binding_vec(L, 5), v = binding_vec(L, 8);
    carom_slide outcome;
    binding_need(L, carom_body_slide(s.world, s.body, binding_unsigned(L, 3), binding_filter(L, 4), &outcome,
                                     by.x, by.y, by.z, v.x, v.y, v.z));
    return push_slide(L, &outcome);
}

/* (..., from, to) -> a string of carom_hit records */
static int trace_all(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    Vec from = binding_vec(L, 6), to = binding_vec(L, 9);
    HitList *hits = binding_push_array(L);
    binding_need(L, query_all_hits(&query, from, to, hits));
    lua_pushlstring(L, hits->count ? (const char *)hits->items : "", hits->count * sizeof *hits->items);
    return 1;
}

/* (world, string of records) -> results */
static int results_from(lua_State *L)
{
    size_t length;
    const char *records = luaL_checklstring(L, 2, &length);
    carom_hit *hits = lua_newuserdata(L, length);
    memcpy(hits, records, length);
    return push_hits(L, hits, length / sizeof *hits);
}

/* (..., position) -> slots */
static int overlapping(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    Vec position = binding_vec(L, 6);
    BodyList *bodies = binding_push_array(L);
    binding_need(L, query_all_overlaps(&query, position, bodies));
    return binding_push_bodies(L, bodies);
}

/* (..., from, to, margin) -> the slots of all that the shape could meet within the margin of that line */
static int candidates(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    Vec from = binding_vec(L, 6), to = binding_vec(L, 9);
    double margin = luaL_checknumber(L, 12);
    BodyList *bodies = binding_push_array(L);
    binding_need(L, query_all_candidates(&query, from, to, margin, bodies));
    return binding_push_bodies(L, bodies);
}

const luaL_Reg query_functions[] = {{"filter_new", filter_new},
                                    {"filter_set", filter_set},
                                    {"filter_ignore", filter_ignore},
                                    {"trace", trace},
                                    {"quick_trace", quick_trace},
                                    {"contents", contents},
                                    {"slide", slide},
                                    {"body_move", body_move},
                                    {"body_slide", body_slide},
                                    {"trace_all", trace_all},
                                    {"results_from", results_from},
                                    {"overlapping", overlapping},
                                    {"candidates", candidates},
                                    {NULL, NULL}};
