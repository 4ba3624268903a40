/* The queries that fit no row of call_table.h. In the comments, "..." stands for the five arguments that
 * binding_query reads: world, mover, shape, mask and filter. */
#include "binding/values.h"
#include "binding/world.h"
#include "world/nearest.h"
#include "world/query_all.h"

INLINE bool quick_vector(lua_State *L, int index, Vec *value)
{
    const Vector *vector = value_test(L, index, &vector_tag, sizeof *vector);
    if (vector)
        *value = vector->value;
    return vector && vec_in_range(*value);
}

/* The object of a world or a shape, whose table has the handle as its first item. Pushes that handle. */
INLINE void *quick_handle(lua_State *L, int index, const HandleType *type)
{
    if (!lua_istable(L, index))
        return NULL;
    lua_rawgeti(L, index, 1);
    return handle_test(L, -1, type);
}

/* A fast path for `world:trace` without a JIT. It takes the user's own arguments, unchecked: (world, from,
 * to, shape, mask, into). It gives nothing unless the vectors are `carom.vec3`s and all else is right; the
 * Lua interface then checks them and reports any mistake. */
static int quick_trace(lua_State *L)
{
    Vec a, b;
    lua_Integer mask = lua_tointeger(L, 5);
    bool has_shape = !lua_isnil(L, 4), has_into = !lua_isnil(L, 6);
    const carom_shape *shape = has_shape ? quick_handle(L, 4, &shape_handle) : NULL;
    Result *into = has_into ? value_test(L, 6, &result_tag, sizeof *into) : NULL;
    if (!mask || (has_shape && (!shape || !shape_can_be_traced(shape))) || (has_into && !into) ||
        !quick_vector(L, 2, &a) || !quick_vector(L, 3, &b))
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

/* (..., position, distance) -> a string of one carom_hit record */
static int nearest(lua_State *L)
{
    Query query;
    binding_query(L, &query);
    carom_hit hit = {0};
    query_nearest(&query, binding_vec(L, 6), luaL_checknumber(L, 9), &hit);
    lua_pushlstring(L, (const char *)&hit, sizeof hit);
    return 1;
}

/* (world, string of records) -> results */
static int results_from(lua_State *L)
{
    size_t length;
    const char *records = luaL_checklstring(L, 2, &length);
    carom_hit *hits = lua_newuserdata(L, length);
    memcpy(hits, records, length);
    results_push(L, 1, hits, length / sizeof *hits);
    return 1;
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

const luaL_Reg query_functions[] = {{"quick_trace", quick_trace},
                                    {"trace_all", trace_all},
                                    {"results_from", results_from},
                                    {"overlapping", overlapping},
                                    {"candidates", candidates},
                                    {"nearest", nearest},
                                    {NULL, NULL}};
