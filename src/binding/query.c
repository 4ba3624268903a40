/* The queries that fit no row of call_table.h. In the comments, "..." stands for the five arguments that
 * binding_query reads: world, mover, shape, mask and filter. */
#include "binding/values.h"
#include "binding/world.h"
#include "world/nearest.h"
#include "world/query_all.h"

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

const luaL_Reg query_functions[] = {{"trace_all", trace_all},     {"results_from", results_from},
                                    {"overlapping", overlapping}, {"candidates", candidates},
                                    {"nearest", nearest},         {NULL, NULL}};
